#include "analyze/rank_test.h"

#include <math.h>
#include <stdint.h>

enum { MOST_EXACT_RUNS = 40 };

#define NORMAL_QUANTILE 1.959964 /* With half of TSM_SIGNIFICANCE above it. */

/* Ranks are doubled, so that the shared rank of a tie is whole too. */
typedef struct {
    size_t new_sum;
    double tie_cubes; /* The sum of t^3 - t over the groups of t equal values. */
} ranking;

static int compare_values(const void *a, const void *b)
{
    return TSM_COMPARE(*(const long double *)a, *(const long double *)b);
}

void tsm_sort_values(long double *values, size_t count)
{
    if (count > 1)
        qsort(values, count, sizeof *values, compare_values);
}

long double tsm_median(tsm_runs runs)
{
    return (runs.values[(runs.count - 1) / 2] + runs.values[runs.count / 2]) / 2;
}

static ranking rank_all(tsm_runs base, tsm_runs new_runs, size_t *ranks)
{
    ranking r = {0};
    for (size_t b = 0, n = 0; b < base.count || n < new_runs.count;) {
        bool base_next = n == new_runs.count || (b < base.count && base.values[b] < new_runs.values[n]);
        long double value = base_next ? base.values[b] : new_runs.values[n];
        size_t first = b + n, first_new = n;
        while (b < base.count && base.values[b] == value)
            b++;
        while (n < new_runs.count && new_runs.values[n] == value)
            n++;
        double tied = (double)(b + n - first);
        for (size_t i = first; i < b + n; i++)
            ranks[i] = first + b + n + 1;
        r.new_sum += (n - first_new) * (first + b + n + 1);
        r.tie_cubes += tied * tied * tied - tied;
    }
    return r;
}

/* Counts the ways to pick `picked` of the ranks for each sum, and gives their shares. NULL when out of memory. */
static const double *share_out(tsm_rank_tester *t, size_t all, size_t picked, bool tied)
{
    size_t sums = all * (all + 1) + 1;
    t->ways.count = 0;
    if (!tsm_vec_extend(&t->ways, (picked + 1) * sums) || !tsm_vec_extend(&t->tied, sums) ||
        !tsm_vec_extend(&t->untied, sums))
        return NULL;
    double *ways = t->ways.items, *shares = tied ? t->tied.items : t->untied.items, total = 0;
    ways[0] = 1;
    for (size_t i = 0, reached = 0; i < all; i++) {
        size_t rank = tied ? t->ranks.items[i] : 2 * (i + 1);
        for (size_t k = TSM_MIN(i + 1, picked); k > 0; k--) {
            for (size_t sum = 0; sum <= reached; sum++)
                ways[k * sums + sum + rank] += ways[(k - 1) * sums + sum];
        }
        reached += rank;
    }
    for (size_t sum = 0; sum < sums; sum++)
        total += ways[picked * sums + sum];
    for (size_t sum = 0; sum < sums; sum++)
        shares[sum] = ways[picked * sums + sum] / total;
    return shares;
}

static const double *untied_shares(tsm_rank_tester *t, size_t base, size_t picked)
{
    if (t->untied_base == base && t->untied_new == picked)
        return t->untied.items;
    const double *shares = share_out(t, base + picked, picked, false);
    t->untied_base = shares ? base : 0;
    t->untied_new = picked;
    return shares;
}

static double find_p(tsm_rank_tester *t, size_t base, size_t picked, ranking r)
{
    double all = (double)(base + picked), middle = (double)picked * (all + 1),
           distance = fabs((double)r.new_sum - middle);
    if (distance == 0)
        return 1;
    if (base + picked > MOST_EXACT_RUNS) {
        double variance = (double)base * (double)picked / 3 * (all + 1 - r.tie_cubes / (all * (all - 1)));
        return erfc((distance - 1) / sqrt(2 * variance));
    }
    const double *shares = r.tie_cubes > 0 ? share_out(t, base + picked, picked, true) : untied_shares(t, base, picked);
    double p = 0;
    t->failed |= !shares;
    for (size_t sum = 0; shares && sum <= (base + picked) * (base + picked + 1); sum++)
        p += fabs((double)sum - middle) >= distance ? shares[sum] : 0;
    return TSM_MIN(p, 1);
}

/* Which of the sorted differences, from 1, begins the interval; 0 if the runs are too few for one. */
static size_t interval_position(tsm_rank_tester *t, size_t base, size_t picked)
{
    double pairs = (double)base * (double)picked;
    if (base + picked > MOST_EXACT_RUNS)
        return (size_t)fmax(pairs / 2 + 0.5 - NORMAL_QUANTILE * sqrt(pairs * (double)(base + picked + 1) / 12), 0);
    const double *shares = untied_shares(t, base, picked);
    size_t position = 0;
    t->failed |= !shares;
    for (double below = 0;
         shares && (below += shares[picked * (picked + 1) + 2 * position]) <= TSM_SIGNIFICANCE / 2 + 1e-12;)
        position++;
    return position;
}

/* It grows with both `new_run` and `column`. */
static long double difference(tsm_runs base, tsm_runs new_runs, size_t new_run, size_t column)
{
    return new_runs.values[new_run] - base.values[base.count - 1 - column];
}

static long double guess_difference(const tsm_pair_window *windows, tsm_runs base, tsm_runs new_runs, uint64_t round)
{
    size_t left = 0, run = 0;
    for (size_t i = 0; i < new_runs.count; i++)
        left += windows[i].to - windows[i].from;
    size_t pick = (size_t)((tsm_u128)(round * 0x9E3779B97F4A7C15u) * left >> 64);
    for (; pick >= windows[run].to - windows[run].from; run++)
        pick -= windows[run].to - windows[run].from;
    return difference(base, new_runs, run, windows[run].from + pick);
}

/* The `position`-th smallest, from 1, of the differences between a new and a base run. It never lists them, since
 * they are as many as the square of the runs. */
static long double select_difference(tsm_pair_window *windows, tsm_runs base, tsm_runs new_runs, size_t position)
{
    for (size_t i = 0; i < new_runs.count; i++)
        windows[i] = (tsm_pair_window){.to = base.count};
    for (uint64_t round = 1;; round++) {
        long double guess = guess_difference(windows, base, new_runs, round);
        size_t below = base.count, through = base.count, all_below = 0, all_through = 0;
        for (size_t i = 0; i < new_runs.count; i++) {
            while (below > 0 && difference(base, new_runs, i, below - 1) >= guess)
                below--;
            while (through > 0 && difference(base, new_runs, i, through - 1) > guess)
                through--;
            all_below += windows[i].below = below;
            all_through += windows[i].through = through;
        }
        if (position > all_below && position <= all_through)
            return guess;
        for (size_t i = 0; i < new_runs.count; i++) {
            if (position <= all_below)
                windows[i].to = windows[i].below;
            else
                windows[i].from = windows[i].through;
        }
    }
}

static void find_interval(tsm_rank_tester *t, tsm_runs base, tsm_runs new_runs, tsm_rank_result *result)
{
    size_t position = interval_position(t, base.count, new_runs.count), pairs = base.count * new_runs.count;
    t->failed |= position > 0 && !tsm_vec_reserve(&t->windows, new_runs.count);
    if (position == 0 || t->failed)
        return;
    result->has_interval = true;
    result->low = select_difference(t->windows.items, base, new_runs, position);
    result->high = select_difference(t->windows.items, base, new_runs, pairs + 1 - position);
}

tsm_rank_result tsm_rank_test(tsm_rank_tester *t, tsm_runs base, tsm_runs new_runs)
{
    tsm_rank_result result = {.p = 1};
    size_t all = base.count + new_runs.count;
    if (!tsm_vec_extend(&t->ranks, all)) {
        t->failed = true;
        return result;
    }
    ranking r = rank_all(base, new_runs, t->ranks.items);
    result.direction = TSM_COMPARE(r.new_sum, new_runs.count * (all + 1));
    result.p = find_p(t, base.count, new_runs.count, r);
    find_interval(t, base, new_runs, &result);
    return result;
}

void tsm_rank_tester_free(tsm_rank_tester *t)
{
    tsm_vec_free(&t->untied);
    tsm_vec_free(&t->tied);
    tsm_vec_free(&t->ways);
    tsm_vec_free(&t->ranks);
    tsm_vec_free(&t->windows);
}

double tsm_least_p(size_t base_count, size_t new_count)
{
    double p = 2;
    for (size_t i = 1; i <= new_count; i++)
        p *= (double)i / (double)(base_count + i);
    return TSM_MIN(p, 1);
}

size_t tsm_runs_needed(size_t rows)
{
    size_t runs = 2;
    while (tsm_least_p(runs, runs) * (double)rows > TSM_SIGNIFICANCE)
        runs++;
    return runs;
}

static int compare_p_values(const void *a, const void *b)
{
    return TSM_COMPARE(**(double *const *)a, **(double *const *)b);
}

void tsm_adjust_p_values(double **p_values, size_t count)
{
    if (count > 1)
        qsort(p_values, count, sizeof *p_values, compare_p_values);
    double least = 1;
    for (size_t i = count; i-- > 0;)
        *p_values[i] = least = fmin(least, *p_values[i] * (double)count / (double)(i + 1));
}
