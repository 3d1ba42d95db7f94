/* times.h: turns the file's times into ticks, which are its numbers times 10^decimals. */
#ifndef TSM_READ_PAJE_TIMES_H
#define TSM_READ_PAJE_TIMES_H

#include "base/str.h"
#include "read/paje/masks.h"

/* Of every valid time, whether or not its record was left out. */
typedef struct {
    int64_t first, last; /* first > last if there is none. */
    int finest;          /* The decimals that would hold every time exactly, if that is more than 9. */
    int64_t widest;      /* The whole part of the largest time that was too large for ticks. */
} tsm_paje_times;

#define TSM_PAJE_ZEROS TSM_PAJE_EACH_BYTE('0')

/* Keeps the first `count` bytes of a word, or all eight. */
TSM_INLINE uint64_t tsm_paje_first_bytes(size_t count)
{
    return count >= 8 ? UINT64_MAX : ((uint64_t)1 << 8 * count) - 1;
}

/* The top bit of each byte that is not below ten. */
TSM_INLINE uint64_t tsm_paje_non_digits(uint64_t values)
{
    return (((values & 0x7F7F7F7F7F7F7F7Fu) + 0x7676767676767676u) | values) & 0x8080808080808080u;
}

/* Two words of eight digits each, as high * 10^9 + low * 10. */
TSM_INLINE uint64_t tsm_paje_join_digits(uint64_t high, uint64_t low)
{
#ifdef __x86_64__
    __m128i values = _mm_set_epi64x((int64_t)low, (int64_t)high);
    values = _mm_srli_epi16(_mm_mullo_epi16(values, _mm_set1_epi16(10 << 8 | 1)), 8);
    values = _mm_madd_epi16(values, _mm_set1_epi32(1 << 16 | 100));
    values = _mm_madd_epi16(_mm_packs_epi32(values, values), _mm_set1_epi32(1 << 16 | 10000));
    uint64_t both = (uint64_t)_mm_cvtsi128_si64(values);
    return (both & UINT32_MAX) * 1000000000 + (both >> 32) * 10;
#else
    uint64_t words[] = {high, low};
    for (size_t i = 0; i < 2; i++) {
        words[i] = (words[i] * 10 + (words[i] >> 8)) & 0x00FF00FF00FF00FFu;
        words[i] = (words[i] * 100 + (words[i] >> 16)) & 0x0000FFFF0000FFFFu;
        words[i] = (words[i] * 10000 + (words[i] >> 32)) & UINT32_MAX;
    }
    return words[0] * 1000000000 + words[1] * 10;
#endif
}

/* The usual form of a time: up to eight digits, a point, and up to nine more. Reads past the end of `text`. */
TSM_INLINE bool tsm_paje_parse_billionths(tsm_str text, uint64_t *billionths)
{
    uint64_t whole = tsm_paje_load(text.data) ^ TSM_PAJE_ZEROS, others = tsm_paje_non_digits(whole);
    size_t point = others ? (size_t)__builtin_ctzll(others) / 8 : 8, decimals = text.size - point - 1;
    if (point == 0 || text.data[point] != '.' || decimals > 9)
        return false;
    uint64_t fraction = (tsm_paje_load(text.data + point + 1) ^ TSM_PAJE_ZEROS) & tsm_paje_first_bytes(decimals);
    unsigned ninth = decimals == 9 ? (unsigned)(text.data[point + 9] - '0') : 0;
    *billionths = tsm_paje_join_digits(whole << 8 * (8 - point), fraction) + ninth;
    return !tsm_paje_non_digits(fraction) && ninth <= 9;
}

bool tsm_paje_parse_unusual_time(tsm_str text, int decimals, tsm_paje_times *times, int64_t *ticks);

/* Reads up to 18 bytes from the start of `text`, however short it is. Leaves `first` and `last` to the caller. */
TSM_INLINE bool tsm_paje_parse_time(tsm_str text, int decimals, tsm_paje_times *times, int64_t *ticks)
{
    uint64_t billionths;
    if (TSM_LIKELY((decimals == 6 || decimals == 9) && tsm_paje_parse_billionths(text, &billionths))) {
        *ticks = (int64_t)(decimals == 9 ? billionths : (billionths + 500) / 1000);
        return true;
    }
    int64_t unusual = 0; /* Apart, so that `ticks` can stay in a register. */
    bool is_valid = tsm_paje_parse_unusual_time(text, decimals, times, &unusual);
    *ticks = unusual;
    return is_valid;
}

#endif
