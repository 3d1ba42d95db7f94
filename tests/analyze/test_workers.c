#include "support/events.h"

#include <tracesum/tracesum.h>

static const char header[] =
    "%EventDef PajeDefineContainerType 1\n% Alias string\n% Type string\n% Name string\n%EndEventDef\n"
    "%EventDef PajeDefineStateType 2\n% Alias string\n% Type string\n% Name string\n%EndEventDef\n"
    "%EventDef PajeCreateContainer 3\n% Time date\n% Alias string\n% Type string\n% Container string\n% Name "
    "string\n%EndEventDef\n"
    "%EventDef PajeSetState 4\n% Time date\n% Container string\n% Type string\n% Value string\n%EndEventDef\n";

/* In ms, for 1000 each. CPU0: 100 scheduling, 600 gemm, 300 asleep. CUDA0_0: 200 fetching, 500 gemm, then idle
 * while its thread spends 100 launching and 200 asleep. */
static const char *starpu(const char *name)
{
    return tsm_test_file(
        name,
        tsm_test_printf(
            "%s%s", header,
            "1 P 0 Program\n1 Mn P \"Memory Node\"\n1 T Mn Thread\n1 W T Worker\n2 S T \"Thread State\"\n2 WS W "
            "\"Worker State\"\n"
            "3 0 p P 0 program\n3 0 mn0 Mn p MEMNODE0\n3 0 t0 T mn0 T0\n3 0 w0 W t0 CPU0\n3 0 t1 T mn0 T1\n3 0 w1 W t1 "
            "CUDA0_0\n"
            "4 0 w0 WS Scheduling\n4 0 w1 WS FetchingInput\n4 100 w0 WS gemm\n4 200 w1 WS gemm\n4 700 w0 WS Sleeping\n"
            "4 700 w1 WS Idle\n4 700 t1 S Executing\n4 800 t1 S Sleeping\n4 1000 w0 WS Sleeping\n"));
}

#define MS "000000"
#define FIGURES "exec_ns,idle_ns,overhead_ns,fetch_ns,total_ns"

TSM_TEST(each_worker_and_then_all)
{
    tsm_assert_rows("worker," FIGURES,
                    "CPU0,600" MS ",300" MS ",100" MS ",0,1000" MS "\n"
                    "CUDA0_0,500" MS ",200" MS ",100" MS ",200" MS ",1000" MS "\n"
                    "ALL,1100" MS ",500" MS ",200" MS ",200" MS ",2000" MS "\n",
                    "workers", starpu("a.trace"));
}

TSM_TEST(rows_regroup_and_all_covers_what_was_chosen)
{
    const char *path = starpu("a.trace");
    tsm_assert_rows("type,exec_ns", "CPU,600" MS "\nCUDA,500" MS "\nALL,1100" MS "\n", "workers", path, "--by=type");
    tsm_assert_rows("rank,total_ns", "0,2000" MS "\nALL,2000" MS "\n", "workers", path, "--by=rank");
    tsm_assert_rows("state,total_ns", "gemm,1100" MS "\nSleeping,500" MS "\nALL,2000" MS "\n", "workers", path,
                    "--by=state", "--top=2");
    tsm_assert_rows("worker,exec_ns,total_ns", "CPU0,50" MS ",150" MS "\nALL,50" MS ",150" MS "\n", "workers", path,
                    "--track=cpu", "--from=650ms", "--to=800ms");
}

TSM_TEST(the_efficiencies_multiply_to_the_parallel_one)
{
    /* 1500 of 2000 are busy; 1200 of those are tasks and scheduling; 1100 of those are tasks. */
    const char *rows = tsm_test_columns(tsm_test_csv("workers", starpu("a.trace"), "--by=rank", "--sequential=990ms"),
                                        "parallel_pct,pipeline_pct,runtime_pct,scheduling_pct,task_pct");
    assert_string_equal(rows, "55.0000,75.0000,80.0000,91.6667,\n49.5000,75.0000,80.0000,91.6667,90.0000\n");
    tsm_assert_contains(tsm_test_csv("overview", starpu("a.trace")), "parallel 55.0% = pipeline 75.0% x runtime 80.0%");
}

TSM_TEST(a_state_can_change_class)
{
    const char *path = starpu("a.trace");
    tsm_assert_rows("idle_ns,overhead_ns,fetch_ns", "300" MS ",0,200" MS "\n300" MS ",0,200" MS "\n", "workers", path,
                    "--track=cuda", "--class=Sleeping=fetch", "--class=FetchingInput=idle", "--class=Executing=idle");
    tsm_assert_contains(tsm_test_cli("workers", path, "--class=Slepping=idle").err, "'Slepping'");
    tsm_assert_refused(tsm_test_cli("workers", path, "--class=gemm=idel"), 2, "did you mean 'idle'");
}

TSM_TEST(a_trace_with_no_workers_says_what_it_has)
{
    const char *mpi = tsm_test_file(
        "mpi.trace",
        tsm_test_printf("%s%s", header,
                        "1 M 0 MPI\n2 S M MPI_STATE\n3 0 r M 0 rank-0\n4 1 r S Wait\n4 3 r S Send\n4 6 r S Wait\n"));
    tsm_assert_refused(tsm_test_cli("workers", mpi), 1, "1 container with states such as 'Wait', 'Send'");
    tsm_assert_rows("worker,exec_ns,idle_ns", "rank-0,4000" MS ",2000" MS "\nALL,4000" MS ",2000" MS "\n", "workers",
                    mpi, "--class=Wait=idle", "--class==exec");
    tsm_assert_refused(tsm_test_cli("workers", tsm_test_trace(TSM_SLICE("a", 1, 0, 1))), 1, "it is Chrome JSON");
}

TSM_TEST(line_is_the_script_s_one_line_a_file)
{
    static const char figures[] = " (exec., idle, ohead, finp):       1100 ( 0.550),         500 ( 0.250),"
                                  "          200 ( 0.100),        200 ( 0.100)  =       2000\n";
    starpu("a.trace");
    starpu("b.trace");
    tsm_test_run run = tsm_test_shell("cd %s && \"$TRACESUM\" workers --line b.trace a.trace", tsm_test_path(""));
    assert_string_equal(tsm_test_clean_output(run),
                        tsm_test_printf("%-57s%s%-57s%s", "b.trace", figures, "a.trace", figures));
}

TSM_TEST(line_refuses_what_it_cannot_do)
{
    const char *path = starpu("a.trace");
    tsm_assert_refused(tsm_test_cli("workers", "--line", "--by=type", path), 2, "--line has one form");
    tsm_assert_refused(tsm_test_cli("workers", "--line", path, "-o", path), 1, "will not be overwritten");
    tsm_assert_refused(tsm_test_cli("workers", "--line", path, "-o", "/dev/full"), 1, "/dev/full");
}

TSM_TEST(a_screen_shows_stacked_bars_and_always_the_total)
{
    const char *path = starpu("a.trace"), *out = tsm_test_path("screen.txt");
    tsm_table *table;
    tsm_writer *writer;
    tsm_error err;
    tsm_write_options screen = {.size = sizeof screen, .width = 80, .max_rows = 1};
    tsm_assert_ok(tsm_workers((tsm_text_list){&path, 1}, NULL, &table, &err), &err);
    tsm_assert_ok(tsm_writer_open(out, &screen, &writer, &err), &err);
    tsm_assert_ok(tsm_writer_add(writer, table, &err), &err);
    tsm_assert_ok(tsm_writer_finish(writer, &err), &err);
    tsm_writer_free(writer);
    tsm_table_free(table);
    const char *text = tsm_test_read(out).data;
    tsm_assert_contains(text, "1.00 s  ###########.....oo\nALL ");
    tsm_assert_contains(text, "# exec  . idle  o overhead  f fetch\n");
    tsm_assert_contains(text, "1 more row");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_worker_and_then_all),
        cmocka_unit_test(rows_regroup_and_all_covers_what_was_chosen),
        cmocka_unit_test(the_efficiencies_multiply_to_the_parallel_one),
        cmocka_unit_test(a_state_can_change_class),
        cmocka_unit_test(a_trace_with_no_workers_says_what_it_has),
        cmocka_unit_test(line_is_the_script_s_one_line_a_file),
        cmocka_unit_test(line_refuses_what_it_cannot_do),
        cmocka_unit_test(a_screen_shows_stacked_bars_and_always_the_total),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
