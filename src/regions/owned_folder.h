/* owned_folder.h: writes files into a folder that may hold the user's own, and replaces only what it wrote before.
 * A hidden ledger in the folder lists a hash of each file written. Claim every file, commit the claims, then write:
 * a refusal then leaves the folder as it was. Errors name the path. */
#ifndef TSM_REGIONS_OWNED_FOLDER_H
#define TSM_REGIONS_OWNED_FOLDER_H

#include "base/buf.h"
#include "base/map.h"

typedef struct {
    tsm_str text;
    uint64_t hash;
    const char *name; /* Relative to the folder, and at most one folder deep. */
} tsm_owned_file;

typedef struct {
    const char *root;
    tsm_buf ledger, path, existing;
    tsm_map written; /* By the hashes of a name and of a text. */
} tsm_owned_folder;

tsm_owned_file tsm_owned_file_of(const char *name, tsm_str text);

/* Creates nothing. Close the folder even after a failure. */
TSM_MUST_USE tsm_status tsm_owned_folder_open(tsm_owned_folder *folder, const char *root, tsm_error *err);
/* Fails if something else has the name, unless it has the same text or was written here and not changed since. */
TSM_MUST_USE tsm_status tsm_owned_folder_claim(tsm_owned_folder *folder, const tsm_owned_file *file, tsm_error *err);
/* True if the name holds what was written here earlier, and that is not the file's text. */
bool tsm_owned_folder_is_stale(tsm_owned_folder *folder, const tsm_owned_file *file);
/* Creates the folder, and writes the ledger. */
TSM_MUST_USE tsm_status tsm_owned_folder_commit(tsm_owned_folder *folder, tsm_error *err);
/* `twin` may name a file with the same text, to link to where the file system allows. `*fresh` says that a copy of its
 * own was written. */
TSM_MUST_USE tsm_status tsm_owned_folder_write(tsm_owned_folder *folder, const tsm_owned_file *file, const char *twin,
                                               bool *fresh, tsm_error *err);
void tsm_owned_folder_close(tsm_owned_folder *folder);

#endif
