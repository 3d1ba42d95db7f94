#include "io/stored.h"

#include "base/macros.h"
#include "io/temporary.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { PIPE_CAPACITY = 1024 * 1024, HASHED_END_SIZE = 1024 };

static int open_for_reading(const char *path)
{
    /* Opening /dev/stdin by name fails if it is a socket, and loses the offset if it is a file. */
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0)
        return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    int fd;
    do
        fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    while (fd < 0 && errno == EINTR);
    return fd;
}

/* The file is known to have had these bytes. */
static tsm_status read_exactly(int fd, uint64_t offset, char *buffer, size_t size, tsm_error *err)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(fd, buffer + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            return tsm_fail(err, TSM_IO, "the file shrank while it was being read: byte %" PRIu64 " is gone",
                            offset + done);
        else if (errno != EINTR)
            return tsm_fail_errno(err, errno, "cannot read at byte %" PRIu64, offset + done);
    }
    return TSM_OK;
}

static tsm_status hash_ends(const tsm_stored *stored, uint64_t *hash, tsm_error *err)
{
    char ends[2 * HASHED_END_SIZE];
    size_t size = (size_t)TSM_MIN(stored->size, HASHED_END_SIZE);
    TSM_TRY(read_exactly(stored->fd, stored->start, ends, size, err));
    TSM_TRY(read_exactly(stored->fd, stored->start + stored->size - size, ends + size, size, err));
    *hash = XXH3_64bits(ends, 2 * size);
    return TSM_OK;
}

tsm_status tsm_stored_open(tsm_stored *stored, const char *path, tsm_error *err)
{
    struct stat info;
    *stored = (tsm_stored){.fd = open_for_reading(path), .copy_fd = -1};
    if (stored->fd < 0 || fstat(stored->fd, &info) != 0)
        return tsm_fail_errno(err, errno, "cannot open");
    if (S_ISDIR(info.st_mode))
        return tsm_fail_errno(err, EISDIR, "cannot open");
    if (S_ISREG(info.st_mode)) {
        stored->device = info.st_dev;
        stored->inode = info.st_ino;
    }
    /* Some virtual files claim a size of 0 and still have content. */
    off_t start = S_ISREG(info.st_mode) && info.st_size > 0 ? lseek(stored->fd, 0, SEEK_CUR) : -1;
    stored->is_file = start >= 0;
    stored->copying = !stored->is_file;
    if (stored->is_file) {
        stored->start = (uint64_t)start;
        stored->size = start < info.st_size ? (uint64_t)(info.st_size - start) : 0;
    }
#ifdef F_SETPIPE_SZ
    if (S_ISFIFO(info.st_mode)) /* Only for speed: the writer can run further ahead. */
        (void)fcntl(stored->fd, F_SETPIPE_SZ, PIPE_CAPACITY);
#endif
    return stored->is_file ? hash_ends(stored, &stored->ends_hash, err) : TSM_OK;
}

/* A profiler that is run again truncates its file and may write past the old size before we next read. The time of
 * change would not tell that from growth. */
tsm_status tsm_stored_check_unchanged(const tsm_stored *stored, tsm_error *err)
{
    uint64_t hash = stored->ends_hash;
    if (stored->is_file)
        TSM_TRY(hash_ends(stored, &hash, err));
    return hash == stored->ends_hash ? TSM_OK : tsm_fail(err, TSM_IO, "the file was rewritten while it was being read");
}

static void note_reached(tsm_stored *stored, uint64_t offset)
{
    uint64_t known = atomic_load_explicit(&stored->reached, memory_order_relaxed);
    while (known < offset && !atomic_compare_exchange_weak(&stored->reached, &known, offset)) {
    }
}

tsm_status tsm_stored_read_at(tsm_stored *stored, uint64_t offset, void *buffer, size_t capacity, size_t *got,
                              tsm_error *err)
{
    assert(stored->is_file);
    *got = 0;
    if (offset >= stored->size)
        return TSM_OK;
    size_t size = (size_t)TSM_MIN(capacity, stored->size - offset);
    TSM_TRY(read_exactly(stored->fd, stored->start + offset, buffer, size, err));
    note_reached(stored, offset + size);
    *got = size;
    return TSM_OK;
}

static void drop_copy(tsm_stored *stored)
{
    if (stored->copy_fd >= 0)
        close(stored->copy_fd);
    stored->copy_fd = -1;
    stored->copied = 0;
    stored->copying = false;
}

/* False, with errno set, on failure. */
static bool extend_copy(tsm_stored *stored, const char *bytes, size_t size)
{
    if (stored->copy_fd < 0 && (stored->copy_fd = tsm_open_nameless_file()) < 0)
        return false;
    for (size_t done = 0; done < size;) {
        ssize_t count = write(stored->copy_fd, bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    stored->copied += size;
    return true;
}

/* Fills the buffer from `*got` onwards. */
static tsm_status read_pipe(tsm_stored *stored, char *buffer, size_t capacity, size_t *got, tsm_error *err)
{
    while (*got < capacity && !stored->pipe_ended) {
        ssize_t count = read(stored->fd, buffer + *got, capacity - *got);
        if (count > 0)
            *got += (size_t)count;
        else if (count == 0)
            stored->pipe_ended = true;
        else if (errno == EAGAIN) /* Whoever shares the pipe has made it non-blocking. */
            (void)poll(&(struct pollfd){.fd = stored->fd, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return tsm_fail_errno(err, errno, "cannot read at byte %" PRIu64, stored->position + *got);
    }
    return TSM_OK;
}

static tsm_status read_copy_then_pipe(tsm_stored *stored, char *buffer, size_t capacity, size_t *got, tsm_error *err)
{
    size_t old = stored->position < stored->copied ? (size_t)TSM_MIN(capacity, stored->copied - stored->position) : 0;
    TSM_TRY(read_exactly(stored->copy_fd, stored->position, buffer, old, err));
    *got = old;
    TSM_TRY(read_pipe(stored, buffer, capacity, got, err));
    if (stored->copying && *got > old && !extend_copy(stored, buffer + old, *got - old)) {
        stored->copy_errno = errno;
        drop_copy(stored);
    }
    note_reached(stored, stored->position + *got);
    return TSM_OK;
}

tsm_status tsm_stored_read(tsm_stored *stored, void *buffer, size_t capacity, size_t *got, tsm_error *err)
{
    *got = 0;
    TSM_TRY(stored->is_file ? tsm_stored_read_at(stored, stored->position, buffer, capacity, got, err)
                            : read_copy_then_pipe(stored, buffer, capacity, got, err));
    stored->position += *got;
    return TSM_OK;
}

tsm_status tsm_stored_rewind(tsm_stored *stored, tsm_error *err)
{
    if (stored->copy_errno)
        return tsm_fail_errno(err, stored->copy_errno,
                              "the pipe must be read twice, but cannot be copied to %s (set TMPDIR, or name a file)",
                              tsm_temporary_folder());
    if (!stored->is_file && !stored->copying)
        return tsm_fail(err, TSM_IO, "the pipe cannot be read twice; name a file instead");
    TSM_TRY(tsm_stored_check_unchanged(stored, err));
    stored->position = 0;
    stored->reached = 0;
    return TSM_OK;
}

void tsm_stored_forgo_rewind(tsm_stored *stored)
{
    stored->copying = false;
    if (stored->position >= stored->copied)
        drop_copy(stored);
}

void tsm_stored_close(tsm_stored *stored)
{
    drop_copy(stored);
    if (stored->fd >= 0)
        close(stored->fd);
    stored->fd = -1;
}
