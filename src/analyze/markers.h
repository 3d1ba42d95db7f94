/* markers.h: the device work that each marker or operator launched. */
#ifndef TSM_ANALYZE_MARKERS_H
#define TSM_ANALYZE_MARKERS_H

#include "analyze/device_work.h"
#include "model/table.h"

/* The operations whose launch began in [start, end) of one range. */
typedef struct {
    uint64_t ops;
    tsm_u128 sum;  /* Of their lengths. */
    tsm_u128 busy; /* Their union. */
    tsm_u128 span; /* From the first start to the last end. */
} tsm_launched;

/* Zeroed apart from the first three fields. */
typedef struct {
    const tsm_device_work *work;
    tsm_selection *selection;
    bool by_process; /* Launches on any thread of the range's process count, not only on its own. */
    tsm_launch_index index;
    tsm_intervals scratch;
} tsm_attribution;

TSM_MUST_USE tsm_status tsm_attribution_prepare(tsm_attribution *attribution, tsm_error *err);
/* `range` is finished. Running out of memory marks the trace. */
tsm_launched tsm_attribute(tsm_attribution *attribution, const tsm_span *range);
void tsm_attribution_free(tsm_attribution *attribution);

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
