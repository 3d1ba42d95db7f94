/* The profilers' databases and our own export. A changed byte of a real database seldom gets past SQLite, so any other
 * input is a text that is made into a sound one:
 *     @TABLE id* start end    begins a table; a * marks its INTEGER PRIMARY KEY
 *     1,,2.5,name,'7,#blob    adds a row; an empty cell is NULL
 *     !1                      marks it as an export of that version */
#include "support/command.h"
#include "support/target.h"

#include "base/number.h"
#include "io/temporary.h"
#include "model/export_format.h"
#include "read/sqlite/sqlite.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <unistd.h>

static void run(sqlite3 *db, char *sql)
{
    sqlite3_exec(db, sql, NULL, NULL, NULL);
    sqlite3_free(sql);
}

/* Gives the statement that adds a row, or NULL. */
static sqlite3_stmt *create_table(sqlite3 *db, tsm_str line)
{
    tsm_buf columns = {0}, cells = {0};
    tsm_str table, word;
    tsm_str_split(&line, ' ', &table);
    while (tsm_str_split(&line, ' ', &word)) {
        bool is_key = tsm_str_ends(word, "*");
        char *column =
            sqlite3_mprintf("\"%.*w\"%s", (int)word.size - is_key, word.data, is_key ? " INTEGER PRIMARY KEY" : "");
        tsm_buf_printf(&columns, "%s%s", cells.size > 0 ? "," : "", column);
        tsm_buf_add_text(&cells, cells.size > 0 ? ",?" : "?");
        sqlite3_free(column);
    }
    run(db, sqlite3_mprintf("CREATE TABLE \"%.*w\" (%s)", TSM_STR_ARG(table), tsm_buf_text(&columns)));
    char *sql = sqlite3_mprintf("INSERT INTO \"%.*w\" VALUES (%s)", TSM_STR_ARG(table), tsm_buf_text(&cells));
    sqlite3_stmt *insert = NULL;
    sqlite3_prepare_v2(db, sql, -1, &insert, NULL);
    sqlite3_free(sql);
    tsm_buf_free(&columns);
    tsm_buf_free(&cells);
    return insert;
}

static void bind_cell(sqlite3_stmt *insert, int column, tsm_str cell)
{
    int64_t integer;
    double real;
    int marks = tsm_str_starts(cell, "'") || tsm_str_starts(cell, "#");
    if (tsm_parse_int(cell, &integer))
        sqlite3_bind_int64(insert, column, integer);
    else if (tsm_parse_real(cell, &real))
        sqlite3_bind_double(insert, column, real);
    else if (tsm_str_starts(cell, "#"))
        sqlite3_bind_blob(insert, column, cell.data + 1, (int)cell.size - 1, SQLITE_STATIC);
    else if (cell.size > 0)
        sqlite3_bind_text(insert, column, cell.data + marks, (int)cell.size - marks, SQLITE_STATIC);
}

static void add_row(sqlite3_stmt *insert, tsm_str line)
{
    tsm_str cell;
    for (int column = 1; tsm_str_split(&line, ',', &cell); column++)
        bind_cell(insert, column, cell);
    sqlite3_step(insert);
    sqlite3_reset(insert);
    sqlite3_clear_bindings(insert);
}

static void fill(sqlite3 *db, tsm_str text)
{
    sqlite3_stmt *insert = NULL;
    int64_t version;
    run(db, sqlite3_mprintf("PRAGMA page_size = 512; PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; BEGIN"));
    for (tsm_str line; tsm_str_split(&text, '\n', &line);) {
        if (tsm_str_starts(line, "@")) {
            sqlite3_finalize(insert);
            insert = create_table(db, tsm_str_skip(line, 1));
        } else if (tsm_str_starts(line, "!") && tsm_parse_int(tsm_str_skip(line, 1), &version)) {
            run(db, sqlite3_mprintf("PRAGMA application_id = %d; PRAGMA user_version = %lld", TSM_EXPORT_APPLICATION_ID,
                                    (long long)version));
        } else if (insert && line.size > 0) {
            add_row(insert, line);
        }
    }
    sqlite3_finalize(insert);
    run(db, sqlite3_mprintf("COMMIT"));
}

static void make_database(tsm_str bytes, tsm_buf *file)
{
    if (bytes.size == 0 || tsm_sqlite_sniff(bytes)) {
        tsm_buf_add(file, bytes);
        return;
    }
    sqlite3 *db;
    char *path = sqlite3_mprintf("%s/tracesum-XXXXXX", tsm_temporary_folder());
    if (!path || close(mkstemp(path)) != 0 ||
        sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE, "unix-none") != SQLITE_OK)
        abort();
    fill(db, bytes);
    sqlite3_close(db);
    tsm_fuzz_read_file(path, file);
    unlink(path);
    sqlite3_free(path);
}

const tsm_fuzz_target tsm_target = {
    .commands =
        (const char *const[]){
            ("query 'SELECT s.name, s.depth, s.text, a.value, l.name, t.track FROM spans s LEFT JOIN args a ON "
             "a.span_id "
             "= s.id LEFT JOIN launches l USING (launch_id) JOIN tracks t ON t.id = s.track_id ORDER BY s.name' {}"),
            "convert {} -o {out}/trace.sqlite",
            "spans --links --format csv {}",
            "workers --format csv {}",
            NULL,
        },
    .reader = "sqlite",
    .wrap = make_database,
};
