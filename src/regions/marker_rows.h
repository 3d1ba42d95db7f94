/* marker_rows.h: the table of `regions markers`. */
#ifndef TSM_REGIONS_MARKER_ROWS_H
#define TSM_REGIONS_MARKER_ROWS_H

#include "model/table.h"
#include "regions/markers.h"

void tsm_marker_add_columns(tsm_table *table, const tsm_marker_plan *plan);
void tsm_marker_add_rows(tsm_table *table, const tsm_blocks *blocks, const tsm_marker_list *list);
/* Appends, if any region would misfire, a sentence that names them. */
void tsm_describe_misfires(const tsm_marker_list *list, tsm_buf *out);

#endif
