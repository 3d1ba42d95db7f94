#include "cli/record/raw_file.h"

#include "io/packer.h"
#include "io/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_TRIES = 20, LOCK_PAUSE_US = 10000 };

static tsm_str without_suffix(const char *path)
{
    tsm_str name = tsm_unpacked_name(path);
    for (size_t size = name.size; size > 1 && name.data[size - 1] != '/'; size--) {
        if (name.data[size - 1] == '.' && name.data[size - 2] != '/')
            return (tsm_str){name.data, size - 1};
    }
    return name;
}

/* STEM.tsrec, or else STEM-2.tsrec and so on. */
static int open_unused(tsm_str stem, char name[PATH_MAX])
{
    for (unsigned number = 1;; number++) {
        char tag[16] = "";
        if (number > 1)
            snprintf(tag, sizeof tag, "-%u", number);
        if (snprintf(name, PATH_MAX, "%.*s%s" TSM_REC_SUFFIX, TSM_STR_ARG(stem), tag) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int fd = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd >= 0 || errno != EEXIST)
            return fd;
    }
}

static bool write_header(int fd)
{
    /* Stretches are mapped, so the first starts on a page. */
    tsm_rec_header header = {.version = TSM_REC_VERSION, .size = sizeof header, .claimed = (uint64_t)getpagesize()};
    memcpy(header.magic, TSM_REC_MAGIC, TSM_REC_MAGIC_SIZE);
    errno = ENOSPC; /* For a short write. */
    return write(fd, &header, sizeof header) == sizeof header;
}

/* Gives an errno. The superuser has every right, so the mode counts too. */
static int why_unwritable(const char *path, const struct stat *about)
{
    if (S_ISDIR(about->st_mode))
        return EISDIR;
    return access(path, W_OK) != 0 ? errno : about->st_mode & 0222 ? 0 : EACCES;
}

tsm_status tsm_raw_file_create(const char *output, tsm_raw_file *raw, tsm_error *err)
{
    char elsewhere[PATH_MAX];
    struct stat about;
    bool exists = stat(output, &about) == 0, is_stream = exists && !S_ISREG(about.st_mode);
    int refusal = exists ? why_unwritable(output, &about) : 0;
    if (refusal)
        return tsm_fail_errno(err, refusal, "cannot write %s", output);
    if (is_stream && tsm_str_ends(tsm_str_of(output), TSM_REC_SUFFIX))
        return tsm_fail(err, TSM_IO, "cannot write %s: a raw recording must be a regular file", output);
    snprintf(elsewhere, sizeof elsewhere, "%s/tracesum", tsm_temporary_folder());
    bool has_no_folder =
        is_stream || tsm_str_starts(tsm_str_of(output), "/dev/std") || tsm_str_starts(tsm_str_of(output), "/dev/fd/");
    if ((raw->fd = open_unused(has_no_folder ? tsm_str_of(elsewhere) : without_suffix(output), raw->name)) < 0)
        return tsm_fail_errno(err, errno, "cannot write %s", has_no_folder ? raw->name : output);
    if (write_header(raw->fd) && realpath(raw->name, raw->path))
        return TSM_OK;
    tsm_status status = tsm_fail_errno(err, errno, "cannot write %s", raw->name);
    tsm_raw_file_close(raw, false);
    return status;
}

/* Each recording process holds a shared lock. Those that a signal hit with the program need a moment to die. */
static bool is_in_use(int fd)
{
    for (int i = 0; i < LOCK_TRIES; i++) {
        if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return false;
        usleep(LOCK_PAUSE_US);
    }
    return true;
}

static void find_activity(FILE *file, tsm_raw_survey *survey)
{
    char skipped[TSM_REC_LARGEST];
    tsm_rec_head head;
    while (!survey->has_opencl && fread(&head, sizeof head, 1, file) == 1) {
        survey->has_opencl = head.type == TSM_REC_COMMAND || head.type == TSM_REC_CALL;
        survey->has_ranges |= head.type == TSM_REC_RANGE;
        if (head.size > sizeof head && fread(skipped, TSM_MIN(head.size - sizeof head, sizeof skipped), 1, file) != 1)
            return;
    }
}

tsm_status tsm_raw_file_survey(const tsm_raw_file *raw, tsm_raw_survey *survey, tsm_error *err)
{
    *survey = (tsm_raw_survey){.in_use = is_in_use(raw->fd)};
    FILE *file = fopen(raw->path, "rbe");
    if (!file)
        return tsm_fail_errno(err, errno, "cannot read %s", raw->name);
    bool has_header = fread(&survey->header, sizeof survey->header, 1, file) == 1;
    if (has_header)
        find_activity(file, survey);
    bool is_read = has_header && !ferror(file);
    fclose(file);
    return is_read ? TSM_OK : tsm_fail(err, TSM_IO, "cannot read %s", raw->name);
}

tsm_status tsm_raw_file_move(tsm_raw_file *raw, const char *output, tsm_error *err)
{
    char target[PATH_MAX];
    if (rename(raw->path, realpath(output, target) ? target : output) != 0)
        return tsm_fail_errno(err, errno, "cannot write %s", output);
    return TSM_OK;
}

void tsm_raw_file_close(tsm_raw_file *raw, bool keep)
{
    /* The program may have put a file of its own under the name. */
    struct stat ours, named;
    if (!keep && fstat(raw->fd, &ours) == 0 && lstat(raw->name, &named) == 0 && ours.st_ino == named.st_ino)
        unlink(raw->name);
    close(raw->fd);
}
