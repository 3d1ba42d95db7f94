/* csv.c: RFC 4180, with LF line ends. */
#include "write/cell.h"
#include "write/format.h"
#include "write/text.h"

/* A bad byte becomes three, and a cell may gain two quotes, a guard and its separator. */
enum { MOST_BYTES_A_BYTE = 3, MOST_ADDED = 4 };

TSM_INLINE bool starts_formula(tsm_str text)
{
    char c = text.data[0];
    return c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r';
}

/* Not 0 if any of the eight bytes is a comma, a quote, a line end or outside ASCII. Low controls count too. */
TSM_INLINE uint64_t special_bytes(uint64_t word)
{
    const uint64_t ones = 0x0101010101010101u;
    return (((word ^ ones * ',') - ones) | ((word ^ ones * '"') - ones) | (word - ones * ('\r' + 1)) | word) &
           ones * 0x80;
}

/* Copies `text`, which is not empty, and says whether it may stand as it is. Most text may. */
TSM_INLINE bool copy_plain(char *out, tsm_str text)
{
    uint64_t word, special = 0;
    if (text.size < 4) {
        uint8_t first = out[0] = text.data[0], middle = out[text.size / 2] = text.data[text.size / 2];
        uint8_t last = out[text.size - 1] = text.data[text.size - 1];
        return !special_bytes(0x2020202020000000u | first | middle << 8 | last << 16);
    }
    if (text.size < 8) {
        uint32_t head, tail;
        memcpy(out, memcpy(&head, text.data, 4), 4);
        memcpy(out + text.size - 4, memcpy(&tail, text.data + text.size - 4, 4), 4);
        return !special_bytes(head | (uint64_t)tail << 32);
    }
    for (size_t at = 0; at < text.size - 8; at += 8) {
        memcpy(out + at, memcpy(&word, text.data + at, 8), 8);
        special |= special_bytes(word);
    }
    memcpy(out + text.size - 8, memcpy(&word, text.data + text.size - 8, 8), 8);
    return !(special | special_bytes(word));
}

static bool needs_quotes(tsm_str text)
{
    return memchr(text.data, ',', text.size) || memchr(text.data, '"', text.size) ||
           memchr(text.data, '\n', text.size) || memchr(text.data, '\r', text.size);
}

/* The size of the start of `text` that needs no change between quotes. Long C++ names are mostly that. */
static size_t quotable_prefix(tsm_str text)
{
    const uint64_t ones = 0x0101010101010101u;
    size_t size = 0;
    for (uint64_t word; size + 8 <= text.size; size += 8) {
        memcpy(&word, text.data + size, 8);
        if ((((word ^ ones * '"') - ones) | word) & ones * 0x80)
            break;
    }
    while (size < text.size && text.data[size] != '"' && (uint8_t)text.data[size] < 0x80)
        size++;
    return size;
}

static char *print_awkward_text(char *out, tsm_str text, bool guard)
{
    bool quoted = needs_quotes(text);
    if (quoted)
        *out++ = '"';
    if (guard)
        *out++ = '\'';
    for (;;) {
        size_t plain = quotable_prefix(text);
        out = mempcpy(out, text.data, plain);
        if (plain == text.size)
            break;
        const char *start = text.data + plain;
        text = tsm_str_skip(text, plain);
        uint32_t code = tsm_take_char(&text);
        tsm_str bytes = code == '"'                    ? TSM_STR("\"\"")
                        : code == TSM_REPLACEMENT_CHAR ? TSM_STR("\xEF\xBF\xBD")
                                                       : (tsm_str){start, (size_t)(text.data - start)};
        out = mempcpy(out, bytes.data, bytes.size);
    }
    if (quoted)
        *out++ = '"';
    return out;
}

TSM_INLINE char *print_text(char *out, tsm_str text, bool raw)
{
    if (text.size == 0)
        return out;
    bool guard = !raw && starts_formula(text);
    return !guard && copy_plain(out, text) ? out + text.size : print_awkward_text(out, text, guard);
}

static void add_header(tsm_printer *printer, const tsm_table *page)
{
    for (size_t i = 0; i < page->columns.count; i++) {
        tsm_str name = tsm_str_of(page->columns.items[i].name);
        char *room = tsm_buf_room(&printer->text, MOST_BYTES_A_BYTE * name.size + MOST_ADDED);
        if (room)
            printer->text.size += (size_t)(print_text(room, name, printer->options.raw_text) - room);
        tsm_buf_add_char(&printer->text, i + 1 < page->columns.count ? ',' : '\n');
    }
}

static void add_row(tsm_buf *text, const tsm_column *columns, const tsm_cell *cells, size_t count, bool raw)
{
    size_t most = count * (TSM_NUMBER_ROOM + MOST_ADDED);
    for (size_t i = 0; i < count; i++)
        most += MOST_BYTES_A_BYTE * (size_t)cells[i].size;
    char *start = tsm_buf_room(text, most), *out = start;
    if (!start)
        return;
    for (size_t i = 0; i < count; i++) {
        tsm_column_type type = columns[i].type;
        if (type == TSM_COLUMN_TEXT)
            out = print_text(out, tsm_cell_text(&cells[i]), raw);
        else if (!cells[i].empty)
            out = tsm_print_plain_number(out, type, &cells[i]);
        *out++ = ',';
    }
    if (out == start + 1) /* Readers pass over a blank line. */
        out = mempcpy(start, "\"\",", 3);
    out[-1] = '\n';
    text->size += (size_t)(out - start);
}

static void add_page(tsm_printer *printer, const tsm_table *page)
{
    if (printer->pages == 0)
        add_header(printer, page);
    for (size_t row = 0, rows = tsm_table_row_count(page); row < rows; row++) {
        add_row(&printer->text, page->columns.items, tsm_table_row(page, row), page->columns.count,
                printer->options.raw_text);
        tsm_printer_end_row(printer);
    }
}

const tsm_format tsm_csv_format = {.name = "csv", .suffixes = {".csv"}, .add = add_page};
