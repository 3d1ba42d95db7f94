/* database.h: the rows of an untrusted database's real tables, by column name. No view, trigger or other SQL stored
 * in the file is ever run. Failure is sticky: rows just end, and `status` says why. In a file that is cut off, a table
 * ends where its pages do. */
#ifndef TSM_READ_SQLITE_DATABASE_H
#define TSM_READ_SQLITE_DATABASE_H

#include "read/sqlite/file.h"

enum { TSM_DB_MOST_COLUMNS = 24, TSM_DB_MOST_LANES = 12 };

/* The number of a cell that holds none. */
#define TSM_DB_NONE INT64_MIN

/* A connection, for one thread at a time. The other two fields are scan.c's. */
typedef struct {
    sqlite3 *connection;
    bool has_function;
    void *chunk;
} tsm_db_lane;

/* Of rowids, with both ends. */
typedef struct {
    int64_t first, last;
} tsm_db_range;

/* Chooses the rows of the tables that have a column "guid". See guids.h. Zeroed chooses every row. */
typedef struct {
    tsm_str text;
    tsm_db_range (*find_rows)(void *context, const char *table); /* Where in the table they lie. */
    void *context;
} tsm_db_guid;

typedef struct {
    tsm_db_file *file;
    tsm_db_lane lanes[TSM_DB_MOST_LANES]; /* All but the first are connected only when a scan needs them. */
    tsm_trace *trace;
    unsigned threads;
    bool lanes_taken;       /* By a scan, so one that starts meanwhile must do with the first. */
    tsm_string_pool tables; /* Their names, in the file's order. */
    /* For files that hold several sets of tables. The suffix, borrowed, follows each table name given below. */
    tsm_str suffix;
    tsm_db_guid guid;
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
    char *scan_sql;          /* Calls take(rowid, is chosen, present columns...) from rowid ? on, until that is true. */
    tsm_str guid;            /* Of the chosen rows; empty if all are. */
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

/* The value of a PRAGMA that reads the file's header; 0 on failure. */
int64_t tsm_db_header_number(tsm_db *db, const char *pragma);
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

/* For scan.c. The first two give SQLite's code, and the third keeps the failure that one stands for, if any. */
int tsm_db_connect(tsm_db *db, sqlite3 **connection);
int tsm_db_bind_guid(const tsm_db_rows *rows, sqlite3_stmt *statement);
void tsm_db_check(tsm_db *db, int code, const char *table);
bool tsm_db_decode_unusual(sqlite3_value *value, bool as_text, tsm_db_cell *cell);

/* False if the cell is odd, or if memory ran out: then its text's `data` is NULL. */
static inline bool tsm_db_decode(sqlite3_value *value, bool as_text, tsm_db_cell *cell)
{
    if (TSM_UNLIKELY(as_text || sqlite3_value_type(value) != SQLITE_INTEGER))
        return tsm_db_decode_unusual(value, as_text, cell);
    cell->number = sqlite3_value_int64(value);
    return true;
}

#endif
