#include <tracesum/tracesum.h>

#include "analyze/tree.h"
#include "api/request.h"

typedef struct {
    tsm_tree_nodes tree;
    tsm_tree_fold fold;
} tree_question;

static tsm_status read_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    tree_question *q = question;
    q->fold = (tsm_tree_fold){.selection = &subject->selection};
    TSM_TRY(tsm_tree_launches_prepare(&q->fold.launches, &subject->work, err));
    tsm_sink sink = tsm_tree_sink(&q->fold);
    TSM_TRY(tsm_source_scan(&subject->source, &sink, true, err));
    tsm_problems_count(&subject->source.trace->problems, &tsm_unfinished_spans, q->fold.unfinished, TSM_NOWHERE);
    tsm_device_work_report(&subject->work);
    return tsm_tree_hang_device_work(&q->fold, err);
}

static tsm_status keep_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    (void)subject;
    tree_question *q = question;
    return tsm_tree_merge(&q->tree, &q->fold.tree, err);
}

static void release_trace(void *question)
{
    tsm_tree_fold_free(&((tree_question *)question)->fold);
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    tsm_tree_add_columns(request->table);
    TSM_TRY(tsm_request_choose_order(request, "total_ns", err));
    tree_question q = {0};
    tsm_visitor visitor = {read_trace, keep_trace, release_trace, &q, .needs_device_work = true};
    tsm_status status = tsm_request_visit(request, &visitor, err);
    if (status == TSM_OK)
        status = tsm_request_blame(request, tsm_tree_add_rows(&q.tree, &request->order, request->table, err), err);
    tsm_tree_free(&q.tree);
    return status;
}

tsm_status tsm_tree(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
