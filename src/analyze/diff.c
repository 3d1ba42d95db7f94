#include "analyze/diff.h"

#include "analyze/criteria.h"
#include "base/number.h"
#include "base/sort.h"
#include "base/suggest.h"

#include <math.h>

static tsm_status parse_percent(const char *option, const char *text, double *percent, tsm_error *err)
{
    tsm_str number = tsm_str_of(text);
    number.size -= tsm_str_ends(number, "%");
    if (text && (!tsm_parse_real(number, percent) || !isfinite(*percent) || *percent < 0))
        return tsm_fail(err, TSM_USAGE, "%s takes a percentage, such as 5%%, not '%s'", option, text);
    return TSM_OK;
}

tsm_status tsm_diff_plan_parse(const tsm_options *options, tsm_diff_plan *out, tsm_error *err)
{
    static const char *const metrics[] = {"total", "self", "count", "gpu", "mean", "p50", "p99"};
    static const char *const periods[] = {"frame", "step"};
    size_t metric = 0, period;
    if (options->metric)
        TSM_TRY(tsm_choose("metric", tsm_str_of(options->metric), metrics, TSM_COUNT(metrics), &metric, err));
    if (options->per)
        TSM_TRY(tsm_choose("period", tsm_str_of(options->per), periods, TSM_COUNT(periods), &period, err));
    *out = (tsm_diff_plan){(tsm_metric)metric,          options->per != NULL, options->changed,
                           options->fail_above != NULL, options->fail_on_new, .min_change = 2};
    if (out->per_step && !tsm_metric_adds_up(out->metric))
        return tsm_fail(err, TSM_USAGE, "--per divides a sum, and --metric %s is none", options->metric);
    if (options->min_delta && out->metric == TSM_METRIC_COUNT)
        return tsm_fail(err, TSM_USAGE, "--min-delta is a time, and --metric count is none");
    if (options->min_delta)
        TSM_TRY(tsm_parse_time_option("--min-delta", options->min_delta, &out->min_delta, err));
    TSM_TRY(parse_percent("--min-change", options->min_change, &out->min_change, err));
    return parse_percent("--fail-above", options->fail_above, &out->fail_above, err);
}

void tsm_comparison_add(tsm_comparison *c, unsigned side, const char *kind, tsm_str name, uint64_t count,
                        long double value)
{
    c->scratch.size = 0;
    tsm_buf_add(&c->scratch, (tsm_str){kind, strlen(kind) + 1});
    tsm_buf_add(&c->scratch, name);
    tsm_measurement measured = {tsm_string_pool_intern(&c->keys, tsm_buf_str(&c->scratch)), side, count, value};
    c->failed |= c->scratch.failed || c->keys.failed || !tsm_vec_push(&c->measurements, measured);
}

void tsm_comparison_free(tsm_comparison *c)
{
    tsm_string_pool_free(&c->keys);
    tsm_vec_free(&c->measurements);
    tsm_buf_free(&c->scratch);
}

double tsm_change_percent(const tsm_change *change)
{
    long double base = change->value[TSM_BASE_SIDE], delta = change->value[TSM_NEW_SIDE] - base;
    return base > 0 ? (double)(100 * delta / base) : delta > 0 ? INFINITY : 0;
}

typedef struct {
    const tsm_comparison *comparison;
    const tsm_diff_plan *plan;
    tsm_rank_tester tester;
    long double *values[2]; /* By side, with room for each run. */
} judging;

static inline bool goes_before(const tsm_measurement *a, const tsm_measurement *b)
{
    return a->row != b->row ? a->row < b->row : a->side < b->side;
}

TSM_DEFINE_SORT(sort_measurements, tsm_measurement, goes_before)

/* Runs that lack the name go first, as zeros, up to `size` in all. */
static tsm_runs gather(long double *values, size_t size, const tsm_measurement *found, size_t found_count, bool counts)
{
    size_t lacking = size - found_count;
    memset(values, 0, lacking * sizeof *values);
    for (size_t i = 0; i < found_count; i++)
        values[lacking + i] = counts ? (long double)found[i].count : found[i].value;
    tsm_sort_values(values + lacking, found_count);
    return (tsm_runs){values, size};
}

/* Takes one row's measurements, which begin at `*next`. */
static tsm_change measure_change(judging *j, const tsm_measurement **next, const tsm_measurement *end)
{
    uint32_t row = (*next)->row;
    tsm_str key = tsm_string_pool_get(&j->comparison->keys, row), kind = tsm_str_of(key.data);
    tsm_change change = {.kind = kind, .name = tsm_str_skip(key, kind.size + 1)};
    tsm_runs runs[2] = {{0}};
    for (unsigned side = 0; side < 2; side++) {
        const tsm_measurement *found = *next;
        while (*next < end && (*next)->row == row && (*next)->side == side)
            ++*next;
        size_t found_count = (size_t)(*next - found), all = j->comparison->runs[side];
        if (!(change.present[side] = found_count > 0))
            continue;
        change.count[side] = tsm_median(gather(j->values[side], all, found, found_count, true));
        runs[side] =
            gather(j->values[side], tsm_metric_adds_up(j->plan->metric) ? all : found_count, found, found_count, false);
        change.value[side] = tsm_median(runs[side]);
    }
    change.tested = change.present[0] && change.present[1] && j->comparison->runs[0] + j->comparison->runs[1] > 2;
    if (change.tested) {
        change.test = tsm_rank_test(&j->tester, runs[0], runs[1]);
        change.adjusted_p = change.test.p;
        change.least_p = tsm_least_p(runs[0].count, runs[1].count);
    }
    return change;
}

static tsm_verdict decide(const tsm_diff_plan *plan, const tsm_change *change, size_t rows_tested)
{
    if (!change->present[TSM_BASE_SIDE] || !change->present[TSM_NEW_SIDE])
        return change->present[TSM_NEW_SIDE] ? TSM_VERDICT_NEW : TSM_VERDICT_GONE;
    long double delta = change->value[TSM_NEW_SIDE] - change->value[TSM_BASE_SIDE];
    if (fabs(tsm_change_percent(change)) <= plan->min_change || fabsl(delta) <= (long double)plan->min_delta)
        return TSM_VERDICT_SAME;
    if (!change->tested || (change->adjusted_p <= TSM_SIGNIFICANCE && change->test.direction == (delta > 0 ? 1 : -1)))
        return delta > 0 ? TSM_VERDICT_SLOWER : TSM_VERDICT_FASTER;
    return change->least_p * (double)rows_tested > TSM_SIGNIFICANCE ? TSM_VERDICT_UNKNOWN : TSM_VERDICT_SAME;
}

static bool decide_all(const tsm_diff_plan *plan, tsm_changes *changes)
{
    double **p_values = calloc(changes->count + 1, sizeof *p_values);
    if (!p_values)
        return false;
    size_t tested = 0;
    for (size_t i = 0; i < changes->count; i++) {
        if (changes->items[i].tested)
            p_values[tested++] = &changes->items[i].adjusted_p;
    }
    tsm_adjust_p_values(p_values, tested);
    free(p_values);
    for (size_t i = 0; i < changes->count; i++) {
        tsm_change *change = &changes->items[i];
        change->verdict = decide(plan, change, tested);
        change->fails = change->verdict == TSM_VERDICT_NEW ? plan->fail_on_new
                                                           : change->verdict == TSM_VERDICT_SLOWER && plan->has_gate &&
                                                                 tsm_change_percent(change) > plan->fail_above;
    }
    return true;
}

tsm_status tsm_judge(tsm_comparison *c, const tsm_diff_plan *plan, tsm_changes *out, tsm_error *err)
{
    judging j = {c, plan, .values = {calloc(c->runs[0], sizeof(long double)), calloc(c->runs[1], sizeof(long double))}};
    bool done = !c->failed && j.values[0] && j.values[1];
    if (done && c->measurements.count > 0) {
        const tsm_measurement *next = c->measurements.items, *end = next + c->measurements.count;
        done = sort_measurements(c->measurements.items, c->measurements.count);
        while (done && next < end)
            done = tsm_vec_push(out, measure_change(&j, &next, end));
    }
    done = done && !j.tester.failed && decide_all(plan, out);
    tsm_rank_tester_free(&j.tester);
    free(j.values[0]);
    free(j.values[1]);
    return done ? TSM_OK : tsm_fail_memory(err);
}
