/* flows.h: joins flow events into links. Their order in a file means nothing, so all are kept until its end. */
#ifndef TSM_READ_CHROME_FLOWS_H
#define TSM_READ_CHROME_FLOWS_H

#include "model/arrows.h"
#include "read/pairs.h"

typedef enum { TSM_FLOW_START, TSM_FLOW_STEP, TSM_FLOW_END } tsm_chrome_flow_part;

typedef struct {
    tsm_pair_key key;
    tsm_str id;
    int64_t time, written_time; /* On the clock of the spans, and as in the file. */
    uint64_t offset;
    uint32_t site, track, lane;
    tsm_chrome_flow_part part;
} tsm_chrome_flow_point;

/* Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_chrome_flow_point) points;
    tsm_arena ids;
} tsm_chrome_flows;

/* Copies the id. False when out of memory. */
bool tsm_chrome_flows_add(tsm_chrome_flows *flows, tsm_chrome_flow_point point);
/* Emits a link to each step and end, from the start or step before it. Unless `arrows` is NULL, each is added to
 * those too, between lanes and with its times as written. */
void tsm_chrome_flows_emit(tsm_chrome_flows *flows, tsm_emitter *emitter, tsm_arrows *arrows);
void tsm_chrome_flows_free(tsm_chrome_flows *flows);

#endif
