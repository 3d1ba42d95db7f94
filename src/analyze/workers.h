/* workers.h: how the workers of a task runtime spent their time. */
#ifndef TSM_ANALYZE_WORKERS_H
#define TSM_ANALYZE_WORKERS_H

#include "analyze/selection.h"
#include "model/table.h"

/* In the order of their columns. */
typedef enum {
    TSM_WORKER_EXEC,
    TSM_WORKER_IDLE,
    TSM_WORKER_OVERHEAD,
    TSM_WORKER_FETCH,
    TSM_WORKER_CLASSES
} tsm_worker_class;
enum { TSM_WORKERS_BY_RANK, TSM_WORKERS_BY_TYPE, TSM_WORKERS_BY_WORKER, TSM_WORKERS_BY_STATE, TSM_WORKERS_BY_COUNT };

extern const char *const tsm_worker_class_names[TSM_WORKER_CLASSES];

typedef struct {
    tsm_str state;
    tsm_worker_class becomes;
    bool used;
} tsm_reclassing;

/* Zeroed groups by nothing. */
typedef struct {
    unsigned by; /* A bit for each TSM_WORKERS_BY_ value. */
    TSM_VEC(tsm_reclassing) reclassings;
    int64_t sequential; /* How long the tasks take on one worker; 0 if unknown. */
} tsm_workers_plan;

/* Borrows the options' texts. Free `reclassings` even after a failure. */
TSM_MUST_USE tsm_status tsm_workers_plan_parse(const tsm_options *options, tsm_workers_plan *out, tsm_error *err);

typedef struct {
    uint32_t site, track;
    int64_t time;
} tsm_activity;

enum { TSM_ACTIVITY_GUESSES = 2048 };

/* Zeroed apart from `selection`. */
typedef struct {
    tsm_selection *selection;
    TSM_VEC(tsm_activity) activities;
    tsm_map activity_of;                    /* From site and track. */
    uint32_t guesses[TSM_ACTIVITY_GUESSES]; /* The same, but quicker and maybe wrong. */
} tsm_workers_fold;

tsm_sink tsm_workers_sink(tsm_workers_fold *fold);
void tsm_workers_fold_free(tsm_workers_fold *fold);

/* Once the trace is settled: true if it has workers whose states the reader or the plan can class. */
bool tsm_has_workers(const tsm_trace *trace, const tsm_workers_plan *plan);
/* The TSM_NOT_APPLICABLE failure for a trace that has none, which says what it has instead. */
TSM_MUST_USE tsm_status tsm_fail_no_workers(const tsm_trace *trace, tsm_error *err);

typedef struct {
    uint32_t worker, type, state; /* A track, and strings of the trace; 0 where the plan does not group by it. */
    uint32_t rank;
    tsm_i128 by_class[TSM_WORKER_CLASSES];
    tsm_i128 scheduling; /* A part of the overhead. */
} tsm_worker_group;

/* Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_worker_group) groups;
    tsm_worker_group all;
} tsm_breakdown;

/* Of the chosen workers and states. TSM_LIMIT if the time of all does not fit 63 bits. */
TSM_MUST_USE tsm_status tsm_break_down(const tsm_workers_fold *fold, tsm_workers_plan *plan, tsm_breakdown *out,
                                       tsm_error *err);
tsm_i128 tsm_worker_total(const tsm_worker_group *group);

void tsm_workers_add_columns(const tsm_workers_plan *plan, bool with_file, tsm_table *table);
/* A row for `group`, or the row ALL if `is_all`. */
void tsm_workers_add_row(const tsm_workers_plan *plan, const tsm_trace *trace, const tsm_worker_group *group,
                         bool is_all, bool with_file, tsm_table *table);
/* Appends "parallel 61% = pipeline 70% x ...". Nothing if no time was spent. */
void tsm_describe_efficiency(const tsm_worker_group *all, int64_t sequential, tsm_buf *out);

#endif
