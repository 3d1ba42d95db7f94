/* index.h: a table's rows sorted by some of its columns, made when a statement first needs them so.
 * SQLite makes no index of its own on a virtual table, so every join and every quick GROUP BY rests on these. */
#ifndef TSM_SQL_INDEX_H
#define TSM_SQL_INDEX_H

#include "sql/schema.h"

/* The first `matched` columns are searched for equal values, and the others are in SQL's order. */
typedef struct {
    uint8_t columns[2 * TSM_SQL_MOST_COLUMNS];
    uint8_t count, matched;
} tsm_index_shape;

/* Zeroed apart from the first three fields. */
typedef struct {
    const tsm_dataset *dataset;
    const tsm_sql_table *table;
    tsm_index_shape shape;
    uint32_t *rows;
    TSM_VEC(uint32_t) hashes; /* By string; 0 until it is worked out. */
} tsm_index;

static inline bool tsm_sql_is_integer(tsm_sql_type type)
{
    return type <= TSM_SQL_NUMBER;
}

/* Keys keep the order of integers. NULL's is 0. */
static inline uint64_t tsm_integer_key(int64_t value)
{
    return (uint64_t)value ^ (uint64_t)1 << 63;
}

/* The keys by which other columns are matched. Values that SQL may find equal, such as 5, 5.0 and '5', share one, and
 * so do some others. */
uint32_t tsm_number_key(double value);
uint32_t tsm_text_key(tsm_str text);

/* False when out of memory. */
bool tsm_index_build(tsm_index *index);
/* The number of rows whose first `count` keys come before `keys`, or also equal them if `inclusive`. Past the matched
 * columns, only one of integers may be searched. */
size_t tsm_index_rank(tsm_index *index, const uint64_t *keys, size_t count, bool inclusive);
void tsm_index_free(tsm_index *index);

#endif
