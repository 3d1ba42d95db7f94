#include "read/paje/shapes.h"

#include "read/paje/masks.h"

enum { LONGEST_ID = 4, LONGEST_REST = 8 * TSM_PAJE_KEY_WORDS };

TSM_INLINE uint8_t initials_of(const char *line)
{
    return (uint8_t)(line[0] * 16 + line[1]);
}

/* Gives the start of the next line. */
TSM_INLINE const char *outline_line(tsm_paje_form form, const char *line, bool ends_in_value, tsm_paje_outline *out)
{
    uint64_t ends = tsm_paje_mask(form, line, TSM_PAJE_EQUAL, '\n');
    /* The line's bytes that might part fields. */
    uint64_t breaks = ~tsm_paje_mask(form, line, TSM_PAJE_ABOVE, '#') & ~ends & (ends - 1);
    if (TSM_LIKELY(ends && (breaks & (breaks - 1)))) {
        size_t id_end = (size_t)__builtin_ctzll(breaks), time_end = (size_t)__builtin_ctzll(breaks & (breaks - 1));
        size_t end = (size_t)__builtin_ctzll(ends), last_word = 64 - (size_t)__builtin_clzll(breaks);
        size_t key_end = end - ((end - last_word) & (0 - (size_t)ends_in_value));
        if (TSM_LIKELY(id_end <= LONGEST_ID && key_end - time_end <= LONGEST_REST)) {
            out->line = line;
            out->id_end = (uint16_t)id_end;
            out->time_end = (uint16_t)time_end;
            out->key_end = (uint16_t)key_end;
            out->end = (uint16_t)end;
            return line + end + 1;
        }
    }
    *out = (tsm_paje_outline){.line = line};
    return (const char *)rawmemchr(line, '\n') + 1;
}

/* Gives its slot. The key of a line with no outline has an empty rest, which no learnt one has. */
TSM_INLINE size_t make_key(const tsm_paje_outline *outline, tsm_paje_shape_key *key)
{
    static const uint64_t ones_then_zeros[2 * TSM_PAJE_KEY_WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    size_t size = (size_t)outline->key_end - outline->time_end;
    const char *mask = (const char *)ones_then_zeros + LONGEST_REST - size, *text = outline->line + outline->time_end;
    key->head =
        tsm_paje_load(outline->line) << 8 * (7 - outline->id_end) | (2 * size + (outline->key_end < outline->end));
    uint64_t *rest = key->rest;
#pragma GCC unroll 4
    for (size_t i = 0; i < TSM_PAJE_KEY_WORDS; i++)
        rest[i] = tsm_paje_load(text + 8 * i) & tsm_paje_load(mask + 8 * i);
    uint64_t hash = (rest[0] + 3 * rest[2]) * 0x9E3779B97F4A7C15u ^
                    (rest[1] + 5 * rest[3] + (key->head >> 40)) * 0xD6E8FEB86659FD93u;
    return hash >> (64 - TSM_PAJE_SHAPE_BITS);
}

static bool is_same_text(tsm_str a, tsm_str b)
{
    return a.data == b.data && a.size == b.size;
}

void tsm_paje_learn_shape(tsm_paje_shapes *shapes, const tsm_paje_layout *layout, const tsm_paje_fields *fields,
                          uint32_t subject)
{
    bool varies = layout->nature == TSM_PAJE_EVENTS || layout->nature == TSM_PAJE_VARIABLES;
    if (layout->nature == TSM_PAJE_LINKS || fields->count != layout->most)
        return;
    tsm_paje_outline outline;
    outline_line(TSM_PAJE_VECTORS, fields->line, varies, &outline);
    if (!is_same_text(tsm_paje_time_of(&outline), tsm_paje_get(layout, fields, TSM_PAJE_TIME)) ||
        (varies && !is_same_text(tsm_paje_last_word_of(&outline), tsm_paje_get(layout, fields, TSM_PAJE_VALUE))))
        return;
    tsm_paje_shape_key key;
    size_t slot = make_key(&outline, &key);
    bool has_number = layout->nature == TSM_PAJE_VARIABLES && subject != TSM_PAJE_LEFT_OUT;
    shapes->ends_in_value[initials_of(fields->line)] = varies;
    shapes->known[slot].key = key;
    shapes->known[slot].shape = (tsm_paje_shape){subject, has_number, .is_known = true};
}

TSM_INLINE void find_shape(const tsm_paje_shapes *shapes, tsm_paje_outline *outline)
{
    tsm_paje_shape_key key;
    size_t slot = make_key(outline, &key);
    const tsm_paje_shape_key *known = &shapes->known[slot].key;
    uint64_t differences = known->head ^ key.head;
#pragma GCC unroll 4
    for (size_t i = 0; i < TSM_PAJE_KEY_WORDS; i++)
        differences |= known->rest[i] ^ key.rest[i];
    outline->shape = differences == 0 ? shapes->known[slot].shape : (tsm_paje_shape){0};
}

/* A loop for each step: the processor overlaps many turns of a short loop, and hardly two of a long one. */
TSM_INLINE size_t recognise(tsm_paje_form form, const tsm_paje_shapes *shapes, const char **at, const char *end,
                            tsm_paje_outline *out, size_t most)
{
    const char *line = *at;
    size_t count = 0;
    while (count < most && line < end)
        line = outline_line(form, line, shapes->ends_in_value[initials_of(line)], &out[count++]);
    for (size_t i = 0; i < count; i++)
        find_shape(shapes, &out[i]);
    *at = line;
    return count;
}

#ifdef __x86_64__
static TSM_PAJE_WITH_AVX2 size_t recognise_avx2(const tsm_paje_shapes *shapes, const char **at, const char *end,
                                                tsm_paje_outline *out, size_t most)
{
    return recognise(TSM_PAJE_AVX2, shapes, at, end, out, most);
}
#endif

size_t tsm_paje_recognise(const tsm_paje_shapes *shapes, const char **at, const char *end, tsm_paje_outline *out,
                          size_t most)
{
#ifdef __x86_64__
    if (tsm_paje_has_avx2())
        return recognise_avx2(shapes, at, end, out, most);
#endif
    return recognise(TSM_PAJE_VECTORS, shapes, at, end, out, most);
}
