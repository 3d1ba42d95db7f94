#include "support/events.h"

#include <sys/stat.h>

static const char *before(void)
{
    return tsm_test_kineto("before.json",
                           TSM_SLICE("main", 1, 0, 1000) TSM_SLICE("query", 1, 0, 100) TSM_SLICE("query", 1, 100, 100)
                               TSM_SLICE("cache", 1, 300, 50) TSM_SLICE("tiny", 1, 400, 1),
                           "");
}

static const char *after(void)
{
    return tsm_test_kineto("after.json",
                           TSM_SLICE("main", 1, 0, 1010) TSM_SLICE("query", 1, 0, 260) TSM_SLICE("audit", 1, 300, 30)
                               TSM_SLICE("tiny", 1, 400, 2),
                           "");
}

#define assert_diff(columns, expected, ...) tsm_assert_rows(columns, expected, "diff", "-q", __VA_ARGS__)

TSM_TEST(one_run_a_side_goes_by_the_thresholds)
{
    assert_diff("name,base_count,new_count,base_ns,new_ns,delta_ns,delta_pct,p_value,verdict",
                "query,2,1,200000,260000,60000,30.0000,,slower\ncache,1,0,50000,0,-50000,-100.0000,,gone\n"
                "audit,0,1,0,30000,30000,,,new\nmain,1,1,1000000,1010000,10000,1.0000,,same\ntiny,1,1,1000,2000,1000,"
                "100.0000,,slower\n",
                before(), after());
    assert_diff("name", "query\ncache\naudit\nmain\n", before(), after(), "--changed", "--min-delta=1us",
                "--min-change=0.5%");
    tsm_assert_contains(tsm_test_cli("diff", before(), after()).out, "the thresholds alone decide");
}

TSM_TEST(each_metric)
{
    assert_diff("base_ns,new_ns", "100000,260000\n", before(), after(), "--metric=mean", "--filter=query");
    assert_diff("base_ns,new_ns", "100000,260000\n", before(), after(), "--metric=p99", "--filter=query");
    assert_diff("base_ns,new_ns,verdict", "2,1,faster\n", before(), after(), "--metric=count", "--filter=query");
    assert_diff("base_ns,new_ns", "749000,718000\n", before(), after(), "--metric=self", "--filter=main");
}

TSM_TEST(the_gate_sees_rows_that_are_not_shown)
{
    assert_int_equal(tsm_test_cli("diff", before(), after(), "--fail-above=50%", "--top=1").exit_code, 3);
    assert_int_equal(tsm_test_cli("diff", before(), after(), "--fail-above=100%").exit_code, 0);
    assert_int_equal(tsm_test_cli("diff", before(), after(), "--fail-on-new").exit_code, 3);
    assert_int_equal(tsm_test_cli("diff", before(), before(), "--fail-above=0", "--fail-on-new").exit_code, 0);
}

TSM_TEST(device_time_compares_operators_whose_kernels_differ)
{
    const char *one = tsm_test_kineto("one.json",
                                      TSM_MARKER("ProfilerStep#1", 1, 0, 50) TSM_SLICE("mm", 1, 0, 10)
                                          TSM_LAUNCH(1, 1, 1, 1) TSM_KERNEL("cutlass", 1, 7, 20, 30),
                                      "");
    const char *two =
        tsm_test_kineto("two.json",
                        TSM_MARKER("ProfilerStep#1", 1, 0, 50) TSM_MARKER("ProfilerStep#2", 1, 50, 50)
                            TSM_SLICE("mm", 1, 0, 10) TSM_LAUNCH(1, 1, 1, 1) TSM_KERNEL("Cijk", 1, 7, 20, 40),
                        "");
    assert_diff("kind,name,new_ns,verdict",
                "marker,ProfilerStep#1,40000,slower\ngpu,device busy,40000,slower\nhost,mm,40000,slower\n", one, two,
                "--metric=gpu");
    assert_diff("name,base_ns,new_ns", "mm,30000,20000\n", one, two, "--metric=gpu", "--per=step", "--filter=mm");
}

static const char *runs(const char *folder, int count, int first_length)
{
    mkdir(tsm_test_path(folder), 0700);
    for (int run = 0; run < count; run++) {
        tsm_buf events = {0};
        tsm_test_add_slice(&events, "work", 1, 0, first_length + run);
        tsm_test_kineto(tsm_test_printf("%s/%d.json", folder, run), tsm_test_keep(&events).data, "");
    }
    return tsm_test_path(folder);
}

TSM_TEST(several_runs_show_medians_and_are_tested)
{
    /* Five above five happens in 2 of 252 orders. The interval is the third difference from each end: 97 and 103. */
    const char *rows = tsm_test_csv("diff", "-q", runs("base", 5, 998), "--vs", runs("new", 5, 1098));
    assert_string_equal(tsm_test_columns(rows, "base_ns,new_ns,verdict,low_pct,high_pct"),
                        "1000,1100,slower,9.7000,10.3000\n");
    tsm_assert_contains(tsm_test_columns(rows, "p_value"), "0.0079365");
}

TSM_TEST(too_few_runs_say_how_many_are_needed)
{
    tsm_test_run run =
        tsm_test_cli("diff", runs("few", 3, 1000), runs("few-new", 3, 2000), "--fail-above=5%", "--format=csv");
    assert_string_equal(tsm_test_columns(run.out, "verdict"), "unknown\n");
    tsm_assert_contains(run.err, "needs 4 runs a side");
    assert_int_equal(run.exit_code, 0);
}

TSM_TEST(what_cannot_be_compared_is_refused)
{
    tsm_assert_refused(tsm_test_cli("diff", before(), after(), "--filter=absent"), 1, "nothing to compare");
    tsm_assert_refused(tsm_test_cli("diff", before(), after(), "--per=frame"), 1, "--per needs frames");
    tsm_assert_refused(tsm_test_cli("diff", before(), after(), "--metric=gpu"), 1, "needs device work");
    tsm_assert_refused(tsm_test_cli("diff", before()), 2, "--vs");
    tsm_assert_refused(tsm_test_cli("diff", before(), after(), "--fail-above=lots"), 2, "takes a percentage");
    tsm_assert_refused(tsm_test_cli("diff", before(), "--vs", after(), "-o", after()), 1, "will not be overwritten");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_run_a_side_goes_by_the_thresholds),
        cmocka_unit_test(each_metric),
        cmocka_unit_test(the_gate_sees_rows_that_are_not_shown),
        cmocka_unit_test(device_time_compares_operators_whose_kernels_differ),
        cmocka_unit_test(several_runs_show_medians_and_are_tested),
        cmocka_unit_test(too_few_runs_say_how_many_are_needed),
        cmocka_unit_test(what_cannot_be_compared_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
