/* markdown.c: GitHub's tables, with scaled units and whole names. */
#include "write/cell.h"
#include "write/format.h"
#include "write/text.h"

static bool is_alphanumeric(char c)
{
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static bool is_markup(tsm_str text, size_t at)
{
    switch (text.data[at]) {
    case '_': /* Inside a word it is only an underscore, and names are full of those. */
        return at == 0 || at + 1 == text.size || !is_alphanumeric(text.data[at - 1]) ||
               !is_alphanumeric(text.data[at + 1]);
    case ':': /* Bare addresses would become links. */
        return tsm_str_starts(tsm_str_skip(text, at), "://");
    case '.':
        return tsm_str_ends((tsm_str){text.data, at}, "www");
    default:
        return strchr("\\`*[]|~$#@", text.data[at]) != NULL;
    }
}

/* `text` is from tsm_add_visible. Not every renderer takes a backslash before the characters of HTML. */
static void add_escaped(tsm_buf *out, tsm_str text)
{
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (c == '<' || c == '>' || c == '&') {
            tsm_buf_add_text(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
            continue;
        }
        if (is_markup(text, i))
            tsm_buf_add_char(out, '\\');
        tsm_buf_add_char(out, c);
    }
}

static void add_text(tsm_printer *printer, tsm_buf *out, tsm_str text)
{
    printer->cell.size = 0;
    tsm_add_visible(&printer->cell, text);
    add_escaped(out, tsm_buf_str(&printer->cell));
}

static bool has_values(const tsm_table *page, const tsm_section *section, size_t column)
{
    bool is_text = page->columns.items[column].type == TSM_COLUMN_TEXT;
    for (size_t row = section->first; row < section->end; row++) {
        const tsm_cell *cell = &tsm_table_row(page, row)[column];
        if (!cell->empty && (!is_text || cell->size > 0))
            return true;
    }
    return false;
}

/* A section leaves out its own title and the columns that it does not use. `section` is NULL for a grid. */
static void choose_columns(tsm_printer *printer, const tsm_table *page, const tsm_section *section)
{
    printer->slots.count = 0;
    for (size_t i = 0; i < page->columns.count; i++) {
        bool shown = section ? i == section->name || (i != section->title && has_values(page, section, i))
                             : !(page->columns.items[i].show & TSM_SHOW_NEVER);
        if (shown && !tsm_vec_push(&printer->slots, (tsm_slot){.column = i}))
            printer->text.failed = true;
    }
}

static void add_header(tsm_printer *printer, const tsm_table *page)
{
    tsm_buf *out = &printer->text;
    for (size_t i = 0; i < printer->slots.count; i++) {
        tsm_buf_add_text(out, i == 0 ? "| " : " | ");
        add_text(printer, out, tsm_human_heading(&page->columns.items[printer->slots.items[i].column]));
    }
    tsm_buf_add_text(out, " |\n|");
    for (size_t i = 0; i < printer->slots.count; i++)
        tsm_buf_add_text(out,
                         page->columns.items[printer->slots.items[i].column].type == TSM_COLUMN_TEXT ? "---|" : "--:|");
    tsm_buf_add_char(out, '\n');
}

static void add_rows(tsm_printer *printer, const tsm_table *page, size_t first, size_t end)
{
    tsm_buf *out = &printer->text;
    for (size_t row = first; row < end; row++) {
        for (size_t i = 0; i < printer->slots.count; i++) {
            size_t column = printer->slots.items[i].column;
            tsm_buf_add_text(out, i == 0 ? "| " : " | ");
            tsm_add_indent(out, tsm_cell_depth(page, row, column), TSM_MOST_INDENT_LEVELS, "&nbsp;");
            add_escaped(
                out, tsm_human_cell(&printer->cell, &page->columns.items[column], &tsm_table_row(page, row)[column]));
        }
        tsm_buf_add_text(out, " |\n");
        tsm_printer_end_row(printer);
    }
}

static void add_sections(tsm_printer *printer, const tsm_table *page)
{
    for (tsm_section section = {0}; tsm_next_section(page, &section);) {
        tsm_buf_add_text(&printer->text, printer->rows == 0 ? "### " : "\n### ");
        add_text(printer, &printer->text, tsm_cell_text(&tsm_table_row(page, section.first)[section.title]));
        tsm_buf_add_text(&printer->text, "\n\n");
        choose_columns(printer, page, &section);
        add_header(printer, page);
        add_rows(printer, page, section.first, section.end);
    }
}

static void make_footer(tsm_printer *printer, const tsm_table *page)
{
    tsm_buf *footer = &printer->footer;
    footer->size = 0;
    if (page->rows_left_out > 0) {
        tsm_buf_add_char(footer, '\n');
        tsm_add_rows_left(footer, page->rows_left_out);
        tsm_buf_add_char(footer, '\n');
    }
    for (size_t i = 0; i < page->notes.count; i++) {
        tsm_buf_add_char(footer, '\n');
        add_text(printer, footer, tsm_str_of(page->notes.items[i]));
        tsm_buf_add_char(footer, '\n');
    }
}

static void add_page(tsm_printer *printer, const tsm_table *page)
{
    make_footer(printer, page);
    if (page->layout == TSM_LAYOUT_SECTIONS) {
        add_sections(printer, page);
        return;
    }
    if (printer->pages == 0) {
        choose_columns(printer, page, NULL);
        add_header(printer, page);
    }
    add_rows(printer, page, 0, tsm_table_row_count(page));
}

const tsm_format tsm_markdown_format = {
    .name = "markdown", .suffixes = {".md", ".markdown"}, .shows_notes = true, .add = add_page};
