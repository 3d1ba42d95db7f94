/* export.h: what the two halves of the reader of tracesum's own exports share. */
#ifndef TSM_READ_SQLITE_EXPORT_H
#define TSM_READ_SQLITE_EXPORT_H

#include "read/sqlite/formats.h"

/* Gives the trace its origins, problems, tracks and sites, and fills the source's maps. False if it cannot be read. */
bool tsm_export_describe(tsm_db_reading *reading);
/* As tsm_db_select, but a missing table or column is a failure. */
bool tsm_export_select(tsm_db *db, const char *table, const char *columns, tsm_db_rows *rows);
void tsm_export_read_table(tsm_db_reading *reading, const char *table, const char *columns,
                           void (*take)(tsm_db_reading *, const tsm_db_cell *));
/* Faster, and on several threads. But no NUL follows a text, and the rows' statement is not on the row. */
void tsm_export_scan_table(tsm_db_reading *reading, const char *table, const char *columns,
                           void (*take)(tsm_db_reading *, const tsm_db_cell *));
/* The place of `word` in a list that ends with NULL, or the list's length. */
unsigned tsm_export_find_word(const char *const *words, tsm_str word);

#endif
