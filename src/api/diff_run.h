/* diff_run.h: measures one trace as one run of a comparison. */
#ifndef TSM_API_DIFF_RUN_H
#define TSM_API_DIFF_RUN_H

#include "analyze/diff.h"
#include "analyze/stats.h"
#include "api/request.h"

typedef struct {
    const tsm_diff_plan *plan;
    tsm_stats_plan stats;
    bool by_process;
    unsigned side;
    tsm_comparison *comparison;
} tsm_diff_side;

/* Adds each trace of the request to the comparison. */
TSM_MUST_USE tsm_status tsm_measure_runs(tsm_request *request, const tsm_diff_side *side, tsm_error *err);

#endif
