/* rank_test.h: tells whether two small samples differ, assuming nothing of their shape. */
#ifndef TSM_ANALYZE_RANK_TEST_H
#define TSM_ANALYZE_RANK_TEST_H

#include "base/vec.h"

#define TSM_SIGNIFICANCE 0.05

/* Sorted, and not empty. */
typedef struct {
    const long double *values;
    size_t count;
} tsm_runs;

/* The base runs whose differences from one new run may still be the one sought: from `from` up to `to`, counted from
 * the largest. `below` and `through` count those whose differences are less than, and at most, a guess. */
typedef struct {
    size_t from, to, below, through;
} tsm_pair_window;

/* Keeps the work that rows with the same numbers of runs can share. Zeroed is empty. */
typedef struct {
    TSM_VEC(double) untied, tied; /* By doubled rank sum: its chance if the two sides do not differ. */
    size_t untied_base, untied_new;
    TSM_VEC(double) ways;
    TSM_VEC(size_t) ranks;
    TSM_VEC(tsm_pair_window) windows; /* By new run. */
    bool failed;                      /* Sticky: memory ran out. */
} tsm_rank_tester;

typedef struct {
    double p;      /* Two-sided. */
    int direction; /* 1 if the new runs rank higher, -1 if lower, 0 if neither. */
    bool has_interval;
    long double low, high; /* The 95% interval of the shift from base to new, after Hodges and Lehmann. */
} tsm_rank_result;

/* Mann and Whitney's test: exact, ties included, for up to 40 runs in all, and by the normal curve for more. */
tsm_rank_result tsm_rank_test(tsm_rank_tester *tester, tsm_runs base, tsm_runs new_runs);
void tsm_rank_tester_free(tsm_rank_tester *tester);

/* The smallest p that these numbers of runs can give. */
double tsm_least_p(size_t base_count, size_t new_count);
/* The runs that each side needs before one change among `rows` can be significant. */
size_t tsm_runs_needed(size_t rows);
/* Benjamini and Hochberg's correction, in place. It reorders the pointers. */
void tsm_adjust_p_values(double **p_values, size_t count);

long double tsm_median(tsm_runs runs);
void tsm_sort_values(long double *values, size_t count);

#endif
