/* formats.h: the kinds of database. Each is known by its tables; its `read` describes the trace and gives its events.
 * Failures are left in the database, the emitter or the trace. */
#ifndef TSM_READ_SQLITE_FORMATS_H
#define TSM_READ_SQLITE_FORMATS_H

#include "read/sqlite/reading.h"

typedef struct {
    bool (*matches)(tsm_db *db);
    void (*read)(tsm_db_reading *reading);
} tsm_db_format;

extern const tsm_db_format tsm_rpd_format, tsm_rocpd_format, tsm_rocprof_format, tsm_nsys_format, tsm_export_format;

/* Looks `name` up in a table of names and values, which `columns` name. Keeps only the characters of a version number,
 * and gives "" if it is not there. */
void tsm_db_read_version(tsm_db *db, const char *table, const char *columns, const char *name, char version[32]);

#endif
