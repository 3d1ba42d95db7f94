/* chosen.h: the regions that a .simpoints file names. Errors name the file and the line. */
#ifndef TSM_REGIONS_CHOSEN_H
#define TSM_REGIONS_CHOSEN_H

#include "base/error.h"
#include "base/map.h"

/* Puts each region of a .simpoints file into `regions`, with its line as the value. */
TSM_MUST_USE tsm_status tsm_read_chosen_regions(const char *path, tsm_map *regions, tsm_error *err);

/* No selection at all chooses every region. */
static inline bool tsm_region_is_chosen(const tsm_map *regions, uint64_t region)
{
    return regions->count == 0 || tsm_map_get(regions, region, 0) != TSM_ABSENT;
}

#endif
