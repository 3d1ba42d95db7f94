/* plan.h: how one loop of a statement goes through a table. A search may give too many rows, never too few: SQLite
 * still tests each. */
#ifndef TSM_SQL_PLAN_H
#define TSM_SQL_PLAN_H

#include "sql/index.h"

#include <sqlite3.h>

/* The search's values are one for each matched column, then the bounds on the next column. */
typedef struct {
    tsm_index_shape shape;
    bool has_low, has_high, backwards;
} tsm_plan;

typedef struct {
    size_t from, to;
} tsm_row_range;

/* Does what xBestIndex must, apart from naming the plan. */
tsm_plan tsm_plan_choose(const tsm_sql_table *table, sqlite3_index_info *info);
/* `index` has the plan's shape. False when out of memory. */
bool tsm_plan_search(const tsm_plan *plan, tsm_index *index, sqlite3_value **values, tsm_row_range *range);

#endif
