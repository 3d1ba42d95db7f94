#include "read/sqlite/file.h"

#include "io/stored.h"
#include "io/temporary.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COPY_STEP = 1024 * 1024, HEADER_SIZE = 100 };

struct tsm_db_file {
    sqlite3_vfs vfs;
    char vfs_name[40];
    bool registered;
    tsm_input *input; /* Of a plain file; otherwise the bytes are in `copy`. */
    tsm_stored copy, log;
    uint64_t size;
    uint64_t stated_size; /* By the header, if that is more: SQLite refuses a file that is shorter. */
    char *path;           /* Of a plain file, where it is known. */
    struct stat at_opening, log_at_opening;
    /* Of the first read that failed, on whichever thread. It may be looked at once it is `kept`. */
    tsm_error error;
    atomic_bool error_claimed, error_kept;
};

typedef struct {
    sqlite3_file base;
    tsm_db_file *file;
    bool is_log;
} handle;

static int handle_read(sqlite3_file *base, void *buffer, int size, sqlite3_int64 offset)
{
    const handle *h = (const handle *)base;
    tsm_db_file *file = h->file;
    size_t got;
    tsm_error err;
    tsm_status status = h->is_log || !file->input
                            ? tsm_stored_read_at(h->is_log ? &file->log : &file->copy, offset, buffer, size, &got, &err)
                            : tsm_input_read_at(file->input, offset, buffer, size, &got, &err);
    if (status != TSM_OK) {
        if (!atomic_exchange(&file->error_claimed, true)) {
            file->error = err;
            file->error_kept = true;
        }
        return SQLITE_IOERR_READ;
    }
    memset((char *)buffer + got, 0, size - got);
    /* SQLite would take the rest of a page that is cut short for zeros, and those for values. */
    return got == (size_t)size ? SQLITE_OK : h->is_log ? SQLITE_IOERR_SHORT_READ : SQLITE_CORRUPT;
}

static int handle_size(sqlite3_file *base, sqlite3_int64 *size)
{
    const handle *h = (const handle *)base;
    *size = (sqlite3_int64)(h->is_log ? h->file->log.size : h->file->stated_size);
    return SQLITE_OK;
}

static int refuse_write(sqlite3_file *base, const void *buffer, int size, sqlite3_int64 offset)
{
    (void)base, (void)buffer, (void)size, (void)offset;
    return SQLITE_READONLY;
}

static int refuse_truncate(sqlite3_file *base, sqlite3_int64 size)
{
    (void)base, (void)size;
    return SQLITE_READONLY;
}

static int do_nothing(sqlite3_file *base)
{
    (void)base;
    return 0;
}

static int do_nothing_with(sqlite3_file *base, int level)
{
    (void)level;
    return do_nothing(base);
}

static int deny_lock_is_held(sqlite3_file *base, int *held)
{
    *held = 0;
    return do_nothing(base);
}

static int refuse_control(sqlite3_file *base, int operation, void *argument)
{
    (void)base, (void)operation, (void)argument;
    return SQLITE_NOTFOUND;
}

static const sqlite3_io_methods methods = {.iVersion = 1,
                                           .xClose = do_nothing,
                                           .xRead = handle_read,
                                           .xWrite = refuse_write,
                                           .xTruncate = refuse_truncate,
                                           .xSync = do_nothing_with,
                                           .xFileSize = handle_size,
                                           .xLock = do_nothing_with,
                                           .xUnlock = do_nothing_with,
                                           .xCheckReservedLock = deny_lock_is_held,
                                           .xFileControl = refuse_control,
                                           .xSectorSize = do_nothing,
                                           .xDeviceCharacteristics = do_nothing};

static int vfs_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *base, int flags, int *granted)
{
    (void)name;
    base->pMethods = NULL;
    if (!(flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)))
        return SQLITE_CANTOPEN;
    *(handle *)base = (handle){{&methods}, vfs->pAppData, (flags & SQLITE_OPEN_WAL) != 0};
    if (granted)
        *granted = SQLITE_OPEN_READONLY;
    return SQLITE_OK;
}

static int vfs_delete(sqlite3_vfs *vfs, const char *name, int sync)
{
    (void)vfs, (void)name, (void)sync;
    return SQLITE_READONLY;
}

static int vfs_access(sqlite3_vfs *vfs, const char *name, int flags, int *result)
{
    const tsm_db_file *file = vfs->pAppData;
    *result = flags == SQLITE_ACCESS_EXISTS && file->log.size > 0 && tsm_str_ends(tsm_str_of(name), "-wal");
    return SQLITE_OK;
}

static int vfs_full_path(sqlite3_vfs *vfs, const char *name, int room, char *out)
{
    (void)vfs;
    snprintf(out, room, "%s", name);
    return SQLITE_OK;
}

static int vfs_sleep(sqlite3_vfs *vfs, int microseconds)
{
    (void)vfs;
    return microseconds;
}

static tsm_status register_vfs(tsm_db_file *file, tsm_error *err)
{
    snprintf(file->vfs_name, sizeof file->vfs_name, "tracesum-%p", (void *)file);
    file->vfs = (sqlite3_vfs){.iVersion = 1,
                              .szOsFile = sizeof(handle),
                              .mxPathname = 64,
                              .zName = file->vfs_name,
                              .pAppData = file,
                              .xOpen = vfs_open,
                              .xDelete = vfs_delete,
                              .xAccess = vfs_access,
                              .xFullPathname = vfs_full_path,
                              .xSleep = vfs_sleep};
    file->registered = sqlite3_vfs_register(&file->vfs, 0) == SQLITE_OK;
    return file->registered ? TSM_OK : tsm_fail_memory(err);
}

static tsm_status fail_to_copy(tsm_error *err)
{
    int cause = errno;
    return tsm_fail_errno(err, cause, "a compressed or piped database must be copied to %s (set TMPDIR), which failed",
                          tsm_temporary_folder());
}

static tsm_status copy_through(tsm_db_file *file, const tsm_pass *pass, char *buffer, tsm_error *err)
{
    for (size_t got = COPY_STEP; got == COPY_STEP; file->copy.size += got) {
        TSM_TRY(tsm_input_read(pass->input, buffer, COPY_STEP, &got, err));
        for (size_t done = 0; done < got;) {
            ssize_t count = write(file->copy.fd, buffer + done, got - done);
            if (count < 0 && errno != EINTR)
                return fail_to_copy(err);
            done += (size_t)TSM_MAX(count, 0);
        }
        TSM_TRY(tsm_emitter_flush(pass->emitter, err));
    }
    file->size = file->copy.size;
    return TSM_OK;
}

static tsm_status make_copy(tsm_db_file *file, const tsm_pass *pass, tsm_error *err)
{
    if (pass->last_pass)
        tsm_input_forgo_rewind(pass->input);
    if ((file->copy.fd = tsm_open_nameless_file()) < 0)
        return fail_to_copy(err);
    char *buffer = malloc(COPY_STEP);
    tsm_status status = buffer ? copy_through(file, pass, buffer, err) : tsm_fail_memory(err);
    free(buffer);
    return status;
}

/* Opens the file whose name is the database's and `suffix`. False if it is absent or empty. */
static bool open_neighbour(const tsm_db_file *file, const char *suffix, tsm_stored *stored, struct stat *info,
                           tsm_trace *trace)
{
    tsm_buf path = {0};
    tsm_error err;
    tsm_buf_printf(&path, "%s%s", file->path, suffix);
    bool there = stat(tsm_buf_text(&path), info) == 0 && S_ISREG(info->st_mode) && info->st_size > 0;
    if (there && tsm_stored_open(stored, path.data, &err) != TSM_OK) {
        tsm_problems_say(&trace->problems, TSM_LOST, "rows may be missing: the %s file beside it: %s", suffix,
                         err.message);
        there = false;
    }
    trace->failed |= path.failed;
    tsm_buf_free(&path);
    return there && stored->is_file;
}

/* A journal whose first byte is not 0 holds the old pages of a transaction that never ended. */
static void check_journal(const tsm_db_file *file, tsm_trace *trace)
{
    tsm_stored journal = {.fd = -1, .copy_fd = -1};
    tsm_error err;
    struct stat info;
    char first = 0;
    size_t got;
    if (open_neighbour(file, "-journal", &journal, &info, trace) &&
        tsm_stored_read_at(&journal, 0, &first, 1, &got, &err) == TSM_OK && first != 0)
        tsm_problems_say(&trace->problems, TSM_LOST,
                         "the -journal file beside it shows an unfinished write, so its last rows may be incomplete");
    tsm_stored_close(&journal);
}

/* A log lies beside the file itself, not beside a link to it. */
static void find_neighbours(tsm_db_file *file, tsm_trace *trace)
{
    const char *name = tsm_input_is_file(file->input, trace->path) ? trace->path : "/dev/stdin";
    if (!tsm_input_is_file(file->input, name) || stat(name, &file->at_opening) != 0)
        return;
    if (!(file->path = realpath(name, NULL))) {
        trace->failed |= errno == ENOMEM;
        return;
    }
    (void)open_neighbour(file, "-wal", &file->log, &file->log_at_opening, trace);
    check_journal(file, trace);
}

static uint32_t big_endian(const uint8_t *at)
{
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static tsm_status check_header(tsm_db_file *file, const uint8_t *header, tsm_trace *trace, tsm_error *err)
{
    if (file->size < HEADER_SIZE)
        return tsm_fail(err, TSM_TRUNCATED, "the database is cut off at byte %" PRIu64 ", in its header", file->size);
    uint64_t page_size = header[16] << 8 | header[17] << 16; /* 1 stands for 65,536. */
    bool states_size = big_endian(header + 24) == big_endian(header + 92);
    file->stated_size = TSM_MAX(file->size, states_size ? page_size * big_endian(header + 28) : 0);
    /* While a log is being copied back, it holds the pages that the file lacks. */
    trace->cut_off = file->stated_size > file->size && file->log.size == 0;
    if (trace->cut_off)
        tsm_problems_say(&trace->problems, TSM_LOST,
                         "the database is cut off at byte %" PRIu64 " of %" PRIu64 ", so rows are missing", file->size,
                         file->stated_size);
    bool keeps_log = header[19] == 2;
    if (keeps_log && !file->path)
        tsm_problems_say(&trace->problems, TSM_REPAIRED,
                         "the database is in WAL mode: any rows still in its -wal file are read only if you name the "
                         "uncompressed database itself");
    return TSM_OK;
}

static tsm_status set_up(tsm_db_file *file, const tsm_pass *pass, tsm_error *err)
{
    if (tsm_input_is_plain_file(pass->input, &file->size)) {
        file->input = pass->input;
        find_neighbours(file, pass->trace);
    } else {
        TSM_TRY(make_copy(file, pass, err));
    }
    TSM_TRY(check_header(file, (const uint8_t *)tsm_input_head(pass->input).data, pass->trace, err));
    return register_vfs(file, err);
}

tsm_status tsm_db_file_open(const tsm_pass *pass, tsm_db_file **out, tsm_error *err)
{
    tsm_db_file *file = calloc(1, sizeof *file);
    if (!file)
        return tsm_fail_memory(err);
    file->copy = (tsm_stored){.fd = -1, .copy_fd = -1, .is_file = true};
    file->log = (tsm_stored){.fd = -1, .copy_fd = -1, .is_file = true};
    tsm_status status = set_up(file, pass, err);
    if (status == TSM_OK)
        *out = file;
    else
        tsm_db_file_close(file);
    return status;
}

int tsm_db_file_connect(tsm_db_file *file, sqlite3 **connection)
{
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_PRIVATECACHE;
    int code = sqlite3_open_v2("trace", connection, flags, file->vfs_name);
    if (code == SQLITE_OK)
        code = sqlite3_db_config(*connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    /* In this mode the index of a log is kept in memory, not in a -shm file. No real lock is taken. */
    return code == SQLITE_OK ? sqlite3_exec(*connection, "PRAGMA locking_mode = EXCLUSIVE", NULL, NULL, NULL) : code;
}

const tsm_error *tsm_db_file_error(const tsm_db_file *file)
{
    return file->error_kept ? &file->error : NULL;
}

uint64_t tsm_db_file_size(const tsm_db_file *file)
{
    return file->size;
}

static bool was_written(const struct stat *then, const struct stat *now)
{
    return now->st_ino == then->st_ino &&
           (now->st_size != then->st_size || now->st_mtim.tv_sec != then->st_mtim.tv_sec ||
            now->st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

/* No lock of ours stops a writer from starting its log again, over the pages that are being read from it. */
bool tsm_db_file_changed(const tsm_db_file *file)
{
    struct stat now;
    return (file->path && stat(file->path, &now) == 0 && was_written(&file->at_opening, &now)) ||
           (file->log.size > 0 && fstat(file->log.fd, &now) == 0 && was_written(&file->log_at_opening, &now));
}

void tsm_db_file_close(tsm_db_file *file)
{
    if (!file)
        return;
    if (file->registered)
        sqlite3_vfs_unregister(&file->vfs);
    tsm_stored_close(&file->copy);
    tsm_stored_close(&file->log);
    free(file->path);
    free(file);
}
