/* corridor.h: the bounds of both sides in a plane, where x is device time and y is host time less device time, both
 * counted from an origin among the data so that a double holds them to a small part of a nanosecond.
 * A slope of 0 there means that the clocks keep pace. Functions that allocate give false when out of memory. */
#ifndef TSM_CLOCK_CORRIDOR_H
#define TSM_CLOCK_CORRIDOR_H

#include "clock/hull.h"

/* Absorbs the rounding of doubles, in nanoseconds. */
#define TSM_CLOCK_TOLERANCE 0.01

typedef struct {
    double x, y;
    tsm_side side;
} tsm_point;

/* In order of x: a corridor's bounds, or the knots of a path through it. */
typedef TSM_VEC(tsm_point) tsm_points;

typedef struct {
    double least, most;
} tsm_slopes;

static inline double tsm_slope_between(tsm_point a, tsm_point b)
{
    return (b.y - a.y) / (b.x - a.x);
}

/* The most that y can rise over `run`, which may be negative. */
static inline double tsm_greatest_rise(tsm_slopes slopes, double run)
{
    return run * (run > 0 ? slopes.most : slopes.least);
}

bool tsm_points_sort(tsm_points *points);

/* line.c */
typedef struct {
    double height, slope; /* The height is at x = 0. */
    tsm_slopes possible;
} tsm_line;

static inline double tsm_line_at(const tsm_line *line, double x)
{
    return line->height + line->slope * x;
}

/* The line through the middle: level if the bounds allow it, else the one with most room. False if none fits. */
bool tsm_fit_line(const tsm_point *bounds, size_t count, tsm_slopes allowed, tsm_line *line);
/* The furthest that a line which fits lies to the `side` at `x`; infinite if that side has no bounds. */
double tsm_line_extreme(const tsm_points *bounds, tsm_slopes possible, tsm_side side, double x);

/* path.c */
/* A path with few bends from `from` to `to`, which enclose the bounds. These must be consistent. */
bool tsm_fit_path(const tsm_points *bounds, tsm_slopes allowed, double from, double to, tsm_points *path);
/* How far the path can move to the `side` before it meets a bound. */
double tsm_path_clearance(const tsm_points *path, const tsm_points *bounds, tsm_side side);
double tsm_path_slope_spread(const tsm_points *path);
/* How far to the `side` of the path the truth can lie, if its slope stays near the path's slopes. */
bool tsm_path_doubt(const tsm_points *path, const tsm_points *bounds, tsm_side side, double *doubt);

/* conflicts.c */
/* The least height between the sides for a path of these slopes. Negative room means that the bounds conflict. */
double tsm_corridor_room(const tsm_points *bounds, tsm_slopes allowed);
/* Removes the bounds that conflict with most others, until none conflicts. */
bool tsm_drop_conflicts(tsm_points *bounds, tsm_slopes allowed);
/* Copies the bounds of one side that no other implies. */
bool tsm_tightest_bounds(const tsm_points *bounds, tsm_slopes allowed, tsm_side side, tsm_points *tightest);
/* The limit that such bounds, of which there is at least one, set at `x`. */
double tsm_limit_at(const tsm_points *tightest, tsm_slopes allowed, double x);

#endif
