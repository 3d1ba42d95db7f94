#include <tracesum/tracesum.h>

#include "analyze/counters.h"
#include "api/request.h"

typedef struct {
    tsm_request *request;
    tsm_counters_fold fold;
} counters_question;

static tsm_status read_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    counters_question *q = question;
    q->fold = (tsm_counters_fold){.selection = &subject->selection, .exact = q->request->options.exact};
    tsm_sink sink = tsm_counters_sink(&q->fold);
    return tsm_source_scan(&subject->source, &sink, true, err);
}

static tsm_status keep_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    (void)subject;
    counters_question *q = question;
    tsm_counters_add_rows(&q->fold, q->request->several, q->request->table);
    return tsm_table_check(q->request->table, err);
}

static void release_trace(void *question)
{
    tsm_counters_fold_free(&((counters_question *)question)->fold);
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    if (request->criteria.has_kinds)
        return tsm_fail(err, TSM_USAGE, "--kind chooses spans, and counters have no kind");
    tsm_counters_add_columns(request->several, request->table);
    TSM_TRY(tsm_request_choose_order(request, "name", err));
    counters_question q = {.request = request};
    TSM_TRY(tsm_request_visit(request, &(tsm_visitor){read_trace, keep_trace, release_trace, .context = &q}, err));
    return tsm_order_apply(&request->order, request->table, err);
}

tsm_status tsm_counters(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
