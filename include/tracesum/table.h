/* table.h: the answer to a question: named, typed columns and rows of cells. */
#ifndef TRACESUM_TABLE_H
#define TRACESUM_TABLE_H

#include <tracesum/error.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tsm_table tsm_table;

typedef enum {
    TSM_COLUMN_TEXT = 0,
    TSM_COLUMN_INT = 1,
    TSM_COLUMN_NS = 2, /* An integer count of nanoseconds. */
    TSM_COLUMN_REAL = 3,
    TSM_COLUMN_PERCENT = 4, /* A real number, where 100 is the whole. */
} tsm_column_type;

/* Later releases may add columns anywhere, so find them by name. Rows and columns count from 0, must exist, and must
 * be read as their own type. Text is borrowed until the table is freed. */
TSM_API size_t tsm_table_row_count(const tsm_table *table);
TSM_API size_t tsm_table_column_count(const tsm_table *table);
TSM_API const char *tsm_table_column_name(const tsm_table *table, size_t column);
TSM_API tsm_column_type tsm_table_column_type(const tsm_table *table, size_t column);
/* False if there is no such column. */
TSM_API bool tsm_table_find_column(const tsm_table *table, const char *name, size_t *column);

/* An empty cell has no value; it reads as 0 or "". */
TSM_API bool tsm_table_is_empty(const tsm_table *table, size_t row, size_t column);
TSM_API int64_t tsm_table_int(const tsm_table *table, size_t row, size_t column);
TSM_API double tsm_table_real(const tsm_table *table, size_t row, size_t column);
/* The trace's own bytes, which may hold NULs and need not be UTF-8, then a NUL. `size` may be NULL. */
TSM_API const char *tsm_table_text(const tsm_table *table, size_t row, size_t column, size_t *size);

/* Sentences that help to read the table. */
TSM_API size_t tsm_table_note_count(const tsm_table *table);
TSM_API const char *tsm_table_note(const tsm_table *table, size_t note);

TSM_API void tsm_table_free(tsm_table *table); /* Accepts NULL. */

#ifdef __cplusplus
}
#endif
#endif
