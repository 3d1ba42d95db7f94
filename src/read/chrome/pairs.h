/* pairs.h: joins beginnings to their ends: B and E on each lane, and async events by their id.
 *
 * They are paired as they come, in memory that grows only with what is open. If some prove to be out of order the
 * result is void, and the file must be read again; those are then kept, and sorted at its end. */
#ifndef TSM_READ_CHROME_PAIRS_H
#define TSM_READ_CHROME_PAIRS_H

#include "base/map.h"
#include "read/chrome/details.h"

#define TSM_CHROME_ASYNC UINT32_MAX

/* A 128-bit hash of what identifies an async operation or a flow. */
typedef struct {
    uint64_t low, high;
} tsm_chrome_key;

/* One end of a span. */
typedef struct {
    int64_t time;
    uint64_t offset;
    uint32_t lane;        /* Or TSM_CHROME_ASYNC. */
    uint32_t site, track; /* Of a beginning. */
    bool begins;
    tsm_chrome_args *args; /* Owned; may be NULL. */
    tsm_chrome_key key;    /* These two are for async events alone. */
    uint64_t name;         /* A hash, or 0 if there is none. */
} tsm_chrome_edge;

/* What must be sorted, as learnt in an earlier reading. Zeroed is nothing. */
typedef struct {
    TSM_VEC(bool) lanes;
    bool async;
} tsm_chrome_disorder;

typedef struct tsm_chrome_pairs tsm_chrome_pairs;

/* Borrows both, and adds to `disorder` what it finds. NULL when out of memory; later, that fails the trace. */
tsm_chrome_pairs *tsm_chrome_pairs_new(tsm_chrome_details *details, tsm_chrome_disorder *disorder);
/* Takes over the edge's `args`. */
void tsm_chrome_pairs_add(tsm_chrome_pairs *pairs, const tsm_chrome_edge *edge);
/* Pairs what was kept and emits what never ended. False if the result is void. */
bool tsm_chrome_pairs_finish(tsm_chrome_pairs *pairs);
void tsm_chrome_pairs_free(tsm_chrome_pairs *pairs); /* Accepts NULL. */

#endif
