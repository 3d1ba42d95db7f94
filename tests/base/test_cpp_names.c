#include "support/support.h"

#include "base/cpp_name.h"
#include "base/demangle.h"

static const char *demangled(const char *text)
{
    tsm_demangler demangler = {0};
    tsm_str name = tsm_str_of(text);
    bool changed = tsm_demangle(&demangler, &name);
    assert_int_equal(changed, name.data != text);
    const char *copy = tsm_test_printf("%.*s", TSM_STR_ARG(name));
    tsm_demangler_free(&demangler);
    return copy;
}

static void need_runtime(void)
{
    if (demangled("_Z1fv")[0] == '_')
        skip();
}

static const char *folded(const char *name)
{
    tsm_buf out = {0};
    tsm_cpp_add_folded(&out, tsm_str_of(name), false);
    return tsm_test_keep(&out).data;
}

TSM_TEST(symbols_are_demangled)
{
    need_runtime();
    assert_string_equal(demangled("_Z3addPfi"), "add(float*, int)");
    assert_string_equal(demangled("_Z3addPfi.kd"), "add(float*, int) [clone .kd]");
    assert_string_equal(demangled("_Z3addPfi.constprop.0"), "add(float*, int) [clone .constprop.0]");
    assert_string_equal(demangled("_Z3addPfi [clone .kd]"), "add(float*, int) [clone .kd]");
    assert_string_equal(demangled("_Z4normIDF16bDF16_EvPT_"), "void norm<__bf16, _Float16>(__bf16*)");
    static const char *const others[] = {"", "i", "f", "_Z", "_Zebra", "_Z3ad", "add"};
    for (size_t i = 0; i < TSM_COUNT(others); i++)
        assert_string_equal(demangled(others[i]), others[i]);
}

/* f(A<int, int>, A<that, that>, ...) if `doubles`, else f(A<int, int>, A<that, int>, ...). */
static const char *chain(int links, bool doubles)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    tsm_buf name = {0};
    tsm_buf_add_text(&name, "_Z1f1AIiiE");
    for (int i = 0; i < links; i++) {
        const char *last = tsm_test_printf("S%.*s%c_", i >= 36, &digits[i / 36], digits[i % 36]);
        tsm_buf_printf(&name, "S_I%s%sE", last, doubles ? last : "i");
    }
    return tsm_test_keep(&name).data;
}

static const char *nested(const char *start, const char *open, int levels, const char *core, const char *close)
{
    tsm_buf name = {0};
    tsm_buf_add_text(&name, start);
    for (int i = 0; i <= 2 * levels; i++)
        tsm_buf_add_text(&name, i < levels ? open : i == levels ? core : close);
    return tsm_test_keep(&name).data;
}

TSM_TEST(only_names_that_explode_stay_mangled)
{
    need_runtime();
    tsm_assert_contains(demangled(chain(1, true)), "f(A<int, int>, A<A<int, int>, A<int, int>");
    tsm_assert_contains(demangled(chain(70, false)), "f(A<int, int>, A<A<int, int>, int>, ");
    const char *bombs[] = {chain(20, true),
                           chain(70, true),
                           chain(300, true),
                           nested("_Z1fIJiiiiiiiiiiiiiiiiiiiiEEv", "Dp1AIT_", 30, "i", "E"),
                           nested("_ZN1A", "cvT_IN1A", 60, "1B", "EE"),
                           nested("_Z1f", "P", 100000, "i", "")};
    for (size_t i = 0; i < TSM_COUNT(bombs); i++)
        assert_string_equal(demangled(bombs[i]), bombs[i]);
}

TSM_TEST(instantiations_fold_together)
{
    static const char *const cases[][2] = {
        {"void ns::fill<float, 4>(float*)", "ns::fill"},
        {"void ns::fill<ns::pair<int, char>, (ns::mode)1>(ns::args) [clone .kd]", "ns::fill"},
        {"std::enable_if<!(false), void>::type gemv<int>(params<int>)", "gemv"},
        {"void (anonymous namespace)::scan<4>(int)", "(anonymous namespace)::scan"},
        {"std::vector<int>::push_back(Item) const", "std::vector::push_back"},
        {"bool box<int>::operator<(box<int> const&)", "box::operator<"},
        {"out& operator<< <int>(out&, int)", "operator<<"},
        {"add(float*, int).kd", "add"},
        {"update()", "update"},
        {"backward: node<Conv>", "backward: node"},
        {"run<int>()::<lambda_1>::operator()", "run()::<lambda_1>::operator()"},
    };
    for (size_t i = 0; i < TSM_COUNT(cases); i++)
        assert_string_equal(folded(cases[i][0]), cases[i][1]);
}

TSM_TEST(other_names_are_left_alone)
{
    static const char *const names[] = {"Memcpy HtoD (Pageable -> Device)",
                                        "Memset (Device)",
                                        "a < b",
                                        "a<b",
                                        "a<b or c>d",
                                        "x.py(12): <module>",
                                        "x.py(12): run.<locals>.step",
                                        "<built-in method add of Tensor>",
                                        "job(12)",
                                        "Function(<lambda>)",
                                        "load(warm)",
                                        "Load level(3)",
                                        "void fill",
                                        "aten::add",
                                        "Marker start: gpu::gemm(alpha)",
                                        "enumerate(DataLoader)#_Iter.__next__"};
    for (size_t i = 0; i < TSM_COUNT(names); i++)
        assert_string_equal(folded(names[i]), names[i]);
}

TSM_TEST(folding_only_takes_text_away)
{
    static const char *const pieces[] = {"<",     ">",        "(",   ")",  "::", " ", "a",
                                         "void ", "operator", "int", "->", "[",  "]"};
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        tsm_buf text = {0};
        for (size_t n = 1 + tsm_test_random_below(&seed, 12); n > 0; n--)
            tsm_buf_add_text(&text, pieces[tsm_test_random_below(&seed, TSM_COUNT(pieces))]);
        const char *name = tsm_test_keep(&text).data, *kept = folded(name);
        for (const char *at = name; *at; at++)
            kept += *kept == *at;
        assert_string_equal(kept, "");
    }
}

TSM_TEST(the_format_decides_unless_an_option_does)
{
    need_runtime();
    const char *trace = tsm_test_json("kernels.json", "[{'ph':'X','name':'_Z4fillIfEvPT_.kd','ts':1,'dur':2},"
                                                      "{'ph':'X','name':'void fill<int>(int*)','ts':4,'dur':1}]");
    assert_string_equal(tsm_test_columns(tsm_test_csv("stats", trace), "name"),
                        "_Z4fillIfEvPT_.kd\nvoid fill<int>(int*)\n");
    assert_string_equal(tsm_test_columns(tsm_test_csv("stats", "--demangle", "--filter=float", trace), "name"),
                        "void fill<float>(float*) [clone .kd]\n");
    assert_string_equal(
        tsm_test_columns(tsm_test_csv("stats", "--short-names", "--rename=^fill$=set", trace), "name,count,total_ns"),
        "set,2,3000\n");
    tsm_assert_contains(tsm_test_cli("stats", trace).out, "fill<float>");
    tsm_assert_contains(tsm_test_cli("stats", "--format=markdown", trace).out, "float");
    tsm_assert_contains(tsm_test_cli("stats", "--mangled", trace).out, "_Z4fill");
    tsm_assert_refused(tsm_test_cli("stats", "--mangled", "--short-names", trace), 2, "contradict");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_are_demangled),        cmocka_unit_test(only_names_that_explode_stay_mangled),
        cmocka_unit_test(instantiations_fold_together), cmocka_unit_test(other_names_are_left_alone),
        cmocka_unit_test(folding_only_takes_text_away), cmocka_unit_test(the_format_decides_unless_an_option_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
