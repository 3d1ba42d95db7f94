/* shapes.h: recognises a line that repeats an earlier one in all but its time, and for an event or a variable its
 * value. Nearly every line does, and then needs neither splitting nor checking. */
#ifndef TSM_READ_PAJE_SHAPES_H
#define TSM_READ_PAJE_SHAPES_H

#include "read/paje/header.h"

enum { TSM_PAJE_SHAPE_BITS = 14, TSM_PAJE_KEY_WORDS = 4 };

/* The subject of a record of which only the time counts. */
#define TSM_PAJE_LEFT_OUT UINT32_MAX

typedef struct {
    uint64_t head;                     /* The record's id with the byte after it, and the size of the rest. */
    uint64_t rest[TSM_PAJE_KEY_WORDS]; /* What follows the time. */
} tsm_paje_shape_key;

/* What the lines of one shape have in common. */
typedef struct {
    uint32_t subject;
    uint16_t has_number; /* Its last word is wanted as one. */
    uint16_t is_known;
} tsm_paje_shape;

/* Zeroed is empty. */
typedef struct {
    struct {
        tsm_paje_shape_key key;
        tsm_paje_shape shape;
    } known[1 << TSM_PAJE_SHAPE_BITS];
    bool ends_in_value[256]; /* A guess, by a line's first two bytes, at whether its last word varies. */
} tsm_paje_shapes;

/* A line as it would be if it began "ID TIME". Its places are all 0 if it cannot be. */
typedef struct {
    const char *line;
    uint16_t id_end, time_end, key_end, end; /* From `key_end` to `end` is the last word, if that varies. */
    tsm_paje_shape shape;
} tsm_paje_outline;

/* Remembers a sound line, if it has the form for that. */
void tsm_paje_learn_shape(tsm_paje_shapes *shapes, const tsm_paje_layout *layout, const tsm_paje_fields *fields,
                          uint32_t subject);

/* Outlines up to `most` of the lines from `*at` to `end`, which TSM_PAJE_PADDING bytes follow, and moves `*at` past
 * them. Gives their number. For a shape that is known, the caller must still check the time and the number. */
size_t tsm_paje_recognise(const tsm_paje_shapes *shapes, const char **at, const char *end, tsm_paje_outline *out,
                          size_t most);

static inline tsm_str tsm_paje_time_of(const tsm_paje_outline *outline)
{
    return (tsm_str){outline->line + outline->id_end + 1, (size_t)outline->time_end - outline->id_end - 1};
}

static inline tsm_str tsm_paje_last_word_of(const tsm_paje_outline *outline)
{
    return (tsm_str){outline->line + outline->key_end, (size_t)outline->end - outline->key_end};
}

#endif
