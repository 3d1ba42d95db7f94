/* schema.h: the SQL tables, and how each cell comes from a dataset. Queries and exports both go by this. */
#ifndef TSM_SQL_SCHEMA_H
#define TSM_SQL_SCHEMA_H

#include "sql/dataset.h"

typedef enum { TSM_SQL_NULL, TSM_SQL_INTEGER, TSM_SQL_REAL, TSM_SQL_STRING, TSM_SQL_WORD } tsm_sql_tag;

typedef struct {
    union {
        int64_t integer;
        double real;
        const char *const *words; /* A static list, in which `id` is a place. */
    };
    uint32_t id; /* Of a string or a word. */
    tsm_sql_tag tag;
} tsm_sql_value;

typedef enum {
    TSM_SQL_KEY,    /* An integer that numbers the table's rows. */
    TSM_SQL_ID,     /* An integer that few rows share. */
    TSM_SQL_NUMBER, /* Any other integer. */
    TSM_SQL_TEXT,   /* All strings, or all words of one list. */
    TSM_SQL_FLOAT,
    TSM_SQL_ANY,
} tsm_sql_type;

typedef struct {
    const char *name;
    tsm_sql_type type;
    tsm_sql_value (*get)(const tsm_dataset *dataset, const void *row);
    unsigned needs;
} tsm_sql_column;

typedef struct {
    const char *items;
    size_t count, item_size;
} tsm_sql_rows;

typedef struct {
    const char *name;
    const tsm_sql_column *columns;
    size_t column_count;
    tsm_sql_rows (*rows)(const tsm_dataset *dataset);
    unsigned needs;
    bool is_small; /* It does not grow with the events. */
} tsm_sql_table;

enum { TSM_SQL_TABLE_COUNT = 10, TSM_SQL_MOST_COLUMNS = 16 };

/* Each comes after those that it refers to. */
extern const tsm_sql_table tsm_sql_tables[TSM_SQL_TABLE_COUNT];

/* Appends the table's CREATE TABLE statement. */
void tsm_sql_declare(const tsm_sql_table *table, tsm_buf *out);

static inline tsm_sql_value tsm_sql_cell(const tsm_dataset *dataset, const tsm_sql_column *column, tsm_sql_rows rows,
                                         size_t row)
{
    return column->get(dataset, rows.items + row * rows.item_size);
}

/* Of a string or a word; it has a NUL after it. */
static inline tsm_str tsm_sql_text(const tsm_dataset *dataset, tsm_sql_value value)
{
    return value.tag == TSM_SQL_WORD ? tsm_str_of(value.words[value.id])
                                     : tsm_string_pool_get(&dataset->strings, value.id);
}

#endif
