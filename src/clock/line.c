/* line.c: one line through a corridor. The room between the sides is concave in the slope, so plain searches do. */
#include "clock/corridor.h"

#include <math.h>

enum { SEARCH_STEPS = 72 };

typedef struct {
    const tsm_point *bounds;
    size_t count;
    double x;
    double weights[TSM_SIDES];
} objective;

/* The lowest and the highest that a line of this slope can be at the objective's x. */
static void limits_at(const objective *goal, double slope, double limits[TSM_SIDES])
{
    double lowest = -INFINITY, highest = INFINITY;
    for (const tsm_point *bound = goal->bounds; bound != goal->bounds + goal->count; bound++) {
        double height = bound->y + slope * (goal->x - bound->x);
        if (bound->side == TSM_LOWER)
            lowest = TSM_MAX(lowest, height);
        else
            highest = TSM_MIN(highest, height);
    }
    limits[TSM_LOWER] = lowest;
    limits[TSM_UPPER] = highest;
}

static double value_of(const objective *goal, double slope)
{
    double limits[TSM_SIDES], value = 0;
    limits_at(goal, slope, limits);
    for (size_t side = 0; side < TSM_SIDES; side++)
        value += goal->weights[side] != 0 ? goal->weights[side] * limits[side] : 0;
    return value;
}

/* Golden-section search. */
static double best_slope(const objective *goal, tsm_slopes range)
{
    const double ratio = 0.6180339887498949;
    double left = range.most - ratio * (range.most - range.least), at_left = value_of(goal, left);
    double right = range.least + ratio * (range.most - range.least), at_right = value_of(goal, right);
    for (int step = 0; step < SEARCH_STEPS; step++) {
        if (at_left < at_right) {
            range.least = left;
            left = right;
            at_left = at_right;
            right = range.least + ratio * (range.most - range.least);
            at_right = value_of(goal, right);
        } else {
            range.most = right;
            right = left;
            at_right = at_left;
            left = range.most - ratio * (range.most - range.least);
            at_left = value_of(goal, left);
        }
    }
    return left;
}

/* The slope at which the room runs out, on the way from one that `fits` to `limit`. */
static double last_that_fits(const objective *room, double fits, double limit)
{
    for (int step = 0; step < SEARCH_STEPS; step++) {
        double middle = (fits + limit) / 2;
        if (value_of(room, middle) >= -TSM_CLOCK_TOLERANCE)
            fits = middle;
        else
            limit = middle;
    }
    return fits;
}

bool tsm_fit_line(const tsm_point *bounds, size_t count, tsm_slopes allowed, tsm_line *line)
{
    objective room = {bounds, count, 0, {[TSM_LOWER] = -1, [TSM_UPPER] = 1}};
    double slope = value_of(&room, 0) >= 0 ? 0 : best_slope(&room, allowed), limits[TSM_SIDES];
    limits_at(&room, slope, limits);
    if (limits[TSM_UPPER] - limits[TSM_LOWER] < -TSM_CLOCK_TOLERANCE)
        return false;
    double lowest = isinf(limits[TSM_LOWER]) ? limits[TSM_UPPER] : limits[TSM_LOWER];
    *line = (tsm_line){
        .height = isinf(limits[TSM_UPPER]) ? lowest : (lowest + limits[TSM_UPPER]) / 2,
        .slope = slope,
        .possible = {last_that_fits(&room, slope, allowed.least), last_that_fits(&room, slope, allowed.most)},
    };
    return true;
}

double tsm_line_extreme(const tsm_points *bounds, tsm_slopes possible, tsm_side side, double x)
{
    objective reach = {bounds->items, bounds->count, x, {0}};
    reach.weights[side] = side == TSM_LOWER ? -1 : 1;
    return reach.weights[side] * value_of(&reach, best_slope(&reach, possible));
}
