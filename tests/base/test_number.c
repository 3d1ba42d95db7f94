#include "base/number.h"
#include "support/support.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 50000 };

/* Exactly the promised room, so that a sanitizer sees any write past it. */
static char room[TSM_NUMBER_ROOM];

static void assert_printed(const char *end, const char *expected)
{
    if (!tsm_str_is((tsm_str){room, (size_t)(end - room)}, expected))
        fail_msg("printed %.*s, not %s", (int)(end - room), room, expected);
}

static uint64_t random_of_any_length(uint64_t *seed)
{
    uint64_t bits = tsm_test_random(seed);
    return bits >> tsm_test_random_below(seed, 64);
}

static void check_integer(uint64_t bits)
{
    char expected[32];
    snprintf(expected, sizeof expected, "%" PRIu64, bits);
    assert_printed(tsm_print_uint(room, bits), expected);
    snprintf(expected, sizeof expected, "%" PRId64, (int64_t)bits);
    assert_printed(tsm_print_int(room, (int64_t)bits), expected);
    int64_t back;
    assert_true(tsm_parse_int(tsm_str_of(expected), &back));
    assert_int_equal(back, bits);
}

TSM_TEST(integers_print_as_printf_does_and_read_back)
{
    uint64_t seed = 1, power = 1;
    for (int digits = 0; digits < 20; digits++, power *= 10) {
        check_integer(power - 1);
        check_integer(power);
        check_integer(0 - power);
    }
    check_integer(INT64_MAX);
    check_integer((uint64_t)INT64_MIN);
    for (uint64_t i = 0; i < ROUNDS; i++) {
        check_integer(i % 10000 * 10001); /* Every value of both halves of a group of eight digits. */
        check_integer(i % 2 ? random_of_any_length(&seed) : 0 - random_of_any_length(&seed));
    }
}

TSM_TEST(only_a_whole_number_that_fits_is_taken)
{
    static const char *const never[] = {"",   "-",  "+",  ".",     " 1",  "1 ",   "--1",
                                        "1x", "1e", "e1", "1.2.3", "1,5", "1e1.5"};
    static const char *const too_large[] = {
        "9223372036854775808", "-9223372036854775809", "18446744073709551616", "9223372036854775807.5", "1e19",
        "1e4000000000"};
    int64_t whole;
    double real;
    for (size_t i = 0; i < TSM_COUNT(never); i++) {
        assert_false(tsm_parse_int(tsm_str_of(never[i]), &whole));
        assert_false(tsm_parse_scaled(tsm_str_of(never[i]), 0, &whole));
        assert_false(tsm_parse_real(tsm_str_of(never[i]), &real));
    }
    for (size_t i = 0; i < TSM_COUNT(too_large); i++) {
        assert_false(tsm_parse_int(tsm_str_of(too_large[i]), &whole));
        assert_false(tsm_parse_scaled(tsm_str_of(too_large[i]), 0, &whole));
    }
}

TSM_TEST(microseconds_keep_every_nanosecond)
{
    static const struct {
        const char *text;
        int64_t ns;
    } cases[] = {{"1712345678901234.567", 1712345678901234567},
                 {"0.0005", 1},
                 {"-0.0005", -1},
                 {"0.00049", 0},
                 {".5", 500},
                 {"5.", 5000},
                 {"1.5E+3", 1500000},
                 {"0e2000000000", 0},
                 {"7e-2000000000", 0},
                 {"000000000000000000000001", 1000},
                 {"-9223372036854775.808", INT64_MIN}};
    for (size_t i = 0; i < TSM_COUNT(cases); i++) {
        int64_t ns;
        assert_true(tsm_parse_scaled(tsm_str_of(cases[i].text), 3, &ns));
        assert_int_equal(ns, cases[i].ns);
    }
}

/* digits * 10^shift, to the nearest; anything past 2^64 only stays past it. */
static tsm_i128 shifted(tsm_i128 digits, int shift)
{
    for (; shift > 0 && digits <= UINT64_MAX; shift--)
        digits *= 10;
    for (; shift < -1; shift++)
        digits /= 10;
    return shift < 0 ? (digits + 5) / 10 : digits;
}

TSM_TEST(scaled_decimals_agree_with_wide_arithmetic)
{
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        char text[64], *at = text;
        int count = 1 + (int)tsm_test_random_below(&seed, 28), point = (int)tsm_test_random_below(&seed, count + 1);
        int scale = (int)tsm_test_random_below(&seed, 10), exponent = (int)tsm_test_random_below(&seed, 41) - 20;
        bool negative = round % 2;
        tsm_i128 digits = 0;
        *at++ = negative ? '-' : '+';
        for (int i = 0; i < count; i++) {
            if (i == point)
                *at++ = '.';
            *at = (char)('0' + tsm_test_random_below(&seed, 10));
            digits = digits * 10 + (*at++ - '0');
        }
        snprintf(at, 16, "e%d", exponent);
        tsm_i128 expected = shifted(digits, scale + exponent - (count - point)) * (negative ? -1 : 1);
        int64_t value;
        bool fits = expected >= INT64_MIN && expected <= INT64_MAX;
        if (tsm_parse_scaled(tsm_str_of(text), scale, &value) != fits || (fits && value != expected))
            fail_msg("%s at scale %d", text, scale);
    }
}

TSM_TEST(reals_read_back_exactly)
{
    uint64_t seed = 3;
    for (int round = 0; round < ROUNDS / 10; round++) {
        uint64_t bits = tsm_test_random(&seed);
        double value, back;
        memcpy(&value, &bits, sizeof value);
        assert_true(tsm_parse_real((tsm_str){room, (size_t)(tsm_print_real(room, value) - room)}, &back));
        assert_true(back == value || (isnan(back) && isnan(value)));
    }
    assert_printed(tsm_print_real(room, 0.1), "0.1");
    assert_printed(tsm_print_real(room, 0.1 + 0.2), "0.30000000000000004");
    assert_printed(tsm_print_real(room, -42), "-42");
    assert_printed(tsm_print_real(room, -INFINITY), "-inf");
}

TSM_TEST(fixed_and_significant_digits_are_those_of_printf)
{
    uint64_t seed = 4;
    for (int round = 0; round < ROUNDS / 10; round++) {
        double value = ldexp((double)(int64_t)tsm_test_random(&seed), round % 200 - 180);
        char expected[128];
        snprintf(expected, sizeof expected, "%.*f", round % 19, value);
        assert_printed(tsm_print_fixed(room, value, round % 19), expected);
        snprintf(expected, sizeof expected, "%.*g", 1 + round % 17, value);
        assert_printed(tsm_print_significant(room, value, 1 + round % 17), expected);
    }
    assert_printed(tsm_print_fixed(room, 1e300, 6), "1e+300");
}

TSM_TEST(durations_are_read_with_their_unit)
{
    static const struct {
        const char *text;
        int64_t ns;
    } cases[] = {{"0", 0},
                 {"40ns", 40},
                 {"3us", 3000},
                 {"3µs", 3000},
                 {" 16.6 ms ", 16600000},
                 {"1.5s", 1500000000},
                 {"2min", 120000000000},
                 {"1h", 3600000000000},
                 {"0.0000000001min", 6},
                 {"1.00000000001h", 3600000000036}};
    static const char *const refused[] = {"", "5", "ms", "1days", "1m", "3000000h"};
    int64_t ns;
    for (size_t i = 0; i < TSM_COUNT(cases); i++) {
        assert_true(tsm_parse_duration(tsm_str_of(cases[i].text), &ns));
        assert_int_equal(ns, cases[i].ns);
    }
    for (size_t i = 0; i < TSM_COUNT(refused); i++)
        assert_false(tsm_parse_duration(tsm_str_of(refused[i]), &ns));
}

TSM_TEST(durations_change_unit_before_rounding_would_add_a_digit)
{
    assert_printed(tsm_print_duration(room, 999), "999 ns");
    assert_printed(tsm_print_duration(room, 1000), "1.00 us");
    assert_printed(tsm_print_duration(room, 99996), "100.0 us");
    assert_printed(tsm_print_duration(room, 999949), "999.9 us");
    assert_printed(tsm_print_duration(room, 999951), "1.00 ms");
    assert_printed(tsm_print_duration(room, -12500000), "-12.50 ms");
    assert_printed(tsm_print_duration(room, INT64_MIN), "-9223372036.9 s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_print_as_printf_does_and_read_back),
        cmocka_unit_test(only_a_whole_number_that_fits_is_taken),
        cmocka_unit_test(microseconds_keep_every_nanosecond),
        cmocka_unit_test(scaled_decimals_agree_with_wide_arithmetic),
        cmocka_unit_test(reals_read_back_exactly),
        cmocka_unit_test(fixed_and_significant_digits_are_those_of_printf),
        cmocka_unit_test(durations_are_read_with_their_unit),
        cmocka_unit_test(durations_change_unit_before_rounding_would_add_a_digit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
