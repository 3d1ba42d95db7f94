/* run.h: the figures of one MIGraphX run. */
#ifndef TSM_CLI_COMPAT_ROCTX_RUN_H
#define TSM_CLI_COMPAT_ROCTX_RUN_H

#include "api/request.h"

/* One marker name. Times are nanoseconds. */
typedef struct {
    tsm_u128 sum, min, max;
    uint64_t count, max_index, max_occur;
    bool is_marker, launches;
} tsm_roctx_row;

/* Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_roctx_row) rows; /* By the trace's string id. */
    tsm_span_list kernels;       /* From the first marker on, in the file's order. */
    bool from_frames;
    bool nests;        /* Some device work or host time is in two rows. */
    tsm_u128 unframed; /* The host time of the names that read 0 for want of a frame. */

    tsm_trace *trace;
    tsm_span_list ranges, frames;
    TSM_VEC(uint8_t) site_verdicts;
} tsm_roctx_run;

/* A visitor's `read` and `release`, whose context starts with a run. Reading takes one pass. */
TSM_MUST_USE tsm_status tsm_roctx_read(void *run, tsm_subject *subject, tsm_error *err);
void tsm_roctx_release(void *run);

static inline int64_t tsm_roctx_length(const tsm_span *span)
{
    return span->end - span->start;
}

static inline tsm_str tsm_roctx_name(const tsm_roctx_run *run, const tsm_span *span)
{
    return tsm_trace_text(run->trace, run->trace->sites.items[span->site].name);
}

static inline void tsm_roctx_put_us(tsm_table *table, tsm_i128 ns)
{
    tsm_table_put_real(table, (double)ns / 1000);
}

#endif
