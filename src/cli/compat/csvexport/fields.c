#include "cli/compat/csvexport/fields.h"

#include "base/number.h"

/* A long separator can also be made up of the end of the field and the start of the real one, as "a:" and "::" do. */
static bool hides_separator(tsm_str text, size_t at, tsm_str separator)
{
    size_t inside = TSM_MIN(text.size - at, separator.size);
    return memcmp(text.data + at, separator.data, inside) == 0 &&
           memcmp(separator.data, separator.data + inside, separator.size - inside) == 0;
}

static bool needs_quotes(tsm_str text, tsm_str separator)
{
    for (size_t at = 0; at < text.size; at++) {
        char c = text.data[at];
        if (c == '"' || c == '\n' || c == '\r' ||
            (separator.size > 0 && c == separator.data[0] && hides_separator(text, at, separator)))
            return true;
    }
    return false;
}

static void add_quoted(tsm_buf *out, tsm_str text)
{
    tsm_buf_add_char(out, '"');
    for (size_t at = 0; at < text.size; at++) {
        if (text.data[at] == '"')
            tsm_buf_add_char(out, '"');
        tsm_buf_add_char(out, text.data[at]);
    }
    tsm_buf_add_char(out, '"');
}

void tsm_field_text(tsm_buf *out, tsm_str separator, tsm_str text, bool last)
{
    if (needs_quotes(text, separator))
        add_quoted(out, text);
    else
        tsm_buf_add(out, text);
    tsm_buf_add(out, last ? TSM_STR("\n") : separator);
}

static tsm_str between(const char *begin, const char *end)
{
    return (tsm_str){begin, (size_t)(end - begin)};
}

void tsm_field_int(tsm_buf *out, tsm_str separator, int64_t value, bool last)
{
    char digits[TSM_NUMBER_ROOM];
    tsm_field_text(out, separator, between(digits, tsm_print_int(digits, value)), last);
}

void tsm_field_fixed(tsm_buf *out, tsm_str separator, double value, bool last)
{
    char digits[TSM_NUMBER_ROOM];
    tsm_field_text(out, separator, between(digits, tsm_print_fixed(digits, value, 6)), last);
}

void tsm_field_exact(tsm_buf *out, tsm_str separator, double value, bool last)
{
    char digits[TSM_NUMBER_ROOM];
    tsm_str text = between(digits, tsm_print_fixed(digits, value, 6));
    double back;
    if (!tsm_parse_real(text, &back) || back != value)
        text = between(digits, tsm_print_real(digits, value));
    tsm_field_text(out, separator, text, last);
}

void tsm_field_header(tsm_buf *out, tsm_str separator, const char *names)
{
    for (tsm_str rest = tsm_str_of(names), name; tsm_str_split(&rest, ',', &name);)
        tsm_field_text(out, separator, name, name.data[name.size] == '\0');
}
