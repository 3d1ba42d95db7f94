#include "paje/traces.h"

#define CLASSES "worker,exec_ns,idle_ns,overhead_ns,fetch_ns"
#define ask(columns, command, body, ...) tsm_test_columns(tsm_test_csv(command, paje(body), __VA_ARGS__), columns)
#define breakdown(body) ask(CLASSES, "workers", body, "--time-unit=ns")

#define MACHINE STARPU_TYPES "6 0 p P 0 program\n6 0 m Mn p MEM\n6 0 t T m T0\n6 0 w W t CUDA0\n"

TSM_TEST(states_are_spans_in_seconds_unless_starpu_wrote_them)
{
    const char *plain = ONE_NODE "11 1 a S outer\n11 2 a S inner\n12 2.5 a S\n7 4 a N\n";
    assert_string_equal(ask("name,total_ns", "stats", plain, "--kind=state"), "outer,3000000000\ninner,500000000\n");
    assert_string_equal(ask("name,self_ns", "stats", plain, "--time-unit=us", "--self"), "outer,2500\ninner,500\n");
    assert_string_equal(ask("name,total_ns", "stats", MACHINE "10 1 w WS gemm\n7 3 t T\n", "--kind=state"),
                        "gemm,2000000\n");
    assert_string_equal(
        ask("total_ns", "stats", "# Worker, Memory Node\n" ONE_NODE "10 1 a S x\n7 3 a N\n", "--kind=state"),
        "2000000000\n");
}

TSM_TEST(events_are_instants_and_variables_are_counters)
{
    const char *body = ONE_NODE "8 1 a E go\n8 2 a E 17\n8 3 a E 55c4f0\n13 2 a V 8\n13 1 a V 4\n14 1 a V 1\n";
    assert_string_equal(ask("name,count", "stats", body, "--kind=instant"), "Mark,2\ngo,1\n");
    assert_string_equal(ask("name,track,count,min,max", "counters", body, "--time-unit=s"), "Bytes,a,2,5,8\n");
    assert_string_equal(ask("name,count,min", "counters", body, "--from=1.5s"), "Bytes,1,8\n");
}

TSM_TEST(a_task_written_twice_counts_once_and_keeps_its_fields)
{
    const char *body = MACHINE "10 1 w WS gemm\n18 1 w WS gemm 7 M64\n10 1 w Ctx1 gemm\n7 3 t T\n";
    assert_string_equal(ask("name,count", "stats", body, "--kind=state"), "gemm,1\n");
    const char *json = tsm_test_cli("convert", paje(body), "--format=json", "-o", "-").out;
    tsm_assert_contains(json, "JobId");
    tsm_assert_contains(json, "M64");
    assert_string_equal(ask("track", "spans", body, "--kind=state"), "program/MEM/T0/CUDA0\n");
}

TSM_TEST(the_thread_decides_where_its_worker_is_idle)
{
    /* Worker: fetch 10-20, task 20-50. Thread: overhead 5-20, launching 20-60, asleep from 60. */
    const char *worker = "10 10 w WS Fi\n10 20 w WS gemm\n10 50 w WS I\n",
               *thread = "10 5 t S B\n10 20 t S E\n10 60 t S Sl\n";
    const char *expected = "CUDA0,30,45,15,10\nALL,30,45,15,10\n";
    assert_string_equal(breakdown(tsm_test_printf(MACHINE "%s%s7 100 t T\n", worker, thread)), expected);
    assert_string_equal(breakdown(tsm_test_printf(MACHINE "7 100 t T\n%s%s", thread, worker)), expected);
    assert_string_equal(breakdown(tsm_test_printf(MACHINE "%s%s6 90 v W t CUDA1\n7 100 t T\n", thread, worker)),
                        "CUDA0,30,60,0,10\nCUDA1,0,10,0,0\nALL,30,70,0,10\n");
    assert_string_equal(breakdown(tsm_test_printf(MACHINE "%s7 100 t T\n", thread)),
                        "CUDA0,40,45,15,0\nALL,40,45,15,0\n");
}

TSM_TEST(what_is_pushed_over_a_task_is_overhead)
{
    assert_string_equal(breakdown(MACHINE "10 0 w WS gemm\n11 2 w WS other\n12 5 w WS\n7 10 t T\n"),
                        "CUDA0,7,0,3,0\nALL,7,0,3,0\n");
}

TSM_TEST(starpu_s_state_after_the_end_of_a_thread_is_no_fault)
{
    assert_string_equal(ask("name,count", "stats", MACHINE "10 1 t S Sl\n7 2 t T\n10 3 t S B\n", "--strict"),
                        "Sleeping,1\n");
}

TSM_TEST(windows_cut_the_time_and_drop_stale_states)
{
    const char *body =
        MACHINE "10 5 w WS gemm\n10 30 w WS trsm\n10 70 w WS potrf\n8 20 p pe start_profiling\n"
                "8 25 p pe start_profiling\n8 60 p pe start_profiling\n8 40 p pe stop_profiling\n7 100 t T\n";
    assert_string_equal(breakdown(body), "CUDA0,40,20,0,0\nALL,40,20,0,0\n");
    assert_string_equal(ask("name,total_ns", "stats", body, "--time-unit=ns", "--kind=state"), "potrf,30\ntrsm,10\n");
    assert_string_equal(breakdown(MACHINE "10 5 w WS gemm\n8 20 p pe stop_profiling\n7 100 t T\n"),
                        "CUDA0,15,5,0,0\nALL,15,5,0,0\n");
}

TSM_TEST(workers_have_a_type_and_a_rank)
{
    const char *body =
        STARPU_TYPES "6 0 3_p P 0 3_program\n6 0 m Mn 3_p MEM\n6 0 t T m T0\n6 0 w W t 3_OPENCL0\n7 1 t T\n";
    tsm_assert_contains(tsm_test_csv("workers", paje(body), "--by=type"), "\nOpenCL,");
    tsm_assert_contains(tsm_test_csv("workers", paje(body), "--by=rank"), "\n3,");
}

TSM_TEST(another_runtime_s_containers_are_workers_once_classes_are_given)
{
    const char *body =
        ONE_NODE "1 Z N Other\n10 0 a Z z\n10 1 a Z y\n11 2 a S run\n11 4 a S wait\n12 5 a S\n7 10 a N\n";
    tsm_test_run run = tsm_test_cli("workers", paje(body), "--class=wait=fetch", "--time-unit=ns", "--format=csv");
    assert_string_equal(tsm_test_columns(run.out, CLASSES), "a,7,2,0,1\nALL,7,2,0,1\n");
    tsm_assert_contains(run.err, "1 container has states of several types");
}

TSM_TEST(a_stack_that_a_late_creation_takes_away_is_not_the_activity)
{
    const char *body = ONE_NODE "1 Z N Other\n10 1 a Z z\n10 6 a S x\n7 5 a N\n6 5 a N 0 b\n7 9 a N\n";
    assert_string_equal(ask(CLASSES, "workers", body, "--class=z=fetch", "--time-unit=ns"),
                        "a,0,1,0,4\nb,3,1,0,0\nALL,3,2,0,4\n");
}

TSM_TEST(a_type_that_is_defined_late_is_found_by_a_name_that_is_another_s_alias)
{
    assert_string_equal(ask("name,total_ns", "stats", ONE_NODE "10 1 a V x\n1 Z N V\n7 2 a N\n", "--strict"),
                        "x,1000000000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_are_spans_in_seconds_unless_starpu_wrote_them),
        cmocka_unit_test(events_are_instants_and_variables_are_counters),
        cmocka_unit_test(a_task_written_twice_counts_once_and_keeps_its_fields),
        cmocka_unit_test(the_thread_decides_where_its_worker_is_idle),
        cmocka_unit_test(what_is_pushed_over_a_task_is_overhead),
        cmocka_unit_test(starpu_s_state_after_the_end_of_a_thread_is_no_fault),
        cmocka_unit_test(windows_cut_the_time_and_drop_stale_states),
        cmocka_unit_test(workers_have_a_type_and_a_rank),
        cmocka_unit_test(another_runtime_s_containers_are_workers_once_classes_are_given),
        cmocka_unit_test(a_stack_that_a_late_creation_takes_away_is_not_the_activity),
        cmocka_unit_test(a_type_that_is_defined_late_is_found_by_a_name_that_is_another_s_alias),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
