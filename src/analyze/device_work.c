#include "analyze/device_work.h"

#include "analyze/call_stack.h"
#include "base/sort.h"

static const tsm_problem_type no_launch = {TSM_REPAIRED, "device operation has no launch in the trace",
                                           "device operations have no launch in the trace"};
static const tsm_problem_type no_work = {TSM_REPAIRED, "launch has no device work in the trace",
                                         "launches have no device work in the trace"};
static const tsm_problem_type skewed = {TSM_REPAIRED,
                                        "device operation starts before its launch, so the two clocks disagree",
                                        "device operations start before their launch, so the two clocks disagree"};

static tsm_status take(void *context, const tsm_batch *batch, tsm_error *err)
{
    tsm_device_work *work = context;
    for (const tsm_span *span = batch->spans; span < batch->spans + batch->span_count; span++) {
        const tsm_site *site = &work->trace->sites.items[span->site];
        bool is_range =
            (work->range_kinds & TSM_KINDS(site->kind)) || site->role == TSM_ROLE_FRAME || site->role == TSM_ROLE_STEP;
        if (TSM_DEVICE_WORK_KINDS & TSM_KINDS(site->kind))
            TSM_TRY(tsm_store_add(&work->gathered, span, 1, err));
        else if (is_range && !tsm_vec_push(&work->ranges, *span))
            return tsm_fail_memory(err);
    }
    for (size_t i = 0; i < batch->launch_count; i++) {
        if (!tsm_vec_push(&work->launches, batch->launches[i]))
            return tsm_fail_memory(err);
    }
    return TSM_OK;
}

static void restart(void *work)
{
    tsm_device_work_free(work);
}

tsm_sink tsm_device_work_sink(tsm_device_work *work)
{
    unsigned step_kinds = TSM_KINDS(TSM_KIND_MARKER) | TSM_KINDS(TSM_KIND_FRAME);
    return (tsm_sink){TSM_NEED_LAUNCHES, TSM_DEVICE_WORK_KINDS | step_kinds | work->range_kinds, take, restart, work};
}

/* Of calls that share an id, the outermost is the launch. */
static inline bool launch_goes_before(const tsm_span *a, const tsm_span *b)
{
    if (a->launch != b->launch)
        return a->launch < b->launch;
    return a->start != b->start ? a->start < b->start : a->end > b->end;
}

TSM_DEFINE_SORT(sort_launches, tsm_span, launch_goes_before)

static inline bool has_lower_id(const tsm_span *a, const tsm_span *b)
{
    return a->launch < b->launch;
}

TSM_DEFINE_SEARCH(search_launches, tsm_span, has_lower_id)

/* A queue's work comes mostly in launch order, so the search begins where the last one ended. */
static const tsm_span *find_launch(const tsm_span_list *launches, const tsm_span *work, size_t *near)
{
    *near = search_launches(launches->items, launches->count, work, *near);
    return *near < launches->count && launches->items[*near].launch == work->launch ? &launches->items[*near] : NULL;
}

static uint32_t find_outer(const tsm_device_work *work, size_t first_of_track, const tsm_span *span)
{
    uint32_t outer = work->ops.count > first_of_track ? (uint32_t)work->ops.count - 1 : TSM_NO_OP;
    while (outer != TSM_NO_OP && (span->start >= work->ops.items[outer].end || span->end > work->ops.items[outer].end))
        outer = work->ops.items[outer].outer;
    return outer;
}

static bool join_track(tsm_device_work *work, const tsm_span_list *spans, bool nests)
{
    size_t near = 0, first = work->ops.count;
    if (first + spans->count >= TSM_NO_OP || !tsm_vec_reserve(&work->ops, first + spans->count))
        return false;
    for (const tsm_span *span = spans->items; span < spans->items + spans->count; span++) {
        if (!tsm_span_is_finished(span)) {
            work->unfinished++;
            continue;
        }
        tsm_op op = {.start = span->start, .end = span->end, .site = span->site, .track = span->track};
        op.launch = span->launch ? find_launch(&work->launches, span, &near) : NULL;
        op.outer = nests ? find_outer(work, first, span) : TSM_NO_OP;
        work->unlinked += !op.launch;
        work->before_launch += op.launch && op.start < op.launch->start;
        work->ops.items[work->ops.count++] = op;
    }
    return true;
}

/* No list of names says which calls launch: a call is a launch if another from its site owns work. */
static bool count_fruitless(tsm_device_work *work)
{
    bool *site_launches = calloc(work->trace->sites.count + work->launches.count, sizeof(bool));
    if (!site_launches)
        return false;
    bool *owns_work = site_launches + work->trace->sites.count;
    for (size_t i = 0; i < work->ops.count; i++) {
        const tsm_span *launch = work->ops.items[i].launch;
        if (launch)
            site_launches[launch->site] = owns_work[launch - work->launches.items] = true;
    }
    for (size_t i = 0; i < work->launches.count; i++) {
        const tsm_span *call = &work->launches.items[i];
        bool repeats = i > 0 && call[-1].launch == call->launch;
        work->fruitless_launches += call->site != 0 && site_launches[call->site] && !owns_work[i] && !repeats;
    }
    free(site_launches);
    return true;
}

tsm_status tsm_device_work_join(tsm_device_work *work, tsm_error *err)
{
    TSM_TRY(tsm_store_sort(&work->gathered, work->trace, err));
    if (!sort_launches(work->launches.items, work->launches.count))
        return tsm_fail_memory(err);
    for (size_t track = 0; track < work->gathered.tracks.count; track++) {
        tsm_span_list *spans = &work->gathered.tracks.items[track];
        if (spans->count > 0 && !join_track(work, spans, work->trace->tracks.items[track].work_nests))
            return tsm_fail_memory(err);
        tsm_vec_free(spans);
    }
    return count_fruitless(work) ? TSM_OK : tsm_fail_memory(err);
}

void tsm_device_work_report(const tsm_device_work *work)
{
    tsm_problems *problems = &work->trace->problems;
    tsm_problems_count(problems, &tsm_unfinished_spans, work->unfinished_are_counted ? 0 : work->unfinished,
                       TSM_NOWHERE);
    tsm_problems_count(problems, &skewed, work->before_launch, TSM_NOWHERE);
    tsm_problems_count(problems, &no_launch, work->unlinked, TSM_NOWHERE);
    tsm_problems_count(problems, &no_work, work->fruitless_launches, TSM_NOWHERE);
}

tsm_status tsm_device_work_narrow(const tsm_device_work *work, tsm_selection *selection, tsm_error *err)
{
    for (size_t i = 0; i < work->ops.count; i++) {
        const tsm_op *op = &work->ops.items[i];
        tsm_span span = tsm_op_span(op);
        if (op->launch && !tsm_selection_note_launch(selection, op->launch, &span))
            return tsm_fail_memory(err);
    }
    return TSM_OK;
}

void tsm_device_work_free(tsm_device_work *work)
{
    tsm_vec_free(&work->ranges);
    tsm_vec_free(&work->ops);
    tsm_vec_free(&work->launches);
    tsm_store_free(&work->gathered);
}

bool tsm_op_clip(tsm_selection *selection, const tsm_op *op, tsm_interval *inside)
{
    tsm_span span = tsm_op_span(op);
    *inside = (tsm_interval){.start = TSM_MAX(op->start, selection->from), .end = TSM_MIN(op->end, selection->to)};
    return !selection->limits_time || tsm_selection_clip(selection, &span) != TSM_OUTSIDE;
}
