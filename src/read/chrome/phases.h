/* phases.h: gives each raw event the meaning of its phase, on the thread that runs the pass. */
#ifndef TSM_READ_CHROME_PHASES_H
#define TSM_READ_CHROME_PHASES_H

#include "read/chrome/dialect.h"
#include "read/chrome/event.h"
#include "read/chrome/flows.h"
#include "read/chrome/lanes.h"

/* All that one reading of a file builds up. */
typedef struct {
    tsm_trace *trace;
    tsm_emitter *emitter;
    tsm_chrome_dialect dialect;
    tsm_chrome_lanes lanes;
    tsm_chrome_details details;
    tsm_chrome_pairs *pairs;
    tsm_chrome_flows flows;
    tsm_buf scratch;
    uint64_t events, strangers; /* Objects with a phase, and others that are not empty. */

    /* Of the call under way. */
    tsm_chrome_batch *batch;
    const tsm_json *json;
} tsm_chrome_reading;

/* A tsm_chrome_taker, whose context is a tsm_chrome_reading. */
void tsm_chrome_take_events(void *reading, tsm_chrome_batch *batch, const tsm_json *json);

#endif
