#include "base/number.h"

#include "base/macros.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const uint64_t tsm_powers_of_ten[TSM_MOST_DECIMALS + 1] = {1,
                                                           10,
                                                           100,
                                                           1000,
                                                           10000,
                                                           100000,
                                                           1000000,
                                                           10000000,
                                                           100000000,
                                                           1000000000,
                                                           10000000000,
                                                           100000000000,
                                                           1000000000000,
                                                           10000000000000,
                                                           100000000000000,
                                                           1000000000000000,
                                                           10000000000000000,
                                                           100000000000000000,
                                                           1000000000000000000};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Takes a sign off `*text`; true if it was a minus. */
static bool take_sign(tsm_str *text)
{
    bool negative = tsm_str_starts(*text, "-");
    if (negative || tsm_str_starts(*text, "+"))
        *text = tsm_str_skip(*text, 1);
    return negative;
}

static bool apply_sign(uint64_t magnitude, bool negative, int64_t *value)
{
    if (magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

static bool append_digit(uint64_t *magnitude, char digit)
{
    return !__builtin_mul_overflow(*magnitude, 10, magnitude) &&
           !__builtin_add_overflow(*magnitude, (unsigned)(digit - '0'), magnitude);
}

bool tsm_parse_int(tsm_str text, int64_t *value)
{
    bool negative = take_sign(&text);
    uint64_t magnitude = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (!is_digit(text.data[i]) || !append_digit(&magnitude, text.data[i]))
            return false;
    }
    return text.size > 0 && apply_sign(magnitude, negative, value);
}

bool tsm_parse_scaled(tsm_str text, int scale, int64_t *value)
{
    bool negative = take_sign(&text);
    size_t end = 0, point = SIZE_MAX;
    for (; end < text.size && (is_digit(text.data[end]) || (text.data[end] == '.' && point == SIZE_MAX)); end++) {
        if (text.data[end] == '.')
            point = end;
    }
    if (end == (point != SIZE_MAX))
        return false;
    int64_t exponent = 0;
    if (end < text.size && ((text.data[end] | 0x20) != 'e' || !tsm_parse_int(tsm_str_skip(text, end + 1), &exponent)))
        return false;

    /* How many of the digits lie before the point once it has moved. */
    int64_t whole = (int64_t)TSM_MIN(point, end) + scale + TSM_MAX(TSM_MIN(exponent, INT32_MAX), INT32_MIN);
    uint64_t magnitude = 0;
    for (size_t i = 0; i < end && whole >= 0; i++) {
        if (i == point)
            continue;
        if (whole > 0 ? !append_digit(&magnitude, text.data[i])
                      : __builtin_add_overflow(magnitude, (unsigned)(text.data[i] >= '5'), &magnitude))
            return false;
        whole--;
    }
    for (; whole > 0 && magnitude != 0; whole--) {
        if (!append_digit(&magnitude, '0'))
            return false;
    }
    return apply_sign(magnitude, negative, value);
}

/* The calling program may have chosen a locale with a decimal comma. "C" is built in, so asking for it is cheap. */
static locale_t enter_c_locale(void)
{
    locale_t c = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return c ? uselocale(c) : (locale_t)0;
}

static void leave_c_locale(locale_t before)
{
    if (before)
        freelocale(uselocale(before));
}

/* Up to 15 digits and their power of ten are exact as doubles, so one division rounds as strtod would. */
static bool parse_short_real(tsm_str text, double *value)
{
    bool negative = take_sign(&text);
    size_t point = SIZE_MAX;
    int64_t digits = 0;
    if (text.size > 15)
        return false;
    for (size_t i = 0; i < text.size; i++) {
        if (is_digit(text.data[i]))
            digits = digits * 10 + (text.data[i] - '0');
        else if (text.data[i] == '.' && point == SIZE_MAX)
            point = i;
        else
            return false;
    }
    if (point == SIZE_MAX) {
        *value = (double)(negative ? -digits : digits);
        return text.size > 0;
    }
    *value = (negative ? -(double)digits : (double)digits) / (double)tsm_powers_of_ten[text.size - point - 1];
    return text.size > 1;
}

bool tsm_parse_real(tsm_str text, double *value)
{
    if (parse_short_real(text, value))
        return true;
    char copy[512], *end;
    if (text.size == 0 || text.size >= sizeof copy || text.data[0] <= ' ')
        return false;
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    locale_t before = enter_c_locale();
    *value = strtod(copy, &end);
    leave_c_locale(before);
    return end == copy + text.size;
}

bool tsm_parse_duration(tsm_str text, int64_t *ns)
{
    static const struct {
        const char *suffix;
        int scale, factor;
    } units[] = {{"ns", 0, 1}, {"us", 3, 1}, {"µs", 3, 1}, {"ms", 6, 1}, {"s", 9, 1}, {"min", 10, 6}, {"h", 11, 36}};
    text = tsm_str_trim(text);
    for (size_t i = 0; i < TSM_COUNT(units); i++) {
        if (!tsm_str_ends(text, units[i].suffix))
            continue;
        tsm_str number = tsm_str_trim((tsm_str){text.data, text.size - strlen(units[i].suffix)});
        return tsm_parse_scaled(number, units[i].scale, ns) && !__builtin_mul_overflow(*ns, units[i].factor, ns);
    }
    *ns = 0;
    return tsm_str_is(text, "0");
}

/* The eight digits of `value` (below 10^8) as byte values, the first digit in the lowest byte. */
static inline uint64_t spread_digits(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007Fu;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000Fu;
    return tens | (twos - tens * 10) << 8;
}

static char *store_digits(char *out, uint64_t digits, unsigned count)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tracesum needs a little-endian machine");
    digits = (digits | 0x3030303030303030u) >> (8 * (8 - count));
    memcpy(out, &digits, 8);
    return out + count;
}

char *tsm_print_uint(char *out, uint64_t value)
{
    if (value >= 100000000)
        return store_digits(tsm_print_uint(out, value / 100000000), spread_digits(value % 100000000), 8);
    uint64_t digits = spread_digits((uint32_t)value);
    return store_digits(out, digits, 8 - (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8);
}

char *tsm_print_int(char *out, int64_t value)
{
    *out = '-';
    return value < 0 ? tsm_print_uint(out + 1, 0 - (uint64_t)value) : tsm_print_uint(out, (uint64_t)value);
}

char *tsm_print_significant(char *out, double value, int digits)
{
    locale_t before = enter_c_locale();
    int size = snprintf(out, TSM_NUMBER_ROOM, "%.*g", digits, value);
    leave_c_locale(before);
    return out + size;
}

char *tsm_print_real(char *out, double value)
{
    if (fabs(value) < 1e15 && value == (double)(int64_t)value)
        return tsm_print_int(out, (int64_t)value);
    for (int digits = 15;; digits++) {
        char *end = tsm_print_significant(out, value, digits);
        double back;
        if (digits == 17 || (tsm_parse_real((tsm_str){out, (size_t)(end - out)}, &back) && back == value))
            return end;
    }
}

char *tsm_print_fraction(char *out, uint64_t fraction, int decimals)
{
    if (decimals > 8)
        return store_digits(tsm_print_fraction(out, fraction / 100000000, decimals - 8),
                            spread_digits(fraction % 100000000), 8);
    *out = '.';
    return decimals > 0 ? store_digits(out + 1, spread_digits((uint32_t)fraction), (unsigned)decimals) : out;
}

/* For a magnitude below 2^63. Its fraction is a 53-bit integer over a power of two, so the rounding is exact. */
static char *print_ordinary_fixed(char *out, double magnitude, int decimals)
{
    enum { SHIFT_THAT_LEAVES_NOTHING = 120 };
    uint64_t whole = (uint64_t)(int64_t)magnitude;
    double part = magnitude - (double)whole;
    int shift = 63, exponent;
    uint64_t numerator = (uint64_t)(int64_t)(part * 0x1p63);
    if (TSM_UNLIKELY(magnitude < 0x1p-11)) {
        numerator = (uint64_t)(int64_t)(frexp(part, &exponent) * 0x1p53);
        shift = TSM_MIN(53 - exponent, SHIFT_THAT_LEAVES_NOTHING);
    }
    tsm_u128 scaled = (tsm_u128)numerator * tsm_powers_of_ten[decimals], half = (tsm_u128)1 << (shift - 1);
    tsm_u128 rest = scaled & (2 * half - 1);
    uint64_t fraction = (uint64_t)(scaled >> shift);
    fraction += rest > half || (rest == half && (decimals > 0 ? fraction : whole) % 2 == 1);
    bool carries = fraction == tsm_powers_of_ten[decimals];
    return tsm_print_fraction(tsm_print_uint(out, whole + carries), carries ? 0 : fraction, decimals);
}

char *tsm_print_fixed(char *out, double value, int decimals)
{
    if (fabs(value) < 0x1p63) {
        *out = '-';
        return print_ordinary_fixed(out + (signbit(value) != 0), fabs(value), decimals);
    }
    if (!(fabs(value) < 1e25))
        return tsm_print_real(out, value);
    locale_t before = enter_c_locale();
    int size = snprintf(out, TSM_NUMBER_ROOM, "%.*f", decimals, value);
    leave_c_locale(before);
    return out + size;
}

char *tsm_print_duration(char *out, int64_t ns)
{
    static const char *const units[] = {" ns", " us", " ms", " s"};
    double value = (double)ns;
    size_t unit = 0;
    for (; unit + 1 < TSM_COUNT(units) && fabs(value) >= 999.95; unit++)
        value /= 1000;
    out = unit == 0 ? tsm_print_int(out, ns) : tsm_print_fixed(out, value, fabs(value) < 99.995 ? 2 : 1);
    return mempcpy(out, units[unit], strlen(units[unit]));
}
