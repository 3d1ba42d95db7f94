/* reading.h: what one reading of a file builds up, on the thread that runs the pass. */
#ifndef TSM_READ_CHROME_READING_H
#define TSM_READ_CHROME_READING_H

#include "read/chrome/details.h"
#include "read/chrome/dialect.h"
#include "read/chrome/event.h"
#include "read/chrome/flows.h"
#include "read/chrome/launches.h"
#include "read/chrome/rocm.h"

/* How device work comes by its launch ids. */
typedef enum { TSM_JOIN_NOT, TSM_JOIN_BY_ID, TSM_JOIN_BY_SCOPED_ID, TSM_JOIN_BY_FLOW } tsm_chrome_join;

/* All that one reading of a file builds up. */
typedef struct {
    tsm_trace *trace;
    tsm_emitter *emitter;
    tsm_chrome_dialect dialect;
    tsm_chrome_lanes lanes;
    tsm_chrome_details details;
    tsm_pairs *pairs;
    tsm_chrome_flows flows;
    tsm_chrome_launches launches;
    tsm_rocm *rocm;
    bool scopes_ids;      /* An earlier reading found `several_callers`. */
    bool several_callers; /* Calls come from more than one process. */
    uint32_t caller;      /* The pid of the last call, or TSM_NO_STRING. */
    uint32_t last_thread; /* Of a host slice. */
    tsm_buf scratch;
    uint64_t events, strangers; /* Objects with a phase, and others that are not empty. */

    /* Of the call under way. */
    tsm_chrome_batch *batch;
    const tsm_json *json;
} tsm_chrome_reading;

static inline tsm_chrome_join tsm_chrome_join_of(const tsm_chrome_reading *r)
{
    if (!tsm_emitter_needs(r->emitter, TSM_NEED_LAUNCHES))
        return TSM_JOIN_NOT;
    if (r->rocm->form == TSM_ROCM_V1 || r->rocm->form == TSM_ROCM_RPD)
        return TSM_JOIN_BY_FLOW;
    return r->scopes_ids ? TSM_JOIN_BY_SCOPED_ID : TSM_JOIN_BY_ID;
}

static inline void tsm_chrome_count(tsm_chrome_reading *r, const tsm_problem_type *type, const tsm_chrome_event *event)
{
    tsm_problems_count(&r->trace->problems, type, 1, TSM_AT_BYTE(event->offset));
}

/* One of the batch's strings. */
static inline tsm_str tsm_chrome_text(const tsm_chrome_reading *r, uint32_t id)
{
    return tsm_string_pool_get(&r->batch->strings, id);
}

#endif
