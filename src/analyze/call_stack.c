#include "analyze/call_stack.h"

#include <assert.h>

const tsm_problem_type tsm_unfinished_spans = {TSM_LOST, "span never ends and is left out",
                                               "spans never end and are left out"};

static int64_t chosen_time(tsm_selection *selection, const tsm_span *span, int64_t start, int64_t end)
{
    if (selection->limits_time)
        return tsm_selection_overlap(selection, span, start, end);
    return end > start ? end - start : 0;
}

int64_t tsm_call_close(tsm_call_stack *stack, tsm_selection *selection, const tsm_span *span, tsm_call *call)
{
    assert(stack->count > 0);
    *call = stack->items[--stack->count];
    tsm_call *parent = stack->count > 0 ? tsm_vec_last(stack) : NULL;
    if (!tsm_span_is_finished(span)) {
        /* It is left out, so its children count as its parent's. */
        if (parent) {
            parent->children += call->children;
            parent->covered_until = TSM_MAX(parent->covered_until, call->covered_until);
        }
        return 0;
    }
    if (parent) {
        parent->children += chosen_time(selection, span, TSM_MAX(span->start, parent->covered_until), span->end);
        parent->covered_until = TSM_MAX(parent->covered_until, span->end);
    }
    int64_t whole = chosen_time(selection, span, span->start, span->end);
    int64_t covered = call->children - chosen_time(selection, span, span->end, call->covered_until);
    return whole - TSM_MAX(TSM_MIN(covered, whole), 0);
}
