/* intervals.h: sets of time, as sorted intervals that do not touch. */
#ifndef TSM_ANALYZE_INTERVALS_H
#define TSM_ANALYZE_INTERVALS_H

#include "base/vec.h"

#include <stdint.h>

typedef struct {
    int64_t start, end; /* Holds `start` but not `end`. */
    int64_t before;     /* The length of all earlier intervals. */
} tsm_interval;

/* Zeroed is empty. Add in any order, then unite once; only then ask. */
typedef TSM_VEC(tsm_interval) tsm_intervals;

/* False when out of memory. An interval that extends the last one takes no room. */
bool tsm_intervals_add(tsm_intervals *set, int64_t start, int64_t end);
void tsm_intervals_unite(tsm_intervals *set);

int64_t tsm_intervals_length(const tsm_intervals *set);
bool tsm_intervals_hold(const tsm_intervals *set, int64_t time);
/* How much of [start, end) is in the set. */
int64_t tsm_intervals_overlap(const tsm_intervals *set, int64_t start, int64_t end);

#endif
