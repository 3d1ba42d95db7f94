/* Arm Compute Library's text, in each of its forms. */
#include "support/support.h"

#define LABEL "conv/gemm GWS[8,1,1] LWS[4,1,1] #0"
#define RAW(q, f, s, e) \
    "RAW GPU timestamps:\n[end]" LABEL ": " #e " ns\n[flushed]" LABEL ": " #f " ns\n[queued]" LABEL ": " #q \
    " ns\n[start]" LABEL ": " #s " ns\n"
#define LISTED "Kernel: foo#1\r\nQueued: 0 ns\r\nFlushed: 1 ns\r\nsomething else\nStart: 3 ns\r\nEnd: 10 ns\r\n\r\n"

static void check(const char *log, const char *spans, const char *warning)
{
    tsm_test_run run = tsm_test_cli("spans", tsm_test_file("log.txt", log), "--format=csv");
    assert_int_equal(run.exit_code, 0);
    assert_string_equal(tsm_test_columns(run.out, "kind,name,start_ns,duration_ns"), spans);
    if (warning)
        tsm_assert_contains(run.err, warning);
    else
        assert_string_equal(run.err, "");
}

TSM_TEST(each_sync_counts_once_whatever_repeats_it)
{
    check("[INFO] start\n" RAW(100, 101, 103, 110) LISTED RAW(200, 202, 205, 225) LISTED "Done\n",
          "device,GPU::Queue,0,1\ndevice,GPU::Flush,1,2\nkernel,conv/gemm,3,7\n"
          "device,GPU::Queue,100,2\ndevice,GPU::Flush,102,3\nkernel,conv/gemm,105,20\n",
          NULL);
}

TSM_TEST(the_kernel_list_is_enough)
{
    check(LISTED, "device,GPU::Queue,0,1\ndevice,GPU::Flush,1,2\nkernel,foo,3,7\n", NULL);
}

TSM_TEST(bad_stamps_are_counted)
{
    check(RAW(0, 101, 103, 110) RAW(200, 202, 205, 18446744073709551615),
          "device,GPU::Flush,0,2\nkernel,conv/gemm,2,7\ndevice,GPU::Queue,99,2\ndevice,GPU::Flush,101,3\n",
          "1 kernel has no usable start and end");
    tsm_assert_refused(tsm_test_cli("stats", tsm_test_file("cut.txt", "[end]a #0: 5 ns\n[sta")), 1, "no kernel");
}

TSM_TEST(durations_are_laid_end_to_end_in_order_of_enqueueing)
{
    check("\x1b[0;33m  OpenCLTimer/Iteration-1/a #0:    AVG=1.0000 ms\x1b[0m\n"
          "I/acl: Iteration-0 OpenCLTimer/a #10:    AVG=2.5000 us, STDDEV=1.00 %, MIN=2 us, MAX=3 us, MEDIAN=2.5 us\n"
          "  OpenCLTimer/Iteration-0/b #2:    AVG=1.2340 us\n",
          "kernel,b,0,1234\nkernel,a,1234,2500\nkernel,a,3734,1000000\n", "1 kernel has only its mean");
}

TSM_TEST(benchmark_stamps_come_before_durations)
{
    check("  OpenCLTimer/a #0:    AVG=0.0070 us\n  OpenCLTimestamps/Now OpenCL:    AVG=200 ns\n"
          "  OpenCLTimestamps/[end]a #0:    AVG=110 ns\n  OpenCLTimestamps/[flushed]a #0:    AVG=101 ns\n"
          "  OpenCLTimestamps/[queued]a #0:    AVG=100 ns\n  OpenCLTimestamps/[start]a #0:    AVG=103 ns\n",
          "device,GPU::Queue,0,1\ndevice,GPU::Flush,1,2\nkernel,a,3,7\n", NULL);
}

TSM_TEST(a_decimal_comma_is_read_and_thousands_are_refused)
{
    check("OpenCLTimer/a #0:    AVG=1,2340 us, STDDEV=1,00 %\nOpenCLTimer/b #1:    AVG=1,234 us\n", "kernel,a,0,1234\n",
          "1 kernel has no usable start and end");
}

TSM_TEST(a_carriage_return_ends_a_line)
{
    check(tsm_test_printf("%5000s\rOpenCLTimer/a #0:    AVG=1 us\rOpenCLTimer/b #1:    AVG=2 us\r", "99%"),
          "kernel,a,0,1000\nkernel,b,1000,2000\n", "laid end to end");
}

TSM_TEST(a_line_that_cannot_be_read_is_counted)
{
    check(tsm_test_printf(
              "OpenCLTimer/a #0:    AVG=2 us\n[start] loading\nOpenCLTimer/wrapped GWS[8,\n1,1] #1:    AVG=3 us\n"
              "OpenCLTimer/long%5000s #2:    AVG=4 us\nOpenCLTimer/cut #3:    AVG=5",
              ""),
          "kernel,a,0,2000\n",
          "3 lines of times are cut short, wrapped or too long, and were left out (first at line 3)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sync_counts_once_whatever_repeats_it),
        cmocka_unit_test(the_kernel_list_is_enough),
        cmocka_unit_test(bad_stamps_are_counted),
        cmocka_unit_test(durations_are_laid_end_to_end_in_order_of_enqueueing),
        cmocka_unit_test(benchmark_stamps_come_before_durations),
        cmocka_unit_test(a_decimal_comma_is_read_and_thousands_are_refused),
        cmocka_unit_test(a_carriage_return_ends_a_line),
        cmocka_unit_test(a_line_that_cannot_be_read_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
