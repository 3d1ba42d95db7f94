/* marker_files.h: the files that Nugget's passes read. Errors name the file. */
#ifndef TSM_REGIONS_MARKER_FILES_H
#define TSM_REGIONS_MARKER_FILES_H

#include "regions/chosen.h"
#include "regions/markers.h"

/* Writes, under `options->out_dir`, the JSON of every region and a folder for each chosen one. It writes all or
 * nothing, and replaces only its own files. `*stale` counts the regions that are not chosen and still have an earlier
 * run's markers, which differ. */
TSM_MUST_USE tsm_status tsm_write_marker_files(const tsm_profile *profile, const tsm_marker_list *list,
                                               const tsm_map *chosen, const tsm_options *options, size_t *stale,
                                               tsm_error *err);

#endif
