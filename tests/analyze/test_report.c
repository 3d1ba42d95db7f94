/* The data in the page. What the page makes of it is tested in a browser, under web/. */
#include "support/events.h"

#include "analyze/timeline.h"

static const char *page_of(const char *path)
{
    tsm_test_clean_output(tsm_test_cli("report", "-q", path, "-o", tsm_test_path("r.html")));
    const char *data = strstr(tsm_test_read(tsm_test_path("r.html")).data, "{\"version\":");
    assert_non_null(data);
    return data ? data : "";
}

TSM_TEST(no_name_can_end_the_data_s_element)
{
    const char *data = page_of(tsm_test_trace(TSM_SLICE("</script><!--", 1, 0, 5)));
    tsm_assert_contains(data, "\"\\u003c/script>\\u003c!--\"");
    assert_memory_equal(strchr(data, '<') - 2, "]}</script>", 11);
}

TSM_TEST(a_small_trace_is_drawn_whole_with_its_problems)
{
    const char *data =
        page_of(tsm_test_trace(TSM_SLICE("a", 1, 10, 5) TSM_SLICE("a", 1, 20, 0.001) TSM_BEGIN("open", 2, 12)));
    tsm_assert_contains(data, "\"from\":0,\"to\":10001,\"resolution\":0,\"spans\":3,\"spansLeftOut\":0");
    tsm_assert_contains(data, "\"histograms\":[[[1,");
    tsm_assert_contains(data, ": 1 span never ends and is left out\"]");
}

TSM_TEST(a_pipe_is_read_but_gets_no_convert_command)
{
    const char *path = tsm_test_trace(TSM_SLICE("a", 1, 0, 5));
    tsm_assert_contains(page_of(path), "\"convertCommand\":\"tracesum convert /");
    const char *piped = tsm_test_clean_output(tsm_test_shell("cat %s | \"$TRACESUM\" report -", path));
    tsm_assert_contains(piped, "\"spans\":1,");
    assert_null(strstr(piped, "\"convertCommand\":"));
}

TSM_TEST(a_name_that_promises_compression_gets_it)
{
    const char *packed = tsm_test_path("r.html.gz");
    tsm_test_clean_output(tsm_test_cli("report", tsm_test_trace(TSM_SLICE("a", 1, 0, 5)), "-o", packed));
    tsm_assert_contains(tsm_test_clean_output(tsm_test_shell("gzip -dc %s", packed)), "<html");
}

TSM_TEST(a_block_profile_gives_its_phases)
{
    const char *data = page_of(tsm_test_file("run.bb", "T:1:100\nT:1:100\nT:2:100\nT:1:100\n"));
    tsm_assert_contains(data, "\"regionsPerCell\":1,\"clusters\":[0,0,1,0]");
    assert_null(strstr(data, "\"Phases "));
}

TSM_TEST(a_long_timeline_keeps_to_its_budget_and_loses_no_time)
{
    tsm_trace *trace;
    tsm_error err;
    tsm_criteria criteria;
    tsm_assert_ok(tsm_trace_new("t", &trace, &err), &err);
    tsm_assert_ok(tsm_criteria_parse(&(tsm_options){0}, &criteria, &err), &err);
    tsm_selection selection = tsm_selection_of(trace, &criteria);
    tsm_timeline timeline = {0};
    tsm_sink sink = tsm_timeline_sink(&timeline, &selection, false);
    uint64_t seed = 1, spans = 4 * TSM_TIMELINE_ITEMS;
    int64_t now = 0, covered = 0;
    for (uint64_t i = 0; i < spans; i++) {
        int64_t start = now + (int64_t)tsm_test_random_below(&seed, 50);
        now = start + (int64_t)tsm_test_random_below(&seed, i % 1000 ? 50 : 100000);
        covered += now - start;
        tsm_span brackets[] = {{.start = start, .end = TSM_OPENS}, {.start = start, .end = now}};
        tsm_assert_ok(sink.take(sink.context, &(tsm_batch){.spans = brackets, .span_count = 2}, &err), &err);
    }
    tsm_timeline_finish(&timeline);
    const tsm_timeline_row *row = &timeline.tracks.items[0].rows.items[0];
    assert_in_range(row->items.count, TSM_TIMELINE_ITEMS / 4, TSM_TIMELINE_ITEMS);
    for (const tsm_timeline_item *item = row->items.items; item < row->items.items + row->items.count; item++) {
        assert_true(item->count == 1 || item->end - item->start < timeline.resolution);
        spans -= item->count;
        covered -= item->covered;
    }
    assert_int_equal(spans, 0);
    assert_int_equal(covered, 0);
    tsm_timeline_free(&timeline);
    tsm_selection_free(&selection);
    tsm_criteria_free(&criteria);
    tsm_trace_free(trace);
}

TSM_TEST(the_convert_command_chooses_what_the_page_shows)
{
    const char *path = tsm_test_trace(TSM_SLICE("a", 1, 0, 5));
    tsm_assert_contains(
        tsm_test_clean_output(tsm_test_cli("report", path, "--rename=a=b", "--filter=b", "--to=3us", "--mangled")),
        "trace.json --filter b --rename 'a=b'\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_name_can_end_the_data_s_element),
        cmocka_unit_test(a_small_trace_is_drawn_whole_with_its_problems),
        cmocka_unit_test(a_pipe_is_read_but_gets_no_convert_command),
        cmocka_unit_test(a_name_that_promises_compression_gets_it),
        cmocka_unit_test(a_block_profile_gives_its_phases),
        cmocka_unit_test(a_long_timeline_keeps_to_its_budget_and_loses_no_time),
        cmocka_unit_test(the_convert_command_chooses_what_the_page_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
