/* aligned.c: text in columns, for a terminal or a log. */
#include "write/aligned/aligned.h"

#include "write/name.h"

enum { DEFAULT_SECTIONS_WIDTH = 100 };

tsm_str tsm_aligned_cell(tsm_printer *printer, const tsm_table *page, size_t row, size_t column)
{
    const tsm_column *about = &page->columns.items[column];
    tsm_str text = tsm_human_cell(&printer->cell, about, &tsm_table_row(page, row)[column]);
    /* As wide as the other units, so that the digits line up. */
    if (about->type == TSM_COLUMN_NS && !(about->show & TSM_SHOW_PRECISE) && tsm_str_ends(text, " s"))
        tsm_buf_add_char(&printer->cell, ' ');
    return tsm_buf_str(&printer->cell);
}

tsm_str tsm_fit_text(tsm_printer *printer, tsm_str text, size_t width, bool is_name)
{
    const char *ellipsis = printer->options.unicode ? "…" : "...";
    printer->scratch.size = 0;
    if (is_name)
        tsm_add_short_name(&printer->scratch, text, width, ellipsis);
    else
        tsm_add_cut(&printer->scratch, text, width, width / 3, ellipsis);
    return tsm_buf_str(&printer->scratch);
}

static void set_style(tsm_printer *printer, tsm_style style)
{
    static const char *const codes[] = {[TSM_STYLE_PLAIN] = "\033[0m",
                                        [TSM_STYLE_HEADING] = "\033[1m",
                                        [TSM_STYLE_FAINT] = "\033[2m",
                                        [TSM_STYLE_BAR] = "\033[36m"};
    if (printer->options.color)
        tsm_buf_add_text(&printer->text, codes[style]);
}

void tsm_put_styled(tsm_printer *printer, tsm_str text, tsm_style style)
{
    bool styled = style != TSM_STYLE_PLAIN && text.size > 0;
    if (styled)
        set_style(printer, style);
    tsm_buf_add(&printer->text, text);
    if (styled)
        set_style(printer, TSM_STYLE_PLAIN);
}

void tsm_put_padded(tsm_printer *printer, tsm_str text, size_t width, bool is_number, tsm_style style)
{
    size_t used = tsm_text_width(text), spare = width - TSM_MIN(used, width);
    tsm_add_spaces(&printer->text, is_number ? spare : 0);
    tsm_put_styled(printer, text, style);
    tsm_add_spaces(&printer->text, is_number ? 0 : spare);
}

void tsm_put_bar(tsm_printer *printer, const tsm_cell *percent, size_t width)
{
    enum { FULL_BLOCK = 0x2588 }; /* Each code after it is an eighth narrower. */
    double part = percent->empty || !(percent->real > 0) ? 0 : TSM_MIN(percent->real / 100, 1);
    size_t steps = printer->options.unicode ? 8 : 1, left = (size_t)(part * (double)(width * steps) + 0.5);
    printer->scratch.size = 0;
    for (; left > 0; left -= TSM_MIN(left, steps))
        tsm_add_utf8(&printer->scratch, steps == 1 ? '#' : FULL_BLOCK + (uint32_t)(steps - TSM_MIN(left, steps)));
    tsm_put_padded(printer, tsm_buf_str(&printer->scratch), width, false, TSM_STYLE_BAR);
}

void tsm_put_wrapped(tsm_printer *printer, tsm_str text, size_t indent, size_t width, tsm_style style)
{
    for (;;) {
        tsm_put_styled(printer, tsm_take_line(&text, width - TSM_MIN(indent, width)), style);
        tsm_end_line(printer);
        if (text.size == 0)
            return;
        tsm_add_spaces(&printer->text, indent);
    }
}

void tsm_end_line(tsm_printer *printer)
{
    tsm_buf *text = &printer->text;
    while (text->size > 0 && text->data[text->size - 1] == ' ')
        text->size--;
    tsm_buf_add_char(text, '\n');
}

static void swap_text_and_footer(tsm_printer *printer)
{
    tsm_buf text = printer->text;
    printer->text = printer->footer;
    printer->footer = text;
}

static void put_footer(tsm_printer *printer, const tsm_table *page, size_t width)
{
    tsm_buf *line = &printer->cell;
    line->size = 0;
    tsm_add_rows_left(line, printer->rows_hidden + page->rows_left_out);
    if (page->layout == TSM_LAYOUT_GRID && printer->rows > 0)
        tsm_add_columns_left(line, printer, page);
    if (line->size > 0)
        tsm_put_wrapped(printer, tsm_buf_str(line), 0, width, TSM_STYLE_FAINT);
    if (page->notes.count > 0)
        tsm_end_line(printer);
    for (size_t i = 0; i < page->notes.count; i++) {
        line->size = 0;
        tsm_add_visible(line, tsm_str_of(page->notes.items[i]));
        tsm_put_wrapped(printer, tsm_buf_str(line), 0, width, TSM_STYLE_PLAIN);
    }
}

static void add_page(tsm_printer *printer, const tsm_table *page)
{
    size_t width = printer->options.width;
    if (page->layout == TSM_LAYOUT_SECTIONS) {
        width = width ? width : DEFAULT_SECTIONS_WIDTH;
        tsm_add_sections(printer, page, width);
    } else {
        tsm_add_grid(printer, page);
    }
    /* Any page may be the last, and it is gone by the time that is known. */
    printer->footer.size = 0;
    swap_text_and_footer(printer);
    put_footer(printer, page, width ? width : SIZE_MAX);
    swap_text_and_footer(printer);
}

const tsm_format tsm_aligned_format = {.name = "table", .suffixes = {".txt"}, .shows_notes = true, .add = add_page};
