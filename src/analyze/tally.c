#include "analyze/tally.h"

#include <math.h>

bool tsm_tally_absorb(tsm_tally *tally, tsm_tally *from, bool exact)
{
    tally->count += from->count;
    tally->over_budget += from->over_budget;
    tally->min_inverted = TSM_MAX(tally->min_inverted, from->min_inverted);
    tally->max = TSM_MAX(tally->max, from->max);
    tally->sum += from->sum;
    tally->squares += from->squares;
    tally->outside += from->outside;
    tally->self += from->self;
    tally->outer += from->outer;
    tally->unfinished += from->unfinished;
    return tsm_distribution_absorb(&tally->durations, &from->durations, exact);
}

int64_t tsm_tally_mean(const tsm_tally *tally)
{
    return (int64_t)((tally->sum + tally->count / 2) / tally->count);
}

int64_t tsm_tally_deviation(const tsm_tally *tally)
{
    if (tally->count < 2)
        return 0;
    /* The squares about the rounded-down mean are exact in integers, so nothing large cancels in floating point. */
    tsm_u128 mean = tally->sum / tally->count, rest = tally->sum % tally->count;
    long double about_floor = (long double)(tally->squares - mean * (tally->sum + rest));
    long double about_mean = about_floor - (long double)(rest * rest) / (long double)tally->count;
    return llroundl(sqrtl(fmaxl(about_mean, 0) / (long double)(tally->count - 1)));
}

int64_t tsm_tally_percentile(const tsm_tally *tally, int64_t percent)
{
    uint64_t rank = tsm_percentile_rank(percent, tally->count), min = ~tally->min_inverted;
    if (rank == 1 || rank == tally->count)
        return (int64_t)(rank == 1 ? min : tally->max);
    uint64_t value = tsm_distribution_at_rank(&tally->durations, rank);
    return (int64_t)TSM_MAX(TSM_MIN(value, tally->max), min);
}
