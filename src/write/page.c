#include "write/page.h"

#include "write/text.h"

#include <assert.h>
#include <math.h>

/* Kernels' names reach many kilobytes, and thousands of them would outweigh the rest of the page.
 * The end is kept too: that is where a track's label has the thread's name. */
enum { LONGEST_STRING = 500, KEPT_END = 120 };

/* The assembler takes the built page in, so that building the program needs no other tool. */
__asm__(".pushsection .rodata\n"
        "page_template: .incbin \"" TSM_PAGE_TEMPLATE "\"\n"
        ".byte 0\n"
        ".popsection\n");
extern const char page_template[] __asm__("page_template") __attribute__((visibility("hidden")));

static const char data_mark[] = "__TRACESUM_DATA__";

static void begin_value(tsm_page *page, const char *key)
{
    if (page->needs_comma)
        tsm_buf_add_char(&page->json, ',');
    if (key)
        tsm_buf_printf(&page->json, "\"%s\":", key);
    page->needs_comma = true;
}

void tsm_page_open(tsm_page *page, const char *key, char bracket)
{
    begin_value(page, key);
    tsm_buf_add_char(&page->json, bracket);
    page->needs_comma = false;
}

void tsm_page_close(tsm_page *page, char bracket)
{
    tsm_buf_add_char(&page->json, bracket);
    page->needs_comma = true;
}

void tsm_page_int(tsm_page *page, const char *key, int64_t value)
{
    begin_value(page, key);
    tsm_buf_add_int(&page->json, value);
}

void tsm_page_real(tsm_page *page, const char *key, double value)
{
    begin_value(page, key);
    tsm_add_json_real(&page->json, value);
}

void tsm_page_text(tsm_page *page, const char *key, tsm_str text)
{
    begin_value(page, key);
    tsm_add_json_string(&page->json, text);
}

void tsm_page_string_id(tsm_page *page, const char *key, tsm_str text)
{
    char cut[LONGEST_STRING + sizeof "…"];
    if (text.size > LONGEST_STRING) {
        size_t head = LONGEST_STRING - KEPT_END, tail = text.size - KEPT_END;
        while (head > 0 && tsm_is_continuation(text.data[head]))
            head--;
        while (tail < text.size && tsm_is_continuation(text.data[tail]))
            tail++;
        char *end = mempcpy(stpcpy(mempcpy(cut, text.data, head), "…"), text.data + tail, text.size - tail);
        text = (tsm_str){cut, (size_t)(end - cut)};
    }
    tsm_page_int(page, key, tsm_string_pool_intern(&page->strings, text));
}

static void add_cell(tsm_page *page, tsm_column_type type, const tsm_cell *cell)
{
    if (cell->empty)
        tsm_page_real(page, NULL, NAN);
    else if (type == TSM_COLUMN_TEXT)
        tsm_page_string_id(page, NULL, tsm_cell_text(cell));
    else if (type == TSM_COLUMN_INT || type == TSM_COLUMN_NS)
        tsm_page_int(page, NULL, cell->integer);
    else
        tsm_page_real(page, NULL, cell->real);
}

static void add_columns(tsm_page *page, const tsm_table *table, size_t skipped)
{
    static const char *const types[] = {"text", "int", "ns", "real", "percent"};
    tsm_page_open(page, "columns", '[');
    for (size_t i = 0; i < table->columns.count; i++) {
        if (i == skipped)
            continue;
        tsm_page_open(page, NULL, '{');
        tsm_page_text(page, "name", tsm_str_of(table->columns.items[i].name));
        tsm_page_text(page, "type", tsm_str_of(types[table->columns.items[i].type]));
        tsm_page_close(page, '}');
    }
    tsm_page_close(page, ']');
}

void tsm_page_table(tsm_page *page, const char *key, const tsm_table *table)
{
    if (!table)
        return;
    size_t path = SIZE_MAX;
    tsm_table_find_column(table, "path", &path);
    tsm_page_open(page, key, '{');
    add_columns(page, table, path);
    tsm_page_open(page, "rows", '[');
    for (size_t row = 0; row < tsm_table_row_count(table); row++) {
        tsm_page_open(page, NULL, '[');
        for (size_t i = 0; i < table->columns.count; i++) {
            if (i != path)
                add_cell(page, table->columns.items[i].type, &tsm_table_row(table, row)[i]);
        }
        tsm_page_close(page, ']');
    }
    tsm_page_close(page, ']');
    tsm_page_open(page, "notes", '[');
    for (size_t i = 0; i < table->notes.count; i++)
        tsm_page_text(page, NULL, tsm_str_of(table->notes.items[i]));
    tsm_page_close(page, ']');
    tsm_page_int(page, "leftOut", (int64_t)table->rows_left_out);
    tsm_page_close(page, '}');
}

/* With no "<" in it, nothing in the data can end its script element or open a comment. */
static void add_escaped(tsm_buf *html, tsm_str json)
{
    for (tsm_str piece; tsm_str_split(&json, '<', &piece);) {
        tsm_buf_add(html, piece);
        tsm_buf_add_text(html, json.data ? "\\u003c" : "");
    }
}

tsm_status tsm_page_write(tsm_page *page, tsm_packer *output, tsm_error *err)
{
    tsm_page_open(page, "strings", '[');
    for (uint32_t id = 0; id < tsm_string_pool_count(&page->strings); id++)
        tsm_page_text(page, NULL, tsm_string_pool_get(&page->strings, id));
    tsm_page_close(page, ']');
    const char *mark = strstr(page_template, data_mark);
    assert(mark);
    tsm_buf html = {.failed = page->json.failed || page->strings.failed};
    tsm_buf_add(&html, (tsm_str){page_template, (size_t)(mark - page_template)});
    tsm_buf_add_char(&html, '{');
    add_escaped(&html, tsm_buf_str(&page->json));
    tsm_buf_add_char(&html, '}');
    tsm_buf_add_text(&html, mark + strlen(data_mark));
    tsm_status status = tsm_packer_drain(output, &html, err);
    tsm_buf_free(&html);
    return status;
}

void tsm_page_free(tsm_page *page)
{
    tsm_buf_free(&page->json);
    tsm_string_pool_free(&page->strings);
}
