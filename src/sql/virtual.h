/* virtual.h: shows a dataset to SQLite, as a read-only virtual table "dataset_NAME" for each table of the schema. */
#ifndef TSM_SQL_VIRTUAL_H
#define TSM_SQL_VIRTUAL_H

#include "sql/schema.h"

#include <sqlite3.h>

typedef struct {
    tsm_dataset dataset;
    unsigned needs; /* Of the statements prepared so far. Load that much before the first step. */
} tsm_sql_source;

/* Gives SQLite's code. `source` must outlast the connection. Its dataset must not change once a statement that
 * searches or sorts it has run. */
int tsm_sql_offer(sqlite3 *connection, tsm_sql_source *source);

/* Runs the statements in `sql`, and frees it. Gives SQLite's code. */
int tsm_sql_run(sqlite3 *connection, tsm_buf *sql);

#endif
