/* export.h: writes the tables into a SQLite database. It grows in a temporary file, a trace at a time. */
#ifndef TSM_SQL_EXPORT_H
#define TSM_SQL_EXPORT_H

#include "io/packer.h"
#include "sql/virtual.h"

/* It must not move. */
typedef struct {
    tsm_sql_source source;
    sqlite3 *connection;
    int fd;
} tsm_export;

/* Sets the source's needs. Close it whatever this returns. */
TSM_MUST_USE tsm_status tsm_export_open(tsm_export *export, tsm_error *err);
/* Moves the dataset's rows to the database. */
TSM_MUST_USE tsm_status tsm_export_drain(tsm_export *export, tsm_error *err);
/* Copies the database to the packer, which the caller commits. */
TSM_MUST_USE tsm_status tsm_export_finish(tsm_export *export, tsm_packer *packer, tsm_error *err);
void tsm_export_close(tsm_export *export);

#endif
