#include "support/support.h"

#include <tracesum/tracesum.h>
#include <unistd.h>

static const char *const commands[] = {"overview", "stats", "spans", "tree", "counters"};

/* The tests run in the scratch folder, where these are. */
static int write_traces(void **state)
{
    (void)state;
    static const char events[] = "[{'ph':'X','name':'outer','pid':1,'tid':1,'ts':10,'dur':100},"
                                 "{'ph':'X','name':'-q','pid':1,'tid':1,'ts':20,'dur':30}]";
    tsm_test_json("t.json", events);
    tsm_test_json("-t", events);
    tsm_test_json("cut.json", "[{'ph':'X','name':'a','pid':1,'tid':1,'ts':10,'dur':100},{'ph':'X','na");
    tsm_buf many = {0};
    for (int i = 0; i < 30000; i++)
        tsm_buf_printf(&many, "%c{'ph':'X','name':'step','pid':1,'tid':1,'ts':%d,'dur':1}", i ? ',' : '[', 2 * i);
    tsm_buf_add_char(&many, ']');
    tsm_test_json("many.json", tsm_test_keep(&many).data);
    return chdir(tsm_test_path("."));
}

#define output_of(...) tsm_test_clean_output(tsm_test_cli(__VA_ARGS__))

TSM_TEST(options_take_every_usual_form_and_place)
{
    const char *expected = output_of("stats", "--format", "csv", "--top", "1", "t.json");
    assert_string_equal(tsm_test_columns(expected, "name,total_ns"), "outer,100000\n");
    assert_string_equal(output_of("stats", "t.json", "--top=1", "--format=csv", "-j4"), expected);
    assert_string_equal(output_of("--format", "csv", "-qj", "2", "--by", "kind,name", "stats", "--top", "1", "t.json"),
                        expected);
    assert_string_equal(output_of("stats", "--top=1", "--top=1", "--format=csv", "-o", "-", "--", "-t"), expected);
    assert_string_equal(tsm_test_clean_output(tsm_test_shell("$TRACESUM stats - --top 1 --format csv <t.json")),
                        expected);
    assert_string_equal(tsm_test_columns(tsm_test_csv("stats", "--filter=-q", "t.json"), "name"), "'-q\n");
    const char *renamed = tsm_test_csv("stats", "--rename", "outer=x", "--rename=-q=x", "t.json");
    assert_string_equal(tsm_test_columns(renamed, "name,count"), "x,2\n");
}

TSM_TEST(a_file_alone_gets_the_overview)
{
    assert_string_equal(output_of("t.json"), output_of("overview", "t.json"));
    assert_string_equal(output_of("--filter", "stats", "t.json"), output_of("overview", "--filter=stats", "t.json"));
    assert_string_equal(output_of("--", "-t"), output_of("overview", "--", "-t"));
    tsm_assert_refused(tsm_test_cli("missing.json"), 1, "missing.json");
}

TSM_TEST(a_slip_gets_the_nearest_right_word)
{
    tsm_assert_refused(tsm_test_cli("stat", "--self", "t.json"), 2, "did you mean 'stats'?");
    tsm_assert_refused(tsm_test_cli("help", "tre"), 2, "did you mean 'tree'?");
    tsm_assert_refused(tsm_test_cli("xyzzy"), 2, "neither a command nor a file");
    tsm_assert_refused(tsm_test_cli("t.json", "stats"), 2, "the command comes before the files");
    tsm_assert_refused(tsm_test_cli("stats", "--fitler=a", "t.json"), 2, "'--fitler'; did you mean '--filter'?");
    tsm_assert_refused(tsm_test_cli("--fromat", "csv", "stats", "t.json"), 2, "did you mean '--format'?");
    tsm_assert_refused(tsm_test_cli("--fromat", "csv", "t.json"), 2, "did you mean '--format'?");
    tsm_assert_refused(tsm_test_cli("--self", "stat", "t.json"), 2, "did you mean 'stats'?");
    tsm_assert_refused(tsm_test_cli("stats", "-output", "x", "t.json"), 2, "did you mean '--output'?");
    tsm_assert_refused(tsm_test_cli("stats", "-Z", "t.json"), 2, "unknown option '-Z'; 'tracesum stats --help'");
    tsm_assert_refused(tsm_test_cli("tree", "--links", "t.json"), 2, "tree has no option --links; it belongs to spans");
    tsm_assert_refused(tsm_test_cli("stats", "--sort", "totl_ns", "t.json"), 2, "did you mean 'total_ns'?");
    tsm_assert_refused(tsm_test_cli("stats", "--format", "jsno", "t.json"), 2, "did you mean 'json'?");
}

TSM_TEST(no_word_is_dropped_or_misread)
{
    tsm_assert_refused(tsm_test_cli("stats", "--kind", "host", "--kind", "api", "t.json"), 2, "given twice");
    tsm_assert_refused(tsm_test_cli("stats", "t.json", "--filter"), 2, "--filter needs a value");
    tsm_assert_refused(tsm_test_cli("stats", "--filter", "--self", "t.json"), 2, "--filter needs a value");
    tsm_assert_refused(tsm_test_cli("stats", "--self=no", "t.json"), 2, "--self takes no value");
    tsm_assert_refused(tsm_test_cli("stats", "--top", "-1", "t.json"), 2, "--top takes a whole number");
    tsm_assert_refused(tsm_test_cli("stats", "-j0", "t.json"), 2, "-j takes a whole number of 1 or more");
    tsm_assert_refused(tsm_test_cli("stats", "-o", "", "t.json"), 2, "-o needs the name of a file");
    tsm_assert_refused(tsm_test_cli("stats"), 2, "stats needs a file");
}

TSM_TEST(help_and_version_go_to_standard_output)
{
    const char *help = output_of("--help");
    assert_string_equal(output_of("help"), help);
    assert_string_equal(output_of("--version"), tsm_test_printf("tracesum %s\n", tsm_version()));
    for (size_t i = 0; i < TSM_COUNT(commands); i++) {
        tsm_assert_contains(help, tsm_test_printf("\n  %s ", commands[i]));
        const char *own = output_of(commands[i], "-h");
        assert_string_equal(output_of("help", commands[i]), own);
        tsm_assert_contains(own, tsm_test_printf("\n  tracesum %s ", commands[i]));
        for (tsm_str rest = tsm_str_of(own), line; tsm_str_split(&rest, '\n', &line);)
            assert_in_range(line.size, 0, 80);
    }
    tsm_test_run bare = tsm_test_shell("$TRACESUM");
    assert_int_equal(bare.exit_code, 2);
    assert_string_equal(bare.err, help);
}

/* Their files do not exist, and usage is checked before files are opened. */
TSM_TEST(the_examples_in_help_are_valid)
{
    for (size_t i = 0; i < TSM_COUNT(commands); i++) {
        for (tsm_str rest = tsm_str_of(output_of("help", commands[i])), line; tsm_str_split(&rest, '\n', &line);) {
            if (!tsm_str_starts(line, "  tracesum "))
                continue;
            tsm_str words = tsm_str_skip(line, strlen("  tracesum ")), before_pipe;
            tsm_str_split(&words, '|', &before_pipe);
            tsm_assert_refused(tsm_test_shell("$TRACESUM %.*s", TSM_STR_ARG(before_pipe)), 1, "No such file");
        }
    }
}

TSM_TEST(a_message_is_one_line_whatever_it_quotes)
{
    tsm_assert_refused(tsm_test_cli("stats", "a\n\033[2J\xFF.json"), 1, "a\\n\\x1b[2J�.json");
}

TSM_TEST(warnings_go_to_standard_error_unless_quiet)
{
    tsm_test_run run = tsm_test_cli("stats", "cut.json");
    assert_int_equal(run.exit_code, 0);
    tsm_assert_contains(run.err, "tracesum: warning: cut.json");
    assert_string_equal(output_of("stats", "-q", "cut.json"), run.out);
    assert_int_equal(tsm_test_shell("$TRACESUM stats cut.json -o closed.txt 2>&-").exit_code, 0);
    assert_string_equal(tsm_test_read("closed.txt").data, run.out);
}

TSM_TEST(a_failed_question_prints_and_replaces_nothing)
{
    const char *before = tsm_test_read("t.json").data;
    tsm_test_file("old.csv", "old");
    assert_int_equal(symlink("t.json", "link.json"), 0);
    for (size_t i = 0; i < TSM_COUNT(commands); i++) {
        tsm_assert_refused(tsm_test_cli(commands[i], "--strict", "--format=json", "cut.json"), 1, "cut.json");
        tsm_assert_refused(tsm_test_cli(commands[i], "many.json", "missing.json"), 1, "missing.json");
        tsm_assert_refused(tsm_test_cli(commands[i], "missing.json", "-o", "old.csv"), 1, "missing.json");
        assert_int_not_equal(tsm_test_cli(commands[i], "t.json", "-o", "link.json").exit_code, 0);
    }
    assert_string_equal(tsm_test_read("old.csv").data, "old");
    assert_string_equal(tsm_test_read("t.json").data, before);
}

TSM_TEST(the_suffix_of_the_output_picks_the_format)
{
    assert_string_equal(output_of("stats", "t.json", "-o", "out.csv"), "");
    assert_string_equal(tsm_test_read("out.csv").data, tsm_test_csv("stats", "t.json"));
}

TSM_TEST(renames_that_feed_each_other_are_stopped)
{
    const char *path = tsm_test_json("one.json", "[{'ph':'X','name':'a','ts':0,'dur':1}]");
    tsm_test_run run = tsm_test_shell("\"$TRACESUM\" stats %s $(seq 20 | sed 's/.*/--rename=a=aaaaaaaa/')", path);
    tsm_assert_refused(run, 1, "--rename: it would lengthen a name by more than 64 KiB");
}

TSM_TEST(a_failed_write_is_status_1)
{
    tsm_assert_refused(tsm_test_shell("$TRACESUM stats t.json >/dev/full"), 1, "standard output: No space left");
    tsm_assert_refused(tsm_test_shell("$TRACESUM spans many.json >/dev/full"), 1, "standard output: No space left");
    tsm_assert_refused(tsm_test_shell("$TRACESUM --help >/dev/full"), 1, "standard output: No space left");
    tsm_assert_refused(tsm_test_shell("$TRACESUM stats t.json >&-"), 1, "cannot write standard output");
    tsm_assert_refused(tsm_test_shell("ulimit -f 8; $TRACESUM spans many.json -o big.csv"), 1,
                       "big.csv: File too large");
    assert_int_not_equal(access("big.csv", F_OK), 0);
}

TSM_TEST(a_closed_pipe_ends_quietly)
{
    tsm_test_run run = tsm_test_shell("trap '' PIPE; $TRACESUM spans many.json --format csv | head -c 4");
    assert_string_equal(tsm_test_clean_output(run), "kind");
}

TSM_TEST(the_c_example_prints_the_same_table)
{
    tsm_test_run run = tsm_test_spawn((const char *const[]){TSM_TEST_PROGRAM_DIR "/example-stats", "t.json", NULL});
    const char *table = tsm_test_clean_output(tsm_test_shell("LC_ALL=C $TRACESUM stats t.json"));
    assert_string_equal(tsm_test_clean_output(run), tsm_test_printf("%s\n2 spans in 2 rows\n", table));
}

TSM_TEST(help_offers_no_option_that_the_command_refuses)
{
    assert_null(strstr(output_of("help", "overview"), "--sort"));
    assert_null(strstr(output_of("help", "counters"), "--kind"));
    tsm_assert_contains(output_of("help", "counters"), "--sort");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_take_every_usual_form_and_place),
        cmocka_unit_test(a_file_alone_gets_the_overview),
        cmocka_unit_test(a_slip_gets_the_nearest_right_word),
        cmocka_unit_test(no_word_is_dropped_or_misread),
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(the_examples_in_help_are_valid),
        cmocka_unit_test(a_message_is_one_line_whatever_it_quotes),
        cmocka_unit_test(warnings_go_to_standard_error_unless_quiet),
        cmocka_unit_test(a_failed_question_prints_and_replaces_nothing),
        cmocka_unit_test(the_suffix_of_the_output_picks_the_format),
        cmocka_unit_test(renames_that_feed_each_other_are_stopped),
        cmocka_unit_test(a_failed_write_is_status_1),
        cmocka_unit_test(a_closed_pipe_ends_quietly),
        cmocka_unit_test(the_c_example_prints_the_same_table),
        cmocka_unit_test(help_offers_no_option_that_the_command_refuses),
    };
    return cmocka_run_group_tests(tests, write_traces, NULL);
}
