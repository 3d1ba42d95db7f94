#include <tracesum/tracesum.h>

#include "api/workers.h"

typedef struct {
    tsm_request *request;
    tsm_workers_plan plan;
    tsm_table *totals; /* Each file's row ALL, which follows the sorted rows. */
    tsm_workers_fold fold;
    tsm_breakdown breakdown;
} workers_question;

static tsm_status read_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    workers_question *q = question;
    q->fold = (tsm_workers_fold){.selection = &subject->selection};
    tsm_sink sink = tsm_workers_sink(&q->fold);
    TSM_TRY(tsm_source_scan(&subject->source, &sink, true, err));
    if (!tsm_has_workers(subject->source.trace, &q->plan))
        return tsm_subject_blame(subject, tsm_fail_no_workers(subject->source.trace, err), err);
    return tsm_subject_blame(subject, tsm_break_down(&q->fold, &q->plan, &q->breakdown, err), err);
}

tsm_status tsm_read_workers(tsm_subject *subject, tsm_breakdown *breakdown, tsm_error *err)
{
    tsm_workers_plan plan = {.by = 1u << TSM_WORKERS_BY_WORKER};
    if (!tsm_has_workers(subject->source.trace, &plan))
        return TSM_OK;
    tsm_workers_fold fold = {.selection = &subject->selection};
    tsm_sink sink = tsm_workers_sink(&fold);
    tsm_status status = tsm_source_scan(&subject->source, &sink, false, err);
    if (status == TSM_OK)
        status = tsm_subject_blame(subject, tsm_break_down(&fold, &plan, breakdown, err), err);
    tsm_workers_fold_free(&fold);
    return status;
}

static void note_efficiency(const workers_question *q, tsm_table *table)
{
    tsm_buf text = {0};
    tsm_describe_efficiency(&q->breakdown.all, q->plan.sequential, &text);
    if (text.size > 0)
        tsm_table_add_note(table, "Efficiency: %s", tsm_buf_text(&text));
    table->notes_repeat_rows = true;
    table->failed |= text.failed;
    tsm_buf_free(&text);
}

static tsm_status keep_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    workers_question *q = question;
    tsm_request *request = q->request;
    const tsm_trace *trace = subject->source.trace;
    for (size_t i = 0; i < q->breakdown.groups.count; i++)
        tsm_workers_add_row(&q->plan, trace, &q->breakdown.groups.items[i], false, request->several, request->table);
    if (q->breakdown.groups.count > 0)
        tsm_workers_add_row(&q->plan, trace, &q->breakdown.all, true, request->several, q->totals);
    if (!request->several)
        note_efficiency(q, request->table);
    return tsm_table_check(q->totals, err);
}

static void release_trace(void *question)
{
    workers_question *q = question;
    tsm_workers_fold_free(&q->fold);
    tsm_vec_free(&q->breakdown.groups);
    q->breakdown = (tsm_breakdown){0};
}

/* Workers all live about as long, so their totals would only shuffle them. */
static const char *main_column(const workers_question *q)
{
    if (q->plan.by >> TSM_WORKERS_BY_STATE & 1)
        return "total_ns";
    return q->request->several ? "file" : tsm_table_column_name(q->request->table, 0);
}

static tsm_status fill_table(tsm_request *request, workers_question *q, tsm_error *err)
{
    TSM_TRY(tsm_workers_plan_parse(&request->options, &q->plan, err));
    TSM_TRY(tsm_table_new(&q->totals, err));
    tsm_workers_add_columns(&q->plan, request->several, q->totals);
    tsm_workers_add_columns(&q->plan, request->several, request->table);
    TSM_TRY(tsm_table_check(request->table, err));
    TSM_TRY(tsm_request_choose_order(request, main_column(q), err));
    TSM_TRY(tsm_request_visit(request, &(tsm_visitor){read_trace, keep_trace, release_trace, .context = q}, err));
    for (size_t i = 0; i < q->plan.reclassings.count; i++) {
        if (!q->plan.reclassings.items[i].used)
            tsm_warn(&request->options, "--class: no worker is ever in the state '%.*s'",
                     TSM_STR_ARG(q->plan.reclassings.items[i].state));
    }
    TSM_TRY(tsm_order_apply(&request->order, request->table, err));
    request->table->total_rows = tsm_table_row_count(q->totals);
    for (size_t row = 0; row < request->table->total_rows; row++)
        tsm_table_copy_row(request->table, q->totals, row);
    return tsm_table_check(request->table, err);
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    workers_question q = {.request = request};
    tsm_status status = fill_table(request, &q, err);
    tsm_table_free(q.totals);
    tsm_vec_free(&q.plan.reclassings);
    return status;
}

tsm_status tsm_workers(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
