#include "support/support.h"

#include "clock/fit.h"

#include <math.h>

enum { MOST_COMMANDS = 60000, STAMPS = 4 };

/* A device and a program, of which the truth is known. */
typedef struct {
    uint64_t seed, offset;
    size_t count, batch;
    double ppm, later_ppm; /* The rate changes halfway. */
    double step;
    int64_t call, gap, delay; /* The longest enqueue call, pause between calls, and delay of a wake-up. */
} scene;

static tsm_stamps commands[MOST_COMMANDS];
static int64_t truth[MOST_COMMANDS][STAMPS];

static int64_t up_to(scene *s, int64_t limit)
{
    return 1 + (int64_t)tsm_test_random_below(&s->seed, (uint64_t)limit);
}

static uint64_t stamp_at(const scene *s, int64_t time, int64_t change)
{
    double gained = (s->ppm * (double)time + (s->later_ppm - s->ppm) * (double)TSM_MAX(time - change, 0)) / 1e6;
    return s->offset + (uint64_t)(floor(((double)time + gained) / s->step) * s->step);
}

static void play(scene s)
{
    int64_t now = 1000000000, idle_from = 0;
    for (size_t i = 0; i < s.count; i++) {
        int64_t *t = truth[i];
        commands[i].before = now += up_to(&s, s.gap);
        t[0] = now += up_to(&s, s.call);
        commands[i].after = now += up_to(&s, s.call);
        t[1] = t[0] + up_to(&s, 2000);
        t[2] = TSM_MAX(t[1], idle_from) + up_to(&s, 5000);
        t[3] = idle_from = t[2] + up_to(&s, 50000);
        if ((i + 1) % s.batch != 0 && i + 1 != s.count)
            continue;
        now = TSM_MAX(now, idle_from) + up_to(&s, s.delay);
        for (size_t k = i - i % s.batch; k <= i; k++)
            commands[k].seen = now;
    }
    for (size_t i = 0; i < s.count; i++) {
        uint64_t *stamps[STAMPS] = {&commands[i].queued, &commands[i].submit, &commands[i].start, &commands[i].end};
        for (size_t k = 0; k < STAMPS; k++)
            *stamps[k] = stamp_at(&s, truth[i][k], truth[s.count / 2][0]);
    }
}

static tsm_fitter fit(size_t count)
{
    tsm_fitter fitter = {0};
    tsm_error err;
    while (!fitter.done) {
        for (size_t i = 0; i < count; i++)
            tsm_fitter_add(&fitter, &commands[i]);
        tsm_assert_ok(tsm_fitter_end_round(&fitter, &err), &err);
    }
    return fitter;
}

static int64_t on_host(const tsm_clock *clock, uint64_t stamp)
{
    int64_t host = 0;
    assert_true(tsm_clock_to_host(clock, stamp, &host));
    return host;
}

/* Gives the worst error from the stamp `first` on, leaving out every `spoilt`th command. */
static int64_t check_truth(const tsm_clock *clock, scene s, size_t first, size_t spoilt)
{
    int64_t worst = 0;
    bool bounded = commands[0].queued != commands[s.count - 1].end;
    assert_true(bounded == (clock->uncertainty >= 0));
    for (size_t i = 0; i < s.count; i++) {
        const uint64_t stamps[STAMPS] = {commands[i].queued, commands[i].submit, commands[i].start, commands[i].end};
        int64_t earliest = commands[i].before;
        for (size_t k = first; k < STAMPS && (spoilt == 0 || i % spoilt != 1); k++) {
            int64_t host = on_host(clock, stamps[k]), error = llabs(host - truth[i][k]);
            if (host < earliest || (bounded && error > clock->uncertainty) ||
                tsm_clock_miss(clock, host, earliest, commands[i].seen))
                fail_msg(
                    "seed %d, command %zu of %zu, stamp %zu: %lld after its enqueue, error %lld, uncertainty %lld, "
                    "step %llu for %g, %zu knots",
                    (int)s.seed, i, s.count, k, (long long)(host - commands[i].before), (long long)error,
                    (long long)clock->uncertainty, (unsigned long long)clock->step, s.step, clock->knots.count);
            earliest = host;
            worst = TSM_MAX(worst, error);
        }
    }
    return worst;
}

static scene random_scene(uint64_t seed)
{
    static const double steps[] = {1, 1, 32, 1000, 1e3 / 19.2, 1e3 / 12, 10000};
    scene s = {.seed = seed};
    s.offset = tsm_test_random(&s.seed) >> up_to(&s, 40) << (seed % 2);
    s.step = steps[tsm_test_random_below(&s.seed, TSM_COUNT(steps))];
    s.count = (size_t)up_to(&s, 2 << up_to(&s, 9)) + (s.step == floor(s.step) ? 0 : 50);
    s.batch = (size_t)up_to(&s, 1 << up_to(&s, 10));
    s.ppm = s.later_ppm = seed % 5 == 0 ? 0 : (double)up_to(&s, 600000) / 1000 - 300;
    s.call = 100 << up_to(&s, 8);
    s.gap = 10 << up_to(&s, 22);
    s.delay = 100 << up_to(&s, 16);
    s.seed = seed;
    return s;
}

static const scene busy = {7, 7000000000000, 2000, 10, 50, 50, 1, .call = 1000, .gap = 2000000, .delay = 20000};

TSM_TEST(the_truth_is_within_the_uncertainty_and_nothing_runs_before_its_enqueue)
{
    for (uint64_t seed = 1; seed <= 400; seed++) {
        scene s = random_scene(seed);
        play(s);
        tsm_fitter f = fit(s.count);
        check_truth(&f.clock, s, 0, 0);
        assert_int_equal(f.clock.knots.count, 2);
        assert_int_equal(f.contradicted + f.bad_queued, 0);
        assert_int_equal(f.round, 1);
        assert_true(s.ppm != 0 || tsm_clock_drift_ppm(&f.clock) == 0);
        tsm_fitter_free(&f);
    }
}

TSM_TEST(a_change_of_rate_gives_few_continuous_pieces)
{
    for (uint64_t seed = 1; seed <= 30; seed++) {
        scene s = busy;
        s.seed = seed;
        s.count = seed == 1 ? MOST_COMMANDS : 1000;
        s.later_ppm = s.ppm + (seed % 2 ? 1 : -1) * (double)(10 + 5 * seed);
        s.step = seed % 3 ? 1 : 1000;
        play(s);
        tsm_fitter f = fit(s.count);
        assert_in_range(check_truth(&f.clock, s, 0, 0), 0, 1000 + s.step);
        assert_int_equal(f.clock.knots.count, 3);
        assert_int_equal(f.contradicted + f.bad_queued, 0);
        assert_in_range(f.hulls[TSM_LOWER].bounds.capacity, 0, 32768);
        tsm_fitter_free(&f);
    }
}

TSM_TEST(offsets_of_nineteen_digits_lose_nothing)
{
    const int64_t host = 1766665000123456789;
    const uint64_t device = 18000000000000000001u;
    commands[0] = (tsm_stamps){device + 11, device + 20, device + 30, device + 107, host + 10, host + 12, host + 500};
    tsm_fitter f = fit(1);
    assert_int_equal(on_host(&f.clock, device + 30), host + 30);
    assert_int_equal(on_host(&f.clock, device + 107), host + 107);
    tsm_fitter_free(&f);
}

TSM_TEST(stamps_that_are_all_the_same_hide_the_step_and_so_the_uncertainty)
{
    commands[0] = (tsm_stamps){70000, 70000, 70000, 70000, .before = 100, .after = 200, .seen = 9000};
    tsm_fitter f = fit(1);
    assert_int_equal(f.clock.uncertainty, -1);
    assert_in_range(on_host(&f.clock, 70000), 100, 200);
    tsm_fitter_free(&f);
}

TSM_TEST(the_step_is_found_even_if_it_is_no_whole_number)
{
    const struct {
        double step;
        uint64_t found;
    } clocks[] = {{1, 1}, {32, 32}, {1000, 1000}, {1e3 / 19.2, 54}, {1e3 / 12, 85}};
    for (size_t i = 0; i < TSM_COUNT(clocks); i++) {
        scene s = busy;
        s.step = clocks[i].step;
        play(s);
        tsm_fitter f = fit(s.count);
        assert_int_equal(f.clock.step, clocks[i].found);
        tsm_fitter_free(&f);
    }
}

TSM_TEST(wrong_commands_are_counted_and_do_not_move_the_others)
{
    const int64_t shifts[] = {300000, -300000, 4000000000000000000, -6000000000000};
    play(busy);
    for (size_t i = 1; i < busy.count; i += 50) {
        uint64_t shift = (uint64_t)shifts[i / 50 % TSM_COUNT(shifts)] * (i / 50 % 4 < 2 ? 200 : 1);
        tsm_stamps *c = &commands[i];
        *c = (tsm_stamps){c->queued + shift, c->submit + shift, c->start + shift, c->end + shift,
                          c->before,         c->after,          c->seen};
    }
    tsm_fitter f = fit(busy.count);
    assert_int_equal(f.contradicted, 40);
    assert_int_equal(f.clock.knots.count, 2);
    assert_in_range(check_truth(&f.clock, busy, 0, 50), 0, 200);
    tsm_fitter_free(&f);
}

TSM_TEST(a_long_run_of_wrong_commands_cannot_outvote_the_rest)
{
    scene s = busy;
    s.count = MOST_COMMANDS;
    play(s);
    for (size_t i = 1; i < s.count; i += 40) {
        uint64_t shift = (uint64_t)((i % 80 == 1 ? 1 : -1) * (50000000 + up_to(&s, 1000000)));
        tsm_stamps *c = &commands[i];
        *c = (tsm_stamps){c->queued + shift, c->submit + shift, c->start + shift, c->end + shift,
                          c->before,         c->after,          c->seen};
    }
    tsm_fitter f = fit(s.count);
    assert_int_equal(f.contradicted, s.count / 40);
    assert_in_range(check_truth(&f.clock, s, 0, 40), 0, 200);
    tsm_fitter_free(&f);
}

TSM_TEST(bounds_on_a_perfect_curve_are_thinned_out)
{
    enum { COUNT = 300000 };
    tsm_hull hull = {.side = TSM_UPPER};
    for (int64_t i = 1; i <= COUNT; i++)
        assert_true(tsm_hull_add(&hull, (tsm_clock_pair){(uint64_t)i << 32, (i << 32) + i * i}));
    assert_true(tsm_hull_settle(&hull));
    assert_in_range(hull.bounds.count, 512 * 16, 1024 * 65);
    assert_int_equal(hull.bounds.items[0].device >> 32, 1);
    assert_int_equal(tsm_vec_last(&hull.bounds)->device >> 32, COUNT);
    tsm_vec_free(&hull.bounds);
}

TSM_TEST(a_large_vote_leaves_no_conflict)
{
    enum { COUNT = 20000 };
    const tsm_slopes level = {0, 0};
    tsm_points bounds = {0};
    /* One upper bound is too low, and the end of the corridor lies above the rest. */
    for (int i = 0; i < COUNT; i++)
        assert_true(tsm_vec_push(&bounds, (tsm_point){i, i == 7 ? -5 : i % 2 + 10 * (i >= COUNT - 1568), i % 2}));
    assert_true(tsm_drop_conflicts(&bounds, level));
    assert_true(tsm_corridor_room(&bounds, level) == 1);
    assert_int_equal(bounds.count, COUNT - 1 - 1568 / 2);
    tsm_vec_free(&bounds);
}

TSM_TEST(unusable_queued_stamps_are_left_out)
{
    enum { ZERO, OTHER_CLOCK, AT_START, COARSE, CONSTANT, FAULTS };
    for (int fault = 0; fault < FAULTS; fault++) {
        play(busy);
        for (size_t i = 0; i < busy.count; i++) {
            uint64_t q = commands[i].queued;
            commands[i].queued = (uint64_t[]){0, (uint64_t)truth[i][0], commands[i].start, q - q % 4000000, 5}[fault];
        }
        tsm_fitter f = fit(busy.count);
        assert_int_equal(f.bad_queued, busy.count);
        assert_int_equal(f.contradicted, 0);
        assert_in_range(check_truth(&f.clock, busy, 2, 0), 0, 2000);
        tsm_fitter_free(&f);
    }
}

TSM_TEST(ticks_that_the_driver_scales_wrongly_are_followed)
{
    const double rates[] = {-4000, -976000, 3e6};
    for (size_t i = 0; i < TSM_COUNT(rates); i++) {
        scene s = busy;
        s.ppm = s.later_ppm = rates[i];
        play(s);
        tsm_fitter f = fit(s.count);
        assert_in_range(check_truth(&f.clock, s, 0, 0), 0, 200);
        assert_true(fabs(tsm_clock_drift_ppm(&f.clock) - rates[i]) < 1);
        tsm_fitter_free(&f);
    }
}

TSM_TEST(any_stamps_give_a_clock_that_never_runs_backwards)
{
    for (uint64_t seed = 1; seed <= 300; seed++) {
        scene s = random_scene(seed);
        s.count = TSM_MIN(s.count, 60u);
        play(s);
        for (int64_t faults = up_to(&s, 30); faults > 0; faults--) {
            tsm_stamps *c = &commands[up_to(&s, (int64_t)s.count) - 1];
            uint64_t noise = tsm_test_random(&s.seed) >> (up_to(&s, 60) - 1);
            *(uint64_t *[]){&c->queued, &c->start, &c->end}[faults % 3] ^= noise;
            *(int64_t *[]){&c->before, &c->after, &c->seen}[seed % 3] ^= (int64_t)(noise >> 3) * (faults % 4 == 0);
        }
        tsm_fitter f = fit(s.count);
        for (size_t i = 1; i < f.clock.knots.count; i++) {
            assert_true(f.clock.knots.items[i].device > f.clock.knots.items[i - 1].device);
            assert_true(f.clock.knots.items[i].host >= f.clock.knots.items[i - 1].host);
        }
        assert_in_range(f.round, 1, 8);
        tsm_fitter_free(&f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_truth_is_within_the_uncertainty_and_nothing_runs_before_its_enqueue),
        cmocka_unit_test(a_change_of_rate_gives_few_continuous_pieces),
        cmocka_unit_test(offsets_of_nineteen_digits_lose_nothing),
        cmocka_unit_test(stamps_that_are_all_the_same_hide_the_step_and_so_the_uncertainty),
        cmocka_unit_test(the_step_is_found_even_if_it_is_no_whole_number),
        cmocka_unit_test(wrong_commands_are_counted_and_do_not_move_the_others),
        cmocka_unit_test(a_long_run_of_wrong_commands_cannot_outvote_the_rest),
        cmocka_unit_test(bounds_on_a_perfect_curve_are_thinned_out),
        cmocka_unit_test(a_large_vote_leaves_no_conflict),
        cmocka_unit_test(unusable_queued_stamps_are_left_out),
        cmocka_unit_test(ticks_that_the_driver_scales_wrongly_are_followed),
        cmocka_unit_test(any_stamps_give_a_clock_that_never_runs_backwards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
