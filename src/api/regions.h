/* regions.h: what the questions about basic-block profiles share. */
#ifndef TSM_API_REGIONS_H
#define TSM_API_REGIONS_H

#include "api/request.h"
#include "regions/profile.h"

/* Renames the functions as the request asks, such as by demangling them. Their ids in `blocks->names` can change. */
TSM_MUST_USE tsm_status tsm_rename_functions(tsm_request *request, tsm_blocks *blocks, tsm_error *err);
/* Fills the overview of the profile that the request met in place of a trace. */
TSM_MUST_USE tsm_status tsm_overview_of_profile(tsm_request *request, tsm_error *err);

enum { TSM_MOST_STRIP_CELLS = 2000 };

/* The cluster of each region, or of the first of each run of regions; -1 where nothing ran. */
typedef struct {
    int32_t clusters[TSM_MOST_STRIP_CELLS];
    size_t count;
    uint64_t regions_per_cell;
} tsm_cluster_strip;

/* tsm_regions_select on an open request, whose table it fills. If `strip` is NULL, the notes draw one as text. */
TSM_MUST_USE tsm_status tsm_select_regions(tsm_request *request, tsm_cluster_strip *strip, tsm_error *err);

#endif
