/* scan.h: passes over JSON text many bytes at a time. It only judges that text is ordinary; parse.h does the rest.
 * Every function here may read TSM_JSON_PADDING bytes past the end of the text, and those must be zero. */
#ifndef TSM_READ_JSON_SCAN_H
#define TSM_READ_JSON_SCAN_H

#include "base/macros.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum { TSM_JSON_PADDING = 128, TSM_JSON_DEEPEST = 128 };

/* Passes over the array or object that opens at `at`, and gives true with `*stop` just after it.
 * Gives false if it holds anything that would need a repair, is very long or deep, or does not close before `end`; the
 * verdict then rests on no byte at or after `*stop`, which may lie past `end`. */
typedef bool (*tsm_json_scanner)(const char *at, const char *end, const char **stop);

/* The fastest that this processor can run. All give the same answers. */
tsm_json_scanner tsm_json_best_scanner(void);
bool tsm_json_scan_portable(const char *at, const char *end, const char **stop);

/* The size of the escape whose backslash is at `at`, or 0 if JSON has no such escape. */
size_t tsm_json_escape_size(const char *at);

#define TSM_EACH_BYTE(value) (0x0101010101010101u * (uint8_t)(value))

TSM_INLINE uint64_t tsm_load_word(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

TSM_INLINE const char *tsm_json_string_stop_portable(const char *at)
{
    for (;; at += 8) {
        /* A borrow can only mark bytes after a true match, and just the first is used. */
        uint64_t word = tsm_load_word(at);
        uint64_t stops = ((word ^ TSM_EACH_BYTE('"')) - TSM_EACH_BYTE(1)) |
                         ((word ^ TSM_EACH_BYTE('\\')) - TSM_EACH_BYTE(1)) | (word - TSM_EACH_BYTE(' '));
        stops &= ~word & TSM_EACH_BYTE(0x80);
        if (stops)
            return at + __builtin_ctzll(stops) / 8;
    }
}

/* The first quote, backslash or control byte from `at` on. */
TSM_INLINE const char *tsm_json_string_stop(const char *at)
{
#if defined(__SSE2__)
    for (;; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)at);
        __m128i marks = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')) | _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')) |
                        _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(0x1F)), bytes);
        unsigned stops = (unsigned)_mm_movemask_epi8(marks);
        if (stops)
            return at + __builtin_ctz(stops);
    }
#elif defined(__aarch64__)
    for (;; at += 16) {
        uint8x16_t bytes = vld1q_u8((const uint8_t *)at);
        uint8x16_t marks =
            vceqq_u8(bytes, vdupq_n_u8('"')) | vceqq_u8(bytes, vdupq_n_u8('\\')) | vcltq_u8(bytes, vdupq_n_u8(' '));
        uint64_t stops = vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(marks), 4)), 0);
        if (stops)
            return at + __builtin_ctzll(stops) / 4;
    }
#else
    return tsm_json_string_stop_portable(at);
#endif
}

/* The first opening brace, or quote with another `size` bytes after it, from `at` on; or a place not before `end`. */
TSM_INLINE const char *tsm_json_word_stop(const char *at, const char *end, size_t size)
{
#if defined(__SSE2__)
    for (; at < end; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)at), later = _mm_loadu_si128((const __m128i *)(at + size + 1));
        __m128i quotes = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')) & _mm_cmpeq_epi8(later, _mm_set1_epi8('"'));
        unsigned stops = (unsigned)_mm_movemask_epi8(quotes | _mm_cmpeq_epi8(bytes, _mm_set1_epi8('{')));
        if (stops)
            return at + __builtin_ctz(stops);
    }
#else
    while (at < end && *at != '{' && (*at != '"' || at[size + 1] != '"'))
        at++;
#endif
    return at;
}

/* How many of the eight bytes of `word` are digits before the first that is not. */
TSM_INLINE unsigned tsm_leading_digits(uint64_t word)
{
    uint64_t values = word ^ TSM_EACH_BYTE('0');
    uint64_t others = ((values + TSM_EACH_BYTE(0x76)) | values) & TSM_EACH_BYTE(0x80);
    return others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
}

/* The number that the first `count` bytes of `word` spell; `count` is from 1 to 8. */
TSM_INLINE uint64_t tsm_digits_value(uint64_t word, unsigned count)
{
    word = (word & TSM_EACH_BYTE(0x0F)) << (64 - 8 * count);
    word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FFu;
    word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFFu;
    return (word * ((uint64_t)10000 << 32 | 1)) >> 32;
}

#endif
