/* The record command: its files, messages and exit statuses. */
#include "record/recorded.h"

/* Runs a line of sh in a new, empty folder, with "$S" as the subject. */
static tsm_test_run in_folder(const char *line)
{
    static int folders;
    const char *folder = tsm_test_path(tsm_test_printf("folder%d", folders++));
    return tsm_test_shell("mkdir '%s' && cd '%s' || exit; S='%s'; %s", folder, folder, SUBJECT, line);
}

TSM_TEST(wrong_usage_is_refused_before_the_program_runs)
{
    tsm_assert_refused(in_folder("\"$TRACESUM\" record -o a.json"), 2, "needs a program");
    tsm_assert_refused(in_folder("\"$TRACESUM\" record echo ran"), 2, "needs a file to write");
    tsm_assert_refused(in_folder("\"$TRACESUM\" record -o a.txt echo ran"), 2, "name it .pftrace");
    tsm_assert_refused(in_folder("\"$TRACESUM\" record -o no/a.json echo ran"), 1, "cannot write no/a.json");
    tsm_assert_refused(in_folder("mkdir a.json; \"$TRACESUM\" record -o a.json echo ran"), 1, "Is a directory");
    tsm_assert_refused(in_folder(": >a.tsrec; chmod 444 a.tsrec; \"$TRACESUM\" record -o a.tsrec echo ran"), 1,
                       "denied");
}

TSM_TEST(a_program_that_cannot_run_leaves_the_old_file)
{
    tsm_test_run run = in_folder("echo old >a.tsrec; \"$TRACESUM\" record -o a.tsrec ./absent; echo $?;"
                                 "\"$TRACESUM\" record -o a.tsrec ./a.tsrec; echo $?; ls; cat a.tsrec");
    assert_string_equal(run.out, "127\n126\na.tsrec\nold\n");
    assert_string_equal(run.err, "tracesum: cannot run ./absent: No such file or directory\n"
                                 "tracesum: cannot run ./a.tsrec: Permission denied\n");
}

TSM_TEST(no_opencl_gives_a_warning_and_no_file)
{
    tsm_test_run run =
        in_folder("echo in | \"$TRACESUM\" record -o a.json sh -c 'cat; echo $0; exit 7' --help; echo $?; ls");
    assert_string_equal(run.out, "in\n--help\n7\n");
    tsm_assert_contains(run.err, "warning: sh made no OpenCL call");
    run = in_folder("\"$TRACESUM\" record -o a.tsrec \"$S\" ranges; ls");
    assert_string_equal(run.out, "a.tsrec\n");
    tsm_assert_contains(run.err, "a.tsrec holds only its ranges");
}

TSM_TEST(other_layers_stay_and_an_outer_recorder_goes)
{
    tsm_test_run run = in_folder("OPENCL_LAYERS=a.so:/x/libtracesum-record.so:b.so \"$TRACESUM\" record -qo a.json sh "
                                 "-c 'echo $OPENCL_LAYERS' | sed 's|/.*/||'");
    assert_string_equal(tsm_test_clean_output(run), "a.so:b.so:libtracesum-record.so\n");
}

TSM_TEST(the_recorder_is_found_where_it_is_installed)
{
    tsm_test_run run =
        in_folder("mkdir -p bin lib/tracesum; cp \"$TRACESUM\" bin; bin/tracesum record -o a.tsrec echo ran;"
                  "cp \"${TRACESUM%/*}/libtracesum-record.so\" lib/tracesum;"
                  "bin/tracesum record -o a.tsrec \"$S\" open one; ls");
    assert_string_equal(run.out, "a.tsrec\nbin\nlib\n");
    tsm_assert_contains(run.err, "record needs libtracesum-record.so");
}

TSM_TEST(a_signal_is_passed_on_and_the_trace_is_still_converted)
{
    tsm_test_run run =
        in_folder("\"$TRACESUM\" record -o a.json.gz \"$S\" open many stop-parent; echo $?; ls;"
                  "\"$TRACESUM\" stats a.json.gz --kind copy --format csv | tail -n +2 | grep -c ',1000,'");
    assert_string_equal(tsm_test_clean_output(run), "143\na.json.gz\n1\n");
}

TSM_TEST(a_kept_recording_takes_a_free_name)
{
    tsm_test_run run = in_folder(
        "echo mine >a.tsrec; \"$TRACESUM\" record --keep-raw -o a.pftrace \"$S\" open one; LC_ALL=C ls; cat a.tsrec");
    assert_string_equal(run.out, "a-2.tsrec\na.pftrace\na.tsrec\nmine\n");
    assert_string_equal(run.err, "tracesum: the raw recording is a-2.tsrec\n");
}

TSM_TEST(a_failed_conversion_keeps_the_recording)
{
    tsm_test_run run =
        in_folder("\"$TRACESUM\" record -o a.json sh -c 'mkdir a.json; exec \"$0\" open one' \"$S\"; echo $?; ls");
    assert_string_equal(run.out, "1\na.json\na.tsrec\n");
    tsm_assert_contains(run.err, "the raw recording is kept as a.tsrec");
}

TSM_TEST(a_raw_output_is_written_through_a_link)
{
    recorded r =
        load(tsm_test_shell(
                 "cd '%s'; echo old >real; ln -s real link.tsrec; \"$TRACESUM\" record -o link.tsrec '%s' open one",
                 tsm_test_path("."), SUBJECT),
             "real");
    tsm_test_clean_output(r.run);
    assert_int_equal(count_commands(&r, TSM_REC_COMPLETE), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_usage_is_refused_before_the_program_runs),
        cmocka_unit_test(a_program_that_cannot_run_leaves_the_old_file),
        cmocka_unit_test(no_opencl_gives_a_warning_and_no_file),
        cmocka_unit_test(other_layers_stay_and_an_outer_recorder_goes),
        cmocka_unit_test(the_recorder_is_found_where_it_is_installed),
        cmocka_unit_test(a_signal_is_passed_on_and_the_trace_is_still_converted),
        cmocka_unit_test(a_kept_recording_takes_a_free_name),
        cmocka_unit_test(a_failed_conversion_keeps_the_recording),
        cmocka_unit_test(a_raw_output_is_written_through_a_link),
    };
    use_pocl();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
