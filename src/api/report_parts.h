/* report_parts.h: puts into the page what is not a table. */
#ifndef TSM_API_REPORT_PARTS_H
#define TSM_API_REPORT_PARTS_H

#include "analyze/plots.h"
#include "analyze/stats.h"
#include "analyze/timeline.h"
#include "api/regions.h"
#include "write/page.h"

void tsm_page_timeline(tsm_page *page, const tsm_timeline *timeline);
void tsm_page_plots(tsm_page *page, const tsm_plots *plots);
/* Selects regions from the profile that the request met in place of a trace. */
TSM_MUST_USE tsm_status tsm_page_phases(tsm_page *page, const tsm_request *request, tsm_error *err);
/* One for each row of `table`, which was made from `rows`, by kind and name. */
void tsm_page_histograms(tsm_page *page, const tsm_stats_rows *rows, const tsm_table *table);

#endif
