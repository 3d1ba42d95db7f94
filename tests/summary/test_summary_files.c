#include "job.h"

#include "summary/container.h"

#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static const char *two_ranks(void)
{
    return summarize("two.tsum", PATHS(write_rank("0.json", 0, 2, 1), write_rank("1.json", 1, 2, 2)), PLAIN);
}

static const char *small_trace(const char *name)
{
    return tsm_test_kineto(name, TSM_MARKER("step", 1, 0, 50) TSM_LAUNCH(1, 1, 5, 1) TSM_KERNEL("k", 1, 7, 10, 20), "");
}

static tsm_status ask(tsm_status (*question)(tsm_text_list, const tsm_options *, tsm_table **, tsm_error *),
                      const char *path)
{
    tsm_table *table = NULL;
    tsm_error err;
    tsm_status status = question(PATHS(path), &(tsm_options){.size = sizeof(tsm_options), .threads = 1}, &table, &err);
    tsm_table_free(table);
    return status;
}

/* Never regenerate this file: it stands for those that users keep. In each of two ranks, step 1 is [0, 1000) us and
 * holds 300 ticks of 1 us, a gemm at [10, 110 + 50 * rank) and an all-reduce from 100 + 50 * rank to 200. */
TSM_TEST(version_1_keeps_its_figures)
{
    const char *kept = "data/job-v1.tsum";
    tsm_assert_rows("kind,name,count,total_ns,min_ns,max_ns,p50_ns,self_ns",
                    "marker,ProfilerStep#1,2,2000000,1000000,1000000,1000000,1396000\n"
                    "host,tick,600,600000,1000,1000,1000,600000\n"
                    "kernel,gemm,2,250000,100000,150000,100000,250000\n"
                    "kernel,ncclKernel,2,150000,50000,100000,50000,150000\n"
                    "api,launch,4,4000,1000,1000,1000,4000\n",
                    "stats", "--self", kept);
    tsm_assert_rows("step,ops,busy_ns,compute_ns,comm_ns,comm_overlap_ns,file",
                    "1,2,190000,100000,100000,10000,0.json\n1,2,190000,150000,50000,10000,1.json\n", "gpu", "--by=step",
                    kept);
    tsm_assert_rows("stream,busy_ns", "7,150000\n7,100000\n8,100000\n8,50000\n", "gpu", "--by=stream", kept);
    tsm_assert_rows("host_ns,gpu_ops,gpu_sum_ns,gpu_busy_ns", "1000000,2,200000,190000\n1000000,2,200000,190000\n",
                    "markers", kept);
    tsm_assert_rows("name,transfer_ns,wait_ns,last_rank", "allreduce,50000,25000,1\n", "ranks", "--by=collective",
                    kept);
}

TSM_TEST(what_cannot_be_exact_is_refused)
{
    static const char *const refused[][3] = {{"stats", "--from=1us", "a window"},
                                             {"gpu", "--frames=1", "a window"},
                                             {"stats", "--exact", "--exact"},
                                             {"markers", "--within=layer", "--within"},
                                             {"stats", "--by=track", "--by track"},
                                             {"stats", "--track=1", "--track"},
                                             {"stats", "--budget=1ms", "--budget"},
                                             {"stats", "--truncated-mean=90", "--truncated-mean"},
                                             {"stats", "--self", "summarize --self"},
                                             {"gpu", "--filter=gemm", "only some names or kinds"},
                                             {"ranks", "--kind=copy", "only some names"},
                                             {"markers", "--kind=host", "any --kind but marker"},
                                             {"stats", "--time-unit=ms", "--time-unit"}};
    const char *summary = two_ranks(), *trace = small_trace("small.json");
    for (size_t i = 0; i < TSM_COUNT(refused); i++)
        tsm_assert_refused(tsm_test_cli(refused[i][0], refused[i][1], summary, trace), 2, refused[i][2]);
    tsm_assert_refused(tsm_test_cli("diff", "--metric=p99", summary, trace), 2, "an exact percentile");
    tsm_assert_refused(tsm_test_cli("stats", "--self", "--by=kind", "data/job-v1.tsum"), 2, "rows joined or split");
}

TSM_TEST(a_trace_without_steps_or_work_is_treated_alike_in_a_summary)
{
    const char *summary =
        summarize("s.tsum", PATHS(small_trace("small.json"), tsm_test_trace(TSM_SLICE("a", 1, 0, 1))), PLAIN);
    tsm_test_run run = tsm_test_cli("gpu", summary);
    assert_int_equal(run.exit_code, 0);
    tsm_assert_contains(run.err, "trace.json: the trace holds no device work");
    tsm_assert_contains(tsm_test_cli("gpu", "--by=step", summary).err, "small.json: --by step needs profiler steps");
}

TSM_TEST(options_are_recorded_and_reported)
{
    const char *made =
        summarize("k.tsum", PATHS(small_trace("small.json")), (tsm_options){.filter = "k", .to = "15us"});
    const char *again = tsm_test_path("again.tsum");
    tsm_assert_refused(tsm_test_cli("summarize", "--filter=s", made, "-o", again), 2, "other options");
    assert_int_not_equal(access(again, F_OK), 0);
    tsm_test_clean_output(tsm_test_cli("summarize", "--to=15us", "--filter=k", made, "-o", again));
    tsm_test_run run = tsm_test_cli("stats", again, "--format=csv");
    assert_string_equal(tsm_test_columns(run.out, "name,total_ns"), "k,5000\n");
    tsm_assert_contains(run.err, "summarized with --filter k --to 15us\n");
}

TSM_TEST(a_trace_counted_twice_is_reported_under_any_name)
{
    const char *trace = small_trace("small.json"), *summary = summarize("s.tsum", PATHS(trace), PLAIN);
    const char *copy = tsm_test_path("copy.gz"), *both = tsm_test_path("both.tsum");
    tsm_test_shell("gzip <%s >%s", trace, copy);
    tsm_assert_contains(tsm_test_cli("summarize", trace, copy, "-o", both).err, "copy.gz is the same trace as");
    tsm_assert_contains(tsm_test_cli("gpu", both).err, "counted twice");
    tsm_assert_contains(tsm_test_cli("stats", summary, copy).err, "counted twice");
    tsm_assert_contains(tsm_test_cli("stats", copy, summary).err, "counted twice");
    tsm_assert_refused(tsm_test_cli("stats", "--strict", both), 1, "--strict makes that an error");
    tsm_test_csv("stats", summary, tsm_test_trace(TSM_SLICE("a", 1, 0, 50)));
}

TSM_TEST(summaries_come_compressed_through_pipes_and_in_folders)
{
    const char *trace = small_trace("small.json"), *expected = tsm_test_csv("gpu", trace);
    assert_string_equal(tsm_test_csv("gpu", summarize("s.tsum.gz", PATHS(trace), PLAIN)), expected);
    assert_string_equal(tsm_test_clean_output(tsm_test_shell(
                            "\"$TRACESUM\" summarize - -o - <%s | gzip | \"$TRACESUM\" gpu --format=csv -", trace)),
                        expected);
    mkdir(tsm_test_path("mixed"), 0700);
    const char *summary = summarize("mixed/s.tsum", PATHS(trace), PLAIN), *folder = tsm_test_path("mixed");
    tsm_test_kineto("mixed/t.json", TSM_SLICE("a", 1, 0, 3), "");
    tsm_assert_rows("name", "step\nk\na\nlaunch\n", "stats", folder);
    tsm_assert_contains(tsm_test_cli("tree", folder).err, "passed over");
    tsm_assert_refused(tsm_test_cli("tree", summary), 1, "only stats, gpu, markers, ranks, diff and summarize");
    tsm_assert_refused(tsm_test_cli(summary), 1, "it is a summary");
}

TSM_TEST(no_input_is_overwritten)
{
    const char *trace = small_trace("small.json"), *summary = summarize("s.tsum", PATHS(trace), PLAIN);
    tsm_assert_refused(tsm_test_cli("summarize", trace, "-o", trace), 1, "will not be overwritten");
    tsm_assert_refused(tsm_test_cli("summarize", summary, "-o", summary), 1, "will not be overwritten");
    tsm_assert_refused(tsm_test_cli("summarize", trace), 2, "needs -o FILE");
}

TSM_TEST(damaged_or_missing_bytes_are_noticed)
{
    tsm_str sound = tsm_test_read("data/job-v1.tsum");
    tsm_buf copy = {0};
    tsm_buf_add(&copy, sound);
    for (size_t at = 0; at < sound.size; at += at < 12 || at + 20 > sound.size ? 1 : 13) {
        copy.data[at] = (char)(sound.data[at] ^ 1 << at % 8);
        assert_int_not_equal(ask(tsm_stats, tsm_test_write("bad.tsum", tsm_buf_str(&copy))), TSM_OK);
        copy.data[at] = sound.data[at];
        assert_int_not_equal(ask(tsm_stats, tsm_test_write("bad.tsum", (tsm_str){sound.data, at})), TSM_OK);
    }
    const char *cut = tsm_test_path("bad.tsum");
    tsm_assert_refused(tsm_test_cli("stats", cut), 1, "fails its checksum");
    tsm_test_run run = tsm_test_cli("stats", "--format=csv", cut, small_trace("small.json"));
    assert_string_equal(tsm_test_columns(run.out, "name"), "step\nk\nlaunch\n");
    tsm_assert_contains(run.err, "the file is left out");
    tsm_buf_free(&copy);
}

TSM_TEST(a_newer_summary_is_named_even_in_a_folder)
{
    mkdir(tsm_test_path("newer"), 0700);
    tsm_assert_refused(tsm_test_cli("stats", tsm_test_file("newer/a.tsum", "\x89TSUM\r\n\2")), 1, "of version 2");
    small_trace("newer/b.json");
    tsm_assert_contains(tsm_test_cli("stats", tsm_test_path("newer")).err, "of version 2");
}

static tsm_str first_record(const char *path)
{
    tsm_error err;
    tsm_input *input = NULL;
    tsm_summary *summary = NULL;
    tsm_str record = {0};
    tsm_buf copy = {0};
    tsm_assert_ok(tsm_input_open(path, &input, &err), &err);
    tsm_assert_ok(tsm_summary_load(input, &summary, &err), &err);
    tsm_assert_ok(tsm_summary_next(summary, &record, &err), &err);
    tsm_buf_add(&copy, record);
    tsm_summary_free(summary);
    tsm_input_close(input);
    return tsm_test_keep(&copy);
}

static const char *wrap(tsm_str record)
{
    tsm_error err;
    tsm_summary_writer *writer = NULL;
    const char *path = tsm_test_path("odd.tsum");
    tsm_assert_ok(tsm_summary_writer_open(path, &writer, &err), &err);
    tsm_assert_ok(tsm_summary_writer_add(writer, record, &err), &err);
    tsm_assert_ok(tsm_summary_writer_commit(writer, &err), &err);
    tsm_summary_writer_close(writer);
    return path;
}

TSM_TEST(a_wrong_record_under_a_right_checksum_does_no_harm)
{
    tsm_str sound = first_record("data/job-v1.tsum");
    tsm_buf record = {0};
    for (uint64_t round = 0, seed = 1; round < 60; round++, record.size = 0) {
        tsm_buf_add(&record, sound);
        record.data[tsm_test_random_below(&seed, sound.size)] = (char)tsm_test_random(&seed);
        const char *path = wrap(tsm_buf_str(&record));
        tsm_status status = ask(round % 3 == 0 ? tsm_stats : round % 3 == 1 ? tsm_gpu : tsm_markers, path);
        assert_true(status == TSM_OK || status == TSM_CORRUPT || status == TSM_NOT_APPLICABLE);
    }
    assert_int_equal(ask(tsm_stats, wrap((tsm_str){sound.data, sound.size - 1})), TSM_CORRUPT);
    tsm_buf_free(&record);
}

/* All that these make have the same first 64 KiB, first time and last time. */
static const char *look_alike(const char *name, const char *last_event)
{
    return tsm_test_kineto(name, tsm_test_printf(TSM_SLICE("all", 1, 0, 90) "%70000s%s", "", last_event), "");
}

TSM_TEST(traces_that_only_start_alike_are_no_repeats)
{
    const char *a = look_alike("a.json", TSM_SLICE("x", 1, 5, 1)),
               *longer = look_alike("b.json", TSM_SLICE("x", 1, 5, 2)),
               *renamed = look_alike("c.json", TSM_SLICE("y", 1, 5, 1)), *all = tsm_test_path("all.tsum");
    const char *summary = summarize("a.tsum", PATHS(a), (tsm_options){.self = true});
    tsm_test_clean_output(tsm_test_cli("summarize", "--strict", a, longer, renamed, "-o", all));
    tsm_assert_rows("name,count,total_ns", "all,3,270000\nx,2,3000\ny,1,1000\n", "stats", "--strict", all);
    tsm_test_csv("stats", "--strict", longer, summary, renamed);
    tsm_assert_contains(tsm_test_cli("stats", "--rename=x=z", all, a).err, "a.json is the same trace as");
    tsm_assert_contains(tsm_test_cli("stats", all, summary).err, "so it is counted twice");
}

TSM_TEST(a_repeat_that_cannot_be_checked_is_not_called_certain)
{
    const char *trace = small_trace("small.json"), *summary = summarize("s.tsum", PATHS(trace), PLAIN);
    const char *part = summarize("part.tsum", PATHS(trace), (tsm_options){.filter = "k"});
    tsm_assert_contains(tsm_test_cli("stats", summary, part).err, "so it may be counted twice");
    tsm_assert_contains(tsm_test_shell("cat %s | \"$TRACESUM\" stats %s -", trace, summary).err,
                        "standard input seems to be the same trace as");
}

/* One raw block of zstd holds the size of a record, and nothing else. */
static const char *claiming(uint64_t records, uint64_t record_size)
{
    tsm_buf file = {0};
    tsm_buf_add(&file, TSM_STR("\x89TSUM\r\n\1\x28\xB5\x2F\xFD\x20\x08\x41\0\0"));
    tsm_buf_add(&file, (tsm_str){(const char *)(uint64_t[]){record_size, records}, 16});
    tsm_buf_add(&file,
                (tsm_str){(const char *)&(uint64_t){XXH64(tsm_buf_str(&file).data, tsm_buf_str(&file).size, 0)}, 8});
    return tsm_test_write("claims.tsum", tsm_test_keep(&file));
}

TSM_TEST(claimed_sizes_have_limits)
{
    tsm_assert_refused(tsm_test_cli("stats", claiming(10000001, 9)), 1, "the limit of 10000000 traces");
    tsm_assert_refused(tsm_test_cli("stats", claiming(1, (1000 << 20) + 1)), 1, "the limit of 1000 MiB");
    tsm_assert_refused(tsm_test_cli("stats", claiming(1, 1000 << 20)), 1, "contradicts its format");
    /* Seven fields of 0, and then a list of 2^23 problems. */
    tsm_buf record = {0};
    tsm_buf_add(&record, TSM_STR("\0\0\0\0\0\0\0\x80\x80\x80\4"));
    tsm_buf_printf(&record, "%*s", 1 << 23, "");
    tsm_assert_refused(tsm_test_cli("stats", wrap(tsm_test_keep(&record))), 1, "the limit of 8000000 rows");
}

TSM_TEST(a_full_disk_leaves_the_old_summary_and_no_other_file)
{
    const char *place = tsm_test_path("full");
    tsm_test_run run =
        tsm_test_shell("mkdir %s; cd %s; echo old >a.tsum; ulimit -f 1; \"$TRACESUM\" summarize -q %s -o a.tsum", place,
                       place, two_ranks());
    tsm_assert_refused(run, 1, "cannot write a.tsum: File too large");
    assert_string_equal(tsm_test_shell("cd %s; ls -A; cat a.tsum", place).out, "a.tsum\nold\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_keeps_its_figures),
        cmocka_unit_test(what_cannot_be_exact_is_refused),
        cmocka_unit_test(a_trace_without_steps_or_work_is_treated_alike_in_a_summary),
        cmocka_unit_test(options_are_recorded_and_reported),
        cmocka_unit_test(a_trace_counted_twice_is_reported_under_any_name),
        cmocka_unit_test(summaries_come_compressed_through_pipes_and_in_folders),
        cmocka_unit_test(no_input_is_overwritten),
        cmocka_unit_test(damaged_or_missing_bytes_are_noticed),
        cmocka_unit_test(a_newer_summary_is_named_even_in_a_folder),
        cmocka_unit_test(a_wrong_record_under_a_right_checksum_does_no_harm),
        cmocka_unit_test(traces_that_only_start_alike_are_no_repeats),
        cmocka_unit_test(a_repeat_that_cannot_be_checked_is_not_called_certain),
        cmocka_unit_test(claimed_sizes_have_limits),
        cmocka_unit_test(a_full_disk_leaves_the_old_summary_and_no_other_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
