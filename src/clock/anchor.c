#include "clock/anchor.h"

#include "base/sort.h"

static bool is_earlier(const int64_t *a, const int64_t *b)
{
    return *a < *b;
}

TSM_DEFINE_SORT(sort_times, int64_t, is_earlier)

bool tsm_waits_add(tsm_waits *waits, int64_t returned)
{
    return tsm_vec_push(&waits->returns, returned);
}

void tsm_waits_free(tsm_waits *waits)
{
    tsm_vec_free(&waits->returns);
}

static bool put_in_order(tsm_waits *waits)
{
    return waits->sorted = waits->sorted || sort_times(waits->returns.items, waits->returns.count);
}

/* The first to return at `done` or later, or TSM_NEVER_SEEN. */
static int64_t next_return(const tsm_waits *waits, int64_t done)
{
    size_t low = 0, high = waits->returns.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (waits->returns.items[middle] < done)
            low = middle + 1;
        else
            high = middle;
    }
    return low < waits->returns.count ? waits->returns.items[low] : TSM_NEVER_SEEN;
}

static int64_t wait_for(const tsm_anchors *anchors, int64_t done)
{
    int64_t own = next_return(&anchors->own, done), shared = next_return(anchors->shared, done);
    return TSM_MIN(own, shared) == TSM_NEVER_SEEN ? done : TSM_MIN(own, shared);
}

bool tsm_anchors_add_command(tsm_anchors *anchors, int64_t done, uint64_t end)
{
    if (!put_in_order(&anchors->own) || !put_in_order(anchors->shared))
        return false;
    /* A stamp is never 0, so one less than it can be stored, and one more than TSM_ABSENT is none. */
    tsm_clock_pair anchor = tsm_anchor_of(anchors, done);
    return tsm_map_put(&anchors->last_ends, (uint64_t)anchor.host, 0, TSM_MAX(anchor.device, end) - 1);
}

tsm_clock_pair tsm_anchor_of(const tsm_anchors *anchors, int64_t done)
{
    int64_t wait = wait_for(anchors, done);
    return (tsm_clock_pair){tsm_map_get(&anchors->last_ends, (uint64_t)wait, 0) + 1, wait};
}

void tsm_anchors_free(tsm_anchors *anchors)
{
    tsm_waits_free(&anchors->own);
    tsm_map_free(&anchors->last_ends);
}
