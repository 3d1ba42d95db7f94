/* lookup.h: follows an id from one table to another, in place of a join. */
#ifndef TSM_READ_SQLITE_LOOKUP_H
#define TSM_READ_SQLITE_LOOKUP_H

#include "read/sqlite/database.h"

typedef struct {
    int64_t key, value;
} tsm_db_pair;

/* Two columns of a table, in memory. Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_db_pair) pairs;
    size_t last_found;
} tsm_db_index;

/* `columns` are the key and the value; with the key alone, the value is the rowid. */
void tsm_db_index_load(tsm_db *db, const char *table, tsm_str columns, tsm_db_index *index);
/* The least value of that key, or TSM_DB_NONE. */
int64_t tsm_db_index_get(tsm_db_index *index, int64_t key);
void tsm_db_index_free(tsm_db_index *index);

/* Takes no memory if its key is the table's own, as it is in every table that a profiler wrote. Otherwise an index
 * is loaded at the first search. */
typedef struct {
    tsm_db_rows rows;
    tsm_str key;
    bool by_rowid, loaded;
    tsm_db_index index;
} tsm_db_lookup;

/* `columns` are as for tsm_db_select. */
void tsm_db_lookup_open(tsm_db *db, const char *table, const char *key, const char *columns, tsm_db_lookup *lookup);
/* The cells of the first row with that key, until the next search; or NULL. */
const tsm_db_cell *tsm_db_find(tsm_db_lookup *lookup, int64_t key);
/* The first cell of that row. Its `data` is NULL if there is no such row. */
tsm_str tsm_db_find_text(tsm_db_lookup *lookup, int64_t key);
void tsm_db_lookup_close(tsm_db_lookup *lookup); /* Accepts a zeroed one. */

#endif
