#include "regions/select/shortlist.h"

enum { USUAL_LENGTH = 6 * TSM_PANEL_LANES, LEAST_PER_CLUSTER = 3 };

#define UNFIT UINT32_MAX

typedef struct {
    tsm_field *all;
    const tsm_field *sample;
    const tsm_found *found;
    bool *listed;     /* By row. */
    uint32_t *scores; /* Room for a panel's distances to every row. */
} shortlist;

static void enlist(shortlist *list, uint32_t row)
{
    list->listed[row] = true;
    list->all->candidates.items[list->all->candidates.count++] = row;
}

/* Lists the `wanted` points of a field with the lowest scores, passing over those already listed. */
static void enlist_lowest(shortlist *list, const tsm_field *field, const uint32_t *scores, size_t wanted)
{
    for (; wanted > 0; wanted--) {
        uint32_t lowest = UNFIT, row = 0;
        for (size_t point = 0; point < field->count; point++) {
            if (scores[point] < lowest && !list->listed[field->rows[point]]) {
                lowest = scores[point];
                row = field->rows[point];
            }
        }
        if (lowest != UNFIT)
            enlist(list, row);
    }
}

static double weight_of(const shortlist *list, size_t slot)
{
    double weight = 0;
    for (size_t point = 0; point < list->sample->count; point++)
        weight += list->found->slots[point] == slot ? list->sample->weights[point] : 0;
    return weight;
}

static void add_mean(const shortlist *list, size_t slot, tsm_panel *panel)
{
    const tsm_field *sample = list->sample;
    double weight = weight_of(list, slot);
    for (size_t point = 0; point < sample->count; point++)
        if (list->found->slots[point] == slot)
            tsm_panel_add(panel, slot % TSM_PANEL_LANES, sample->rows[point], sample->weights[point] / weight);
}

static bool enlist_central(shortlist *list, size_t k, size_t each, tsm_panel *panel)
{
    tsm_field *all = list->all;
    for (size_t first = 0; first < k; first += TSM_PANEL_LANES) {
        size_t lanes = TSM_MIN(k - first, TSM_PANEL_LANES);
        for (size_t lane = 0; lane < lanes; lane++)
            add_mean(list, first + lane, panel);
        if (!tsm_panel_measure(panel, lanes, all->rows, all->count, list->scores, all->count))
            return false;
        for (size_t lane = 0; lane < lanes; lane++)
            enlist_lowest(list, all, list->scores + lane * all->count, each);
    }
    return true;
}

/* In the sample, every point is the candidate of the same index. */
static void enlist_runners_up(shortlist *list, size_t slot, size_t wanted)
{
    const tsm_field *sample = list->sample;
    const uint32_t *slots = list->found->slots;
    double weight = weight_of(list, slot);
    for (size_t candidate = 0; candidate < sample->count; candidate++) {
        const uint32_t *distances = tsm_field_distances(sample, candidate);
        uint64_t cover = 0;
        for (size_t point = 0; slots[candidate] == slot && point < sample->count; point++)
            cover += slots[point] == slot ? (uint64_t)sample->weights[point] * distances[point] : 0;
        list->scores[candidate] = slots[candidate] == slot ? (uint32_t)((double)cover / weight) : UNFIT;
    }
    enlist_lowest(list, sample, list->scores, wanted);
}

bool tsm_shortlist(tsm_field *all, const tsm_field *sample, const tsm_found *found, size_t k, tsm_panel *panel)
{
    size_t others = TSM_MAX(USUAL_LENGTH / k, LEAST_PER_CLUSTER) - 1;
    shortlist list = {all, sample, found, calloc(all->count, sizeof *list.listed),
                      malloc(all->count * TSM_PANEL_LANES * sizeof *list.scores)};
    all->candidates.count = 0;
    bool done = list.listed && list.scores && tsm_vec_reserve(&all->candidates, k * (others + 1));
    for (size_t slot = 0; done && slot < k; slot++)
        enlist(&list, tsm_field_candidate_row(sample, found->chosen[slot]));
    done = done && enlist_central(&list, k, others - others / 2, panel);
    for (size_t slot = 0; done && slot < k; slot++)
        enlist_runners_up(&list, slot, others / 2);
    free(list.listed);
    free(list.scores);
    return done && tsm_field_measure(all, panel);
}
