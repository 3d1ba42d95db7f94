#include "read/sqlite/database.h"

#include "base/number.h"

#include <assert.h>
#include <inttypes.h>

/* Stepping over this many rows costs about as much as one search from the root. */
enum { MOST_STEPS = 4, LONGEST_VALUE = 64 * 1024 * 1024 };

/* `table` is NULL for the list of tables. */
static void fail(tsm_db *db, int code, const char *table)
{
    const tsm_error *refusal = tsm_db_file_error(db->file);
    if (db->status != TSM_OK)
        return;
    if (refusal)
        db->error = *refusal;
    else if (code == SQLITE_NOMEM)
        (void)tsm_fail_memory(&db->error);
    else if (db->trace->cut_off && !table)
        tsm_error_set(&db->error, TSM_TRUNCATED, "the database is cut off at byte %" PRIu64 ", in its list of tables",
                      tsm_db_file_size(db->file));
    else
        tsm_error_set(&db->error, TSM_CORRUPT, "the database is damaged in %s%s: %s",
                      table ? "the table " : "its header or its list of tables", table ? table : "",
                      sqlite3_errstr(code));
    db->status = db->error.status;
}

static sqlite3_stmt *prepare(tsm_db *db, const char *sql, const char *table)
{
    sqlite3_stmt *statement = NULL;
    int code = sql && *sql ? sqlite3_prepare_v2(db->lanes[0].connection, sql, -1, &statement, NULL) : SQLITE_NOMEM;
    if (code != SQLITE_OK)
        fail(db, code, table);
    return statement;
}

void tsm_db_check(tsm_db *db, int code, const char *table)
{
    bool page_is_gone = code == SQLITE_CORRUPT && table && db->trace->cut_off;
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE && !page_is_gone)
        fail(db, code, table);
}

static bool step(tsm_db *db, sqlite3_stmt *statement, const char *table)
{
    int code = statement && db->status == TSM_OK ? sqlite3_step(statement) : SQLITE_DONE;
    tsm_db_check(db, code, table);
    return code == SQLITE_ROW;
}

bool tsm_db_decode_unusual(sqlite3_value *value, bool as_text, tsm_db_cell *cell)
{
    int type = sqlite3_value_type(value);
    *cell = (tsm_db_cell){TSM_DB_NONE, TSM_STR("")};
    if (type == SQLITE_NULL || sqlite3_value_bytes(value) == 0)
        return true;
    const char *text = (const char *)sqlite3_value_text(value);
    cell->text = (tsm_str){text, text ? (size_t)sqlite3_value_bytes(value) : 0};
    if (as_text || (text && type == SQLITE_TEXT && tsm_parse_int(cell->text, &cell->number)))
        return true;
    cell->number = TSM_DB_NONE;
    return false;
}

static bool decode_column(tsm_db *db, sqlite3_stmt *statement, int column, bool as_text, tsm_db_cell *cell)
{
    bool sound = tsm_db_decode(sqlite3_column_value(statement, column), as_text, cell);
    if (as_text && !cell->text.data) {
        fail(db, SQLITE_NOMEM, NULL);
        cell->text = TSM_STR("");
    }
    return sound;
}

static tsm_str column_text(tsm_db *db, sqlite3_stmt *statement, int column)
{
    tsm_db_cell cell;
    (void)decode_column(db, statement, column, true, &cell);
    return cell.text;
}

static int distrust(sqlite3 *connection)
{
    static const int settings[][2] = {{SQLITE_DBCONFIG_DEFENSIVE, 1},
                                      {SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0},
                                      {SQLITE_DBCONFIG_ENABLE_VIEW, 0},
                                      {SQLITE_DBCONFIG_ENABLE_TRIGGER, 0}};
    int code = sqlite3_drop_modules(connection, NULL);
    for (size_t i = 0; i < TSM_COUNT(settings) && code == SQLITE_OK; i++)
        code = sqlite3_db_config(connection, settings[i][0], settings[i][1], NULL);
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
    /* The file's header may ask for a cache of any size. */
    return code == SQLITE_OK ? sqlite3_exec(connection, "PRAGMA cell_size_check = ON; PRAGMA cache_size = -512; BEGIN",
                                            NULL, NULL, NULL)
                             : code;
}

int tsm_db_connect(tsm_db *db, sqlite3 **connection)
{
    int code = tsm_db_file_connect(db->file, connection);
    return code == SQLITE_OK ? distrust(*connection) : code;
}

static void list_tables(tsm_db *db)
{
    sqlite3_stmt *list = prepare(db, "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0", NULL);
    while (step(db, list, NULL))
        tsm_string_pool_intern(&db->tables, column_text(db, list, 0));
    sqlite3_finalize(list);
    if (db->tables.failed)
        fail(db, SQLITE_NOMEM, NULL);
}

tsm_status tsm_db_open(tsm_db *db, const tsm_pass *pass, tsm_error *err)
{
    db->trace = pass->trace;
    db->threads = pass->threads;
    db->suffix = db->guid = TSM_STR("");
    TSM_TRY(tsm_db_file_open(pass, &db->file, err));
    tsm_db_check(db, tsm_db_connect(db, &db->lanes[0].connection), NULL);
    if (db->status == TSM_OK)
        list_tables(db);
    *err = db->error;
    return db->status;
}

void tsm_db_close(tsm_db *db)
{
    for (size_t i = 0; i < TSM_DB_MOST_LANES; i++)
        sqlite3_close(db->lanes[i].connection);
    tsm_db_file_close(db->file);
    tsm_string_pool_free(&db->tables);
}

int64_t tsm_db_header_number(tsm_db *db, const char *pragma)
{
    sqlite3_stmt *statement = prepare(db, pragma, NULL);
    int64_t number = step(db, statement, NULL) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return number;
}

/* With the suffix, or NULL if there is no such table. */
static const char *full_name(tsm_db *db, const char *table)
{
    tsm_buf name = {0};
    tsm_buf_add_text(&name, table);
    tsm_buf_add(&name, db->suffix);
    uint32_t id = tsm_string_pool_find(&db->tables, tsm_buf_str(&name));
    if (name.failed)
        fail(db, SQLITE_NOMEM, table);
    tsm_buf_free(&name);
    return id == TSM_NO_STRING ? NULL : tsm_string_pool_get(&db->tables, id).data;
}

bool tsm_db_has_table(tsm_db *db, const char *table)
{
    return full_name(db, table) != NULL;
}

enum { INFO_NAME = 1, INFO_TYPE = 2, INFO_KEY = 5 };

/* A row for each column, apart from generated ones, which would run the file's own expressions. */
static sqlite3_stmt *describe(tsm_db *db, const char *table)
{
    const char *name = full_name(db, table);
    char *sql = name ? sqlite3_mprintf("PRAGMA table_info(\"%w\")", name) : NULL;
    sqlite3_stmt *info = name ? prepare(db, sql, table) : NULL;
    sqlite3_free(sql);
    return info;
}

static bool same_word(tsm_str a, tsm_str b)
{
    return a.size == b.size && sqlite3_strnicmp(a.data, b.data, (int)a.size) == 0;
}

static bool find_column(tsm_db *db, sqlite3_stmt *info, const char *table, tsm_str column)
{
    sqlite3_reset(info);
    while (step(db, info, table)) {
        if (same_word(column_text(db, info, INFO_NAME), column))
            return true;
    }
    return false;
}

bool tsm_db_has_column(tsm_db *db, const char *table, const char *column)
{
    sqlite3_stmt *info = describe(db, table);
    bool found = find_column(db, info, table, tsm_str_of(column));
    sqlite3_finalize(info);
    return found;
}

bool tsm_db_is_key(tsm_db *db, const char *table, tsm_str column)
{
    sqlite3_stmt *info = describe(db, table);
    size_t keys = 0;
    bool is_key = false;
    while (step(db, info, table)) {
        if (sqlite3_column_int(info, INFO_KEY) == 0)
            continue;
        is_key = ++keys == 1 && same_word(column_text(db, info, INFO_NAME), column) &&
                 same_word(column_text(db, info, INFO_TYPE), TSM_STR("integer"));
    }
    sqlite3_finalize(info);
    return is_key;
}

bool tsm_db_has_rows(tsm_db *db, const char *table)
{
    tsm_db_rows rows;
    tsm_db_select(db, table, TSM_STR(""), &rows);
    bool any = tsm_db_next(&rows);
    tsm_db_end(&rows);
    return any;
}

static void add_column(tsm_db_rows *rows, sqlite3_stmt *info, tsm_str word, tsm_buf *list)
{
    size_t column = rows->column_count++;
    assert(column < TSM_DB_MOST_COLUMNS);
    if (word.data[0] == '$') {
        rows->texts |= 1u << column;
        word = tsm_str_skip(word, 1);
    }
    for (tsm_str name; tsm_str_split(&word, '|', &name);) {
        if (!rows->names[column].data)
            rows->names[column] = name;
        if (find_column(rows->db, info, rows->table, name)) {
            rows->present |= 1u << column;
            tsm_buf_printf(list, ", \"%.*s\"", TSM_STR_ARG(name));
            return;
        }
    }
}

static void prepare_rows(tsm_db_rows *rows, tsm_buf *list, bool filters)
{
    tsm_db *db = rows->db;
    char *chosen = filters ? sqlite3_mprintf("guid = %.*Q", TSM_STR_ARG(db->guid)) : sqlite3_mprintf("1");
    char *from = sqlite3_mprintf("FROM \"%w\" NOT INDEXED WHERE _rowid_ >= ?", full_name(db, rows->table));
    char *sql = sqlite3_mprintf("SELECT _rowid_%s %s AND %s", tsm_buf_text(list), from, chosen);
    rows->scan_sql = sqlite3_mprintf("SELECT 1 %s AND take(_rowid_, %s%s)", from, chosen, tsm_buf_text(list));
    if (!chosen || !from || !rows->scan_sql || list->failed)
        fail(db, SQLITE_NOMEM, rows->table);
    else if ((rows->statement = prepare(db, sql, rows->table)))
        sqlite3_bind_int64(rows->statement, 1, INT64_MIN);
    sqlite3_free(chosen);
    sqlite3_free(from);
    sqlite3_free(sql);
}

void tsm_db_select(tsm_db *db, const char *table, tsm_str columns, tsm_db_rows *rows)
{
    *rows = (tsm_db_rows){.db = db, .table = table};
    for (size_t i = 0; i < TSM_DB_MOST_COLUMNS; i++)
        rows->cells[i] = (tsm_db_cell){TSM_DB_NONE, TSM_STR("")};
    sqlite3_stmt *info = describe(db, table);
    if (!info)
        return;
    tsm_buf list = {0};
    for (tsm_str word; tsm_str_split(&columns, ' ', &word);) {
        if (word.size > 0)
            add_column(rows, info, word, &list);
    }
    bool filters = db->guid.size > 0 && find_column(db, info, table, TSM_STR("guid"));
    sqlite3_finalize(info);
    prepare_rows(rows, &list, filters);
    tsm_buf_free(&list);
}

static void take_cells(tsm_db_rows *rows)
{
    rows->odd = 0;
    int at = 1;
    for (uint32_t left = rows->present; left != 0; left &= left - 1) {
        uint32_t bit = left & -left;
        if (!decode_column(rows->db, rows->statement, at++, rows->texts & bit, &rows->cells[__builtin_ctz(left)]))
            rows->odd |= bit;
    }
}

bool tsm_db_next(tsm_db_rows *rows)
{
    bool was_on_row = rows->on_row;
    rows->on_row = !rows->ended && step(rows->db, rows->statement, rows->table);
    if (rows->on_row) {
        /* SQLite does not notice a page that is linked twice, which repeats rows, perhaps without end. */
        int64_t row = sqlite3_value_int64(sqlite3_column_value(rows->statement, 0));
        if (TSM_UNLIKELY(was_on_row && row <= rows->row))
            fail(rows->db, SQLITE_CORRUPT, rows->table);
        rows->row = row;
        take_cells(rows);
    }
    rows->ended = !rows->on_row;
    return rows->on_row;
}

bool tsm_db_seek(tsm_db_rows *rows, int64_t row)
{
    if (!rows->statement)
        return false;
    if (!rows->on_row || row < rows->row || (uint64_t)row - (uint64_t)rows->row > MOST_STEPS) {
        sqlite3_reset(rows->statement);
        sqlite3_bind_int64(rows->statement, 1, row);
        rows->on_row = rows->ended = false;
        (void)tsm_db_next(rows);
    }
    while (rows->on_row && rows->row < row)
        (void)tsm_db_next(rows);
    return rows->on_row && rows->row == row;
}

void tsm_db_end(tsm_db_rows *rows)
{
    sqlite3_finalize(rows->statement);
    sqlite3_free(rows->scan_sql);
    rows->statement = NULL;
    rows->scan_sql = NULL;
}
