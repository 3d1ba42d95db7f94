#include "model/table.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

tsm_status tsm_table_new(tsm_table **out, tsm_error *err)
{
    *out = calloc(1, sizeof **out);
    return *out ? TSM_OK : tsm_fail_memory(err);
}

tsm_status tsm_table_check(const tsm_table *table, tsm_error *err)
{
    if (table->failed)
        return tsm_fail_memory(err);
    assert(table->columns.count > 0 && table->cells.count % table->columns.count == 0);
    return TSM_OK;
}

void tsm_table_add_column(tsm_table *table, const char *name, tsm_column_type type, unsigned show)
{
    tsm_column column = {tsm_arena_copy(&table->headings, tsm_str_of(name)).data, type, show};
    if (!column.name || !tsm_vec_push(&table->columns, column))
        table->failed = true;
}

void tsm_table_add_columns(tsm_table *table, const tsm_column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tsm_table_add_column(table, columns[i].name, columns[i].type, columns[i].show);
}

void tsm_table_add_note(tsm_table *table, const char *format, ...)
{
    char text[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    const char *note = tsm_arena_copy(&table->headings, tsm_str_of(text)).data;
    if (!note || !tsm_vec_push(&table->notes, note))
        table->failed = true;
}

void tsm_table_drop_last_column(tsm_table *table)
{
    size_t rows = tsm_table_row_count(table), kept = --table->columns.count;
    for (size_t row = 1; row < rows; row++)
        memmove(&table->cells.items[row * kept], &table->cells.items[row * (kept + 1)], kept * sizeof(tsm_cell));
    table->cells.count = rows * kept;
}

void tsm_table_clear_rows(tsm_table *table)
{
    table->cells.count = 0;
    tsm_arena_clear(&table->texts);
}

void tsm_table_put_text(tsm_table *table, tsm_str text)
{
    tsm_str copy = text.size == 0 ? TSM_STR("") : tsm_arena_copy(&table->texts, text);
    table->failed |= !copy.data || text.size > UINT32_MAX;
    tsm_table_put_borrowed(table, copy);
}

void tsm_table_put_share(tsm_table *table, double part, double whole)
{
    if (whole == 0)
        tsm_table_put_empty(table);
    else
        tsm_table_put_real(table, 100 * part / whole);
}

void tsm_table_copy_row(tsm_table *table, const tsm_table *from, size_t row)
{
    const tsm_cell *cells = tsm_table_row(from, row);
    for (size_t i = 0; i < from->columns.count; i++) {
        if (from->columns.items[i].type == TSM_COLUMN_TEXT && !cells[i].empty)
            tsm_table_put_text(table, tsm_cell_text(&cells[i]));
        else
            tsm_table_put(table, cells[i]);
    }
}

size_t tsm_table_row_count(const tsm_table *table)
{
    return table->columns.count ? table->cells.count / table->columns.count : 0;
}

size_t tsm_table_column_count(const tsm_table *table)
{
    return table->columns.count;
}

const char *tsm_table_column_name(const tsm_table *table, size_t column)
{
    assert(column < table->columns.count);
    return table->columns.items[column].name;
}

tsm_column_type tsm_table_column_type(const tsm_table *table, size_t column)
{
    assert(column < table->columns.count);
    return table->columns.items[column].type;
}

bool tsm_table_find_column(const tsm_table *table, const char *name, size_t *column)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        if (strcmp(table->columns.items[i].name, name) == 0) {
            *column = i;
            return true;
        }
    }
    return false;
}

/* `types` is the set of column types that the caller may read. */
static const tsm_cell *cell_at(const tsm_table *table, size_t row, size_t column, unsigned types)
{
    assert(row < tsm_table_row_count(table) && (types >> tsm_table_column_type(table, column) & 1));
    (void)types;
    return &tsm_table_row(table, row)[column];
}

bool tsm_table_is_empty(const tsm_table *table, size_t row, size_t column)
{
    return cell_at(table, row, column, ~0u)->empty;
}

int64_t tsm_table_int(const tsm_table *table, size_t row, size_t column)
{
    return cell_at(table, row, column, 1u << TSM_COLUMN_INT | 1u << TSM_COLUMN_NS)->integer;
}

double tsm_table_real(const tsm_table *table, size_t row, size_t column)
{
    return cell_at(table, row, column, 1u << TSM_COLUMN_REAL | 1u << TSM_COLUMN_PERCENT)->real;
}

const char *tsm_table_text(const tsm_table *table, size_t row, size_t column, size_t *size)
{
    tsm_str text = tsm_cell_text(cell_at(table, row, column, 1u << TSM_COLUMN_TEXT));
    if (size)
        *size = text.size;
    return text.data;
}

size_t tsm_table_note_count(const tsm_table *table)
{
    return table->notes.count;
}

const char *tsm_table_note(const tsm_table *table, size_t note)
{
    assert(note < table->notes.count);
    return table->notes.items[note];
}

void tsm_table_free(tsm_table *table)
{
    if (!table)
        return;
    tsm_vec_free(&table->columns);
    tsm_vec_free(&table->cells);
    tsm_vec_free(&table->notes);
    tsm_arena_free(&table->headings);
    tsm_arena_free(&table->texts);
    free(table);
}
