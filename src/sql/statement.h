/* statement.h: the user's one statement, which can read the dataset and do nothing else. */
#ifndef TSM_SQL_STATEMENT_H
#define TSM_SQL_STATEMENT_H

#include "sql/virtual.h"

/* Zeroed to begin with. It must not move. */
typedef struct {
    tsm_sql_source source;
    sqlite3 *connection;
    sqlite3_stmt *prepared;
} tsm_statement;

/* A wrong statement is TSM_USAGE. Close it whatever this returns. */
TSM_MUST_USE tsm_status tsm_statement_prepare(tsm_statement *statement, const char *sql, tsm_error *err);
/* Puts SQLite's `code`, which is a failure, into words. */
TSM_MUST_USE tsm_status tsm_statement_fail(const tsm_statement *statement, int code, tsm_error *err);
void tsm_statement_close(tsm_statement *statement);

#endif
