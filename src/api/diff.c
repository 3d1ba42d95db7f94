#include <tracesum/tracesum.h>

#include "api/diff_run.h"

static tsm_status plan_side(const tsm_options *options, const tsm_diff_plan *plan, tsm_diff_side *side, tsm_error *err)
{
    static const char *const fields[] = {"kind", "name"};
    /* Exact percentiles, because the steps between buckets are nearly as large as the changes looked for. */
    side->stats = (tsm_stats_plan){.self = plan->metric == TSM_METRIC_SELF,
                                   .without_outer = true,
                                   .exact = plan->metric == TSM_METRIC_P50 || plan->metric == TSM_METRIC_P99};
    TSM_TRY(tsm_parse_set_option("--by field", options->by ? options->by : "kind,name", fields, TSM_COUNT(fields),
                                 &side->stats.by, err));
    if (!tsm_stats_groups_by(&side->stats, TSM_BY_NAME))
        return tsm_fail(err, TSM_USAGE, "--by takes name or kind,name here");
    return tsm_parse_scope(options, &side->by_process, err);
}

static tsm_status measure_side(const tsm_options *options, tsm_text_list paths, const tsm_diff_side *side,
                               tsm_error *err)
{
    tsm_request request;
    size_t before = side->comparison->measurements.count;
    tsm_status status = tsm_request_open(&request, paths, options, err);
    if (status == TSM_OK)
        status = tsm_measure_runs(&request, side, err);
    if (status == TSM_OK && !side->comparison->failed && side->comparison->measurements.count == before)
        status = tsm_request_blame(
            &request, tsm_fail(err, TSM_NOT_APPLICABLE, "no span was chosen, so there is nothing to compare"), err);
    tsm_request_close(&request);
    return status;
}

static tsm_status compare(tsm_request *request, tsm_comparison *comparison, tsm_changes *changes, tsm_error *err)
{
    tsm_text_list sides[2] = {request->paths, request->options.versus};
    if (sides[TSM_NEW_SIDE].count == 0 && request->paths.count != 2)
        return tsm_fail(err, TSM_USAGE, "diff takes two traces or folders, or several on each side of --vs");
    if (sides[TSM_NEW_SIDE].count == 0)
        sides[TSM_NEW_SIDE] = (tsm_text_list){request->paths.items + 1, sides[TSM_BASE_SIDE].count = 1};
    tsm_diff_plan plan;
    tsm_diff_side side = {.plan = &plan, .comparison = comparison};
    TSM_TRY(tsm_diff_plan_parse(&request->options, &plan, err));
    TSM_TRY(plan_side(&request->options, &plan, &side, err));
    tsm_diff_add_columns(&plan, request->table);
    TSM_TRY(tsm_request_choose_order(request, "size", err));
    for (side.side = 0; side.side < 2; side.side++)
        TSM_TRY(measure_side(&request->options, sides[side.side], &side, err));
    TSM_TRY(tsm_judge(comparison, &plan, changes, err));
    tsm_diff_add_rows(&plan, comparison, changes, request->table);
    return tsm_order_apply(&request->order, request->table, err);
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    tsm_comparison comparison = {0};
    tsm_changes changes = {0};
    tsm_status status = compare(request, &comparison, &changes, err);
    tsm_vec_free(&changes);
    tsm_comparison_free(&comparison);
    return status;
}

tsm_status tsm_diff(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}

size_t tsm_diff_regressions(const tsm_table *table)
{
    return table->regressions;
}
