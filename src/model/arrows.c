#include "model/arrows.h"

#include "base/sort.h"

enum {
    NEIGHBOURS = 8, /* How many calls can begin within the slack of each other. */
    MOST_TRIED = 72,
};

#define NO_CALL SIZE_MAX

/* How well a call suits an arrow. */
typedef enum { UNFIT, ENDS_NEAR, SURROUNDS, ENDS_THERE } fit;

typedef struct {
    const tsm_arrows *all;
    size_t *outer;  /* For each call, the nearest earlier one of its place that ends later, or NO_CALL. */
    bool *launches; /* For each site: an arrow surely left a call from it. */
} resolver;

typedef struct {
    size_t call;
    fit fit;
    bool is_alone; /* No other call fits as well. */
} choice;

static inline bool is_before(const tsm_arrow_target *target, uint32_t place, int64_t time)
{
    return target->place != place ? target->place < place : target->start < time;
}

static inline bool target_goes_before(const tsm_arrow_target *a, const tsm_arrow_target *b)
{
    return is_before(a, b->place, b->start);
}

static inline bool arrow_goes_before(const tsm_arrow *a, const tsm_arrow *b)
{
    return a->to_place != b->to_place ? a->to_place < b->to_place : a->to_time < b->to_time;
}

TSM_DEFINE_SORT(sort_targets, tsm_arrow_target, target_goes_before)
TSM_DEFINE_SORT(sort_arrows, tsm_arrow, arrow_goes_before)

static void find_outer_calls(const tsm_arrow_targets *calls, size_t *outer)
{
    for (size_t i = 0; i < calls->count; i++) {
        size_t at = i > 0 && calls->items[i - 1].place == calls->items[i].place ? i - 1 : NO_CALL;
        while (at != NO_CALL && calls->items[at].end <= calls->items[i].end)
            at = outer[at];
        outer[i] = at;
    }
}

static size_t count_before(const tsm_arrow_targets *targets, uint32_t place, int64_t time)
{
    size_t low = 0, high = targets->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (is_before(&targets->items[middle], place, time))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint64_t distance_of_end(const tsm_arrows *all, const tsm_arrow *arrow, const tsm_arrow_target *call)
{
    int64_t expected = arrow->from_time + all->lead;
    return call->end > expected ? (uint64_t)call->end - (uint64_t)expected : (uint64_t)expected - (uint64_t)call->end;
}

static fit fit_of(const tsm_arrows *all, const tsm_arrow *arrow, const tsm_arrow_target *call)
{
    bool tells_end = arrow->from_time < arrow->to_time;
    bool ends_near = distance_of_end(all, arrow, call) <= (uint64_t)all->slack;
    if (ends_near && tells_end)
        return ENDS_THERE;
    if (call->start <= arrow->from_time && (ends_near || call->end >= arrow->from_time + all->lead))
        return SURROUNDS;
    return ends_near ? ENDS_NEAR : UNFIT;
}

/* For calls that fit equally, of which `a` starts first. Around an arrow, the innermost is the likeliest. At its tail,
 * the calls that crowd around a launch, to read an error or push a setting, are briefer than the launch. */
static bool is_likelier(const resolver *r, const tsm_arrow *arrow, const tsm_arrow_target *a, const tsm_arrow_target *b)
{
    bool a_launches = r->launches[a->span.site];
    if (a_launches != r->launches[b->span.site])
        return a_launches;
    if (fit_of(r->all, arrow, a) == SURROUNDS)
        return false;
    return a_launches ? distance_of_end(r->all, arrow, a) < distance_of_end(r->all, arrow, b)
                      : a->end - a->start > b->end - b->start;
}

static choice choose_call(const resolver *r, const tsm_arrow *arrow)
{
    const tsm_arrow_targets *calls = &r->all->calls;
    choice best = {NO_CALL, UNFIT, false};
    size_t at = count_before(calls, arrow->from_place, arrow->from_time + r->all->lead + 1) - 1;
    for (size_t tried = 0; tried < MOST_TRIED && at != NO_CALL && calls->items[at].place == arrow->from_place;
         tried++) {
        fit its = fit_of(r->all, arrow, &calls->items[at]);
        if (its > best.fit)
            best = (choice){at, its, true};
        else if (its == best.fit && its != UNFIT)
            best = (choice){is_likelier(r, arrow, &calls->items[at], &calls->items[best.call]) ? at : best.call, its,
                            false};
        at = tried < NEIGHBOURS ? at - 1 : r->outer[at];
    }
    return best;
}

/* A device's clock can put an operation, and with it the arrow, before the call. */
static size_t find_later_launch(const resolver *r, const tsm_arrow *arrow)
{
    const tsm_arrow_targets *calls = &r->all->calls;
    size_t at = count_before(calls, arrow->from_place, arrow->from_time);
    for (size_t end = TSM_MIN(at + NEIGHBOURS, calls->count); at < end && arrow->from_time >= arrow->to_time; at++) {
        if (calls->items[at].place == arrow->from_place && r->launches[calls->items[at].span.site])
            return at;
    }
    return NO_CALL;
}

static void choose_calls(const resolver *r, uint64_t *ids)
{
    const tsm_arrows *all = r->all;
    for (size_t i = 0; i < all->arrows.count; i++) {
        choice made = choose_call(r, &all->arrows.items[i]);
        if (made.is_alone)
            r->launches[all->calls.items[made.call].span.site] = true;
    }
    for (size_t i = 0; i < all->arrows.count; i++) {
        size_t call = choose_call(r, &all->arrows.items[i]).call;
        if (call != NO_CALL || (call = find_later_launch(r, &all->arrows.items[i])) != NO_CALL)
            ids[i] = all->calls.items[call].span.launch = call + 1;
    }
}

/* Hands each id to one operation. Those that start together take theirs in the order of the file. */
static void reach_ops(tsm_arrows *all, uint64_t *ids, int64_t slack)
{
    size_t at = 0;
    for (size_t i = 0; i < all->arrows.count; i++) {
        const tsm_arrow *arrow = &all->arrows.items[i];
        while (at < all->ops.count && (all->ops.items[at].span.launch != 0 ||
                                       is_before(&all->ops.items[at], arrow->to_place, arrow->to_time - slack)))
            at++;
        if (at < all->ops.count && is_before(&all->ops.items[at], arrow->to_place, arrow->to_time + slack + 1)) {
            all->ops.items[at].span.launch = ids[i];
            ids[i] = 0;
        }
    }
}

bool tsm_arrows_resolve(tsm_arrows *arrows, size_t site_count)
{
    resolver r = {arrows, calloc(arrows->calls.count + 1, sizeof *r.outer), calloc(site_count + 1, sizeof(bool))};
    uint64_t *ids = calloc(arrows->arrows.count + 1, sizeof *ids);
    bool ready = r.outer && r.launches && ids && sort_targets(arrows->calls.items, arrows->calls.count) &&
                 sort_targets(arrows->ops.items, arrows->ops.count) &&
                 sort_arrows(arrows->arrows.items, arrows->arrows.count);
    if (ready) {
        find_outer_calls(&arrows->calls, r.outer);
        choose_calls(&r, ids);
        reach_ops(arrows, ids, 0);
        reach_ops(arrows, ids, arrows->slack);
    }
    free(r.outer);
    free(r.launches);
    free(ids);
    return ready;
}
