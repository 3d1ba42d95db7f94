#include "sql/result.h"

#include "base/number.h"

#include <math.h>

/* What a cell holds. A column has the union of its cells'. */
enum { HOLDS_INTEGER = 1, HOLDS_WIDE_INTEGER = 2, HOLDS_REAL = 4, HOLDS_INFINITY = 8, HOLDS_TEXT = 16 };

typedef TSM_VEC(uint8_t) holdings;

void tsm_result_add_columns(const tsm_statement *statement, tsm_table *table)
{
    tsm_buf name = {0};
    for (int column = 0; column < sqlite3_column_count(statement->prepared); column++, name.size = 0) {
        const char *given = sqlite3_column_name(statement->prepared, column);
        tsm_buf_add_text(&name, given);
        size_t size = name.size, taken;
        for (int copy = 1; tsm_table_find_column(table, tsm_buf_text(&name), &taken) && !name.failed; copy++) {
            name.size = size;
            tsm_buf_printf(&name, ":%d", copy);
        }
        tsm_table_add_column(table, tsm_buf_text(&name), TSM_COLUMN_TEXT, 0);
        table->failed |= !given || name.failed;
    }
    tsm_buf_free(&name);
}

static uint8_t put_cell(sqlite3_stmt *row, int column, tsm_table *table)
{
    const int64_t exact_in_a_real = (int64_t)1 << 53;
    int type = sqlite3_column_type(row, column);
    if (type == SQLITE_NULL) {
        tsm_table_put_empty(table);
        return 0;
    }
    if (type == SQLITE_INTEGER) {
        int64_t value = sqlite3_column_int64(row, column);
        tsm_table_put_int(table, value);
        return value < -exact_in_a_real || value > exact_in_a_real ? HOLDS_WIDE_INTEGER : HOLDS_INTEGER;
    }
    if (type == SQLITE_FLOAT) {
        double value = sqlite3_column_double(row, column);
        tsm_table_put_real(table, value);
        return isfinite(value) ? HOLDS_REAL : HOLDS_INFINITY;
    }
    const char *bytes = sqlite3_column_blob(row, column);
    tsm_table_put_text(table, bytes ? (tsm_str){bytes, (size_t)sqlite3_column_bytes(row, column)} : TSM_STR(""));
    return HOLDS_TEXT;
}

/* Text is the one type that holds any mixture exactly. */
static void settle_type(tsm_column *column, unsigned held)
{
    tsm_str name = tsm_str_of(column->name);
    if (held != 0 && (held & ~(HOLDS_INTEGER | HOLDS_WIDE_INTEGER)) == 0)
        column->type = tsm_str_ends(name, "_ns") ? TSM_COLUMN_NS : TSM_COLUMN_INT;
    else if (held != 0 && (held & ~(HOLDS_INTEGER | HOLDS_REAL)) == 0)
        column->type = TSM_COLUMN_REAL;
    else if (held == 0 && tsm_str_ends(name, "_ns"))
        column->type = TSM_COLUMN_NS;
    if (column->type == TSM_COLUMN_TEXT && tsm_str_is(name, "name"))
        column->show = TSM_SHOW_NAME;
    if (column->type == TSM_COLUMN_NS &&
        (tsm_str_is(name, "start_ns") || tsm_str_is(name, "end_ns") || tsm_str_is(name, "time_ns")))
        column->show = TSM_SHOW_PRECISE;
}

static void convert_cell(tsm_table *table, tsm_cell *cell, unsigned held, tsm_column_type type)
{
    bool is_integer = held & (HOLDS_INTEGER | HOLDS_WIDE_INTEGER);
    if (type == TSM_COLUMN_REAL && is_integer)
        cell->real = (double)cell->integer;
    if (type != TSM_COLUMN_TEXT || held == 0 || held == HOLDS_TEXT)
        return;
    char digits[TSM_NUMBER_ROOM];
    const char *end = is_integer ? tsm_print_int(digits, cell->integer) : tsm_print_real(digits, cell->real);
    tsm_str text = tsm_arena_copy(&table->texts, (tsm_str){digits, (size_t)(end - digits)});
    *cell = (tsm_cell){.text = text.data, .size = (uint32_t)text.size};
    table->failed |= !text.data;
}

static void settle_column(tsm_table *table, size_t column, const holdings *cells)
{
    unsigned held = 0;
    for (size_t at = column; at < cells->count; at += table->columns.count)
        held |= cells->items[at];
    settle_type(&table->columns.items[column], held);
    for (size_t at = column; at < cells->count; at += table->columns.count)
        convert_cell(table, &table->cells.items[at], cells->items[at], table->columns.items[column].type);
}

tsm_status tsm_result_add_rows(const tsm_statement *statement, size_t most, tsm_table *table, tsm_error *err)
{
    holdings cells = {0};
    int code = SQLITE_DONE;
    while (!table->failed && (code = sqlite3_step(statement->prepared)) == SQLITE_ROW) {
        bool wanted = most == 0 || tsm_table_row_count(table) < most;
        table->rows_left_out += !wanted;
        for (size_t column = 0; wanted && column < table->columns.count; column++) {
            uint8_t held = put_cell(statement->prepared, (int)column, table);
            table->failed |= !tsm_vec_push(&cells, held);
        }
    }
    for (size_t column = 0; !table->failed && column < table->columns.count; column++)
        settle_column(table, column, &cells);
    tsm_vec_free(&cells);
    TSM_TRY(tsm_table_check(table, err));
    return code == SQLITE_DONE ? TSM_OK : tsm_statement_fail(statement, code, err);
}
