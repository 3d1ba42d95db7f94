#include "clock/anchor.h"

#include "base/sort.h"

static bool is_earlier(const int64_t *a, const int64_t *b)
{
    return *a < *b;
}

TSM_DEFINE_SORT(sort_times, int64_t, is_earlier)

bool tsm_anchors_add_wait(tsm_anchors *anchors, int64_t returned)
{
    return tsm_vec_push(&anchors->waits, returned);
}

static int64_t wait_for(const tsm_anchors *anchors, int64_t done)
{
    size_t low = 0, high = anchors->waits.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (anchors->waits.items[middle] < done)
            low = middle + 1;
        else
            high = middle;
    }
    return low < anchors->waits.count ? anchors->waits.items[low] : done;
}

bool tsm_anchors_add_command(tsm_anchors *anchors, int64_t done, uint64_t end)
{
    if (!anchors->sorted && !sort_times(anchors->waits.items, anchors->waits.count))
        return false;
    anchors->sorted = true;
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
    tsm_vec_free(&anchors->waits);
    tsm_map_free(&anchors->last_ends);
}
