/* regions.h: what the questions about basic-block profiles share. */
#ifndef TSM_API_REGIONS_H
#define TSM_API_REGIONS_H

#include "api/request.h"
#include "regions/profile.h"

/* Renames the functions as the request asks, such as by demangling them. Their ids in `blocks->names` can change. */
TSM_MUST_USE tsm_status tsm_rename_functions(tsm_request *request, tsm_blocks *blocks, tsm_error *err);
/* Fills the overview of the profile that the request met in place of a trace. */
TSM_MUST_USE tsm_status tsm_overview_of_profile(tsm_request *request, tsm_error *err);

#endif
