/* fit.c: a stamp D of a clock with step s was taken while the clock went from D to D + s. The path fitted here is the
 * time at which that tick ended, so lower bounds hold at D and upper bounds at D - s. */
#include "clock/fit.h"

#include "clock/step.h"

#include <math.h>

enum { MOST_ROUNDS = 8, MOST_SAMPLED = 512, MOST_MISSED_IN_A_ROUND = 2048, COMMANDS_FOR_ANY_RATE = 8, FEW_KNOTS = 12 };
#define SHARP_BEND 300e-6

/* Crystals are within 100 ppm. Other rates come from a driver that scales its ticks wrongly or a clock that pauses. */
static const tsm_slopes near_rates = {-1e-3, 1e-3}, any_rate = {-0.999, 1e3};

typedef struct {
    tsm_clock_pair pair;
    tsm_side side;
} bound;

/* Those of a command's QUEUED stamp, or those of its run. */
typedef struct {
    bound items[2];
    size_t count;
} bound_set;

static bound_set bounds_of_run(const tsm_stamps *s)
{
    return (bound_set){{{{s->start, s->before}, TSM_LOWER}, {{s->end, s->seen}, TSM_UPPER}},
                       s->seen == TSM_NEVER_SEEN ? 1 : 2};
}

static bound_set bounds_of_queued(const tsm_stamps *s, bool wanted)
{
    bool usable = wanted && s->queued != 0 && s->queued <= s->start && s->before <= s->after;
    return (bound_set){{{{s->queued, s->before}, TSM_LOWER}, {{s->queued, s->after}, TSM_UPPER}}, usable ? 2 : 0};
}

static double x_of(const tsm_fitter *f, uint64_t device)
{
    return (double)((tsm_i128)device - f->origin.device);
}

static tsm_point point_of(const tsm_fitter *f, bound b)
{
    tsm_i128 x = (tsm_i128)b.pair.device - f->origin.device - (b.side == TSM_UPPER ? f->clock.step : 0);
    return (tsm_point){(double)x, (double)((tsm_i128)b.pair.host - f->origin.host - x), b.side};
}

static bool is_refuted(const tsm_fitter *f, tsm_point point)
{
    const tsm_points *facing = &f->witnesses[!point.side];
    if (facing->count == 0)
        return false;
    double limit = tsm_limit_at(facing, f->allowed, point.x);
    return point.side == TSM_LOWER ? point.y > limit : point.y < limit;
}

static bool is_contradicted(const tsm_fitter *f, const bound_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        if (f->witnesses[!set->items[i].side].count > 0 && is_refuted(f, point_of(f, set->items[i])))
            return true;
    }
    return false;
}

static bool breaks(const tsm_clock *clock, bound b)
{
    int64_t host;
    uint64_t tick_before = b.pair.device - TSM_MIN(clock->step, b.pair.device);
    if (b.side == TSM_LOWER)
        return tsm_clock_to_host(clock, b.pair.device, &host) && host < b.pair.host;
    return tsm_clock_to_host(clock, tick_before, &host) && host - 1 > b.pair.host;
}

static void keep_bound(tsm_fitter *f, bound b)
{
    f->failed |= !tsm_hull_add(&f->hulls[b.side], b.pair);
    if (f->clock.knots.count > 0 && breaks(&f->clock, b) && f->newly_missed++ < MOST_MISSED_IN_A_ROUND)
        f->failed |= !tsm_vec_push(&f->missed[b.side], b.pair);
}

/* By a hash of its number, since a fixed stride could fall in with a period of the program's. */
static void sample(tsm_fitter *f, const tsm_stamps *stamps)
{
    uint64_t hash = f->commands * 0x9E3779B97F4A7C15u;
    if (f->sample_bits > 0 && hash >> (64 - f->sample_bits) != 0)
        return;
    f->failed |= !tsm_vec_push(&f->sample, *stamps);
    if (f->sample.count < MOST_SAMPLED)
        return;
    f->sample.count /= 2;
    f->sample_bits++;
    for (size_t i = 0; i < f->sample.count; i++)
        f->sample.items[i] = f->sample.items[2 * i + (i * 0x9E3779B97F4A7C15u >> 63)];
}

void tsm_fitter_add(tsm_fitter *f, const tsm_stamps *stamps)
{
    if (f->done || !tsm_stamps_have_run(stamps))
        return;
    if (f->offered++ == 0) {
        f->hulls[TSM_UPPER].side = TSM_UPPER;
        f->bad_queued = f->refuted_queued = f->contradicted = f->last = 0;
        f->first = UINT64_MAX;
    }
    if (f->round == 0) {
        sample(f, stamps);
        f->commands++;
    }
    bound_set run = bounds_of_run(stamps), queued = bounds_of_queued(stamps, !f->clock.queued_unusable);
    if (stamps->seen < stamps->before || is_contradicted(f, &run)) {
        f->contradicted++;
        return;
    }
    bool use_queued = queued.count > 0 && !is_contradicted(f, &queued);
    f->bad_queued += !use_queued;
    f->refuted_queued += !use_queued && queued.count > 0;
    f->first = TSM_MIN(f->first, use_queued ? stamps->queued : stamps->start);
    f->last = TSM_MAX(f->last, stamps->end);
    keep_bound(f, use_queued ? queued.items[0] : run.items[0]);
    if (use_queued)
        keep_bound(f, queued.items[1]);
    if (run.count > 1)
        keep_bound(f, run.items[1]);
}

static bool add_kept_bounds(const tsm_fitter *f, tsm_points *points)
{
    for (tsm_side side = TSM_LOWER; side < TSM_SIDES; side++) {
        const tsm_clock_pairs *lists[] = {&f->hulls[side].bounds, &f->missed[side]};
        for (size_t list = 0; list < TSM_COUNT(lists); list++) {
            for (size_t i = 0; i < lists[list]->count; i++) {
                if (!tsm_vec_push(points, point_of(f, (bound){lists[list]->items[i], side})))
                    return false;
            }
        }
    }
    return tsm_points_sort(points);
}

static bool add_sampled_bounds(const tsm_fitter *f, bool use_queued, tsm_points *points)
{
    for (size_t i = 0; i < f->sample.count; i++) {
        bound_set sets[] = {bounds_of_run(&f->sample.items[i]), bounds_of_queued(&f->sample.items[i], use_queued)};
        for (const bound_set *set = sets; set != sets + TSM_COUNT(sets); set++) {
            for (size_t k = 0; k < set->count; k++) {
                if (!tsm_vec_push(points, point_of(f, set->items[k])))
                    return false;
            }
        }
    }
    return tsm_points_sort(points);
}

/* A command with a middling offset, so that a wild stamp does not cost the others their precision. */
static tsm_clock_pair typical_pair(const tsm_fitter *f)
{
    const tsm_stamps *all = f->sample.items, *typical = all;
    for (size_t i = 0; i < f->sample.count; i++) {
        size_t below = 0;
        for (size_t j = 0; j < f->sample.count; j++)
            below += (tsm_i128)all[j].start - all[j].before < (tsm_i128)all[i].start - all[i].before;
        if (4 * below >= f->sample.count && 4 * below <= 3 * f->sample.count)
            return (tsm_clock_pair){all[i].start, all[i].before};
        if (2 * below < f->sample.count)
            typical = &all[i];
    }
    return (tsm_clock_pair){typical->start, typical->before};
}

static bool find_step(tsm_fitter *f)
{
    uint64_t found = tsm_clock_step(f->sample.items, f->sample.count, !f->clock.queued_unusable);
    f->clock.step = TSM_MAX(found, f->least_step);
    return found != 0;
}

/* Takes the first view of the device under which at most one sampled command in ten is wrong, or else the best. */
static bool choose_view(tsm_fitter *f)
{
    size_t views = f->commands >= COMMANDS_FOR_ANY_RATE ? 4 : 2, best = 0, fewest = SIZE_MAX;
    tsm_points points = {0};
    bool ok = true;
    for (size_t view = 0; ok && view < views && fewest > TSM_MAX(f->sample.count / 10, f->sample.count > 2); view++) {
        f->clock.queued_unusable = view % 2;
        points.count = 0;
        ok = find_step(f) && add_sampled_bounds(f, !f->clock.queued_unusable, &points);
        size_t offered = points.count;
        ok = ok && tsm_drop_conflicts(&points, view < 2 ? near_rates : any_rate);
        if (offered - points.count < fewest - fewest / 2) {
            fewest = offered - points.count;
            best = view;
        }
    }
    tsm_vec_free(&points);
    f->clock.queued_unusable = best % 2;
    f->allowed = best < 2 ? near_rates : any_rate;
    return ok && find_step(f);
}

static bool elect_witnesses(tsm_fitter *f, tsm_points *points)
{
    return tsm_drop_conflicts(points, f->allowed) &&
           tsm_tightest_bounds(points, f->allowed, TSM_LOWER, &f->witnesses[TSM_LOWER]) &&
           tsm_tightest_bounds(points, f->allowed, TSM_UPPER, &f->witnesses[TSM_UPPER]);
}

static void drop_refuted(const tsm_fitter *f, tsm_points *points)
{
    size_t kept = 0;
    for (size_t i = 0; i < points->count; i++) {
        if (!is_refuted(f, points->items[i]))
            points->items[kept++] = points->items[i];
    }
    points->count = kept;
}

/* Hulls gather the wrong bounds, enough to outvote the right ones, so the sample votes first. In the first round they
 * also hold QUEUED stamps. */
static bool choose_witnesses(tsm_fitter *f)
{
    tsm_points points = {0};
    bool use_queued = !f->clock.queued_unusable;
    bool ok = add_sampled_bounds(f, use_queued, &points) && elect_witnesses(f, &points);
    if (ok && (f->round > 0 || use_queued) && (ok = add_kept_bounds(f, &points))) {
        drop_refuted(f, &points);
        ok = elect_witnesses(f, &points);
    }
    tsm_vec_free(&points);
    f->missed[TSM_LOWER].count = f->missed[TSM_UPPER].count = f->clock.knots.count = 0;
    return ok;
}

static tsm_i128 clamped(tsm_i128 value, tsm_i128 least, tsm_i128 most)
{
    return value < least ? least : TSM_MIN(value, most);
}

/* Moves the path from the end of each tick to its middle, as far as no command then comes before its enqueue.
 * `doubt` is how far to each side of the path the end of a tick can truly lie. */
static bool adopt(tsm_fitter *f, const tsm_points *path, const tsm_points *bounds, const double doubt[TSM_SIDES])
{
    tsm_clock *clock = &f->clock;
    double tick = (double)clock->step * (1 + tsm_slope_between(path->items[0], *tsm_vec_last(path)));
    double lowered = fmin(tick / 2, tsm_path_clearance(path, bounds, TSM_LOWER));
    double worst = ceil(fmax(doubt[TSM_UPPER] + lowered, doubt[TSM_LOWER] + tick - lowered)) + 1;
    bool step_known = f->first < f->last || f->least_step > 0;
    clock->uncertainty = step_known && worst < (double)TSM_HOST_LIMIT ? (int64_t)worst : -1;
    clock->knots.count = 0;
    tsm_i128 least_device = 0, least_host = 1 - TSM_HOST_LIMIT;
    for (size_t i = 0; i < path->count; i++) {
        tsm_i128 x = (tsm_i128)path->items[i].x, y = (tsm_i128)ceil(path->items[i].y - lowered);
        tsm_i128 device = clamped(f->origin.device + x, least_device, UINT64_MAX - (path->count - 1 - i));
        least_host = clamped(f->origin.host + (device - f->origin.device) + y, least_host, TSM_HOST_LIMIT - 1);
        least_device = device + 1;
        if (!tsm_vec_push(&clock->knots, (tsm_clock_pair){(uint64_t)device, (int64_t)least_host}))
            return false;
    }
    return true;
}

/* The stretch of x that the commands cover, never empty. */
static void find_ends(const tsm_fitter *f, tsm_point ends[2])
{
    ends[0] = (tsm_point){.x = x_of(f, f->first)};
    ends[1] = (tsm_point){.x = fmax(x_of(f, f->last), ends[0].x + fmax(1, fabs(ends[0].x) * 1e-15))};
}

static bool adopt_line(tsm_fitter *f, const tsm_line *line, const tsm_points *bounds)
{
    tsm_point ends[2];
    double doubt[TSM_SIDES] = {0, 0};
    find_ends(f, ends);
    /* Between the ends, two lines are no further apart than at one of them. */
    for (tsm_point *end = ends; end != ends + 2; end++) {
        end->y = tsm_line_at(line, end->x);
        doubt[TSM_LOWER] = fmax(doubt[TSM_LOWER], end->y - tsm_line_extreme(bounds, line->possible, TSM_LOWER, end->x));
        doubt[TSM_UPPER] = fmax(doubt[TSM_UPPER], tsm_line_extreme(bounds, line->possible, TSM_UPPER, end->x) - end->y);
    }
    f->done = true;
    return adopt(f, &(tsm_points){ends, 2, 2}, bounds, doubt);
}

/* For QUEUED stamps that are only a little wrong, which neighbouring commands show and a sample does not. */
static bool give_up_queued(tsm_fitter *f)
{
    f->clock.queued_unusable = true;
    f->clock.knots.count = 0;
    for (size_t side = 0; side < TSM_SIDES; side++)
        f->missed[side].count = f->witnesses[side].count = 0;
    return find_step(f);
}

/* A real clock's rate wanders by a few ppm, and slowly. */
static bool follows_noise(const tsm_fitter *f, const tsm_points *path)
{
    bool sharp = tsm_path_slope_spread(path) > SHARP_BEND && f->allowed.most == near_rates.most;
    return path->count > FEW_KNOTS && (sharp || path->count > f->commands / FEW_KNOTS);
}

static bool may_give_up_queued(const tsm_fitter *f)
{
    return !f->clock.queued_unusable && f->round + 1 < MOST_ROUNDS;
}

static bool adopt_path(tsm_fitter *f, const tsm_points *bounds)
{
    tsm_point ends[2];
    tsm_points path = {0};
    double doubt[TSM_SIDES];
    find_ends(f, ends);
    bool ok = tsm_fit_path(bounds, f->allowed, ends[0].x, ends[1].x, &path);
    if (ok && may_give_up_queued(f) && follows_noise(f, &path))
        ok = give_up_queued(f);
    else if (ok)
        ok = tsm_path_doubt(&path, bounds, TSM_LOWER, &doubt[TSM_LOWER]) &&
             tsm_path_doubt(&path, bounds, TSM_UPPER, &doubt[TSM_UPPER]) && adopt(f, &path, bounds, doubt);
    tsm_vec_free(&path);
    return ok;
}

static bool solve(tsm_fitter *f, tsm_points *bounds)
{
    tsm_line line;
    bool last_round = f->round + 1 == MOST_ROUNDS;
    if (may_give_up_queued(f) && f->refuted_queued > 1 + f->commands / 10)
        return give_up_queued(f);
    if (!tsm_hull_settle(&f->hulls[TSM_LOWER]) || !tsm_hull_settle(&f->hulls[TSM_UPPER]) ||
        !add_kept_bounds(f, bounds) || (last_round && !tsm_drop_conflicts(bounds, f->allowed)))
        return false;
    if (tsm_fit_line(bounds->items, bounds->count, near_rates, &line))
        return adopt_line(f, &line, bounds);
    if (f->round == 0 && !choose_view(f))
        return false;
    bool same_bounds = f->round > 0 || !f->clock.queued_unusable;
    if (same_bounds && tsm_fit_line(bounds->items, bounds->count, f->allowed, &line))
        return adopt_line(f, &line, bounds);
    if (!last_round && (!same_bounds || tsm_corridor_room(bounds, f->allowed) < 0))
        return choose_witnesses(f);
    f->done = last_round;
    return adopt_path(f, bounds);
}

tsm_status tsm_fitter_end_round(tsm_fitter *f, tsm_error *err)
{
    bool path_held = f->clock.knots.count > 0 && f->newly_missed == 0;
    f->done |= path_held || f->offered == 0 || f->offered == f->contradicted;
    if (!f->done && !f->failed && f->round == 0) {
        f->origin = typical_pair(f);
        f->failed |= !find_step(f);
    }
    tsm_points bounds = {0};
    f->failed |= !f->done && !f->failed && !solve(f, &bounds);
    tsm_vec_free(&bounds);
    tsm_hull_clear(&f->hulls[TSM_LOWER]);
    tsm_hull_clear(&f->hulls[TSM_UPPER]);
    f->round++;
    f->offered = f->newly_missed = 0;
    return f->failed ? tsm_fail_memory(err) : TSM_OK;
}

void tsm_fitter_free(tsm_fitter *f)
{
    for (size_t side = 0; side < TSM_SIDES; side++) {
        tsm_vec_free(&f->hulls[side].bounds);
        tsm_vec_free(&f->missed[side]);
        tsm_vec_free(&f->witnesses[side]);
    }
    tsm_vec_free(&f->sample);
    tsm_clock_free(&f->clock);
}
