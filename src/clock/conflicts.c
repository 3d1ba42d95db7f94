/* conflicts.c: a path of limited slope fits a corridor exactly when it fits each pair of a lower and an upper bound. */
#include "clock/corridor.h"

#include "base/sort.h"

#include <math.h>
#include <string.h>

static bool is_left_of(const tsm_point *a, const tsm_point *b)
{
    return a->x < b->x;
}

TSM_DEFINE_SORT(sort_points, tsm_point, is_left_of)

bool tsm_points_sort(tsm_points *points)
{
    return sort_points(points->items, points->count);
}

static double limit_from(const tsm_point *bound, tsm_slopes allowed, double x)
{
    return bound->side == TSM_UPPER ? bound->y + tsm_greatest_rise(allowed, x - bound->x)
                                    : bound->y - tsm_greatest_rise(allowed, bound->x - x);
}

/* Of two bounds on one side. */
static bool implies(const tsm_point *strong, const tsm_point *weak, tsm_slopes allowed)
{
    double limit = limit_from(strong, allowed, weak->x);
    return weak->side == TSM_UPPER ? limit <= weak->y : limit >= weak->y;
}

/* Of two bounds on opposite sides. */
static double room_between(const tsm_point *a, const tsm_point *b, tsm_slopes allowed)
{
    double limit = limit_from(a, allowed, b->x);
    return a->side == TSM_UPPER ? limit - b->y : b->y - limit;
}

double tsm_corridor_room(const tsm_points *bounds, tsm_slopes allowed)
{
    const tsm_point *tightest[TSM_SIDES] = {NULL, NULL};
    double room = INFINITY;
    for (size_t i = 0; i < bounds->count; i++) {
        const tsm_point *bound = &bounds->items[i], *facing = tightest[!bound->side];
        if (facing)
            room = fmin(room, room_between(facing, bound, allowed));
        if (!tightest[bound->side] || !implies(tightest[bound->side], bound, allowed))
            tightest[bound->side] = bound;
    }
    return room;
}

static bool conflict(const tsm_point *a, const tsm_point *b, tsm_slopes allowed)
{
    return a->side != b->side && room_between(a, b, allowed) < 0;
}

enum { DROPPED = -1 };
/* A vote compares every pair, so past the first number it is held among neighbours only. */
enum { MOST_VOTERS = 8192, NEIGHBOURS = 1024 };

static void drop_worst_first(const tsm_points *bounds, tsm_slopes allowed, long *conflicts)
{
    for (;;) {
        size_t worst = 0;
        for (size_t i = 1; i < bounds->count; i++)
            worst = conflicts[i] >= conflicts[worst] ? i : worst;
        if (conflicts[worst] <= 0)
            return;
        conflicts[worst] = DROPPED;
        for (size_t i = 0; i < bounds->count; i++) {
            conflicts[i] -= conflicts[i] > 0 &&
                            conflict(&bounds->items[TSM_MIN(i, worst)], &bounds->items[TSM_MAX(i, worst)], allowed);
        }
    }
}

static bool vote(tsm_points *bounds, tsm_slopes allowed)
{
    if (bounds->count == 0 || tsm_corridor_room(bounds, allowed) >= 0)
        return true;
    long *conflicts = calloc(bounds->count, sizeof *conflicts);
    if (!conflicts)
        return false;
    for (size_t i = 0; i < bounds->count; i++) {
        for (size_t j = i + 1; j < bounds->count; j++) {
            bool found = conflict(&bounds->items[i], &bounds->items[j], allowed);
            conflicts[i] += found;
            conflicts[j] += found;
        }
    }
    drop_worst_first(bounds, allowed, conflicts);
    size_t kept = 0;
    for (size_t i = 0; i < bounds->count; i++) {
        if (conflicts[i] != DROPPED)
            bounds->items[kept++] = bounds->items[i];
    }
    bounds->count = kept;
    free(conflicts);
    return true;
}

/* Keeps each bound that agrees with those kept before it. */
static void keep_earliest(tsm_points *bounds, tsm_slopes allowed)
{
    const tsm_point *tightest[TSM_SIDES] = {NULL, NULL};
    size_t kept = 0;
    for (size_t i = 0; i < bounds->count; i++) {
        tsm_point bound = bounds->items[i];
        if (tightest[!bound.side] && conflict(tightest[!bound.side], &bound, allowed))
            continue;
        bounds->items[kept] = bound;
        if (!tightest[bound.side] || !implies(tightest[bound.side], &bound, allowed))
            tightest[bound.side] = &bounds->items[kept];
        kept++;
    }
    bounds->count = kept;
}

bool tsm_drop_conflicts(tsm_points *bounds, tsm_slopes allowed)
{
    if (bounds->count <= MOST_VOTERS)
        return vote(bounds, allowed);
    size_t kept = 0;
    for (size_t first = 0; first < bounds->count; first += NEIGHBOURS) {
        tsm_points part = {.items = bounds->items + first, .count = TSM_MIN(bounds->count - first, NEIGHBOURS)};
        if (!vote(&part, allowed))
            return false;
        memmove(bounds->items + kept, part.items, part.count * sizeof *part.items);
        kept += part.count;
    }
    bounds->count = kept;
    keep_earliest(bounds, allowed);
    return true;
}

bool tsm_tightest_bounds(const tsm_points *bounds, tsm_slopes allowed, tsm_side side, tsm_points *tightest)
{
    tightest->count = 0;
    for (size_t i = 0; i < bounds->count; i++) {
        const tsm_point *bound = &bounds->items[i];
        if (bound->side != side || (tightest->count > 0 && implies(tsm_vec_last(tightest), bound, allowed)))
            continue;
        while (tightest->count > 0 && implies(bound, tsm_vec_last(tightest), allowed))
            tightest->count--;
        if (!tsm_vec_push(tightest, *bound))
            return false;
    }
    return true;
}

double tsm_limit_at(const tsm_points *tightest, tsm_slopes allowed, double x)
{
    size_t low = 0, high = tightest->count - 1;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (tightest->items[middle].x <= x)
            low = middle;
        else
            high = middle;
    }
    double left = limit_from(&tightest->items[low], allowed, x), right = limit_from(&tightest->items[high], allowed, x);
    return tightest->items[0].side == TSM_UPPER ? fmin(left, right) : fmax(left, right);
}
