/* counters.h: the values of each counter of one trace, in bounded memory. */
#ifndef TSM_ANALYZE_COUNTERS_H
#define TSM_ANALYZE_COUNTERS_H

#include "analyze/selection.h"
#include "base/map.h"
#include "model/table.h"

typedef struct {
    uint32_t site, track;
    uint64_t count;
    double min, max;
    long double sum;
    tsm_map times_seen; /* By value. Past a few thousand, values within 1% of each other become one. */
    bool coarse;
} tsm_series;

/* Zeroed apart from the first two fields. */
typedef struct {
    tsm_selection *selection;
    bool exact;
    TSM_VEC(tsm_series) series;
    tsm_map series_of; /* From name and track. */
} tsm_counters_fold;

tsm_sink tsm_counters_sink(tsm_counters_fold *fold);
void tsm_counters_add_columns(bool with_file, tsm_table *table);
/* Once the trace is settled. */
void tsm_counters_add_rows(const tsm_counters_fold *fold, bool with_file, tsm_table *table);
void tsm_counters_fold_free(tsm_counters_fold *fold);

#endif
