/* medoids.h: k chosen candidates of a field, and what swapping one would do to the cover distance and the mix error.
 * Each point belongs to its nearest slot, the first among equals. Both figures are exact sums of weight times share. */
#ifndef TSM_REGIONS_SELECT_MEDOIDS_H
#define TSM_REGIONS_SELECT_MEDOIDS_H

#include "regions/select/field.h"

typedef struct {
    uint32_t distance, slot;
} tsm_neighbour;

typedef struct {
    uint32_t row;
    int64_t weight;
} tsm_mix_term;

typedef struct {
    const tsm_field *field;
    size_t k;
    uint32_t *chosen;                /* By slot: a candidate. */
    tsm_neighbour *nearest, *second; /* By point. */
    int64_t cover;
    int64_t *weights, *losses; /* By slot: its points' weight, and the cover that they would lose without it. */
    int64_t *trial;            /* By slot: see tsm_medoids_try_covers. */

    /* The mix last asked about. The next is reached from it by changing only the terms that differ. */
    tsm_mix_term *terms, *wanted;
    int64_t *excess, error;

    uint64_t work; /* Steps taken: a clock that runs the same everywhere. */
} tsm_medoids;

/* Starts with every slot vacant. False when out of memory; close it either way. */
bool tsm_medoids_open(tsm_medoids *m, const tsm_field *field, size_t k);
void tsm_medoids_close(tsm_medoids *m);

void tsm_medoids_swap(tsm_medoids *m, uint32_t slot, uint32_t candidate);
/* Sets each slot's `trial` to the cover that putting the candidate there would give. */
void tsm_medoids_try_covers(tsm_medoids *m, uint32_t candidate);
/* The mix error that the swap would give. No slot may be vacant. */
int64_t tsm_medoids_try_mix(tsm_medoids *m, uint32_t slot, uint32_t candidate);

#endif
