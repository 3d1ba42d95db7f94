#include "base/str.h"

#include "base/macros.h"

#include <stdint.h>

int tsm_str_compare(tsm_str a, tsm_str b)
{
    size_t common = TSM_MIN(a.size, b.size);
    int order = common ? memcmp(a.data, b.data, common) : 0;
    return order ? order : TSM_COMPARE(a.size, b.size);
}

static bool starts_with_digit(tsm_str text)
{
    return text.size > 0 && text.data[0] >= '0' && text.data[0] <= '9';
}

/* Takes a run of digits off `*text` and gives it without its leading zeros. */
static tsm_str take_digits(tsm_str *text)
{
    while (text->size > 0 && text->data[0] == '0')
        *text = tsm_str_skip(*text, 1);
    tsm_str digits = {text->data, 0};
    for (; starts_with_digit(*text); *text = tsm_str_skip(*text, 1))
        digits.size++;
    return digits;
}

int tsm_str_compare_natural(tsm_str a, tsm_str b)
{
    tsm_str left = a, right = b;
    while (left.size > 0 && right.size > 0) {
        int order;
        if (starts_with_digit(left) && starts_with_digit(right)) {
            tsm_str x = take_digits(&left), y = take_digits(&right);
            order = x.size != y.size ? TSM_COMPARE(x.size, y.size) : tsm_str_compare(x, y);
        } else {
            order = TSM_COMPARE((unsigned char)left.data[0], (unsigned char)right.data[0]);
            left = tsm_str_skip(left, 1);
            right = tsm_str_skip(right, 1);
        }
        if (order != 0)
            return order;
    }
    return left.size != right.size ? TSM_COMPARE(left.size, right.size) : tsm_str_compare(a, b);
}

bool tsm_str_contains(tsm_str text, tsm_str part)
{
    return part.size == 0 || (text.size >= part.size && memmem(text.data, text.size, part.data, part.size) != NULL);
}

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool matches_any_case(const char *text, tsm_str part)
{
    size_t matched = 0;
    while (matched < part.size && lower(text[matched]) == lower(part.data[matched]))
        matched++;
    return matched == part.size;
}

/* Eight bytes, each 0 where it is `c`, but for the bit that tells the cases apart. */
static uint64_t differences(const char *text, char c)
{
    const uint64_t each = 0x0101010101010101u;
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    return (bytes ^ (uint8_t)c * each) & ~(('a' - 'A') * each);
}

/* Kernel names are long and are searched once for each file, so eight places are ruled out at a time. */
bool tsm_str_contains_any_case(tsm_str text, tsm_str part)
{
    for (size_t at = 0; part.size > 0 && at + part.size <= text.size;) {
        size_t last = part.size - 1, end = TSM_MIN(at + 8, text.size - last);
        if (end == at + 8) {
            uint64_t both =
                differences(text.data + at, part.data[0]) | differences(text.data + at + last, part.data[last]);
            if (((both - 0x0101010101010101u) & ~both & 0x8080808080808080u) == 0)
                at = end;
        }
        for (; at < end; at++) {
            if (matches_any_case(text.data + at, part))
                return true;
        }
    }
    return part.size == 0;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

tsm_str tsm_str_trim(tsm_str text)
{
    while (text.size > 0 && is_blank(text.data[0]))
        text = tsm_str_skip(text, 1);
    while (text.size > 0 && is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

bool tsm_str_split(tsm_str *rest, char separator, tsm_str *field)
{
    if (!rest->data)
        return false;
    const char *found = memchr(rest->data, separator, rest->size);
    *field = (tsm_str){rest->data, found ? (size_t)(found - rest->data) : rest->size};
    *rest = found ? tsm_str_skip(*rest, field->size + 1) : (tsm_str){NULL, 0};
    return true;
}
