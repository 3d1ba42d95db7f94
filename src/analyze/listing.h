/* listing.h: one row for each chosen span, or each chosen link, of a settled trace. */
#ifndef TSM_ANALYZE_LISTING_H
#define TSM_ANALYZE_LISTING_H

#include "analyze/selection.h"
#include "model/table.h"

typedef struct {
    bool links;
    bool with_file;
} tsm_listing;

void tsm_listing_add_columns(tsm_listing listing, tsm_table *table);
/* The rows borrow their names from the trace and the selection. */
void tsm_listing_add_rows(tsm_listing listing, tsm_selection *selection, const tsm_batch *batch, tsm_table *table);

#endif
