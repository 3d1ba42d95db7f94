/* Selections of seeded runs, scored again here with dense vectors and plain loops. */
#include "support/support.h"

#include "regions/select/panel.h"
#include "regions/select/phases.h"

#include <math.h>

enum { BLOCKS = 24, MOST_REGIONS = 3000 };

typedef struct {
    size_t count;
    uint64_t loads[MOST_REGIONS][BLOCKS], lengths[MOST_REGIONS], total;
    tsm_matrix matrix;
} run;

typedef struct {
    double mix, cover;
} quality;

static run *new_run(void)
{
    run *r = calloc(1, sizeof *r);
    assert_non_null(r);
    return r;
}

static void free_run(run *r)
{
    tsm_matrix_free(&r->matrix);
    free(r);
}

static void add_region(run *r, const uint64_t loads[BLOCKS])
{
    tsm_block_use uses[BLOCKS];
    tsm_region region = {.number = r->count, .start = r->total, .uses = uses};
    for (uint32_t block = 0; block < BLOCKS; block++) {
        r->loads[r->count][block] = loads[block];
        region.instructions += loads[block];
        if (loads[block] > 0)
            uses[region.use_count++] = (tsm_block_use){.block = block, .instructions = loads[block]};
    }
    r->total += r->lengths[r->count++] = region.instructions;
    tsm_error err;
    tsm_assert_ok(tsm_matrix_add(&r->matrix, &region, &err), &err);
}

/* Each region is one of `kinds` random vectors, with each block up to `noise` percent higher. */
static run *random_run(uint64_t seed, size_t regions, uint64_t kinds, uint64_t noise)
{
    run *r = new_run();
    uint64_t first_kind = tsm_test_random(&seed);
    for (size_t i = 0; i < regions; i++) {
        uint64_t kind = first_kind + (i < kinds ? i : tsm_test_random_below(&seed, kinds)), loads[BLOCKS];
        for (size_t block = 0; block < BLOCKS; block++) {
            bool runs = tsm_test_random_below(&kind, 3) == 0 || block == 0;
            loads[block] =
                runs * (1 + tsm_test_random_below(&kind, 1000)) * (100 + tsm_test_random_below(&seed, noise + 1));
        }
        add_region(r, loads);
    }
    return r;
}

static double share(const run *r, size_t region, size_t block)
{
    return (double)r->loads[region][block] / (double)r->lengths[region];
}

static double distance(const run *r, size_t a, size_t b)
{
    double sum = 0;
    for (size_t block = 0; block < BLOCKS; block++)
        sum += fabs(share(r, a, block) - share(r, b, block));
    return sum;
}

static double mix_error(const run *r, const tsm_phase *chosen, size_t k)
{
    double error = 0;
    for (size_t block = 0; block < BLOCKS; block++) {
        double excess = 0;
        for (size_t j = 0; j < k; j++)
            excess += chosen[j].weight * share(r, chosen[j].row, block);
        for (size_t i = 0; i < r->count; i++)
            excess -= (double)r->loads[i][block] / (double)r->total;
        error += fabs(excess);
    }
    return error;
}

/* Gives the chosen regions their clusters' shares as weights. */
static quality score(const run *r, tsm_phase *chosen, size_t k)
{
    double cover = 0;
    for (size_t j = 0; j < k; j++)
        chosen[j].weight = 0;
    for (size_t i = 0; i < r->count; i++) {
        size_t nearest = 0;
        for (size_t j = 1; j < k; j++)
            if (distance(r, i, chosen[j].row) < distance(r, i, chosen[nearest].row))
                nearest = j;
        chosen[nearest].weight += (double)r->lengths[i] / (double)r->total;
        cover += (double)r->lengths[i] / (double)r->total * distance(r, i, chosen[nearest].row);
    }
    return (quality){mix_error(r, chosen, k), cover};
}

static double cost(quality q)
{
    return q.cover + q.mix / 3;
}

static void assert_near(double got, double right)
{
    if (!(fabs(got - right) < 1e-6))
        fail_msg("%.9f is not %.9f", got, right);
}

static tsm_phases find(const run *r, tsm_phase_goal goal)
{
    tsm_phases phases;
    tsm_error err;
    goal.threads = goal.threads ? goal.threads : 1;
    tsm_assert_ok(tsm_phases_find(&r->matrix, &goal, &phases, &err), &err);
    return phases;
}

/* Finds a selection and checks everything that it says of itself. */
static quality checked_quality(const run *r, tsm_phase_goal goal, size_t right_count)
{
    tsm_phases phases = find(r, goal);
    assert_int_equal(phases.count, right_count);
    quality q = score(r, phases.items, phases.count);
    assert_near(phases.mix_error, q.mix);
    assert_near(phases.cover_distance, q.cover);
    double own_cover = 0;
    for (size_t i = 0, seen = 0; i < r->count; i++) {
        assert_true(phases.clusters[i] <= seen);
        seen += phases.clusters[i] == seen;
        own_cover += (double)r->lengths[i] / (double)r->total * distance(r, i, phases.items[phases.clusters[i]].row);
    }
    assert_near(own_cover, q.cover);
    for (size_t j = 0; j < phases.count; j++)
        assert_near(phases.items[j].share, phases.items[j].weight);
    tsm_phases_free(&phases);
    return q;
}

static double least_cost_of_all_sets(const run *r, size_t k)
{
    double least = INFINITY;
    for (unsigned set = 1; set < 1u << r->count; set++) {
        tsm_phase chosen[16];
        size_t count = 0;
        for (uint32_t i = 0; i < r->count; i++)
            if (set >> i & 1)
                chosen[count++].row = i;
        if (count == k)
            least = fmin(least, cost(score(r, chosen, k)));
    }
    return least;
}

TSM_TEST(small_runs_get_the_best_set_there_is)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        run *r = random_run(seed, 7 + seed % 5, 1 + seed % 7, 150);
        size_t k = 1 + seed % 4;
        quality q = checked_quality(r, (tsm_phase_goal){.rule = TSM_K_GIVEN, .max_k = k}, k);
        assert_near(cost(q), least_cost_of_all_sets(r, k));
        free_run(r);
    }
}

TSM_TEST(a_sample_loses_little_and_is_scored_on_every_region)
{
    for (uint64_t seed = 0; seed < 3; seed++) {
        run *r = random_run(seed, 200, 9, 80);
        tsm_phase_goal goal = {.rule = TSM_K_GIVEN, .max_k = 5 + 4 * seed};
        quality whole = checked_quality(r, goal, goal.max_k);
        goal.sample_size = 64;
        assert_true(cost(checked_quality(r, goal, goal.max_k)) < 1.05 * cost(whole));
        free_run(r);
    }
}

TSM_TEST(a_sample_keeps_one_odd_region_among_thousands)
{
    run *r = random_run(1, MOST_REGIONS - 1, 3, 0);
    add_region(r, (uint64_t[BLOCKS]){[BLOCKS - 1] = 100000});
    tsm_phase_goal goal = {.rule = TSM_K_GIVEN, .max_k = 6, .sample_size = 32};
    assert_near(checked_quality(r, goal, 4).cover, 0);
    free_run(r);
}

TSM_TEST(more_clusters_than_one_panel_holds)
{
    run *r = random_run(2, 400, 40, 0);
    tsm_phase_goal goal = {.rule = TSM_K_GIVEN, .max_k = 45, .sample_size = 1};
    assert_near(checked_quality(r, goal, 40).cover, 0);
    free_run(r);
}

TSM_TEST(threads_change_nothing)
{
    run *r = random_run(3, 300, 6, 100);
    tsm_phases one = find(r, (tsm_phase_goal){.max_k = 8, .sample_size = 60, .threads = 1});
    tsm_phases many = find(r, (tsm_phase_goal){.max_k = 8, .sample_size = 60, .threads = 5});
    assert_int_equal(one.count, many.count);
    assert_memory_equal(one.items, many.items, one.count * sizeof *one.items);
    assert_memory_equal(one.clusters, many.clusters, r->count * sizeof *one.clusters);
    tsm_phases_free(&one);
    tsm_phases_free(&many);
    free_run(r);
}

/* Not a best answer, only the one that every processor and compiler must reach: a fused multiply-add changes it. */
TSM_TEST(every_processor_gives_the_same_bits)
{
    run *r = random_run(7, 300, 6, 100);
    tsm_phases p = find(r, (tsm_phase_goal){.rule = TSM_K_GIVEN, .max_k = 4, .sample_size = 60, .fit_weights = true});
    tsm_buf text = {0};
    for (size_t i = 0; i < p.count; i++)
        tsm_buf_printf(&text, "%zu %a, ", p.items[i].row, p.items[i].weight);
    assert_string_equal(
        tsm_test_keep(&text).data,
        "226 0x1.702efeb1eb49dp-2, 203 0x1.0b60e3c2d67a8p-2, 16 0x1.9000103402b2fp-3, 56 0x1.78e02ae279c55p-3, ");
    tsm_phases_free(&p);
    free_run(r);
}

static bool goes_on_once(void *calls)
{
    return ++*(int *)calls == 1;
}

TSM_TEST(a_search_can_be_stopped)
{
    run *r = random_run(4, 30, 7, 60);
    int calls = 0;
    tsm_phase_goal goal = {.rule = TSM_K_FOR_ERROR, .threads = 1, .goes_on = goes_on_once, .context = &calls};
    tsm_phases phases;
    tsm_error err;
    assert_int_equal(tsm_phases_find(&r->matrix, &goal, &phases, &err), TSM_STOPPED);
    assert_int_equal(calls, 2);
    tsm_phases_free(&phases);
    free_run(r);
}

TSM_TEST(the_automatic_k_is_the_number_of_phases)
{
    for (size_t kinds = 1; kinds < 12; kinds += 3) {
        run *r = random_run(kinds, 150, kinds, 2);
        checked_quality(r, (tsm_phase_goal){0}, kinds);
        free_run(r);
    }
}

TSM_TEST(a_target_gets_the_smallest_k_that_meets_it)
{
    run *r = random_run(4, 30, 7, 60);
    size_t k = 1;
    while (checked_quality(r, (tsm_phase_goal){.rule = TSM_K_GIVEN, .max_k = k}, k).mix > 0.1)
        k++;
    assert_true(k > 2);
    assert_true(checked_quality(r, (tsm_phase_goal){.rule = TSM_K_FOR_ERROR, .target_error = 0.1}, k).mix <= 0.1);
    free_run(r);
}

static double least_mix_on_a_grid(const run *r, tsm_phase chosen[3])
{
    enum { STEPS = 60 };
    double least = INFINITY;
    for (int a = 0; a <= STEPS; a++) {
        for (int b = 0; a + b <= STEPS; b++) {
            chosen[0].weight = (double)a / STEPS;
            chosen[1].weight = (double)b / STEPS;
            chosen[2].weight = (double)(STEPS - a - b) / STEPS;
            least = fmin(least, mix_error(r, chosen, 3));
        }
    }
    return least;
}

TSM_TEST(fitted_weights_beat_every_point_of_a_grid)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        run *r = random_run(seed, 12, 2 + seed % 4, 200);
        tsm_phases p = find(r, (tsm_phase_goal){.rule = TSM_K_GIVEN, .max_k = 3, .fit_weights = true});
        assert_near(p.items[0].weight + p.items[1].weight + p.items[2].weight, 1);
        assert_true(p.items[0].weight >= 0 && p.items[1].weight >= 0 && p.items[2].weight >= 0);
        assert_near(p.mix_error, mix_error(r, p.items, 3));
        assert_true(p.mix_error <= least_mix_on_a_grid(r, p.items) + 1e-4);
        assert_true(p.mix_error <= score(r, p.items, 3).mix + 1e-6);
        tsm_phases_free(&p);
        free_run(r);
    }
}

TSM_TEST(both_kernels_give_the_same_true_distances)
{
    enum { ROWS = 100 };
    run *r = random_run(5, ROWS, 20, 300);
    uint32_t rows[ROWS], out[2][TSM_PANEL_LANES * ROWS];
    for (uint32_t i = 0; i < ROWS; i++)
        rows[i] = i;
    tsm_panel panel;
    assert_true(tsm_panel_open(&panel, &r->matrix, 2));
    for (size_t kernel = 0; kernel < 2; kernel++, panel.portable = true) {
        for (uint32_t lane = 0; lane < TSM_PANEL_LANES; lane++)
            tsm_panel_add(&panel, lane, lane, 1);
        assert_true(tsm_panel_measure(&panel, TSM_PANEL_LANES, rows, ROWS, out[kernel], ROWS));
    }
    assert_memory_equal(out[0], out[1], sizeof out[0]);
    for (size_t i = 0; i < TSM_COUNT(out[0]); i++)
        assert_near((double)out[0][i] / TSM_WHOLE_SHARE, distance(r, i / ROWS, i % ROWS));
    tsm_panel_close(&panel);
    free_run(r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_runs_get_the_best_set_there_is),
        cmocka_unit_test(a_sample_loses_little_and_is_scored_on_every_region),
        cmocka_unit_test(a_sample_keeps_one_odd_region_among_thousands),
        cmocka_unit_test(more_clusters_than_one_panel_holds),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(every_processor_gives_the_same_bits),
        cmocka_unit_test(a_search_can_be_stopped),
        cmocka_unit_test(the_automatic_k_is_the_number_of_phases),
        cmocka_unit_test(a_target_gets_the_smallest_k_that_meets_it),
        cmocka_unit_test(fitted_weights_beat_every_point_of_a_grid),
        cmocka_unit_test(both_kernels_give_the_same_true_distances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
