#include "regions/select/search.h"

#include "regions/select/jobs.h"
#include "regions/select/medoids.h"

#include <float.h>

enum { MOST_SHAKES = 60, MOST_PASSES = 30 };

typedef struct {
    const tsm_field *field;
    const tsm_search_plan *plan;
    tsm_medoids medoids;
    uint32_t *best;
    uint64_t seed;
    bool minds_mix, done;
    double cost;
} chain;

/* The mix error is far the easier figure to lower: the best sets for cover differ by a few percent in cover, and by
 * several times in mix. Counting it for less keeps the cover distance close to its least. */
#define MIX_WORTH (1.0 / 3)
/* One swap seldom takes more than this part off the mix error. */
#define MOST_MIX_GAIN 0.25

static double joint_cost(int64_t cover, int64_t mix)
{
    return (double)cover + MIX_WORTH * (double)mix;
}

static double present_cost(chain *c)
{
    tsm_medoids *m = &c->medoids;
    return c->minds_mix ? joint_cost(m->cover, tsm_medoids_try_mix(m, 0, m->chosen[0])) : (double)m->cover;
}

/* The cost after a swap whose cover is in `trial`. The mix error is dear, and is found only if the swap has a chance.
 */
static double trial_cost(chain *c, uint32_t slot, uint32_t candidate)
{
    tsm_medoids *m = &c->medoids;
    if (!c->minds_mix)
        return (double)m->trial[slot];
    double most_gain = MOST_MIX_GAIN * (c->cost - (double)m->cover);
    if (candidate == m->chosen[slot] || (double)(m->trial[slot] - m->cover) > most_gain)
        return DBL_MAX;
    return joint_cost(m->trial[slot], tsm_medoids_try_mix(m, slot, candidate));
}

static bool swap_if_better(chain *c, uint32_t slot, uint32_t candidate)
{
    double cost = trial_cost(c, slot, candidate);
    if (cost >= c->cost)
        return false;
    tsm_medoids_swap(&c->medoids, slot, candidate);
    c->cost = cost;
    return true;
}

/* Tries the slot that costs the least cover, and that of the candidate's own cluster. */
static bool try_candidate(chain *c, uint32_t candidate)
{
    tsm_medoids *m = &c->medoids;
    tsm_medoids_try_covers(m, candidate);
    uint32_t cheapest = 0, own = m->nearest[c->field->candidates.items[candidate]].slot;
    for (uint32_t slot = 1; slot < m->k; slot++)
        if (m->trial[slot] < m->trial[cheapest])
            cheapest = slot;
    return swap_if_better(c, cheapest, candidate) || (own != cheapest && swap_if_better(c, own, candidate));
}

static void descend(chain *c)
{
    size_t count = c->field->candidates.count, first = tsm_draw_below(&c->seed, count);
    c->cost = present_cost(c);
    for (size_t tried = 0, idle = 0; idle < count && tried < MOST_PASSES * count && c->medoids.cover > 0; tried++)
        idle = try_candidate(c, (uint32_t)((first + tried) % count)) ? 0 : idle + 1;
}

static uint64_t need_of(const chain *c, size_t candidate)
{
    uint32_t point = c->field->candidates.items[candidate];
    return (uint64_t)c->field->weights[point] * c->medoids.nearest[point].distance;
}

/* The worse a candidate is served, the likelier it is drawn. */
static uint32_t draw_candidate(chain *c)
{
    uint64_t total = 0;
    for (size_t i = 0; i < c->field->candidates.count; i++)
        total += need_of(c, i);
    uint64_t left = tsm_draw_below(&c->seed, total);
    uint32_t drawn = 0;
    for (; total > 0 && left >= need_of(c, drawn); drawn++)
        left -= need_of(c, drawn);
    return drawn;
}

static void shake(chain *c)
{
    for (uint64_t swaps = 2 + tsm_draw_below(&c->seed, 1 + c->plan->k / 4); swaps > 0; swaps--) {
        uint32_t slot = (uint32_t)tsm_draw_below(&c->seed, c->plan->k);
        tsm_medoids_swap(&c->medoids, slot, draw_candidate(c));
    }
}

static void return_to_best(chain *c, double cost)
{
    for (uint32_t slot = 0; slot < c->plan->k; slot++)
        if (c->medoids.chosen[slot] != c->best[slot])
            tsm_medoids_swap(&c->medoids, slot, c->best[slot]);
    c->cost = cost;
}

static void explore(chain *c, uint64_t steps)
{
    uint64_t deadline = c->medoids.work + steps;
    descend(c);
    for (int shakes = 0; shakes < MOST_SHAKES && c->medoids.work < deadline && c->medoids.cover > 0; shakes++) {
        double best = c->cost;
        for (size_t slot = 0; slot < c->plan->k; slot++)
            c->best[slot] = c->medoids.chosen[slot];
        shake(c);
        descend(c);
        if (c->cost >= best)
            return_to_best(c, best);
    }
}

static void run_chain(void *chains, size_t index)
{
    chain *c = (chain *)chains + index;
    const tsm_search_plan *plan = c->plan;
    c->best = malloc(plan->k * sizeof *c->best);
    c->done = c->best && tsm_medoids_open(&c->medoids, c->field, plan->k);
    if (!c->done)
        return;
    for (uint32_t slot = 0; slot < plan->k; slot++)
        tsm_medoids_swap(&c->medoids, slot, plan->resumes ? slot : draw_candidate(c));
    explore(c, plan->resumes ? 0 : plan->steps / 3);
    c->minds_mix = !plan->cover_only;
    if (c->minds_mix)
        explore(c, plan->steps);
}

static bool take_best(chain *chains, size_t count, tsm_found *found)
{
    chain *best = chains;
    for (chain *c = chains; c < chains + count; c++) {
        if (!c->done)
            return false;
        if (c->cost < best->cost)
            best = c;
    }
    found->slots = malloc(best->field->count * sizeof *found->slots);
    if (!found->slots)
        return false;
    for (size_t point = 0; point < best->field->count; point++)
        found->slots[point] = best->medoids.nearest[point].slot;
    found->cover = (double)best->medoids.cover / TSM_WHOLE_SHARE / TSM_WHOLE_WEIGHT;
    found->chosen = best->medoids.chosen;
    best->medoids.chosen = NULL;
    return true;
}

bool tsm_search(const tsm_field *field, const tsm_search_plan *plan, tsm_found *found)
{
    *found = (tsm_found){0};
    chain *chains = calloc(plan->chains, sizeof *chains);
    if (!chains)
        return false;
    for (size_t i = 0; i < plan->chains; i++)
        chains[i] = (chain){.field = field, .plan = plan, .seed = (uint64_t)i << 32};
    bool done = tsm_run_jobs(plan->threads, plan->chains, run_chain, chains) && take_best(chains, plan->chains, found);
    for (size_t i = 0; i < plan->chains; i++) {
        tsm_medoids_close(&chains[i].medoids);
        free(chains[i].best);
    }
    free(chains);
    return done;
}

void tsm_found_free(tsm_found *found)
{
    free(found->chosen);
    free(found->slots);
    *found = (tsm_found){0};
}
