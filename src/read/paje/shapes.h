/* shapes.h: recognises a line that repeats an earlier one in all but its time, and for an event or a variable its
 * value. Nearly every line does, and then needs neither splitting nor checking. */
#ifndef TSM_READ_PAJE_SHAPES_H
#define TSM_READ_PAJE_SHAPES_H

#include "read/paje/header.h"
#include "read/paje/times.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { TSM_PAJE_SHAPE_BITS = 14, TSM_PAJE_KEY_WORDS = 4 };

typedef struct {
    uint64_t head;                     /* The record's id with the byte after it, and the size of the rest. */
    uint64_t rest[TSM_PAJE_KEY_WORDS]; /* What follows the time. */
} tsm_paje_shape_key;

typedef struct {
    tsm_paje_shape_key key;
    uint32_t subject;
    tsm_paje_nature nature;
} tsm_paje_shape;

/* Zeroed is empty. */
typedef struct {
    tsm_paje_shape known[1 << TSM_PAJE_SHAPE_BITS];
    bool ends_in_value[256]; /* A guess, by a line's first two bytes, at whether its last word varies. */
} tsm_paje_shapes;

/* A line as it would be if it began "ID TIME". */
typedef struct {
    tsm_str time, last_word; /* The last word reaches the line's end; it is empty unless it varies. */
    tsm_paje_shape_key key;
    size_t slot;
    const char *next_line;
} tsm_paje_outline;

/* Remembers a sound line, if it has the form for that. */
void tsm_paje_learn_shape(tsm_paje_shapes *shapes, const tsm_paje_layout *layout, const tsm_paje_fields *fields,
                          uint32_t subject);

/* A bit for each of the first 64 bytes, at least up to the line's end: that end, and the bytes that might part fields.
 */
TSM_INLINE void tsm_paje_glance(const char *line, uint64_t *ends, uint64_t *breaks)
{
    *ends = *breaks = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (unsigned from = 0; from < 64; from += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(line + from));
        *ends |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n'))) << from;
        *breaks |= (uint64_t)_mm_movemask_epi8(_mm_cmpgt_epi8(bytes, _mm_set1_epi8('#'))) << from;
    }
    *breaks = ~*breaks;
#else
    for (unsigned at = 0; at < 64 && !*ends; at++) {
        *ends |= (uint64_t)(line[at] == '\n') << at;
        *breaks |= (uint64_t)((signed char)line[at] <= '#') << at;
    }
#endif
}

TSM_INLINE uint8_t tsm_paje_opening_of(const char *line)
{
    return (uint8_t)(line[0] * 16 + line[1]);
}

TSM_INLINE bool tsm_paje_outline_line(const char *line, bool ends_in_value, tsm_paje_outline *out)
{
    static const uint64_t ones_then_zeros[2 * TSM_PAJE_KEY_WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    uint64_t ends, breaks;
    tsm_paje_glance(line, &ends, &breaks);
    breaks &= ~ends & (ends - 1);
    if (TSM_UNLIKELY(!ends || !(breaks & (breaks - 1))))
        return false;
    size_t id_end = (size_t)__builtin_ctzll(breaks), time_end = (size_t)__builtin_ctzll(breaks & (breaks - 1));
    size_t end = (size_t)__builtin_ctzll(ends), last_word = 64 - (size_t)__builtin_clzll(breaks);
    uint64_t varies = ends_in_value & (last_word < end);
    size_t key_end = end - ((end - last_word) & (0 - varies)), size = key_end - time_end;
    if (TSM_UNLIKELY(id_end > 4 || size > sizeof out->key.rest))
        return false;
    out->time = (tsm_str){line + id_end + 1, time_end - id_end - 1};
    out->next_line = line + end + 1;
    out->last_word = (tsm_str){line + key_end, end - key_end};
    out->key.head = tsm_paje_load(line) << 8 * (7 - id_end) | size << 1 | varies;
    const char *mask = (const char *)ones_then_zeros + sizeof out->key.rest - size;
    uint64_t *rest = out->key.rest;
#pragma GCC unroll 4
    for (size_t i = 0; i < TSM_PAJE_KEY_WORDS; i++)
        rest[i] = tsm_paje_load(line + time_end + 8 * i) & tsm_paje_load(mask + 8 * i);
    uint64_t hash = (rest[0] + 3 * rest[2]) * 0x9E3779B97F4A7C15u ^
                    (rest[1] + 5 * rest[3] + (out->key.head >> 40)) * 0xD6E8FEB86659FD93u;
    out->slot = hash >> (64 - TSM_PAJE_SHAPE_BITS);
    return true;
}

/* NULL if the line is like none that was learnt. The caller must still check the time. */
TSM_INLINE const tsm_paje_shape *tsm_paje_find_shape(const tsm_paje_shapes *shapes, const char *line,
                                                     tsm_paje_outline *out)
{
    if (!tsm_paje_outline_line(line, shapes->ends_in_value[tsm_paje_opening_of(line)], out))
        return NULL;
    const tsm_paje_shape *shape = &shapes->known[out->slot];
    uint64_t differences = shape->key.head ^ out->key.head;
#pragma GCC unroll 4
    for (size_t i = 0; i < TSM_PAJE_KEY_WORDS; i++)
        differences |= shape->key.rest[i] ^ out->key.rest[i];
    return differences == 0 ? shape : NULL;
}

#endif
