/* table.h: builds the result table. Add the columns, then each row's cells from left to right.
 * Running out of memory is sticky: build freely, then call tsm_table_check. */
#ifndef TSM_MODEL_TABLE_H
#define TSM_MODEL_TABLE_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vec.h"

#include <tracesum/table.h>

/* How the formats for people (aligned text, Markdown) show a column. CSV and JSON ignore these. */
enum {
    TSM_SHOW_NAME = 1 << 0,     /* A function's or kernel's name, to shorten as one when it does not fit. */
    TSM_SHOW_BAR = 1 << 1,      /* A percentage with a bar beside it. */
    TSM_SHOW_NEVER = 1 << 2,    /* For programs only. */
    TSM_SHOW_IF_ROOM = 1 << 3,  /* Dropped, rightmost first, on a narrow screen. */
    TSM_SHOW_INDENTED = 1 << 4, /* Indented by the row's `depth` column. */
    TSM_SHOW_PRECISE = 1 << 5,  /* A point in time, which needs all its digits to differ from the next row's. */
    TSM_SHOW_STACK = 1 << 6,    /* A total that a screen shows with a bar of its parts. */
    TSM_SHOW_PART = 1 << 7,     /* One of those parts. */
    TSM_SHOW_SIGN = 1 << 8,     /* A change, which has its sign either way. */
    TSM_SHOW_ROUGHLY = 1 << 9,  /* A real of which two digits are enough. */
};

typedef enum {
    TSM_LAYOUT_GRID,
    /* Columns section, name, count, total_ns, share_pct and text. Each run of one section is a block under that
     * heading. A row with a total is a figure with a bar, and then its text; any other is "name  text". */
    TSM_LAYOUT_SECTIONS,
} tsm_layout;

typedef struct {
    const char *name;
    tsm_column_type type;
    unsigned show;
} tsm_column;

typedef struct {
    union {
        int64_t integer;
        double real;
        const char *text;
    };
    uint32_t size; /* Of `text`. */
    bool empty;
} tsm_cell;

struct tsm_table {
    tsm_layout layout;
    TSM_VEC(tsm_column) columns;
    TSM_VEC(tsm_cell) cells; /* Row after row. */
    TSM_VEC(const char *) notes;
    size_t rows_left_out;   /* By --top. */
    size_t total_rows;      /* The last rows sum up the others, so a screen shows them whatever else it leaves out. */
    bool notes_repeat_rows; /* A format with no place for the notes loses nothing. */
    size_t regressions;     /* See tsm_diff_regressions. */
    tsm_arena headings, texts;
    bool failed;
};

TSM_MUST_USE tsm_status tsm_table_new(tsm_table **out, tsm_error *err);
TSM_MUST_USE tsm_status tsm_table_check(const tsm_table *table, tsm_error *err);
void tsm_table_add_column(tsm_table *table, const char *name, tsm_column_type type, unsigned show);
void tsm_table_add_columns(tsm_table *table, const tsm_column *columns, size_t count);
void tsm_table_add_note(tsm_table *table, const char *format, ...) TSM_PRINTF(2, 3);
void tsm_table_drop_last_column(tsm_table *table);
/* Keeps the columns and the notes, for the next page. */
void tsm_table_clear_rows(tsm_table *table);

static inline void tsm_table_put(tsm_table *table, tsm_cell cell)
{
    if (!tsm_vec_push(&table->cells, cell))
        table->failed = true;
}

static inline void tsm_table_put_int(tsm_table *table, int64_t value)
{
    tsm_table_put(table, (tsm_cell){.integer = value});
}

static inline void tsm_table_put_real(tsm_table *table, double value)
{
    tsm_table_put(table, (tsm_cell){.real = value});
}

static inline void tsm_table_put_empty(tsm_table *table)
{
    tsm_table_put(table, (tsm_cell){.empty = true});
}

/* Empty if it is negative, which means none. */
static inline void tsm_table_put_rank(tsm_table *table, int64_t rank)
{
    tsm_table_put(table, rank < 0 ? (tsm_cell){.empty = true} : (tsm_cell){.integer = rank});
}

/* `text` must have a NUL after it and outlive the row. */
static inline void tsm_table_put_borrowed(tsm_table *table, tsm_str text)
{
    tsm_table_put(table, (tsm_cell){.text = text.data, .size = (uint32_t)text.size});
}

void tsm_table_put_text(tsm_table *table, tsm_str text);
/* 100 * part / whole; empty if `whole` is 0. */
void tsm_table_put_share(tsm_table *table, double part, double whole);
/* Appends a copy of a row of `from`, which has the same columns. */
void tsm_table_copy_row(tsm_table *table, const tsm_table *from, size_t row);

static inline const tsm_cell *tsm_table_row(const tsm_table *table, size_t row)
{
    return &table->cells.items[row * table->columns.count];
}

static inline tsm_str tsm_cell_text(const tsm_cell *cell)
{
    return cell->empty ? TSM_STR("") : (tsm_str){cell->text, cell->size};
}

#endif
