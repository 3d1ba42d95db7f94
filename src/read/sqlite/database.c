#include "read/sqlite/database.h"

#include "base/number.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

/* Stepping over this many rows costs about as much as one search from the root. */
enum { MOST_STEPS = 4 };
enum { LONGEST_VALUE_MIB = 64 };
/* SQLite's time to load a schema grows with the square of its rows, so it is stopped soon after the limit. It takes
 * seven of its own instructions for each. */
enum { MOST_SCHEMA_ROWS = 40000, INSTRUCTIONS_PER_SCHEMA_ROW = 8 };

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
    else if (code == SQLITE_TOOBIG)
        tsm_error_set(&db->error, TSM_LIMIT, "a value in the table %s is longer than the limit of %d MiB",
                      table ? table : "sqlite_master", LONGEST_VALUE_MIB);
    else if (code == SQLITE_INTERRUPT && !table)
        tsm_error_set(&db->error, TSM_LIMIT, "the database passes the limit of %d tables, views, indexes and triggers",
                      MOST_SCHEMA_ROWS);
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
    /* A real is left as it is: once it has been made text, its type is undefined. */
    if (type == SQLITE_NULL || (type == SQLITE_FLOAT && !as_text))
        return type == SQLITE_NULL;
    const char *text = (const char *)sqlite3_value_text(value);
    cell->text = (tsm_str){text, text ? (size_t)sqlite3_value_bytes(value) : 0};
    if (text && (as_text || cell->text.size == 0 || (type == SQLITE_TEXT && tsm_parse_int(cell->text, &cell->number))))
        return true;
    cell->number = TSM_DB_NONE;
    return false;
}

static bool decode_column(tsm_db *db, sqlite3_stmt *statement, int column, bool as_text, tsm_db_cell *cell)
{
    bool sound = tsm_db_decode(sqlite3_column_value(statement, column), as_text, cell);
    if (!sound && !cell->text.data) {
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

static int interrupt(void *context)
{
    (void)context;
    return 1;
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
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, LONGEST_VALUE_MIB << 20);
    /* The file's header may ask for a cache of any size. Setting one loads the schema, which need not end. */
    sqlite3_progress_handler(connection, INSTRUCTIONS_PER_SCHEMA_ROW * MOST_SCHEMA_ROWS, interrupt, NULL);
    if (code == SQLITE_OK)
        code =
            sqlite3_exec(connection, "PRAGMA cell_size_check = ON; PRAGMA cache_size = -512; BEGIN", NULL, NULL, NULL);
    sqlite3_progress_handler(connection, 0, NULL, NULL);
    return code;
}

int tsm_db_connect(tsm_db *db, sqlite3 **connection)
{
    int code = tsm_db_file_connect(db->file, connection);
    return code == SQLITE_OK ? distrust(*connection) : code;
}

static void list_tables(tsm_db *db)
{
    sqlite3_stmt *list = prepare(db, "SELECT name, type = 'table' AND rootpage > 0 FROM sqlite_master", NULL);
    for (size_t rows = 1; step(db, list, NULL); rows++) {
        if (rows > MOST_SCHEMA_ROWS)
            fail(db, SQLITE_INTERRUPT, NULL);
        else if (sqlite3_column_int(list, 1))
            tsm_string_pool_intern(&db->tables, column_text(db, list, 0));
    }
    sqlite3_finalize(list);
    if (db->tables.failed)
        fail(db, SQLITE_NOMEM, NULL);
}

tsm_status tsm_db_open(tsm_db *db, const tsm_pass *pass, tsm_error *err)
{
    db->trace = pass->trace;
    db->threads = pass->threads;
    db->suffix = TSM_STR("");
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

enum { INFO_NAME = 1, INFO_KEY = 5, INFO_HIDDEN = 6, INDEX_ORIGIN = 3 };

/* NULL if there is no such table. */
static sqlite3_stmt *ask_about(tsm_db *db, const char *pragma, const char *table)
{
    const char *name = full_name(db, table);
    char *sql = name ? sqlite3_mprintf("PRAGMA %s(\"%w\")", pragma, name) : NULL;
    sqlite3_stmt *info = name ? prepare(db, sql, table) : NULL;
    sqlite3_free(sql);
    return info;
}

typedef struct {
    tsm_str name;
    bool is_key, is_generated;
} table_column;

typedef struct {
    TSM_VEC(table_column) columns; /* None if there is no such table. */
    tsm_arena names;
} description;

static description describe(tsm_db *db, const char *table)
{
    description about = {0};
    sqlite3_stmt *info = ask_about(db, "table_xinfo", table);
    while (step(db, info, table)) {
        table_column column = {tsm_arena_copy(&about.names, column_text(db, info, INFO_NAME)),
                               sqlite3_column_int(info, INFO_KEY) != 0, sqlite3_column_int(info, INFO_HIDDEN) != 0};
        if (!column.name.data || !tsm_vec_push(&about.columns, column))
            fail(db, SQLITE_NOMEM, table);
    }
    sqlite3_finalize(info);
    return about;
}

static void free_description(description *about)
{
    tsm_vec_free(&about->columns);
    tsm_arena_free(&about->names);
}

static const table_column *find_column(const description *about, tsm_str name)
{
    for (size_t i = 0; i < about->columns.count; i++) {
        const table_column *column = &about->columns.items[i];
        if (column->name.size == name.size && sqlite3_strnicmp(column->name.data, name.data, (int)name.size) == 0)
            return column;
    }
    return NULL;
}

/* A generated column counts as missing, since it would run the file's own expression. */
static bool stores(const description *about, tsm_str name)
{
    const table_column *column = find_column(about, name);
    return column && !column->is_generated;
}

bool tsm_db_has_column(tsm_db *db, const char *table, const char *column)
{
    description about = describe(db, table);
    bool found = stores(&about, tsm_str_of(column));
    free_description(&about);
    return found;
}

bool tsm_db_is_key(tsm_db *db, const char *table, tsm_str column)
{
    description about = describe(db, table);
    const table_column *found = find_column(&about, column);
    bool is_key = found && found->is_key;
    free_description(&about);
    /* Any other primary key has an index, even an INTEGER one that is declared DESC. */
    sqlite3_stmt *indexes = is_key ? ask_about(db, "index_list", table) : NULL;
    while (is_key && step(db, indexes, table))
        is_key = !tsm_str_is(column_text(db, indexes, INDEX_ORIGIN), "pk");
    sqlite3_finalize(indexes);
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

static void add_column(tsm_db_rows *rows, const description *about, tsm_str word, tsm_buf *list)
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
        if (stores(about, name)) {
            rows->present |= 1u << column;
            tsm_buf_printf(list, ", \"%.*s\"", TSM_STR_ARG(name));
            return;
        }
    }
}

/* Rows are found, ordered and shared among threads by rowid. Only a WITHOUT ROWID table answers as an index does. */
static void require_rowids(tsm_db *db, const description *about, const char *table)
{
    sqlite3_stmt *key = ask_about(db, "index_info", table);
    if ((step(db, key, table) || find_column(about, TSM_STR("_rowid_"))) && db->status == TSM_OK)
        db->status = tsm_fail(&db->error, TSM_NOT_APPLICABLE,
                              "the table %s is WITHOUT ROWID or has a column _rowid_, which no profiler writes", table);
    sqlite3_finalize(key);
}

int tsm_db_bind_guid(const tsm_db_rows *rows, sqlite3_stmt *statement)
{
    tsm_str guid = rows->guid;
    return guid.size > 0 ? sqlite3_bind_text(statement, 2, guid.data, (int)guid.size, SQLITE_STATIC) : SQLITE_OK;
}

static void prepare_rows(tsm_db_rows *rows, tsm_buf *list)
{
    tsm_db *db = rows->db;
    const char *name = full_name(db, rows->table), *chosen = "1";
    char range[96] = "_rowid_ >= ?1";
    if (rows->guid.size > 0) {
        tsm_db_range own = db->guid.find_rows(db->guid.context, rows->table);
        snprintf(range, sizeof range, "_rowid_ BETWEEN max(?1, %" PRId64 ") AND %" PRId64, own.first, own.last);
        chosen = "CAST(guid AS TEXT) = ?2 COLLATE BINARY";
    }
    char *from = sqlite3_mprintf("FROM \"%w\" NOT INDEXED WHERE %s", name, range);
    char *sql = sqlite3_mprintf("SELECT _rowid_%s %s AND %s", tsm_buf_text(list), from, chosen);
    rows->scan_sql = sqlite3_mprintf("SELECT 1 %s AND take(_rowid_, %s%s)", from, chosen, tsm_buf_text(list));
    if (!from || !rows->scan_sql || list->failed) {
        fail(db, SQLITE_NOMEM, rows->table);
    } else if (db->status == TSM_OK && (rows->statement = prepare(db, sql, rows->table))) {
        sqlite3_bind_int64(rows->statement, 1, INT64_MIN);
        tsm_db_check(db, tsm_db_bind_guid(rows, rows->statement), rows->table);
    }
    sqlite3_free(from);
    sqlite3_free(sql);
}

void tsm_db_select(tsm_db *db, const char *table, tsm_str columns, tsm_db_rows *rows)
{
    *rows = (tsm_db_rows){.db = db, .table = table};
    for (size_t i = 0; i < TSM_DB_MOST_COLUMNS; i++)
        rows->cells[i] = (tsm_db_cell){TSM_DB_NONE, TSM_STR("")};
    if (!tsm_db_has_table(db, table))
        return;
    description about = describe(db, table);
    tsm_buf list = {0};
    for (tsm_str word; tsm_str_split(&columns, ' ', &word);) {
        if (word.size > 0)
            add_column(rows, &about, word, &list);
    }
    if (db->guid.text.size > 0 && stores(&about, TSM_STR("guid")))
        rows->guid = db->guid.text;
    require_rowids(db, &about, table);
    free_description(&about);
    prepare_rows(rows, &list);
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
