#include "io/spool.h"

#include "base/macros.h"
#include "io/temporary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE_BYTES = 4096, CACHED_PAGES = 1024 };

/* Page n can only be at place n % CACHED_PAGES, and the file is made when a changed page first has to make way. */
struct tsm_spool_cache {
    int fd;
    uint64_t file_pages;
    uint64_t held[CACHED_PAGES]; /* The page's number plus 1; 0 while the place is unused. */
    bool changed[CACHED_PAGES];
    char pages[CACHED_PAGES][PAGE_BYTES];
};

/* Where nothing can be written, as in a read-only container, using more memory is better than giving no answer. */
static int open_backing_file(void)
{
    int fd = tsm_open_nameless_file();
#ifdef MFD_CLOEXEC
    if (fd < 0)
        fd = memfd_create("tracesum", MFD_CLOEXEC);
#endif
    return fd;
}

/* Gives an errno value, or 0. */
static int move_page(tsm_spool_cache *cache, size_t place, uint64_t page, bool saving)
{
    for (size_t done = 0; done < PAGE_BYTES;) {
        char *bytes = cache->pages[place] + done;
        off_t offset = (off_t)(page * PAGE_BYTES + done);
        ssize_t moved = saving ? pwrite(cache->fd, bytes, PAGE_BYTES - done, offset)
                               : pread(cache->fd, bytes, PAGE_BYTES - done, offset);
        if (moved > 0)
            done += (size_t)moved;
        else if (moved == 0 || errno != EINTR)
            return moved == 0 ? EIO : errno;
    }
    return 0;
}

static int save_page(tsm_spool_cache *cache, size_t place)
{
    if (cache->fd < 0 && (cache->fd = open_backing_file()) < 0)
        return errno;
    cache->changed[place] = false;
    cache->file_pages = TSM_MAX(cache->file_pages, cache->held[place]);
    return move_page(cache, place, cache->held[place] - 1, true);
}

static int load_page(tsm_spool_cache *cache, size_t place, uint64_t page)
{
    int failure = cache->changed[place] ? save_page(cache, place) : 0;
    if (failure)
        return failure;
    cache->held[place] = page + 1;
    if (page < cache->file_pages)
        return move_page(cache, place, page, false);
    memset(cache->pages[place], 0, PAGE_BYTES);
    return 0;
}

static bool make_cache(tsm_spool *spool)
{
    /* Not calloc: the pages that a small spool never uses are never touched. */
    spool->cache = malloc(sizeof *spool->cache);
    if (!spool->cache) {
        spool->failure = ENOMEM;
        return false;
    }
    memset(spool->cache, 0, offsetof(tsm_spool_cache, pages));
    spool->cache->fd = -1;
    return true;
}

/* The byte at `offset` and the rest of its page, or NULL on failure. */
static char *locate(tsm_spool *spool, uint64_t offset, bool to_change)
{
    if (spool->failure || (!spool->cache && !make_cache(spool)))
        return NULL;
    tsm_spool_cache *cache = spool->cache;
    uint64_t page = offset / PAGE_BYTES;
    size_t place = page % CACHED_PAGES;
    if (cache->held[place] != page + 1 && (spool->failure = load_page(cache, place, page)) != 0)
        return NULL;
    cache->changed[place] |= to_change;
    return cache->pages[place] + offset % PAGE_BYTES;
}

void tsm_spool_write(tsm_spool *spool, uint64_t offset, const void *bytes, size_t size)
{
    spool->size = TSM_MAX(spool->size, offset + size);
    for (size_t done = 0, part; done < size; done += part) {
        char *to = locate(spool, offset + done, true);
        if (!to)
            return;
        part = TSM_MIN(size - done, PAGE_BYTES - (offset + done) % PAGE_BYTES);
        memcpy(to, (const char *)bytes + done, part);
    }
}

void tsm_spool_read(tsm_spool *spool, uint64_t offset, void *bytes, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        const char *from = locate(spool, offset + done, false);
        if (!from) {
            memset(bytes, 0, size);
            return;
        }
        part = TSM_MIN(size - done, PAGE_BYTES - (offset + done) % PAGE_BYTES);
        memcpy((char *)bytes + done, from, part);
    }
}

tsm_status tsm_spool_check(const tsm_spool *spool, tsm_error *err)
{
    if (spool->failure == ENOMEM)
        return tsm_fail_memory(err);
    if (spool->failure)
        return tsm_fail_errno(err, spool->failure, "cannot keep a temporary file in %s (set TMPDIR)",
                              tsm_temporary_folder());
    return TSM_OK;
}

void tsm_spool_free(tsm_spool *spool)
{
    if (spool->cache && spool->cache->fd >= 0)
        close(spool->cache->fd);
    free(spool->cache);
    *spool = (tsm_spool){0};
}
