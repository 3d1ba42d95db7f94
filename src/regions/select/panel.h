/* panel.h: L1 distances from a few vectors to many rows, in the full block space.
 *
 * Two vectors are as far apart as their sums, less twice their overlap, and only blocks that a row ran can overlap.
 * The panel holds its vectors side by side, column after column, so one walk over a row measures it against all. */
#ifndef TSM_REGIONS_SELECT_PANEL_H
#define TSM_REGIONS_SELECT_PANEL_H

#include "regions/select/matrix.h"

enum { TSM_PANEL_LANES = 32 };

typedef struct {
    _Alignas(64) uint32_t lanes[TSM_PANEL_LANES];
} tsm_lanes_of_shares;

typedef struct {
    const tsm_matrix *matrix;
    unsigned threads;
    /* Only the columns that a lane holds are stored, so that they fit a cache. The others share the first, of zeros. */
    tsm_lanes_of_shares *columns;
    uint32_t column_count, *place_of; /* By column of the matrix. */
    uint32_t sums[TSM_PANEL_LANES];
    bool portable; /* No AVX2. */
} tsm_panel;

/* These give false when out of memory. */
bool tsm_panel_open(tsm_panel *panel, const tsm_matrix *matrix, unsigned threads);
/* Adds `part` of a row to a lane. The parts in one lane must not add up to more than 1. */
void tsm_panel_add(tsm_panel *panel, size_t lane, uint32_t row, double part);
/* Writes the distance from each of the first `lanes` to each of `rows` to out[lane * stride + i], and empties the
 * panel. */
bool tsm_panel_measure(tsm_panel *panel, size_t lanes, const uint32_t *rows, size_t count, uint32_t *out,
                       size_t stride);
void tsm_panel_close(tsm_panel *panel);

#endif
