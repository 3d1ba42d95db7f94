#include "analyze/steps.h"

#include "base/sort.h"

static inline bool step_goes_before(const tsm_step *a, const tsm_step *b)
{
    return a->process != b->process ? a->process < b->process : a->start < b->start;
}

TSM_DEFINE_SORT(sort_steps, tsm_step, step_goes_before)

tsm_status tsm_steps_find(const tsm_device_work *work, tsm_steps *out, tsm_error *err)
{
    int64_t frames = 0;
    for (size_t i = 0; i < work->ranges.count; i++) {
        const tsm_span *span = &work->ranges.items[i];
        const tsm_site *site = &work->trace->sites.items[span->site];
        if (site->role != TSM_ROLE_STEP && site->role != TSM_ROLE_FRAME)
            continue;
        tsm_step step = {span->start, tsm_span_is_finished(span) ? span->end : TSM_TIME_LIMIT,
                         site->role == TSM_ROLE_STEP ? site->step : frames++,
                         tsm_trace_process_of(work->trace, span->track)};
        if (!tsm_vec_push(out, step))
            return tsm_fail_memory(err);
    }
    if (out->count == 0)
        return tsm_fail(err, TSM_NOT_APPLICABLE, "--by step needs profiler steps or frames, and this trace has none");
    return sort_steps(out->items, out->count) ? TSM_OK : tsm_fail_memory(err);
}

int64_t tsm_step_of(const tsm_steps *steps, const tsm_trace *trace, const tsm_op *op)
{
    tsm_step at = {.start = op->launch ? op->launch->start : op->start, .process = steps->items[0].process};
    bool one_process = tsm_vec_last(steps)->process == at.process;
    if (op->launch && !(one_process && at.process == 0)) /* Frames may belong to the whole trace. */
        at.process = tsm_trace_process_of(trace, op->launch->track);
    else if (!one_process)
        return TSM_NO_STEP;
    size_t low = 0, high = steps->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (step_goes_before(&at, &steps->items[middle]))
            high = middle;
        else
            low = middle + 1;
    }
    const tsm_step *step = low > 0 ? &steps->items[low - 1] : NULL;
    return step && step->process == at.process && at.start < step->end ? step->number : TSM_NO_STEP;
}
