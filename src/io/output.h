/* output.h: a file that is written whole or not at all. Errors name the path. */
#ifndef TSM_IO_OUTPUT_H
#define TSM_IO_OUTPUT_H

#include "base/error.h"
#include "base/str.h"

typedef struct tsm_output tsm_output;

/* NULL or "-" is standard output. That, a device and a pipe are written in place, never replaced. */
TSM_MUST_USE tsm_status tsm_output_open(const char *path, tsm_output **out, tsm_error *err);
/* Unbuffered: gather text in a tsm_buf and write it in large pieces. */
TSM_MUST_USE tsm_status tsm_output_write(tsm_output *output, tsm_str bytes, tsm_error *err);
/* Puts the file in its place. Until then any earlier file stays, and nothing is left if the process dies. */
TSM_MUST_USE tsm_status tsm_output_commit(tsm_output *output, tsm_error *err);
/* Whether the two paths, which may be NULL, would put two outputs in one file, so that the second replaced the first.
 */
bool tsm_outputs_collide(const char *a, const char *b);
/* Discards what was not committed. Accepts NULL. */
void tsm_output_close(tsm_output *output);

#endif
