/* result.h: turns a statement's rows, where each cell has its own type, into a table, where each column has one. */
#ifndef TSM_SQL_RESULT_H
#define TSM_SQL_RESULT_H

#include "model/table.h"
#include "sql/statement.h"

/* Their types are provisional. A name that repeats gets ":1", ":2" and so on. */
void tsm_result_add_columns(const tsm_statement *statement, tsm_table *table);
/* Runs the statement and settles the types. Rows past `most`, unless that is 0, are only counted. */
TSM_MUST_USE tsm_status tsm_result_add_rows(const tsm_statement *statement, size_t most, tsm_table *table,
                                            tsm_error *err);

#endif
