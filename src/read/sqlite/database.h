/* database.h: the rows of an untrusted database's real tables, by column name. No view, trigger or other SQL stored
 * in the file is ever run. Failure is sticky: rows just end, and `status` says why. In a file that is cut off, a table
 * ends where its pages do. */
#ifndef TSM_READ_SQLITE_DATABASE_H
#define TSM_READ_SQLITE_DATABASE_H

#include "read/sqlite/file.h"

enum { TSM_DB_MOST_COLUMNS = 24 };

/* The number of a cell that holds none. */
#define TSM_DB_NONE INT64_MIN

typedef struct {
    tsm_db_file *file;
    sqlite3 *connection;
    tsm_trace *trace;
    tsm_string_pool tables; /* Their names, in the file's order. */
    /* For files that hold several sets of tables. The suffix follows each table name given below; a guid chooses
     * the rows of the tables that have such a column. Both are borrowed, and may be empty. */
    tsm_str suffix, guid;
    tsm_status status;
    tsm_error error;
} tsm_db;

typedef struct {
    int64_t number; /* Also of a text that is nothing but an integer. */
    tsm_str text;   /* Of a text column, which shows a number as its digits. Borrowed until the next row. */
} tsm_db_cell;

typedef struct {
    tsm_db *db;
    const char *table;
    sqlite3_stmt *statement; /* NULL if there is no such table. */
    uint32_t present, texts; /* A bit for each column that the table has, and for each text column. */
    uint32_t odd;            /* A bit for each number column that holds something else here. "" is only empty. */
    size_t column_count;
    int64_t row; /* SQLite's rowid. */
    bool on_row, ended;
    tsm_str names[TSM_DB_MOST_COLUMNS];
    tsm_db_cell cells[TSM_DB_MOST_COLUMNS];
} tsm_db_rows;

/* Zero `db` first, and close it whether or not this succeeds. */
TSM_MUST_USE tsm_status tsm_db_open(tsm_db *db, const tsm_pass *pass, tsm_error *err);
void tsm_db_close(tsm_db *db);

bool tsm_db_has_table(tsm_db *db, const char *table);
bool tsm_db_has_column(tsm_db *db, const char *table, const char *column);
/* True if `column` is the table's rowid under another name. */
bool tsm_db_is_key(tsm_db *db, const char *table, tsm_str column);
bool tsm_db_has_rows(tsm_db *db, const char *table);

/* Begins before the first row. `columns` has a word for each cell, with spaces between. "a|b" is the first of those
 * that exists, and is named "a"; a "$" in front marks text. A missing column is empty, and so is a missing table.
 * The strings must outlast the rows, which must be ended. */
void tsm_db_select(tsm_db *db, const char *table, tsm_str columns, tsm_db_rows *rows);
/* In order of rowid. */
bool tsm_db_next(tsm_db_rows *rows);
/* Goes to the row with this rowid; cheapest when that lies just ahead. False if there is none. */
bool tsm_db_seek(tsm_db_rows *rows, int64_t row);
void tsm_db_end(tsm_db_rows *rows); /* Accepts zeroed rows. */

#endif
