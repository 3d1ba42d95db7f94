/* packer.h: an output that is compressed if its name ends in .gz or .zst. */
#ifndef TSM_IO_PACKER_H
#define TSM_IO_PACKER_H

#include "base/buf.h"

typedef struct tsm_packer tsm_packer;

/* `path` without the suffix that asks for compression, if it has one. */
tsm_str tsm_unpacked_name(const char *path);

/* As output.h in all else. */
TSM_MUST_USE tsm_status tsm_packer_open(const char *path, tsm_packer **out, tsm_error *err);
/* Writes `pending` and empties it. Fails if that ran out of memory. */
TSM_MUST_USE tsm_status tsm_packer_drain(tsm_packer *packer, tsm_buf *pending, tsm_error *err);
TSM_MUST_USE tsm_status tsm_packer_commit(tsm_packer *packer, tsm_error *err);
void tsm_packer_close(tsm_packer *packer); /* Accepts NULL. */

#endif
