/* sections.c: headed blocks of facts, and of figures with bars. The figures of all blocks share their columns. */
#include "write/aligned/aligned.h"

enum { INDENT = 2, LEAST_WIDTH = 40, LEAST_NAME_WIDTH = 16, LEAST_TEXT_WIDTH = 16, MOST_BAR_WIDTH = 20 };

/* 0 for a column that no figure uses. */
typedef struct {
    size_t screen, name, count, total, share, bar, text;
} widths;

static bool is_figure(const tsm_table *page, const tsm_section *section, size_t row)
{
    return !tsm_table_row(page, row)[section->total].empty;
}

static void widen(size_t *width, tsm_str text)
{
    size_t used = tsm_text_width(text);
    *width = TSM_MAX(*width, used);
}

static tsm_str count_cell(tsm_printer *printer, const tsm_table *page, const tsm_section *section, size_t row)
{
    if (tsm_aligned_cell(printer, page, row, section->count).size > 0)
        tsm_buf_add_text(&printer->cell, printer->options.unicode ? "×" : "x");
    return tsm_buf_str(&printer->cell);
}

static size_t with_gap(size_t width)
{
    return width ? TSM_GAP + width : 0;
}

/* How far a figure's line has come when its text begins, the name aside. */
static size_t figures_width(const widths *w)
{
    return INDENT + with_gap(w->count) + with_gap(w->total) + with_gap(w->share) + (w->bar ? 1 + w->bar : 0);
}

static void fit_figures(widths *w)
{
    w->bar = w->share ? TSM_MIN(w->screen / 6, MOST_BAR_WIDTH) : 0;
    if (figures_width(w) + LEAST_NAME_WIDTH > w->screen)
        w->bar = 0;
    if (figures_width(w) + LEAST_NAME_WIDTH > w->screen)
        w->count = 0;
    w->name = TSM_MIN(w->name, w->screen - TSM_MIN(figures_width(w), w->screen));
}

static widths measure_figures(tsm_printer *printer, const tsm_table *page, size_t screen)
{
    widths w = {.screen = screen};
    for (tsm_section section = {0}; tsm_next_section(page, &section);) {
        for (size_t row = section.first; row < section.end; row++) {
            if (!is_figure(page, &section, row))
                continue;
            widen(&w.name, tsm_aligned_cell(printer, page, row, section.name));
            widen(&w.count, count_cell(printer, page, &section, row));
            widen(&w.total, tsm_aligned_cell(printer, page, row, section.total));
            widen(&w.share, tsm_aligned_cell(printer, page, row, section.share));
        }
    }
    fit_figures(&w);
    return w;
}

/* A section whose figures have text gives it what its own names can spare. */
static widths make_room_for_text(tsm_printer *printer, const tsm_table *page, const tsm_section *section, widths w)
{
    size_t longest_name = 0, room = w.screen - TSM_MIN(figures_width(&w), w.screen);
    for (size_t row = section->first; row < section->end; row++) {
        if (!is_figure(page, section, row))
            continue;
        widen(&longest_name, tsm_aligned_cell(printer, page, row, section->name));
        widen(&w.text, tsm_aligned_cell(printer, page, row, section->text));
    }
    size_t beside_text = room - TSM_MIN(with_gap(w.text), room);
    size_t least = TSM_MIN(longest_name, TSM_MAX(room / 2, LEAST_NAME_WIDTH));
    w.name = TSM_MIN(w.name, TSM_MAX(beside_text, least));
    return w;
}

/* Ends a line that has reached `used` with `text`, which starts a line of its own if there is too little room. */
static void put_text(tsm_printer *printer, tsm_str text, size_t used, size_t screen, tsm_style style)
{
    size_t indent = used + TSM_GAP, needed = TSM_MIN(tsm_text_width(text), LEAST_TEXT_WIDTH);
    if (text.size > 0 && indent + needed > screen) {
        tsm_end_line(printer);
        used = 0;
        indent = 2 * INDENT;
    }
    tsm_add_spaces(&printer->text, indent - used);
    tsm_put_wrapped(printer, text, indent, screen, style);
}

static void put_number(tsm_printer *printer, tsm_str text, size_t width, tsm_style style)
{
    if (width > 0)
        tsm_put_padded(printer, text, TSM_GAP + width, true, style);
}

static void put_figure(tsm_printer *printer, const tsm_table *page, const tsm_section *section, size_t row,
                       const widths *w)
{
    tsm_str name = tsm_fit_text(printer, tsm_aligned_cell(printer, page, row, section->name), w->name, true);
    tsm_put_padded(printer, name, w->name, false, TSM_STYLE_PLAIN);
    put_number(printer, count_cell(printer, page, section, row), w->count, TSM_STYLE_FAINT);
    put_number(printer, tsm_aligned_cell(printer, page, row, section->total), w->total, TSM_STYLE_PLAIN);
    put_number(printer, tsm_aligned_cell(printer, page, row, section->share), w->share, TSM_STYLE_PLAIN);
    if (w->bar > 0) {
        tsm_buf_add_char(&printer->text, ' ');
        tsm_put_bar(printer, &tsm_table_row(page, row)[section->share], w->bar);
    }
    put_text(printer, tsm_aligned_cell(printer, page, row, section->text), w->name + figures_width(w), w->screen,
             TSM_STYLE_FAINT);
}

/* The widest name of a fact that leaves its text enough room on the same line. */
static size_t fact_name_width(tsm_printer *printer, const tsm_table *page, const tsm_section *section, size_t screen)
{
    size_t widest = 0;
    for (size_t row = section->first; row < section->end; row++) {
        size_t width = tsm_text_width(tsm_aligned_cell(printer, page, row, section->name));
        if (!is_figure(page, section, row) && width <= screen * 3 / 5)
            widest = TSM_MAX(widest, width);
    }
    return widest;
}

/* Gets lines of its own, which end in a backslash, so that it can still be pasted into a shell. */
static void put_long_command(tsm_printer *printer, tsm_str command, size_t screen)
{
    size_t indent = 2 * INDENT;
    tsm_end_line(printer);
    tsm_add_spaces(&printer->text, indent);
    for (; indent + tsm_text_width(command) > screen; indent = 0) {
        tsm_str line = tsm_text_head(command, screen - indent - 1);
        tsm_buf_add(&printer->text, line);
        tsm_buf_add_text(&printer->text, "\\\n");
        command = tsm_str_skip(command, line.size);
    }
    tsm_buf_add(&printer->text, command);
    tsm_end_line(printer);
}

/* Nothing of a fact is cut. */
static void put_fact(tsm_printer *printer, const tsm_table *page, const tsm_section *section, size_t row,
                     size_t name_width, size_t screen)
{
    tsm_str name = tsm_aligned_cell(printer, page, row, section->name);
    if (tsm_text_width(name) > name_width) {
        tsm_put_wrapped(printer, name, INDENT, screen, TSM_STYLE_PLAIN);
        if (tsm_table_row(page, row)[section->text].size == 0)
            return;
        tsm_add_spaces(&printer->text, INDENT);
        name.size = 0;
    }
    tsm_put_padded(printer, name, name_width, false, TSM_STYLE_PLAIN);
    tsm_str text = tsm_aligned_cell(printer, page, row, section->text);
    if (tsm_str_starts(text, "tracesum ") && INDENT + with_gap(name_width) + tsm_text_width(text) > screen)
        put_long_command(printer, text, screen);
    else if (name_width == 0)
        tsm_put_wrapped(printer, text, INDENT, screen, TSM_STYLE_PLAIN);
    else
        put_text(printer, text, INDENT + name_width, screen, TSM_STYLE_PLAIN);
}

void tsm_add_sections(tsm_printer *printer, const tsm_table *page, size_t width)
{
    widths shared = measure_figures(printer, page, TSM_MAX(width, LEAST_WIDTH));
    for (tsm_section section = {0}; tsm_next_section(page, &section);) {
        widths w = make_room_for_text(printer, page, &section, shared);
        size_t name_width = fact_name_width(printer, page, &section, w.screen);
        if (printer->rows > 0)
            tsm_end_line(printer);
        tsm_put_wrapped(printer, tsm_aligned_cell(printer, page, section.first, section.title), 0, w.screen,
                        TSM_STYLE_HEADING);
        for (size_t row = section.first; row < section.end; row++) {
            tsm_add_spaces(&printer->text, INDENT);
            if (is_figure(page, &section, row))
                put_figure(printer, page, &section, row, &w);
            else
                put_fact(printer, page, &section, row, name_width, w.screen);
            tsm_printer_end_row(printer);
        }
    }
}
