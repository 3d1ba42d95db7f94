#include "model/lanes.h"

/* The first lanes are all tried, in order. Of the rest only one is, in turn, so that the cost of a span is bounded. */
enum { NEAR_LANES = 32 };

static void close_until(tsm_lanes *l, uint32_t lane, int64_t time)
{
    tsm_lane *open = &l->lanes.items[lane];
    while (open->count > 0 && tsm_span_reach(open->items[open->count - 1]) <= time)
        l->close(l->context, open->items[--open->count], lane);
}

static bool fits(tsm_lanes *l, uint32_t lane, const tsm_span *span)
{
    close_until(l, lane, span->start);
    const tsm_lane *open = &l->lanes.items[lane];
    return open->count == 0 || tsm_span_reach(span) <= tsm_span_reach(open->items[open->count - 1]);
}

static uint32_t find_lane(tsm_lanes *l, const tsm_span *span)
{
    for (uint32_t lane = 0; lane < l->lanes.count && lane < NEAR_LANES; lane++) {
        if (fits(l, lane, span))
            return lane;
    }
    if (l->lanes.count > NEAR_LANES) {
        uint32_t lane = NEAR_LANES + (uint32_t)(l->next_far_lane++ % (l->lanes.count - NEAR_LANES));
        if (fits(l, lane, span))
            return lane;
    }
    return (uint32_t)l->lanes.count;
}

uint32_t tsm_lanes_place(tsm_lanes *l, const tsm_span *span)
{
    uint32_t lane = find_lane(l, span);
    l->failed |= !tsm_vec_extend(&l->lanes, (size_t)lane + 1) || !tsm_vec_push(&l->lanes.items[lane], span);
    return lane;
}

void tsm_lanes_finish(tsm_lanes *l)
{
    for (uint32_t lane = 0; lane < l->lanes.count; lane++) {
        close_until(l, lane, INT64_MAX);
        tsm_vec_free(&l->lanes.items[lane]);
    }
    tsm_vec_free(&l->lanes);
    l->next_far_lane = 0;
}
