#include "support/events.h"

/* Zero is at 1000 us. */
static const char *steps(void)
{
    return tsm_test_trace(TSM_MARKER("ProfilerStep#7", 1, 1000, 100) TSM_MARKER("ProfilerStep#8", 1, 1100, 100)
                              TSM_SLICE("work", 1, 1010, 40) TSM_SLICE("work", 2, 1080, 50)
                                  TSM_SLICE("tick", 2, 1150, 0) TSM_EVENT("cpu_op", "elsewhere", 2, 1, 1000, 200, ""));
}

TSM_TEST(totals_are_clipped_and_the_rest_uses_whole_spans)
{
    tsm_assert_rows("count,total_ns,min_ns,max_ns,mean_ns", "2,30000,40000,50000,45000\n", "stats", steps(),
                    "--filter=work", "--from=40us", "--to=0.1ms");
}

TSM_TEST(a_window_holds_its_start_but_not_its_end)
{
    const char *path = steps();
    tsm_assert_rows("name", "tick\n", "stats", path, "--regex=tick|work", "--from=150us");
    tsm_assert_rows("name", "", "stats", path, "--regex=tick|work", "--from=130us", "--to=150us");
}

TSM_TEST(frames_are_steps_by_their_own_numbers)
{
    const char *path = steps();
    tsm_assert_rows("total_ns", "30000\n", "stats", path, "--filter=work", "--frames=8");
    tsm_assert_rows("total_ns", "60000\n", "stats", path, "--filter=work", "--frames=:7");
    tsm_assert_rows("total_ns", "90000\n", "stats", path, "--filter=work", "--frames=7:8", "--rename=#\\d+=");
    tsm_assert_refused(tsm_test_cli("stats", path, "--frames=1:2"), 1, "numbered 7 to 8");
    tsm_assert_refused(tsm_test_cli("stats", tsm_test_trace(TSM_SLICE("a", 1, 0, 1)), "--frames=0"), 1, "has none");
}

TSM_TEST(within_covers_every_thread_of_the_process_and_no_other)
{
    tsm_assert_rows("name,total_ns", "ProfilerStep#8,100000\nwork,30000\ntick,0\n", "stats", steps(), "--within=#8");
    tsm_assert_contains(tsm_test_cli("stats", steps(), "--within=nothing").err, "no span's name matches --within");
}

TSM_TEST(a_pipe_can_be_read_twice)
{
    tsm_test_run run = tsm_test_shell("cat %s | \"$TRACESUM\" stats - --frames 8 --filter work --format csv", steps());
    assert_string_equal(tsm_test_columns(tsm_test_clean_output(run), "total_ns"), "30000\n");
}

TSM_TEST(files_have_a_zero_each_or_share_their_clock)
{
    const char *early = tsm_test_kineto("early.json", TSM_SLICE("a", 1, 500, 10), ",'baseTimeNanoseconds':1000000");
    const char *late = tsm_test_kineto("late.json", TSM_SLICE("b", 1, 100, 10), ",'baseTimeNanoseconds':2000000");
    tsm_assert_rows("name,start_ns", "b,0\na,0\n", "spans", late, early);
    tsm_assert_rows("name,start_ns", "b,600000\na,0\n", "spans", late, early, "--align=clock");
    tsm_assert_rows("name,total_ns", "b,4000\n", "stats", late, early, "--align=clock", "--from=606us");
    tsm_test_run run = tsm_test_shell("cat %s | \"$TRACESUM\" spans - %s --align clock --format csv", late, early);
    assert_string_equal(tsm_test_columns(tsm_test_clean_output(run), "start_ns"), "600000\n0\n");
}

TSM_TEST(spans_are_listed_whole_and_top_keeps_the_longest)
{
    const char *path = steps();
    tsm_assert_rows("kind,name,track,start_ns,duration_ns", "host,work,1/2,80000,50000\n", "spans", path,
                    "--filter=work", "--from=100us");
    tsm_assert_rows("name", "elsewhere\nProfilerStep#7\n", "spans", path, "--top=2");
    tsm_assert_rows("name", "", "spans", path, "--filter=absent");
}

TSM_TEST(top_spans_survive_many_pages)
{
    tsm_buf events = {0};
    for (int i = 0; i < 10000; i++)
        tsm_test_add_slice(&events, "a", 1, i * 20000, i * 7919 % 10000);
    tsm_assert_rows("duration_ns", "9999\n9998\n9997\n", "spans", tsm_test_trace(tsm_test_keep(&events).data),
                    "--top=3");
}

TSM_TEST(within_goes_by_a_kernel_only_if_nothing_else_matches)
{
    const char *path = tsm_test_trace(TSM_MARKER("gemm", 1, 0, 10) TSM_LAUNCH(1, 1, 2, 1)
                                          TSM_KERNEL("gemm_a", 1, 7, 50, 20) TSM_SLICE("wait", 1, 5, 55));
    tsm_assert_rows("name,total_ns", "wait,5000\n", "stats", path, "--within=gemm", "--kind=host");
    tsm_assert_rows("name,total_ns", "wait,10000\n", "stats", path, "--within=gemm_a", "--kind=host");
}

TSM_TEST(a_window_outside_the_trace_is_told)
{
    tsm_test_run run = tsm_test_cli("stats", steps(), "--from=2s", "--strict");
    assert_int_equal(run.exit_code, 0);
    tsm_assert_contains(run.err, "outside the trace, which runs from 0 ns to 200.0 us");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(totals_are_clipped_and_the_rest_uses_whole_spans),
        cmocka_unit_test(a_window_holds_its_start_but_not_its_end),
        cmocka_unit_test(frames_are_steps_by_their_own_numbers),
        cmocka_unit_test(within_covers_every_thread_of_the_process_and_no_other),
        cmocka_unit_test(a_pipe_can_be_read_twice),
        cmocka_unit_test(files_have_a_zero_each_or_share_their_clock),
        cmocka_unit_test(spans_are_listed_whole_and_top_keeps_the_longest),
        cmocka_unit_test(top_spans_survive_many_pages),
        cmocka_unit_test(within_goes_by_a_kernel_only_if_nothing_else_matches),
        cmocka_unit_test(a_window_outside_the_trace_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
