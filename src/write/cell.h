/* cell.h: how a cell reads, for programs and for people. */
#ifndef TSM_WRITE_CELL_H
#define TSM_WRITE_CELL_H

#include "base/buf.h"
#include "base/number.h"
#include "model/table.h"

/* For programs: integer nanoseconds, exact reals, percentages with four decimals. Needs TSM_NUMBER_ROOM. */
char *tsm_print_plain_number(char *out, tsm_column_type type, const tsm_cell *cell);

/* For people: scaled units and safe text. The result is borrowed from `into`, which is cleared first. */
tsm_str tsm_human_cell(tsm_buf *into, const tsm_column *column, const tsm_cell *cell);
/* The name without the unit, which each cell shows for itself. */
tsm_str tsm_human_heading(const tsm_column *column);
/* The level at which a cell is indented; 0 unless its column is TSM_SHOW_INDENTED. */
size_t tsm_cell_depth(const tsm_table *table, size_t row, size_t column);
/* Two `spaces` a level, at most `most_levels` of them. A deeper row says its level instead: "[70] ". */
void tsm_add_indent(tsm_buf *out, size_t depth, size_t most_levels, const char *space);
/* "3 more rows ...", or nothing for 0. */
void tsm_add_rows_left(tsm_buf *out, size_t count);

/* Beyond this, indentation would make the output grow with the square of a recursion's depth. */
enum { TSM_MOST_INDENT_LEVELS = 40 };

/* A run of rows of a TSM_LAYOUT_SECTIONS table that share a heading. Zeroed is before the first. */
typedef struct {
    size_t first, end;
    size_t title, name, count, total, share, text; /* The columns. */
} tsm_section;

/* False after the last. */
bool tsm_next_section(const tsm_table *table, tsm_section *section);

#endif
