/* path.c: a path through a corridor that no line fits. A string pulled taut through it bends only where it must and
 * is never steeper than it must be. It is kept a little off the bounds, which then lets most of its bends go. */
#include "clock/corridor.h"

#include <math.h>
#include <string.h>

enum { MOST_KNOTS_IN_A_CORNER = 32 };

/* Positive if the bound is kept. */
static double clearance_of(const tsm_point *bound, double y)
{
    return bound->side == TSM_LOWER ? y - bound->y : bound->y - y;
}

static double height_between(tsm_point from, tsm_point to, double x)
{
    return from.y + tsm_slope_between(from, to) * (x - from.x);
}

static tsm_point moved_in(tsm_point bound, double margin)
{
    bound.y += bound.side == TSM_LOWER ? margin : -margin;
    return bound;
}

static bool fit_outermost(const tsm_points *bounds, size_t count, bool last, tsm_slopes allowed, tsm_line *line)
{
    return tsm_fit_line(bounds->items + (last ? bounds->count - count : 0), count, allowed, line);
}

/* Where to tie the string: on the line that fits this end. The longest such run already reaches into the next piece,
 * so only half of it is used. */
static tsm_point end_of_string(const tsm_points *bounds, tsm_slopes allowed, double margin, double x, bool last)
{
    size_t fits = 1, fails = bounds->count;
    tsm_line line = {0};
    while (fails - fits > 1) {
        size_t middle = fits + (fails - fits) / 2;
        if (fit_outermost(bounds, middle, last, allowed, &line))
            fits = middle;
        else
            fails = middle;
    }
    fit_outermost(bounds, (fits + 1) / 2, last, allowed, &line);
    tsm_point end = {.x = x, .y = tsm_line_at(&line, x)};
    for (size_t i = 0; i < bounds->count; i++) {
        tsm_point bound = moved_in(bounds->items[i], margin);
        end.y = bound.side == TSM_UPPER ? fmin(end.y, bound.y + tsm_greatest_rise(allowed, x - bound.x))
                                        : fmax(end.y, bound.y - tsm_greatest_rise(allowed, bound.x - x));
    }
    return end;
}

/* The first bound from `first` on at which a string from `from` to `end` bends, or the count if it runs straight. */
static size_t next_bend(const tsm_points *bounds, size_t first, double margin, tsm_point from, tsm_point end)
{
    double limit[TSM_SIDES] = {-INFINITY, INFINITY};
    size_t set_by[TSM_SIDES] = {0, 0};
    for (size_t i = first; i <= bounds->count; i++) {
        bool at_end = i == bounds->count;
        tsm_point next = at_end ? end : moved_in(bounds->items[i], margin);
        if (!at_end && (next.x <= from.x || next.x >= end.x))
            continue;
        double slope = tsm_slope_between(from, next);
        if ((at_end || next.side == TSM_LOWER) && slope > limit[TSM_UPPER])
            return set_by[TSM_UPPER];
        if ((at_end || next.side == TSM_UPPER) && slope < limit[TSM_LOWER])
            return set_by[TSM_LOWER];
        if (next.side == TSM_LOWER ? slope >= limit[TSM_LOWER] : slope <= limit[TSM_UPPER]) {
            limit[next.side] = slope;
            set_by[next.side] = i;
        }
    }
    return bounds->count;
}

/* The place of the first bound that is not left of `x`. */
static size_t first_from(const tsm_points *bounds, double x)
{
    size_t low = 0, high = bounds->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (bounds->items[middle].x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_clear(const tsm_points *bounds, tsm_point from, tsm_point to)
{
    for (size_t i = first_from(bounds, from.x); i < bounds->count && bounds->items[i].x <= to.x; i++) {
        const tsm_point *bound = &bounds->items[i];
        if (clearance_of(bound, height_between(from, to, bound->x)) < 0)
            return false;
    }
    return true;
}

/* Whether the middle two of four knots can give way to the point where the outer pieces meet. */
static bool cut_corner(const tsm_points *bounds, const tsm_point *knots, tsm_point *corner)
{
    double in = tsm_slope_between(knots[0], knots[1]), out = tsm_slope_between(knots[2], knots[3]);
    if (in == out)
        return false;
    corner->x = round(knots[1].x + (height_between(knots[2], knots[3], knots[1].x) - knots[1].y) / (in - out));
    corner->y = height_between(knots[0], knots[1], corner->x);
    return corner->x > knots[0].x && corner->x < knots[3].x && is_clear(bounds, knots[0], *corner) &&
           is_clear(bounds, *corner, knots[3]);
}

/* Appends a knot, and takes out those before it that are no longer needed. */
static bool extend(tsm_points *path, const tsm_points *bounds, tsm_point knot)
{
    if (!tsm_vec_push(path, knot))
        return false;
    for (; path->count > 2; path->count--) {
        tsm_point *last = tsm_vec_last(path), corner = {0};
        if (!is_clear(bounds, last[-2], knot)) {
            if (path->count == 3 || !cut_corner(bounds, last - 3, &corner))
                break;
            last[-2] = corner;
        }
        last[-1] = knot;
    }
    return true;
}

/* The line with most room among the bounds from `from` up to `to`. */
static bool fit_between(const tsm_points *bounds, tsm_slopes allowed, double from, double to, tsm_line *line)
{
    size_t first = first_from(bounds, from), end = first_from(bounds, to);
    return end > first && tsm_fit_line(bounds->items + first, end - first, allowed, line);
}

/* Tries two lines that meet somewhere near `x` for the whole of a path from `knots[0]` to `knots[2]`. */
static bool bend_once(const tsm_points *bounds, tsm_slopes allowed, double x, tsm_point knots[3])
{
    tsm_line in, out;
    if (!fit_between(bounds, allowed, -INFINITY, x, &in) || !fit_between(bounds, allowed, x, INFINITY, &out) ||
        in.slope == out.slope)
        return false;
    knots[1].x = round((out.height - in.height) / (in.slope - out.slope));
    for (size_t i = 0; i < 3; i++)
        knots[i].y = tsm_line_at(i < 2 ? &in : &out, knots[i].x);
    return knots[1].x > knots[0].x && knots[1].x < knots[2].x && is_clear(bounds, knots[0], knots[1]) &&
           is_clear(bounds, knots[1], knots[2]);
}

/* The string takes a corner in several small bends. Where there is just one corner, two lines fit better. */
static void try_one_bend(const tsm_points *bounds, tsm_slopes allowed, tsm_points *path)
{
    tsm_point knots[3] = {path->items[0], {.x = 0}, *tsm_vec_last(path)};
    for (size_t i = 1; i + 1 < path->count && path->count <= MOST_KNOTS_IN_A_CORNER; i++) {
        /* The second try starts from where the first one's lines met. */
        knots[1].x = path->items[i].x;
        for (int tries = 0; tries < 2; tries++) {
            if (bend_once(bounds, allowed, knots[1].x, knots)) {
                memcpy(path->items, knots, sizeof knots);
                path->count = TSM_COUNT(knots);
                return;
            }
        }
    }
}

static bool pull_string(const tsm_points *bounds, tsm_slopes allowed, double from, double to, tsm_points *path)
{
    double margin = tsm_corridor_room(bounds, allowed) / 4;
    tsm_point knot = end_of_string(bounds, allowed, margin, from, false);
    tsm_point end = end_of_string(bounds, allowed, margin, to, true);
    for (size_t bend = 0; extend(path, bounds, knot); knot = moved_in(bounds->items[bend], margin)) {
        bend = next_bend(bounds, bend, margin, knot, end);
        if (bend == bounds->count)
            return extend(path, bounds, end);
    }
    return false;
}

bool tsm_fit_path(const tsm_points *bounds, tsm_slopes allowed, double from, double to, tsm_points *path)
{
    if (!pull_string(bounds, allowed, from, to, path))
        return false;
    try_one_bend(bounds, allowed, path);
    return true;
}

/* `*piece` carries on from one call to the next, for an `x` that never falls. */
static double height_of(const tsm_points *path, size_t *piece, double x)
{
    while (*piece + 2 < path->count && path->items[*piece + 1].x < x)
        ++*piece;
    return height_between(path->items[*piece], path->items[*piece + 1], x);
}

double tsm_path_clearance(const tsm_points *path, const tsm_points *bounds, tsm_side side)
{
    double least = INFINITY;
    for (size_t i = 0, piece = 0; i < bounds->count; i++) {
        if (bounds->items[i].side == side)
            least = fmin(least, clearance_of(&bounds->items[i], height_of(path, &piece, bounds->items[i].x)));
    }
    return least;
}

double tsm_path_slope_spread(const tsm_points *path)
{
    tsm_slopes seen = {INFINITY, -INFINITY};
    for (size_t i = 1; i < path->count; i++) {
        double slope = tsm_slope_between(path->items[i - 1], path->items[i]);
        seen = (tsm_slopes){fmin(seen.least, slope), fmax(seen.most, slope)};
    }
    return seen.most - seen.least;
}

bool tsm_path_doubt(const tsm_points *path, const tsm_points *bounds, tsm_side side, double *doubt)
{
    /* Each bound confines the truth to a cone about the path. The doubt peaks where neighbouring cones meet. */
    tsm_points gaps = {0}, tightest = {0};
    /* A taut string understates how much the rate varies. */
    double rate = 2 * tsm_path_slope_spread(path);
    *doubt = INFINITY;
    tsm_slopes parting = {-rate, rate};
    bool whole = true;
    for (size_t i = 0, piece = 0; whole && i < bounds->count; i++) {
        const tsm_point *bound = &bounds->items[i];
        if (bound->side == side)
            whole = tsm_vec_push(
                &gaps, (tsm_point){bound->x, clearance_of(bound, height_of(path, &piece, bound->x)), TSM_UPPER});
    }
    whole = whole && tsm_tightest_bounds(&gaps, parting, TSM_UPPER, &tightest);
    if (whole && tightest.count > 0) {
        *doubt = fmax(tsm_limit_at(&tightest, parting, path->items[0].x),
                      tsm_limit_at(&tightest, parting, tsm_vec_last(path)->x));
        for (const tsm_point *cone = tightest.items; cone != tsm_vec_last(&tightest); cone++)
            *doubt = fmax(*doubt, (cone[0].y + cone[1].y + rate * (cone[1].x - cone[0].x)) / 2);
    }
    tsm_vec_free(&gaps);
    tsm_vec_free(&tightest);
    return whole;
}
