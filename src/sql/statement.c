#include "sql/statement.h"

#include "base/suggest.h"

static bool is_any_of(const char *word, const char *first, const char *second)
{
    return sqlite3_stricmp(word, first) == 0 || sqlite3_stricmp(word, second) == 0;
}

static int authorize(void *context, int action, const char *first, const char *second, const char *database,
                     const char *trigger)
{
    (void)context;
    (void)database;
    (void)trigger;
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE:
        return SQLITE_OK;
    case SQLITE_FUNCTION:
        return is_any_of(second, "load_extension", "fts3_tokenizer") ? SQLITE_DENY : SQLITE_OK;
    case SQLITE_PRAGMA:
        return is_any_of(first, "table_info", "table_list") ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_UPDATE: /* SQLite asks this as it sets up json_each and its like. A real update is refused later. */
        return is_any_of(first, "sqlite_master", "sqlite_schema") ? SQLITE_OK : SQLITE_DENY;
    default:
        return SQLITE_DENY;
    }
}

static int open_connection(tsm_statement *s)
{
    int code = sqlite3_open_v2(":memory:", &s->connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    if (code != SQLITE_OK || (code = tsm_sql_offer(s->connection, &s->source)) != SQLITE_OK)
        return code;
    tsm_buf sql = {0};
    for (size_t i = 0; i < TSM_SQL_TABLE_COUNT; i++)
        tsm_buf_printf(&sql, "CREATE VIRTUAL TABLE %s USING dataset_%s;", tsm_sql_tables[i].name,
                       tsm_sql_tables[i].name);
    tsm_buf_add_text(&sql, "PRAGMA cache_size = -65536; PRAGMA query_only = ON;");
    /* With double-quoted strings, a mistyped "column" would be a text, and the answer silently wrong. */
    if ((code = tsm_sql_run(s->connection, &sql)) != SQLITE_OK ||
        (code = sqlite3_db_config(s->connection, SQLITE_DBCONFIG_DQS_DML, 0, NULL)) != SQLITE_OK ||
        (code = sqlite3_db_config(s->connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL)) != SQLITE_OK)
        return code;
    sqlite3_limit(s->connection, SQLITE_LIMIT_ATTACHED, 0);
    return sqlite3_set_authorizer(s->connection, authorize, NULL);
}

static const char *nearest_column(const tsm_sql_table *table, tsm_str word)
{
    const char *names[TSM_SQL_MOST_COLUMNS];
    for (size_t i = 0; i < table->column_count; i++) {
        names[i] = table->columns[i].name;
        if (word.size >= 2 && tsm_str_ends(tsm_str_of(names[i]), "_ns") && strncmp(names[i], word.data, word.size) == 0)
            return names[i];
    }
    return tsm_suggest(word, names, table->column_count);
}

/* Looks among the tables that the statement names. */
static void hint_at_column(const char *sql, const char *missing, tsm_buf *hint)
{
    const char *dot = strrchr(missing, '.');
    tsm_str word = tsm_str_of(dot ? dot + 1 : missing);
    for (const tsm_sql_table *table = tsm_sql_tables; table < tsm_sql_tables + TSM_SQL_TABLE_COUNT; table++) {
        if (!tsm_str_contains_any_case(tsm_str_of(sql), tsm_str_of(table->name)))
            continue;
        const char *nearest = nearest_column(table, word);
        if (nearest && !tsm_str_is(word, nearest)) {
            hint->size = 0;
            tsm_buf_printf(hint, "; did you mean '%s'?", nearest);
            return;
        }
        tsm_buf_printf(hint, "; %s has ", table->name);
        for (size_t i = 0; i < table->column_count; i++)
            tsm_buf_printf(hint, "%s%s", i ? ", " : "", table->columns[i].name);
    }
    if (strchr(sql, '"'))
        tsm_buf_add_text(hint, "; text goes in single quotes");
}

static tsm_status refuse_table(const char *missing, tsm_error *err)
{
    const char *names[TSM_SQL_TABLE_COUNT];
    size_t found;
    for (size_t i = 0; i < TSM_SQL_TABLE_COUNT; i++)
        names[i] = tsm_sql_tables[i].name;
    return tsm_choose("table", tsm_str_of(missing), names, TSM_SQL_TABLE_COUNT, &found, err);
}

static tsm_status refuse_writing(tsm_error *err)
{
    return tsm_fail(err, TSM_USAGE,
                    "SQL: a query can only read the trace; 'convert -o X.sqlite' gives a database to change");
}

static tsm_status explain(const tsm_statement *s, int code, const char *sql, tsm_error *err)
{
    static const char no_table[] = "no such table: ", no_column[] = "no such column: ";
    const char *message = sqlite3_errmsg(s->connection);
    if (code == SQLITE_AUTH || strstr(message, "may not be modified"))
        return refuse_writing(err);
    if (tsm_str_starts(tsm_str_of(message), no_table))
        TSM_TRY(refuse_table(message + strlen(no_table), err));
    if (!tsm_str_starts(tsm_str_of(message), no_column))
        return tsm_statement_fail(s, code, err);
    tsm_buf hint = {0};
    hint_at_column(sql, message + strlen(no_column), &hint);
    tsm_error_set(err, TSM_USAGE, "SQL: %s%s", message, tsm_buf_text(&hint));
    tsm_buf_free(&hint);
    return TSM_USAGE;
}

/* Spaces, comments and semicolons make no statement. */
static tsm_status refuse_more(sqlite3 *connection, const char *rest, tsm_error *err)
{
    sqlite3_stmt *next = NULL;
    int code = sqlite3_prepare_v2(connection, rest, -1, &next, NULL);
    bool more = code != SQLITE_OK || next;
    sqlite3_finalize(next);
    if (code == SQLITE_NOMEM)
        return tsm_fail_memory(err);
    return more ? tsm_fail(err, TSM_USAGE, "SQL: give one statement; WITH names the steps of a longer question")
                : TSM_OK;
}

tsm_status tsm_statement_prepare(tsm_statement *s, const char *sql, tsm_error *err)
{
    const char *rest = "";
    int code = open_connection(s);
    if (code != SQLITE_OK)
        return tsm_statement_fail(s, code, err);
    if (sql && (code = sqlite3_prepare_v2(s->connection, sql, -1, &s->prepared, &rest)) != SQLITE_OK)
        return explain(s, code, sql, err);
    if (!s->prepared)
        return tsm_fail(err, TSM_USAGE, "SQL: the statement is empty");
    TSM_TRY(refuse_more(s->connection, rest, err));
    if (!sqlite3_stmt_readonly(s->prepared) || sqlite3_column_count(s->prepared) == 0)
        return refuse_writing(err);
    if (sqlite3_bind_parameter_count(s->prepared) > 0)
        return tsm_fail(err, TSM_USAGE, "SQL: the statement has a parameter, and nothing gives it a value");
    return TSM_OK;
}

tsm_status tsm_statement_fail(const tsm_statement *s, int code, tsm_error *err)
{
    if (code == SQLITE_NOMEM)
        return tsm_fail_memory(err);
    if (code == SQLITE_INTERRUPT)
        return tsm_fail(err, TSM_STOPPED, "stopped");
    const char *message = sqlite3_errmsg(s->connection);
    if (code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_CANTOPEN)
        return tsm_fail(err, TSM_IO, "SQL: cannot sort in a temporary file: %s", message);
    bool too_large = code == SQLITE_TOOBIG || strcmp(message, "integer overflow") == 0;
    return tsm_fail(err, too_large ? TSM_LIMIT : TSM_USAGE, "SQL: %s", message);
}

void tsm_statement_close(tsm_statement *s)
{
    sqlite3_finalize(s->prepared);
    sqlite3_close(s->connection);
    tsm_dataset_clear(&s->source.dataset);
}
