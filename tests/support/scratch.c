/* scratch.c: the files and texts that last as long as a test program. */
#include "support/support.h"

#include "base/arena.h"

#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum { LARGEST_COLLECTED = 16 * 1024, MOST_COLLECTED_A_NAME = 24 };

static tsm_arena kept;
static const char *folder;

tsm_str tsm_test_keep(tsm_buf *buf)
{
    tsm_str copy = tsm_arena_copy(&kept, tsm_buf_str(buf));
    if (buf->failed || !copy.data)
        abort();
    tsm_buf_free(buf);
    return copy;
}

const char *tsm_test_printf(const char *format, ...)
{
    tsm_buf text = {0};
    va_list args;
    va_start(args, format);
    int size = vasprintf(&text.data, format, args);
    va_end(args);
    if (size < 0)
        abort();
    text.size = (size_t)size;
    return tsm_test_keep(&text).data;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *tsm_test_path(const char *name)
{
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        folder = mkdtemp((char *)tsm_test_printf("%s/tracesum-test-XXXXXX", parent ? parent : "/tmp"));
        assert_non_null(folder);
        atexit(remove_folder);
    }
    return tsm_test_printf("%s/%s", folder, name);
}

static void write_file(const char *path, tsm_str content)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(content.data, 1, content.size, file), content.size);
    assert_int_equal(fclose(file), 0);
}

/* For scripts/collect-fixtures. A loop over damaged copies writes one name many times, and only its first few count. */
static void collect(const char *name, tsm_str content)
{
    static uint8_t times_written[1 << 12];
    const char *collection = getenv("TSM_TEST_COLLECT");
    if (!collection || content.size > LARGEST_COLLECTED)
        return;
    uint8_t *times = &times_written[XXH3_64bits(name, strlen(name)) % TSM_COUNT(times_written)];
    if (*times < MOST_COLLECTED_A_NAME) {
        ++*times;
        write_file(tsm_test_printf("%s/%016" PRIx64, collection, XXH3_64bits(content.data, content.size)), content);
    }
}

const char *tsm_test_write(const char *name, tsm_str content)
{
    const char *path = tsm_test_path(name);
    write_file(path, content);
    collect(name, content);
    return path;
}

const char *tsm_test_json(const char *name, const char *text)
{
    char *copy = (char *)tsm_test_printf("%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    return tsm_test_file(name, copy);
}

tsm_str tsm_test_read(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        fail_msg("cannot open %s", path);
        return TSM_STR("");
    }
    tsm_buf content = {0};
    char piece[16384];
    for (size_t got; (got = fread(piece, 1, sizeof piece, file)) > 0;)
        tsm_buf_add(&content, (tsm_str){piece, got});
    fclose(file);
    return tsm_test_keep(&content);
}
