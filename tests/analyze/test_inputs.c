/* How a question treats several files, folders, and files that are not traces. */
#include "support/events.h"

#include <tracesum/tracesum.h>

#include <sys/stat.h>

static const char *job_folder(void)
{
    mkdir(tsm_test_path("job"), 0700);
    tsm_test_kineto("job/rank10.json", TSM_SLICE("work", 1, 0, 10), ",'distributedInfo':{'rank':10}");
    tsm_test_kineto("job/rank2.json", TSM_SLICE("work", 1, 0, 20), ",'distributedInfo':{'rank':2}");
    tsm_test_file("job/notes.txt", "not a trace\n");
    tsm_test_json("job/settings.json", "{'batch':32}");
    return tsm_test_path("job");
}

TSM_TEST(a_folder_stands_for_its_traces)
{
    tsm_test_run run = tsm_test_cli("stats", job_folder(), "--by=rank", "--format=csv");
    assert_string_equal(tsm_test_columns(run.out, "rank,total_ns"), "2,20000\n10,10000\n");
    tsm_assert_contains(run.err, "2 files that are not traces were passed over");
    tsm_assert_rows("duration_ns", "20000\n10000\n", "spans", job_folder(), "-q");
}

TSM_TEST(a_broken_trace_in_a_folder_is_named_and_left_out)
{
    const char *folder = job_folder();
    tsm_test_run run = tsm_test_shell("gzip < %s/rank2.json | head -c 12 > %s/cut.gz", folder, folder);
    assert_int_equal(run.exit_code, 0);
    run = tsm_test_cli("stats", folder, "--format=csv");
    assert_string_equal(tsm_test_columns(run.out, "count"), "2\n");
    tsm_assert_contains(run.err, "cut.gz");
    tsm_assert_refused(tsm_test_cli("stats", folder, "--strict"), 1, "cut.gz");
}

TSM_TEST(in_a_folder_text_that_quotes_a_trace_is_no_run)
{
    const char *event = "\xEF\xBB\xBF{'traceEvents':[{'ph':'X','name':'a','ts':0,'dur':1}]}\n";
    mkdir(tsm_test_path("noted"), 0700);
    tsm_test_json("noted/rank0", event);
    tsm_test_json("noted/rank1.json", tsm_test_printf("starting\n%s", event));
    const char *notes[] = {tsm_test_json("noted/notes.md", tsm_test_printf("For example:\n%s", event)),
                           tsm_test_json("noted/long.log", tsm_test_printf("%0*d\n%s", 100000, 1, event))};
    assert_string_equal(tsm_test_columns(tsm_test_csv("stats", "-q", tsm_test_path("noted")), "count"), "2\n");
    for (size_t i = 0; i < TSM_COUNT(notes); i++)
        assert_string_equal(tsm_test_columns(tsm_test_csv("stats", "-q", notes[i]), "count"), "1\n");
}

TSM_TEST(what_is_no_trace_gets_one_line)
{
    mkdir(tsm_test_path("bare"), 0700);
    tsm_assert_refused(tsm_test_cli("stats", tsm_test_path("bare")), 1, "holds no trace");
    tsm_assert_refused(tsm_test_cli("stats", tsm_test_file("empty", "")), 1, "empty: the file is empty");
    tsm_assert_refused(tsm_test_cli("stats", tsm_test_file("text", "hello\n")), 1, "text: not a trace");
    tsm_assert_refused(tsm_test_cli("stats", tsm_test_path("absent")), 1, "absent: ");
}

TSM_TEST(a_trace_is_never_overwritten)
{
    const char *folder = job_folder(), *trace = tsm_test_path("job/rank2.json"), *before = tsm_test_read(trace).data;
    tsm_assert_refused(tsm_test_cli("stats", "-q", folder, "-o", trace), 1, "rank2.json");
    tsm_assert_refused(tsm_test_cli("spans", trace, "-o", trace), 1, "rank2.json");
    assert_string_equal(tsm_test_read(trace).data, before);
}

TSM_TEST(a_trace_that_is_no_input_is_spared_too)
{
    const char *input = tsm_test_trace(TSM_SLICE("a", 1, 0, 1)),
               *other = tsm_test_write("other.json", tsm_test_read(input));
    static const char *const commands[] = {"stats", "summarize", "report"};
    for (size_t i = 0; i < TSM_COUNT(commands); i++) {
        tsm_assert_refused(tsm_test_cli(commands[i], "-o", other, input), 1, "other.json: it is a trace");
        for (int run = 0; run < 2; run++)
            tsm_test_clean_output(
                tsm_test_cli(commands[i], "-o", tsm_test_path(tsm_test_printf("%s.json", commands[i])), input));
    }
    assert_string_equal(tsm_test_read(other).data, tsm_test_read(input).data);
    static const char *const copies[] = {"copy.json", "copy.pftrace", "copy.sqlite"};
    for (size_t i = 0; i < 2 * TSM_COUNT(copies); i++)
        tsm_test_clean_output(tsm_test_cli("convert", input, "-o", tsm_test_path(copies[i / 2])));
}

TSM_TEST(an_empty_rank_in_a_folder_is_named)
{
    mkdir(tsm_test_path("died"), 0700);
    tsm_test_kineto("died/0.json", TSM_SLICE("work", 1, 0, 10), "");
    tsm_test_file("died/1.json", "");
    tsm_assert_contains(tsm_test_cli("stats", tsm_test_path("died")).err, "1.json: the file is empty");
    tsm_assert_refused(tsm_test_cli("stats", tsm_test_path("died"), "--strict"), 1, "1.json");
}

TSM_TEST(an_export_of_several_traces_is_not_one_file_s_row)
{
    const char *export = tsm_test_path("job.sqlite");
    tsm_test_clean_output(tsm_test_cli("convert", "-q", job_folder(), "-o", export));
    tsm_assert_refused(tsm_test_cli("stats", export, "--by=rank"), 1, "an export of several traces");
}

TSM_TEST(the_overview_ranks_by_self_time)
{
    const char *path = tsm_test_trace(TSM_SLICE("main", 1, 0, 100) TSM_SLICE("leaf", 1, 10, 80));
    const char *rows = tsm_test_columns(tsm_test_csv("overview", path), "name,total_ns,share_pct,text");
    tsm_assert_contains(rows, "length,,,\"100.0 us; 2 spans, 1 thread\"\nleaf,80000,80.0000,\nmain,20000,20.0000,\n");
}

static bool refuse(void *context, const char *path, uint64_t done, uint64_t total)
{
    (void)context, (void)path, (void)done, (void)total;
    return false;
}

TSM_TEST(the_library_checks_the_options_size_and_can_be_stopped)
{
    const char *path = tsm_test_trace(TSM_SLICE("work", 1, 0, 10));
    tsm_text_list paths = {&path, 1};
    tsm_table *table = NULL;
    tsm_error err;
    struct {
        tsm_options known;
        size_t from_a_later_release;
    } newer = {{.size = sizeof newer}, 0};
    tsm_assert_ok(tsm_stats(paths, &newer.known, &table, &err), &err);
    assert_int_equal(tsm_table_row_count(table), 1);
    tsm_table_free(table);
    newer.from_a_later_release = 1;
    assert_int_equal(tsm_stats(paths, &newer.known, &table, &err), TSM_USAGE);
    assert_int_equal(tsm_stats(paths, &(tsm_options){0}, &table, &err), TSM_USAGE);
    tsm_options stopping = {.size = sizeof stopping, .on_progress = refuse};
    assert_int_equal(tsm_stats(paths, &stopping, &table, &err), TSM_STOPPED);
}

TSM_TEST(a_converted_copy_in_a_folder_is_suspected)
{
    mkdir(tsm_test_path("copies"), 0700);
    const char *original = tsm_test_kineto("copies/a.json", TSM_SLICE("work", 1, 5, 10), "");
    const char *copy = tsm_test_path("copies/a.pftrace");
    tsm_test_kineto("copies/b.json", TSM_SLICE("work", 1, 9, 10), "");
    tsm_assert_rows("count", "2\n", "stats", tsm_test_path("copies"));
    tsm_test_clean_output(tsm_test_cli("convert", original, "-o", copy));
    tsm_assert_contains(tsm_test_cli("stats", tsm_test_path("copies")).err,
                        tsm_test_printf("%s and %s are exactly as long", original, copy));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_stands_for_its_traces),
        cmocka_unit_test(a_broken_trace_in_a_folder_is_named_and_left_out),
        cmocka_unit_test(in_a_folder_text_that_quotes_a_trace_is_no_run),
        cmocka_unit_test(what_is_no_trace_gets_one_line),
        cmocka_unit_test(a_trace_is_never_overwritten),
        cmocka_unit_test(a_trace_that_is_no_input_is_spared_too),
        cmocka_unit_test(an_empty_rank_in_a_folder_is_named),
        cmocka_unit_test(an_export_of_several_traces_is_not_one_file_s_row),
        cmocka_unit_test(the_overview_ranks_by_self_time),
        cmocka_unit_test(the_library_checks_the_options_size_and_can_be_stopped),
        cmocka_unit_test(a_converted_copy_in_a_folder_is_suspected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
