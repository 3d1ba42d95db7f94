/* json.c: an array of objects, one a line. */
#include "write/cell.h"
#include "write/format.h"
#include "write/text.h"

#include <math.h>

static void add_value(tsm_buf *out, tsm_column_type type, const tsm_cell *cell)
{
    bool is_real = type == TSM_COLUMN_REAL || type == TSM_COLUMN_PERCENT;
    char *room;
    if (cell->empty || (is_real && !isfinite(cell->real))) /* JSON has no infinity. */
        tsm_buf_add(out, TSM_STR("null"));
    else if (type == TSM_COLUMN_TEXT)
        tsm_add_json_string(out, tsm_cell_text(cell));
    else if ((room = tsm_buf_room(out, TSM_NUMBER_ROOM)))
        out->size += (size_t)(tsm_print_plain_number(room, type, cell) - room);
}

/* What comes before each value of a row, with a NUL after each, so that names are escaped once a page. */
static const char *make_keys(tsm_buf *keys, const tsm_table *page)
{
    keys->size = 0;
    for (size_t i = 0; i < page->columns.count; i++) {
        tsm_buf_add_text(keys, i == 0 ? "  {" : ", ");
        tsm_add_json_string(keys, tsm_str_of(page->columns.items[i].name));
        tsm_buf_add(keys, TSM_STR(": \0"));
    }
    return keys->failed ? NULL : keys->data;
}

static void add_page(tsm_printer *printer, const tsm_table *page)
{
    const char *keys = make_keys(&printer->scratch, page);
    for (size_t row = 0, rows = tsm_table_row_count(page); keys && row < rows; row++) {
        tsm_buf_add(&printer->text, printer->rows == 0 ? TSM_STR("[\n") : TSM_STR(",\n"));
        const char *next = keys;
        for (size_t i = 0; i < page->columns.count; i++) {
            tsm_str key = {next, strlen(next)};
            next += key.size + 1;
            tsm_buf_add(&printer->text, key);
            add_value(&printer->text, page->columns.items[i].type, &tsm_table_row(page, row)[i]);
        }
        tsm_buf_add_char(&printer->text, '}');
        tsm_printer_end_row(printer);
    }
}

static void finish(tsm_printer *printer)
{
    tsm_buf_add_text(&printer->text, printer->rows == 0 ? "[]\n" : "\n]\n");
}

const tsm_format tsm_json_format = {.name = "json", .suffixes = {".json"}, .add = add_page, .finish = finish};
