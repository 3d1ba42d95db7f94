/* trace_writer.h: writes one or more traces into a file for a viewer. Events come in any order. The spans of one
 * trace are held, 32 bytes each, until it ends; their details wait in a temporary file. */
#ifndef TSM_WRITE_TRACE_TRACE_WRITER_H
#define TSM_WRITE_TRACE_TRACE_WRITER_H

#include "io/packer.h"
#include "io/spool.h"
#include "write/trace/target.h"

/* Zeroed apart from the first two fields and the canvas's `merges`. */
typedef struct {
    const tsm_trace_target *target;
    tsm_packer *packer; /* Borrowed. */
    tsm_canvas canvas;
    tsm_store store; /* Each span's `launch` is where its record begins in `records`, plus 1; 0 if it has none. */
    tsm_spool records;
    tsm_buf record;
    TSM_VEC(tsm_link) links;
    tsm_span_list launches;
    tsm_map launch_ids; /* From the trace's own to the file's. */
    uint64_t last_id;   /* Of launches and arrows. */
} tsm_trace_writer;

/* `trace` is settled, and is borrowed until tsm_trace_writer_end. No event is earlier than `zero`. */
void tsm_trace_writer_begin(tsm_trace_writer *writer, tsm_trace *trace, int64_t zero);
/* Running out of memory in these marks the trace. */
void tsm_trace_writer_span(tsm_trace_writer *writer, tsm_span span, const tsm_detail *detail);
void tsm_trace_writer_link(tsm_trace_writer *writer, tsm_link link);
void tsm_trace_writer_launch(tsm_trace_writer *writer, tsm_span call);
void tsm_trace_writer_sample(tsm_trace_writer *writer, const tsm_sample *sample);
/* Writes out what has gathered, if that is much. */
TSM_MUST_USE tsm_status tsm_trace_writer_drain(tsm_trace_writer *writer, tsm_error *err);
/* `whole` says that no span was left out, so that an arrow with no span at its end is worth a warning. What the
 * format cannot hold is counted among the trace's problems. */
TSM_MUST_USE tsm_status tsm_trace_writer_end(tsm_trace_writer *writer, bool whole, tsm_error *err);
/* After the last trace. The caller commits the packer. */
TSM_MUST_USE tsm_status tsm_trace_writer_finish(tsm_trace_writer *writer, tsm_error *err);
void tsm_trace_writer_free(tsm_trace_writer *writer);

#endif
