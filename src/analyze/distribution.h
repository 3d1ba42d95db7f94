/* distribution.h: the durations of many spans, in bounded memory, for percentiles.
 *
 * Up to TSM_KEPT_VALUES are kept as they are. More go into fixed buckets, 64 to each power of two, whose middles are
 * within 0.8% of what they hold. What is stored depends only on the values, never on their order or grouping. */
#ifndef TSM_ANALYZE_DISTRIBUTION_H
#define TSM_ANALYZE_DISTRIBUTION_H

#include "base/macros.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TSM_KEPT_VALUES = 256, TSM_BUCKET_BITS = 6 };

/* Percentages are given in millionths of a percent, so that a rank such as 99.9% of 1000 is exact. */
enum { TSM_PERCENT_SCALE = 6, TSM_ONE_PERCENT = 1000000 };

/* Zeroed is empty. */
typedef struct {
    uint64_t *items;                     /* Values, or the counts of buckets if `bucket_count` is not 0. */
    uint32_t first_bucket, bucket_count; /* The range of buckets that exist. */
    size_t value_count, value_capacity;
} tsm_distribution;

static inline uint32_t tsm_bucket_of(uint64_t value)
{
    unsigned shift = 63 - TSM_BUCKET_BITS - (unsigned)__builtin_clzll(value | 1u << TSM_BUCKET_BITS);
    return (shift << TSM_BUCKET_BITS) + (uint32_t)(value >> shift);
}

/* The smallest value of a bucket. */
uint64_t tsm_bucket_start(uint32_t bucket);

bool tsm_distribution_add_slowly(tsm_distribution *d, uint64_t value, bool exact);

/* The count of the bucket for `value`, or NULL if that does not exist. It moves when a bucket is added. */
static inline uint64_t *tsm_distribution_bucket(const tsm_distribution *d, uint64_t value)
{
    uint32_t at = tsm_bucket_of(value) - d->first_bucket;
    return TSM_LIKELY(at < d->bucket_count) ? &d->items[at] : NULL;
}

/* With `exact`, which must be the same in every call, all values are kept. These two give false when out of memory. */
static inline bool tsm_distribution_add(tsm_distribution *d, uint64_t value, bool exact)
{
    uint64_t *bucket = tsm_distribution_bucket(d, value);
    if (!bucket)
        return tsm_distribution_add_slowly(d, value, exact);
    ++*bucket;
    return true;
}

/* Adds `count` values to a bucket. `d` holds no plain values. */
bool tsm_distribution_fill_bucket(tsm_distribution *d, uint32_t bucket, uint64_t count);
/* Leaves `from` empty. */
bool tsm_distribution_absorb(tsm_distribution *d, tsm_distribution *from, bool exact);

/* Call once, after the last value and before any question. */
void tsm_distribution_finish(tsm_distribution *d);
/* The value that is `rank`-th smallest, from 1. */
uint64_t tsm_distribution_at_rank(const tsm_distribution *d, uint64_t rank);
/* How many values are in the buckets from `first` up to, but not including, `end`. */
uint64_t tsm_distribution_count(const tsm_distribution *d, uint32_t first, uint32_t end);
/* The mean, rounded down, of the values not above the interpolated percentile. It needs every value kept. */
uint64_t tsm_distribution_truncated_mean(const tsm_distribution *d, int64_t percent);
void tsm_distribution_free(tsm_distribution *d);

/* The nearest rank: the smallest that has at least `percent` of `count` values at or below it. */
uint64_t tsm_percentile_rank(int64_t percent, uint64_t count);

#endif
