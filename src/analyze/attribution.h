/* attribution.h: the device work that a range of time on a thread launched. */
#ifndef TSM_ANALYZE_ATTRIBUTION_H
#define TSM_ANALYZE_ATTRIBUTION_H

#include "analyze/run_sums.h"

/* Zeroed apart from the first four fields. */
typedef struct {
    const tsm_device_work *work;
    tsm_selection *selection;
    bool by_process;             /* Launches on any thread of the range's process count, not only on its own. */
    const tsm_span_list *ranges; /* Those that may be asked about; NULL for the work's own. */
    tsm_launch_index index;
    TSM_VEC(uint32_t) position_of; /* By operation, if any is a part of another: its point, or TSM_NO_OP. */
    size_t near;
    tsm_intervals scratch;
    /* Once ranges prove to share much of their work, the long ones are all summed at once. */
    uint64_t points_walked;
    bool has_sums;
    TSM_VEC(tsm_run_sum) sums;
    tsm_map sum_of; /* From a run's two ends. */
} tsm_attribution;

TSM_MUST_USE tsm_status tsm_attribution_prepare(tsm_attribution *attribution, tsm_error *err);
/* The operations whose launch began in [start, end) of a finished range. Running out of memory marks the trace. */
tsm_launched tsm_attribute(tsm_attribution *attribution, const tsm_span *range);
/* How many operations were launched then, whether or not they are chosen. */
size_t tsm_count_launches(tsm_attribution *attribution, const tsm_span *range);
void tsm_attribution_free(tsm_attribution *attribution);

#endif
