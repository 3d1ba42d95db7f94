#include "analyze/markers.h"

#include "analyze/call_stack.h"

#include <assert.h>

void tsm_markers_add_columns(bool with_file, tsm_table *table)
{
    static const tsm_column columns[] = {{"name", TSM_COLUMN_TEXT, TSM_SHOW_NAME},
                                         {"count", TSM_COLUMN_INT, 0},
                                         {"host_ns", TSM_COLUMN_NS, 0},
                                         {"gpu_ops", TSM_COLUMN_INT, 0},
                                         {"gpu_sum_ns", TSM_COLUMN_NS, TSM_SHOW_IF_ROOM},
                                         {"gpu_busy_ns", TSM_COLUMN_NS, 0},
                                         {"gpu_span_ns", TSM_COLUMN_NS, TSM_SHOW_IF_ROOM},
                                         {"file", TSM_COLUMN_TEXT, 0}};
    tsm_table_add_columns(table, columns, TSM_COUNT(columns) - !with_file);
}

void tsm_range_row_add(tsm_range_row *row, const tsm_range_row *more)
{
    row->count += more->count;
    row->unfinished += more->unfinished;
    row->host += more->host;
    row->launched.ops += more->launched.ops;
    row->launched.sum += more->launched.sum;
    row->launched.busy += more->launched.busy;
    row->launched.span += more->launched.span;
    row->other_threads_launch |= more->other_threads_launch;
}

/* `wider` is the other scope, if there is one to compare with. */
static void add_range(tsm_attribution *a, tsm_attribution *wider, const tsm_span *range, int64_t host,
                      tsm_range_row *row)
{
    tsm_range_row_add(row, &(tsm_range_row){.count = 1, .host = (uint64_t)host, .launched = tsm_attribute(a, range)});
    if (wider && !row->other_threads_launch)
        row->other_threads_launch = tsm_count_launches(wider, range) > tsm_count_launches(a, range);
}

static tsm_status tally_ranges(tsm_attribution *a, tsm_attribution *wider, tsm_range_rows *rows, tsm_error *err)
{
    tsm_trace *trace = a->work->trace;
    if (!tsm_vec_extend(rows, tsm_string_pool_count(&trace->strings)))
        return tsm_fail_memory(err);
    for (size_t i = 0; rows->items && i < a->work->ranges.count; i++) {
        const tsm_span *range = &a->work->ranges.items[i];
        const tsm_site *site = &trace->sites.items[range->site];
        if (!(a->work->range_kinds & TSM_KINDS(site->kind)) || site->role == TSM_ROLE_SUMMARY ||
            !tsm_selection_has_span(a->selection, range))
            continue;
        assert(site->name < rows->count);
        rows->items[site->name].name = site->name;
        if (tsm_span_is_finished(range))
            add_range(a, wider, range, tsm_selection_clip(a->selection, range), &rows->items[site->name]);
        else
            rows->items[site->name].unfinished++;
    }
    return TSM_OK;
}

tsm_status tsm_markers_put_rows(const tsm_device_work *work, const tsm_range_rows *rows, bool with_file,
                                tsm_table *table, tsm_error *err)
{
    tsm_trace *trace = work->trace;
    bool scope_matters = false;
    for (uint32_t name = 0; name < rows->count; name++) {
        const tsm_range_row *row = &rows->items[name];
        if (!work->unfinished_are_counted)
            tsm_problems_count(&trace->problems, &tsm_unfinished_spans, row->unfinished, TSM_NOWHERE);
        if (row->count == 0)
            continue;
        if ((row->host | row->launched.sum | row->launched.span) > INT64_MAX)
            return tsm_fail_total(err);
        tsm_table_put_text(table, tsm_trace_text(trace, name));
        const tsm_u128 figures[] = {row->count,        row->host,          row->launched.ops,
                                    row->launched.sum, row->launched.busy, row->launched.span};
        for (size_t i = 0; i < TSM_COUNT(figures); i++)
            tsm_table_put_int(table, (int64_t)figures[i]);
        if (with_file)
            tsm_table_put_text(table, tsm_str_of(trace->path));
        scope_matters |= row->other_threads_launch;
    }
    if (scope_matters && table->notes.count == 0)
        tsm_table_add_note(table, "Other threads launched work during some of these; --scope process counts it too.");
    return tsm_table_check(table, err);
}

/* The points are in order of thread, so the first and the last tell whether there are several. */
static bool scopes_may_differ(const tsm_attribution *a)
{
    if (a->by_process || a->index.count == 0)
        return false;
    uint32_t thread = a->index.items[0].place;
    for (size_t i = 0; i < a->work->ranges.count; i++) {
        if (a->work->ranges.items[i].track != thread)
            return true;
    }
    return tsm_vec_last(&a->index)->place != thread;
}

tsm_status tsm_markers_tally(const tsm_device_work *work, tsm_selection *selection, bool by_process,
                             tsm_range_rows *rows, tsm_error *err)
{
    tsm_attribution own = {.work = work, .selection = selection, .by_process = by_process};
    tsm_attribution wider = {.work = work, .selection = selection, .by_process = true};
    tsm_status status = tsm_attribution_prepare(&own, err);
    bool compare = status == TSM_OK && scopes_may_differ(&own);
    if (compare)
        status = tsm_attribution_prepare(&wider, err);
    if (status == TSM_OK)
        status = tally_ranges(&own, compare ? &wider : NULL, rows, err);
    tsm_attribution_free(&wider);
    tsm_attribution_free(&own);
    return status;
}

tsm_status tsm_markers_add_rows(const tsm_device_work *work, tsm_selection *selection, bool by_process, bool with_file,
                                tsm_table *table, tsm_error *err)
{
    tsm_range_rows rows = {0};
    tsm_status status = tsm_markers_tally(work, selection, by_process, &rows, err);
    if (status == TSM_OK)
        status = tsm_markers_put_rows(work, &rows, with_file, table, err);
    tsm_vec_free(&rows);
    return status;
}
