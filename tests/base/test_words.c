#include "base/suggest.h"
#include "support/support.h"

#include <errno.h>

static const char *const commands[] = {"overview", "stats", "spans", "tree", "counters"};

static int natural(const char *a, const char *b)
{
    return TSM_COMPARE(tsm_str_compare_natural(tsm_str_of(a), tsm_str_of(b)), 0);
}

TSM_TEST(digits_sort_as_numbers_of_any_length)
{
    static const char *const sorted[] = {
        "",      "1",       "02",       "2",      "10",    "99999999999999999999", "100000000000000000000", "rank",
        "rank2", "rank2.9", "rank2.10", "rank10", "rankA", "rank\xc3\xa9"};
    for (size_t i = 0; i < TSM_COUNT(sorted); i++)
        for (size_t j = 0; j < TSM_COUNT(sorted); j++)
            assert_int_equal(natural(sorted[i], sorted[j]), TSM_COMPARE(i, j));
}

TSM_TEST(natural_order_is_a_total_order)
{
    char words[70][8] = {{0}};
    uint64_t seed = 1;
    for (size_t i = 0; i < TSM_COUNT(words); i++)
        for (size_t at = 0; at < i % 7; at++)
            words[i][at] = "0019.a"[tsm_test_random_below(&seed, 6)];
    for (size_t a = 0; a < TSM_COUNT(words); a++) {
        for (size_t b = 0; b < TSM_COUNT(words); b++) {
            int order = natural(words[a], words[b]);
            assert_int_equal(order, -natural(words[b], words[a]));
            assert_int_equal(order == 0, strcmp(words[a], words[b]) == 0);
            for (size_t c = 0; order < 0 && c < TSM_COUNT(words); c++)
                assert_true(natural(words[b], words[c]) > 0 || natural(words[a], words[c]) < 0);
        }
    }
}

TSM_TEST(splitting_keeps_empty_fields)
{
    tsm_buf fields = {0};
    for (tsm_str rest = TSM_STR(", a\t,,b,"), field; tsm_str_split(&rest, ',', &field);)
        tsm_buf_printf(&fields, "[%.*s]", TSM_STR_ARG(tsm_str_trim(field)));
    assert_string_equal(tsm_test_keep(&fields).data, "[][a][][b][]");
}

TSM_TEST(only_letters_have_a_case)
{
    assert_true(tsm_str_contains_any_case(TSM_STR("aten::MatMul"), TSM_STR("matMUL")));
    assert_true(tsm_str_contains_any_case(TSM_STR(""), TSM_STR("")));
    for (size_t at = 0; at + 4 <= 24; at++) {
        char text[] = "nxxlnxxlnxxlnxxlnxxlnxxl";
        assert_false(tsm_str_contains_any_case(tsm_str_of(text), TSM_STR("nccl")));
        for (size_t i = 0; i < 4; i++)
            text[at + i] = "NcCL"[i];
        assert_true(tsm_str_contains_any_case(tsm_str_of(text), TSM_STR("nccl")));
    }
    assert_false(tsm_str_contains_any_case(TSM_STR("a[0]"), TSM_STR("a{0}")));
    assert_false(tsm_str_contains(TSM_STR("MatMul"), TSM_STR("matmul")));
}

TSM_TEST(slips_get_the_nearest_word_and_other_words_none)
{
    static const char *const cases[][2] = {{"stat", "stats"},
                                           {"stast", "stats"},
                                           {"STATS", "stats"},
                                           {"sapns", "spans"},
                                           {"over", "overview"},
                                           {"conuterz", "counters"},
                                           {"", ""},
                                           {"x", ""},
                                           {"banana", ""},
                                           {"statsstatsstatsstatsstatsstatsstatsstatsstatsstats", ""}};
    for (size_t i = 0; i < TSM_COUNT(cases); i++)
        assert_string_equal(tsm_str_of(tsm_suggest(tsm_str_of(cases[i][0]), commands, TSM_COUNT(commands))).data,
                            cases[i][1]);
}

TSM_TEST(a_wrong_choice_names_the_nearest_or_all)
{
    size_t index;
    tsm_error err;
    tsm_assert_ok(tsm_choose("command", TSM_STR("tree"), commands, TSM_COUNT(commands), &index, &err), &err);
    assert_int_equal(index, 3);
    assert_int_equal(tsm_choose("command", TSM_STR("tre"), commands, TSM_COUNT(commands), &index, &err), TSM_USAGE);
    assert_string_equal(err.message, "unknown command 'tre'; did you mean 'tree'?");
    assert_int_equal(tsm_choose("command", TSM_STR("banana"), commands, 2, &index, &err), TSM_USAGE);
    assert_string_equal(err.message, "unknown command 'banana'; choose from overview, stats");
}

TSM_TEST(a_long_path_does_not_push_the_cause_out_of_an_error)
{
    tsm_error err;
    assert_int_equal(tsm_fail_errno(&err, ENOENT, "cannot open"), TSM_IO);
    tsm_error_wrap(&err, "%5000s", "path");
    assert_true(tsm_str_ends(tsm_str_of(err.message), ": cannot open: No such file or directory"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digits_sort_as_numbers_of_any_length),
        cmocka_unit_test(natural_order_is_a_total_order),
        cmocka_unit_test(splitting_keeps_empty_fields),
        cmocka_unit_test(only_letters_have_a_case),
        cmocka_unit_test(slips_get_the_nearest_word_and_other_words_none),
        cmocka_unit_test(a_wrong_choice_names_the_nearest_or_all),
        cmocka_unit_test(a_long_path_does_not_push_the_cause_out_of_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
