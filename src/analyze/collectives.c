#include "analyze/collectives.h"

#include "base/sort.h"

static bool communicates(const tsm_trace *trace, uint32_t site)
{
    return trace->sites.items[site].kind == TSM_KIND_KERNEL && trace->sites.items[site].work == TSM_CLASS_COMMUNICATION;
}

tsm_status tsm_arrivals_prepare(tsm_arrivals *a, bool *any, tsm_error *err)
{
    tsm_status status = tsm_steps_find(a->work, &a->steps, err);
    if (status != TSM_OK && status != TSM_NOT_APPLICABLE)
        return status;
    *any = false;
    for (size_t i = 0; i < a->work->ops.count; i++) {
        const tsm_op *op = &a->work->ops.items[i];
        if (!communicates(a->work->trace, op->site))
            continue;
        *any = true;
        int64_t step = a->steps.count > 0 ? tsm_step_of(&a->steps, a->work->trace, op) : TSM_NO_STEP;
        if (!tsm_map_put(&a->step_of, op->track, (uint64_t)op->start, (uint64_t)step))
            return tsm_fail_memory(err);
    }
    return TSM_OK;
}

static tsm_status take(void *arrivals, const tsm_batch *batch, tsm_error *err)
{
    tsm_arrivals *a = arrivals;
    tsm_trace *trace = a->work->trace;
    for (size_t i = 0; i < batch->span_count; i++) {
        const tsm_span *span = &batch->spans[i];
        tsm_str name, kernel = tsm_trace_text(trace, trace->sites.items[span->site].name);
        a->group.size = 0;
        if (!communicates(trace, span->site) || !tsm_span_is_finished(span) ||
            !tsm_selection_has_span(a->selection, span) || !a->namer(kernel, &batch->details[i], &name, &a->group))
            continue;
        tsm_arrival arrival = {span->start,
                               span->end - span->start,
                               (int64_t)tsm_map_get(&a->step_of, span->track, (uint64_t)span->start),
                               tsm_trace_string(trace, name),
                               tsm_trace_string(trace, tsm_buf_str(&a->group)),
                               name.data == kernel.data};
        if (a->group.failed || !tsm_vec_push(&a->list, arrival))
            return tsm_fail_memory(err);
    }
    return TSM_OK;
}

tsm_sink tsm_arrivals_sink(tsm_arrivals *arrivals)
{
    return (tsm_sink){TSM_NEED_ARGS, TSM_KINDS(TSM_KIND_KERNEL), take, NULL, arrivals};
}

void tsm_arrivals_free(tsm_arrivals *a)
{
    tsm_vec_free(&a->steps);
    tsm_map_free(&a->step_of);
    tsm_buf_free(&a->group);
    tsm_vec_free(&a->list);
}

static int compare_runs(const tsm_arrival *a, const tsm_arrival *b)
{
    if (a->name != b->name)
        return TSM_COMPARE(a->name, b->name);
    return a->group != b->group ? TSM_COMPARE(a->group, b->group) : TSM_COMPARE(a->step, b->step);
}

static inline bool arrives_before(const tsm_arrival *a, const tsm_arrival *b)
{
    return compare_runs(a, b) != 0 ? compare_runs(a, b) < 0 : a->start < b->start;
}

TSM_DEFINE_SORT(sort_arrivals, tsm_arrival, arrives_before)

static tsm_collective_run *run_for(tsm_collectives *all, const tsm_trace *trace, const tsm_arrival *arrival)
{
    tsm_collective_run run = {.name = tsm_string_pool_intern(&all->texts, tsm_trace_text(trace, arrival->name)),
                              .group = tsm_string_pool_intern(&all->texts, tsm_trace_text(trace, arrival->group))};
    uint64_t key = (uint64_t)run.name << 32 | run.group, at = tsm_map_get(&all->run_of, key, (uint64_t)arrival->step);
    if (at != TSM_ABSENT)
        return &all->runs.items[at];
    if (!tsm_vec_push(&all->runs, run) || !tsm_map_put(&all->run_of, key, (uint64_t)arrival->step, all->runs.count - 1))
        return NULL;
    return tsm_vec_last(&all->runs);
}

static bool join_run(tsm_collective_run *run, const tsm_arrival *arrivals, size_t count, int64_t rank)
{
    run->counts_differ |= run->ranks++ > 0 && run->list.count != count;
    if (!tsm_vec_extend(&run->list, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        tsm_collective *c = &run->list.items[i];
        int64_t duration = arrivals[i].duration;
        c->last_is_tied |= run->ranks > 1 && duration == c->shortest;
        if (run->ranks == 1 || duration < c->shortest)
            *c = (tsm_collective){duration, c->longest, c->sum, rank, false};
        c->longest = TSM_MAX(c->longest, duration);
        c->sum += duration;
    }
    return true;
}

tsm_status tsm_collectives_add(tsm_collectives *all, tsm_arrivals *a, int64_t rank, tsm_error *err)
{
    bool done = sort_arrivals(a->list.items, a->list.count);
    for (size_t from = 0, to = 0; done && from < a->list.count; from = to) {
        while (to < a->list.count && compare_runs(&a->list.items[from], &a->list.items[to]) == 0)
            to++;
        uint64_t step = (uint64_t)a->list.items[from].step, file = tsm_map_get(&all->file_of, (uint64_t)rank, step);
        if (file != TSM_ABSENT && file != all->files)
            continue;
        tsm_collective_run *run = run_for(all, a->work->trace, &a->list.items[from]);
        done = run && join_run(run, &a->list.items[from], to - from, rank) &&
               tsm_map_put(&all->file_of, (uint64_t)rank, step, all->files);
    }
    all->files++;
    return done && !all->texts.failed ? TSM_OK : tsm_fail_memory(err);
}

void tsm_collectives_free(tsm_collectives *all)
{
    for (size_t i = 0; i < all->runs.count; i++)
        tsm_vec_free(&all->runs.items[i].list);
    tsm_vec_free(&all->runs);
    tsm_map_free(&all->run_of);
    tsm_map_free(&all->file_of);
    tsm_string_pool_free(&all->texts);
}

/* `times_last` counts by `row` and rank. */
static bool add_to_total(tsm_collective_total *total, uint64_t row, const tsm_collective_run *run, tsm_map *times_last)
{
    total->ranks = TSM_MAX(total->ranks, run->ranks);
    for (const tsm_collective *c = run->list.items; c < run->list.items + run->list.count; c++) {
        total->count++;
        total->transfer += c->shortest;
        total->wait += (c->sum + run->ranks / 2) / run->ranks - c->shortest;
        total->longest_wait = TSM_MAX(total->longest_wait, c->longest - c->shortest);
        if (c->last_is_tied)
            continue;
        uint64_t before = tsm_map_get(times_last, row, (uint64_t)c->last_rank),
                 times = before == TSM_ABSENT ? 1 : before + 1;
        if (!tsm_map_put(times_last, row, (uint64_t)c->last_rank, times))
            return false;
        if (times > total->times_last || (times == total->times_last && c->last_rank < total->last_rank)) {
            total->times_last = times;
            total->last_rank = c->last_rank;
        }
    }
    return true;
}

static bool add_run(const tsm_collective_run *run, tsm_map *row_of, tsm_map *times_last, tsm_collective_totals *out)
{
    uint64_t row = tsm_map_get(row_of, run->name, run->group);
    if (row == TSM_ABSENT) {
        row = out->by_name.count;
        if (!tsm_vec_push(&out->by_name, (tsm_collective_total){.name = run->name, .group = run->group}) ||
            !tsm_map_put(row_of, run->name, run->group, row))
            return false;
    }
    return add_to_total(&out->by_name.items[row], row + 1, run, times_last) &&
           add_to_total(&out->all, 0, run, times_last);
}

tsm_status tsm_collectives_total(const tsm_collectives *all, tsm_collective_totals *out, tsm_error *err)
{
    tsm_map row_of = {0}, times_last = {0};
    bool done = true;
    for (size_t i = 0; done && i < all->runs.count; i++) {
        const tsm_collective_run *run = &all->runs.items[i];
        if (run->ranks < 2 || run->counts_differ)
            out->unmatched += run->list.count;
        else
            done = add_run(run, &row_of, &times_last, out);
    }
    tsm_map_free(&row_of);
    tsm_map_free(&times_last);
    if (!done)
        return tsm_fail_memory(err);
    return out->all.transfer + out->all.wait > INT64_MAX ? tsm_fail_total(err) : TSM_OK;
}

void tsm_collectives_add_columns(tsm_table *table)
{
    static const tsm_column columns[] = {{"name", TSM_COLUMN_TEXT, TSM_SHOW_NAME},
                                         {"group", TSM_COLUMN_TEXT, TSM_SHOW_IF_ROOM},
                                         {"count", TSM_COLUMN_INT, 0},
                                         {"ranks", TSM_COLUMN_INT, TSM_SHOW_IF_ROOM},
                                         {"transfer_ns", TSM_COLUMN_NS, 0},
                                         {"wait_ns", TSM_COLUMN_NS, 0},
                                         {"max_wait_ns", TSM_COLUMN_NS, TSM_SHOW_IF_ROOM},
                                         {"last_rank", TSM_COLUMN_INT, 0},
                                         {"times_last", TSM_COLUMN_INT, 0}};
    tsm_table_add_columns(table, columns, TSM_COUNT(columns));
}

void tsm_collectives_add_rows(const tsm_collectives *all, const tsm_collective_totals *totals, tsm_table *table)
{
    for (size_t at = 0; at < totals->by_name.count; at++) {
        const tsm_collective_total *t = &totals->by_name.items[at];
        const tsm_i128 figures[] = {t->count, t->ranks, t->transfer, t->wait, t->longest_wait};
        tsm_table_put_text(table, tsm_string_pool_get(&all->texts, t->name));
        tsm_table_put_text(table, tsm_string_pool_get(&all->texts, t->group));
        for (size_t i = 0; i < TSM_COUNT(figures); i++)
            tsm_table_put_int(table, (int64_t)figures[i]);
        tsm_table_put_rank(table, t->times_last > 0 ? t->last_rank : -1);
        tsm_table_put_int(table, (int64_t)t->times_last);
    }
}
