/* owned_folder.h: writes files into a folder that may hold the user's own, and replaces only what it wrote before.
 * A hidden ledger in the folder lists a hash of each file written. Nothing changes until the commit, whatever fails.
 * Errors name the path. */
#ifndef TSM_REGIONS_OWNED_FOLDER_H
#define TSM_REGIONS_OWNED_FOLDER_H

#include "base/map.h"
#include "regions/staging.h"

typedef struct {
    tsm_str text;
    uint64_t hash;
    const char *name; /* Relative to the folder, and at most one folder deep. */
} tsm_owned_file;

typedef struct {
    const char *root;
    tsm_buf ledger, path, existing;
    tsm_map written; /* By the hashes of a name and of a text. */
    tsm_staging staging;
} tsm_owned_folder;

tsm_owned_file tsm_owned_file_of(const char *name, tsm_str text);

/* Creates nothing. Close the folder even after a failure. */
TSM_MUST_USE tsm_status tsm_owned_folder_open(tsm_owned_folder *folder, const char *root, tsm_error *err);
/* Fails if something else has the name, unless it has the same text or was written here and not changed since.
 * `twin` is as for tsm_staging_add. */
TSM_MUST_USE tsm_status tsm_owned_folder_add(tsm_owned_folder *folder, const tsm_owned_file *file, const char **twin,
                                             tsm_error *err);
/* True if the name holds what was written here earlier, and that is not the file's text. */
bool tsm_owned_folder_is_stale(tsm_owned_folder *folder, const tsm_owned_file *file);
TSM_MUST_USE tsm_status tsm_owned_folder_commit(tsm_owned_folder *folder, tsm_error *err);
void tsm_owned_folder_close(tsm_owned_folder *folder);

#endif
