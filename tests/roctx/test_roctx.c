#include "support/support.h"

#define SLICE(pid, name, ts, dur, desc) \
    ",{'pid':'" pid "','tid':'" pid "','name':'" name "','ts':'" ts "','dur':'" dur "','ph':'X','args':{'desc':'" desc \
    "'}}"
#define RANGE(name, ts, dur) SLICE("77", "Marker start: " name, ts, dur, "Marker start: " name)
#define FRAME(name, ts, dur) SLICE("0", "Marker start: " name, ts, dur, "UserMarker frame: 1 ops")
#define KERNEL(name, ts, dur) SLICE("0", name, ts, dur, "KernelExecution")
#define START "[{},{'name':'process_name','ph':'M','pid':'0','args':{'name':'GPU0'}}"

static const char *framed_run(void)
{
    // clang-format off
    return tsm_test_json("framed.json", START
        KERNEL("warm", "950", "40") KERNEL("=tie_b", "1010", "8") KERNEL("tie_a", "1300", "8") KERNEL("_Z1fv", "1400", "3")
        RANGE("load", "1020", "2") RANGE("load", "1030", "6") RANGE("load", "1040", "6")
        RANGE("gpu::gemm", "1000", "4") RANGE("check::gpu::context", "1050", "5")
        FRAME("gpu::gemm", "1009", "9") FRAME("gpu::gemm", "1299", "104") FRAME("load", "1500", "70")
        ",{'pid':'77','tid':'77','name':'Marker start: load','ts':'1600','ph':'i','s':'p'}]");
    // clang-format on
}

static const char *rows_of(tsm_test_run run)
{
    assert_int_equal(run.exit_code, 0);
    return tsm_test_columns(run.out, "name,SUM,MIN,MAX,COUNT,MAX_INDEX,MAX_OCCUR");
}

TSM_TEST(frames_are_taken_at_their_word)
{
    assert_string_equal(rows_of(tsm_test_cli("roctx", "--format=csv", framed_run())),
                        "Marker start: gpu::gemm,113,9,104,2,1,1\n"
                        "Marker start: load,14,2,6,3,1,2\n"
                        "Marker start: check::gpu::context,0,0,0,0,0,0\n");
    const char *table = tsm_test_clean_output(tsm_test_cli("roctx", "--parse", "--debug", "--json-path", framed_run()));
    tsm_assert_contains(table, "with no frame reads 0");
    tsm_assert_contains(table, "\nTOTAL TIME: 127 us\nLONGEST KERNEL: =tie_b, 8 us\n");
}

TSM_TEST(kernels_are_listed_raw_and_longest_first)
{
    assert_string_equal(tsm_test_columns(tsm_test_csv("roctx", "--kernels", framed_run()), "name,duration_us,start_us"),
                        "=tie_b,8,60\ntie_a,8,350\n_Z1fv,3,450\n");
    const char *other =
        tsm_test_json("other.json", START RANGE("a", "1", "1") KERNEL("k", "2", "1.5") KERNEL("j", "5", "1") "]");
    const char *tops = tsm_test_cli("roctx", "--kernels", "--top=1", "--format=csv", framed_run(), other).out;
    assert_string_equal(tsm_test_columns(tops, "name,duration_us"), "=tie_b,8\nk,1.5\n");
}

static const char *host_run(const char *file, const char *length, const char *more)
{
    return tsm_test_json(file, tsm_test_printf(START RANGE("a", "10", "%s") RANGE("a", "50", "1") "%s]", length, more));
}

TSM_TEST(any_number_of_runs_is_averaged)
{
    const char *columns = "name,SUM_avg,MIN_avg,MAX_avg,COUNT";
    const char *a = host_run("a.json", "2", ""), *b = host_run("b.json", "3", ""), *c = host_run("c.json", "9", "");
    tsm_test_run whole = tsm_test_cli("roctx", "--format=csv", a, b, c, host_run("d.json", "5", RANGE("b", "60", "4")));
    assert_string_equal(tsm_test_columns(whole.out, columns), "Marker start: a,5,1,4,2\nMarker start: b,4,4,4,1\n");
    tsm_assert_contains(whole.err, "1 marker is missing from some runs");
    tsm_assert_contains(whole.err, "AVG TOTAL TIME: 6.75 us");
    tsm_assert_contains(whole.err, "d.json: none");
    tsm_test_run fine = tsm_test_cli("roctx", "--format=csv", a, host_run("e.json", "2.5", ""));
    assert_string_equal(tsm_test_columns(fine.out, columns), "Marker start: a,3.25,1,2.25,2\n");
}

static void add_range(tsm_buf *out, const char *name, int start, int length)
{
    tsm_buf_printf(out,
                   ",{'ph':'X','cat':'user_annotation','name':'Marker start: %s','pid':7,'tid':7,'ts':%d,'dur':%d}",
                   name, start, length);
}

/* A launch at `time`, whose kernel runs long after its marker has ended. */
static void add_launch(tsm_buf *out, int time, int length)
{
    tsm_buf_printf(out,
                   ",{'ph':'X','cat':'cuda_runtime','name':'hipLaunchKernel','pid':7,'tid':7,'ts':%d,'dur':1,'args':{'"
                   "correlation':%d}}",
                   time, time);
    tsm_buf_printf(out,
                   ",{'ph':'X','cat':'kernel','name':'k','pid':0,'tid':1,'ts':%d,'dur':%d,'args':{'device':0,'stream':"
                   "1,'correlation':%d}}",
                   1000 * time, length, time);
}

static const char *linked_run(tsm_buf *events)
{
    return tsm_test_json("linked.json", tsm_test_printf("[{}%s]", tsm_test_keep(events).data));
}

TSM_TEST(launches_give_the_true_figures)
{
    tsm_buf events = {0};
    add_range(&events, "gpu::gemm", 30, 5);
    add_range(&events, "gpu::gemm", 10, 9);
    add_range(&events, "check::gpu::context", 20, 3);
    add_range(&events, "loop", 40, 9);
    add_range(&events, "hip::copy", 41, 2);
    add_launch(&events, 11, 40);
    add_launch(&events, 15, 20);
    add_launch(&events, 41, 7);
    tsm_buf_add_text(&events, ",{'ph':'X','cat':'gpu_user_annotation','name':'Marker start: "
                              "gpu::gemm','pid':0,'tid':1,'ts':11000,'dur':4020}");
    tsm_test_run run = tsm_test_cli("roctx", "--format=csv", linked_run(&events));
    assert_string_equal(rows_of(run), "Marker start: gpu::gemm,60,0,60,2,0,1\n"
                                      "Marker start: hip::copy,7,7,7,1,0,1\n"
                                      "Marker start: loop,7,7,7,1,0,1\n"
                                      "Marker start: check::gpu::context,3,3,3,1,0,1\n");
    tsm_assert_contains(run.err, "lie inside others");
    tsm_assert_contains(run.err, "LONGEST KERNEL: k, 40 us");
}

TSM_TEST(figures_match_a_plain_count)
{
    enum { CALLS = 30 };
    for (uint64_t round = 0, seed = 5; round < 10; round++) {
        tsm_buf events = {0};
        int samples[CALLS] = {0}, sum = 0, least = INT32_MAX, largest = 0, ties = 0;
        for (int call = CALLS - 1; call >= 0; call--) {
            add_range(&events, "gpu::op", 10 * call + 10, 10);
            for (int i = (int)tsm_test_random_below(&seed, 3); i >= 0; i--) {
                int length = 1 + (int)tsm_test_random_below(&seed, 3);
                add_launch(&events, 10 * call + 10 + 3 * i, length);
                samples[call] += length;
            }
            sum += samples[call];
            least = TSM_MIN(least, samples[call]);
        }
        for (int call = 0; call < CALLS; call++)
            largest = samples[call] > samples[largest] ? call : largest;
        for (int call = 0; call < CALLS; call++)
            ties += samples[call] == samples[largest];
        assert_string_equal(rows_of(tsm_test_cli("roctx", "--format=csv", linked_run(&events))),
                            tsm_test_printf("Marker start: gpu::op,%d,%d,%d,%d,%d,%d\n", sum, least, samples[largest],
                                            CALLS, largest, ties));
    }
}

TSM_TEST(a_trace_with_no_marker_is_refused)
{
    tsm_assert_refused(tsm_test_cli("roctx", tsm_test_json("bare.json", START KERNEL("k", "1", "1") "]")), 1,
                       "bare.json: it has no 'Marker start:' marker");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_taken_at_their_word), cmocka_unit_test(kernels_are_listed_raw_and_longest_first),
        cmocka_unit_test(any_number_of_runs_is_averaged), cmocka_unit_test(launches_give_the_true_figures),
        cmocka_unit_test(figures_match_a_plain_count),    cmocka_unit_test(a_trace_with_no_marker_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
