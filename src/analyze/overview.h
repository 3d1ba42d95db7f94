/* overview.h: the sections of the first screen. */
#ifndef TSM_ANALYZE_OVERVIEW_H
#define TSM_ANALYZE_OVERVIEW_H

#include "analyze/collectives.h"
#include "analyze/ranks.h"
#include "analyze/stats.h"
#include "analyze/workers.h"

/* What is known of the traces apart from their statistics. Zeroed is empty. */
typedef struct {
    size_t traces;
    char description[96]; /* The first trace's. */
    bool formats_differ, has_ranks;
    bool work_is_picked; /* So the gaps in it need not be idle time. */
    int64_t rank, longest;
    uint64_t threads, devices, workers, samples;
    tsm_string_pool remarks;
    tsm_usage_list devices_used; /* Their ids are among `device_ids`. */
    tsm_string_pool device_ids;
    tsm_worker_group worker_time;
} tsm_overview_facts;

void tsm_overview_note_trace(tsm_overview_facts *facts, const tsm_selection *selection);
/* False when out of memory. */
bool tsm_overview_note_devices(tsm_overview_facts *facts, const tsm_usage_list *usage, const tsm_trace *trace);
void tsm_overview_note_workers(tsm_overview_facts *facts, const tsm_breakdown *by_worker);
void tsm_overview_facts_free(tsm_overview_facts *facts);

/* Groups by kind and name, with self time. */
tsm_stats_plan tsm_overview_plan(void);
/* Also sets the layout. */
void tsm_overview_add_columns(tsm_table *table);
/* A row with no figure. */
void tsm_overview_say(tsm_table *table, const char *section, const char *name, const char *format, ...)
    TSM_PRINTF(4, 5);
/* A row with a bar; a negative `count` is none. */
void tsm_overview_put_figure(tsm_table *table, const char *section, tsm_str name, int64_t count, int64_t total,
                             double whole);

/* Nothing unless there are several ranks, whose stragglers have been found. */
void tsm_overview_add_ranks(const tsm_rank_rows *ranks, const tsm_collective_total *collectives, tsm_table *table);
void tsm_overview_describe(const tsm_overview_facts *facts, const tsm_stats_rows *rows, tsm_text_list paths,
                           tsm_table *table);
void tsm_overview_add_devices(const tsm_overview_facts *facts, tsm_table *table);
void tsm_overview_add_workers(const tsm_overview_facts *facts, tsm_table *table);
/* The largest rows of each kind: `top` of each, or as many as suit one screen if that is 0. */
void tsm_overview_add_largest(const tsm_stats_rows *rows, size_t top, tsm_table *table);
void tsm_overview_suggest(const tsm_overview_facts *facts, const tsm_stats_rows *rows, tsm_text_list paths,
                          tsm_table *table);

#endif
