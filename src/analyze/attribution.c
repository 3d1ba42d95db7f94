#include "analyze/attribution.h"

/* Summing all the runs at once costs about as much as walking each point this often. */
enum { WALKS_WORTH_SUMMING = 32 };

static bool has_parts(const tsm_device_work *work)
{
    for (size_t i = 0; i < work->ops.count; i++) {
        if (work->ops.items[i].outer != TSM_NO_OP)
            return true;
    }
    return false;
}

tsm_status tsm_attribution_prepare(tsm_attribution *a, tsm_error *err)
{
    TSM_TRY(tsm_launch_index_build(a->work, a->by_process, &a->index, err));
    if (!has_parts(a->work))
        return TSM_OK;
    if (!tsm_vec_extend(&a->position_of, a->work->ops.count))
        return tsm_fail_memory(err);
    for (size_t op = 0; op < a->position_of.count; op++)
        a->position_of.items[op] = TSM_NO_OP;
    for (uint32_t at = 0; at < a->index.count; at++) {
        tsm_interval inside;
        if (tsm_op_clip(a->selection, &a->work->ops.items[a->index.items[at].op], &inside))
            a->position_of.items[a->index.items[at].op] = at;
    }
    return TSM_OK;
}

static tsm_launch_run run_of(tsm_attribution *a, const tsm_span *range, bool as_call)
{
    uint32_t place = a->by_process ? tsm_trace_process_of(a->work->trace, range->track) : range->track;
    tsm_launch_run run = (as_call ? tsm_launches_during_call : tsm_launches_during)(&a->index, place, range, a->near);
    a->near = run.from;
    return run;
}

static tsm_launch_run own_run(tsm_attribution *a, const tsm_span *range)
{
    return run_of(a, range, a->work->trace->sites.items[range->site].kind == TSM_KIND_API);
}

size_t tsm_count_launches(tsm_attribution *a, const tsm_span *range)
{
    tsm_launch_run run = run_of(a, range, false);
    return run.to - run.from;
}

static tsm_listed_op op_at(const tsm_attribution *a, size_t position)
{
    const tsm_op *op = &a->work->ops.items[a->index.items[position].op];
    tsm_interval inside;
    bool counts = tsm_op_clip(a->selection, op, &inside);
    return (tsm_listed_op){inside.start, inside.end,
                           op->outer == TSM_NO_OP ? TSM_NO_OP : a->position_of.items[op->outer], counts};
}

static tsm_launched walk(tsm_attribution *a, tsm_launch_run run)
{
    tsm_launched launched = {0};
    int64_t first = INT64_MAX, last = INT64_MIN;
    a->scratch.count = 0;
    a->points_walked += run.to - run.from;
    for (size_t at = run.from; at < run.to; at++) {
        tsm_listed_op op = op_at(a, at);
        if (!op.counts || (op.outer >= run.from && op.outer < run.to))
            continue;
        launched.ops++;
        launched.sum += (uint64_t)(op.end - op.start);
        first = TSM_MIN(first, op.start);
        last = TSM_MAX(last, op.end);
        a->work->trace->failed |= !tsm_intervals_add(&a->scratch, op.start, op.end);
    }
    tsm_intervals_unite(&a->scratch);
    launched.busy = (uint64_t)tsm_intervals_length(&a->scratch);
    launched.span = launched.ops > 0 ? (uint64_t)(last - first) : 0;
    return launched;
}

static bool is_long(tsm_launch_run run)
{
    return run.to - run.from > WALKS_WORTH_SUMMING;
}

static bool sum_long_runs(tsm_attribution *a)
{
    const tsm_span_list *ranges = a->ranges ? a->ranges : &a->work->ranges;
    for (size_t i = 0; i < ranges->count; i++) {
        if (!tsm_span_is_finished(&ranges->items[i]))
            continue;
        tsm_launch_run run = own_run(a, &ranges->items[i]);
        if (is_long(run) && !tsm_vec_push(&a->sums, (tsm_run_sum){.run = run}))
            return false;
    }
    tsm_listed_op *ops = calloc(a->index.count + 1, sizeof *ops);
    for (size_t at = 0; ops && at < a->index.count; at++)
        ops[at] = op_at(a, at);
    bool done = ops && tsm_sum_runs(ops, a->index.count, a->sums.items, a->sums.count);
    free(ops);
    for (size_t i = 0; done && i < a->sums.count; i++)
        done = tsm_map_put(&a->sum_of, a->sums.items[i].run.from, a->sums.items[i].run.to, i);
    return done;
}

tsm_launched tsm_attribute(tsm_attribution *a, const tsm_span *range)
{
    tsm_launch_run run = own_run(a, range);
    if (!is_long(run) || a->points_walked <= (uint64_t)WALKS_WORTH_SUMMING * a->index.count)
        return walk(a, run);
    if (!a->has_sums)
        a->work->trace->failed |= !sum_long_runs(a);
    a->has_sums = true;
    uint64_t at = tsm_map_get(&a->sum_of, run.from, run.to);
    if (at != TSM_ABSENT)
        return a->sums.items[at].launched;
    return a->work->trace->failed ? (tsm_launched){0} : walk(a, run);
}

void tsm_attribution_free(tsm_attribution *a)
{
    tsm_vec_free(&a->index);
    tsm_vec_free(&a->position_of);
    tsm_vec_free(&a->scratch);
    tsm_vec_free(&a->sums);
    tsm_map_free(&a->sum_of);
}
