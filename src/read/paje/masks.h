/* masks.h: compares 64 bytes of text at once, and gives a bit for each, the first byte's lowest. */
#ifndef TSM_READ_PAJE_MASKS_H
#define TSM_READ_PAJE_MASKS_H

#include "base/macros.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

/* Constants, so that each call compiles to one case. All forms give the same bits. */
typedef enum { TSM_PAJE_PORTABLE, TSM_PAJE_VECTORS, TSM_PAJE_AVX2 } tsm_paje_form;
typedef enum { TSM_PAJE_EQUAL, TSM_PAJE_ABOVE } tsm_paje_relation; /* No byte from 0x80 on is above anything. */

#define TSM_PAJE_EACH_BYTE(value) (0x0101010101010101u * (uint8_t)(value))

TSM_INLINE uint64_t tsm_paje_load(const char *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return word;
}

TSM_INLINE uint64_t tsm_paje_mask_portable(const char *text, tsm_paje_relation relation, char c)
{
    const uint64_t low = TSM_PAJE_EACH_BYTE(0x7F);
    uint64_t bits = 0;
    for (unsigned from = 0; from < 64; from += 8) {
        uint64_t word = tsm_paje_load(text + from), different = word ^ TSM_PAJE_EACH_BYTE(c);
        uint64_t tops = relation == TSM_PAJE_EQUAL ? ~(((different & low) + low) | different)
                                                   : ((word & low) + TSM_PAJE_EACH_BYTE(0x7F - c)) & ~word;
        bits |= ((tops & ~low) * 0x0002040810204081u >> 56) << from;
    }
    return bits;
}

#if defined(__x86_64__)
#define TSM_PAJE_WITH_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))

/* Every processor that has these has LZCNT and POPCNT too. */
static inline bool tsm_paje_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}

static inline TSM_PAJE_WITH_AVX2 uint32_t tsm_paje_half_mask_avx2(const char *text, tsm_paje_relation relation, char c)
{
    __m256i bytes = _mm256_loadu_si256((const __m256i *)text), each = _mm256_set1_epi8(c);
    return (uint32_t)_mm256_movemask_epi8(relation == TSM_PAJE_EQUAL ? _mm256_cmpeq_epi8(bytes, each)
                                                                     : _mm256_cmpgt_epi8(bytes, each));
}

TSM_INLINE uint64_t tsm_paje_mask_vectors(const char *text, tsm_paje_relation relation, char c)
{
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (unsigned from = 0; from < 64; from += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(text + from)), each = _mm_set1_epi8(c);
        __m128i marks = relation == TSM_PAJE_EQUAL ? _mm_cmpeq_epi8(bytes, each) : _mm_cmpgt_epi8(bytes, each);
        bits |= (uint64_t)_mm_movemask_epi8(marks) << from;
    }
    return bits;
}
#elif defined(__aarch64__)
TSM_INLINE uint64_t tsm_paje_mask_vectors(const char *text, tsm_paje_relation relation, char c)
{
    const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201u));
    uint8x16_t marks[4];
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++) {
        int8x16_t bytes = vld1q_s8((const int8_t *)text + 16 * i), each = vdupq_n_s8((int8_t)c);
        marks[i] = vandq_u8(relation == TSM_PAJE_EQUAL ? vceqq_s8(bytes, each) : vcgtq_s8(bytes, each), weights);
    }
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(marks[0], marks[1]), vpaddq_u8(marks[2], marks[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}
#else
#define tsm_paje_mask_vectors tsm_paje_mask_portable
#endif

/* `c` is below 0x80. TSM_PAJE_AVX2 is only for a function that is TSM_PAJE_WITH_AVX2. */
TSM_INLINE uint64_t tsm_paje_mask(tsm_paje_form form, const char *text, tsm_paje_relation relation, char c)
{
#ifdef __x86_64__
    if (form == TSM_PAJE_AVX2)
        return tsm_paje_half_mask_avx2(text, relation, c) | (uint64_t)tsm_paje_half_mask_avx2(text + 32, relation, c)
                                                                << 32;
#endif
    return form == TSM_PAJE_PORTABLE ? tsm_paje_mask_portable(text, relation, c)
                                     : tsm_paje_mask_vectors(text, relation, c);
}

#endif
