#include "support/support.h"

#include "write/name.h"
#include "write/text.h"

static tsm_str visible(tsm_str text)
{
    tsm_buf out = {0};
    tsm_add_visible(&out, text);
    return tsm_test_keep(&out);
}

static const char *shortened(const char *name, size_t width)
{
    tsm_buf out = {0};
    tsm_add_short_name(&out, tsm_str_of(name), width, "…");
    return tsm_test_keep(&out).data;
}

TSM_TEST(controls_are_spelled_out)
{
    assert_string_equal(visible(TSM_STR("a\n\r\t\0\033[2J\177")).data, "a\\n\\r\\t\\x00\\x1b[2J\\x7f");
    assert_string_equal(visible(TSM_STR("\xC2\x9B \xE2\x80\xAE\xE2\x80\xAC \xE2\x80\xA8")).data,
                        "\\u009b \\u202e\\u202c \\u2028");
    assert_string_equal(visible(TSM_STR("C:\\é 漢 🚀")).data, "C:\\é 漢 🚀");
}

TSM_TEST(each_bad_byte_is_replaced)
{
    assert_string_equal(visible(TSM_STR("\x9B.\xFF")).data, "�.�");
    assert_string_equal(visible(TSM_STR("\xC0\xAF.\xE0\x80\xAF")).data, "��.���"); /* Overlong. */
    assert_string_equal(visible(TSM_STR("\xED\xA0\x80")).data, "���");             /* A surrogate. */
    assert_string_equal(visible(TSM_STR("\xF4\x90\x80\x80")).data, "����");        /* Past U+10FFFF. */
    assert_string_equal(visible(TSM_STR("\xE2\x82.\xE2\x82")).data, "��.��");      /* Cut short. */
}

TSM_TEST(every_character_survives_a_round_trip)
{
    tsm_buf bytes = {0};
    for (uint32_t code = 0; code <= 0x10FFFF; code = code == 0xD7FF ? 0xE000 : code + 1) {
        bytes.size = 0;
        tsm_add_utf8(&bytes, code);
        tsm_str text = tsm_buf_str(&bytes);
        assert_int_equal(tsm_take_char(&text), code);
        assert_int_equal(text.size, 0);
    }
    tsm_buf_free(&bytes);
}

TSM_TEST(width_counts_the_columns_of_a_terminal)
{
    assert_int_equal(tsm_text_width(TSM_STR("aé漢🚀e\xCC\x81")), 7);
    assert_string_equal(shortened("漢字漢字漢字", 8), "漢…漢字");
}

TSM_TEST(lines_break_at_spaces_or_else_anywhere)
{
    tsm_str text = TSM_STR("one two abcdefghij");
    assert_true(tsm_str_is(tsm_take_line(&text, 7), "one two"));
    assert_true(tsm_str_is(tsm_take_line(&text, 7), "abcdefg"));
    assert_true(tsm_str_is(tsm_take_line(&text, 7), "hij"));
    assert_int_equal(text.size, 0);
}

TSM_TEST(a_kernel_loses_its_least_telling_parts_first)
{
    const char *name = "void at::native::elementwise<4, at::native::Add<float>, at::detail::Array<char*, 3> >(int, "
                       "at::native::Add<float>)";
    assert_string_equal(shortened(name, 200), name);
    assert_string_equal(shortened(name, 80),
                        "at::native::elementwise<4, at::native::Add<float>, at::detail::Array<char*, 3> >");
    assert_string_equal(shortened(name, 60), "at::native::elementwise<4, Add<float>, Array<char*, 3>>");
    assert_string_equal(shortened(name, 45), "at::native::elementwise<4, Add<…>, Array<…>>");
    assert_string_equal(shortened(name, 32), "elementwise<4, Add<…>, Array<…>>");
    assert_string_equal(shortened(name, 23), "elementwise<4, Add<…>…>");
    assert_string_equal(shortened(name, 14), "elementwise<…>");
    assert_string_equal(shortened(name, 11), "elementwise");
    assert_string_equal(shortened(name, 9), "eleme…ise");
}

TSM_TEST(awkward_signatures_keep_their_name)
{
    static const struct {
        const char *name, *wanted;
    } cases[] = {
        {"const std::vector<int> &game::World::items(int) const", "game::World::items"},
        {"unsigned long long *hash::table(const char *, unsigned long)", "hash::table"},
        {"bool geo::Point::operator<(const geo::Point &) const", "geo::Point::operator<"},
        {"void geo::Point::operator()(int, int, int, int)", "geo::Point::operator()"},
        {"std::ostream& operator<<(std::ostream&, const Point&)", "operator<<"},
        {"geo::Point::operator bool(some, long, list) const", "geo::Point::operator bool"},
        {"void (anonymous namespace)::softmax<float>(float *, int)", "softmax<float>"},
        {"gemm(float const*, float*, int) [clone .kd]", "gemm"},
        {"void Pool<T>::run(int) [with T = std::pair<int, f(int)>]", "Pool<T>::run"},
        {"very::deeply::nested::name::space::Class::method", "name::space::Class::method"},
        {"autograd::engine::evaluate: aten::add", "evaluate: aten::add"},
        {"engine::evaluate: torch::autograd::AccumulateGrad", "evaluate: AccumulateGrad"},
    };
    for (size_t i = 0; i < TSM_COUNT(cases); i++)
        assert_string_equal(shortened(cases[i].name, 26), cases[i].wanted);
}

TSM_TEST(other_names_keep_both_ends)
{
    assert_string_equal(shortened("Memcpy HtoD (Pageable -> Device)", 23), "Memcpy HtoD… -> Device)");
    assert_string_equal(shortened("torch/nn/modules/module.py(1501): _call_impl", 21), "torch/nn/m…_call_impl");
    assert_string_equal(shortened("Load the second level(3)", 17), "Load the…level(3)");
}

TSM_TEST(any_name_fits_any_width_and_stays_sound)
{
    static const char *const pieces[] = {"<",  ">",     "(",    ")",        "::",   " ",      "name", "漢",  "\xCC\x81",
                                         "\n", "void ", "a<b>", "operator", "f(x)", " const", "\xFF", "{c}", " [d]"};
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        tsm_buf raw = {0};
        for (uint64_t left = tsm_test_random_below(&seed, 12); left > 0; left--)
            tsm_buf_add_text(&raw, pieces[tsm_test_random_below(&seed, TSM_COUNT(pieces))]);
        size_t width = tsm_test_random_below(&seed, 30);
        tsm_str result = tsm_str_of(shortened(visible(tsm_test_keep(&raw)).data, width));
        assert_in_range(tsm_text_width(result), 0, width);
        assert_string_equal(visible(result).data, result.data);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(controls_are_spelled_out),
        cmocka_unit_test(each_bad_byte_is_replaced),
        cmocka_unit_test(every_character_survives_a_round_trip),
        cmocka_unit_test(width_counts_the_columns_of_a_terminal),
        cmocka_unit_test(lines_break_at_spaces_or_else_anywhere),
        cmocka_unit_test(a_kernel_loses_its_least_telling_parts_first),
        cmocka_unit_test(awkward_signatures_keep_their_name),
        cmocka_unit_test(other_names_keep_both_ends),
        cmocka_unit_test(any_name_fits_any_width_and_stays_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
