/* fields.h: splits a line of a Paje file into its fields. */
#ifndef TSM_READ_PAJE_FIELDS_H
#define TSM_READ_PAJE_FIELDS_H

#include "base/str.h"

#include <stdint.h>

enum { TSM_PAJE_MOST_FIELDS = 256, TSM_PAJE_PADDING = 96 };

typedef struct {
    const char *line;
    size_t count;                                 /* One more than the most if there are too many. */
    bool unclosed;                                /* The line ends inside quotes. */
    uint32_t edges[2 * TSM_PAJE_MOST_FIELDS + 2]; /* Where each field begins and ends. */
} tsm_paje_fields;

/* The line must end with '\n'. Gives the start of the next. */
const char *tsm_paje_split(const char *line, tsm_paje_fields *out);
/* The same but faster, for a line that has TSM_PAJE_PADDING readable bytes after its end. */
const char *tsm_paje_split_padded(const char *line, tsm_paje_fields *out);

enum { TSM_PAJE_NUMBER_ROOM = 128 };

/* Where a number has the decimal comma of its writer's locale, makes `*text` a copy in `room` that has a point.
 * Zeros follow the copy, as many as a parser of times may read. */
bool tsm_paje_mend_comma(tsm_str *text, char room[TSM_PAJE_NUMBER_ROOM]);

static inline bool tsm_paje_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* Without its quotes. Empty if the line has no such field. */
static inline tsm_str tsm_paje_field(const tsm_paje_fields *fields, size_t index)
{
    if (index >= fields->count)
        return TSM_STR("");
    const char *start = fields->line + fields->edges[2 * index];
    size_t quoted = *start == '"';
    return (tsm_str){start + quoted, fields->edges[2 * index + 1] - fields->edges[2 * index] - 2 * quoted};
}

#endif
