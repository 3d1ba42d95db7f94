#include "api/diff_run.h"

#include "api/figures.h"

typedef struct {
    const tsm_diff_side *side;
    unsigned launching_kinds; /* For the metric gpu. */
} measuring;

typedef struct {
    const tsm_diff_side *side;
    tsm_stats_fold fold;
    tsm_stats_rows rows;
    tsm_usage_list devices;
    uint64_t workers;
    tsm_i128 worker_time[TSM_WORKER_CLASSES];
    uint64_t periods; /* The divisor of every sum. */
} run;

static tsm_sink begin_fold(void *context, tsm_subject *subject)
{
    run *r = subject->state;
    r->fold = (tsm_stats_fold){.plan = &((const measuring *)context)->side->stats, .selection = &subject->selection};
    return tsm_stats_sink(&r->fold);
}

static tsm_status read_stats(run *r, tsm_subject *subject, tsm_error *err)
{
    if (r->fold.plan) {
        tsm_stats_fold_count_unfinished(&r->fold);
    } else {
        r->fold = (tsm_stats_fold){.plan = &r->side->stats, .selection = &subject->selection};
        TSM_TRY(tsm_subject_fold(subject, &r->fold, err));
    }
    TSM_TRY(tsm_stats_fold_pool(&r->fold, &r->rows, err));
    tsm_stats_fold_free(&r->fold);
    return tsm_subject_blame(subject, tsm_stats_rows_finish(&r->rows, err), err);
}

static tsm_status count_periods(run *r, tsm_subject *subject, tsm_error *err)
{
    r->periods = r->side->plan->per_step ? tsm_subject_periods(subject) : 1;
    if (r->periods == 0)
        return tsm_fail(err, TSM_NOT_APPLICABLE, "%s: --per needs frames or profiler steps, and there are none",
                        subject->source.trace->path);
    return TSM_OK;
}

static tsm_status read_run(void *context, tsm_subject *subject, tsm_error *err)
{
    run *r = subject->state;
    r->side = ((const measuring *)context)->side;
    tsm_metric metric = r->side->plan->metric;
    if (subject->digest && r->side->stats.exact)
        return tsm_subject_refuse(subject, "an exact percentile", err);
    TSM_TRY(count_periods(r, subject, err));
    if (metric == TSM_METRIC_GPU && !tsm_subject_has_work(subject))
        return tsm_fail(err, TSM_NOT_APPLICABLE, "%s: --metric gpu needs device work, and there is none",
                        subject->source.trace->path);
    /* A part of a whole, chosen by name, would pass for the whole. */
    const tsm_criteria *criteria = subject->selection.criteria;
    bool wholes = (metric == TSM_METRIC_TOTAL || metric == TSM_METRIC_SELF || metric == TSM_METRIC_GPU) &&
                  !criteria->filter && !criteria->regex && !criteria->exclude;
    if (wholes) {
        TSM_TRY(tsm_subject_usage(subject, TSM_USAGE_BY_DEVICE, &r->devices, err));
        TSM_TRY(tsm_subject_worker_time(subject, &r->workers, r->worker_time, err));
    }
    if (metric != TSM_METRIC_GPU)
        return read_stats(r, subject, err);
    tsm_device_work_report(&subject->work);
    return TSM_OK;
}

static void add(const run *r, const char *kind, tsm_str name, uint64_t count, long double value)
{
    tsm_comparison_add(r->side->comparison, r->side->side, kind, name, count, value / (long double)r->periods);
}

static long double value_of(tsm_metric metric, const tsm_tally *tally)
{
    switch (metric) {
    case TSM_METRIC_SELF:
        return (long double)tally->self;
    case TSM_METRIC_COUNT:
        return (long double)tally->count;
    case TSM_METRIC_MEAN:
        return (long double)tally->sum / (long double)tally->count;
    case TSM_METRIC_P50:
    case TSM_METRIC_P99:
        return (long double)tsm_tally_percentile(tally,
                                                 (metric == TSM_METRIC_P50 ? 50 : 99) * (int64_t)TSM_ONE_PERCENT);
    default:
        return (long double)tsm_tally_total(tally);
    }
}

static void add_stats(const run *r)
{
    for (size_t row = 1; row < r->rows.tallies.count; row++) {
        const tsm_tally *tally = &r->rows.tallies.items[row];
        tsm_stats_key key = tsm_stats_key_of(&r->rows, row);
        if (tally->count > 0)
            add(r, tsm_stats_groups_by(&r->side->stats, TSM_BY_KIND) ? tsm_kind_names[key.kind] : "",
                tsm_string_pool_get(&r->rows.texts, key.name), tally->count, value_of(r->side->plan->metric, tally));
    }
}

static tsm_status add_launchers(const run *r, tsm_subject *subject, unsigned kinds, const char *shown_as,
                                tsm_error *err)
{
    tsm_table *markers;
    TSM_TRY(tsm_table_new(&markers, err));
    tsm_markers_add_columns(false, markers);
    tsm_status status = tsm_subject_add_markers(subject, kinds, r->side->by_process, false, markers, err);
    size_t name = 0, count = 0, busy = 0;
    tsm_table_find_column(markers, "name", &name);
    tsm_table_find_column(markers, "count", &count);
    tsm_table_find_column(markers, "gpu_busy_ns", &busy);
    for (size_t row = 0; status == TSM_OK && row < tsm_table_row_count(markers); row++) {
        const tsm_cell *cells = tsm_table_row(markers, row);
        if (cells[busy].integer > 0)
            add(r, shown_as, tsm_cell_text(&cells[name]), (uint64_t)cells[count].integer,
                (long double)cells[busy].integer);
    }
    tsm_table_free(markers);
    return status;
}

/* Devices are added up, since their numbers differ from one machine to the next. */
static void add_wholes(const run *r)
{
    uint64_t ops = 0;
    long double busy = 0;
    for (size_t i = 0; i < r->devices.count; i++) {
        ops += r->devices.items[i].ops;
        busy += (long double)r->devices.items[i].busy;
    }
    if (ops > 0)
        add(r, "gpu", TSM_STR("device busy"), ops, busy);
    for (size_t i = 0; r->workers > 0 && i < TSM_WORKER_CLASSES; i++)
        add(r, "workers", tsm_str_of(tsm_worker_class_names[i]), r->workers, (long double)r->worker_time[i]);
}

static tsm_status keep_run(void *context, tsm_subject *subject, tsm_error *err)
{
    unsigned launching_kinds = ((const measuring *)context)->launching_kinds;
    const run *r = subject->state;
    r->side->comparison->runs[r->side->side]++;
    add_stats(r);
    add_wholes(r);
    if (launching_kinds && !tsm_stats_groups_by(&r->side->stats, TSM_BY_KIND))
        return add_launchers(r, subject, launching_kinds, "", err);
    for (unsigned kind = 0; kind < TSM_KIND_COUNT; kind++) {
        if (launching_kinds & TSM_KINDS(kind))
            TSM_TRY(add_launchers(r, subject, TSM_KINDS(kind), tsm_kind_names[kind], err));
    }
    return TSM_OK;
}

static void release_run(void *state)
{
    run *r = state;
    tsm_stats_fold_free(&r->fold);
    tsm_stats_rows_free(&r->rows);
    tsm_vec_free(&r->devices);
}

tsm_status tsm_measure_runs(tsm_request *request, const tsm_diff_side *side, tsm_error *err)
{
    measuring m = {.side = side};
    bool of_gpu = side->plan->metric == TSM_METRIC_GPU;
    if (of_gpu)
        m.launching_kinds = request->criteria.has_kinds ? request->criteria.kinds & TSM_STACK_KINDS
                                                        : TSM_KINDS(TSM_KIND_HOST) | TSM_KINDS(TSM_KIND_MARKER);
    /* A window or self time needs a pass of its own. */
    bool folds_while_settling = !of_gpu && !side->stats.self && !tsm_criteria_limit_time(&request->criteria);
    tsm_visitor visitor = {read_run,
                           keep_run,
                           release_run,
                           &m,
                           .state_size = sizeof(run),
                           .ignores_ranks = true,
                           .summaries = TSM_READS_SUMMARIES,
                           .needs_device_work = true,
                           .range_kinds = m.launching_kinds,
                           .settling_sink = folds_while_settling ? begin_fold : NULL};
    return tsm_request_visit(request, &visitor, err);
}
