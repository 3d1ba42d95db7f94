#include "support/support.h"

#include "model/table.h"
#include "write/text.h"

#include <math.h>
#include <tracesum/writer.h>

#define OPTIONS(...) (&(tsm_write_options){.size = sizeof(tsm_write_options), __VA_ARGS__})

static tsm_table *table;

static void start_table(const tsm_column *columns, size_t count)
{
    tsm_error err;
    tsm_table_free(table);
    tsm_assert_ok(tsm_table_new(&table, &err), &err);
    tsm_table_add_columns(table, columns, count);
}

static const char *written_as(const char *file, const tsm_write_options *options, int pages)
{
    tsm_error err;
    tsm_writer *writer;
    tsm_assert_ok(tsm_writer_open(tsm_test_path(file), options, &writer, &err), &err);
    for (int i = 0; i < pages; i++)
        tsm_assert_ok(tsm_writer_add(writer, table, &err), &err);
    tsm_assert_ok(tsm_writer_finish(writer, &err), &err);
    tsm_writer_free(writer);
    return tsm_test_read(tsm_test_path(file)).data;
}

static const char *written(const tsm_write_options *options)
{
    return written_as("out", options, 1);
}

static void put_figures(const char *name, int64_t count, int64_t total, double share)
{
    tsm_table_put_text(table, tsm_str_of(name));
    tsm_table_put_int(table, count);
    tsm_table_put_int(table, total);
    tsm_table_put_real(table, share);
}

static void make_stats(const char *second_name)
{
    static const tsm_column columns[] = {{"name", TSM_COLUMN_TEXT, TSM_SHOW_NAME},
                                         {"count", TSM_COLUMN_INT, 0},
                                         {"total_ns", TSM_COLUMN_NS, 0},
                                         {"share_pct", TSM_COLUMN_PERCENT, TSM_SHOW_BAR},
                                         {"mean", TSM_COLUMN_REAL, TSM_SHOW_IF_ROOM},
                                         {"id", TSM_COLUMN_INT, TSM_SHOW_NEVER}};
    start_table(columns, TSM_COUNT(columns));
    put_figures("draw", 2, 1500000000, 200.0 / 3);
    tsm_table_put_real(table, 0.1 + 0.2);
    tsm_table_put_int(table, INT64_MIN);
    put_figures(second_name, 10, 12500, 0.01);
    tsm_table_put_empty(table);
    tsm_table_put_int(table, 7);
}

static void make_one_text(tsm_str text)
{
    start_table(&(tsm_column){"name", TSM_COLUMN_TEXT, 0}, 1);
    tsm_table_put_text(table, text);
}

TSM_TEST(csv_and_json_are_exact)
{
    make_stats("a,\"b\"");
    tsm_table_add_note(table, "A note.");
    assert_string_equal(written(OPTIONS(.format = "csv", .width = 10, .max_rows = 1)),
                        "name,count,total_ns,share_pct,mean,id\n"
                        "draw,2,1500000000,66.6667,0.30000000000000004,-9223372036854775808\n"
                        "\"a,\"\"b\"\"\",10,12500,0.0100,,7\n");
    assert_string_equal(written(OPTIONS(.format = "json")),
                        "[\n"
                        "  {\"name\": \"draw\", \"count\": 2, \"total_ns\": 1500000000, \"share_pct\": 66.6667, "
                        "\"mean\": 0.30000000000000004, \"id\": -9223372036854775808},\n"
                        "  {\"name\": \"a,\\\"b\\\"\", \"count\": 10, \"total_ns\": 12500, \"share_pct\": 0.0100, "
                        "\"mean\": null, \"id\": 7}\n"
                        "]\n");
}

TSM_TEST(a_table_with_no_rows_gives_its_header)
{
    start_table(&(tsm_column){"total_ns", TSM_COLUMN_NS, 0}, 1);
    assert_string_equal(written_as("a.CSV", NULL, 2), "total_ns\n");
    assert_string_equal(written_as("a.json", NULL, 2), "[]\n");
    assert_string_equal(written_as("a.md", NULL, 2), "| total |\n|--:|\n");
    assert_string_equal(written_as("a.log", NULL, 2), "total\n");
    assert_string_equal(written_as("a.json", OPTIONS(.format = "csv"), 1), "total_ns\n");
}

TSM_TEST(pages_make_one_table)
{
    make_one_text(TSM_STR("x"));
    tsm_table_add_note(table, "Once.");
    assert_string_equal(written_as("a.csv", NULL, 2), "name\nx\nx\n");
    assert_string_equal(written_as("a.json", NULL, 2), "[\n  {\"name\": \"x\"},\n  {\"name\": \"x\"}\n]\n");
    assert_string_equal(written_as("a.md", NULL, 2), "| name |\n|---|\n| x |\n| x |\n\nOnce.\n");
    table->rows_left_out = 10;
    assert_string_equal(written_as("a.txt", OPTIONS(.max_rows = 2), 5),
                        "name\nx\nx\n13 more rows; --top 0 shows all.\n\nOnce.\n");
    assert_int_equal(strlen(written_as("a.csv", NULL, 200000)), 5 + 2 * 200000);
}

TSM_TEST(json_has_no_infinity)
{
    start_table(&(tsm_column){"x", TSM_COLUMN_REAL, 0}, 1);
    tsm_table_put_real(table, -INFINITY);
    tsm_table_put_real(table, -NAN);
    assert_string_equal(written_as("a.json", NULL, 1), "[\n  {\"x\": null},\n  {\"x\": null}\n]\n");
    assert_string_equal(written_as("a.csv", NULL, 1), "x\n-inf\nnan\n");
}

TSM_TEST(text_stays_text)
{
    make_one_text(TSM_STR("=<b>|*a_b_ \\\n\033\xC2\x9B\xFF http://x"));
    assert_string_equal(written_as("a.csv", NULL, 1), "name\n\"'=<b>|*a_b_ \\\n\033\xC2\x9B� http://x\"\n");
    assert_string_equal(written_as("a.csv", OPTIONS(.raw_text = true), 1),
                        "name\n\"=<b>|*a_b_ \\\n\033\xC2\x9B� http://x\"\n");
    tsm_assert_contains(written_as("a.json", NULL, 1), "\"=<b>|*a_b_ \\\\\\n\\u001b\\u009b� http://x\"");
    tsm_assert_contains(written_as("a.md", NULL, 1),
                        "| =&lt;b&gt;\\|\\*a_b\\_ \\\\\\\\n\\\\x1b\\\\u009b� http\\://x |\n");
    assert_string_equal(written(NULL), "name\n=<b>|*a_b_ \\\\n\\x1b\\u009b� http://x\n");
}

/* Straight from the rules, for text whose only byte outside ASCII is 0xFF. */
static void add_expected_csv_line(tsm_buf *out, const char *text)
{
    const char *quote = !*text || strpbrk(text, ",\"\r\n") ? "\"" : "";
    tsm_buf_printf(out, "%s%s", quote, *text && strchr("=+-@\t\r", *text) ? "'" : "");
    for (; *text; text++)
        tsm_buf_add(out, *text == '"' ? TSM_STR("\"\"") : *text == '\xFF' ? TSM_STR("�") : (tsm_str){text, 1});
    tsm_buf_printf(out, "%s\n", quote);
}

TSM_TEST(csv_finds_a_special_byte_at_any_place)
{
    static const char special[] = ",\"\r\n\t=+-@\xFF\001#";
    uint64_t seed = 2;
    tsm_buf expected = {0};
    start_table(&(tsm_column){"name", TSM_COLUMN_TEXT, 0}, 1);
    tsm_buf_add_text(&expected, "name\n");
    for (int row = 0; row < 20000; row++) {
        char text[40] = "";
        for (size_t i = tsm_test_random_below(&seed, sizeof text); i-- > 0;) {
            uint64_t pick = tsm_test_random_below(&seed, 200);
            text[i] = pick < sizeof special - 1 ? special[pick] : (char)('a' + pick % 26);
        }
        tsm_table_put_text(table, tsm_str_of(text));
        add_expected_csv_line(&expected, text);
    }
    assert_string_equal(written_as("a.csv", NULL, 1), tsm_test_keep(&expected).data);
}

TSM_TEST(people_get_scaled_units_and_bars)
{
    make_stats("漢字");
    assert_string_equal(written(NULL), "name  count     total  share             mean\n"
                                       "draw      2   1.50 s   66.7% #######      0.3\n"
                                       "漢字     10  12.50 us  <0.1%                -\n");
    tsm_assert_contains(written(OPTIONS(.unicode = true)), "66.7% ██████▋      0.3\n");
    tsm_assert_contains(written(OPTIONS(.color = true)), "66.7% \033[36m#######\033[0m      0.3\n");
    assert_string_equal(written(OPTIONS(.format = "markdown")), "| name | count | total | share | mean |\n"
                                                                "|---|--:|--:|--:|--:|\n"
                                                                "| draw | 2 | 1.50 s | 66.7% | 0.3 |\n"
                                                                "| 漢字 | 10 | 12.50 us | &lt;0.1% |  |\n");
}

TSM_TEST(a_long_name_is_shortened_only_for_a_screen)
{
    const char *name = "void engine::physics::Solver::step(const engine::World &, double, int)";
    make_stats(name);
    assert_string_equal(written(OPTIONS(.width = 54)), "name                            count     total  share\n"
                                                       "draw                                2   1.50 s   66.7%\n"
                                                       "engine::physics::Solver::step      10  12.50 us  <0.1%\n"
                                                       "No room for mean.\n");
    assert_string_equal(written(NULL), tsm_test_printf("count     total  share             mean  name\n"
                                                       "    2   1.50 s   66.7%% #######      0.3  draw\n"
                                                       "   10  12.50 us  <0.1%%                -  %s\n",
                                                       name));
}

TSM_TEST(trees_are_indented_and_times_precise)
{
    static const tsm_column columns[] = {{"start_ns", TSM_COLUMN_NS, TSM_SHOW_PRECISE},
                                         {"name", TSM_COLUMN_TEXT, TSM_SHOW_INDENTED},
                                         {"depth", TSM_COLUMN_INT, TSM_SHOW_NEVER}};
    static const int64_t starts[] = {-5, 12000000034, 0}, depths[] = {0, 1, 5000};
    start_table(columns, TSM_COUNT(columns));
    for (size_t i = 0; i < TSM_COUNT(starts); i++) {
        tsm_table_put_int(table, starts[i]);
        tsm_table_put_text(table, TSM_STR("f"));
        tsm_table_put_int(table, depths[i]);
    }
    assert_string_equal(written(OPTIONS(.width = 36)), "         start  name\n"
                                                       "-0.000000005 s  f\n"
                                                       "12.000000034 s    f\n"
                                                       " 0.000000000 s            [5000] f\n");
    tsm_assert_contains(written(OPTIONS(.format = "markdown")), "| &nbsp;&nbsp;f |");
}

/* A `total` of 0 makes a fact. */
static void put_section_row(const char *section, const char *name, int64_t total, const char *text)
{
    tsm_table_put_text(table, tsm_str_of(section));
    if (total > 0) {
        put_figures(name, 3, total, (double)total);
    } else {
        tsm_table_put_text(table, tsm_str_of(name));
        for (int i = 0; i < 3; i++)
            tsm_table_put_empty(table);
    }
    tsm_table_put_text(table, tsm_str_of(text));
}

static void start_sections(void)
{
    static const tsm_column columns[] = {{"section", TSM_COLUMN_TEXT, 0},      {"name", TSM_COLUMN_TEXT, 0},
                                         {"count", TSM_COLUMN_INT, 0},         {"total_ns", TSM_COLUMN_NS, 0},
                                         {"share_pct", TSM_COLUMN_PERCENT, 0}, {"text", TSM_COLUMN_TEXT, 0}};
    start_table(columns, TSM_COUNT(columns));
    table->layout = TSM_LAYOUT_SECTIONS;
}

TSM_TEST(sections_are_blocks_under_headings)
{
    start_sections();
    put_section_row("Trace", "file", 0, "a.json");
    put_section_row("Trace", "format", 0, "Chrome");
    put_section_row("Time", "draw", 100, "");
    put_section_row("Time", "wait", 50, "idle");
    assert_string_equal(written(OPTIONS(.width = 60, .max_rows = 1)), "Trace\n"
                                                                      "  file    a.json\n"
                                                                      "  format  Chrome\n"
                                                                      "\n"
                                                                      "Time\n"
                                                                      "  draw  3x  100 ns  100.0% ##########\n"
                                                                      "  wait  3x   50 ns   50.0% #####       idle\n");
    tsm_assert_contains(written(OPTIONS(.format = "markdown")),
                        "### Trace\n\n| name | text |\n|---|---|\n| file | a.json |\n| format | Chrome |\n\n"
                        "### Time\n\n| name | count | total | share | text |\n");
}

TSM_TEST(a_long_command_can_still_be_pasted)
{
    start_sections();
    put_section_row("Next", "every name", 0, "tracesum stats /a/long/way/down/to/the/trace.json");
    assert_string_equal(written(OPTIONS(.width = 40)), "Next\n"
                                                       "  every name\n"
                                                       "    tracesum stats /a/long/way/down/to/\\\n"
                                                       "the/trace.json\n");
}

static const char *random_words(uint64_t *seed)
{
    static const char *const pieces[] = {"a", "word ", "ns::", "<int>", "漢", "\n", "a_rather_long_identifier"};
    tsm_buf text = {0};
    for (uint64_t left = tsm_test_random_below(seed, 1 + tsm_test_random_below(seed, 40)); left > 0; left--)
        tsm_buf_add_text(&text, pieces[tsm_test_random_below(seed, TSM_COUNT(pieces))]);
    return tsm_test_keep(&text).data;
}

static void assert_no_line_wider(const char *text, size_t width)
{
    for (tsm_str rest = tsm_str_of(text), line; tsm_str_split(&rest, '\n', &line);) {
        if (tsm_text_width(line) > width)
            fail_msg("a line is wider than %zu in:\n%s", width, text);
    }
}

TSM_TEST(every_line_keeps_to_the_screen)
{
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++) {
        const tsm_write_options *options =
            OPTIONS(.width = 40 + tsm_test_random_below(&seed, 100), .unicode = round % 2);
        make_stats(random_words(&seed));
        tsm_table_add_note(table, "%s", random_words(&seed));
        assert_no_line_wider(written(options), options->width);
        start_sections();
        for (int row = 0; row < 8; row++) {
            const char *name = random_words(&seed), *text = random_words(&seed);
            put_section_row(row < 4 ? "One" : "Two", name, (int64_t)tsm_test_random_below(&seed, 3) * 60, text);
        }
        assert_no_line_wider(written(options), options->width);
        assert_no_line_wider(written(NULL), 100);
    }
}

TSM_TEST(wrong_options_are_refused)
{
    tsm_error err;
    tsm_writer *writer = NULL;
    assert_int_equal(tsm_writer_open(NULL, OPTIONS(.format = "cvs"), &writer, &err), TSM_USAGE);
    assert_string_equal(err.message, "unknown format 'cvs'; did you mean 'csv'?");
    assert_int_equal(tsm_writer_open(tsm_test_path("a.csv.gz"), NULL, &writer, &err), TSM_USAGE);
    tsm_assert_contains(err.message, "cannot be written as .gz");
    assert_int_equal(tsm_writer_open(NULL, &(tsm_write_options){0}, &writer, &err), TSM_USAGE);
    assert_null(writer);
}

TSM_TEST(options_of_an_earlier_release_are_read_only_as_far_as_they_go)
{
    make_one_text(TSM_STR("=1"));
    tsm_write_options options = {.size = offsetof(tsm_write_options, raw_text), .format = "csv", .raw_text = true};
    assert_string_equal(written(&options), "name\n'=1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_and_json_are_exact),
        cmocka_unit_test(a_table_with_no_rows_gives_its_header),
        cmocka_unit_test(pages_make_one_table),
        cmocka_unit_test(json_has_no_infinity),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(csv_finds_a_special_byte_at_any_place),
        cmocka_unit_test(people_get_scaled_units_and_bars),
        cmocka_unit_test(a_long_name_is_shortened_only_for_a_screen),
        cmocka_unit_test(trees_are_indented_and_times_precise),
        cmocka_unit_test(sections_are_blocks_under_headings),
        cmocka_unit_test(a_long_command_can_still_be_pasted),
        cmocka_unit_test(every_line_keeps_to_the_screen),
        cmocka_unit_test(wrong_options_are_refused),
        cmocka_unit_test(options_of_an_earlier_release_are_read_only_as_far_as_they_go),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tsm_table_free(table);
    return failures;
}
