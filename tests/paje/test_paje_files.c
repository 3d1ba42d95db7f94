/* Paje files as people save them, and at their limits. */
#include "paje/traces.h"

#define BODY ONE_NODE "10 1.5 a S x\n13 2 a V 0.25\n10 3.25 a S \"y z\"\n7 4 a N\n"

static const char rows[] =
    "Container, 0, 0, 0, 4, 4, 0\nContainer, 0, Node, 0, 4, 4, a\n"
    "State, a, Activity, 1.50, 3.25, 1.75, 0.00, x\nState, a, Activity, 3.25, 4.00, 0.75, 0.00, y z\n"
    "Variable, a, Bytes, 2.00, 4.00, 2.00, 0.25\n";

/* The trace after `before`, with each `from` replaced. */
static const char *saved(const char *before, char from, const char *to)
{
    tsm_str clean = tsm_test_read(paje(BODY));
    tsm_buf text = {0};
    tsm_buf_add_text(&text, before);
    for (size_t i = 0; i < clean.size; i++)
        tsm_buf_add(&text, clean.data[i] == from ? tsm_str_of(to) : (tsm_str){clean.data + i, 1});
    return tsm_test_write("saved.txt", tsm_test_keep(&text));
}

static void assert_rows(const char *path, const char *warning)
{
    tsm_test_run run = tsm_test_cli("pjdump", "-l2", path);
    assert_string_equal(warning ? run.out : tsm_test_clean_output(run), rows);
    if (warning)
        tsm_assert_contains(run.err, warning);
}

static const char *paje_of(tsm_buf *body)
{
    return paje(tsm_test_keep(body).data);
}

TSM_TEST(any_line_end_gives_the_same_rows)
{
    static const char *const ends[] = {"\n", "\r\n", "\r", "\r\r\n", " \t\n\n"};
    for (size_t i = 0; i < TSM_COUNT(ends); i++)
        assert_rows(saved(tsm_test_printf("\xEF\xBB\xBF# note%s", ends[i]), '\n', ends[i]), NULL);
}

TSM_TEST(a_log_before_the_header_is_passed_over)
{
    assert_rows(saved("[starpu] converting\n\n% done\n10 9 a S \"x\n", 0, ""),
                "2 lines before the Paje header are passed over (first at line 1)");
    assert_rows(saved("converting\n\xEF\xBB\xBF", 0, ""), "1 line before the Paje header");
    assert_rows(saved("50%\r100%\r", 0, ""), "1 line before the Paje header");
    tsm_assert_refused(tsm_test_cli("stats", tsm_test_file("notes.txt", "Begin with\n%EventDef and a kind\n")), 1,
                       "not a trace");
}

TSM_TEST(a_decimal_comma_is_read_with_a_warning)
{
    assert_rows(saved("", '.', ","), "3 numbers have a comma, which is read as a decimal point");
    assert_rows(paje(BODY "10 1,000.5 a S x\n"), "its time is not a number");
}

TSM_TEST(zeros_that_a_crash_left_are_no_part_of_a_name)
{
    tsm_buf text = {0};
    tsm_buf_add(&text, tsm_test_read(paje(BODY)));
    tsm_buf_add(&text, TSM_STR("10 2 a S Ru\0\0\0\n10 2 a S Ru\0\0\0"));
    const char *path = tsm_test_write("zeros.paje", tsm_test_keep(&text));
    assert_rows(path, "1 line holds zero bytes");
    assert_rows(path, "cut off in line");
}

TSM_TEST(a_line_or_a_name_past_its_limit_is_skipped)
{
    assert_rows(paje(tsm_test_printf(BODY "10 2 a S%*sx\n", 17 << 20, "")), "1 line is longer than 16 MiB");
    assert_rows(paje(tsm_test_printf(BODY "5 x S \"%*s\"\n", 65537, "")), "a name longer than 64 KiB");
}

TSM_TEST(containers_nest_to_any_depth_and_end_in_any_order)
{
    enum { DEPTH = 20000 };
    tsm_buf body = {0};
    tsm_buf_add_text(&body, "0 N 0 Node\n6 0 c0 N 0 top\n");
    for (int i = 1; i < DEPTH; i++)
        tsm_buf_printf(&body, "6 0 c%d N c%d n%d\n", i, i - 1, i);
    for (int i = 0; i < DEPTH; i += 2)
        tsm_buf_printf(&body, "7 %d c%d N\n", DEPTH - i, i);
    const char *path = paje_of(&body), *out = tsm_test_cli("pjdump", path).out;
    tsm_assert_contains(out, "Container, top, Node, 0, 20000, 20000, n1\nContainer, n1, Node, 0, 19998, 19998, n2\n");
    tsm_assert_contains(out, "Container, n19998, Node, 0, 2, 2, n19999\n");
    tsm_assert_refused(tsm_test_cli("pjdump", "-c", path), 1, "more than 256 deep");
    tsm_assert_refused(tsm_test_cli("stats", path), 1, "256");
}

TSM_TEST(one_alias_may_be_created_many_times_in_reverse)
{
    tsm_buf body = {0};
    tsm_buf_add_text(&body, PLAIN_TYPES);
    for (int i = 99; i >= 0; i--)
        tsm_buf_printf(&body, "7 %d.5 a N\n10 %d.25 a S x\n6 %d a N 0 n%d\n", i, i, i, i);
    const char *out = tsm_test_clean_output(tsm_test_cli("pjdump", "-l2", paje_of(&body)));
    for (int i = 0; i < 100; i++)
        tsm_assert_contains(out, tsm_test_printf("State, n%d, Activity, %d.25, %d.50, 0.25, 0.00, x\n", i, i, i));
}

TSM_TEST(workers_with_no_records_in_too_many_windows_are_refused)
{
    tsm_buf body = {0};
    tsm_buf_add_text(&body, STARPU_TYPES "6 0 p P 0 program\n6 0 m Mn p MEM\n6 0 t T m T0\n");
    for (int i = 1; i <= 4500; i++)
        tsm_buf_printf(&body, "6 0 w%d W t w\n8 %d p pe start_profiling\n8 %d.5 p pe stop_profiling\n", i, i, i);
    tsm_assert_refused(tsm_test_cli("workers", paje_of(&body)), 1, "profiling windows");
}

TSM_TEST(joined_files_must_agree_on_the_names_of_extra_fields)
{
    tsm_buf body = {0};
    add_layout(&body, 18, TSM_STR("PajeSetState Time Container Type Value Params JobId"));
    tsm_assert_refused(tsm_test_cli("pjdump", paje_of(&body)), 1, "record 18 is declared twice");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_line_end_gives_the_same_rows),
        cmocka_unit_test(a_log_before_the_header_is_passed_over),
        cmocka_unit_test(a_decimal_comma_is_read_with_a_warning),
        cmocka_unit_test(zeros_that_a_crash_left_are_no_part_of_a_name),
        cmocka_unit_test(a_line_or_a_name_past_its_limit_is_skipped),
        cmocka_unit_test(containers_nest_to_any_depth_and_end_in_any_order),
        cmocka_unit_test(one_alias_may_be_created_many_times_in_reverse),
        cmocka_unit_test(workers_with_no_records_in_too_many_windows_are_refused),
        cmocka_unit_test(joined_files_must_agree_on_the_names_of_extra_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
