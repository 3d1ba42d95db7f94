/* shortlist.h: from clusters found in a sample, the few rows worth measuring against every row. */
#ifndef TSM_REGIONS_SELECT_SHORTLIST_H
#define TSM_REGIONS_SELECT_SHORTLIST_H

#include "regions/select/search.h"

/* Replaces the candidates of `all`, and measures them: first the `k` found, then for each cluster the rows of the
 * whole run nearest to its mean, and the sampled rows that would serve it next best. False when out of memory. */
bool tsm_shortlist(tsm_field *all, const tsm_field *sample, const tsm_found *found, size_t k, tsm_panel *panel);

#endif
