/* ranks.h: compares the ranks of a job, and finds those that hold the others up. */
#ifndef TSM_ANALYZE_RANKS_H
#define TSM_ANALYZE_RANKS_H

#include "analyze/device_usage.h"

/* One file, or one step of it. The times are sums over its devices. */
typedef struct {
    int64_t rank; /* Negative if the file states none. */
    int64_t step;
    uint32_t file; /* Among `files`. */
    bool straggler;
    tsm_i128 span, busy, compute, communication, overlap;
} tsm_rank_row;

/* Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_rank_row) rows;
    tsm_string_pool files;
    int64_t median_compute; /* Of the last step, once the stragglers are found. */
} tsm_rank_rows;

/* `usage` is by device, and perhaps by step. Work outside every step is left out if `by_step`. */
TSM_MUST_USE tsm_status tsm_ranks_add(tsm_rank_rows *ranks, const char *path, int64_t rank, const tsm_usage_list *usage,
                                      bool by_step, tsm_error *err);
/* After the last file. It leaves the rows in order of step, then of compute time. */
TSM_MUST_USE tsm_status tsm_ranks_find_stragglers(tsm_rank_rows *ranks, tsm_error *err);
void tsm_ranks_free(tsm_rank_rows *ranks);

void tsm_ranks_add_columns(bool by_step, tsm_table *table);
void tsm_ranks_add_rows(const tsm_rank_rows *ranks, bool by_step, tsm_table *table);

#endif
