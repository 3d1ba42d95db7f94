/* jobs.h: runs independent jobs on several threads, and gives them repeatable random numbers. */
#ifndef TSM_REGIONS_SELECT_JOBS_H
#define TSM_REGIONS_SELECT_JOBS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Calls `work` once for each job from 0 to `count`, and returns when all are done. False when out of memory. */
bool tsm_run_jobs(unsigned threads, size_t count, void (*work)(void *context, size_t job), void *context);

/* From 0 up to, but not including, `limit`. */
static inline uint64_t tsm_draw_below(uint64_t *seed, uint64_t limit)
{
    uint64_t mixed = *seed += 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9u;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBu;
    return (uint64_t)((unsigned __int128)(mixed ^ mixed >> 31) * limit >> 64);
}

#endif
