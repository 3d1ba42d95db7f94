#include "regions/select/phases.h"

#include "base/pipeline.h"
#include "regions/select/shortlist.h"
#include "regions/select/weights.h"

#include <float.h>

enum { USUAL_SAMPLE = 1024, SAMPLED_PER_CLUSTER = 4 };

/* An automatic k may cover this much worse than the largest: a factor, and then a distance too small to matter. */
#define COVER_FACTOR 1.2
#define COVER_ALLOWANCE 0.005

/* The sample only has to find the clusters, and the shortlist starts from them, so each needs less searching. */
static const tsm_search_plan sizing_search = {.chains = 2, .cover_only = true},
                             whole_search = {.chains = 4, .steps = 40000000},
                             sample_search = {.chains = 4, .steps = 9000000},
                             shortlist_search = {.chains = 2, .steps = 20000000, .resumes = true};

typedef struct {
    const tsm_phase_goal *goal;
    tsm_panel panel;
    tsm_field all, sample;
    const tsm_field *paired; /* Whichever of the two has the distances of all its pairs. */
    size_t max_k;
    bool stopped;
} finder;

static bool prepare(finder *f, const tsm_matrix *matrix)
{
    size_t size = TSM_MAX(f->goal->sample_size ? f->goal->sample_size : USUAL_SAMPLE, SAMPLED_PER_CLUSTER * f->max_k);
    tsm_field *paired = matrix->rows.count > size ? &f->sample : &f->all;
    f->paired = paired;
    if (!tsm_panel_open(&f->panel, matrix, f->goal->threads ? f->goal->threads : tsm_available_cpus()) ||
        !tsm_field_of_all_rows(&f->all, matrix) ||
        (paired == &f->sample && !tsm_field_of_sample(paired, &f->all, size, &f->panel)))
        return false;
    f->max_k = TSM_MIN(f->max_k, paired->count);
    return tsm_field_measure_all_pairs(paired, &f->panel);
}

static bool search(finder *f, const tsm_field *field, tsm_search_plan plan, size_t k, tsm_found *found)
{
    f->stopped = f->goal->goes_on && !f->goal->goes_on(f->goal->context);
    if (f->stopped)
        return false;
    plan.k = k;
    plan.threads = f->panel.threads;
    tsm_found_free(found);
    return tsm_search(field, &plan, found);
}

static void add_up_clusters(const tsm_field *all, const tsm_found *found, tsm_phases *phases)
{
    const tsm_matrix *matrix = all->matrix;
    for (size_t row = 0; row < all->count; row++) {
        tsm_phase *phase = &phases->items[phases->clusters[row]];
        uint64_t instructions = matrix->rows.items[row].instructions;
        phase->members++;
        phase->instructions += instructions;
        phase->spread += (double)instructions * tsm_field_distances(all, found->chosen[found->slots[row]])[row];
    }
    for (tsm_phase *phase = phases->items; phase < phases->items + phases->count; phase++) {
        phase->spread /= (double)phase->instructions * TSM_WHOLE_SHARE;
        phase->weight = phase->share = tsm_matrix_part(matrix, phase->instructions);
        phases->cover_distance += phase->share * phase->spread;
    }
}

/* `phases` is empty. */
static bool describe(const tsm_field *all, const tsm_found *found, size_t k, tsm_phases *phases)
{
    uint32_t numbers[TSM_MOST_PHASES] = {0}; /* By slot: its cluster plus 1. */
    phases->items = calloc(k, sizeof *phases->items);
    phases->clusters = malloc(all->count * sizeof *phases->clusters);
    if (!phases->items || !phases->clusters)
        return false;
    for (size_t row = 0; row < all->count; row++) {
        uint32_t slot = found->slots[row];
        if (numbers[slot] == 0) {
            phases->items[phases->count++].row = tsm_field_candidate_row(all, found->chosen[slot]);
            numbers[slot] = (uint32_t)phases->count;
        }
        phases->clusters[row] = numbers[slot] - 1;
    }
    add_up_clusters(all, found, phases);
    return true;
}

static bool choose(finder *f, size_t k, tsm_phases *phases)
{
    tsm_found found = {0};
    bool done = f->paired == &f->all ? search(f, &f->all, whole_search, k, &found)
                                     : search(f, &f->sample, sample_search, k, &found) &&
                                           tsm_shortlist(&f->all, &f->sample, &found, k, &f->panel) &&
                                           search(f, &f->all, shortlist_search, k, &found);
    done =
        done && describe(&f->all, &found, k, phases) && tsm_phases_weigh(f->all.matrix, f->goal->fit_weights, phases);
    tsm_found_free(&found);
    return done;
}

/* The cover distance falls as k grows, so this bisects. */
static bool choose_automatically(finder *f, tsm_phases *phases)
{
    tsm_found found = {0};
    size_t too_few = 0, enough = f->max_k;
    bool done = search(f, f->paired, sizing_search, enough, &found);
    double tolerated = found.cover * COVER_FACTOR + COVER_ALLOWANCE;
    while (done && too_few + 1 < enough) {
        size_t k = (too_few + enough + 1) / 2;
        done = search(f, f->paired, sizing_search, k, &found);
        *(found.cover <= tolerated ? &enough : &too_few) = k;
    }
    tsm_found_free(&found);
    return done && choose(f, enough, phases);
}

/* The mix error can rise as k grows, so every k is tried in turn. */
static bool choose_for_error(finder *f, tsm_phases *phases)
{
    size_t best_k = 1;
    double least = DBL_MAX;
    for (size_t k = 1; k <= f->max_k; k++) {
        if (!choose(f, k, phases))
            return false;
        if (phases->mix_error <= f->goal->target_error)
            return true;
        if (phases->mix_error < least) {
            least = phases->mix_error;
            best_k = k;
        }
        tsm_phases_free(phases);
    }
    return choose(f, best_k, phases);
}

tsm_status tsm_phases_find(const tsm_matrix *matrix, const tsm_phase_goal *goal, tsm_phases *phases, tsm_error *err)
{
    *phases = (tsm_phases){0};
    finder f = {.goal = goal, .max_k = TSM_MIN(goal->max_k ? goal->max_k : TSM_DEFAULT_MAX_K, matrix->rows.count)};
    if (f.max_k > TSM_MOST_PHASES)
        return tsm_fail(err, TSM_LIMIT, "at most %d regions can be chosen", TSM_MOST_PHASES);
    bool done = prepare(&f, matrix) && (goal->rule == TSM_K_GIVEN       ? choose(&f, f.max_k, phases)
                                        : goal->rule == TSM_K_FOR_ERROR ? choose_for_error(&f, phases)
                                                                        : choose_automatically(&f, phases));
    tsm_field_free(&f.all);
    tsm_field_free(&f.sample);
    tsm_panel_close(&f.panel);
    return done ? TSM_OK : f.stopped ? tsm_fail(err, TSM_STOPPED, "stopped") : tsm_fail_memory(err);
}

void tsm_phases_free(tsm_phases *phases)
{
    free(phases->items);
    free(phases->clusters);
    *phases = (tsm_phases){0};
}
