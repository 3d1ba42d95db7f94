/* run_sums.h: adds up many runs of a list of operations at once, in a time that does not depend on their lengths.
 * Markers that nest deeply or overlap share most of their work, so one at a time would be quadratic. */
#ifndef TSM_ANALYZE_RUN_SUMS_H
#define TSM_ANALYZE_RUN_SUMS_H

#include "analyze/launch_index.h"

typedef struct {
    uint64_t ops;
    tsm_u128 sum;  /* Of their lengths. */
    tsm_u128 busy; /* Their union. */
    tsm_u128 span; /* From the first start to the last end. */
} tsm_launched;

typedef struct {
    int64_t start, end;
    uint32_t outer; /* The position of what this is a part of, or TSM_NO_OP. A run with both counts only that. */
    bool counts;
} tsm_listed_op;

typedef struct {
    tsm_launch_run run;
    tsm_launched launched;
} tsm_run_sum;

/* Fills in `launched` of each of `sums`, and reorders them. False when out of memory. */
bool tsm_sum_runs(const tsm_listed_op *ops, size_t op_count, tsm_run_sum *sums, size_t sum_count);

#endif
