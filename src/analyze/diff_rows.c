/* diff_rows.c: lays a comparison out as a table, and sums it up in words. */
#include "analyze/diff.h"

#include <math.h>

static const char *const verdict_names[TSM_VERDICTS] = {"slower", "faster", "new", "gone", "unknown", "same"};

void tsm_diff_add_columns(const tsm_diff_plan *plan, tsm_table *table)
{
    tsm_column_type measure = plan->metric == TSM_METRIC_COUNT ? TSM_COLUMN_REAL : TSM_COLUMN_NS;
    const tsm_column columns[] = {{"kind", TSM_COLUMN_TEXT, TSM_SHOW_IF_ROOM},
                                  {"name", TSM_COLUMN_TEXT, TSM_SHOW_NAME},
                                  {"base_count", TSM_COLUMN_INT, TSM_SHOW_IF_ROOM},
                                  {"new_count", TSM_COLUMN_INT, TSM_SHOW_IF_ROOM},
                                  {"base_ns", measure, 0},
                                  {"new_ns", measure, 0},
                                  {"delta_ns", measure, TSM_SHOW_SIGN | TSM_SHOW_IF_ROOM},
                                  {"delta_pct", TSM_COLUMN_PERCENT, TSM_SHOW_SIGN},
                                  {"p_value", TSM_COLUMN_REAL, TSM_SHOW_NEVER},
                                  {"verdict", TSM_COLUMN_TEXT, 0},
                                  {"low_pct", TSM_COLUMN_PERCENT, TSM_SHOW_SIGN | TSM_SHOW_IF_ROOM},
                                  {"high_pct", TSM_COLUMN_PERCENT, TSM_SHOW_SIGN | TSM_SHOW_IF_ROOM},
                                  {"adjusted_p", TSM_COLUMN_REAL, TSM_SHOW_ROUGHLY | TSM_SHOW_IF_ROOM},
                                  {"size", TSM_COLUMN_REAL, TSM_SHOW_NEVER}};
    tsm_table_add_columns(table, columns, TSM_COUNT(columns));
}

static void put_real_if(tsm_table *table, bool known, double value)
{
    tsm_table_put(table, known && isfinite(value) ? (tsm_cell){.real = value} : (tsm_cell){.empty = true});
}

static void put_measure(const tsm_diff_plan *plan, bool known, long double value, tsm_table *table)
{
    if (plan->metric == TSM_METRIC_COUNT || !known)
        put_real_if(table, known, (double)value);
    else
        tsm_table_put_int(table, llroundl(value));
}

static void put_change(const tsm_diff_plan *plan, const tsm_change *c, tsm_table *table)
{
    bool adds_up = tsm_metric_adds_up(plan->metric), comparable = adds_up || (c->present[0] && c->present[1]);
    long double base = c->value[TSM_BASE_SIDE], delta = c->value[TSM_NEW_SIDE] - base;
    if (plan->metric != TSM_METRIC_COUNT)
        delta = roundl(c->value[TSM_NEW_SIDE]) - roundl(base);
    tsm_table_put_text(table, c->kind);
    tsm_table_put_text(table, c->name);
    for (unsigned side = 0; side < 2; side++)
        tsm_table_put_int(table, llroundl(c->count[side]));
    for (unsigned side = 0; side < 2; side++)
        put_measure(plan, adds_up || c->present[side], c->value[side], table);
    put_measure(plan, comparable, delta, table);
    put_real_if(table, comparable && c->present[TSM_BASE_SIDE], tsm_change_percent(c));
    put_real_if(table, c->tested, c->test.p);
    tsm_table_put_borrowed(table, tsm_str_of(verdict_names[c->verdict]));
    put_real_if(table, c->test.has_interval && base > 0, base > 0 ? (double)(100 * c->test.low / base) : 0);
    put_real_if(table, c->test.has_interval && base > 0, base > 0 ? (double)(100 * c->test.high / base) : 0);
    put_real_if(table, c->tested, c->adjusted_p);
    tsm_table_put_real(table, (double)fabsl(delta));
}

static void sum_up(const size_t verdicts[TSM_VERDICTS], const tsm_comparison *comparison, tsm_table *table)
{
    tsm_buf text = {0};
    for (size_t i = 0; i < TSM_VERDICTS; i++) {
        if (verdicts[i] > 0)
            tsm_buf_printf(&text, "%s%zu %s", text.size > 0 ? ", " : "", verdicts[i], verdict_names[i]);
    }
    if (comparison->runs[0] + comparison->runs[1] == 2)
        tsm_table_add_note(table, "%s. With one run a side there is no test for noise: the thresholds alone decide.",
                           tsm_buf_text(&text));
    else
        tsm_table_add_note(table, "%s. Medians of %zu base and %zu new runs; low and high bound the change at 95%%.",
                           tsm_buf_text(&text), comparison->runs[0], comparison->runs[1]);
    table->failed |= text.failed;
    tsm_buf_free(&text);
}

void tsm_diff_add_rows(const tsm_diff_plan *plan, const tsm_comparison *comparison, const tsm_changes *changes,
                       tsm_table *table)
{
    size_t verdicts[TSM_VERDICTS] = {0}, tested = 0, after_verdict = 0;
    for (size_t i = 0; i < changes->count; i++) {
        const tsm_change *change = &changes->items[i];
        verdicts[change->verdict]++;
        tested += change->tested;
        table->regressions += change->fails;
        if (!plan->only_changed || change->verdict != TSM_VERDICT_SAME)
            put_change(plan, change, table);
    }
    tsm_table_find_column(table, "verdict", &after_verdict);
    while (tested == 0 && ++after_verdict < table->columns.count)
        table->columns.items[after_verdict].show = TSM_SHOW_NEVER;
    sum_up(verdicts, comparison, table);
    if (tested > 0 && (verdicts[TSM_VERDICT_UNKNOWN] > 0 ||
                       tsm_least_p(comparison->runs[0], comparison->runs[1]) * (double)tested > TSM_SIGNIFICANCE))
        tsm_table_add_note(table, "The runs are too few to tell: one change among %zu row%s needs %zu runs a side.",
                           tested, tested == 1 ? "" : "s", tsm_runs_needed(tested));
    if (table->regressions > 0)
        tsm_table_add_note(table, "%zu %s the gate.", table->regressions,
                           table->regressions == 1 ? "row fails" : "rows fail");
}
