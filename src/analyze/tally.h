/* tally.h: the figures of one group of spans. Two tallies merge into exactly the tally of both groups. */
#ifndef TSM_ANALYZE_TALLY_H
#define TSM_ANALYZE_TALLY_H

#include "analyze/distribution.h"

/* Zeroed is empty. */
typedef struct {
    uint64_t count;
    uint64_t over_budget;
    uint64_t min_inverted, max; /* Inverted, so that zero stands for "none yet". */
    tsm_u128 sum, squares;      /* Of whole spans. While `sum` fits 63 bits, `squares` cannot overflow. */
    tsm_distribution durations;
    tsm_u128 outside; /* The part of `sum` that lies outside the window. */
    tsm_u128 self, outer;
    uint64_t unfinished;
} tsm_tally;

/* Adds a span to everything but `durations`. */
static inline void tsm_tally_count(tsm_tally *tally, uint64_t duration)
{
    tally->count++;
    if (TSM_UNLIKELY(~duration > tally->min_inverted))
        tally->min_inverted = ~duration;
    if (TSM_UNLIKELY(duration > tally->max))
        tally->max = duration;
    tally->sum += duration;
    tally->squares += (tsm_u128)duration * duration;
}

/* These two give false when out of memory. */
static inline bool tsm_tally_add(tsm_tally *tally, uint64_t duration, bool exact)
{
    tsm_tally_count(tally, duration);
    return tsm_distribution_add(&tally->durations, duration, exact);
}

/* Takes over the durations of `from`. */
bool tsm_tally_absorb(tsm_tally *tally, tsm_tally *from, bool exact);

/* The rest need a tally that is not empty, whose sum fits 63 bits and whose durations are finished. */
static inline int64_t tsm_tally_total(const tsm_tally *tally)
{
    return (int64_t)(tally->sum - tally->outside);
}

static inline int64_t tsm_tally_min(const tsm_tally *tally)
{
    return (int64_t)~tally->min_inverted;
}

/* Each is rounded to the nearest nanosecond. The deviation is the sample's, and 0 for one span. */
int64_t tsm_tally_mean(const tsm_tally *tally);
int64_t tsm_tally_deviation(const tsm_tally *tally);
int64_t tsm_tally_percentile(const tsm_tally *tally, int64_t percent);

#endif
