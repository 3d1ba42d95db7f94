#include <tracesum/tracesum.h>

#include "api/figures.h"

typedef struct {
    tsm_request *request;
    unsigned by;
} gpu_question;

static tsm_status read_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    gpu_question *q = question;
    TSM_TRY(tsm_subject_require_work(subject, err));
    return tsm_subject_usage(subject, q->by, subject->state, err);
}

static tsm_status keep_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    gpu_question *q = question;
    tsm_status status = tsm_usage_add_rows(subject->state, subject->source.trace, q->by, true, q->request->table, err);
    return tsm_subject_blame(subject, status, err);
}

static void release_trace(void *usage)
{
    tsm_vec_free((tsm_usage_list *)usage);
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    static const char *const fields[] = {"device", "stream", "step"};
    gpu_question q = {.request = request};
    if (request->options.by)
        TSM_TRY(tsm_parse_set_option("--by field", request->options.by, fields, TSM_COUNT(fields), &q.by, err));
    tsm_usage_add_columns(q.by, true, request->table);
    TSM_TRY(tsm_request_choose_order(request, "busy_ns", err));
    tsm_visitor visitor = {read_trace,
                           keep_trace,
                           release_trace,
                           &q,
                           .state_size = sizeof(tsm_usage_list),
                           .summaries = TSM_READS_SUMMARIES,
                           .needs_device_work = true,
                           .reads_no_more = true};
    TSM_TRY(tsm_request_visit(request, &visitor, err));
    return tsm_request_order_file_rows(request, "busy_ns", err);
}

tsm_status tsm_gpu(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
