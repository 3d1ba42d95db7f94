#include "support/support.h"

#include "read/recording/format.h"

#include <errno.h>
#include <stdlib.h>
#include <tracesum/tracesum.h>

enum { PROGRAM = 1, PROCESS, THREAD, DEVICE, QUEUE, ENQUEUE, GEMM, READ, FINISH, LAYER };

#define OFFSET 7000000000000u
#define ADD(file, type, ...) add(file, type, &(__VA_ARGS__), sizeof(__VA_ARGS__))

static void add(tsm_buf *file, uint32_t type, void *record, size_t size)
{
    *(tsm_rec_head *)record = (tsm_rec_head){(uint32_t)size, type};
    tsm_buf_add(file, (tsm_str){record, size});
}

static void add_string(tsm_buf *file, uint32_t id, const char *text)
{
    struct {
        tsm_rec_string string;
        char text[32];
    } record = {{.id = id, .length = (uint32_t)strlen(text)}, {0}};
    memcpy(record.text, text, strlen(text) + 1);
    ADD(file, TSM_REC_STRING, record);
}

/* The call takes 101 ns with QUEUED in its middle; then come 150 and 300 ns of waits, and a run of 1001. */
static tsm_rec_command command_at(uint64_t time)
{
    uint64_t stamp = time + OFFSET;
    return (tsm_rec_command){.thread = THREAD,
                             .queue = QUEUE,
                             .call = ENQUEUE,
                             .name = GEMM,
                             .times = {time - 1, time + 100, time + 2000, stamp + 50, stamp + 200, stamp + 500,
                                       stamp + 1501, .state = TSM_REC_COMPLETE},
                             .kind = TSM_REC_KERNEL};
}

static tsm_buf begin(void)
{
    tsm_buf file = {0};
    tsm_rec_header header = {.version = 1, .size = sizeof header};
    memcpy(header.magic, TSM_REC_MAGIC, sizeof header.magic);
    tsm_buf_add(&file, (tsm_str){(const char *)&header, sizeof header});
    const char *const strings[] = {
        [PROGRAM] = "app", [ENQUEUE] = "clEnqueue", "gemm", "ReadBuffer", "clFinish", "layer"};
    for (uint32_t id = 1; id <= LAYER; id++)
        add_string(&file, id, strings[id] ? strings[id] : "");
    ADD(&file, TSM_REC_PROCESS, (tsm_rec_process){.id = PROCESS, .name = PROGRAM, .pid = 40});
    ADD(&file, TSM_REC_THREAD, (tsm_rec_thread){.id = THREAD, .process = PROCESS, .tid = 41});
    ADD(&file, TSM_REC_DEVICE, (tsm_rec_device){.id = DEVICE, .process = PROCESS, .index = 2});
    ADD(&file, TSM_REC_QUEUE, (tsm_rec_queue){.id = QUEUE, .device = DEVICE});
    return file;
}

static tsm_buf small_run(void)
{
    tsm_buf file = begin();
    tsm_rec_command kernel = command_at(10001), read = command_at(20001);
    kernel.dimensions = 2;
    kernel.global[0] = 64;
    kernel.global[1] = 32;
    kernel.local[0] = kernel.local[1] = 8;
    read.kind = TSM_REC_READ;
    read.name = READ;
    read.bytes = 4096;
    ADD(&file, TSM_REC_RANGE, (tsm_rec_span){.thread = THREAD, .name = LAYER, .begin = 9000, .end = 11000});
    ADD(&file, TSM_REC_COMMAND, kernel);
    tsm_buf_add(&file, TSM_STR("\0\0\0\0\0\0\0\0"));
    ADD(&file, TSM_REC_COMMAND, read);
    ADD(&file, TSM_REC_CALL, (tsm_rec_span){.thread = THREAD, .name = FINISH, .begin = 20200, .end = 30000});
    return file;
}

static const char *save(tsm_buf *file)
{
    return tsm_test_write("run.tsrec", tsm_test_keep(file));
}

static tsm_rec_header *header_of(tsm_buf *file)
{
    return (void *)file->data;
}

TSM_TEST(commands_become_spans_on_the_hosts_clock)
{
    tsm_buf file = small_run();
    const char *path = save(&file), *spans = tsm_test_csv("spans", path);
    assert_string_equal(tsm_test_columns(spans, "kind,name,start_ns,duration_ns,text"),
                        "marker,layer,0,2000,\n"
                        "api,clEnqueue,1000,101,\n"
                        "device,GPU::Queue,1051,150,command=gemm\n"
                        "device,GPU::Flush,1201,300,command=gemm\n"
                        "kernel,gemm,1501,1001,global=64x32 local=8x8\n"
                        "api,clEnqueue,11000,101,\n"
                        "device,GPU::Queue,11051,150,command=ReadBuffer\n"
                        "device,GPU::Flush,11201,300,command=ReadBuffer\n"
                        "copy,ReadBuffer,11501,1001,bytes=4096\n"
                        "api,clFinish,11200,9800,\n");
    tsm_assert_contains(spans, "app (40)");
    assert_string_equal(tsm_test_columns(tsm_test_csv("markers", path), "name,gpu_ops,gpu_sum_ns"), "layer,1,1001\n");
    assert_string_equal(tsm_test_columns(tsm_test_csv("gpu", path), "device,ops,compute_ns,memory_ns"),
                        "2,2,1001,1001\n");
    assert_string_equal(tsm_test_columns(tsm_test_csv("spans", "--links", path), "start_ns,duration_ns"),
                        "1000,501\n11000,501\n");
    assert_string_equal(tsm_test_shell("gzip <%s | \"$TRACESUM\" spans --format=csv -", path).out, spans);
}

TSM_TEST(clocks_gives_the_fit_or_the_anchors_shift)
{
    tsm_buf file = small_run();
    const char *path = save(&file), *columns = "device,pieces,offset_ns,drift_ppm,violations,commands,pid";
    tsm_assert_contains(tsm_test_columns(tsm_test_csv("clocks", path), columns), "2,1,7000000000000,0");
    assert_string_equal(tsm_test_columns(tsm_test_csv("clocks", "--stamps", path), "queued,submit,start,end,name"),
                        "10051,10201,10501,11502,gemm\n20051,20201,20501,21502,ReadBuffer\n");
    assert_string_equal(tsm_test_columns(tsm_test_csv("clocks", "--stamps", "--method=anchor", path), "end"),
                        "20000\n30000\n");
    assert_string_equal(tsm_test_columns(tsm_test_csv("clocks", "--method=anchor", path), "uncertainty_ns,violations"),
                        ",2\n");
    tsm_assert_refused(tsm_test_cli("clocks", "--method=ancor", path), 2, "anchor");
    tsm_assert_refused(tsm_test_cli("clocks", tsm_test_json("t.json", "[{'ph':'X','ts':1,'dur':1,'name':'a'}]")), 1,
                       "only a raw recording or a table of stamps");
}

TSM_TEST(commands_that_went_wrong_are_counted_and_the_rest_kept)
{
    tsm_buf file = small_run();
    tsm_rec_command c[7];
    for (size_t i = 0; i < TSM_COUNT(c); i++)
        c[i] = command_at(40000 + 10000 * i);
    c[0].times.state = TSM_REC_PENDING;
    c[1].times.state = TSM_REC_FAILED;
    c[2].times.state = TSM_REC_REFUSED;
    c[3].times.start = 0;
    c[4].times.queued = 0;
    c[5].queue = 99;
    for (size_t i = 0; i < TSM_COUNT(c); i++)
        ADD(&file, i == 6 ? TSM_REC_UNFINISHED : TSM_REC_COMMAND, c[i]);
    ADD(&file, 77, c[0]);
    header_of(&file)->lost = 3;
    header_of(&file)->lost_errno = ENOSPC;
    const char *path = save(&file);
    tsm_test_run run = tsm_test_cli("stats", "--format=csv", "--filter=gemm", path);
    assert_string_equal(tsm_test_columns(run.out, "count,total_ns"), "2,2002\n");
    const char *const warnings[] = {"1 command was never seen",
                                    "1 command failed",
                                    "1 command has a START",
                                    "1 command has a QUEUED",
                                    "1 record refers to",
                                    "1 record was being written",
                                    "could not store 3 records: No space"};
    for (size_t i = 0; i < TSM_COUNT(warnings); i++)
        tsm_assert_contains(run.err, warnings[i]);
    tsm_assert_refused(tsm_test_cli("stats", "--strict", path), 1, "--strict");
}

TSM_TEST(a_newer_version_is_refused_by_name)
{
    tsm_buf file = small_run();
    header_of(&file)->version = 2;
    tsm_assert_refused(tsm_test_cli("stats", save(&file)), 1, "format version 2; this tracesum reads up to version 1");
}

TSM_TEST(a_recording_that_is_cut_off_gives_what_it_holds)
{
    tsm_buf file = small_run();
    file.size -= sizeof(tsm_rec_span) + 20;
    tsm_test_run run = tsm_test_cli("gpu", "--format=csv", save(&file));
    assert_string_equal(tsm_test_columns(run.out, "ops"), "1\n");
    tsm_assert_contains(run.err, "the recording is cut off at byte");
}

static const char *uncertainty_with_timer(uint64_t error)
{
    tsm_buf file = begin();
    tsm_rec_command command = command_at(10001);
    command.times.queued = 0;
    command.times.seen = 20000;
    ADD(&file, TSM_REC_COMMAND, command);
    ADD(&file, TSM_REC_TIMER,
        (tsm_rec_timer){.device = DEVICE, .before = 8980, .after = 9020, .stamp = OFFSET + 9000 + error});
    return tsm_test_columns(tsm_test_cli("clocks", "--format=csv", save(&file)).out, "uncertainty_ns");
}

TSM_TEST(the_drivers_timer_counts_only_if_it_agrees)
{
    assert_in_range(strtol(uncertainty_with_timer(0), NULL, 10), 20, 1100);
    assert_in_range(strtol(uncertainty_with_timer(5000000), NULL, 10), 4000, 6000);
}

TSM_TEST(damage_anywhere_gives_an_answer_or_a_reason)
{
    tsm_buf whole = small_run();
    uint64_t seed = 5;
    for (size_t at = 0; at < whole.size; at += 1 + tsm_test_random_below(&seed, 4)) {
        char kept = whole.data[at];
        whole.data[at] = (char)tsm_test_random(&seed);
        const char *path = tsm_test_write("damaged.tsrec", (tsm_str){whole.data, at % 5 ? whole.size : at});
        whole.data[at] = kept;
        tsm_options options = TSM_OPTIONS_INIT;
        options.method = at % 4 ? NULL : "anchor";
        tsm_table *table = NULL;
        tsm_error err;
        if ((at % 2 ? tsm_overview : tsm_clocks)((tsm_text_list){&path, 1}, &options, &table, &err) != TSM_OK)
            tsm_assert_contains(err.message, "damaged.tsrec: ");
        tsm_table_free(table);
    }
    tsm_buf_free(&whole);
}

/* Made on PoCL 3.1: a write, three kernels inside a range, and a read. The figures are differences of its raw stamps,
 * which PoCL takes from the host's own clock, so the true offset is 0. Never replace this file: add another. */
TSM_TEST(a_stored_recording_of_version_1_keeps_its_figures)
{
    const char *path = "data/pocl-v1.tsrec.gz", *fit = tsm_test_csv("clocks", path);
    assert_string_equal(
        tsm_test_columns(tsm_test_csv("stats", "--kind=kernel,copy,device", path), "name,count,total_ns"),
        "GPU::Queue,5,401122\n"
        "GPU::Flush,5,260788\n"
        "scale,3,26309\n"
        "ReadBuffer,1,25889\n"
        "WriteBuffer,1,18113\n");
    assert_string_equal(tsm_test_columns(tsm_test_csv("markers", path), "name,gpu_ops,gpu_sum_ns"),
                        "compute,3,26309\n");
    assert_string_equal(tsm_test_columns(fit, "device,pieces,violations,commands"), "0,1,0,5\n");
    long offset = labs(strtol(tsm_test_columns(fit, "offset_ns"), NULL, 10));
    assert_in_range(strtol(tsm_test_columns(fit, "uncertainty_ns"), NULL, 10), offset, 5000);
    assert_in_range(offset, 0, 300);
}

TSM_TEST(a_table_of_stamps_is_read_by_its_column_names)
{
    const char *path =
        tsm_test_file("stamps.csv", "dev_queued,dev_submit,dev_start,dev_end,name,host_before,host_after,"
                                    "host_wait_return,note\r\n"
                                    "9050,9100,9201,9300,\"a,\"\"b\"\"\",1049,1050,2000,x\r\n"
                                    "0,0,0,0,failed,1400,1500,2000,\r\n"
                                    "1,2,three,4,bad,5,6,7,\r\n"
                                    "\r\n"
                                    "9600,9610,9620,9700,c,1500,1700,2000,");
    tsm_test_run run = tsm_test_cli("clocks", "--stamps", "--format=csv", path);
    assert_string_equal(run.out, "queued,submit,start,end,device,name\n1050,1100,1201,1300,0,\"a,\"\"b\"\"\"\n"
                                 ",,,,0,failed\n1600,1610,1620,1700,0,c\n");
    tsm_assert_contains(run.err, "1 row lacks a field");
    tsm_assert_contains(run.err, "line 4");
    run = tsm_test_cli("clocks", "--stamps", "--method=anchor", "--format=csv", "--top=1", path);
    assert_string_equal(tsm_test_columns(run.out, "queued,end"), "1350,1600\n");
}

#define STAMP_HEADER "host_before,host_after,dev_queued,dev_submit,dev_start,dev_end"

TSM_TEST(a_table_of_stamps_is_read_as_spreadsheets_save_it)
{
    static const char *const forms[] = {
        "\xEF\xBB\xBF" STAMP_HEADER "\r\n1049,1050,9050,9100,9201,9300\r\n",
        STAMP_HEADER "\r1049,1050,9050,9100,9201,9300\r",
        "Run 7, on the \"big\" board\n\n" STAMP_HEADER "\n1049.0,1050.0,9050,9100,9201,\"9300,00\"\n,,,,,\n",
        "sep=;\nHost_Before;host_after;dev_queued;dev_submit;dev_start;dev_end\n1049,0;1050;9050;9100;9201;9300\n",
        "host_before\thost_after\tdev_queued\tdev_submit\tdev_start\tdev_"
        "end\tname\n1049\t1050\t9050\t9100\t9201\t9300\t\n"};
    for (size_t i = 0; i < TSM_COUNT(forms); i++)
        assert_string_equal(
            tsm_test_columns(tsm_test_csv("clocks", "--stamps", tsm_test_file("t.csv", forms[i])), "queued,start,end"),
            "1050,1201,1300\n");
}

TSM_TEST(a_table_that_cannot_be_trusted_is_refused_with_the_cause)
{
    static const char *const cases[][2] = {
        {STAMP_HEADER "\n1,2,7.86999E+12,4,5,6\n", "at line 2, the row has a stamp with a fraction, an exponent"},
        {STAMP_HEADER "\n1,2,9.000,4,5,6\n", "grouped digits"},
        {STAMP_HEADER "\n1,2,9007199254740994.0,4,5,6\n", "a fraction"},
        {STAMP_HEADER "\n18446744073709551615,2,3,4,5,6\n", "not a whole number"},
        {STAMP_HEADER ",dev_end\n1,2,3,4,5,6,7\n", "more than one column dev_end"},
        {"host_before,host_after,dev_start,dev_end\n1,2,3,4\n",
         "line 1: the table of stamps has no column dev_queued"}};
    for (size_t i = 0; i < TSM_COUNT(cases); i++)
        tsm_assert_refused(tsm_test_cli("stats", tsm_test_file("t.csv", cases[i][0])), 1, cases[i][1]);
    tsm_assert_refused(tsm_test_cli("stats", tsm_test_file("t.csv", tsm_test_printf(STAMP_HEADER "\n%70000d\n", 1))), 1,
                       "line 2 passes the limit of 64 KiB");
}

TSM_TEST(an_id_keeps_its_first_meaning)
{
    tsm_buf file = small_run();
    add_string(&file, GEMM, "other");
    tsm_test_run run = tsm_test_cli("stats", "--kind=kernel", "--format=csv", save(&file));
    assert_string_equal(tsm_test_columns(run.out, "name"), "gemm\n");
    tsm_assert_contains(run.err, "1 record defines an id that already has a meaning");
}

TSM_TEST(another_process_does_not_wait_for_this_ones_commands)
{
    enum { OTHER_PROCESS = 20, OTHER_THREAD };
    tsm_buf file = small_run();
    ADD(&file, TSM_REC_PROCESS, (tsm_rec_process){.id = OTHER_PROCESS, .pid = 50});
    ADD(&file, TSM_REC_THREAD, (tsm_rec_thread){.id = OTHER_THREAD, .process = OTHER_PROCESS, .tid = 50});
    ADD(&file, TSM_REC_CALL, (tsm_rec_span){.thread = OTHER_THREAD, .name = FINISH, .begin = 9000, .end = 15000});
    assert_string_equal(tsm_test_columns(tsm_test_csv("clocks", "--stamps", "--method=anchor", save(&file)), "end"),
                        "20000\n30000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_become_spans_on_the_hosts_clock),
        cmocka_unit_test(clocks_gives_the_fit_or_the_anchors_shift),
        cmocka_unit_test(commands_that_went_wrong_are_counted_and_the_rest_kept),
        cmocka_unit_test(a_newer_version_is_refused_by_name),
        cmocka_unit_test(a_recording_that_is_cut_off_gives_what_it_holds),
        cmocka_unit_test(the_drivers_timer_counts_only_if_it_agrees),
        cmocka_unit_test(damage_anywhere_gives_an_answer_or_a_reason),
        cmocka_unit_test(a_stored_recording_of_version_1_keeps_its_figures),
        cmocka_unit_test(a_table_of_stamps_is_read_by_its_column_names),
        cmocka_unit_test(a_table_of_stamps_is_read_as_spreadsheets_save_it),
        cmocka_unit_test(a_table_that_cannot_be_trusted_is_refused_with_the_cause),
        cmocka_unit_test(an_id_keeps_its_first_meaning),
        cmocka_unit_test(another_process_does_not_wait_for_this_ones_commands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
