#include "regions/owned_folder.h"

#include "regions/small_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xxhash.h>

#define LEDGER ".tracesum-written"
#define LEDGER_HEADING "# tracesum replaces a file here only if it still has a hash listed for it below.\n"

typedef enum { ABSENT, SAME, OURS, FOREIGN } standing;

static uint64_t hash_of(tsm_str text)
{
    return XXH64(text.data, text.size, 0);
}

tsm_owned_file tsm_owned_file_of(const char *name, tsm_str text)
{
    return (tsm_owned_file){text, hash_of(text), name};
}

/* Borrowed until the next call. If memory runs out it is empty, and so names no file. */
static const char *path_of(tsm_owned_folder *folder, const char *name)
{
    folder->path.size = 0;
    tsm_buf_printf(&folder->path, "%s/%s", folder->root, name);
    return tsm_buf_text(&folder->path);
}

static bool is_ledger(tsm_str head)
{
    return tsm_str_starts(head, LEDGER_HEADING);
}

tsm_status tsm_owned_folder_open(tsm_owned_folder *folder, const char *root, tsm_error *err)
{
    *folder = (tsm_owned_folder){.root = root};
    tsm_staging_open(&folder->staging);
    const char *path = path_of(folder, LEDGER);
    struct stat about;
    if (folder->path.failed)
        return tsm_fail_memory(err);
    if (lstat(path, &about) != 0) {
        tsm_buf_add_text(&folder->ledger, LEDGER_HEADING);
        return errno == ENOENT ? TSM_OK : tsm_fail_errno(err, errno, "%s", root);
    }
    if (!S_ISREG(about.st_mode))
        return tsm_fail(err, TSM_IO, "%s: it is not a plain file", path);
    if (tsm_read_small_file(path, is_ledger, "tracesum's list of the files it wrote", &folder->ledger, err) != TSM_OK) {
        tsm_error_wrap(err, "%s", path);
        return err->status;
    }
    tsm_str rest = tsm_str_of(tsm_buf_text(&folder->ledger));
    for (tsm_str line, hash; tsm_str_split(&rest, '\n', &line);) {
        if (tsm_str_split(&line, ' ', &hash) && hash.size == 16 && line.size > 0 &&
            !tsm_map_put(&folder->written, hash_of(line), strtoull(hash.data, NULL, 16), 0))
            return tsm_fail_memory(err);
    }
    return folder->ledger.failed ? tsm_fail_memory(err) : TSM_OK;
}

static bool was_written(const tsm_owned_folder *folder, const char *name, uint64_t hash)
{
    return tsm_map_get(&folder->written, hash_of(tsm_str_of(name)), hash) != TSM_ABSENT;
}

/* The stored bytes, so that a compressed file is not taken for its content. */
static bool read_existing(tsm_owned_folder *folder, const char *path, size_t size)
{
    folder->existing.size = 0;
    char *room = tsm_buf_room(&folder->existing, size);
    FILE *file = room ? fopen(path, "rbe") : NULL;
    if (!file) {
        folder->existing.failed |= errno == ENOMEM;
        return false;
    }
    folder->existing.size = fread(room, 1, size, file);
    (void)fclose(file);
    return folder->existing.size == size;
}

static standing standing_of(tsm_owned_folder *folder, const tsm_owned_file *file)
{
    enum { LARGEST_WRITTEN = 1 << 30 };
    const char *path = path_of(folder, file->name);
    struct stat about;
    if (lstat(path, &about) != 0)
        return errno == ENOENT ? ABSENT : FOREIGN;
    bool is_link = S_ISLNK(about.st_mode);
    if ((is_link && stat(path, &about) != 0) || !S_ISREG(about.st_mode) || about.st_size > LARGEST_WRITTEN ||
        !read_existing(folder, path, (size_t)about.st_size))
        return FOREIGN;
    tsm_str existing = tsm_buf_str(&folder->existing);
    if (tsm_str_equal(existing, file->text))
        return SAME;
    bool is_protected = !(about.st_mode & 0222);
    return !is_link && !is_protected && was_written(folder, file->name, hash_of(existing)) ? OURS : FOREIGN;
}

static tsm_status check_memory(const tsm_owned_folder *folder, tsm_error *err)
{
    return folder->ledger.failed || folder->path.failed || folder->existing.failed ? tsm_fail_memory(err) : TSM_OK;
}

tsm_status tsm_owned_folder_add(tsm_owned_folder *folder, const tsm_owned_file *file, const char **twin, tsm_error *err)
{
    standing found = standing_of(folder, file);
    const char *path = path_of(folder, file->name);
    TSM_TRY(check_memory(folder, err));
    if (found == SAME)
        return TSM_OK;
    if (found == FOREIGN)
        return tsm_fail(err, TSM_IO,
                        "%s: something that tracesum did not write, or that has changed since, is in the way; move it "
                        "or choose another --out-dir",
                        path);
    if (!was_written(folder, file->name, file->hash))
        tsm_buf_printf(&folder->ledger, "%016" PRIx64 " %s\n", file->hash, file->name);
    return tsm_staging_add(&folder->staging, path, file->text, twin, err);
}

bool tsm_owned_folder_is_stale(tsm_owned_folder *folder, const tsm_owned_file *file)
{
    return folder->written.count > 0 && standing_of(folder, file) == OURS;
}

/* The ledger is staged last, and so is in place before any file that it lists. */
tsm_status tsm_owned_folder_commit(tsm_owned_folder *folder, tsm_error *err)
{
    const char *path = path_of(folder, LEDGER);
    TSM_TRY(check_memory(folder, err));
    TSM_TRY(tsm_staging_add(&folder->staging, path, tsm_buf_str(&folder->ledger), NULL, err));
    return tsm_staging_commit(&folder->staging, err);
}

void tsm_owned_folder_close(tsm_owned_folder *folder)
{
    tsm_buf_free(&folder->ledger);
    tsm_buf_free(&folder->path);
    tsm_buf_free(&folder->existing);
    tsm_map_free(&folder->written);
    tsm_staging_close(&folder->staging);
}
