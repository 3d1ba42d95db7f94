#include <tracesum/tracesum.h>

#include "analyze/device_usage.h"
#include "api/request.h"

typedef struct {
    tsm_request *request;
    unsigned by;
} gpu_question;

static tsm_status read_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    gpu_question *q = question;
    TSM_TRY(tsm_subject_require_work(subject, err));
    return tsm_subject_blame(subject,
                             tsm_measure_usage(&subject->work, &subject->selection, q->by, subject->state, err), err);
}

static tsm_status keep_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    gpu_question *q = question;
    tsm_status status =
        tsm_usage_add_rows(subject->state, subject->source.trace, q->by, q->request->several, q->request->table, err);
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
    tsm_usage_add_columns(q.by, request->several, request->table);
    TSM_TRY(tsm_request_choose_order(request, "busy_ns", err));
    tsm_visitor visitor = {read_trace,
                           keep_trace,
                           release_trace,
                           &q,
                           .state_size = sizeof(tsm_usage_list),
                           .needs_device_work = true,
                           .reads_no_more = true};
    TSM_TRY(tsm_request_visit(request, &visitor, err));
    return tsm_order_apply(&request->order, request->table, err);
}

tsm_status tsm_gpu(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
