#include "write/cell.h"

#include "write/text.h"

#include <assert.h>
#include <math.h>

char *tsm_print_plain_number(char *out, tsm_column_type type, const tsm_cell *cell)
{
    if (type == TSM_COLUMN_INT || type == TSM_COLUMN_NS)
        return tsm_print_int(out, cell->integer);
    if (isnan(cell->real)) /* Its sign differs between processors. */
        return mempcpy(out, "nan", 3);
    if (type == TSM_COLUMN_REAL)
        return tsm_print_real(out, cell->real);
    return tsm_print_fixed(out, fabs(cell->real) < 0.00005 ? 0 : cell->real, 4);
}

static char *print_precise_time(char *out, int64_t ns)
{
    const uint64_t second = 1000000000, magnitude = ns < 0 ? 0 - (uint64_t)ns : (uint64_t)ns;
    *out = '-';
    char *point = tsm_print_uint(out + (ns < 0), magnitude / second);
    /* The leading 1 keeps the fraction's zeros, and then makes way for the point. */
    char *end = tsm_print_uint(point, second + magnitude % second);
    *point = '.';
    return mempcpy(end, " s", 2);
}

static char *print_human_percent(char *out, double value)
{
    if (value > 0 && value < 0.05)
        return mempcpy(out, "<0.1%", 5);
    return mempcpy(tsm_print_fixed(out, fabs(value) < 0.05 ? 0 : value, 1), "%", 1);
}

static char *print_human_number(char *out, const tsm_column *column, const tsm_cell *cell)
{
    bool is_whole = column->type == TSM_COLUMN_NS || column->type == TSM_COLUMN_INT;
    if ((column->show & TSM_SHOW_SIGN) && (is_whole ? cell->integer > 0 : cell->real >= 0.05))
        *out++ = '+';
    if (column->type == TSM_COLUMN_NS)
        return (column->show & TSM_SHOW_PRECISE ? print_precise_time : tsm_print_duration)(out, cell->integer);
    if (column->type == TSM_COLUMN_INT || !isfinite(cell->real))
        return tsm_print_plain_number(out, column->type, cell);
    if (column->type == TSM_COLUMN_PERCENT)
        return print_human_percent(out, cell->real);
    bool is_large = fabs(cell->real) >= 1e5 && fabs(cell->real) < 1e15;
    return is_large ? tsm_print_fixed(out, cell->real, 0)
                    : tsm_print_significant(out, cell->real, column->show & TSM_SHOW_ROUGHLY ? 2 : 6);
}

tsm_str tsm_human_cell(tsm_buf *into, const tsm_column *column, const tsm_cell *cell)
{
    char number[2 * TSM_NUMBER_ROOM];
    into->size = 0;
    if (column->type == TSM_COLUMN_TEXT)
        tsm_add_visible(into, tsm_cell_text(cell));
    else if (!cell->empty)
        tsm_buf_add(into, (tsm_str){number, (size_t)(print_human_number(number, column, cell) - number)});
    return tsm_buf_str(into);
}

tsm_str tsm_human_heading(const tsm_column *column)
{
    tsm_str name = tsm_str_of(column->name);
    const char *unit = column->type == TSM_COLUMN_PERCENT ? "_pct" : "_ns";
    if (column->type == TSM_COLUMN_PERCENT && tsm_str_is(name, "delta_pct")) /* It stands beside delta_ns. */
        return TSM_STR("change");
    if (tsm_str_ends(name, unit))
        name.size -= strlen(unit);
    return name;
}

size_t tsm_cell_depth(const tsm_table *table, size_t row, size_t column)
{
    size_t depth;
    if (!(table->columns.items[column].show & TSM_SHOW_INDENTED) || !tsm_table_find_column(table, "depth", &depth))
        return 0;
    return (size_t)TSM_MAX(tsm_table_row(table, row)[depth].integer, 0);
}

void tsm_add_indent(tsm_buf *out, size_t depth, size_t most_levels, const char *space)
{
    for (size_t i = 0; i < 2 * TSM_MIN(depth, most_levels); i++)
        tsm_buf_add_text(out, space);
    if (depth > most_levels)
        tsm_buf_printf(out, "[%zu] ", depth);
}

void tsm_add_rows_left(tsm_buf *out, size_t count)
{
    if (count > 0)
        tsm_buf_printf(out, "%zu more row%s; --top 0 shows all.", count, count == 1 ? "" : "s");
}

static tsm_str title_of(const tsm_table *table, const tsm_section *section, size_t row)
{
    return tsm_cell_text(&tsm_table_row(table, row)[section->title]);
}

bool tsm_next_section(const tsm_table *table, tsm_section *section)
{
    bool found = tsm_table_find_column(table, "section", &section->title) &&
                 tsm_table_find_column(table, "name", &section->name) &&
                 tsm_table_find_column(table, "count", &section->count) &&
                 tsm_table_find_column(table, "total_ns", &section->total) &&
                 tsm_table_find_column(table, "share_pct", &section->share) &&
                 tsm_table_find_column(table, "text", &section->text);
    assert(found);
    section->first = section->end;
    while (found && section->end < tsm_table_row_count(table) &&
           tsm_str_equal(title_of(table, section, section->end), title_of(table, section, section->first)))
        section->end++;
    return section->end > section->first;
}
