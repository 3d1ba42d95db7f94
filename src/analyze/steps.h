/* steps.h: finds the training step or frame to which device work belongs. */
#ifndef TSM_ANALYZE_STEPS_H
#define TSM_ANALYZE_STEPS_H

#include "analyze/device_usage.h"

typedef struct {
    int64_t start, end, number;
    uint32_t process;
} tsm_step;

/* In order of process, then start. */
typedef TSM_VEC(tsm_step) tsm_steps;

/* TSM_NOT_APPLICABLE if there are none. */
TSM_MUST_USE tsm_status tsm_steps_find(const tsm_device_work *work, tsm_steps *out, tsm_error *err);
/* The step in which any thread of its process launched `op`; with no launch, that in which it starts, if only one
 * process has steps. Otherwise TSM_NO_STEP. */
int64_t tsm_step_of(const tsm_steps *steps, const tsm_trace *trace, const tsm_op *op);

#endif
