/* call_stack.h: follows the brackets of a nested stream and works out each span's self time. */
#ifndef TSM_ANALYZE_CALL_STACK_H
#define TSM_ANALYZE_CALL_STACK_H

#include "analyze/selection.h"

typedef struct {
    int64_t children;      /* The chosen time that children cover; overlapping ones count once. */
    int64_t covered_until; /* The latest end of a child. */
    /* The rest is the user's. */
    uint32_t node;
    size_t link;
    uint64_t credit;
} tsm_call;

/* Zeroed is empty. */
typedef TSM_VEC(tsm_call) tsm_call_stack;

/* As tsm_selection_clip, but quick when all of the time is chosen. */
static inline int64_t tsm_length_inside(tsm_selection *selection, const tsm_span *span)
{
    if (selection->limits_time)
        return tsm_selection_clip(selection, span);
    return tsm_span_is_finished(span) ? span->end - span->start : 0;
}

/* The new top, or NULL when out of memory. */
static inline tsm_call *tsm_call_open(tsm_call_stack *stack, const tsm_span *opening)
{
    return tsm_vec_push(stack, (tsm_call){.covered_until = opening->start}) ? tsm_vec_last(stack) : NULL;
}

/* Pops the top into `*call` and gives the span's chosen time that no child covers; 0 if it is unfinished. */
int64_t tsm_call_close(tsm_call_stack *stack, tsm_selection *selection, const tsm_span *span, tsm_call *call);

/* Every analysis that leaves unfinished spans out counts them with this. */
extern const tsm_problem_type tsm_unfinished_spans;

#endif
