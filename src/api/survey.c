#include "api/survey.h"

#include "api/workers.h"

typedef struct {
    tsm_survey *survey;
    const tsm_sink *others;
    size_t count;
} audience;

static tsm_status take(void *context, const tsm_batch *batch, tsm_error *err)
{
    const audience *a = context;
    tsm_survey *q = a->survey;
    const tsm_trace *trace = q->fold.selection->trace;
    if (!tsm_vec_extend(&q->tracks_in_use, trace->tracks.count))
        return tsm_fail_memory(err);
    for (size_t i = 0; i < batch->span_count; i++) {
        const tsm_span *span = &batch->spans[i];
        if (!q->tracks_in_use.items[span->track] && span->end != TSM_OPENS)
            q->tracks_in_use.items[span->track] = trace->sites.items[span->site].role != TSM_ROLE_SUMMARY &&
                                                  tsm_selection_has_span(q->fold.selection, span);
    }
    for (size_t i = 0; i < batch->sample_count; i++)
        q->samples += tsm_selection_has_time(q->fold.selection, batch->samples[i].track, batch->samples[i].time);
    for (size_t i = 0; i < a->count; i++)
        TSM_TRY(a->others[i].take(a->others[i].context, batch, err));
    return q->stats.take(q->stats.context, batch, err);
}

void tsm_survey_release(void *survey)
{
    tsm_survey *q = survey;
    tsm_stats_fold_free(&q->fold);
    tsm_vec_free(&q->tracks_in_use);
    tsm_vec_free(&q->usage);
    tsm_arrivals_free(&q->arrivals);
    tsm_vec_free(&q->breakdown.groups);
    q->breakdown = (tsm_breakdown){0};
    q->samples = 0;
}

tsm_status tsm_survey_read(tsm_survey *q, tsm_subject *subject, const tsm_sink *others, size_t count, tsm_error *err)
{
    if (q->compares_ranks)
        TSM_TRY(tsm_read_arrivals(subject, false, &q->arrivals, err));
    TSM_TRY(tsm_read_workers(subject, &q->breakdown, err));
    q->fold = (tsm_stats_fold){.plan = &q->plan, .selection = &subject->selection};
    q->stats = tsm_stats_sink(&q->fold);
    tsm_sink sink = {q->stats.needs | TSM_NEED_SAMPLES, q->stats.kinds, take, NULL, &(audience){q, others, count}};
    for (size_t i = 0; i < count; i++)
        sink.kinds |= others[i].kinds;
    TSM_TRY(tsm_source_scan(&subject->source, &sink, true, err));
    subject->work.unfinished_are_counted = true; /* By the statistics. */
    tsm_device_work_report(&subject->work);
    tsm_stats_fold_count_unfinished(&q->fold);
    return tsm_measure_usage(&subject->work, &subject->selection, TSM_USAGE_BY_DEVICE, &q->usage, err);
}

tsm_status tsm_survey_keep(void *survey, tsm_subject *subject, tsm_error *err)
{
    tsm_survey *q = survey;
    for (size_t id = q->tracks_in_use.count; id-- > 1;) {
        const tsm_track *track = &subject->source.trace->tracks.items[id];
        if (!q->tracks_in_use.items[id])
            continue;
        q->tracks_in_use.items[track->parent] = true;
        q->facts.threads += track->type == TSM_TRACK_THREAD;
        q->facts.devices += track->type == TSM_TRACK_DEVICE;
    }
    q->facts.samples += q->samples;
    tsm_overview_note_workers(&q->facts, &q->breakdown);
    tsm_overview_note_trace(&q->facts, &subject->selection);
    if (!tsm_overview_note_devices(&q->facts, &q->usage, subject->source.trace))
        return tsm_fail_memory(err);
    const tsm_trace *trace = subject->source.trace;
    if (q->compares_ranks) {
        TSM_TRY(tsm_subject_blame(subject,
                                  tsm_ranks_add(&q->job.ranks, trace->path, trace->rank, &q->usage, false, err), err));
        TSM_TRY(tsm_collectives_add(&q->job.collectives, &q->arrivals, trace->rank, err));
    }
    return tsm_stats_fold_pool(&q->fold, &q->rows, err);
}

tsm_status tsm_survey_conclude(tsm_survey *q, tsm_request *request, tsm_error *err)
{
    TSM_TRY(tsm_request_blame(request, tsm_stats_rows_finish(&q->rows, err), err));
    TSM_TRY(tsm_job_finish(&q->job, request, err));
    q->facts.has_ranks = q->job.ranks.rows.count > 1;
    tsm_overview_add_columns(request->table);
    tsm_overview_add_ranks(&q->job.ranks, &q->job.totals.all, request->table);
    tsm_overview_describe(&q->facts, &q->rows, request->paths, request->table);
    tsm_overview_add_devices(&q->facts, request->table);
    tsm_overview_add_workers(&q->facts, request->table);
    tsm_overview_add_largest(&q->rows, request->options.top, request->table);
    tsm_overview_suggest(&q->facts, &q->rows, request->paths, request->table);
    return tsm_table_check(request->table, err);
}

void tsm_survey_free(tsm_survey *q)
{
    tsm_stats_rows_free(&q->rows);
    tsm_job_free(&q->job);
    tsm_overview_facts_free(&q->facts);
}
