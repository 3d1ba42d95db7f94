#include "sql/export.h"

#include "io/temporary.h"
#include "model/export_format.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

enum { COPY_SIZE = 1 << 20 };

#define CANNOT_BUILD "cannot build the database in %s (TMPDIR)"

static tsm_status check(const tsm_export *e, int code, tsm_error *err)
{
    if (code == SQLITE_OK)
        return TSM_OK;
    if (code == SQLITE_NOMEM)
        return tsm_fail_memory(err);
    if (code == SQLITE_INTERRUPT)
        return tsm_fail(err, TSM_STOPPED, "stopped");
    int cause = code == SQLITE_FULL ? ENOSPC : 0;
    if (code == SQLITE_IOERR) /* sqlite3_system_errno misses a failure in COMMIT. */
        sqlite3_file_control(e->connection, "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
    if (cause != 0)
        return tsm_fail_errno(err, cause, CANNOT_BUILD, tsm_temporary_folder());
    return tsm_fail(err, TSM_IO, CANNOT_BUILD ": %s", tsm_temporary_folder(), sqlite3_errstr(code));
}

/* SQLite opens only what has a name, so the file has one until then, and Ctrl-C must wait. */
static tsm_status open_nameless(tsm_export *e, tsm_error *err)
{
    tsm_buf name = {0};
    tsm_buf_printf(&name, "%s%s/tracesum-XXXXXX", *tsm_temporary_folder() == '/' ? "" : "./", tsm_temporary_folder());
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    tsm_status status;
    if (!*tsm_buf_text(&name)) {
        status = tsm_fail_memory(err);
    } else if ((e->fd = mkostemp(name.data, O_CLOEXEC)) < 0) {
        status = tsm_fail_errno(err, errno, CANNOT_BUILD, tsm_temporary_folder());
    } else {
        status = check(
            e, sqlite3_open_v2(name.data, &e->connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, "unix-none"),
            err);
        unlink(name.data);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    tsm_buf_free(&name);
    return status;
}

tsm_status tsm_export_open(tsm_export *e, tsm_error *err)
{
    *e = (tsm_export){.fd = -1};
    TSM_TRY(open_nameless(e, err));
    TSM_TRY(check(e, tsm_sql_offer(e->connection, &e->source), err));
    tsm_buf sql = {0};
    tsm_buf_printf(&sql,
                   "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;"
                   "PRAGMA application_id = %d; PRAGMA user_version = %d;",
                   TSM_EXPORT_APPLICATION_ID, TSM_EXPORT_VERSION);
    for (const tsm_sql_table *table = tsm_sql_tables; table < tsm_sql_tables + TSM_SQL_TABLE_COUNT; table++) {
        tsm_sql_declare(table, &sql);
        e->source.needs |= table->needs;
        for (size_t i = 0; i < table->column_count; i++)
            e->source.needs |= table->columns[i].needs;
    }
    return check(e, tsm_sql_run(e->connection, &sql), err);
}

tsm_status tsm_export_drain(tsm_export *e, tsm_error *err)
{
    tsm_buf sql = {0};
    for (size_t i = 0; i < TSM_SQL_TABLE_COUNT; i++)
        tsm_buf_printf(&sql, "INSERT INTO %s SELECT * FROM dataset_%s;", tsm_sql_tables[i].name,
                       tsm_sql_tables[i].name);
    int code = tsm_sql_run(e->connection, &sql);
    tsm_dataset_clear(&e->source.dataset);
    return check(e, code, err);
}

tsm_status tsm_export_finish(tsm_export *e, tsm_packer *packer, tsm_error *err)
{
    TSM_TRY(check(e, sqlite3_exec(e->connection, "COMMIT", NULL, NULL, NULL), err));
    tsm_buf piece = {0};
    tsm_status status = tsm_buf_room(&piece, COPY_SIZE) ? TSM_OK : tsm_fail_memory(err);
    for (ssize_t got; status == TSM_OK && (got = read(e->fd, piece.data, COPY_SIZE)) != 0;) {
        piece.size = got > 0 ? (size_t)got : 0;
        if (got > 0)
            status = tsm_packer_drain(packer, &piece, err);
        else if (errno != EINTR)
            status = tsm_fail_errno(err, errno, CANNOT_BUILD, tsm_temporary_folder());
    }
    tsm_buf_free(&piece);
    return status;
}

void tsm_export_close(tsm_export *e)
{
    sqlite3_close(e->connection);
    if (e->fd >= 0)
        close(e->fd);
    tsm_dataset_clear(&e->source.dataset);
}
