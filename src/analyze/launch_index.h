/* launch_index.h: finds device work by where and when it was launched. */
#ifndef TSM_ANALYZE_LAUNCH_INDEX_H
#define TSM_ANALYZE_LAUNCH_INDEX_H

#include "analyze/device_work.h"

typedef struct {
    int64_t time;
    const tsm_span *launch;
    uint32_t place; /* A thread's track, or a process's. */
    uint32_t op;
} tsm_launch_point;

/* In order of place, then time. Points of one time go by their call, and first the calls of no length. */
typedef TSM_VEC(tsm_launch_point) tsm_launch_index;

/* The positions from `from` up to, but not including, `to`. */
typedef struct {
    size_t from, to;
} tsm_launch_run;

TSM_MUST_USE tsm_status tsm_launch_index_build(const tsm_device_work *work, bool by_process, tsm_launch_index *out,
                                               tsm_error *err);
/* The position of the first point that is not before `place` and `time`. */
size_t tsm_launch_index_find(const tsm_launch_index *index, uint32_t place, int64_t time);
/* What was launched in [start, end) of a finished range. `near` is any position; a close one saves time. */
tsm_launch_run tsm_launches_during(const tsm_launch_index *index, uint32_t place, const tsm_span *range, size_t near);
/* What this very call launched; if its id is not known, also what calls just like it did. */
tsm_launch_run tsm_launches_of(const tsm_launch_index *index, uint32_t place, const tsm_span *call, size_t near);
/* A coarse clock gives calls no length. Such a call holds its own launch, and the next call, begun in the same tick,
 * does not. */
tsm_launch_run tsm_launches_during_call(const tsm_launch_index *index, uint32_t place, const tsm_span *call,
                                        size_t near);

#endif
