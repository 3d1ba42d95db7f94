#include "analyze/distribution.h"

#include "base/vec.h"

#include <assert.h>
#include <string.h>

enum { OCTAVE = 1 << TSM_BUCKET_BITS };

/* Makes the buckets from `low` to `high` exist, a whole power of two at a time. `d` holds no plain values. */
static bool cover(tsm_distribution *d, uint32_t low, uint32_t high)
{
    uint32_t first = low / OCTAVE * OCTAVE, end = (high / OCTAVE + 1) * OCTAVE;
    if (d->bucket_count > 0) {
        first = TSM_MIN(first, d->first_bucket);
        end = TSM_MAX(end, d->first_bucket + d->bucket_count);
        if (end - first == d->bucket_count)
            return true;
    }
    uint64_t *counts = calloc(end - first, sizeof *counts);
    if (!counts)
        return false;
    if (d->bucket_count > 0)
        memcpy(counts + (d->first_bucket - first), d->items, d->bucket_count * sizeof *counts);
    free(d->items);
    *d = (tsm_distribution){.items = counts, .first_bucket = first, .bucket_count = end - first};
    return true;
}

bool tsm_distribution_fill_bucket(tsm_distribution *d, uint32_t bucket, uint64_t count)
{
    if (!cover(d, bucket, bucket))
        return false;
    d->items[bucket - d->first_bucket] += count;
    return true;
}

static bool count_value(tsm_distribution *d, uint64_t value)
{
    return tsm_distribution_fill_bucket(d, tsm_bucket_of(value), 1);
}

static bool turn_into_buckets(tsm_distribution *d)
{
    if (d->bucket_count > 0)
        return true;
    tsm_distribution values = *d;
    *d = (tsm_distribution){0};
    bool done = true;
    for (size_t i = 0; done && i < values.value_count; i++)
        done = count_value(d, values.items[i]);
    free(values.items);
    return done;
}

bool tsm_distribution_add_slowly(tsm_distribution *d, uint64_t value, bool exact)
{
    if (d->bucket_count > 0 || (!exact && d->value_count == TSM_KEPT_VALUES))
        return turn_into_buckets(d) && count_value(d, value);
    if (d->value_count == d->value_capacity)
        d->items = tsm_vec_regrow(d->items, &d->value_capacity, d->value_count + 1, sizeof *d->items);
    if (d->value_count == d->value_capacity)
        return false;
    d->items[d->value_count++] = value;
    return true;
}

bool tsm_distribution_absorb(tsm_distribution *d, tsm_distribution *from, bool exact)
{
    bool done = true;
    if (!d->items) {
        *d = *from;
        from->items = NULL;
    } else if (from->bucket_count > 0) {
        done = turn_into_buckets(d) && cover(d, from->first_bucket, from->first_bucket + from->bucket_count - 1);
        for (uint32_t i = 0; done && i < from->bucket_count; i++)
            d->items[from->first_bucket - d->first_bucket + i] += from->items[i];
    } else {
        for (size_t i = 0; done && i < from->value_count; i++)
            done = tsm_distribution_add(d, from->items[i], exact);
    }
    tsm_distribution_free(from);
    return done;
}

static int compare_values(const void *a, const void *b)
{
    return TSM_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void tsm_distribution_finish(tsm_distribution *d)
{
    if (d->value_count > 1)
        qsort(d->items, d->value_count, sizeof *d->items, compare_values);
}

uint64_t tsm_bucket_start(uint32_t bucket)
{
    unsigned shift = bucket < OCTAVE ? 0 : bucket / OCTAVE - 1;
    assert(shift < 64);
    return (uint64_t)(bucket - shift * OCTAVE) << shift;
}

static uint64_t middle_of(uint32_t bucket)
{
    return tsm_bucket_start(bucket) + (tsm_bucket_start(bucket + 1) - tsm_bucket_start(bucket)) / 2;
}

uint64_t tsm_distribution_count(const tsm_distribution *d, uint32_t first, uint32_t end)
{
    uint64_t count = 0;
    for (size_t i = 0; i < d->value_count; i++)
        count += tsm_bucket_of(d->items[i]) >= first && tsm_bucket_of(d->items[i]) < end;
    for (uint32_t at = TSM_MAX(first, d->first_bucket); at < end && at - d->first_bucket < d->bucket_count; at++)
        count += d->items[at - d->first_bucket];
    return count;
}

uint64_t tsm_distribution_at_rank(const tsm_distribution *d, uint64_t rank)
{
    if (d->bucket_count == 0)
        return d->items[rank - 1];
    uint32_t at = 0;
    for (; rank > d->items[at]; at++)
        rank -= d->items[at];
    return middle_of(d->first_bucket + at);
}

uint64_t tsm_distribution_truncated_mean(const tsm_distribution *d, int64_t percent)
{
    assert(d->value_count > 0);
    /* The interpolated percentile lies at or above this value, and below the next different one. */
    uint64_t limit = d->items[(size_t)((tsm_u128)percent * (d->value_count - 1) / (100 * TSM_ONE_PERCENT))];
    tsm_u128 sum = d->items[0];
    size_t count = 1;
    for (; count < d->value_count && d->items[count] <= limit; count++)
        sum += d->items[count];
    return (uint64_t)(sum / count);
}

void tsm_distribution_free(tsm_distribution *d)
{
    free(d->items);
    *d = (tsm_distribution){0};
}

uint64_t tsm_percentile_rank(int64_t percent, uint64_t count)
{
    const tsm_u128 whole = 100 * TSM_ONE_PERCENT;
    uint64_t rank = (uint64_t)(((tsm_u128)percent * count + whole - 1) / whole);
    return TSM_MAX(rank, 1);
}
