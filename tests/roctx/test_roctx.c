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

TSM_TEST(a_trace_with_no_marker_is_refused)
{
    tsm_assert_refused(tsm_test_cli("roctx", tsm_test_json("bare.json", START KERNEL("k", "1", "1") "]")), 1,
                       "bare.json: it has no 'Marker start:' marker");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_taken_at_their_word),
        cmocka_unit_test(kernels_are_listed_raw_and_longest_first),
        cmocka_unit_test(any_number_of_runs_is_averaged),
        cmocka_unit_test(a_trace_with_no_marker_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
