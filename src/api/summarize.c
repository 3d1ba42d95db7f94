#include <tracesum/tracesum.h>

#include "api/figures.h"
#include "api/ledger.h"

typedef struct {
    tsm_stats_plan plan;
    tsm_buf options;
    int time_scale;
    bool folds_while_settling; /* A window or self time needs a pass of its own. */
    tsm_summary_writer *writer;
} summarizing;

typedef struct {
    tsm_stats_fold fold;
    tsm_digest digest;
    tsm_buf record;
} one_trace;

static tsm_sink begin_fold(void *context, tsm_subject *subject)
{
    tsm_stats_fold *fold = &((one_trace *)subject->state)->fold;
    *fold = (tsm_stats_fold){.plan = &((const summarizing *)context)->plan, .selection = &subject->selection};
    return tsm_stats_sink(fold);
}

static tsm_status take_tallies(tsm_stats_fold *fold, tsm_digest *digest, tsm_error *err)
{
    for (size_t i = 0; i < fold->cells.count; i++) {
        tsm_stats_cell *cell = &fold->cells.items[i];
        if (!tsm_stats_cell_is_chosen(fold, cell))
            continue;
        tsm_distribution_finish(&cell->tally.durations);
        if (!tsm_vec_push(&digest->sites, (tsm_digest_site){.tally = cell->tally, .site = cell->site}))
            return tsm_fail_memory(err);
        cell->tally.durations = (tsm_distribution){0};
    }
    return TSM_OK;
}

static tsm_status measure_markers(tsm_subject *subject, bool by_process, tsm_range_rows *rows, tsm_error *err)
{
    TSM_TRY(tsm_markers_tally(&subject->work, &subject->selection, by_process, rows, err));
    size_t names = rows->count;
    rows->count = 0;
    for (size_t name = 0; name < names; name++) {
        if (rows->items[name].count > 0 || rows->items[name].unfinished > 0)
            rows->items[rows->count++] = rows->items[name];
    }
    return TSM_OK;
}

static tsm_status measure_usage(tsm_subject *subject, tsm_digest *digest, tsm_error *err)
{
    static const unsigned groupings[] = {0, TSM_USAGE_BY_STREAM, TSM_USAGE_BY_STEP,
                                         TSM_USAGE_BY_STREAM | TSM_USAGE_BY_STEP};
    for (size_t i = 0; i < TSM_COUNT(groupings); i++) {
        tsm_status status =
            tsm_subject_usage(subject, groupings[i], &digest->usage[tsm_usage_grouping(groupings[i])], err);
        if (status != TSM_OK)
            return status == TSM_NOT_APPLICABLE ? TSM_OK : status;
    }
    digest->has_steps = true;
    return TSM_OK;
}

static tsm_status measure_arrivals(tsm_subject *subject, tsm_digest *digest, tsm_error *err)
{
    tsm_arrivals arrivals = {0};
    tsm_status status = tsm_subject_arrivals(subject, false, &arrivals, err);
    digest->arrivals = arrivals.list;
    arrivals.list = (tsm_arrival_list){0};
    tsm_arrivals_free(&arrivals);
    return status;
}

static tsm_status measure_work(tsm_subject *subject, tsm_digest *digest, tsm_error *err)
{
    const tsm_device_work *work = &subject->work;
    digest->periods = tsm_subject_periods(subject);
    digest->ops = work->ops.count;
    digest->unfinished_ops = work->unfinished;
    digest->unlinked_ops = work->unlinked;
    digest->ops_before_launch = work->before_launch;
    digest->fruitless_launches = work->fruitless_launches;
    TSM_TRY(measure_usage(subject, digest, err));
    TSM_TRY(measure_arrivals(subject, digest, err));
    for (int by_process = 0; by_process < 2; by_process++)
        TSM_TRY(measure_markers(subject, by_process, &digest->markers[by_process], err));
    return TSM_OK;
}

static tsm_status digest_trace(summarizing *s, tsm_subject *subject, one_trace *t, tsm_error *err)
{
    tsm_trace *trace = subject->source.trace;
    TSM_TRY(tsm_subject_require_one_trace(subject, err));
    t->digest = (tsm_digest){.options = tsm_buf_str(&s->options),
                             .identity = tsm_identity_of(&subject->source),
                             .time_scale = s->time_scale,
                             .has_self = s->plan.self};
    tsm_problems_copy(&t->digest.problems, &trace->problems, 0);
    TSM_TRY(tsm_subject_worker_time(subject, &t->digest.workers, t->digest.worker_time, err));
    TSM_TRY(measure_work(subject, &t->digest, err));
    if (!s->folds_while_settling) {
        size_t earlier = trace->problems.list.count;
        tsm_sink sink = begin_fold(s, subject);
        TSM_TRY(tsm_source_scan(&subject->source, &sink, true, err));
        tsm_problems_copy(&t->digest.nesting_problems, &trace->problems, earlier);
    }
    TSM_TRY(take_tallies(&t->fold, &t->digest, err));
    TSM_TRY(tsm_subject_blame(subject, tsm_digest_encode(&t->digest, trace, &t->record, err), err));
    tsm_stats_fold_count_unfinished(&t->fold);
    return TSM_OK;
}

/* A record is copied as it is. The options that made it may be given again, so that one command line serves every
 * level of a merge. */
static tsm_status check_copy(const summarizing *s, tsm_subject *subject, one_trace *t, tsm_error *err)
{
    if (s->options.size > 0 && !tsm_str_equal(tsm_buf_str(&s->options), subject->digest->options))
        return tsm_subject_refuse(subject, "summarizing with other options", err);
    t->fold = (tsm_stats_fold){.plan = &s->plan, .selection = &subject->selection};
    return tsm_subject_fold(subject, &t->fold, err);
}

static tsm_status read_trace(void *context, tsm_subject *subject, tsm_error *err)
{
    return subject->digest ? check_copy(context, subject, subject->state, err)
                           : digest_trace(context, subject, subject->state, err);
}

static tsm_status keep_trace(void *context, tsm_subject *subject, tsm_error *err)
{
    tsm_str record = subject->digest ? subject->digest->record : tsm_buf_str(&((one_trace *)subject->state)->record);
    return tsm_summary_writer_add(((summarizing *)context)->writer, record, err);
}

static void release_trace(void *state)
{
    one_trace *t = state;
    tsm_stats_fold_free(&t->fold);
    tsm_digest_free(&t->digest);
    tsm_buf_free(&t->record);
}

static tsm_status write_summary(tsm_request *request, summarizing *s, tsm_error *err)
{
    const tsm_options *options = &request->options;
    if (!options->output)
        return tsm_fail(err, TSM_USAGE, "summarize needs -o FILE, such as -o all.tsum");
    s->plan =
        (tsm_stats_plan){.by = 1u << TSM_BY_KIND | 1u << TSM_BY_NAME, .self = options->self, .without_outer = true};
    s->folds_while_settling = !options->self && !tsm_criteria_limit_time(&request->criteria);
    tsm_describe_choice(options, &s->options);
    if (s->options.failed)
        return tsm_fail_memory(err);
    TSM_TRY(tsm_time_scale(options, &s->time_scale, err));
    TSM_TRY(tsm_summary_writer_open(options->output, &s->writer, err));
    tsm_visitor visitor = {read_trace,
                           keep_trace,
                           release_trace,
                           s,
                           .state_size = sizeof(one_trace),
                           .needs_device_work = true,
                           .range_kinds = TSM_KINDS(TSM_KIND_MARKER),
                           .settling_sink = s->folds_while_settling ? begin_fold : NULL,
                           .summaries = TSM_COPIES_SUMMARIES};
    TSM_TRY(tsm_request_visit(request, &visitor, err));
    return tsm_summary_writer_commit(s->writer, err);
}

tsm_status tsm_summarize(tsm_text_list paths, const tsm_options *options, tsm_error *err)
{
    tsm_request request;
    summarizing s = {0};
    tsm_status status = tsm_request_open(&request, paths, options, err);
    if (status == TSM_OK)
        status = write_summary(&request, &s, err);
    tsm_summary_writer_close(s.writer);
    tsm_buf_free(&s.options);
    tsm_request_close(&request);
    return status;
}
