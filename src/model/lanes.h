/* lanes.h: spreads the spans of one track over lanes, so that those in each lane nest. Viewers need that. */
#ifndef TSM_MODEL_LANES_H
#define TSM_MODEL_LANES_H

#include "model/events.h"

typedef TSM_VEC(const tsm_span *) tsm_lane; /* Its open spans, the innermost last. */

/* Zeroed apart from the first two fields. */
typedef struct {
    /* Called for each span once it is known to be over, the inner before the outer. */
    void (*close)(void *context, const tsm_span *span, uint32_t lane);
    void *context;
    TSM_VEC(tsm_lane) lanes;
    size_t next_far_lane;
    bool failed; /* Sticky: memory ran out. */
} tsm_lanes;

/* Gives the lane for a span, which is borrowed until it is closed. Spans come in the order of tsm_store_sort. */
uint32_t tsm_lanes_place(tsm_lanes *lanes, const tsm_span *span);
/* Closes what is still open, and leaves the lanes ready for another track. */
void tsm_lanes_finish(tsm_lanes *lanes);

#endif
