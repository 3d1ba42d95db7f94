/* scan.h: reads a whole table, in order, decoding it on several threads. */
#ifndef TSM_READ_SQLITE_SCAN_H
#define TSM_READ_SQLITE_SCAN_H

#include "read/sqlite/database.h"

typedef struct tsm_db_scan tsm_db_scan;

/* Takes the place of tsm_db_next for rows that were just selected. NULL after a failure, or if there is no table. */
tsm_db_scan *tsm_db_scan_start(tsm_db_rows *rows);
/* Moves those rows to the next one. Accepts NULL. */
bool tsm_db_scan_next(tsm_db_scan *scan);
void tsm_db_scan_stop(tsm_db_scan *scan); /* Accepts NULL. */

#endif
