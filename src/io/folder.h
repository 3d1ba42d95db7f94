/* folder.h: turns the paths that the user gave into a list of files. */
#ifndef TSM_IO_FOLDER_H
#define TSM_IO_FOLDER_H

#include "base/arena.h"
#include "base/error.h"
#include "base/map.h"
#include "base/vec.h"

typedef struct {
    const char *path;
    bool from_folder; /* Nobody named it, so it need not be a trace. */
} tsm_listed_file;

/* Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_listed_file) files;
    size_t passed_over; /* Entries of folders that are not regular files. */
    size_t repeated;    /* Further names of a listed file. */
    tsm_map seen;       /* By device and inode: each file's index in `files`, and 0 for each folder. */
    tsm_arena arena;
} tsm_file_list;

/* Adds `path` itself, or, if it is a folder, the regular files in and below it in natural order. Links are followed,
 * but no folder or file is taken twice. A path that does not exist is added: opening it gives the error.
 * An error names the folder that cannot be read. */
TSM_MUST_USE tsm_status tsm_file_list_add(tsm_file_list *list, const char *path, tsm_error *err);
void tsm_file_list_free(tsm_file_list *list);

#endif
