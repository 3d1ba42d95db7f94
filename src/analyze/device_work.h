/* device_work.h: the kernels and copies of one trace, each joined to the call that launched it. */
#ifndef TSM_ANALYZE_DEVICE_WORK_H
#define TSM_ANALYZE_DEVICE_WORK_H

#include "analyze/selection.h"
#include "model/store.h"

#define TSM_NO_OP UINT32_MAX

typedef struct {
    int64_t start, end;
    uint32_t site, track;
    const tsm_span *launch; /* NULL if it is not in the trace. */
    uint32_t outer;         /* The operation that this is a part of, or TSM_NO_OP. It comes earlier. */
} tsm_op;

/* Zeroed apart from the first two fields. */
typedef struct {
    tsm_trace *trace;
    unsigned range_kinds; /* Spans of these kinds are kept in `ranges`, as are all frames and steps. */

    tsm_span_list ranges;
    /* These are set by tsm_device_work_join. */
    TSM_VEC(tsm_op) ops; /* By track, then by start. */
    uint64_t unfinished, unlinked, before_launch, fruitless_launches;
    bool unfinished_are_counted; /* Among the problems already, by another analysis. */

    tsm_store gathered;
    tsm_span_list launches;
} tsm_device_work;

tsm_sink tsm_device_work_sink(tsm_device_work *work);
/* After the pass. */
TSM_MUST_USE tsm_status tsm_device_work_join(tsm_device_work *work, tsm_error *err);
/* Counts clock skew and what could not be joined among the trace's problems: for the questions that they affect. */
void tsm_device_work_report(const tsm_device_work *work);
/* For --within: tells the selection which operations were launched in the chosen stretches. */
TSM_MUST_USE tsm_status tsm_device_work_narrow(const tsm_device_work *work, tsm_selection *selection, tsm_error *err);
void tsm_device_work_free(tsm_device_work *work);

static inline tsm_span tsm_op_span(const tsm_op *op)
{
    return (tsm_span){.start = op->start, .end = op->end, .site = op->site, .track = op->track};
}

/* The part of an operation that is in the selection's window. False if it is outside. */
bool tsm_op_clip(tsm_selection *selection, const tsm_op *op, tsm_interval *inside);

#endif
