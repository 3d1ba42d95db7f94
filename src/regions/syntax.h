/* syntax.h: turns the lines of a profile into numbers. A line needs no other to be parsed, so any thread can do it. */
#ifndef TSM_REGIONS_SYNTAX_H
#define TSM_REGIONS_SYNTAX_H

#include "base/vec.h"

#include <stdint.h>

typedef enum {
    TSM_LINE_IGNORED,
    TSM_LINE_BAD,
    /* Dense. The first three have a `label`. */
    TSM_LINE_REGION,
    TSM_LINE_TOTAL,
    TSM_LINE_LENGTH,
    TSM_LINE_THREAD, /* Id, count and stamp of each block that is not 0:0. Its `label` counts all the blocks. */
    TSM_LINE_TIME,
    /* Sparse. The `label` of the first three is the region. */
    TSM_LINE_COUNTS,
    TSM_LINE_STAMPS,
    TSM_LINE_IDS,
    TSM_LINE_LENGTHS,
    /* SimPoint. */
    TSM_LINE_VECTOR, /* Id and instructions of each block. */
    TSM_LINE_STRAY,  /* Holds items or a NUL, but does not start as a vector. */
} tsm_line_kind;

/* Every number fits in an int64_t. */
typedef struct {
    tsm_line_kind kind;
    uint64_t label, thread;
    size_t first, count; /* Its part of the batch's numbers. */
    const char *fault;   /* Of a bad line: what was expected. */
} tsm_profile_line;

typedef struct {
    TSM_VEC(tsm_profile_line) lines;
    TSM_VEC(uint64_t) numbers;
    bool failed; /* Memory ran out. */
} tsm_line_batch;

/* Parsers may read this far past the last newline. */
enum { TSM_LINE_PADDING = 64 };

/* Parses the line at `at`, and gives a place in it, at its newline or before. */
typedef const char *tsm_line_parser(const char *at, tsm_profile_line *line, tsm_line_batch *batch);

tsm_line_parser tsm_parse_dense_line, tsm_parse_sparse_line, tsm_parse_simpoint_line;
/* Ignores all of a sparse profile but its regions' lengths. */
tsm_line_parser tsm_skim_sparse_line;

/* Replaces the batch's lines with those of the text, which ends with a newline. */
void tsm_parse_lines(tsm_line_parser *parse, const char *text, const char *end, tsm_line_batch *batch);

#endif
