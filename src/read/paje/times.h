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

/* Both of these take the usual form of a time, and give it in billionths: up to eight digits, a point, and up to nine
 * more. They read up to 25 bytes, however short `text` is. */
TSM_INLINE bool tsm_paje_billionths_portable(tsm_str text, uint64_t *billionths)
{
    const uint64_t low = TSM_PAJE_EACH_BYTE(0x7F), above_nine = TSM_PAJE_EACH_BYTE(0x76);
    uint64_t whole = tsm_paje_load(text.data) ^ TSM_PAJE_ZEROS, others = (((whole & low) + above_nine) | whole) & ~low;
    size_t point = others ? (size_t)__builtin_ctzll(others) / 8 : 8, decimals = text.size - point - 1;
    if (point == 0 || text.data[point] != '.' || decimals > 9)
        return false;
    uint64_t fraction = (tsm_paje_load(text.data + point + 1) ^ TSM_PAJE_ZEROS) & tsm_paje_first_bytes(decimals);
    unsigned ninth = decimals == 9 ? (unsigned)(text.data[point + 9] - '0') : 0;
    uint64_t words[] = {whole << 8 * (8 - point), fraction};
    for (size_t i = 0; i < 2; i++) {
        words[i] = (words[i] * 10 + (words[i] >> 8)) & 0x00FF00FF00FF00FFu;
        words[i] = (words[i] * 100 + (words[i] >> 16)) & 0x0000FFFF0000FFFFu;
        words[i] = (words[i] * 10000 + (words[i] >> 32)) & UINT32_MAX;
    }
    *billionths = words[0] * 1000000000 + words[1] * 10 + ninth;
    return !((((fraction & low) + above_nine) | fraction) & ~low) && ninth <= 9;
}

#ifdef __x86_64__
static inline TSM_PAJE_WITH_AVX2 bool tsm_paje_billionths_avx2(tsm_str text, uint64_t *billionths)
{
    /* Read from `point` on, these move the whole digits to the end of a word. */
    static const int8_t moves[24] = {-1, -1, -1, -1, -1, -1, -1, -1, 0, 1, 2, 3, 4, 5, 6, 7};
    static const int8_t kept[32] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    __m128i bytes = _mm_loadu_si128((const __m128i *)text.data), zeros = _mm_set1_epi8('0');
    size_t point = _tzcnt_u32((unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('.'))));
    size_t decimals = text.size - point - 1;
    if (point - 1 >= 8 || decimals > 9)
        return false;
    __m128i whole = _mm_shuffle_epi8(_mm_xor_si128(bytes, zeros), _mm_loadu_si128((const __m128i *)(moves + point)));
    __m128i fraction = _mm_xor_si128(_mm_loadu_si128((const __m128i *)(text.data + point + 1)), zeros);
    fraction = _mm_and_si128(fraction, _mm_loadu_si128((const __m128i *)(kept + 16 - decimals)));
    __m128i values = _mm_unpacklo_epi64(whole, fraction);
    __m128i excess = _mm_subs_epu8(_mm_max_epu8(values, fraction), _mm_set1_epi8(9));
    values = _mm_maddubs_epi16(values, _mm_set1_epi16(1 << 8 | 10));
    values = _mm_madd_epi16(values, _mm_set1_epi32(1 << 16 | 100));
    values = _mm_madd_epi16(_mm_packs_epi32(values, values), _mm_set1_epi32(1 << 16 | 10000));
    uint64_t both = (uint64_t)_mm_cvtsi128_si64(values);
    *billionths = (both & UINT32_MAX) * 1000000000 + (both >> 32) * 10 + (unsigned)_mm_extract_epi8(fraction, 8);
    return _mm_testz_si128(excess, excess);
}
#endif

TSM_INLINE bool tsm_paje_parse_billionths(tsm_paje_form form, tsm_str text, uint64_t *billionths)
{
#ifdef __x86_64__
    if (form == TSM_PAJE_AVX2)
        return tsm_paje_billionths_avx2(text, billionths);
#else
    (void)form;
#endif
    return tsm_paje_billionths_portable(text, billionths);
}

bool tsm_paje_parse_unusual_time(tsm_str text, int decimals, tsm_paje_times *times, int64_t *ticks);

/* Reads past `text`, as above. Leaves `first` and `last` to the caller. */
TSM_INLINE bool tsm_paje_parse_time(tsm_paje_form form, tsm_str text, int decimals, tsm_paje_times *times,
                                    int64_t *ticks)
{
    uint64_t billionths;
    if (TSM_LIKELY((decimals == 6 || decimals == 9) && tsm_paje_parse_billionths(form, text, &billionths))) {
        *ticks = (int64_t)(decimals == 9 ? billionths : (billionths + 500) / 1000);
        return true;
    }
    int64_t unusual = 0; /* Apart, so that `ticks` can stay in a register. */
    bool is_valid = tsm_paje_parse_unusual_time(text, decimals, times, &unusual);
    *ticks = unusual;
    return is_valid;
}

#endif
