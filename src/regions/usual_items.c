#include "regions/usual_items.h"

#include "base/macros.h"

#include <stdbool.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2")))

/* A bit for each of 64 bytes. */
typedef struct {
    uint64_t colons, blanks, others; /* The others are neither digits nor colons. */
} byte_classes;

AVX2 TSM_INLINE uint64_t bits_of(__m256i flags)
{
    return (uint32_t)_mm256_movemask_epi8(flags);
}

AVX2 TSM_INLINE byte_classes classify(const char *at)
{
    byte_classes found = {0};
#pragma GCC unroll 2
    for (int half = 0; half < 64; half += 32) {
        __m256i text = _mm256_loadu_si256((const __m256i *)(at + half));
        /* This makes the digits and the colon, which follows '9', the eleven lowest signed bytes. */
        __m256i lowered = _mm256_add_epi8(text, _mm256_set1_epi8(128 - '0'));
        found.colons |= bits_of(_mm256_cmpeq_epi8(text, _mm256_set1_epi8(':'))) << half;
        found.blanks |= bits_of(_mm256_cmpeq_epi8(text, _mm256_set1_epi8(' '))) << half;
        found.others |= bits_of(_mm256_cmpgt_epi8(lowered, _mm256_set1_epi8(-128 + 10))) << half;
    }
    return found;
}

/* With zeros before them, to make eight. */
TSM_INLINE int64_t load_digits(const char *at, uint64_t count)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return (int64_t)(word << (64 - 8 * count));
}

AVX2 TSM_INLINE void convert_pair(int64_t first, int64_t second, uint64_t *numbers)
{
    __m128i digits = _mm_and_si128(_mm_set_epi64x(second, first), _mm_set1_epi8(15));
    digits = _mm_madd_epi16(_mm_maddubs_epi16(digits, _mm_set1_epi16(1 << 8 | 10)), _mm_set1_epi32(1 << 16 | 100));
    digits = _mm_add_epi64(_mm_mul_epu32(digits, _mm_set1_epi64x(10000)), _mm_srli_epi64(digits, 32));
    _mm_storeu_si128((__m128i *)numbers, digits);
}

/* The colons say where an item starts, so none waits for the numbers of the one before. */
AVX2 static size_t take_items(const char **from, uint64_t *numbers, size_t room)
{
    enum { AT_ONCE = 3 }; /* Nearly always in 64 bytes, so the inner loop's end is predicted. */
    const char *at = *from;
    size_t count = 0;
    for (bool usual = true; usual && (room - count) / 2 >= AT_ONCE;) {
        byte_classes c = classify(at);
        /* Blanks may only lead up to a colon, and nothing else may come between items. */
        uint64_t faults = (c.others & ~c.blanks) | (c.blanks << 1 & ~(c.others | c.colons));
        uint64_t start = 0, sound = _tzcnt_u64(faults);
#pragma GCC unroll 3
        for (int i = 0; i < AT_ONCE; i++) {
            uint64_t middle = _tzcnt_u64(_blsr_u64(c.colons));
            c.colons = _blsr_u64(_blsr_u64(c.colons));
            uint64_t next = _tzcnt_u64(c.colons), end = start + _tzcnt_u64((c.blanks | c.colons) >> start);
            uint64_t id_size = middle - start - 1, value_size = end - middle - 1;
            if (next >= sound || ((id_size - 1) | (value_size - 1)) >= 8) {
                usual = i > 0;
                break;
            }
            convert_pair(load_digits(at + start + 1, id_size), load_digits(at + middle + 1, value_size),
                         numbers + count);
            count += 2;
            start = next;
        }
        at += start;
    }
    *from = at;
    return count;
}
#endif

size_t tsm_take_usual_items(const char **at, uint64_t *numbers, size_t room)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return take_items(at, numbers, room);
#endif
    (void)at, (void)numbers, (void)room;
    return 0;
}
