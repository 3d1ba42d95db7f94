/* stack.c: a bar that shows how a row's total divides into its parts. Each part has its own glyph, so that the bar
 * can be read without colour. */
#include "write/aligned/aligned.h"

typedef struct {
    const char *unicode, *ascii, *color;
} pattern;

static const pattern patterns[] = {
    {"█", "#", "\033[34m"}, {"·", ".", "\033[2m"}, {"▒", "o", "\033[33m"}, {"▚", "f", "\033[35m"}};

static void put_run(tsm_printer *printer, size_t part, size_t length)
{
    const pattern *p = &patterns[part % TSM_COUNT(patterns)];
    bool colored = printer->options.color && length > 0;
    tsm_buf_add_text(&printer->text, colored ? p->color : "");
    for (size_t i = 0; i < length; i++)
        tsm_buf_add_text(&printer->text, printer->options.unicode ? p->unicode : p->ascii);
    tsm_buf_add_text(&printer->text, colored ? "\033[0m" : "");
}

void tsm_put_stack(tsm_printer *printer, const tsm_table *page, size_t row, size_t total_column, size_t width)
{
    const tsm_cell *cells = tsm_table_row(page, row);
    double total = (double)cells[total_column].integer, so_far = 0;
    size_t drawn = 0;
    for (size_t column = 0, part = 0; total > 0 && column < page->columns.count; column++) {
        if (!(page->columns.items[column].show & TSM_SHOW_PART))
            continue;
        so_far += (double)cells[column].integer;
        size_t end = TSM_MIN((size_t)(so_far / total * (double)width + 0.5), width);
        put_run(printer, part++, end - drawn);
        drawn = end;
    }
    tsm_add_spaces(&printer->text, width - drawn);
}

void tsm_put_stack_legend(tsm_printer *printer, const tsm_table *page)
{
    for (size_t column = 0, part = 0; column < page->columns.count; column++) {
        if (!(page->columns.items[column].show & TSM_SHOW_PART))
            continue;
        put_run(printer, part++, 1);
        tsm_buf_add_char(&printer->text, ' ');
        tsm_add_visible(&printer->text, tsm_human_heading(&page->columns.items[column]));
        tsm_add_spaces(&printer->text, TSM_GAP);
    }
    tsm_end_line(printer);
}
