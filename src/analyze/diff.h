/* diff.h: what changed between two sets of runs. The run is the sample, never the span. */
#ifndef TSM_ANALYZE_DIFF_H
#define TSM_ANALYZE_DIFF_H

#include "analyze/rank_test.h"
#include "base/buf.h"
#include "base/string_pool.h"
#include "model/table.h"

#include <tracesum/options.h>

typedef enum {
    TSM_METRIC_TOTAL,
    TSM_METRIC_SELF,
    TSM_METRIC_COUNT,
    TSM_METRIC_GPU,
    TSM_METRIC_MEAN,
    TSM_METRIC_P50,
    TSM_METRIC_P99
} tsm_metric;
typedef enum {
    TSM_VERDICT_SLOWER,
    TSM_VERDICT_FASTER,
    TSM_VERDICT_NEW,
    TSM_VERDICT_GONE,
    TSM_VERDICT_UNKNOWN,
    TSM_VERDICT_SAME,
    TSM_VERDICTS
} tsm_verdict;
enum { TSM_BASE_SIDE, TSM_NEW_SIDE };

typedef struct {
    tsm_metric metric;
    bool per_step, only_changed, has_gate, fail_on_new;
    double min_change, fail_above; /* Percentages. */
    int64_t min_delta;
} tsm_diff_plan;

TSM_MUST_USE tsm_status tsm_diff_plan_parse(const tsm_options *options, tsm_diff_plan *out, tsm_error *err);

/* True if a run without a name has 0 of the metric, rather than no value. */
static inline bool tsm_metric_adds_up(tsm_metric metric)
{
    return metric <= TSM_METRIC_GPU;
}

typedef struct {
    uint32_t row;
    uint32_t side;
    uint64_t count;
    long double value;
} tsm_measurement;

/* Zeroed is empty. */
typedef struct {
    size_t runs[2];       /* By side. The caller counts them. */
    tsm_string_pool keys; /* The kind, a NUL and the name. A key's id is its row. */
    TSM_VEC(tsm_measurement) measurements;
    tsm_buf scratch;
    bool failed; /* Sticky: memory ran out. */
} tsm_comparison;

/* At most once for a kind and name in each run. */
void tsm_comparison_add(tsm_comparison *comparison, unsigned side, const char *kind, tsm_str name, uint64_t count,
                        long double value);
void tsm_comparison_free(tsm_comparison *comparison);

typedef struct {
    tsm_str kind, name;
    long double count[2], value[2]; /* Medians, by side. */
    tsm_rank_result test;
    double least_p, adjusted_p;
    tsm_verdict verdict;
    bool present[2], tested;
    bool fails; /* The gate. */
} tsm_change;

typedef TSM_VEC(tsm_change) tsm_changes;

/* The changes borrow their texts from the comparison. */
TSM_MUST_USE tsm_status tsm_judge(tsm_comparison *comparison, const tsm_diff_plan *plan, tsm_changes *out,
                                  tsm_error *err);
/* Of the new median over the base's; infinite if only that is 0. */
double tsm_change_percent(const tsm_change *change);

void tsm_diff_add_columns(const tsm_diff_plan *plan, tsm_table *table);
/* Also notes what was found, and counts the rows that fail the gate. */
void tsm_diff_add_rows(const tsm_diff_plan *plan, const tsm_comparison *comparison, const tsm_changes *changes,
                       tsm_table *table);

#endif
