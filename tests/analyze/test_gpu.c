#include "support/events.h"

/* Stream 7: a [100,150), b [160,200), c [300,320), d [400,410). Stream 9: nccl [180,260), a copy [250,280).
 * c is launched after b has ended. d is launched early but runs late. The backward thread launches c. */
static const char *training(void)
{
    return tsm_test_trace(TSM_MARKER("ProfilerStep#1", 1, 0, 100) TSM_MARKER("forward", 1, 5, 25) TSM_SLICE(
        "mm", 1, 8, 10) TSM_MARKER("ProfilerStep#2", 1, 200, 100) TSM_LAUNCH(1, 1, 10, 5) TSM_KERNEL("a", 1, 7, 100, 50)
                              TSM_LAUNCH(2, 1, 20, 5) TSM_KERNEL("b", 2, 7, 160, 40) TSM_LAUNCH(3, 2, 270, 5)
                                  TSM_KERNEL("c", 3, 7, 300, 20) TSM_LAUNCH(4, 1, 280, 0) TSM_KERNEL("d", 4, 7, 400, 10)
                                      TSM_LAUNCH(5, 1, 30, 5) TSM_KERNEL("ncclAllReduce", 5, 9, 180, 80)
                                          TSM_LAUNCH(6, 1, 150, 5) TSM_WORK("gpu_memcpy", "Memcpy", 6, 0, 9, 250, 30));
}

TSM_TEST(a_device_s_time_is_unions)
{
    tsm_assert_rows("device,ops,span_ns,busy_ns,idle_ns,compute_ns,comm_ns,memory_ns,comm_overlap_ns",
                    "0,6,310000,200000,110000,120000,80000,30000,20000\n", "gpu", training());
    tsm_assert_rows("ops,span_ns,busy_ns", "2,50000,40000\n", "gpu", training(), "--from=120us", "--to=170us");
    tsm_assert_rows("ops,busy_ns", "1,80000\n", "gpu", training(), "--filter=nccl");
}

TSM_TEST(each_gap_of_a_stream_has_one_cause)
{
    tsm_assert_rows("stream,host_wait_ns,kernel_wait_ns,other_wait_ns,linked_ops,launch_delay_ns",
                    "7,100000,10000,80000,4,365000\n9,0,0,0,2,240000\n", "gpu", training(), "--by=stream");
}

TSM_TEST(work_belongs_to_the_step_that_launched_it)
{
    tsm_assert_rows("step,ops,busy_ns", "1,3,150000\n2,2,30000\n,1,30000\n", "gpu", training(), "--by=step");
}

TSM_TEST(markers_count_their_own_thread_or_the_process)
{
    const char *columns = "name,host_ns,gpu_ops,gpu_sum_ns,gpu_busy_ns,gpu_span_ns";
    tsm_test_run run = tsm_test_cli("markers", training(), "--format=csv");
    assert_string_equal(tsm_test_columns(run.out, columns), "ProfilerStep#1,100000,3,170000,150000,160000\n"
                                                            "forward,25000,2,90000,90000,100000\n"
                                                            "ProfilerStep#2,100000,1,10000,10000,10000\n");
    tsm_assert_contains(run.err, "--scope process");
    tsm_assert_rows(columns, "ProfilerStep#2,100000,2,30000,30000,110000\n", "markers", training(), "--scope=process",
                    "--filter=#2");
    tsm_assert_rows("name,gpu_busy_ns", "mm,50000\n", "markers", training(), "--kind=host");
}

TSM_TEST(a_call_of_no_length_has_its_own_work_and_no_other)
{
    const char *path =
        tsm_test_trace(TSM_LAUNCH(1, 1, 10, 0) TSM_LAUNCH(2, 1, 10, 0)
                           TSM_EVENT("cuda_runtime", "copy", 1, 1, 10, 4, "'correlation':3")
                               TSM_KERNEL("a", 1, 7, 20, 1) TSM_KERNEL("b", 2, 7, 30, 2) TSM_KERNEL("c", 3, 7, 40, 8));
    tsm_assert_rows("name,count,gpu_ops,gpu_sum_ns", "copy,1,1,8000\nlaunch,2,2,3000\n", "markers", path, "--kind=api");
}

TSM_TEST(calls_that_are_known_only_at_the_end_all_count)
{
    tsm_buf events = {0};
    for (int i = 1; i <= 3000; i++)
        tsm_buf_printf(
            &events,
            "{'ph':'X','cat':'Runtime','name':'go','pid':1,'tid':1,'ts':%d,'dur':1,'args':{'correlation':%d}},", 2 * i,
            i);
    tsm_buf_add_text(&events, TSM_KERNEL("k", 1, 7, 20, 3));
    tsm_assert_rows("name,count,gpu_ops", "go,3000,1\n", "markers", tsm_test_trace(tsm_test_keep(&events).data),
                    "--kind=api", "-q");
}

TSM_TEST(within_follows_launches_not_the_clock)
{
    tsm_assert_rows("name,total_ns", "a,50000\nb,40000\n", "stats", training(), "--within=forward",
                    "--kind=kernel,copy");
    tsm_assert_rows("ops,busy_ns", "2,30000\n", "gpu", training(), "--within=#2");
}

TSM_TEST(the_tree_hangs_work_under_its_launch)
{
    tsm_assert_rows("path,count,gpu_ns",
                    "ProfilerStep#1,1,170000\nProfilerStep#1;forward,1,90000\nProfilerStep#1;forward;mm,1,50000\n"
                    "ProfilerStep#1;forward;mm;a,1,50000\nProfilerStep#1;forward;b,1,40000\n"
                    "ProfilerStep#1;ncclAllReduce,1,80000\nProfilerStep#2,1,10000\nProfilerStep#2;d,1,10000\n"
                    "Memcpy,1,30000\nc,1,20000\n",
                    "tree", training(), "--exclude=launch");
    tsm_assert_contains(tsm_test_csv("tree", training()), "ProfilerStep#2;launch;d,");
}

TSM_TEST(what_cannot_be_joined_is_counted_once)
{
    const char *path = tsm_test_trace(TSM_LAUNCH(1, 1, 50, 5) TSM_KERNEL("early", 1, 7, 40, 5) TSM_LAUNCH(2, 1, 60, 5)
                                          TSM_KERNEL("orphan", 9, 7, 70, 5)
                                              TSM_EVENT("cuda_runtime", "sync", 1, 1, 80, 5, "'correlation':3"));
    tsm_test_run run = tsm_test_cli("gpu", path, "--by=stream", "--format=csv", "--strict");
    assert_string_equal(tsm_test_columns(run.out, "ops,linked_ops,ops_before_launch"), "2,1,1\n");
    tsm_assert_contains(run.err, "1 device operation starts before its launch");
    tsm_assert_contains(run.err, "1 device operation has no launch");
    tsm_assert_contains(run.err, "1 launch has no device work");
    tsm_assert_contains(tsm_test_cli("tree", path, "--format=csv").out, "(no launch);orphan,");
    assert_string_equal(tsm_test_columns(tsm_test_cli("tree", path, "--format=csv", "--filter=absent").out, "path"),
                        "");
}

TSM_TEST(a_trace_without_device_work_says_so)
{
    tsm_assert_refused(tsm_test_cli("gpu", tsm_test_trace(TSM_SLICE("a", 1, 0, 1))), 1, "no device work");
}

static const char *overview_of(const char *events)
{
    return tsm_test_csv("overview", tsm_test_trace(events));
}

TSM_TEST(the_overview_names_the_limit_with_its_figure)
{
#define FIRST TSM_LAUNCH(1, 1, 0, 1) TSM_KERNEL("a", 1, 7, 100, 100)
    tsm_assert_contains(overview_of(FIRST), "own work: it computes 100%");
    tsm_assert_contains(overview_of(FIRST TSM_LAUNCH(2, 1, 390, 1) TSM_KERNEL("a", 2, 7, 400, 100)),
                        "the host: the GPU waits for a launch 50%");
    tsm_assert_contains(overview_of(FIRST TSM_LAUNCH(2, 1, 5, 1) TSM_KERNEL("rccl", 2, 8, 150, 350)),
                        "not overlapped: it runs with no compute 75%");
    tsm_assert_contains(overview_of(FIRST TSM_LAUNCH(2, 1, 5, 1) TSM_WORK("gpu_memcpy", "m", 2, 0, 7, 200, 25)),
                        "copies: they run with no kernel 20%");
    tsm_buf graph = {0};
    tsm_buf_add_text(&graph, TSM_LAUNCH(1, 1, 0, 1));
    for (int i = 1; i <= 50; i++)
        tsm_buf_printf(&graph,
                       "{'ph':'X','cat':'kernel','name':'k','pid':0,'tid':7,'ts':%d,'dur':2,'args':{'correlation':1}},",
                       i * 4);
    tsm_assert_contains(overview_of(tsm_test_keep(&graph).data), "many tiny kernels: the GPU is idle between them 49%");
}

TSM_TEST(the_overview_fits_24_lines)
{
    tsm_buf events = {0};
    tsm_buf_add_text(&events, FIRST);
    for (int i = 0; i < 30; i++) {
        tsm_test_add_slice(&events, tsm_test_printf("op%d", i), 1, 2000 + i * 1000, 500);
        tsm_buf_printf(&events, "{'ph':'X','cat':'kernel','name':'k%d','pid':0,'tid':7,'ts':%d,'dur':2},", i,
                       200 + i * 2);
    }
    size_t lines = 0;
    for (const char *at = tsm_test_cli(tsm_test_trace(tsm_test_keep(&events).data)).out; *at; at++)
        lines += *at == '\n';
    assert_int_equal(lines, 24);
}

TSM_TEST(a_gpu_that_is_hardly_used_is_not_the_limit)
{
    tsm_assert_contains(overview_of(FIRST TSM_SLICE("compile", 1, 300, 9700)),
                        "the host: the GPU's work spans only 100.0 us of the 10.00 ms");
}

TSM_TEST(one_long_stall_is_not_blamed_on_tiny_kernels)
{
    tsm_buf events = {0};
    tsm_buf_add_text(&events, FIRST TSM_LAUNCH(2, 1, 9000, 1));
    for (int i = 0; i < 50; i++)
        tsm_buf_printf(&events,
                       "{'ph':'X','cat':'kernel','name':'k','pid':0,'tid':7,'ts':%d,'dur':2,'args':{'correlation':2}},",
                       9902 + i * 4);
    tsm_assert_contains(overview_of(tsm_test_keep(&events).data), "the host: the GPU waits for a launch 97%");
}

TSM_TEST(work_that_is_left_out_is_not_taken_for_idle_time)
{
    assert_null(strstr(tsm_test_csv("overview", training(), "--exclude=nccl"), "limited by"));
    assert_null(strstr(tsm_test_csv("overview", training(), "--within=Step"), "limited by"));
    tsm_assert_contains(tsm_test_csv("overview", training(), "--frames=1:2"), "limited by");
}

TSM_TEST(a_call_that_never_ends_keeps_its_work_in_the_tree)
{
    const char *path = tsm_test_json(
        "unfinished.json",
        "{'schemaVersion':1,'traceEvents':[{'ph':'X','cat':'cpu_op','name':'op','pid':1,'tid':1,'ts':100,'dur':50},"
        "{'ph':'X','cat':'cuda_runtime','name':'launch','pid':1,'tid':1,'ts':110,'args':{'correlation':1}},"
        "{'ph':'X','cat':'kernel','name':'k','pid':0,'tid':7,'ts':200,'dur':5,'args':{'correlation':1}}]}");
    assert_string_equal(tsm_test_columns(tsm_test_csv("tree", "-q", path), "path,gpu_ns"),
                        "op,5000\nop;launch,5000\nop;launch;k,5000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_s_time_is_unions),
        cmocka_unit_test(each_gap_of_a_stream_has_one_cause),
        cmocka_unit_test(work_belongs_to_the_step_that_launched_it),
        cmocka_unit_test(markers_count_their_own_thread_or_the_process),
        cmocka_unit_test(a_call_of_no_length_has_its_own_work_and_no_other),
        cmocka_unit_test(calls_that_are_known_only_at_the_end_all_count),
        cmocka_unit_test(within_follows_launches_not_the_clock),
        cmocka_unit_test(the_tree_hangs_work_under_its_launch),
        cmocka_unit_test(what_cannot_be_joined_is_counted_once),
        cmocka_unit_test(a_trace_without_device_work_says_so),
        cmocka_unit_test(the_overview_names_the_limit_with_its_figure),
        cmocka_unit_test(the_overview_fits_24_lines),
        cmocka_unit_test(a_gpu_that_is_hardly_used_is_not_the_limit),
        cmocka_unit_test(one_long_stall_is_not_blamed_on_tiny_kernels),
        cmocka_unit_test(work_that_is_left_out_is_not_taken_for_idle_time),
        cmocka_unit_test(a_call_that_never_ends_keeps_its_work_in_the_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
