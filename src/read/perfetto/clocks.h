/* clocks.h: brings the readings of any clock to the trace's own, through the snapshots that tie clocks together. */
#ifndef TSM_READ_PERFETTO_CLOCKS_H
#define TSM_READ_PERFETTO_CLOCKS_H

#include "base/map.h"
#include "base/str.h"
#include "base/vec.h"

enum { TSM_PF_REALTIME = 1, TSM_PF_MONOTONIC = 3, TSM_PF_BOOTTIME = 6, TSM_PF_FIRST_CUSTOM_CLOCK = 64 };

/* An id means something only on its machine, and some ids only on their sequence. Id 0 is the trace's clock. */
typedef struct {
    uint32_t id, machine, sequence;
} tsm_pf_clock_name;

typedef struct {
    int64_t from, to;
} tsm_pf_moment;

/* What the snapshots say of one clock against another. */
typedef struct {
    TSM_VEC(tsm_pf_moment) moments; /* In order of `from`. */
    uint32_t to;
    uint32_t sibling; /* The next bridge from the same clock. */
} tsm_pf_bridge;

typedef struct {
    int64_t unit;    /* In nanoseconds. */
    int64_t running; /* The last snapshot's reading, plus the timestamps since. */
    int64_t first_reading;
    int64_t shift; /* From a machine's trace clock to the first machine's. */
    uint32_t id;
    uint32_t first_bridge;
    uint32_t route;    /* The bridge that leads towards the trace clock. */
    uint32_t distance; /* 1 for a trace clock, and one more for each bridge to it; 0 if there is no way. */
    bool is_incremental, in_snapshot;
} tsm_pf_clock;

/* Zeroed is empty. Clocks and bridges are numbered from 1. Running out of memory is sticky. */
typedef struct {
    TSM_VEC(tsm_pf_clock) clocks;
    TSM_VEC(tsm_pf_bridge) bridges;
    tsm_map by_name, by_ends;
    uint32_t trace_clock; /* Its id; 0 until a snapshot states it or a time relies on it. */
    uint64_t snapshots;
    size_t moment_count; /* Ever added. */
    bool failed;
    bool is_full; /* Something was left out for a limit. Sticky too. */
} tsm_pf_clocks;

/* False if it has too many clocks, and only the first were used. */
bool tsm_pf_clocks_add_snapshot(tsm_pf_clocks *c, tsm_str snapshot, uint32_t machine, uint32_t sequence);
/* Its number, which lasts; 0 when out of memory or full. */
uint32_t tsm_pf_clock_of(tsm_pf_clocks *c, tsm_pf_clock_name name);
/* What to add to a time to get the reading of the first machine's clock `id`. False if no snapshot tells. */
bool tsm_pf_clock_offset(tsm_pf_clocks *c, uint32_t id, int64_t *offset);
void tsm_pf_clocks_free(tsm_pf_clocks *c);

/* The last moment at or before `time`, or else the first. */
const tsm_pf_moment *tsm_pf_bridge_search(const tsm_pf_bridge *bridge, int64_t time);

/* A packet's timestamp as nanoseconds of its clock, which this advances if it is incremental. False on overflow. */
TSM_INLINE bool tsm_pf_clock_read(tsm_pf_clock *clock, uint64_t stamp, int64_t *reading)
{
    if (__builtin_mul_overflow((int64_t)stamp, clock->unit, reading))
        return false;
    if (!clock->is_incremental)
        return true;
    if (__builtin_add_overflow(*reading, clock->running, reading))
        return false;
    clock->running = *reading;
    return true;
}

/* For a clock whose distance is not 0. False on overflow. */
TSM_INLINE bool tsm_pf_clock_convert(const tsm_pf_clocks *c, const tsm_pf_clock *clock, int64_t *time)
{
    while (clock->distance > 1) {
        const tsm_pf_bridge *bridge = &c->bridges.items[clock->route];
        const tsm_pf_moment *moment = tsm_vec_last(&bridge->moments);
        if (moment->from > *time)
            moment = tsm_pf_bridge_search(bridge, *time);
        if (__builtin_add_overflow(*time, moment->to - moment->from, time))
            return false;
        clock = &c->clocks.items[bridge->to];
    }
    return !__builtin_add_overflow(*time, clock->shift, time);
}

#endif
