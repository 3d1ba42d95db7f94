/* A file is written with no name, and gets one only when it is whole. Where the system can link such a file into a
 * folder, that costs nothing; elsewhere (NFS, or no /proc) it is copied. */
#include "io/output.h"

#include "base/buf.h"
#include "base/number.h"
#include "io/held_signals.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_NAME_TRIES = 1000, COPY_SIZE = 64 * 1024 };

struct tsm_output {
    int fd;
    char *shown;     /* The path as it was given, for errors. */
    tsm_buf target;  /* The path once links are followed. */
    tsm_buf sibling; /* A hidden name beside the target, which exists only for moments. */
    bool in_place, replaces;
    struct stat earlier; /* If it `replaces` a file. */
};

/* The helpers below give 0 or an errno value. */

static int write_all(int fd, tsm_str bytes)
{
    while (bytes.size > 0) {
        ssize_t written = write(fd, bytes.data, TSM_MIN(bytes.size, (size_t)1 << 30));
        if (written > 0)
            bytes = tsm_str_skip(bytes, (size_t)written);
        else if (written == 0)
            return ENOSPC;
        else if (errno == EAGAIN) /* Whoever shares the pipe may have made it non-blocking. */
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

/* The folder of `path`, with its last slash; empty for the current folder. */
static tsm_str folder_of(tsm_str path)
{
    while (path.size > 0 && path.data[path.size - 1] != '/')
        path.size--;
    return path;
}

/* The number in a name such as /dev/fd/3, or -1. */
static int descriptor_named(tsm_str path)
{
    tsm_str folder = folder_of(path);
    int64_t fd;
    bool named = (tsm_str_is(folder, "/dev/fd/") || tsm_str_is(folder, "/proc/self/fd/")) &&
                 tsm_parse_int(tsm_str_skip(path, folder.size), &fd) && fd >= 0 && fd <= INT_MAX;
    return named ? (int)fd : -1;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static int follow_links(tsm_buf *path)
{
    for (int followed = 0; followed < MOST_LINKS; followed++) {
        char link[PATH_MAX];
        ssize_t size = readlink(tsm_buf_text(path), link, sizeof link);
        if (path->failed)
            return ENOMEM;
        if (size <= 0 || descriptor_named(tsm_buf_str(path)) >= 0)
            return 0;
        path->size = link[0] == '/' ? 0 : folder_of(tsm_buf_str(path)).size;
        tsm_buf_add(path, (tsm_str){link, (size_t)size});
    }
    return ELOOP;
}

/* Calls `make` with hidden names until one is free. */
static int make_sibling(tsm_output *output, int (*make)(const char *name, int *fd), int *fd)
{
    int failure = EEXIST;
    for (int i = 0; i < MOST_NAME_TRIES && failure == EEXIST; i++) {
        output->sibling.size = 0;
        tsm_buf_add(&output->sibling, folder_of(tsm_buf_str(&output->target)));
        tsm_buf_printf(&output->sibling, ".tracesum-%ld-%d", (long)getpid(), i);
        const char *name = tsm_buf_text(&output->sibling);
        failure = output->sibling.failed ? ENOMEM : make(name, fd);
    }
    return failure;
}

static int create_file(const char *name, int *fd)
{
    *fd = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return *fd < 0 ? errno : 0;
}

static int link_file(const char *name, int *fd)
{
    char source[48];
    snprintf(source, sizeof source, "/proc/self/fd/%d", *fd);
    return linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0 ? errno : 0;
}

/* Holds signals back while the sibling has a name, so that Ctrl-C cannot leave it behind. */
static int without_signals(tsm_output *output, int (*step)(tsm_output *))
{
    sigset_t before = tsm_hold_signals();
    int failure = step(output);
    tsm_release_signals(&before);
    return failure;
}

static int open_nameless(tsm_output *output)
{
#ifdef O_TMPFILE
    tsm_buf_add(&output->sibling, folder_of(tsm_buf_str(&output->target)));
    tsm_buf_add_char(&output->sibling, '.');
    const char *folder = tsm_buf_text(&output->sibling);
    if (!output->sibling.failed && (output->fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666)) >= 0)
        return 0;
#endif
    int failure = make_sibling(output, create_file, &output->fd);
    return failure ? failure : unlink(output->sibling.data) != 0 ? errno : 0;
}

static int write_in_place(tsm_output *output, int fd)
{
    output->in_place = true;
    output->fd = fd;
    return fd < 0 ? errno : 0;
}

static int open_path(tsm_output *output, const char *path)
{
    tsm_buf_add_text(&output->target, path);
    int failure = follow_links(&output->target);
    if (failure)
        return failure;
    /* /dev/stdout may lead to a file that the shell is appending to, which is not ours to replace. */
    int inherited = descriptor_named(tsm_buf_str(&output->target));
    if (inherited >= 0)
        return write_in_place(output, fcntl(inherited, F_DUPFD_CLOEXEC, 3));
    output->replaces = stat(path, &output->earlier) == 0;
    if (!output->replaces && (errno != ENOENT || !*path))
        return errno;
    if (output->replaces && !S_ISREG(output->earlier.st_mode))
        return write_in_place(output, open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC));
    /* Renaming needs no right to the file itself, and the superuser has every right, so look at the mode too. */
    if (output->replaces && !(output->earlier.st_mode & 0222))
        return EACCES;
    if (output->replaces && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return errno;
    return without_signals(output, open_nameless);
}

static tsm_status report(const tsm_output *output, int failure, tsm_error *err)
{
    return failure ? tsm_fail_errno(err, failure, "cannot write %s", output->shown) : TSM_OK;
}

tsm_status tsm_output_open(const char *path, tsm_output **out, tsm_error *err)
{
    bool standard = !path || strcmp(path, "-") == 0;
    tsm_output *output = calloc(1, sizeof *output);
    if (!output || !(output->shown = strdup(standard ? "standard output" : path))) {
        free(output);
        return tsm_fail_memory(err);
    }
    output->fd = -1;
    int failure = standard ? write_in_place(output, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) : open_path(output, path);
    tsm_status status = report(output, failure, err);
    if (status == TSM_OK)
        *out = output;
    else
        tsm_output_close(output);
    return status;
}

tsm_status tsm_output_write(tsm_output *output, tsm_str bytes, tsm_error *err)
{
    return report(output, write_all(output->fd, bytes), err);
}

static void take_earlier_rights(const tsm_output *output, int fd)
{
    if (!output->replaces)
        return;
    const struct stat *earlier = &output->earlier;
    bool same_group = fchown(fd, earlier->st_uid, earlier->st_gid) == 0 || fchown(fd, -1, earlier->st_gid) == 0;
    /* Another group must not gain the earlier group's rights. Some file systems have no modes, so this may fail. */
    fchmod(fd, earlier->st_mode & (same_group ? 0777 : 0707));
}

static int copy_file(int from, int to)
{
    char piece[COPY_SIZE];
    for (off_t at = 0;;) {
        ssize_t got = pread(from, piece, sizeof piece, at);
        if (got <= 0)
            return got < 0 ? errno : 0;
        int failure = write_all(to, (tsm_str){piece, (size_t)got});
        if (failure)
            return failure;
        at += got;
    }
}

static int copy_to_sibling(tsm_output *output)
{
    int fd = -1, failure = make_sibling(output, create_file, &fd);
    if (failure)
        return failure;
    take_earlier_rights(output, fd);
    failure = copy_file(output->fd, fd);
    if (close(fd) != 0 && !failure) /* A network file system may report a full disk only now. */
        failure = errno;
    if (failure)
        unlink(output->sibling.data);
    return failure;
}

static int put_in_place(tsm_output *output)
{
    take_earlier_rights(output, output->fd);
    int failure = make_sibling(output, link_file, &output->fd) == 0 ? 0 : copy_to_sibling(output);
    if (!failure && rename(output->sibling.data, tsm_buf_text(&output->target)) != 0) {
        failure = errno;
        unlink(output->sibling.data);
    }
    return failure;
}

static int close_in_place(tsm_output *output)
{
    int fd = output->fd;
    output->fd = -1;
    return close(fd) != 0 && errno != EINTR ? errno : 0;
}

tsm_status tsm_output_commit(tsm_output *output, tsm_error *err)
{
    return report(output, output->in_place ? close_in_place(output) : without_signals(output, put_in_place), err);
}

void tsm_output_close(tsm_output *output)
{
    if (!output)
        return;
    if (output->fd >= 0)
        close(output->fd);
    tsm_buf_free(&output->target);
    tsm_buf_free(&output->sibling);
    free(output->shown);
    free(output);
}

/* The folder that a file would be put in, and its name there. False for what is written in place. */
static bool find_place(const char *path, tsm_buf *target, struct stat *folder, tsm_str *name)
{
    if (!path || strcmp(path, "-") == 0 || (stat(path, folder) == 0 && !S_ISREG(folder->st_mode)))
        return false;
    tsm_buf_add_text(target, path);
    if (follow_links(target) != 0 || descriptor_named(tsm_buf_str(target)) >= 0)
        return false;
    tsm_str parent = folder_of(tsm_buf_str(target));
    *name = tsm_str_skip(tsm_buf_str(target), parent.size);
    tsm_buf dot = {0};
    tsm_buf_add(&dot, parent);
    tsm_buf_add_char(&dot, '.');
    bool found = stat(tsm_buf_text(&dot), folder) == 0;
    tsm_buf_free(&dot);
    return found;
}

bool tsm_outputs_collide(const char *a, const char *b)
{
    tsm_buf targets[2] = {{0}};
    struct stat folders[2];
    tsm_str names[2];
    bool same = find_place(a, &targets[0], &folders[0], &names[0]) &&
                find_place(b, &targets[1], &folders[1], &names[1]) && folders[0].st_dev == folders[1].st_dev &&
                folders[0].st_ino == folders[1].st_ino && tsm_str_equal(names[0], names[1]);
    tsm_buf_free(&targets[0]);
    tsm_buf_free(&targets[1]);
    return same;
}
