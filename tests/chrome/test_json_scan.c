/* The vector scanner against the portable one, and both against the parser. */
#include "support/support.h"

#include "read/json/parse.h"

enum { ROUNDS = 40000 };

#define PICK(seed, choices) (choices)[tsm_test_random_below(seed, TSM_COUNT(choices))]

static void add_string(tsm_buf *out, uint64_t *seed)
{
    static const char *const parts[] = {"a", "\\\\", "\\\"", "\\u00e9", "]}", "[{", ": ,", "é", "nan", "         "};
    tsm_buf_add_char(out, '"');
    for (uint64_t count = tsm_test_random_below(seed, 8); count > 0; count--)
        tsm_buf_add_text(out, PICK(seed, parts));
    tsm_buf_add_char(out, '"');
}

static void add_container(tsm_buf *out, uint64_t *seed, unsigned depth)
{
    static const char *const words[] = {"true", "false", "null", "0", "-12.5e+3", "1E9"};
    static const char *const gaps[] = {"", "", " ", "\r\n\t", "                                        "};
    bool object = tsm_test_random_below(seed, 2);
    tsm_buf_add_char(out, object ? '{' : '[');
    for (uint64_t count = tsm_test_random_below(seed, 5); count > 0; count--) {
        if (object) {
            add_string(out, seed);
            tsm_buf_add_char(out, ':');
        }
        tsm_buf_add_text(out, PICK(seed, gaps));
        uint64_t choice = tsm_test_random_below(seed, depth < 3 ? 3 : 2);
        if (choice == 0)
            tsm_buf_add_text(out, PICK(seed, words));
        else if (choice == 1)
            add_string(out, seed);
        else
            add_container(out, seed, depth + 1);
        tsm_buf_add_text(out, count > 1 ? "," : PICK(seed, gaps));
    }
    tsm_buf_add_char(out, object ? '}' : ']');
}

static bool decline(const char *at, const char *end __attribute__((unused)), const char **stop)
{
    *stop = at;
    return false;
}

TSM_TEST(valid_json_is_passed_whatever_follows)
{
    const tsm_json_scanner scanners[] = {tsm_json_best_scanner(), tsm_json_scan_portable};
    tsm_buf text = {0};
    for (uint64_t round = 0, seed = 1; round < ROUNDS; round++, text.size = 0) {
        add_container(&text, &seed, 0);
        size_t size = text.size;
        tsm_buf_add_text(&text, round % 2 ? "" : "nan\\q\"\n]}");
        assert_true(tsm_json_pad(&text));
        for (size_t i = 0; i < TSM_COUNT(scanners); i++) {
            const char *stop = NULL;
            assert_true(scanners[i](text.data, text.data + text.size, &stop));
            assert_ptr_equal(stop, text.data + size);
        }
    }
    tsm_buf_free(&text);
}

TSM_TEST(scanners_agree_on_damage_and_hide_no_repair)
{
    static const char faults[] = "\"\\{}[]:, \nxe0";
    tsm_buf text = {0};
    size_t declined = 0;
    for (uint64_t round = 0, seed = 2; round < ROUNDS; round++, text.size = 0) {
        add_container(&text, &seed, 0);
        char *hit = text.data + 1 + tsm_test_random_below(&seed, text.size - 1);
        *hit = round % 2 ? PICK(&seed, faults) : (char)tsm_test_random(&seed);
        assert_true(tsm_json_pad(&text));
        const char *end = text.data + text.size, *stop = NULL, *portable_stop = NULL;
        bool passed = tsm_json_best_scanner()(text.data, end, &stop);
        assert_int_equal(passed, tsm_json_scan_portable(text.data, end, &portable_stop));
        assert_ptr_equal(stop, portable_stop);
        declined += !passed;

        tsm_json json = {.end = end, .scan = decline, .final = true};
        tsm_json_value value;
        const char *parsed = tsm_json_read_item(&json, text.data, '}', &value);
        if (passed && parsed) {
            assert_ptr_equal(parsed, stop);
            assert_int_equal(json.repairs & (1u << TSM_JSON_CONTROL_BYTE | 1u << TSM_JSON_BAD_ESCAPE), 0);
        } else if (parsed) {
            assert_int_not_equal(json.repairs, 0);
        }
    }
    assert_in_range(declined, ROUNDS / 4, ROUNDS - ROUNDS / 4);
    tsm_buf_free(&text);
}

TSM_TEST(a_missing_value_is_seen_across_blocks)
{
    for (int before = 0; before < 70; before++) {
        for (int gap = 0; gap < 140; gap++) {
            tsm_buf text = {0};
            tsm_buf_printf(&text, "{%*s\"k\":%*s}", before, "", gap, "");
            assert_true(tsm_json_pad(&text));
            const char *stop;
            assert_false(tsm_json_best_scanner()(text.data, text.data + text.size, &stop));
            tsm_buf_free(&text);
        }
    }
}

TSM_TEST(strings_and_digits_stop_where_a_plain_loop_does)
{
    for (uint64_t round = 0, seed = 3; round < ROUNDS; round++) {
        char text[40 + TSM_JSON_PADDING] = {0};
        size_t digits = tsm_test_random_below(&seed, 10), stop = 0, count = 0;
        for (size_t i = 0; i < 40; i++)
            text[i] = (char)(i < digits ? '0' + tsm_test_random_below(&seed, 10) : tsm_test_random(&seed));
        while ((uint8_t)text[stop] >= ' ' && text[stop] != '"' && text[stop] != '\\')
            stop++;
        assert_ptr_equal(tsm_json_string_stop(text), text + stop);
        assert_ptr_equal(tsm_json_string_stop_portable(text), text + stop);
        uint64_t value = 0;
        for (; count < 8 && text[count] >= '0' && text[count] <= '9'; count++)
            value = value * 10 + (uint64_t)(text[count] - '0');
        assert_int_equal(tsm_leading_digits(tsm_load_word(text)), count);
        if (count > 0)
            assert_int_equal(tsm_digits_value(tsm_load_word(text), (unsigned)count), value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_json_is_passed_whatever_follows),
        cmocka_unit_test(scanners_agree_on_damage_and_hide_no_repair),
        cmocka_unit_test(a_missing_value_is_seen_across_blocks),
        cmocka_unit_test(strings_and_digits_stop_where_a_plain_loop_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
