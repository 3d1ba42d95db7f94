#include <tracesum/tracesum.h>

#include "api/figures.h"

typedef struct {
    tsm_request *request;
    unsigned kinds;
    bool by_process;
} markers_question;

static void explain_emptiness(const tsm_subject *subject, tsm_table *table)
{
    if (tsm_table_row_count(table) == 0 && !subject->selection.criteria->has_kinds && table->notes.count == 0)
        tsm_table_add_note(table, "No marker was found. --kind host does the same for operators, functions and zones.");
}

static tsm_status keep_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    markers_question *q = question;
    tsm_device_work_report(&subject->work);
    TSM_TRY(tsm_subject_add_markers(subject, q->kinds, q->by_process, true, q->request->table, err));
    if (!q->request->several)
        explain_emptiness(subject, q->request->table);
    return TSM_OK;
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    markers_question q = {.request = request};
    TSM_TRY(tsm_parse_scope(&request->options, &q.by_process, err));
    q.kinds = request->criteria.has_kinds ? request->criteria.kinds : TSM_KINDS(TSM_KIND_MARKER);
    if (q.kinds & (TSM_DEVICE_WORK_KINDS | TSM_KINDS(TSM_KIND_DEVICE)))
        return tsm_fail(err, TSM_USAGE, "--kind here names what launches work, such as marker, host or api");
    tsm_markers_add_columns(true, request->table);
    TSM_TRY(tsm_request_choose_order(request, "gpu_busy_ns", err));
    tsm_visitor visitor = {.keep = keep_trace,
                           .context = &q,
                           .needs_device_work = true,
                           .summaries = TSM_READS_SUMMARIES,
                           .range_kinds = q.kinds,
                           .reads_no_more = true};
    TSM_TRY(tsm_request_visit(request, &visitor, err));
    return tsm_request_order_file_rows(request, "gpu_busy_ns", err);
}

tsm_status tsm_markers(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
