/* rows.h: a selection as a table: a row for each chosen region, and notes with the quality and the phase strip. */
#ifndef TSM_REGIONS_SELECT_ROWS_H
#define TSM_REGIONS_SELECT_ROWS_H

#include "model/table.h"
#include "regions/select/phases.h"

typedef struct {
    bool fitted, has_strip, has_warmup;
    uint64_t warmup; /* In instructions. */
} tsm_phase_view;

void tsm_phases_add_columns(const tsm_phase_view *view, tsm_table *table);
/* In order of cluster. */
void tsm_phases_add_rows(const tsm_phases *phases, const tsm_matrix *matrix, const tsm_blocks *blocks,
                         const tsm_phase_view *view, tsm_table *table);

#endif
