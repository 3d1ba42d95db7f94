/* field.h: what a search works on: weighted points to stand for, the candidates among them, and their distances.
 * The points are all the rows of the matrix, or a sample of them. Zeroed is empty. */
#ifndef TSM_REGIONS_SELECT_FIELD_H
#define TSM_REGIONS_SELECT_FIELD_H

#include "regions/select/panel.h"

enum { TSM_WHOLE_WEIGHT = 1 << 30 };

typedef struct {
    const tsm_matrix *matrix;
    size_t count;
    uint32_t *rows, *weights;     /* By point. No weight is 0, and their sum is about whole. */
    int64_t *mix;                 /* By column: the sum of weight times share. */
    TSM_VEC(uint32_t) candidates; /* Points. */
    uint32_t *distances;          /* Candidate after candidate, to each point. */
} tsm_field;

static inline const uint32_t *tsm_field_distances(const tsm_field *field, size_t candidate)
{
    return field->distances + candidate * field->count;
}

static inline uint32_t tsm_field_candidate_row(const tsm_field *field, size_t candidate)
{
    return field->rows[field->candidates.items[candidate]];
}

/* These give false when out of memory. Free the field either way. */

/* Every row is a point, of the same index. There are no candidates yet. */
bool tsm_field_of_all_rows(tsm_field *field, const tsm_matrix *matrix);
/* Up to `size` of the points of `all`, weighted to stand for it. Uses up the candidates of `all`. */
bool tsm_field_of_sample(tsm_field *field, tsm_field *all, size_t size, tsm_panel *panel);
/* Finds the distances of the candidates, after they have changed. */
bool tsm_field_measure(tsm_field *field, tsm_panel *panel);
/* Makes every point a candidate, of the same index, and measures. */
bool tsm_field_measure_all_pairs(tsm_field *field, tsm_panel *panel);
void tsm_field_free(tsm_field *field);

#endif
