/* records.h: turns whole lines into records. It needs only the header, so any thread can do it. */
#ifndef TSM_READ_PAJE_RECORDS_H
#define TSM_READ_PAJE_RECORDS_H

#include "base/map.h"
#include "read/paje/faults.h"
#include "read/paje/header.h"
#include "read/paje/shapes.h"
#include "read/paje/times.h"

typedef struct {
    int decimals;
    int64_t stop;     /* Later records are left out. */
    unsigned natures; /* States, events, variables and links are left out unless they are in this set. */
} tsm_paje_filter;

/* What many records have in common, so that its names are looked up once. */
typedef struct {
    const tsm_paje_layout *layout;
    tsm_str key; /* As written. */
    tsm_str container, type, value;
    /* The rest is for whoever takes the batch, and begins zeroed. */
    struct tsm_paje_lane *lane;
    uint64_t generation;
    uint32_t value_id;
} tsm_paje_subject;

typedef struct {
    int64_t time;
    union {
        double number; /* Of a variable. */
        struct {
            uint32_t offset, size;
        } value; /* Of an event. */
    };
    uint32_t offset, line; /* Within the batch. */
    uint32_t subject;
} tsm_paje_record;

enum { TSM_PAJE_RECENT_SUBJECTS = 32768, TSM_PAJE_LINES_AT_ONCE = 128 };

/* Zeroed is empty. */
typedef struct {
    /* The input: whole lines, then TSM_PAJE_PADDING bytes. */
    tsm_buf text;
    uint64_t offset, header_offset; /* In the file. */
    tsm_map layouts;                /* From an id to the address of its layout. */
    bool begins_too_long;           /* The first line is only what is left of one past the limit. */
    bool is_unended;                /* The last line had no line end in the file. */

    TSM_VEC(tsm_paje_record) records;
    uint32_t line_count;
    tsm_paje_times times;
    tsm_paje_faults faults;
    bool is_cut; /* That last line is incomplete. */
    bool failed;

    /* These last from one parse to the next, up to a limit. */
    TSM_VEC(tsm_paje_subject) subjects;
    tsm_arena keys;
    size_t key_bytes;
    uint32_t recent[TSM_PAJE_RECENT_SUBJECTS]; /* Guesses at a subject, by its hash. */
    tsm_paje_shapes shapes;
} tsm_paje_batch;

void tsm_paje_parse(tsm_paje_batch *batch, const tsm_paje_filter *filter);
void tsm_paje_batch_free(tsm_paje_batch *batch);

#endif
