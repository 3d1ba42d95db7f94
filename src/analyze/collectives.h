/* collectives.h: matches each collective across the ranks, and splits its time into transfer and waiting.
 *
 * All the ranks of a collective finish together, so the one with the shortest kernel arrived last, and that length is
 * the transfer. No clock has to agree with another for this. */
#ifndef TSM_ANALYZE_COLLECTIVES_H
#define TSM_ANALYZE_COLLECTIVES_H

#include "analyze/steps.h"

/* One rank's part in one collective. */
typedef struct {
    int64_t start, duration, step;
    uint32_t name, group; /* Strings of the trace. */
    bool named_as_kernel;
} tsm_arrival;

typedef TSM_VEC(tsm_arrival) tsm_arrival_list;

/* Says which operation a kernel is and which group of ranks it is for. False if it is no collective. */
typedef bool (*tsm_collective_namer)(tsm_str kernel, const tsm_detail *detail, tsm_str *name, tsm_buf *group);

/* Gathers the arrivals of one trace whose device work is joined. Zeroed apart from the first three fields. */
typedef struct {
    const tsm_device_work *work;
    tsm_selection *selection;
    tsm_collective_namer namer;
    tsm_steps steps;
    tsm_map step_of; /* From an operation's track and start. */
    tsm_buf group;
    tsm_arrival_list list;
} tsm_arrivals;

/* `*any` is false if the trace has no communication, so that it needs no pass. */
TSM_MUST_USE tsm_status tsm_arrivals_prepare(tsm_arrivals *arrivals, bool *any, tsm_error *err);
tsm_sink tsm_arrivals_sink(tsm_arrivals *arrivals);
void tsm_arrivals_free(tsm_arrivals *arrivals);

typedef struct {
    int64_t shortest, longest;
    tsm_i128 sum;
    int64_t last_rank;
    bool last_is_tied;
} tsm_collective;

/* The collectives of one name, group and step, in order. */
typedef struct {
    uint32_t name, group;
    uint64_t ranks;
    bool counts_differ; /* So no one can tell which belong together. */
    TSM_VEC(tsm_collective) list;
} tsm_collective_run;

/* Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_collective_run) runs;
    tsm_map run_of;
    tsm_string_pool texts;
    tsm_map file_of; /* From a rank and a step: the number of the first file that had them, which alone counts. */
    uint64_t files;
} tsm_collectives;

TSM_MUST_USE tsm_status tsm_collectives_add(tsm_collectives *all, tsm_arrivals *arrivals, int64_t rank, tsm_error *err);
void tsm_collectives_free(tsm_collectives *all);

typedef struct {
    uint32_t name, group;
    uint64_t count, ranks;
    tsm_i128 transfer, wait, longest_wait; /* `wait` is the average rank's. */
    int64_t last_rank;
    uint64_t times_last; /* 0 if no rank ever was. */
} tsm_collective_total;

/* Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_collective_total) by_name;
    tsm_collective_total all;
    uint64_t unmatched;
} tsm_collective_totals;

TSM_MUST_USE tsm_status tsm_collectives_total(const tsm_collectives *all, tsm_collective_totals *out, tsm_error *err);
void tsm_collectives_add_columns(tsm_table *table);
void tsm_collectives_add_rows(const tsm_collectives *all, const tsm_collective_totals *totals, tsm_table *table);

#endif
