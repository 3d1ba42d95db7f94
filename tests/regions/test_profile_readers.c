#include "profiles.h"

#include "regions/profile.h"

#include <inttypes.h>

#define SMALL_RUN \
    "0+100 0:92=2@94 1:2=1@96 2:6=3@100\n100+100 0:92=2@98 1:6=3@52 2:2=1@100\n200+100 0:92=2@98 1:6=3@52 2:2=1@100\n"

static void add_warning(void *text, const char *message)
{
    tsm_buf_printf(text, "warning%s\n", strchr(message, ':'));
}

/* A line a region: "start+length id:instructions=executions@stamp ...". */
static tsm_status add_regions(tsm_profile *profile, tsm_buf *text, tsm_error *err)
{
    for (const tsm_region *region;; tsm_buf_add_char(text, '\n')) {
        TSM_TRY(tsm_profile_next(profile, &region, err));
        if (!region)
            return TSM_OK;
        tsm_buf_printf(text, "%" PRIu64 "+%" PRIu64, region->start, region->length);
        for (const tsm_block_use *use = region->uses; use < region->uses + region->use_count; use++) {
            tsm_buf_printf(text, " %" PRIu64 ":%" PRIu64, profile->blocks.list.items[use->block].id, use->instructions);
            if (use->executions > 0)
                tsm_buf_printf(text, "=%" PRIu64 "@%" PRIu64, use->executions, use->stamp);
        }
    }
}

/* The regions and the warnings, or else the error from its first colon on. */
static const char *read_file(const char *path, const char *table, size_t threads)
{
    tsm_buf text = {0};
    tsm_options options = {.on_warning = add_warning, .context = &text, .threads = threads};
    options.blocks = table ? write_anew("table", tsm_str_of(table)) : NULL;
    tsm_profile profile;
    tsm_error err;
    tsm_status status = tsm_profile_open(&profile, (tsm_text_list){&path, 1}, &options, 0, &err);
    if (status == TSM_OK)
        status = add_regions(&profile, &text, &err);
    tsm_profile_close(&profile);
    const char *regions = tsm_test_keep(&text).data;
    return status == TSM_OK ? regions : tsm_test_printf("%s", strchr(err.message, ':'));
}

static const char *read_text(const char *profile, const char *table)
{
    return read_file(write_anew("profile", tsm_str_of(profile)), table, 1);
}

TSM_TEST(dense_vectors_are_weighed_by_either_table)
{
    assert_string_equal(read_text(DENSE, TABLE), SMALL_RUN);
    assert_string_equal(read_text(DENSE, "FunctionName,FunctionID,BasicBlockName,BasicBlockInstCount,BasicBlockID\r\n"
                                         "f<a, b>,1,,2,2\r\nf<a, b>,1,x,2,1\r\nmain,0,entry,46,0\r\n"),
                        SMALL_RUN);
}

TSM_TEST(threads_add_their_counts_and_keep_the_largest_stamp)
{
    const char *merged = "0+100 0:92=2@94 2:6=3@100 1:2=1@96\n";
    assert_string_equal(read_text(HEADING(0, 100) THREAD(0, "1:94,0:0,1:50,") "Thread 1 BBV and Timesamp: [1:46,1:96,"
                                                                              "2:100]\r\n" THREAD(2, "0:0,0:0,0:0"),
                                  TABLE),
                        merged);
    assert_string_equal(read_text("type,region,thread,data\nbbv,0,0,1,1\ncsv,0,0,94,50\nbb_id,0,0,0,2\n"
                                  "bbv,0,1\ncsv,0,1\nbb_id,0,1\nbbv,0,2,1,1,2\ncsv,0,2,46,96,100\nbb_id,0,2,0,1,2\n"
                                  "region_inst,N/A,N/A,100",
                                  TABLE),
                        merged);
}

TSM_TEST(counts_that_were_stored_times_size_are_divided)
{
    const char *read = read_text(REGION(0, 100, "92:94,2:96,6:100,"), TABLE);
    tsm_assert_contains(read, "0+100 0:92=2@94 1:2=1@96 2:6=3@100\nwarning: its counts are executions times");
}

TSM_TEST(a_table_of_another_build_is_doubted)
{
    tsm_assert_contains(read_text(DENSE, "[0:f] [0::45] [1::2] [2::2]"), "warning: 3 regions' blocks do not add up");
    tsm_assert_contains(read_text(DENSE, TABLE "[3::1]"), "warning: 1 block of the table is not in the vectors");
}

TSM_TEST(simpoint_vectors_may_be_ragged)
{
    assert_string_equal(read_text("# note\nT:7:5   :0:1 :7:4\nT\nTotal\n\nT:99999999999:12345678901:3:0", NULL),
                        "0+10 7:9 0:1\n10+0\n10+12345678901 99999999999:12345678901\n");
    tsm_assert_contains(read_text("T:1:1000 \nT:1:10", NULL), "warning: line 2: the last region is short");
}

#define BOM "\xEF\xBB\xBF"
#define LOG "Region: eu-west\n[12:30:45] TEST started\n\n"
#define CSV_HEADER "FunctionName,FunctionID,BasicBlockName,BasicBlockInstCount,BasicBlockID"

TSM_TEST(marks_log_lines_and_padding_change_nothing)
{
    assert_string_equal(read_text(BOM DENSE, BOM TABLE), SMALL_RUN);
    assert_string_equal(read_text(LOG DENSE, LOG TABLE), SMALL_RUN);
    assert_string_equal(read_text(LOG "bbv,9,0\n" SPARSE ",,,\n", BOM "[0:f] [0::46] [1::2] [2::2]"),
                        "0+100 0:92=2@94 1:2=1@96 2:6=3@100\n100+100 0:92=2@98 1:6=3@52 2:2=1@100\n"
                        "200+100 2:2=1@100 0:92=2@98 1:6=3@52\n");
    assert_string_equal(read_text(DENSE, BOM CSV_HEADER ",\nf<a, b>,1,,2,2\ng,2,x,2,1,\n,,,,,\nmain,0,entry,46,0,\n"),
                        SMALL_RUN);
    assert_string_equal(
        read_text(BOM "T:1:5\r\n" BOM "T:2:6\r\nTEST at 12:30:45\n  T:1:7\n#T:1:8\n", BOM "F:1:a:f\nF:2:b:g"),
        "0+5 1:5\n5+6 2:6\n11+7 1:7\n");
}

TSM_TEST(a_wrapped_or_damaged_vector_is_told)
{
    tsm_assert_contains(read_text("T:1:5\n:2:5\nT:1:5\n==7== T:1:5\n", NULL),
                        "warning: 2 lines are wrapped or damaged");
    tsm_assert_contains(read_file(write_anew("holed", TSM_STR("T:1:5\n\0\0\0"
                                                              "5\nT:1:5\n")),
                                  NULL, 1),
                        "warning: 1 line is wrapped or damaged");
}

/* Usual items take a faster path, on processors that have one, and this mixes them with all the others. */
TSM_TEST(items_of_any_width_are_read_alike)
{
    static const char *const gaps[] = {" ", "   ", "", "\t", "                                                  "};
    tsm_buf file = {0}, expected = {0};
    uint64_t seed = 1, start = 0;
    for (uint64_t region = 0; region < 40; region++) {
        tsm_buf items = {0};
        uint64_t length = 0;
        tsm_buf_add_char(&file, 'T');
        for (uint64_t i = 0; i < 1 + region * region; i++) {
            uint64_t id = i + (tsm_test_random_below(&seed, 1 << 20) >> tsm_test_random_below(&seed, 21)) * 2000;
            uint64_t value = 1 + (tsm_test_random(&seed) >> (32 + tsm_test_random_below(&seed, 32)));
            tsm_buf_printf(&file, ":%" PRIu64 ":%" PRIu64 "%s", region % 2 ? i : id, value,
                           gaps[tsm_test_random_below(&seed, 1 + region % TSM_COUNT(gaps))]);
            tsm_buf_printf(&items, " %" PRIu64 ":%" PRIu64, region % 2 ? i : id, value);
            length += value;
        }
        tsm_buf_add_char(&file, '\n');
        tsm_buf_printf(&expected, "%" PRIu64 "+%" PRIu64 "%s\n", start, length, tsm_test_keep(&items).data);
        start += length;
    }
    assert_string_equal(read_text(tsm_test_keep(&file).data, NULL), tsm_test_keep(&expected).data);
}

TSM_TEST(a_fault_among_usual_items_is_never_passed_over)
{
    static const char *const faults[] = {"::5",   ":4:",   ":4 :5", ": 4:5", ":4: 5", ":4:5 6",
                                         ":4:5x", ":4:5;", ":4:/",  ":4",    "5"};
    for (size_t i = 0; i < TSM_COUNT(faults); i++) {
        for (int before = 1; before < 9; before++) {
            const char *line = tsm_test_printf("T%.*s%s :7:1 :8:1 :9:1\n", 5 * before,
                                               ":1:1 :1:1 :1:1 :1:1 :1:1 :1:1 :1:1 :1:1 ", faults[i]);
            assert_string_equal(read_text(line, NULL), ": line 1: expected :id:value items");
        }
    }
}

TSM_TEST(too_many_regions_are_refused)
{
    tsm_buf file = {0};
    tsm_buf_add_text(&file, "type,region,thread,data\nregion_inst,N/A,N/A");
    for (size_t i = 0; i <= TSM_MOST_REGIONS; i++)
        tsm_buf_add(&file, TSM_STR(",1"));
    assert_string_equal(read_text(tsm_test_keep(&file).data, TABLE), ": line 2: there are more than 8000000 regions");
}

TSM_TEST(names_are_not_escaped)
{
    tsm_blocks blocks = {0};
    tsm_error err;
    tsm_assert_ok(tsm_blocks_read(&blocks, tsm_test_file("table", "[4:operator[]:7] [9:a[0]:b] c:3]  [2::1] "), &err),
                  &err);
    const tsm_block *block = &blocks.list.items[tsm_blocks_find(&blocks, 9)];
    assert_int_equal(blocks.list.count, 2);
    assert_true(block->function_id == 4 && block->size == 3);
    assert_string_equal(tsm_string_pool_get(&blocks.names, block->function).data, "operator[]:7");
    assert_string_equal(tsm_string_pool_get(&blocks.names, block->name).data, "a[0]:b] c");
    tsm_blocks_free(&blocks);
}

TSM_TEST(each_fault_has_its_line_and_cause)
{
    static const struct {
        const char *profile, *table, *error;
    } cases[] = {
        {DENSE HEADING(3, 100) "Thread 0 BBV and Timestamp: [2:9", TABLE, ": line 16: the file is cut off in this"},
        {DENSE HEADING(3, 100), TABLE, ": line 15: the file is cut off in region 3"},
        {REGION(0, 2, "0:0,1:2,0:0") THREAD(1, "0:0,0:0,0:0") REGION(1, 2, "0:0,1:2,0:0"), TABLE,
         ": line 9: the file is cut off in region 1"},
        {"Region: 0\nTotal IR instructions: 9\nTime: 5\n", TABLE, ": line 3: this file holds timings"},
        {DENSE, "[0:f] [0::46] [1::2]", ": line 4: the vectors have 3 blocks, but the table "},
        {DENSE DENSE, TABLE, ": line 13: expected region 3, not 0"},
        {DENSE REGION(3, 46, "1:46,"), TABLE, ": line 16: the vector has 1 blocks, but the first had 3"},
        {REGION(0, 9, "1:x,"), TABLE, ": line 4: expected count:stamp pairs"},
        {REGION(0, 9, "9223372036854775808:1,"), TABLE, ": line 4: expected count:stamp pairs"},
        {REGION(0, 9, "9223372036854775807:1,0:0,0:0"), TABLE, ": line 1: the instructions pass 2^63"},
        {REGION(0, 0, "0:0,0:0,0:0,"), TABLE, ": line 4: the profile ends with no regions in which anything ran"},
        {DENSE, "[0:f] [0::46] [1::2] [2:x", ": line 1: expected [id:name:size], or the table is cut off"},
        {DENSE, "[0:f] [0::46]\n[1:g] [0::2]", ": line 2: block 0 is listed twice"},
        {DENSE, "F:1:400000:main\n", ": valgrind's block map does not go with"},
        {SPARSE_ROWS, TABLE, ": line 10: the file is cut off: it ends without the row region_inst"},
        {SPARSE_ROWS "region_inst,N/A,N/A,100,100", TABLE, ": line 11: the row is cut off"},
        {SPARSE_ROWS "region_inst,N/A,N/A,100,100,10", TABLE, ": line 11: the file is cut off"},
        {SPARSE, "[0:f] [0::46] [1::2]", ": line 4: block 2 is not in the table"},
        {SPARSE SPARSE, TABLE, ": line 22: a second row region_inst"},
        {"type,region,thread,data\nbbv,0,0,1\ncsv,0,0\nregion_inst,N/A,N/A,1\n", TABLE, ": line 3: the row has 0"},
        {"type,region,thread,data\n", TABLE, ": line 1: the profile has a header and no regions"},
        {"T:1:5\nT:1:5 :2:", NULL, ": line 2: the file is cut off in this line"},
        {"T:1:5\nT:2:5\n", "F:1:400000:main\n", ": line 2: block 2 is not in the table"},
        {"\n# Thread 1\n#   Total intervals: 0\n", NULL, ": line 3: the profile ends with no regions"},
        {"type;region;thread;data\nbbv;0;0;1\n", TABLE, ": line 1: expected commas between the fields"},
        {"log\n\"type\",\"region\",\"thread\"\n", TABLE, ": line 2: expected commas between the fields and no quotes"},
        {DENSE, "FunctionName\tFunctionID\tBasicBlockName\n", ": line 1: expected commas between the fields"},
        {DENSE, LOG TABLE "[3:", ": line 6: expected [id:name:size]"},
        {DENSE, "[12:30:45] started\n", ": line 1: not a block table"},
        {"T:1:9223372036854775807\nT:1:1\n", NULL, ": line 2: the instructions pass 2^63"},
        {"T:1:9223372036854775807 :1:9223372036854775807 :1:3\n", NULL, ": line 1: the instructions pass 2^63"},
        {"T:1:5\rT:1:5\r", NULL, ": line 1: lines end with a carriage return alone"},
        {DENSE, CSV_HEADER "\rmain,0,entry,46,0\r", ": line 1: lines end with a carriage return alone"},
        {"", NULL, ": line 1: the file is empty"},
        {TABLE, NULL, ": line 1: this is a block table"},
    };
    for (size_t i = 0; i < TSM_COUNT(cases); i++) {
        const char *error = read_text(cases[i].profile, cases[i].table);
        tsm_assert_contains(error, cases[i].error);
    }
}

TSM_TEST(a_cut_gives_an_error_or_whole_regions)
{
    for (size_t size = 0; size < sizeof DENSE - 1; size++) {
        const char *read = read_file(write_anew("cut", (tsm_str){DENSE, size}), TABLE, 1);
        assert_true(strncmp(read, ": line ", 7) == 0 || tsm_str_starts(TSM_STR(SMALL_RUN), read));
    }
    for (size_t size = 0; size < sizeof SPARSE - 2; size++)
        assert_memory_equal(read_file(write_anew("cut", (tsm_str){SPARSE, size}), TABLE, 1), ": line ", 7);
}

/* Some lines are longer than the chunks in which the file is read, and some end exactly where one does. */
TSM_TEST(any_threads_and_compression_give_the_same_regions)
{
    enum { CHUNK = 96 * 1024 };
    tsm_buf file = {0}, expected = {0};
    uint64_t seed = 6, start = 0;
    for (size_t region = 0; region < 300; region++) {
        uint64_t value = 1 + (tsm_test_random(&seed) >> (12 + region % 50));
        tsm_buf_printf(&file, "T:%zu:%" PRIu64, region, value);
        tsm_buf_printf(&expected, "%" PRIu64 "+%" PRIu64 " %zu:%" PRIu64 "\n", start, value, region, value);
        start += value;
        size_t blanks = region == 100      ? 2 * CHUNK + 77
                        : region % 50 == 1 ? 2 * CHUNK - file.size % CHUNK - region / 50 % 3
                                           : tsm_test_random_below(&seed, 9000);
        tsm_buf_printf(&file, "%*s\n", (int)blanks, "");
    }
    const char *path = write_anew("long", tsm_test_keep(&file)), *right = tsm_test_keep(&expected).data;
    assert_int_equal(tsm_test_shell("gzip -1 <%s >%s.gz; head -c 9000 %s.gz >%s.cut", path, path, path, path).exit_code,
                     0);
    for (size_t threads = 1; threads <= 4; threads += 3) {
        assert_string_equal(read_file(path, NULL, threads), right);
        assert_string_equal(read_file(tsm_test_path("long.gz"), NULL, threads), right);
        tsm_assert_contains(read_file(tsm_test_path("long.cut"), NULL, threads), "the gzip data is cut off");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_vectors_are_weighed_by_either_table),
        cmocka_unit_test(threads_add_their_counts_and_keep_the_largest_stamp),
        cmocka_unit_test(counts_that_were_stored_times_size_are_divided),
        cmocka_unit_test(a_table_of_another_build_is_doubted),
        cmocka_unit_test(simpoint_vectors_may_be_ragged),
        cmocka_unit_test(marks_log_lines_and_padding_change_nothing),
        cmocka_unit_test(a_wrapped_or_damaged_vector_is_told),
        cmocka_unit_test(items_of_any_width_are_read_alike),
        cmocka_unit_test(a_fault_among_usual_items_is_never_passed_over),
        cmocka_unit_test(too_many_regions_are_refused),
        cmocka_unit_test(names_are_not_escaped),
        cmocka_unit_test(each_fault_has_its_line_and_cause),
        cmocka_unit_test(a_cut_gives_an_error_or_whole_regions),
        cmocka_unit_test(any_threads_and_compression_give_the_same_regions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
