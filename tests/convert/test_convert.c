#include "support/events.h"
#include "support/tracy_samples.h"

#include <unistd.h>

static const char *const formats[] = {"out.json", "out.pftrace", "out.json.gz", "out.pftrace.zst"};

static const char *everything(void)
{
    return tsm_test_trace(
        TSM_THREAD_NAME("main", 1) TSM_MARKER("ProfilerStep#3", 1, 1000, 100)
            TSM_EVENT("work", "mm \\\"q\\\"", 1, 1, 1005.001, 20.002,
                      "'n':-3,'r':0.5,'s':'x','b':true,'a':[1,{'k':2}],'detail':'why'") TSM_LAUNCH(8, 1, 1010, 5)
                TSM_KERNEL("a", 8, 7, 1100, 50)
                    TSM_KERNEL("b", 8, 7, 1120,
                               50) "{'ph':'s','cat':'ac2g','name':'go','id':8,'pid':1,'tid':1,'ts':1010},"
                                   "{'ph':'f','cat':'ac2g','name':'go','id':8,'pid':0,'tid':7,'ts':1120,'bp':'e'},"
                                   "{'ph':'b','cat':'net','name':'fetch','id':1,'pid':1,'tid':1,'ts':1050},"
                                   "{'ph':'e','cat':'net','name':'fetch','id':1,'pid':1,'tid':1,'ts':1300},"
                                   "{'ph':'i','name':'mark','pid':1,'tid':1,'ts':1020},"
                                   "{'ph':'C','name':'heap','pid':1,'ts':1001,'args':{'value':2.5}},");
}

static const char *converted(const char *from, const char *name)
{
    tsm_test_clean_output(tsm_test_cli("convert", from, "-o", tsm_test_path(name)));
    return tsm_test_path(name);
}

TSM_TEST(every_question_has_the_same_answer_afterwards)
{
    static const char *const questions[][3] = {{"stats", "--self", "kind,name,count,total_ns,self_ns"},
                                               {"spans", "--sort=name", "name,start_ns,duration_ns,text"},
                                               {"spans", "--links", "start_ns,duration_ns"},
                                               {"tree", "--frames=3", "path,total_ns"},
                                               {"markers", "-q", "name,gpu_ops,gpu_busy_ns"},
                                               {"gpu", "--by=stream", "device,stream,ops,busy_ns,launch_delay_ns"},
                                               {"counters", "-q", "name,mean"}};
    const char *original = everything();
    for (size_t f = 0; f < TSM_COUNT(formats); f++) {
        const char *copy = converted(original, formats[f]);
        for (size_t q = 0; q < TSM_COUNT(questions); q++) {
            const char *before =
                tsm_test_columns(tsm_test_csv(questions[q][0], questions[q][1], original), questions[q][2]);
            assert_string_not_equal(before, "");
            tsm_assert_rows(questions[q][2], before, questions[q][0], questions[q][1], copy);
        }
    }
}

TSM_TEST(arguments_keep_their_types_through_perfetto)
{
    const char *back = tsm_test_read(converted(converted(everything(), "out.pftrace"), "back.json")).data;
    tsm_assert_contains(back,
                        "\"args\":{\"n\":-3,\"r\":0.5,\"s\":\"x\",\"b\":true,\"a\":[1,{\"k\":2}],\"detail\":\"why\"}");
}

TSM_TEST(a_lost_record_is_not_written_before_zero)
{
    const char *path = tsm_test_trace(TSM_KERNEL("lost", 1, 7, 0, 0) TSM_KERNEL("k", 2, 7, 500.5, 3));
    for (size_t f = 0; f < 2; f++) {
        tsm_test_clean_output(tsm_test_cli("convert", "-q", path, "-o", tsm_test_path(formats[f])));
        tsm_assert_rows("name,start_ns,duration_ns", "k,0,3000\nlost,0,0\n", "spans", tsm_test_path(formats[f]),
                        "--sort=name");
    }
}

TSM_TEST(a_window_cuts_and_clips)
{
    for (size_t f = 0; f < 2; f++) {
        const char *cut = tsm_test_path(formats[f]);
        tsm_test_clean_output(tsm_test_cli("convert", everything(), "--from=90us", "--to=110us", "-o", cut));
        tsm_assert_rows("name,total_ns", "fetch,20000\nProfilerStep#3,10000\na,10000\n", "stats", cut);
        tsm_test_clean_output(tsm_test_cli("convert", everything(), "--filter=absent", "-o", cut));
        tsm_assert_rows("name", "", "stats", cut);
    }
}

TSM_TEST(merged_traces_keep_their_processes_and_launches_apart)
{
    const char *a =
        tsm_test_kineto("a.json", TSM_MARKER("A", 1, 0, 10) TSM_LAUNCH(1, 1, 1, 1) TSM_KERNEL("k", 1, 7, 20, 3), "");
    const char *b =
        tsm_test_kineto("b.json", TSM_MARKER("B", 1, 0, 10) TSM_LAUNCH(1, 1, 1, 1) TSM_KERNEL("k", 1, 7, 20, 5), "");
    for (size_t f = 0; f < 2; f++) {
        tsm_test_clean_output(tsm_test_cli("convert", a, b, "-o", tsm_test_path(formats[f])));
        tsm_assert_rows("name,gpu_sum_ns", "B,5000\nA,3000\n", "markers", tsm_test_path(formats[f]));
        tsm_assert_rows("ops,busy_ns", "1,5000\n1,3000\n", "gpu", tsm_test_path(formats[f]));
    }
}

TSM_TEST(a_device_with_a_process_s_number_stays_one_device)
{
    const char *path = tsm_test_trace(TSM_EVENT("cpu_op", "op", 0, 1, 0, 5, "") TSM_EVENT(
        "gpu_user_annotation", "m", 0, 7, 9, 5, "") TSM_KERNEL("k", 1, 7, 10, 3));
    tsm_assert_rows("track,count", "GPU 0/stream 7,2\n", "stats", converted(path, "out.json"), "--by=track",
                    "--kind=kernel,device");
}

/* To other readers the lanes are threads, so nothing is left to cross. */
static const char *as_a_viewer_sees(const char *json)
{
    char *text = (char *)tsm_test_read(json).data;
    for (char *at = text; (at = strstr(at, "\"lane:"));)
        at[1] = '_';
    return tsm_test_write("viewed.json", tsm_str_of(text));
}

TSM_TEST(a_marker_in_another_lane_keeps_its_work)
{
    const char *path = tsm_test_trace(TSM_SLICE("enter", 1, 0, 5) TSM_MARKER("step", 1, 2, 50) TSM_LAUNCH(1, 1, 10, 1)
                                          TSM_KERNEL("k", 1, 7, 20, 3));
    for (size_t f = 0; f < 2; f++) {
        tsm_test_clean_output(tsm_test_cli("convert", "-q", path, "-o", tsm_test_path(formats[f])));
        tsm_assert_rows("name,gpu_sum_ns", "step,3000\n", "markers", tsm_test_path(formats[f]));
    }
}

TSM_TEST(a_converted_trace_is_not_read_in_its_source_s_dialect)
{
    const char *path = tsm_test_trace(
        "{'ph':'M','name':'process_name','pid':2,'args':{'name':'GPU2'}}," TSM_EVENT("", "k", 2, 0, 5, 3,
                                                                                     "'desc':'KernelExecution'")
            TSM_EVENT("", "hipFree", 9, 9, 1, 2,
                      "'desc':''") "{'ph':'M','name':'thread_name','pid':9,'tid':9,'args':{'name':'Hip 9'}},"
                                   "{'ph':'C','name':'depth','pid':2,'ts':1,'args':{'value':1}},");
    tsm_assert_rows("device,busy_ns", "2,3000\n", "gpu", "-q", path);
    tsm_assert_rows("device,busy_ns", "2,3000\n", "gpu", "-q", converted(path, "out.json"));
}

TSM_TEST(nested_gpu_zones_still_count_once)
{
    const char *capture = tsm_capture_file(tsm_capture_tour(TSM_CAPTURE_NEWEST), "tour.tracy");
    const char *before = tsm_test_columns(tsm_test_csv("gpu", "-q", capture), "ops,busy_ns");
    for (size_t f = 0; f < 2; f++) {
        tsm_test_clean_output(tsm_test_cli("convert", "-q", capture, "-o", tsm_test_path(formats[f])));
        tsm_assert_rows("ops,busy_ns", before, "gpu", "-q", tsm_test_path(formats[f]));
    }
}

TSM_TEST(random_overlapping_spans_keep_their_lengths)
{
    for (uint64_t round = 0; round < 5; round++) {
        uint64_t seed = round;
        tsm_buf events = {0};
        for (int i = 0; i < 300; i++)
            tsm_test_add_slice(&events, tsm_test_printf("s%d", i), 1, (int64_t)tsm_test_random_below(&seed, 200),
                               (int64_t)tsm_test_random_below(&seed, 2 + round * 100));
        const char *path = tsm_test_trace(tsm_test_keep(&events).data), *columns = "name,start_ns,duration_ns";
        const char *before = tsm_test_columns(tsm_test_csv("spans", path, "--sort=name"), columns);
        for (size_t f = 0; f < 2; f++) {
            tsm_test_clean_output(tsm_test_cli("convert", "-q", path, "-o", tsm_test_path(formats[f])));
            tsm_assert_rows(columns, before, "spans", tsm_test_path(formats[f]), "--sort=name");
        }
        tsm_test_clean_output(tsm_test_cli("tree", as_a_viewer_sees(tsm_test_path(formats[0]))));
    }
}

TSM_TEST(what_a_format_cannot_hold_is_reported)
{
    const char *capture = tsm_capture_file(tsm_capture_tour(TSM_CAPTURE_NEWEST), "tour.tracy");
    tsm_assert_contains(tsm_test_cli("convert", capture, "-o", tsm_test_path("tour.json")).err,
                        "written as plain slices");
    const char *loose = tsm_test_trace(TSM_SLICE("a", 1, 0, 5) "{'ph':'s','name':'f','id':1,'pid':1,'tid':1,'ts':1},"
                                                               "{'ph':'f','name':'f','id':1,'pid':1,'tid':2,'ts':2},");
    const char *out = tsm_test_path("loose.pftrace");
    tsm_assert_refused(tsm_test_cli("convert", loose, "--strict", "-o", out), 1, "1 arrow has no span at one end");
    assert_int_equal(access(out, F_OK), -1);
}

TSM_TEST(folded_stacks_weigh_self_time_or_device_time)
{
    const char *path = tsm_test_trace(TSM_SLICE("a;b", 1, 0, 10) TSM_LAUNCH(1, 1, 1, 2) TSM_KERNEL("k", 1, 7, 20, 3));
    tsm_test_run run = tsm_test_cli("convert", path, "-o", "-", "--format=folded");
    assert_string_equal(run.out, "a:b 8000\na:b;launch 2000\n");
    tsm_assert_contains(run.err, "--metric gpu");
    assert_string_equal(
        tsm_test_clean_output(tsm_test_cli("convert", path, "-o", "-", "--format=folded", "--metric=gpu")),
        "a:b;launch;k 3000\n");
}

TSM_TEST(wrong_outputs_are_refused)
{
    const char *path = everything(), *before = tsm_test_read(path).data;
    tsm_assert_refused(tsm_test_cli("convert", path), 2, "needs -o");
    tsm_assert_refused(tsm_test_cli("convert", path, "-o", tsm_test_path("x.txt")), 2, "name it .pftrace");
    tsm_assert_refused(tsm_test_cli("convert", path, "-o", path), 1, "will not be overwritten");
    tsm_assert_refused(tsm_test_cli("convert", path, "-o", "/dev/full", "--format=json"), 1, "/dev/full");
    assert_string_equal(tsm_test_read(path).data, before);
}

TSM_TEST(a_rename_that_changes_what_a_name_means_is_told)
{
    const char *path =
        tsm_test_trace(TSM_MARKER("ProfilerStep#3", 1, 0, 9) TSM_LAUNCH(8, 1, 1, 1) TSM_KERNEL("ncclSum", 8, 7, 3, 5));
    const char *out = tsm_test_path("renamed.json");
    tsm_test_clean_output(tsm_test_cli("convert", path, "--rename=Sum=", "-o", out));
    tsm_assert_contains(tsm_test_cli("convert", path, "--rename=nccl|#3=", "-o", out).err,
                        "2 names were changed so that");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_question_has_the_same_answer_afterwards),
        cmocka_unit_test(arguments_keep_their_types_through_perfetto),
        cmocka_unit_test(a_lost_record_is_not_written_before_zero),
        cmocka_unit_test(a_window_cuts_and_clips),
        cmocka_unit_test(merged_traces_keep_their_processes_and_launches_apart),
        cmocka_unit_test(a_device_with_a_process_s_number_stays_one_device),
        cmocka_unit_test(a_marker_in_another_lane_keeps_its_work),
        cmocka_unit_test(a_converted_trace_is_not_read_in_its_source_s_dialect),
        cmocka_unit_test(nested_gpu_zones_still_count_once),
        cmocka_unit_test(random_overlapping_spans_keep_their_lengths),
        cmocka_unit_test(what_a_format_cannot_hold_is_reported),
        cmocka_unit_test(folded_stacks_weigh_self_time_or_device_time),
        cmocka_unit_test(wrong_outputs_are_refused),
        cmocka_unit_test(a_rename_that_changes_what_a_name_means_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
