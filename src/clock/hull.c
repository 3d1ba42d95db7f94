#include "clock/hull.h"

#include "base/sort.h"

enum { MOST_SLICES = 1024, LEAST_BATCH = 4096 };

static bool stamped_earlier(const tsm_clock_pair *a, const tsm_clock_pair *b)
{
    return a->device < b->device;
}

TSM_DEFINE_SORT(sort_bounds, tsm_clock_pair, stamped_earlier)

static bool share_slice(const tsm_hull *hull, tsm_clock_pair a, tsm_clock_pair b)
{
    return (a.device ^ b.device) >> hull->slice_bits == 0;
}

static size_t count_slices(const tsm_hull *hull)
{
    size_t count = 1;
    for (size_t i = 1; i < hull->bounds.count; i++)
        count += !share_slice(hull, hull->bounds.items[i - 1], hull->bounds.items[i]);
    return count;
}

/* Whether every line that keeps to `a` and `c` keeps to `b`, which lies between them. */
static bool is_implied(tsm_side side, tsm_clock_pair a, tsm_clock_pair b, tsm_clock_pair c)
{
    tsm_i128 own = (tsm_i128)(b.host - a.host) * (c.device - a.device);
    tsm_i128 chord = (tsm_i128)(c.host - a.host) * (b.device - a.device);
    return side == TSM_LOWER ? own <= chord : own >= chord;
}

bool tsm_hull_settle(tsm_hull *hull)
{
    tsm_clock_pair *bounds = hull->bounds.items;
    if (!sort_bounds(bounds, hull->bounds.count))
        return false;
    while (count_slices(hull) > MOST_SLICES)
        hull->slice_bits++;
    size_t kept = 0;
    for (size_t i = 0; i < hull->bounds.count; i++) {
        tsm_clock_pair next = bounds[i];
        if (kept > 0 && bounds[kept - 1].device == next.device) {
            int64_t other = bounds[--kept].host;
            next.host = hull->side == TSM_LOWER ? TSM_MAX(next.host, other) : TSM_MIN(next.host, other);
        }
        while (kept > 1 && share_slice(hull, bounds[kept - 2], next) &&
               is_implied(hull->side, bounds[kept - 2], bounds[kept - 1], next))
            kept--;
        bounds[kept++] = next;
    }
    hull->bounds.count = hull->settled = kept;
    return true;
}

bool tsm_hull_add(tsm_hull *hull, tsm_clock_pair bound)
{
    return tsm_vec_push(&hull->bounds, bound) &&
           (hull->bounds.count < 2 * hull->settled + LEAST_BATCH || tsm_hull_settle(hull));
}

void tsm_hull_clear(tsm_hull *hull)
{
    hull->bounds.count = hull->settled = hull->slice_bits = 0;
}
