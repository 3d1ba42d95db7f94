/* stats.h: time per kind and name. A fold tallies one trace by site; its tallies are then pooled into rows. */
#ifndef TSM_ANALYZE_STATS_H
#define TSM_ANALYZE_STATS_H

#include "analyze/call_stack.h"
#include "analyze/tally.h"
#include "base/map.h"
#include "model/table.h"

/* What rows may be grouped by, in the order of their columns. */
enum { TSM_BY_KIND, TSM_BY_NAME, TSM_BY_SITE, TSM_BY_TRACK, TSM_BY_RANK, TSM_BY_FILE, TSM_BY_COUNT };
enum { TSM_MOST_PERCENTILES = 32 };

typedef struct {
    unsigned by; /* A bit for each TSM_BY_ value. */
    bool self, exact, has_budget, percentiles_asked;
    bool without_summaries; /* Leaves out the spans that are not activity. */
    bool without_outer;     /* Self time is wanted, but outer time will not be looked at. */
    int64_t budget;
    int64_t truncated_mean; /* A percentage, or 0. */
    int64_t percentiles[TSM_MOST_PERCENTILES];
    size_t percentile_count;
} tsm_stats_plan;

TSM_MUST_USE tsm_status tsm_stats_plan_parse(const tsm_options *options, tsm_stats_plan *out, tsm_error *err);

static inline bool tsm_stats_groups_by(const tsm_stats_plan *plan, unsigned field)
{
    return (plan->by >> field & 1) != 0;
}

/* What a row is grouped by. Fields that the plan does not group by are 0 or empty. */
typedef struct {
    int64_t rank;
    uint32_t kind, name, site, track, file; /* All but `kind` are ids among the rows' texts. */
    uint32_t unused;                        /* So that the key has no padding. */
} tsm_stats_key;

/* The rows of every trace so far. Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_tally) tallies; /* By row. Some have a count of 0, and are not shown. */
    tsm_key_pool keys;          /* The id of a key is its row. */
    tsm_string_pool texts;
    tsm_buf scratch;
    bool only_tell_apart; /* The rows of one trace, with no tallies, and with its own ids for their names. */
} tsm_stats_rows;

/* The row of a site on a track, made if need be. 0 when out of memory, which marks the trace. */
uint32_t tsm_stats_row_of(tsm_stats_rows *rows, const tsm_stats_plan *plan, tsm_selection *selection, uint32_t site,
                          uint32_t track);
/* 0 if there is none. */
uint32_t tsm_stats_find_row(const tsm_stats_rows *rows, tsm_stats_key key);
tsm_stats_key tsm_stats_key_of(const tsm_stats_rows *rows, size_t row);
/* Call once, after the last trace. TSM_LIMIT if a total does not fit. */
TSM_MUST_USE tsm_status tsm_stats_rows_finish(tsm_stats_rows *rows, tsm_error *err);
void tsm_stats_rows_free(tsm_stats_rows *rows);

void tsm_stats_add_columns(const tsm_stats_plan *plan, tsm_table *table);
void tsm_stats_add_rows(const tsm_stats_plan *plan, const tsm_stats_rows *rows, tsm_table *table);

typedef struct {
    tsm_tally tally;
    uint32_t site, track;
    uint32_t row; /* For self time: 0 until known, UINT32_MAX if the site is not chosen. */
} tsm_stats_cell;

/* Zeroed apart from the first two fields. */
typedef struct {
    const tsm_stats_plan *plan;
    tsm_selection *selection;
    tsm_stats_rows own_rows; /* For self time: only to tell which sites share a row. */
    bool by_track;
    TSM_VEC(tsm_stats_cell) cells; /* By site, unless `by_track`. */
    tsm_map cell_of;               /* If `by_track`: from site and track. */
    tsm_call_stack stack;
    TSM_VEC(size_t) innermost; /* By row: the depth, from 1, of its innermost open span. */
} tsm_stats_fold;

tsm_sink tsm_stats_sink(tsm_stats_fold *fold);
/* Once the trace is settled: true if the cell has spans, and they are chosen. */
bool tsm_stats_cell_is_chosen(tsm_stats_fold *fold, const tsm_stats_cell *cell);
/* Counts the chosen spans that never ended among the trace's problems. */
void tsm_stats_fold_count_unfinished(tsm_stats_fold *fold);
/* Moves the chosen tallies into the rows, once the trace is settled. */
TSM_MUST_USE tsm_status tsm_stats_fold_pool(tsm_stats_fold *fold, tsm_stats_rows *rows, tsm_error *err);
void tsm_stats_fold_free(tsm_stats_fold *fold);

#endif
