/* input.h: the bytes of a file or a pipe, decompressed if they are gzip, zstd or xz, and as UTF-8 if UTF-16.
 * Errors give the place and the cause; the caller adds the path. One thread at a time, unless a function says more. */
#ifndef TSM_IO_INPUT_H
#define TSM_IO_INPUT_H

#include "base/error.h"
#include "base/str.h"

#include <stdint.h>

typedef struct tsm_input tsm_input;

enum { TSM_INPUT_HEAD_SIZE = 64 * 1024 };

/* "-" is standard input. */
TSM_MUST_USE tsm_status tsm_input_open(const char *path, tsm_input **out, tsm_error *err);
/* The first TSM_INPUT_HEAD_SIZE bytes, or all if there are fewer, for telling the format. It consumes nothing. */
tsm_str tsm_input_head(const tsm_input *input);
/* The next bytes. `*got` is less than `capacity` only at the end. Compressed data that is cut off or damaged just
 * ends early, so that what came before can be used; tsm_input_damage then says so. */
TSM_MUST_USE tsm_status tsm_input_read(tsm_input *input, void *buffer, size_t capacity, size_t *got, tsm_error *err);
/* Why reading ended early, such as "the gzip data is cut off at byte 100", or NULL. */
const char *tsm_input_damage(const tsm_input *input);
/* Fails if the file has shrunk or been written anew since it was opened. One that has only grown is unchanged. */
TSM_MUST_USE tsm_status tsm_input_check_unchanged(const tsm_input *input, tsm_error *err);

/* True for an uncompressed regular file, which tsm_input_read_at can read; `*size` is its size when it was opened. */
bool tsm_input_is_plain_file(const tsm_input *input, uint64_t *size);
/* Any number of threads may call this at once. `*got` is less than `capacity` only at the end, which stays where it
 * was at opening, so that every pass sees the same bytes of a file that is still growing. */
TSM_MUST_USE tsm_status tsm_input_read_at(tsm_input *input, uint64_t offset, void *buffer, size_t capacity, size_t *got,
                                          tsm_error *err);

/* Back to the first byte. For this a pipe is copied, as it is read, to a temporary file that has no name. If that
 * copy cannot be made, only a rewind fails. */
TSM_MUST_USE tsm_status tsm_input_rewind(tsm_input *input, tsm_error *err);
/* Promises that there will be no more rewinds, which spares a pipe its copy. */
void tsm_input_forgo_rewind(tsm_input *input);

/* The outermost layer: "gzip", "zstd", "xz", "UTF-16" or NULL. */
const char *tsm_input_compression(const tsm_input *input);
bool tsm_input_is_utf16(const tsm_input *input);
/* Stored bytes read in this pass, and in all (0 for a pipe). Safe while another thread reads. */
void tsm_input_progress(const tsm_input *input, uint64_t *done, uint64_t *total);
/* True if this is a regular file and `path` is a name of it, through whatever links. */
bool tsm_input_is_file(const tsm_input *input, const char *path);
void tsm_input_close(tsm_input *input); /* Accepts NULL. */

#endif
