/* lines.h: one pass over a profile's lines, which are read and parsed in parallel and given in order. */
#ifndef TSM_REGIONS_LINES_H
#define TSM_REGIONS_LINES_H

#include "io/input.h"
#include "regions/syntax.h"

typedef struct tsm_line_stream tsm_line_stream;

typedef struct {
    const tsm_profile_line *line; /* NULL after the last, when the other fields still describe that one. */
    const uint64_t *numbers;
    uint64_t number; /* From 1. */
    bool unfinished; /* The file ends here with no newline. */
    bool new_chunk;  /* A moment to report progress. */
} tsm_line_place;

/* `input` is at its first byte, and its first `log_lines` are ignored. With 0 `threads`, every CPU is used. */
TSM_MUST_USE tsm_status tsm_line_stream_open(tsm_input *input, tsm_line_parser *parse, size_t log_lines, size_t threads,
                                             tsm_line_stream **out, tsm_error *err);
/* Advances `*place`, which starts zeroed. What it points to is borrowed until the next call. Bad syntax and damaged
 * compression are errors that name the line. */
TSM_MUST_USE tsm_status tsm_line_stream_next(tsm_line_stream *stream, tsm_line_place *place, tsm_error *err);
void tsm_line_stream_close(tsm_line_stream *stream); /* Accepts NULL. */

#endif
