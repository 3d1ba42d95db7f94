/* arrows.h: gives launch ids to a format that has only arrows, drawn from a time on a thread to a time on a queue. */
#ifndef TSM_MODEL_ARROWS_H
#define TSM_MODEL_ARROWS_H

#include "model/events.h"

/* A call or an operation, with where and when the arrows see it. Those times can be coarser than the span's own. */
typedef struct {
    tsm_span span;
    int64_t start, end;
    uint32_t place;
    void *owned; /* The reader's. */
} tsm_arrow_target;

typedef TSM_VEC(tsm_arrow_target) tsm_arrow_targets;

typedef struct {
    int64_t from_time, to_time;
    uint32_t from_place, to_place;
} tsm_arrow;

/* An arrow leaves its call `lead` before the call ends, or as its operation starts if that is earlier, and points at
 * the operation's start. Any of these times may be off by `slack`. Both are small and not negative. */
typedef struct {
    tsm_arrow_targets calls, ops;
    TSM_VEC(tsm_arrow) arrows;
    int64_t lead, slack;
} tsm_arrows;

/* Sets `span.launch`, which must be 0, of each call that an arrow leaves and of each operation that it reaches, and
 * reorders all three lists. Sites are below `site_count`. False when out of memory. */
bool tsm_arrows_resolve(tsm_arrows *arrows, size_t site_count);

#endif
