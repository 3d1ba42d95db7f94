/* search.h: finds k candidates of a field with a low cover distance and a low mix error at once.
 *
 * A fixed number of chains each swap candidates while that helps, first for cover alone and then for both figures,
 * and shake the best set to search again. They count steps, not time, so a busy machine gives the same result. */
#ifndef TSM_REGIONS_SELECT_SEARCH_H
#define TSM_REGIONS_SELECT_SEARCH_H

#include "regions/select/field.h"

typedef struct {
    size_t k; /* From 1 to the number of candidates. */
    unsigned threads;
    size_t chains;
    uint64_t steps;  /* What a chain may spend on shaking, for each aim. Its first descent always runs. */
    bool cover_only; /* The mix error is left as it falls. */
    bool resumes;    /* The first k candidates are a good start. */
} tsm_search_plan;

typedef struct {
    uint32_t *chosen; /* k candidates. Some may serve no point, when the field has fewer distinct ones. */
    uint32_t *slots;  /* By point: where in `chosen` its nearest is. */
    double cover;
} tsm_found;

/* False when out of memory. Free `found` either way. */
bool tsm_search(const tsm_field *field, const tsm_search_plan *plan, tsm_found *found);
void tsm_found_free(tsm_found *found);

#endif
