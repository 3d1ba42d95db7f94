/* markers.h: the device work that each marker or operator launched. */
#ifndef TSM_ANALYZE_MARKERS_H
#define TSM_ANALYZE_MARKERS_H

#include "analyze/attribution.h"
#include "model/table.h"

/* Sums over the ranges of one name. */
typedef struct {
    uint32_t name;
    uint64_t count, unfinished;
    tsm_u128 host;
    tsm_launched launched;
    bool other_threads_launch;
} tsm_range_row;

typedef TSM_VEC(tsm_range_row) tsm_range_rows;

void tsm_range_row_add(tsm_range_row *row, const tsm_range_row *more);
/* Fills `rows` by the id of the name, from the chosen ranges. */
TSM_MUST_USE tsm_status tsm_markers_tally(const tsm_device_work *work, tsm_selection *selection, bool by_process,
                                          tsm_range_rows *rows, tsm_error *err);
/* Puts those that have ranges in the table, and counts the unfinished among the trace's problems. */
TSM_MUST_USE tsm_status tsm_markers_put_rows(const tsm_device_work *work, const tsm_range_rows *rows, bool with_file,
                                             tsm_table *table, tsm_error *err);

void tsm_markers_add_columns(bool with_file, tsm_table *table);
/* A row for each name among the chosen ranges, and a note if the other threads' launches would change one. */
TSM_MUST_USE tsm_status tsm_markers_add_rows(const tsm_device_work *work, tsm_selection *selection, bool by_process,
                                             bool with_file, tsm_table *table, tsm_error *err);

#endif
