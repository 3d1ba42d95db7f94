/* grid.c: a heading over each column. The first page with rows decides which columns are shown, and where. */
#include "write/aligned/aligned.h"

enum {
    BAR_WIDTH = 10,
    STACK_WIDTH = 18,
    LEAST_TEXT_WIDTH = 8,
    /* Optional columns are dropped before text is squeezed below these. */
    FAIR_TEXT_WIDTH = 16,
    FAIR_NAME_WIDTH = 32,
    /* With no screen to fit, a longer cell pushes its own row along instead of widening every row. */
    MOST_PADDING = 64,
};

static const tsm_column *column_of(const tsm_table *page, const tsm_slot *slot)
{
    return &page->columns.items[slot->column];
}

static bool is_text(const tsm_table *page, const tsm_slot *slot)
{
    return column_of(page, slot)->type == TSM_COLUMN_TEXT;
}

static tsm_str heading_of(tsm_printer *printer, const tsm_table *page, const tsm_slot *slot)
{
    tsm_str heading = tsm_human_heading(column_of(page, slot));
    printer->cell.size = 0;
    tsm_add_visible(&printer->cell, heading);
    return tsm_buf_str(&printer->cell);
}

static void choose_columns(tsm_printer *printer, const tsm_table *page)
{
    printer->slots.count = 0;
    for (size_t i = 0; i < page->columns.count; i++) {
        unsigned show = page->columns.items[i].show;
        tsm_slot slot = {.column = i, .bar_width = show & TSM_SHOW_BAR ? BAR_WIDTH : 0};
        if ((show & TSM_SHOW_STACK) && printer->options.width > 0)
            slot.bar_width = STACK_WIDTH;
        slot.width = tsm_text_width(heading_of(printer, page, &slot));
        if (!(show & TSM_SHOW_NEVER) && !tsm_vec_push(&printer->slots, slot))
            printer->text.failed = true;
    }
}

static bool is_hidden(const tsm_table *page, size_t row, size_t rows_shown)
{
    return row >= rows_shown && row < tsm_table_row_count(page) - page->total_rows;
}

static void widen_to_cells(tsm_printer *printer, const tsm_table *page, size_t rows)
{
    for (size_t row = 0; row < tsm_table_row_count(page); row++) {
        if (is_hidden(page, row, rows))
            continue;
        for (size_t i = 0; i < printer->slots.count; i++) {
            tsm_slot *slot = &printer->slots.items[i];
            printer->scratch.size = 0;
            tsm_add_indent(&printer->scratch, tsm_cell_depth(page, row, slot->column), TSM_MOST_INDENT_LEVELS, " ");
            size_t width = printer->scratch.size + tsm_text_width(tsm_aligned_cell(printer, page, row, slot->column));
            slot->width = TSM_MAX(slot->width, width);
        }
    }
}

/* The width of a line; with `squeezed`, once text is down to its fair width. */
static size_t line_width(const tsm_printer *printer, const tsm_table *page, bool squeezed)
{
    size_t total = 0;
    for (size_t i = 0; i < printer->slots.count; i++) {
        const tsm_slot *slot = &printer->slots.items[i];
        size_t fair = column_of(page, slot)->show & TSM_SHOW_NAME
                          ? TSM_MAX(FAIR_NAME_WIDTH, printer->options.width * 2 / 5)
                          : FAIR_TEXT_WIDTH;
        total += squeezed && is_text(page, slot) ? TSM_MIN(slot->width, fair) : slot->width;
        total += (i > 0 ? TSM_GAP : 0) + (slot->bar_width ? slot->bar_width + 1 : 0);
    }
    return total;
}

static tsm_slot take_slot(tsm_printer *printer, size_t index)
{
    tsm_slot *slots = printer->slots.items, taken = slots[index];
    memmove(&slots[index], &slots[index + 1], (--printer->slots.count - index) * sizeof *slots);
    return taken;
}

/* A name counts as half as wide as it is, since it says the most. NULL if no text is wider than `least`. */
static tsm_slot *widest_text(tsm_printer *printer, const tsm_table *page, size_t least)
{
    tsm_slot *widest = NULL;
    size_t most = 0;
    for (size_t i = 0; i < printer->slots.count; i++) {
        tsm_slot *slot = &printer->slots.items[i];
        size_t weight = column_of(page, slot)->show & TSM_SHOW_NAME ? slot->width : 2 * slot->width;
        if (is_text(page, slot) && slot->width > least && weight > most) {
            widest = slot;
            most = weight;
        }
    }
    return widest;
}

/* Numbers are never cut, so a line may still be too long for a very narrow screen. */
static void fit_to_screen(tsm_printer *printer, const tsm_table *page)
{
    size_t screen = printer->options.width;
    for (size_t i = printer->slots.count; i-- > 0 && line_width(printer, page, true) > screen;) {
        if (column_of(page, &printer->slots.items[i])->show & TSM_SHOW_IF_ROOM)
            take_slot(printer, i);
    }
    for (size_t i = 0; i < printer->slots.count; i++) {
        tsm_slot *slot = &printer->slots.items[i];
        if (line_width(printer, page, true) > screen)
            slot->bar_width = 0;
        if (is_text(page, slot))
            slot->width = TSM_MIN(slot->width, screen);
    }
    for (tsm_slot *widest;
         line_width(printer, page, false) > screen && (widest = widest_text(printer, page, LEAST_TEXT_WIDTH));)
        widest->width--;
}

/* Names of a thousand characters are common, and the figures must stay in sight and in line. */
static void move_long_text_last(tsm_printer *printer, const tsm_table *page)
{
    tsm_slot *widest = widest_text(printer, page, MOST_PADDING);
    if (widest) {
        tsm_slot moved = take_slot(printer, (size_t)(widest - printer->slots.items));
        printer->slots.items[printer->slots.count++] = moved;
    }
}

static void put_cell(tsm_printer *printer, const tsm_table *page, const tsm_slot *slot, tsm_str text, size_t depth,
                     tsm_style style)
{
    bool fitted = printer->options.width > 0 && is_text(page, slot);
    size_t width = fitted ? slot->width : TSM_MIN(slot->width, MOST_PADDING), start = printer->text.size;
    bool crowded = fitted && 2 * depth + tsm_text_width(text) > width;
    tsm_add_indent(&printer->text, depth, TSM_MIN(crowded ? width / 4 : depth, TSM_MOST_INDENT_LEVELS), " ");
    width -= TSM_MIN(printer->text.size - start, width);
    if (fitted)
        text = tsm_fit_text(printer, text, width, column_of(page, slot)->show & TSM_SHOW_NAME);
    tsm_put_padded(printer, text, width, !is_text(page, slot), style);
}

static void put_header(tsm_printer *printer, const tsm_table *page)
{
    for (size_t i = 0; i < printer->slots.count; i++) {
        const tsm_slot *slot = &printer->slots.items[i];
        put_cell(printer, page, slot, heading_of(printer, page, slot), 0, TSM_STYLE_HEADING);
        tsm_add_spaces(&printer->text, TSM_GAP + (slot->bar_width ? slot->bar_width + 1 : 0));
    }
    tsm_end_line(printer);
}

static void put_row(tsm_printer *printer, const tsm_table *page, size_t row)
{
    for (size_t i = 0; i < printer->slots.count; i++) {
        const tsm_slot *slot = &printer->slots.items[i];
        const tsm_cell *cell = &tsm_table_row(page, row)[slot->column];
        tsm_str text =
            cell->empty && !is_text(page, slot) ? TSM_STR("-") : tsm_aligned_cell(printer, page, row, slot->column);
        put_cell(printer, page, slot, text, tsm_cell_depth(page, row, slot->column), TSM_STYLE_PLAIN);
        if (slot->bar_width) {
            tsm_buf_add_char(&printer->text, ' ');
            if (column_of(page, slot)->show & TSM_SHOW_STACK)
                tsm_put_stack(printer, page, row, slot->column, slot->bar_width);
            else
                tsm_put_bar(printer, cell, slot->bar_width);
        }
        tsm_add_spaces(&printer->text, TSM_GAP);
    }
    tsm_end_line(printer);
    tsm_printer_end_row(printer);
}

static void lay_out(tsm_printer *printer, const tsm_table *page, size_t rows)
{
    printer->text.size = 0; /* At most the header of an earlier page with no rows. */
    choose_columns(printer, page);
    widen_to_cells(printer, page, rows);
    if (printer->options.width)
        fit_to_screen(printer, page);
    else
        move_long_text_last(printer, page);
    put_header(printer, page);
}

void tsm_add_grid(tsm_printer *printer, const tsm_table *page)
{
    size_t rows = tsm_table_row_count(page) - page->total_rows, most = printer->options.max_rows;
    size_t shown = most ? TSM_MIN(rows, most - printer->rows) : rows;
    printer->rows_hidden += rows - shown;
    if (printer->rows == 0)
        lay_out(printer, page, shown);
    else if (!printer->options.width)
        widen_to_cells(printer, page, shown);
    for (size_t row = 0; row < shown; row++)
        put_row(printer, page, row);
    for (size_t row = rows; row < rows + page->total_rows; row++)
        put_row(printer, page, row);
    for (size_t i = 0; i < printer->slots.count && rows > 0; i++) {
        if (printer->slots.items[i].bar_width && (column_of(page, &printer->slots.items[i])->show & TSM_SHOW_STACK))
            tsm_put_stack_legend(printer, page);
    }
}

static bool has_slot(const tsm_printer *printer, size_t column)
{
    for (size_t i = 0; i < printer->slots.count; i++) {
        if (printer->slots.items[i].column == column)
            return true;
    }
    return false;
}

void tsm_add_columns_left(tsm_buf *out, const tsm_printer *printer, const tsm_table *page)
{
    size_t named = 0;
    for (size_t i = 0; i < page->columns.count; i++) {
        if ((page->columns.items[i].show & TSM_SHOW_NEVER) || has_slot(printer, i))
            continue;
        tsm_buf_add_text(out, named++ > 0 ? ", " : out->size > 0 ? " No room for " : "No room for ");
        tsm_add_visible(out, tsm_human_heading(&page->columns.items[i]));
    }
    if (named > 0)
        tsm_buf_add_char(out, '.');
}
