/* walk.h: the records of a raw recording, or those that a table of stamps amounts to, in order. */
#ifndef TSM_READ_RECORDING_WALK_H
#define TSM_READ_RECORDING_WALK_H

#include "read/reader.h"
#include "read/recording/format.h"

/* Of a type that format.h knows, and whole. */
typedef struct {
    union {
        tsm_rec_head head;
        tsm_rec_string string;
        tsm_rec_process process;
        tsm_rec_thread thread;
        tsm_rec_device device;
        tsm_rec_queue queue;
        tsm_rec_clocks clocks;
        tsm_rec_command command;
        tsm_rec_span span;
        tsm_rec_probe probe;
        tsm_rec_timer timer;
    };
    tsm_str text; /* A string's. */
    tsm_place place;
} tsm_rec_record;

typedef struct {
    tsm_input *input;
    tsm_trace *trace;     /* For its description and its problems. */
    tsm_emitter *emitter; /* For progress; may be NULL. */
    /* The record is borrowed for the call. A failure ends the walk. */
    tsm_status (*take)(void *context, const tsm_rec_record *record, tsm_error *err);
    void *context;
} tsm_rec_walk;

/* From the first byte, wherever the input is. It counts as a pass for the trace's problems. */
TSM_MUST_USE tsm_status tsm_rec_walk_file(const tsm_rec_walk *walk, tsm_error *err);

/* For the two forms. */
typedef struct {
    const tsm_rec_walk *walk;
    char *buffer;
    tsm_str rest;    /* Read, and not yet used. */
    uint64_t offset; /* Of `rest`. */
    bool at_end;
} tsm_rec_bytes;

/* Makes `rest` hold TSM_REC_LARGEST bytes, or all that are left. */
TSM_MUST_USE tsm_status tsm_rec_refill(tsm_rec_bytes *bytes, tsm_error *err);

static inline void tsm_rec_skip(tsm_rec_bytes *bytes, size_t count)
{
    bytes->rest = tsm_str_skip(bytes->rest, count);
    bytes->offset += count;
}

TSM_MUST_USE tsm_status tsm_rec_walk_raw(tsm_rec_bytes *bytes, tsm_error *err);
TSM_MUST_USE tsm_status tsm_rec_walk_table(tsm_rec_bytes *bytes, tsm_error *err);

#endif
