/* order.h: sorts a table's rows and keeps the top ones. */
#ifndef TSM_MODEL_ORDER_H
#define TSM_MODEL_ORDER_H

#include "model/table.h"

/* By one column; then by the main total, descending; then by the name; then by each column from the left. */
typedef struct {
    size_t column;
    bool descending;
    size_t total_column, name_column; /* SIZE_MAX where the table has none. */
    size_t top;                       /* 0 for every row. */
} tsm_order;

/* `sort` is the user's "COLUMN", "COLUMN:asc" or "COLUMN:desc", or NULL for `main_column`. Numbers descend and texts
 * ascend unless it says otherwise. The table needs only its columns yet. */
TSM_MUST_USE tsm_status tsm_order_choose(const tsm_table *table, const char *main_column, const char *sort, size_t top,
                                         tsm_order *out, tsm_error *err);
/* The numbers of all the rows, in order. The caller frees them. */
TSM_MUST_USE tsm_status tsm_order_rank(const tsm_order *order, const tsm_table *table, size_t **out, tsm_error *err);
/* Checks the table, sorts it, and drops the rows past the top, releasing their text. */
TSM_MUST_USE tsm_status tsm_order_apply(const tsm_order *order, tsm_table *table, tsm_error *err);

#endif
