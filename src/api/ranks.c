#include <tracesum/tracesum.h>

#include "api/figures.h"
#include "api/job.h"
#include "base/suggest.h"

typedef enum { BY_RANK, BY_STEP, BY_COLLECTIVE } grouping;

typedef struct {
    grouping by;
    tsm_job job;
} ranks_question;

typedef struct {
    tsm_usage_list usage;
    tsm_arrivals arrivals;
} one_rank;

static tsm_status read_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    grouping by = ((const ranks_question *)question)->by;
    one_rank *rank = subject->state;
    TSM_TRY(tsm_subject_require_one_trace(subject, err));
    TSM_TRY(tsm_subject_require_work(subject, err));
    if (by == BY_COLLECTIVE && subject->source.trace->rank < 0)
        return tsm_subject_blame(
            subject, tsm_fail(err, TSM_NOT_APPLICABLE, "it states no rank, so its collectives cannot be matched"), err);
    if (by == BY_COLLECTIVE)
        return tsm_subject_arrivals(subject, true, &rank->arrivals, err);
    unsigned groups = by == BY_STEP ? TSM_USAGE_BY_STEP : TSM_USAGE_BY_DEVICE;
    return tsm_subject_usage(subject, groups, &rank->usage, err);
}

static tsm_status keep_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    ranks_question *q = question;
    one_rank *rank = subject->state;
    const tsm_trace *trace = subject->source.trace;
    if (q->by == BY_COLLECTIVE)
        return tsm_collectives_add(&q->job.collectives, &rank->arrivals, trace->rank, err);
    return tsm_subject_blame(
        subject, tsm_ranks_add(&q->job.ranks, trace->path, trace->rank, &rank->usage, q->by == BY_STEP, err), err);
}

static void release_trace(void *state)
{
    one_rank *rank = state;
    tsm_vec_free(&rank->usage);
    tsm_arrivals_free(&rank->arrivals);
}

static tsm_status fill_table(tsm_request *request, ranks_question *q, tsm_error *err)
{
    if (q->by == BY_COLLECTIVE)
        tsm_collectives_add_columns(request->table);
    else
        tsm_ranks_add_columns(q->by == BY_STEP, request->table);
    TSM_TRY(tsm_request_choose_order(request, q->by == BY_COLLECTIVE ? "wait_ns" : "compute_ns", err));
    tsm_visitor visitor = {read_trace,
                           keep_trace,
                           release_trace,
                           q,
                           .state_size = sizeof(one_rank),
                           .summaries = TSM_READS_SUMMARIES,
                           .needs_device_work = true,
                           .reads_no_more = q->by != BY_COLLECTIVE};
    TSM_TRY(tsm_request_visit(request, &visitor, err));
    TSM_TRY(tsm_job_finish(&q->job, request, err));
    if (q->by == BY_COLLECTIVE)
        tsm_collectives_add_rows(&q->job.collectives, &q->job.totals, request->table);
    else
        tsm_ranks_add_rows(&q->job.ranks, q->by == BY_STEP, request->table);
    if (q->by == BY_COLLECTIVE && tsm_table_row_count(request->table) == 0)
        tsm_table_add_note(request->table, "No collective was found on two or more ranks.");
    return tsm_order_apply(&request->order, request->table, err);
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    static const char *const groupings[] = {"rank", "step", "collective"};
    size_t by = BY_RANK;
    if (request->options.by)
        TSM_TRY(tsm_choose("--by field", tsm_str_of(request->options.by), groupings, TSM_COUNT(groupings), &by, err));
    ranks_question q = {.by = (grouping)by};
    tsm_status status = fill_table(request, &q, err);
    tsm_job_free(&q.job);
    return status;
}

tsm_status tsm_ranks(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
