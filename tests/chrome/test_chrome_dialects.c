/* The dialects of GPU profilers, and how each ties work to its launch. */
#include "transcript.h"

#include "support/events.h"

#define NAME(what, pid, tid, name) \
    "{'ph':'M','name':'" what "_name','pid':" #pid ",'tid':" #tid ",'args':{'name':'" name "'}},"
#define PROCESS(pid, name) NAME("process", pid, 0, name)
#define SLICE(name, pid, tid, ts, dur, args) TSM_EVENT("", name, pid, tid, ts, dur, args)
#define POINT(phase, id, pid, tid, ts) \
    "{'ph':'" phase "','cat':'c','id':" #id ",'pid':" #pid ",'tid':" #tid ",'ts':" #ts "},"
#define EXACT(begin, end) "'BeginNs':'" #begin "','EndNs':'" #end "'"
#define DESC(text) "'desc':'" text "'"

static const char *list_of(const char *first, const char *second)
{
    return tsm_test_json("trace.json", tsm_test_printf("[{},%s%s{}]", first, second));
}

static const char *marker_work(const char *path, const char *scope)
{
    return tsm_test_columns(tsm_test_cli("markers", path, scope, "--sort=name", "--format=csv").out,
                            "name,gpu_ops,gpu_sum_ns");
}

static const char v1_names[] = PROCESS(0, "Markers and Ranges") PROCESS(1, "COPY") PROCESS(2, "CPU HIP API")
    PROCESS(8, "GPU2") PROCESS(520, "GPU Barriers2");
/* `ts` is rebased by 5 ms. The first flow leaves a microsecond after its call, as the next call begins and ends. */
static const char v1_events[] = SLICE("range", 0, 7, 9, 5, EXACT(5009100, 5014950))
    SLICE("mark", 0, 7, 30, 0, EXACT(5030000, 5030001)) SLICE("CopyHostToDevice", 1, 0, 42, 2, EXACT(5042000, 5044500))
        SLICE("launch", 2, 7, 10, 4, EXACT(5010600, 5015100)) SLICE("check", 2, 7, 15, 0, EXACT(5015200, 5015300))
            SLICE("CopyRows", 8, 1, 20, 7, EXACT(5020250, 5027999) ",'dev-id':'2','queue-id':'3'")
                SLICE("barrier", 520, 1, 28, 9, EXACT(5028000, 5037000) ",'dev-id':'2','queue-id':'3'")
                    POINT("s", 1, 2, 7, 15) POINT("t", 1, 8, 1, 20);

TSM_TEST(rocprof_v1_has_exact_times_and_one_process_wherever_its_names_come)
{
    for (int late = 0; late < 2; late++) {
        const char *path = late ? list_of(v1_events, v1_names) : list_of(v1_names, v1_events);
        transcript t = transcribe(path, (reading_plan){.needs = TSM_NEED_LINKS, .tracks = true});
        assert_string_equal(t.spans, "marker range 5009100+5850 thread 7\n"
                                     "instant mark 5030000+0 thread 7\n"
                                     "copy/memory CopyHostToDevice 5042000+2500 queue GPU 2/stream 0\n"
                                     "api launch 5010600+4500 thread 7\n"
                                     "api check 5015200+100 thread 7\n"
                                     "kernel CopyRows 5020250+7749 queue GPU 2/stream 3\n"
                                     "device barrier 5028000+9000 queue GPU 2/stream 3\n");
        assert_string_equal(t.others, " 1: 7@5015100 -> 3@5020100\n");
        assert_string_equal(t.facts, "Chrome JSON from rocprof v1, rank -1, base 0, 5009100 to 5044500");
        assert_string_equal(marker_work(path, "--scope=thread"), "range,1,7749\n");
        assert_string_equal(marker_work(path, "--scope=process"), "range,1,7749\n");
        assert_string_equal(tsm_test_columns(tsm_test_cli("gpu", path, "--by=stream", "--format=csv").out,
                                             "device,stream,launch_delay_ns"),
                            "2,3,5150\n2,0,0\n");
    }
}

TSM_TEST(a_lost_record_is_counted_once_though_the_file_is_read_again)
{
    transcript t = transcribe(list_of(SLICE("k", 8, 1, 0, 0, EXACT(0, 0)), v1_names), (reading_plan){.passes = 2});
    assert_string_equal(t.spans, "device k 0+0\n");
    tsm_assert_contains(t.problems, "lost: 1 device operation has time and duration 0");
}

TSM_TEST(rocprof_v2_joins_by_id)
{
    const char *path =
        list_of(PROCESS(1, "CPU") PROCESS(2, "GPU") PROCESS(3, "COPY") PROCESS(4, "HIPBLITKERNELS"),
                SLICE("k", 2, 1, 50, 9, "'cid':2") SLICE("CopyHostToDevice", 3, 1, 5, 20, "'cid':1")
                    SLICE("FillBuffer", 4, 1, 70, 3, "'cid':3") SLICE("hippo", 1, 7, 35, 20, "'cid':0")
                        SLICE("hipMemcpy", 1, 7, 1, 30, "'cid':1") SLICE("hipLaunchKernel", 1, 7, 40, 6, "'cid':2"));
    assert_string_equal(marker_work(path, "--scope=thread"), "hippo,1,9000\n");
    assert_string_equal(tsm_test_columns(tsm_test_cli("gpu", path, "--format=csv").out, "device,compute_ns,memory_ns"),
                        "0,9000,20000\n1,0,3000\n");
}

/* The process has the device's number. A graph launch owns a and b, and a long call lies around a copy's. */
TSM_TEST(rpd_frames_and_graphs_are_not_work)
{
    const char *path =
        list_of(PROCESS(1, "GPU1") NAME("thread", 1, 9, "Hip 9"),
                SLICE("a", 1, 0, 30, 5, DESC("Task")) SLICE("b", 1, 0, 30, 7, DESC("Task"))
                    SLICE("CopyDeviceToHost", 1, 0, 60, 4, DESC("CopyDeviceToHost"))
                        SLICE("Graph 0x1", 1, 0, 30, 7, "'kernels':'2'") SLICE("run", 1, 9, 1, 99, DESC(""))
                            SLICE("one", 1, 9, 9, 12, DESC("one")) SLICE("graph", 1, 9, 10, 10, DESC(""))
                                SLICE("two", 1, 9, 49, 30, DESC("two")) SLICE("copy", 1, 9, 50, 20, DESC("size=4"))
                                    SLICE("one", 1, 0, 29, 8, DESC("UserMarker frame: 2 ops")) POINT("s", 1, 1, 9, 18)
                                        POINT("f", 1, 1, 0, 30) POINT("s", 2, 1, 9, 18) POINT("f", 2, 1, 0, 30)
                                            POINT("s", 3, 1, 9, 60) POINT("f", 3, 1, 0, 60));
    tsm_assert_rows("name,gpu_ops,gpu_sum_ns", "one,2,12000\ntwo,1,4000\n", "markers", path);
    transcript t = transcribe(path, (reading_plan){.needs = TSM_NEED_ARGS | TSM_NEED_LAUNCHES});
    tsm_assert_contains(t.spans, "device Graph 0x1 30000+7000 kernels=text:2\n");
    tsm_assert_contains(t.spans, "device one 29000+8000 desc=text:UserMarker frame: 2 ops\n");
    tsm_assert_contains(t.spans, "kernel b 30000+7000 desc=text:Task\n");
    assert_int_equal(t.restarts, 0);
}

TSM_TEST(one_sign_makes_no_dialect)
{
    static const char *const traces[] = {
        "[" PROCESS(0, "GPU0") SLICE("a", 0, 0, 1, 2, DESC("a")) "]",
        "[{}," PROCESS(0, "GPU") SLICE("a", 0, 0, 1, 2, DESC("KernelExecution")) "]",
        "[{}," PROCESS(0, "GPU0") SLICE("a", 0, 0, 1, 2, "") "]",
        "[" PROCESS(2, "GPU") PROCESS(3, "COPY") SLICE("a", 2, 1, 1, 2, "'cid':1") "]",
        "[" PROCESS(6, "GPU0") SLICE("a", 6, 0, 1, 2, EXACT(5, 6)) "]",
    };
    for (size_t i = 0; i < TSM_COUNT(traces); i++)
        assert_string_equal(read_json(traces[i], 0).spans, "host a 1000+2000\n");
}

TSM_TEST(kineto_s_arguments_place_its_work)
{
    const char *path = tsm_test_trace(TSM_EVENT("kernel", "a", 50, 1, 10, 1, "'device':0,'stream':7")
                                          TSM_EVENT("kernel", "b", 50, 1, 20, 1, "'device':1,'stream':8")
                                              TSM_EVENT("kernel", "c", 60, 7, 30, 1, "'device':0,'stream':7"));
    assert_string_equal(transcribe(path, (reading_plan){.tracks = true}).spans,
                        "kernel a 10000+1000 queue GPU 0/stream 7\n"
                        "kernel b 20000+1000 queue GPU 1/stream 8\nkernel c 30000+1000 queue GPU 60/stream 7\n");
}

TSM_TEST(only_the_correlation_of_the_arguments_themselves_counts)
{
    static const char *const spellings[] = {
        "'inner':{'correlation':9},'correlation':1", "'a\\'correlation':9,'correlation' : 1",
        "'k':'correlation','correlation':'1'", "'correlatioN':9,'list':['correlation'],'correlation':\n1 ",
        "'s':'{','correlation':1"};
    for (size_t i = 0; i < TSM_COUNT(spellings); i++) {
        const char *events = tsm_test_printf(
            TSM_MARKER("m", 1, 0, 9) TSM_LAUNCH(1, 1, 2, 2) TSM_EVENT("kernel", "k", 0, 7, 10, 5, "%s"), spellings[i]);
        tsm_assert_rows("name,gpu_ops", "m,1\n", "markers", tsm_test_trace(events));
    }
}

#define HOST_OF(pid, name, ts) \
    TSM_EVENT("user_annotation", name, pid, pid, ts, 9, "") \
    TSM_EVENT("cuda_runtime", "launch", pid, pid, ts, 2, "'correlation':1")

TSM_TEST(merged_processes_keep_their_ids_apart)
{
    const char *path = tsm_test_trace(HOST_OF(100, "p", 10) TSM_KERNEL("a", 1, 7, 90, 3) HOST_OF(200, "q", 12)
                                          TSM_KERNEL("b", 1, 7, 50, 5));
    tsm_assert_rows("name,gpu_sum_ns", "q,5000\np,3000\n", "markers", path);
    path = tsm_test_trace(HOST_OF(100, "p", 10) HOST_OF(200, "q", 40) TSM_WORK("kernel", "b", 1, 1, 7, 50, 5)
                              TSM_KERNEL("a", 1, 7, 20, 3));
    assert_string_equal(marker_work(path, "--scope=process"), "p,1,3000\nq,1,5000\n");
    tsm_assert_contains(tsm_test_cli("markers", path).err,
                        "2 device operations have a launch id that several processes use");
}

/* Each call has a marker of its own, and each launch's work lasts as many microseconds as the marker's number. */
static const char *random_rpd_trace(uint64_t *seed, tsm_buf *expected)
{
    tsm_buf events = {0};
    int64_t now = 1000000, idle_from = 0;
    for (int i = 10, flow = 0; i < 60; i++) {
        int64_t start = now + 2000, end = start + 3000 + (int64_t)tsm_test_random_below(seed, 9000);
        int ops = (int)tsm_test_random_below(seed, 4);
        now = end + (int64_t)tsm_test_random_below(seed, 500);
        tsm_buf_printf(&events,
                       "{'ph':'X','name':'m%d','pid':5,'tid':5,'ts':%" PRId64 ",'dur':2,'args':{'desc':'m%d'}},", i,
                       start / 1000 - 1, i);
        const char *call =
            "{'ph':'X','name':'%s','pid':5,'tid':5,'ts':%" PRId64 ",'dur':%" PRId64 ",'args':{'desc':''}},";
        tsm_buf_printf(&events, call, ops ? "launch" : "other", start / 1000, (end - start) / 1000);
        tsm_buf_printf(&events, call, "check", now / 1000, (int64_t)0);
        tsm_buf_printf(expected, "m%d,%d,%d\n", i, ops, ops * i * 1000);
        for (idle_from = i % 8 ? idle_from : 0; ops-- > 0; flow++) {
            int64_t begins = (TSM_MAX(idle_from, start) + 1000 + (int64_t)tsm_test_random_below(seed, 9000)) / 1000;
            idle_from = (begins + i) * 1000;
            tsm_buf_printf(&events,
                           "{'ph':'X','name':'k','pid':0,'tid':%d,'ts':%" PRId64 ",'dur':%d,'args':{'desc':'Task'}},"
                           "{'ph':'s','id':%d,'pid':5,'tid':5,'ts':%" PRId64
                           "},{'ph':'f','id':%d,'pid':0,'tid':%d,'ts':%" PRId64 "},",
                           i / 8, begins, i, flow, TSM_MIN(end / 1000 - 2, begins), flow, i / 8, begins);
        }
    }
    return list_of(PROCESS(0, "GPU0"), tsm_test_keep(&events).data);
}

TSM_TEST(flows_in_whole_microseconds_find_their_calls)
{
    for (uint64_t round = 1, seed = 1; round <= 20; round++) {
        tsm_buf expected = {0};
        const char *path = random_rpd_trace(&seed, &expected);
        assert_string_equal(marker_work(path, "--scope=thread"), tsm_test_keep(&expected).data);
    }
}

TSM_TEST(a_script_may_have_rewritten_the_numbers)
{
    const char *path = tsm_test_json(
        "rewritten.json",
        "[{'ph':'X','cat':'user_annotation','name':'m','pid':5,'ts':1,'dur':9},"
        "{'ph':'X','cat':'cuda_runtime','pid':5,'ts':2,'dur':1,'args':{'correlation':12.0}},"
        "{'ph':'X','cat':'kernel','pid':0,'ts':20,'dur':4,'args':{'device':'1','stream':'7','correlation':'12'}}]");
    assert_string_equal(marker_work(path, "--scope=thread"), "m,1,4000\n");
    tsm_assert_rows("device,stream", "1,7\n", "gpu", path, "--by=stream");
}

TSM_TEST(an_id_that_too_many_calls_share_joins_nothing)
{
    tsm_buf json = {0};
    tsm_buf_add_text(&json, "{'ph':'X','cat':'user_annotation','name':'m','pid':0,'ts':1,'dur':9}");
    for (int i = 0; i < 1025; i++)
        tsm_buf_printf(&json, "{'ph':'X','cat':'cuda_runtime','pid':%d,'ts':2,'dur':1,'args':{'correlation':1}}",
                       i % 2);
    tsm_buf_add_text(&json, "{'ph':'X','cat':'kernel','pid':3,'ts':20,'dur':4,'args':{'correlation':1}}");
    tsm_test_run run =
        tsm_test_cli("markers", tsm_test_json("crowded.json", tsm_test_keep(&json).data), "--format=csv");
    assert_string_equal(tsm_test_columns(run.out, "name,gpu_ops"), "m,0\n");
    tsm_assert_contains(run.err, "1 device operation has a launch id that over 1024 calls use");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rocprof_v1_has_exact_times_and_one_process_wherever_its_names_come),
        cmocka_unit_test(a_lost_record_is_counted_once_though_the_file_is_read_again),
        cmocka_unit_test(rocprof_v2_joins_by_id),
        cmocka_unit_test(rpd_frames_and_graphs_are_not_work),
        cmocka_unit_test(one_sign_makes_no_dialect),
        cmocka_unit_test(kineto_s_arguments_place_its_work),
        cmocka_unit_test(only_the_correlation_of_the_arguments_themselves_counts),
        cmocka_unit_test(merged_processes_keep_their_ids_apart),
        cmocka_unit_test(flows_in_whole_microseconds_find_their_calls),
        cmocka_unit_test(a_script_may_have_rewritten_the_numbers),
        cmocka_unit_test(an_id_that_too_many_calls_share_joins_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
