#include "read/recording/stamp_row.h"

#include "base/number.h"
#include "base/utf8.h"
#include "read/recording/recording.h"

enum { MOST_LINES_TO_HEADER = 100, NAMES_THAT_MAKE_A_HEADER = 3 };

static const char *const column_names[TSM_STAMP_COLUMNS] = {"host_before",      "host_after", "dev_queued",
                                                            "dev_start",        "dev_end",    "dev_submit",
                                                            "host_wait_return", "device",     "name"};

static const tsm_problem_type bad_row = {TSM_LOST, "row lacks a field or has a stamp that is not a whole number",
                                         "rows lack a field or have a stamp that is not a whole number"};
static const tsm_problem_type formatted = {
    TSM_LOST, "row has a stamp with a fraction, an exponent or grouped digits, not plain nanoseconds",
    "rows have a stamp with a fraction, an exponent or grouped digits, not plain nanoseconds"};

/* Takes text up to a `separator` that is outside quotes. False if there was none, and all was taken. */
static bool take_field(tsm_str *rest, char separator, tsm_str *field)
{
    size_t size = 0;
    for (bool quoted = false; size < rest->size && (quoted || rest->data[size] != separator); size++)
        quoted ^= rest->data[size] == '"';
    bool found = size < rest->size;
    *field = tsm_str_trim((tsm_str){rest->data, size});
    if (field->size > 1 && field->data[0] == '"' && field->data[field->size - 1] == '"')
        *field = (tsm_str){field->data + 1, field->size - 2};
    *rest = tsm_str_skip(*rest, size + found);
    return found;
}

static tsm_stamp_column column_named(tsm_str field)
{
    tsm_stamp_column column = 0;
    while (column < TSM_STAMP_COLUMNS && !(field.size == strlen(column_names[column]) &&
                                           tsm_str_contains_any_case(field, tsm_str_of(column_names[column]))))
        column++;
    return column;
}

static bool read_header(tsm_str line, tsm_stamp_layout *layout)
{
    bool seen[TSM_STAMP_COLUMNS] = {0};
    tsm_str field;
    for (bool more = true; more; layout->field_count++) {
        more = take_field(&line, layout->separator, &field);
        tsm_stamp_column column = column_named(field);
        if (column == TSM_STAMP_COLUMNS)
            continue;
        if (seen[column]) {
            layout->repeated = column_names[column];
            continue;
        }
        seen[column] = true;
        layout->known[layout->known_count].field = layout->field_count;
        layout->known[layout->known_count++].column = column;
    }
    size_t found = 0;
    for (size_t column = TSM_STAMP_SUBMIT; column-- > 0;) {
        found += seen[column];
        layout->missing = seen[column] ? layout->missing : column_names[column];
    }
    return found >= NAMES_THAT_MAKE_A_HEADER;
}

bool tsm_find_stamp_layout(tsm_str head, tsm_stamp_layout *layout)
{
    char line_end = memchr(head.data, '\n', head.size) ? '\n' : '\r';
    tsm_str line;
    for (uint64_t number = 1; number <= MOST_LINES_TO_HEADER && tsm_str_split(&head, line_end, &line); number++) {
        for (const char *separator = ",;\t|"; *separator; separator++) {
            *layout = (tsm_stamp_layout){.separator = *separator, .line_end = line_end, .header_line = number};
            if (read_header(tsm_skip_byte_order_mark(line), layout))
                return true;
        }
    }
    return false;
}

bool tsm_stamp_table_sniff(tsm_str head)
{
    tsm_stamp_layout layout;
    return tsm_find_stamp_layout(head, &layout);
}

bool tsm_stamp_table_follows_text(tsm_str head)
{
    tsm_stamp_layout layout;
    return tsm_find_stamp_layout(head, &layout) && layout.header_line > 1;
}

static bool consists_of(tsm_str text, const char *letters)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\0' || !strchr(letters, text.data[i]))
            return false;
    }
    return true;
}

bool tsm_stamp_line_is_blank(const tsm_stamp_layout *layout, tsm_str line)
{
    return consists_of(line, (const char[]){layout->separator, ' ', '\t', '\r', '"', '\0'});
}

/* pandas writes 5 as 5.0 in a column with gaps. A double rounds past 2^53, and 5.000 may be five thousand. */
static bool is_harmless_fraction(uint64_t whole, tsm_str rest)
{
    return (rest.data[0] == '.' || rest.data[0] == ',') && rest.size != sizeof "000" &&
           consists_of(tsm_str_skip(rest, 1), "0") && whole < (uint64_t)1 << 53;
}

/* Stamps fill 64 bits, and host times may be negative. An empty field is a missing stamp. */
static const tsm_problem_type *parse_stamp(tsm_str text, tsm_stamp_column column, uint64_t *value)
{
    bool on_host = column == TSM_STAMP_BEFORE || column == TSM_STAMP_AFTER || column == TSM_STAMP_SEEN;
    size_t first = on_host && tsm_str_starts(text, "-"), at = first;
    uint64_t whole = 0;
    for (unsigned digit; at < text.size && (digit = (unsigned)(text.data[at] - '0')) <= 9; at++) {
        if (__builtin_mul_overflow(whole, 10, &whole) || __builtin_add_overflow(whole, digit, &whole))
            return &bad_row;
    }
    /* Host times are signed, and one past 63 bits must not pass for one of the other sign. */
    if ((at == first && (text.size > 0 || column == TSM_STAMP_BEFORE)) || (on_host && whole > INT64_MAX))
        return &bad_row;
    tsm_str rest = tsm_str_skip(text, at);
    if (rest.size > 0 && !is_harmless_fraction(whole, rest))
        return consists_of(rest, "0123456789.,eE+-' \xC2\xA0\xE2\x80\xAF") ? &formatted : &bad_row;
    *value = first ? -whole : whole;
    return NULL;
}

/* The usual field in one sweep: too few digits to overflow, then the separator. False, with nothing taken, for others.
 */
static bool take_plain_number(tsm_str *rest, char separator, uint64_t *value)
{
    size_t at = 0, most = TSM_MIN(rest->size, (size_t)TSM_MOST_DECIMALS);
    uint64_t whole = 0;
    for (unsigned digit; at < most && (digit = (unsigned)(rest->data[at] - '0')) <= 9; at++)
        whole = whole * 10 + digit;
    if (at == 0 || at == rest->size || rest->data[at] != separator)
        return false;
    *value = whole;
    *rest = tsm_str_skip(*rest, at + 1);
    return true;
}

const tsm_problem_type *tsm_parse_stamp_row(const tsm_stamp_layout *layout, tsm_str line, tsm_stamp_row *row)
{
    const tsm_problem_type *problem = NULL;
    size_t count = 0, next = 0;
    tsm_str field;
    *row = (tsm_stamp_row){.name = TSM_STR("")};
    for (bool more = true; more && !problem; count++) {
        bool known = next < layout->known_count && layout->known[next].field == count;
        tsm_stamp_column column = known ? layout->known[next++].column : TSM_STAMP_COLUMNS;
        if (column < TSM_STAMP_NAME && take_plain_number(&line, layout->separator, &row->numbers[column]))
            continue;
        more = take_field(&line, layout->separator, &field);
        if (column == TSM_STAMP_NAME)
            row->name = field;
        else if (known)
            problem = parse_stamp(field, column, &row->numbers[column]);
    }
    bool fits = count == layout->field_count && row->numbers[TSM_STAMP_DEVICE] <= UINT32_MAX;
    return problem || fits ? problem : &bad_row;
}
