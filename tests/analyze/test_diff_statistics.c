/* The test against counting every arrangement, and the gate on simulated runs. docs/diff.md quotes what this prints. */
#include "support/support.h"

#include "analyze/diff.h"

#include <math.h>

/* Twice the pairs in which the new value is higher, less all pairs: 0 when neither side leads. */
static int lead(const long double *values, unsigned all, unsigned new_ones)
{
    int total = 0;
    for (unsigned n = 0; n < all; n++) {
        for (unsigned b = 0; b < all; b++)
            total += (new_ones >> n & 1) && !(new_ones >> b & 1) ? TSM_COMPARE(values[n], values[b]) : 0;
    }
    return abs(total);
}

TSM_TEST(p_is_the_share_of_arrangements_at_least_as_extreme)
{
    tsm_rank_tester tester = {0};
    for (uint64_t round = 0; round < 60; round++) {
        uint64_t seed = round;
        unsigned base = 1 + (unsigned)tsm_test_random_below(&seed, 5),
                 all = base + 1 + (unsigned)tsm_test_random_below(&seed, 5);
        long double values[10];
        for (unsigned i = 0; i < all; i++)
            values[i] = (long double)tsm_test_random_below(&seed, round % 2 ? 4 : 1000000);
        tsm_sort_values(values, base);
        tsm_sort_values(values + base, all - base);
        int seen = lead(values, all, (1u << all) - (1u << base)), extreme = 0, arrangements = 0;
        for (unsigned new_ones = 0; new_ones < 1u << all; new_ones++) {
            if ((unsigned)__builtin_popcount(new_ones) == all - base) {
                arrangements++;
                extreme += lead(values, all, new_ones) >= seen;
            }
        }
        double p = tsm_rank_test(&tester, (tsm_runs){values, base}, (tsm_runs){values + base, all - base}).p;
        assert_true(fabs(p - (double)extreme / arrangements) < 1e-12);
    }
    tsm_rank_tester_free(&tester);
}

TSM_TEST(many_runs_go_by_the_normal_curve)
{
    /* 0..29 against 7.5..36.5: the base is higher in 253 of 900 pairs, and (197 - 0.5) / 67.64 gives p = 0.00367. */
    long double base[30], shifted[30];
    for (int i = 0; i < 30; i++)
        shifted[i] = (base[i] = i) + 7.5L;
    tsm_rank_tester tester = {0};
    tsm_rank_result result = tsm_rank_test(&tester, (tsm_runs){base, 30}, (tsm_runs){shifted, 30});
    assert_true(fabs(result.p - 0.00367) < 0.00001);
    assert_true(result.low > 0 && result.low + result.high == 15);
    tsm_rank_tester_free(&tester);
}

TSM_TEST(the_correction_never_lets_a_smaller_p_end_up_larger)
{
    double p[] = {0.04, 0.01, 0.03, 0.5}, *pointers[] = {&p[0], &p[1], &p[2], &p[3]};
    const double expected[] = {0.16 / 3, 0.04, 0.16 / 3, 0.5};
    tsm_adjust_p_values(pointers, 4);
    for (int i = 0; i < 4; i++)
        assert_true(fabs(p[i] - expected[i]) < 1e-12);
}

static double gaussian(uint64_t *seed)
{
    double u = ((double)(tsm_test_random(seed) >> 11) + 1) / 0x1p53, v = (double)(tsm_test_random(seed) >> 11) / 0x1p53;
    return sqrt(-2 * log(u)) * cos(2 * M_PI * v);
}

enum { ROWS = 50, TRIALS = 400 };

/* Each run has 1% of noise that all its rows share, and each row 2% of its own. Only the first row is slowed. */
static bool gate_fires(uint64_t *seed, size_t runs, double slowdown)
{
    tsm_comparison comparison = {.runs = {runs, runs}};
    for (size_t run = 0; run < 2 * runs; run++) {
        double shared = 0.01 * gaussian(seed);
        for (int row = 0; row < ROWS; row++) {
            double value = 1e6 * exp(shared + 0.02 * gaussian(seed)) * (row == 0 && run >= runs ? 1 + slowdown : 1);
            tsm_comparison_add(&comparison, run >= runs, "host", (tsm_str){(char[]){(char)row}, 1}, 1, value);
        }
    }
    tsm_changes changes = {0};
    tsm_error err;
    tsm_assert_ok(
        tsm_judge(&comparison, &(tsm_diff_plan){.has_gate = true, .min_change = 2, .fail_above = 2}, &changes, &err),
        &err);
    bool fires = false;
    for (size_t i = 0; i < changes.count; i++)
        fires |= changes.items[i].fails && (slowdown == 0 || i == 0);
    tsm_vec_free(&changes);
    tsm_comparison_free(&comparison);
    return fires;
}

static double firing_rate(size_t runs, double slowdown)
{
    uint64_t seed = runs;
    int fired = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        fired += gate_fires(&seed, runs, slowdown);
    print_message("%zu runs a side, %.0f%% slower: the gate fires in %.1f%%\n", runs, 100 * slowdown,
                  100.0 * fired / TRIALS);
    return (double)fired / TRIALS;
}

TSM_TEST(the_gate_seldom_cries_wolf_and_catches_a_real_slowdown)
{
    static const size_t runs[] = {7, 12};
    for (size_t i = 0; i < TSM_COUNT(runs); i++) {
        assert_true(firing_rate(runs[i], 0) <= 0.05);
        assert_true(firing_rate(runs[i], 0.05) >= 0.1);
        assert_true(firing_rate(runs[i], 0.10) >= 0.85);
    }
}

TSM_TEST(the_interval_ends_at_two_of_the_differences)
{
    /* For 21 runs against 24, the 95% interval begins at the 166th of the 504 differences. */
    enum { BASE = 21, NEW = 24, PAIRS = BASE * NEW, POSITION = 166 };
    tsm_rank_tester tester = {0};
    for (uint64_t round = 0; round < 20; round++) {
        uint64_t seed = round;
        long double values[BASE + NEW], differences[PAIRS];
        for (size_t i = 0; i < BASE + NEW; i++)
            values[i] = (long double)tsm_test_random_below(&seed, round % 2 ? 5 : 1000000) / 3;
        tsm_sort_values(values, BASE);
        tsm_sort_values(values + BASE, NEW);
        for (size_t pair = 0; pair < PAIRS; pair++)
            differences[pair] = values[BASE + pair / BASE] - values[pair % BASE];
        tsm_sort_values(differences, PAIRS);
        tsm_rank_result result = tsm_rank_test(&tester, (tsm_runs){values, BASE}, (tsm_runs){values + BASE, NEW});
        assert_true(result.low == differences[POSITION - 1] && result.high == differences[PAIRS - POSITION]);
    }
    tsm_rank_tester_free(&tester);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(p_is_the_share_of_arrangements_at_least_as_extreme),
        cmocka_unit_test(many_runs_go_by_the_normal_curve),
        cmocka_unit_test(the_correction_never_lets_a_smaller_p_end_up_larger),
        cmocka_unit_test(the_gate_seldom_cries_wolf_and_catches_a_real_slowdown),
        cmocka_unit_test(the_interval_ends_at_two_of_the_differences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
