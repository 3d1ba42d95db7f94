/* clock.h: a device's clock as a continuous, never decreasing function to the host's. All times are nanoseconds. */
#ifndef TSM_CLOCK_CLOCK_H
#define TSM_CLOCK_CLOCK_H

#include "base/vec.h"

#include <stdint.h>

/* Host times are strictly within this either side of zero. */
#define TSM_HOST_LIMIT ((int64_t)1 << 62)
#define TSM_NEVER_SEEN INT64_MAX

/* One command as both sides saw it. A stamp of 0 is missing. */
typedef struct {
    uint64_t queued, submit, start, end;
    int64_t before, after; /* The call that enqueued it. */
    int64_t seen;          /* When the host first knew that it was complete, or TSM_NEVER_SEEN. */
} tsm_stamps;

static inline bool tsm_stamps_have_run(const tsm_stamps *stamps)
{
    return stamps->start != 0 && stamps->start <= stamps->end;
}

typedef struct {
    uint64_t device;
    int64_t host;
} tsm_clock_pair;

typedef TSM_VEC(tsm_clock_pair) tsm_clock_pairs;

/* Zeroed is a device of which nothing is known; only tsm_clock_free takes that. */
typedef struct {
    tsm_clock_pairs knots; /* Two or more, in order. The outer pieces go on beyond them. */
    uint64_t step;         /* Of the stamps; 1 for a fine clock. */
    int64_t uncertainty;   /* The most that a fitted stamp is from the truth; -1 if nothing bounds that. */
    bool queued_unusable;  /* On the whole device. */
} tsm_clock;

/* False if the time lies beyond TSM_HOST_LIMIT. */
bool tsm_clock_to_host(const tsm_clock *clock, uint64_t device, int64_t *host);
/* How far a fitted stamp lies outside the host times that must enclose it, beyond what the step explains; or 0. */
int64_t tsm_clock_miss(const tsm_clock *clock, int64_t host, int64_t earliest, int64_t latest);
/* How much faster than the host's the device's clock ran, from the first stamp to the last. */
double tsm_clock_drift_ppm(const tsm_clock *clock);
void tsm_clock_free(tsm_clock *clock);

#endif
