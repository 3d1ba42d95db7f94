#include "support/events.h"

#include <stdlib.h>

static const char *two_threads(void)
{
    return tsm_test_trace(TSM_SLICE("Load", 1, 100, 10) TSM_SLICE("Load", 1, 120, 20) TSM_SLICE("Load", 2, 100, 60)
                              TSM_SLICE("solve 1", 1, 150, 5) TSM_SLICE("solve 22", 2, 170, 5)
                                  TSM_MARKER("phase", 3, 100, 100) TSM_THREAD_NAME("Worker", 2));
}

TSM_TEST(every_figure_of_a_row)
{
    /* 10, 20 and 60 us: the deviations from 30 square to 1400, and the root of half of that is 26.458. */
    tsm_assert_rows("kind,name,count,total_ns,share_pct,mean_ns,min_ns,max_ns,stddev_ns,p50_ns,p90_ns",
                    "marker,phase,1,100000,50.0000,100000,100000,100000,0,100000,100000\n"
                    "host,Load,3,90000,45.0000,30000,10000,60000,26458,20000,60000\n",
                    "stats", two_threads(), "--top=2");
}

TSM_TEST(filters_choose_rows_and_shares_cover_only_those)
{
    const char *path = two_threads();
    tsm_assert_rows("name,share_pct", "Load,100.0000\n", "stats", path, "--filter=lOA");
    tsm_assert_rows("name", "solve 22\n", "stats", path, "--regex=\\d{2}$");
    tsm_assert_rows("name", "solve 1\nsolve 22\n", "stats", path, "--kind=host", "--exclude=^L");
    tsm_assert_rows("name,total_ns", "Load,60000\nsolve 22,5000\n", "stats", path, "--track=worker");
    tsm_assert_rows("name", "", "stats", path, "--kind=kernel,copy");
}

TSM_TEST(renames_apply_in_turn_and_before_filters)
{
    const char *path = two_threads();
    tsm_assert_rows("name,count", "job,2\n", "stats", path, "--rename= \\d+=", "--rename=solve=job", "--filter=job");
    tsm_assert_rows("name", "1 solve\n22 solve\n", "stats", path, "--rename=(\\w+) (\\d+)=$2 \\1", "--filter=solve");
    tsm_assert_rows("name,count", "all,5\n", "stats", path, "--rename=.*=all", "--kind=host");
}

TSM_TEST(rows_regroup_and_sort)
{
    const char *path = two_threads();
    tsm_assert_rows("track,total_ns", "1/3,100000\n1/Worker (2),65000\n1/1,35000\n", "stats", path, "--by=track");
    tsm_assert_rows("kind,count", "host,5\nmarker,1\n", "stats", path, "--by=kind");
    tsm_assert_rows("name", "Load\nphase\n", "stats", path, "--sort=count", "--top=2");
    tsm_assert_rows("name", "solve 1\nsolve 22\nLoad\nphase\n", "stats", path, "--sort=total:asc");
}

TSM_TEST(budget_and_truncated_mean)
{
    /* The 75th percentile of 10, 20 and 60 lies between the last two. */
    tsm_assert_rows("over_budget,truncated_mean_ns", "1,15000\n", "stats", two_threads(), "--filter=load",
                    "--budget=20us", "--truncated-mean=75");
}

TSM_TEST(wrong_values_are_wrong_usage)
{
    const char *path = two_threads();
    tsm_assert_refused(tsm_test_cli("stats", path, "--sort=totl_ns"), 2, "did you mean 'total_ns'");
    tsm_assert_refused(tsm_test_cli("stats", path, "--kind=kernal"), 2, "did you mean 'kernel'");
    tsm_assert_refused(tsm_test_cli("stats", path, "--regex=("), 2, "--regex '('");
    tsm_assert_refused(tsm_test_cli("stats", path, "--rename=a=$1"), 2, "no group 1");
    tsm_assert_refused(tsm_test_cli("stats", path, "--percentiles=101"), 2, "from 0 to 100");
    tsm_assert_refused(tsm_test_cli("stats", path, "--from=5"), 2, "with its unit");
    tsm_assert_refused(tsm_test_cli("stats", path, "--from=2s", "--to=1s"), 2, "is not after");
}

TSM_TEST(a_total_that_does_not_fit_is_refused)
{
    const char *path =
        tsm_test_trace(TSM_SLICE("age", 1, 0, 4e15) TSM_SLICE("age", 2, 0, 4e15) TSM_SLICE("age", 3, 0, 4e15));
    tsm_assert_refused(tsm_test_cli("stats", path), 1, "the total of 'age'");
}

TSM_TEST(the_deviation_of_long_close_spans_is_exact)
{
    const char *path = tsm_test_trace(TSM_SLICE("day", 1, 0, 86400000000.001) TSM_SLICE("day", 2, 0, 86400000000.003)
                                          TSM_SLICE("day", 3, 0, 86400000000.005));
    tsm_assert_rows("mean_ns,stddev_ns", "86400000000003,2\n", "stats", path);
}

static int compare_durations(const void *a, const void *b)
{
    return TSM_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

TSM_TEST(percentiles_are_within_one_percent_and_exact_on_request)
{
    enum { COUNT = 2000 };
    static const int ranks[] = {20, 1000, 1500, 1998};
    for (uint64_t round = 0; round < 6; round++) {
        uint64_t seed = round;
        int64_t durations[COUNT];
        tsm_buf halves[2] = {{0}};
        for (int i = 0; i < COUNT; i++) {
            durations[i] = (int64_t)tsm_test_random_below(&seed, 16ull << tsm_test_random_below(&seed, 6 * round + 1));
            tsm_test_add_slice(&halves[i < 100 * (int)round], "work", i, 0, durations[i]);
        }
        qsort(durations, COUNT, sizeof durations[0], compare_durations);
        const char *a = tsm_test_kineto("a.json", tsm_test_keep(&halves[0]).data, "");
        const char *b = tsm_test_kineto("b.json", tsm_test_keep(&halves[1]).data, "");
        const char *rough = tsm_test_csv("stats", a, b, "--percentiles=1,50,75,99.9");
        assert_string_equal(rough, tsm_test_csv("stats", b, a, "--percentiles=1,50,75,99.9"));
        const char *exact = tsm_test_csv("stats", a, b, "--percentiles=1,50,75,99.9", "--exact");
        static const char *const columns[] = {"p1_ns", "p50_ns", "p75_ns", "p99.9_ns"};
        for (size_t i = 0; i < TSM_COUNT(ranks); i++) {
            int64_t right = durations[ranks[i] - 1];
            assert_int_equal(strtoll(tsm_test_columns(exact, columns[i]), NULL, 10), right);
            assert_true(llabs(strtoll(tsm_test_columns(rough, columns[i]), NULL, 10) - right) * 100 <= right);
        }
    }
}

TSM_TEST(letter_case_is_ignored_in_any_alphabet)
{
    const char *path =
        tsm_test_trace(TSM_SLICE("Größe (x)", 1, 0, 3) TSM_SLICE("\xE9 Шаг", 2, 0, 2) TSM_THREAD_NAME("Ωmega", 2));
    tsm_assert_rows("total_ns", "3000\n", "stats", path, "--filter=GRÖßE (", "-q");
    tsm_assert_rows("total_ns", "2000\n", "stats", path, "--filter=шАГ", "-q");
    tsm_assert_rows("total_ns", "2000\n", "stats", path, "--filter=\xE9", "-q");
    tsm_assert_rows("total_ns", "2000\n", "stats", path, "--track=ωMEGA", "-q");
}

TSM_TEST(a_mistyped_column_is_known_without_its_unit)
{
    const char *path = tsm_test_trace(TSM_SLICE("a", 1, 0, 3));
    tsm_assert_refused(tsm_test_cli("stats", path, "--sort=totl"), 2, "did you mean 'total_ns'?");
    tsm_assert_refused(tsm_test_cli("stats", path, "--sort=shrae"), 2, "did you mean 'share_pct'?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_figure_of_a_row),
        cmocka_unit_test(filters_choose_rows_and_shares_cover_only_those),
        cmocka_unit_test(renames_apply_in_turn_and_before_filters),
        cmocka_unit_test(rows_regroup_and_sort),
        cmocka_unit_test(budget_and_truncated_mean),
        cmocka_unit_test(wrong_values_are_wrong_usage),
        cmocka_unit_test(a_total_that_does_not_fit_is_refused),
        cmocka_unit_test(the_deviation_of_long_close_spans_is_exact),
        cmocka_unit_test(percentiles_are_within_one_percent_and_exact_on_request),
        cmocka_unit_test(letter_case_is_ignored_in_any_alphabet),
        cmocka_unit_test(a_mistyped_column_is_known_without_its_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
