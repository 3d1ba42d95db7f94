#include "support/tracy_samples.h"

#include <inttypes.h>

#define STATISTICS "name,src_file,src_line,total_ns,total_perc,counts,mean_ns,min_ns,max_ns,std_ns"
#define ZONES "name,src_file,src_line,ns_since_start,exec_time_ns,thread,value\n"
#define export(...) tsm_test_clean_output(tsm_test_cli("csvexport", __VA_ARGS__))

static const char *tour(void)
{
    return tsm_capture_file(tsm_capture_tour(TSM_CAPTURE_NEWEST), "tour.tracy");
}

/* One location, with zones of these durations side by side. */
static const char *capture_of(const int64_t *durations, size_t count)
{
    tsm_capture *c = tsm_capture_new(TSM_CAPTURE_NEWEST, 1000);
    int16_t work = tsm_capture_location(c, "work", "a.c", 1);
    tsm_capture_thread(c, 1, "main");
    for (size_t i = 0; i < count; i++)
        tsm_capture_zone(c, work, 0, durations[i]);
    return tsm_capture_file(c, "durations.tracy");
}

TSM_TEST(statistics_go_by_location_and_leave_out_empty_zones)
{
    assert_string_equal(export(tour()), STATISTICS "\n"
                                                   "Step,game.cpp,10,120,12.000000,2,60,20,100,56.568542\n"
                                                   "\"a,\"\"b\"\"\",init.lua,3,30,3.000000,1,30,30,30,0.000000\n"
                                                   "function,job.cpp,20,50,5.000000,1,50,50,50,0.000000\n");
}

TSM_TEST(self_times_lose_even_the_children_that_the_filter_drops)
{
    assert_string_equal(export("-e", "-f", "sTEP", tour()),
                        STATISTICS "\nStep,game.cpp,10,70,7.000000,2,35,20,50,21.213203\n");
    assert_string_equal(export("-c", "-f", "sTEP", tour()), STATISTICS "\n");
}

TSM_TEST(the_deviation_is_exact_where_squares_are_huge)
{
    const int64_t big = 1000000000000000000;
    assert_string_equal(tsm_test_columns(export(capture_of((int64_t[]){big, big + 9}, 2)), "mean_ns,std_ns"),
                        "1000000000000000004,6.363961\n");
    tsm_assert_refused(tsm_test_cli("csvexport", capture_of((int64_t[]){4 * big, 4 * big, 4 * big}, 3)), 1,
                       "292 years");
}

TSM_TEST(the_truncated_mean_takes_its_percentile_in_every_form)
{
    const char *path = capture_of((int64_t[]){50, 1000, 10, 0, 20, 31}, 6),
               *columns = "percentile_ns,truncated_mean_ns";
    assert_string_equal(tsm_test_columns(export("-t", path), columns), "620,27\n");
    assert_string_equal(tsm_test_columns(export("-t", "50", path), columns), "31,20\n");
    assert_string_equal(tsm_test_columns(export("-et50", path), columns), "31,20\n");
    assert_string_equal(tsm_test_columns(export("--trunc=50", path), columns), "31,20\n");
    assert_string_equal(tsm_test_columns(export(path, "--truncated_mean", "500"), columns), "962,27\n");
    assert_string_equal(tsm_test_columns(export("-t", "-3", path), columns), "10,10\n");
}

TSM_TEST(unwrapped_zones_come_parent_first_with_their_own_text_and_then_plots)
{
    assert_string_equal(export("-u", "-p", tour()), ZONES "Step,game.cpp,10,100,100,1,level 1\n"
                                                          "Step,game.cpp,10,150,20,1,\n"
                                                          "\"a,\"\"b\"\"\",init.lua,3,110,30,1,\n"
                                                          "function,job.cpp,20,300,50,2,\n"
                                                          "Memory usage,,,0,,,0.000000\n"
                                                          "Memory usage,,,40,,,8.000000\n"
                                                          "Memory usage,,,50,,,24.000000\n"
                                                          "Memory usage,,,60,,,16.000000\n"
                                                          "Memory usage,,,60,,,48.000000\n"
                                                          "Memory usage,,,65,,,16.000000\n"
                                                          "queue,,,10,,,2.500000\n"
                                                          "queue,,,20,,,1.9e-08\n"
                                                          "CPU usage,,,30,,,100.000000\n");
}

TSM_TEST(messages_override_gpu_zones_which_override_unwrapping)
{
    assert_string_equal(export("-g", "-u", "-e", tour()),
                        "name,src_file,Time from start of program,GPU execution time\n"
                        "draw,gpu.cpp,510,20\npass,gpu.cpp,500,60\n");
    assert_string_equal(export("-mg", tour()), "MessageName,total_ns\nhello,105\n\"one, two\",310\nbye,400\n");
    assert_string_equal(export("-m", capture_of(NULL, 0)), "MessageName,total_ns\n");
}

TSM_TEST(a_field_is_quoted_only_if_the_separator_would_split_it)
{
    tsm_assert_contains(export("-m", "--sep", ";", tour()), "\none, two;310\n");
    tsm_assert_contains(export("-m", "-s", "oo", tour()), "\n\"hello\"oo105\n");
    tsm_assert_contains(export("-m", "-s", "o|", tour()), "\nhelloo|105\n");
    tsm_assert_contains(export("-m", "-s_", tour()), "MessageName_\"total_ns\"\n");
    tsm_assert_contains(export("-g", "-s1", tour()), "\ndraw1gpu.cpp1\"510\"120\n");
    tsm_assert_contains(export("-u", "--sep= | ", tour()), "\nfunction | job.cpp | 20 | 300 | 50 | 2 | \n");
}

TSM_TEST(unwrapping_agrees_with_random_trees)
{
    enum { COUNT = 90000 };
    static tsm_drawn_zone zones[COUNT];
    const char *path = tsm_capture_file(tsm_capture_draw(2, zones, COUNT), "drawn.tracy");
    for (int self = 0; self < 2; self++) {
        tsm_buf expected = {0};
        tsm_buf_add_text(&expected, ZONES);
        for (unsigned location = 0; location < TSM_DRAWN_LOCATIONS; location++) {
            for (const tsm_drawn_zone *zone = zones; zone < zones + COUNT; zone++) {
                if (zone->location == location && zone->duration > 0)
                    tsm_buf_printf(&expected, "z%u,z.c,%u,%" PRId64 ",%" PRId64 ",%u,\n", location, location,
                                   zone->start, self ? zone->self : zone->duration, zone->thread);
            }
        }
        assert_true(strcmp(export(self ? "-ue" : "-u", path), tsm_test_keep(&expected).data) == 0);
    }
}

TSM_TEST(times_of_every_length_and_order_are_printed_exactly)
{
    tsm_capture *c = tsm_capture_new(TSM_CAPTURE_NEWEST, 1000);
    int16_t work = tsm_capture_location(c, "w", "a.c", 1);
    tsm_capture_thread(c, 1, "main");
    tsm_buf expected = {0};
    for (int64_t power = 1; power <= 100000000000000000; power *= 10) {
        const int64_t starts[] = {power - 1, power, power + UINT32_MAX, power + UINT32_MAX + 1, power + 1, -power};
        for (size_t i = 0; i < TSM_COUNT(starts); i++) {
            int64_t duration = power + (i % 2 ? 0 : 9 * power - 1);
            tsm_capture_zone(c, work, starts[i], starts[i] + duration);
            tsm_buf_printf(&expected, "w,a.c,1,%" PRId64 ",%" PRId64 ",1,\n", starts[i], duration);
        }
    }
    assert_string_equal(export("-u", tsm_capture_file(c, "times.tracy")) + strlen(ZONES),
                        tsm_test_keep(&expected).data);
}

TSM_TEST(open_zones_get_a_warning)
{
    tsm_test_run run = tsm_test_cli("csvexport", "-u", capture_of((int64_t[]){-1, 5, -1}, 3));
    assert_int_equal(run.exit_code, 0);
    assert_string_equal(run.out, ZONES "work,a.c,1,0,5,1,\n");
    tsm_assert_contains(run.err, "2 zones never ended");
}

static const char events[] = "{'traceEvents':[{'ph':'X','name':'inner','pid':1,'tid':5,'ts':12,'dur':3},"
                             "{'ph':'X','name':'outer','pid':1,'tid':5,'ts':10,'dur':10},"
                             "{'ph':'X','name':'inner','cat':'other','pid':1,'tid':6,'ts':20,'dur':10},"
                             "{'ph':'i','name':'mark','pid':1,'tid':5,'ts':14},"
                             "{'ph':'C','name':'load','pid':1,'ts':11,'args':{'load':2}}";

TSM_TEST(other_formats_are_exported_too)
{
    const char *path = tsm_test_json("trace.json", tsm_test_printf("%s]}", events));
    assert_string_equal(export(path), STATISTICS "\ninner,,0,13000,65.000000,2,6500,3000,10000,4949.747468\n"
                                                 "outer,,0,10000,50.000000,1,10000,10000,10000,0.000000\n");
    const char *piped = tsm_test_clean_output(tsm_test_shell("cat %s | \"$TRACESUM\" csvexport -uep -", path));
    tsm_assert_contains(piped, ZONES "inner,,0,2000,3000,1,\ninner,,0,10000,10000,2,\nouter,,0,0,7000,1,\nload");
    tsm_assert_contains(piped, ",,,1000,,,2.000000\n");
    assert_string_equal(export("-m", path), "MessageName,total_ns\nmark,4000\n");
    tsm_assert_refused(tsm_test_cli("csvexport", tsm_test_json("cut.json", events)), 1, "cut off");
}

TSM_TEST(it_reads_pipes_and_compressed_files_under_its_link_name)
{
    const char *path = tour(), *link = tsm_test_path("tracy-csvexport");
    tsm_test_run run = tsm_test_shell("ln -s \"$TRACESUM\" %s && gzip < %s | %s -u -", link, path, link);
    assert_string_equal(tsm_test_clean_output(run), export("-u", path));
    const char *packed = tsm_test_path("tour.gz");
    assert_int_equal(tsm_test_shell("gzip < %s > %s", path, packed).exit_code, 0);
    tsm_str bytes = tsm_test_read(packed);
    tsm_assert_refused(tsm_test_cli("csvexport", tsm_test_write("cut.gz", (tsm_str){bytes.data, bytes.size - 1})), 1,
                       "cut off");
}

TSM_TEST(a_failed_write_is_status_1)
{
    tsm_assert_refused(tsm_test_shell("\"$TRACESUM\" csvexport %s > /dev/full", tour()), 1, "No space");
    tsm_assert_refused(tsm_test_shell("\"$TRACESUM\" csvexport -u %s >&-", tour()), 1, "standard output");
}

TSM_TEST(wrong_usage_says_what_is_wrong)
{
    tsm_assert_refused(tsm_test_cli("csvexport"), 2, "needs a file");
    tsm_assert_refused(tsm_test_cli("csvexport", "a", "b"), 2, "one file");
    tsm_assert_refused(tsm_test_cli("csvexport", "--unwarp", "a"), 2, "--unwrap");
    tsm_assert_refused(tsm_test_cli("csvexport", "--se", "a"), 2, "--sep or --self");
    tsm_assert_refused(tsm_test_cli("csvexport", "-ux", "a"), 2, "-ux");
    tsm_assert_refused(tsm_test_cli("csvexport", "a", "-f"), 2, "--filter needs a value");
    tsm_assert_refused(tsm_test_cli("csvexport", "--gpu=1", "a"), 2, "takes no value");
    tsm_assert_refused(tsm_test_cli("csvexport", "-tx", "a"), 2, "a number");
    tsm_assert_refused(tsm_test_cli("csvexport", "--", "-u"), 1, "-u");
    tsm_assert_contains(export("--help"), "tracesum csvexport -u");
    tsm_assert_contains(export("-V"), "tracy-csvexport 0.14.0 / tracesum ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_go_by_location_and_leave_out_empty_zones),
        cmocka_unit_test(self_times_lose_even_the_children_that_the_filter_drops),
        cmocka_unit_test(the_deviation_is_exact_where_squares_are_huge),
        cmocka_unit_test(the_truncated_mean_takes_its_percentile_in_every_form),
        cmocka_unit_test(unwrapped_zones_come_parent_first_with_their_own_text_and_then_plots),
        cmocka_unit_test(messages_override_gpu_zones_which_override_unwrapping),
        cmocka_unit_test(a_field_is_quoted_only_if_the_separator_would_split_it),
        cmocka_unit_test(unwrapping_agrees_with_random_trees),
        cmocka_unit_test(times_of_every_length_and_order_are_printed_exactly),
        cmocka_unit_test(open_zones_get_a_warning),
        cmocka_unit_test(other_formats_are_exported_too),
        cmocka_unit_test(it_reads_pipes_and_compressed_files_under_its_link_name),
        cmocka_unit_test(a_failed_write_is_status_1),
        cmocka_unit_test(wrong_usage_says_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
