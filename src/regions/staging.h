/* staging.h: writes many files, all or none. Each gets a hidden name beside its place, and all are renamed at the end.
 * Signals are held from opening to closing, so that Ctrl-C too finds the old files or the new. Errors name the path. */
#ifndef TSM_REGIONS_STAGING_H
#define TSM_REGIONS_STAGING_H

#include "base/arena.h"
#include "base/buf.h"
#include "base/vec.h"
#include "io/held_signals.h"

typedef struct {
    const char *path;
    const char *hidden; /* NULL for a folder that was created. */
} tsm_staged;

typedef struct {
    TSM_VEC(tsm_staged) steps;
    tsm_arena paths;
    tsm_buf name;
    size_t names_tried;
    sigset_t signals_before;
} tsm_staging;

void tsm_staging_open(tsm_staging *staging);
/* Creates the folders above `path` too. With `twin`, calls for one text share a file where the file system allows:
 * start it as NULL. Stops if Ctrl-C is waiting. */
TSM_MUST_USE tsm_status tsm_staging_add(tsm_staging *staging, const char *path, tsm_str text, const char **twin,
                                        tsm_error *err);
/* Puts the files in their places, the last one first. */
TSM_MUST_USE tsm_status tsm_staging_commit(tsm_staging *staging, tsm_error *err);
/* Removes what was not committed. */
void tsm_staging_close(tsm_staging *staging);

#endif
