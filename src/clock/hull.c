#include "clock/hull.h"

#include "base/sort.h"

enum { MOST_SLICES = 1024, MOST_IN_A_SLICE = 64, LEAST_BATCH = 4096 };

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

/* Bounds with any noise in them leave a dozen or two on a slice's hull. Those on a perfect curve all stay, and then
 * some of them describe it as well. */
static void thin_out(tsm_hull *hull)
{
    tsm_clock_pair *bounds = hull->bounds.items;
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < hull->bounds.count; first = end) {
        while (end < hull->bounds.count && share_slice(hull, bounds[first], bounds[end]))
            end++;
        for (size_t i = first; i < end - 1; i += (end - first + MOST_IN_A_SLICE - 1) / MOST_IN_A_SLICE)
            bounds[kept++] = bounds[i];
        bounds[kept++] = bounds[end - 1];
    }
    hull->bounds.count = kept;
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
    hull->bounds.count = kept;
    thin_out(hull);
    hull->settled = hull->bounds.count;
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
