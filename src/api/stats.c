#include <tracesum/tracesum.h>

#include "api/figures.h"

typedef struct {
    tsm_stats_plan plan;
    tsm_stats_rows rows;
} stats_question;

static tsm_status read_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    tsm_stats_fold *fold = subject->state;
    *fold = (tsm_stats_fold){.plan = &((const stats_question *)question)->plan, .selection = &subject->selection};
    return tsm_subject_fold(subject, fold, err);
}

static tsm_status keep_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    stats_question *q = question;
    if (tsm_stats_groups_by(&q->plan, TSM_BY_RANK) || tsm_stats_groups_by(&q->plan, TSM_BY_FILE))
        TSM_TRY(tsm_subject_require_one_trace(subject, err));
    return tsm_stats_fold_pool(subject->state, &q->rows, err);
}

static void release_trace(void *fold)
{
    tsm_stats_fold_free(fold);
}

static tsm_status fill_table(tsm_request *request, stats_question *q, tsm_error *err)
{
    TSM_TRY(tsm_stats_plan_parse(&request->options, &q->plan, err));
    tsm_stats_add_columns(&q->plan, request->table);
    TSM_TRY(tsm_request_choose_order(request, "total_ns", err));
    /* Self time finds each span's row as it goes, and a row by track needs the track's final name. */
    tsm_visitor visitor = {read_trace,
                           keep_trace,
                           release_trace,
                           q,
                           .state_size = sizeof(tsm_stats_fold),
                           .summaries = TSM_READS_SUMMARIES,
                           .settle_first = q->plan.self && tsm_stats_groups_by(&q->plan, TSM_BY_TRACK)};
    TSM_TRY(tsm_request_visit(request, &visitor, err));
    TSM_TRY(tsm_request_blame(request, tsm_stats_rows_finish(&q->rows, err), err));
    tsm_stats_add_rows(&q->plan, &q->rows, request->table);
    return tsm_order_apply(&request->order, request->table, err);
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    stats_question q = {0};
    tsm_status status = fill_table(request, &q, err);
    tsm_stats_rows_free(&q.rows);
    return status;
}

tsm_status tsm_stats(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
