/* pipeline.h: works on a sequence of chunks in parallel and hands them to the caller in order.
 *
 * Chunk n lives in slot n % slot_count of a ring that the user of the pipeline owns. Each chunk is first filled (one
 * at a time, in order), then worked on (in parallel), then given to the caller. The caller's thread takes jobs too
 * whenever its next chunk is not ready, so `threads` counts it, and with one thread none is started. */
#ifndef TSM_BASE_PIPELINE_H
#define TSM_BASE_PIPELINE_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct tsm_pipeline tsm_pipeline;

typedef struct {
    void *context;
    /* False when there is no such chunk; it is not called again. To fail, keep the error in the slot, give true,
     * and give false the next time: the caller then meets the error in its place in the sequence. */
    bool (*fill)(void *context, size_t slot, uint64_t chunk);
    void (*work)(void *context, size_t slot, uint64_t chunk);
    size_t slot_count; /* At least 2; or 1, with one thread and no lanes. */
    /* If not 0, `work` on chunk n waits for `work` on chunk n - lanes: for interleaved streams with state. */
    size_t lanes;
    unsigned threads;
    bool chunks_are_long; /* The threads start at once, not after a few chunks have shown them to be worth it. */
} tsm_pipeline_plan;

TSM_MUST_USE tsm_status tsm_pipeline_start(const tsm_pipeline_plan *plan, tsm_pipeline **out, tsm_error *err);
/* Gives the slot of the next chunk, and takes back the one given before. False at the end. */
bool tsm_pipeline_next(tsm_pipeline *pipeline, size_t *slot);
/* Waits for the jobs under way and drops the rest. Accepts NULL. */
void tsm_pipeline_stop(tsm_pipeline *pipeline);

/* The CPUs that this process may run on. */
unsigned tsm_available_cpus(void);

#endif
