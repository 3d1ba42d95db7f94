/* marker_files.h: the files that Nugget's passes read, and the selection that limits them. Errors name the file. */
#ifndef TSM_REGIONS_MARKER_FILES_H
#define TSM_REGIONS_MARKER_FILES_H

#include "regions/markers.h"

/* Puts each region of a .simpoints file into `regions`, with its line as the value. */
TSM_MUST_USE tsm_status tsm_read_chosen_regions(const char *path, tsm_map *regions, tsm_error *err);

/* No selection at all chooses every region. */
static inline bool tsm_region_is_chosen(const tsm_map *regions, uint64_t region)
{
    return regions->count == 0 || tsm_map_get(regions, region, 0) != TSM_ABSENT;
}

/* Writes, under `options->out_dir`, the JSON of every region and a folder for each chosen one. If a file that it did
 * not write is in the way, it writes nothing. `*stale` counts the regions that are not chosen and still have an earlier
 * run's markers, which differ. */
TSM_MUST_USE tsm_status tsm_write_marker_files(const tsm_profile *profile, const tsm_marker_list *list,
                                               const tsm_map *chosen, const tsm_options *options, size_t *stale,
                                               tsm_error *err);

#endif
