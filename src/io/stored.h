/* stored.h: the bytes of a file or a pipe as they are stored. It is the layer under input.h, and keeps its contracts.
 */
#ifndef TSM_IO_STORED_H
#define TSM_IO_STORED_H

#include "base/error.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    int fd;
    bool is_file; /* A regular file of known size; anything else is read as a pipe. */
    dev_t device;
    ino_t inode;
    uint64_t start, size; /* Of a file. Standard input need not start at 0. */
    uint64_t ends_hash;   /* Of a file's first and last bytes, as they were at opening. */
    uint64_t position;
    _Atomic uint64_t reached; /* The furthest byte read since the last rewind. */

    bool pipe_ended;
    bool copying;
    int copy_fd; /* Holds the first `copied` bytes of a pipe, or is -1. */
    uint64_t copied;
    int copy_errno; /* Why the copy was given up. */
} tsm_stored;

/* Close it whether or not this succeeds. */
TSM_MUST_USE tsm_status tsm_stored_open(tsm_stored *stored, const char *path, tsm_error *err);
TSM_MUST_USE tsm_status tsm_stored_read(tsm_stored *stored, void *buffer, size_t capacity, size_t *got, tsm_error *err);
TSM_MUST_USE tsm_status tsm_stored_read_at(tsm_stored *stored, uint64_t offset, void *buffer, size_t capacity,
                                           size_t *got, tsm_error *err);
TSM_MUST_USE tsm_status tsm_stored_rewind(tsm_stored *stored, tsm_error *err);
TSM_MUST_USE tsm_status tsm_stored_check_unchanged(const tsm_stored *stored, tsm_error *err);
void tsm_stored_forgo_rewind(tsm_stored *stored);
void tsm_stored_close(tsm_stored *stored);

#endif
