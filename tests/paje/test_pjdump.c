#include "paje/traces.h"

#define dump(body, ...) tsm_test_clean_output(tsm_test_cli("pjdump", paje(body), __VA_ARGS__))

#define NESTED \
    ONE_NODE "11 1 a S outer\n11 2 a S mid\n12 3 a S\n10 5 a S flat\n11 6 a S top\n9 7 a S\n11 8 a S open\n7 10 a N\n"

static const char *after_containers(const char *out)
{
    while (strncmp(out, "Container", 9) == 0)
        out = strchr(out, '\n') + 1;
    return out;
}

static void assert_warns(const char *body, const char *rows, const char *warning, int line)
{
    tsm_test_run run = tsm_test_cli("pjdump", "-l0", paje(body));
    assert_int_equal(run.exit_code, 0);
    assert_string_equal(after_containers(run.out), rows);
    tsm_assert_contains(run.err, warning);
    tsm_assert_contains(run.err, tsm_test_printf("line %d", HEADER_LINES + line));
}

TSM_TEST(states_nest_and_a_set_ends_the_whole_stack)
{
    assert_string_equal(dump(NESTED, "-l1"), "Container, 0, 0, 0, 10, 10, 0\nContainer, 0, Node, 0, 10, 10, a\n"
                                             "State, a, Activity, 1.0, 5.0, 4.0, 0.0, outer\n"
                                             "State, a, Activity, 2.0, 3.0, 1.0, 1.0, mid\n"
                                             "State, a, Activity, 5.0, 7.0, 2.0, 0.0, flat\n"
                                             "State, a, Activity, 6.0, 7.0, 1.0, 1.0, top\n"
                                             "State, a, Activity, 8.0, 10.0, 2.0, 0.0, open\n");
}

TSM_TEST(a_range_keeps_what_overlaps_it_and_a_stop_ends_the_trace)
{
    assert_string_equal(after_containers(dump(NESTED, "-l0", "-s", "4", "--end=5.5")),
                        "State, a, Activity, 1, 5, 4, 0, outer\nState, a, Activity, 5, 7, 2, 0, flat\n");
    assert_string_equal(dump(NESTED, "-l1", "-a", "2.5"),
                        "Container, 0, 0, 0, 2.5, 2.5, 0\nContainer, 0, Node, 0, 2.5, 2.5, a\n"
                        "State, a, Activity, 1.0, 2.5, 1.5, 0.0, outer\nState, a, Activity, 2.0, 2.5, 0.5, 1.0, mid\n");
}

TSM_TEST(the_other_options)
{
    assert_string_equal(dump(NESTED, "-qnzo"), "");
    assert_string_equal(dump(NESTED, "-c"), "reportContainer |0 (0)\nreportContainer ||a (a)\n");
    tsm_assert_contains(dump(NESTED, "-h"),
                        "Name\nState, Container, Type, Start, End, Duration, Imbrication, Value\nC");
    tsm_assert_contains(tsm_test_shell(TSM_TEST_PROGRAM_DIR "/pj_dump < %s", paje(NESTED)).out,
                        "State, a, Activity, 1.000000, 5.000000, 4.000000, 0.000000, outer\n");
    tsm_assert_refused(tsm_test_cli("pjdump", "-d", paje(NESTED)), 2, "does not offer '-d'");
    tsm_assert_refused(tsm_test_cli("pjdump", "-l", "x", paje(NESTED)), 2, "-l takes a number");
    tsm_assert_refused(tsm_test_cli("pjdump", tsm_test_file("a.json", "[]")), 1, "not a Paje trace");
}

TSM_TEST(times_keep_the_precision_of_the_file)
{
    tsm_assert_contains(dump(ONE_NODE "10 1.000000000001 a S x\n10 2e-12 a S y\n", "-l12"),
                        "0.000000000002, 1.000000000001, 0.999999999999, 0.000000000000, y\n");
    tsm_assert_contains(dump(ONE_NODE "10 1700000000123456789 a S x\n7 1700000000123456790 a N\n", "-l1"),
                        "1700000000123456789.0, 1700000000123456790.0, 1.0, 0.0, x\n");
}

TSM_TEST(the_usual_precisions_print_every_length_of_number)
{
    tsm_buf body = {0}, six = {0}, nine = {0};
    tsm_buf_add_text(&body, ONE_NODE);
    for (long whole = 0; whole < 2000000000; whole = whole % 10 == 9 ? whole + 1 : TSM_MAX(10 * whole - 1, 9)) {
        tsm_buf_printf(&body, "13 %ld.001020304 a V %ld\n", whole, whole);
        tsm_buf_printf(&six, "Variable, a, Bytes, %ld.001020, |, %ld.000000\n|", whole, whole);
        tsm_buf_printf(&nine, "Variable, a, Bytes, %ld.001020304, |, %ld.000000000\n|", whole, whole);
    }
    const char *path = paje(tsm_test_keep(&body).data);
    const char *outs[] = {tsm_test_cli("pjdump", path).out, tsm_test_cli("pjdump", "-l9", path).out};
    tsm_str parts[] = {tsm_test_keep(&six), tsm_test_keep(&nine)};
    for (size_t i = 0; i < TSM_COUNT(outs); i++) {
        for (tsm_str part; tsm_str_split(&parts[i], '|', &part);)
            assert_true(tsm_str_contains(tsm_str_of(outs[i]), part));
    }
}

TSM_TEST(quotes_comments_aliases_and_extra_fields)
{
    const char *body = PLAIN_TYPES "5 r S \"Running fast\"\n\n6 0 a N 0 \"one #1\" # note\n  10\t1 a S \"r\" \r\n"
                                   "18 2 \"one #1\" Activity a\"b 7 \"\"\n18 3 a S short\n8 4. a E 50%";
    assert_string_equal(
        after_containers(dump(body, "-ul0")),
        "Event, one #1, Mark, 4, 50%\nState, one #1, Activity, 1, 2, 1, 0, Running fast\n"
        "State, one #1, Activity, 2, 3, 1, 0, a\"b, 7, \nState, one #1, Activity, 3, 4, 1, 0, short, , \n");
}

TSM_TEST(variables_are_sorted_doubles_that_start_from_zero)
{
    assert_string_equal(
        after_containers(dump(ONE_NODE "15 2 a V 2\n14 1 a V 16777217\n14 1 a V .5\n7 3 a N\n", "-l1")),
        "Variable, a, Bytes, 1.0, 2.0, 1.0, 16777217.5\nVariable, a, Bytes, 2.0, 3.0, 1.0, 16777215.5\n");
}

TSM_TEST(links_pair_in_either_order_and_a_finished_key_is_free)
{
    assert_warns(ONE_NODE
                 "17 4 0 L m a k\n17 2 0 L m b k\n16 1 0 L m a k\n16 3 0 L m b k\n16 5 0 L m a k\n6 0 b N 0 b\n",
                 "Link, 0, Message, 1, 2, 1, m, a, b, k\nLink, 0, Message, 3, 4, 1, m, b, a, k\n"
                 "Container, 0, Node, 0, 5, 5, b\nContainer, 0, Node, 0, 5, 5, a\n",
                 "1 link has only one end", 11);
}

TSM_TEST(an_alias_may_be_used_again_after_its_container_ends)
{
    assert_string_equal(
        dump(ONE_NODE "10 3 a S y\n10 1 a S x\n7 2 a N\n6 2 a N 0 again\n7 4 a N\n", "-l0"),
        "Container, 0, 0, 0, 4, 4, 0\nContainer, 0, Node, 0, 2, 2, a\nState, a, Activity, 1, 2, 1, 0, x\n"
        "Container, 0, Node, 2, 4, 2, again\nState, again, Activity, 3, 4, 1, 0, y\n");
}

TSM_TEST(a_bad_line_is_skipped_and_counted)
{
    static const char *const cases[][2] = {{"99 1 a S x", "1 line is no known kind"},
                                           {"10 1 a S two words", "1 record does not have the fields"},
                                           {"10 1 a S \"open", "1 record does not have the fields"},
                                           {"5 two words S two words", "1 definition of a value is skipped"},
                                           {"10 soon a S x", "its time is not a number"},
                                           {"13 1 a V nan", "not a finite number"},
                                           {"10 1 a V x", "no type of the right kind"},
                                           {"10 1 z S x", "unknown container"},
                                           {"6 0 z N z z", "unknown container"},
                                           {"1 S N Other", "contradicts an earlier one"},
                                           {"12 0 a S", "1 pop has no state"},
                                           {"10 3 a S late", "after the end of its container"}};
    for (size_t i = 0; i < TSM_COUNT(cases); i++)
        assert_warns(tsm_test_printf(ONE_NODE "10 1 a S x\n%s\n7 2 a N\n", cases[i][0]),
                     "State, a, Activity, 1, 2, 1, 0, x\n", cases[i][1], 8);
    assert_warns(ONE_NODE "10 1 a S x\n10 3 a", "State, a, Activity, 1, 1, 0, 0, x\n", "cut off", 8);
    assert_warns(ONE_NODE "8 1 0 E x\n", "Event, 0, Mark, 1, x\nContainer, 0, Node, 0, 1, 1, a\n", "it is kept", 7);
}

TSM_TEST(old_field_names_need_no_option)
{
    tsm_buf text = {0};
    add_layout(&text, 1, TSM_STR("PajeDefineContainerType Name ContainerType"));
    add_layout(&text, 2, TSM_STR("PajeCreateContainer Time Name EntityType Container"));
    add_layout(&text, 3, TSM_STR("PajeDestroyContainer Time Type Container"));
    tsm_buf_add_text(&text, "1 Node 0\n2 -1 a Node 0\n3 2 Node a\n2 5 b Node 0\n");
    tsm_test_run run = tsm_test_cli("pjdump", tsm_test_write("old.paje", tsm_test_keep(&text)));
    tsm_assert_contains(tsm_test_clean_output(run), "Container, 0, Node, -1, 2, 3, a\n");
}

TSM_TEST(a_header_that_cannot_be_used_names_its_line)
{
    static const char *const cases[][2] = {
        {"%EventDef PajeSetState x\n", "line 1: %EventDef needs"},
        {"# c\n%EventDef PajePopState 1\n% Time date\n%EndEventDef\n", "line 4: PajePopState 1 is declared without"},
        {"%EventDef PajePopState 1\n%EventDef PajePopState 2\n", "line 2: %EventDef comes before"},
        {"%EventDef PajePopState 1\n% Time date\n", "line 2: the file ends inside"},
        {"%EventDef PajeOther 1\n%EndEventDef\n1 2\n", "line 3: the header declares none"}};
    for (size_t i = 0; i < TSM_COUNT(cases); i++)
        tsm_assert_refused(tsm_test_cli("pjdump", tsm_test_file("bad.paje", cases[i][0])), 1, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_nest_and_a_set_ends_the_whole_stack),
        cmocka_unit_test(a_range_keeps_what_overlaps_it_and_a_stop_ends_the_trace),
        cmocka_unit_test(the_other_options),
        cmocka_unit_test(times_keep_the_precision_of_the_file),
        cmocka_unit_test(the_usual_precisions_print_every_length_of_number),
        cmocka_unit_test(quotes_comments_aliases_and_extra_fields),
        cmocka_unit_test(variables_are_sorted_doubles_that_start_from_zero),
        cmocka_unit_test(links_pair_in_either_order_and_a_finished_key_is_free),
        cmocka_unit_test(an_alias_may_be_used_again_after_its_container_ends),
        cmocka_unit_test(a_bad_line_is_skipped_and_counted),
        cmocka_unit_test(old_field_names_need_no_option),
        cmocka_unit_test(a_header_that_cannot_be_used_names_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
