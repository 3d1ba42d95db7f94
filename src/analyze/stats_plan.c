/* stats_plan.c: reads the options that only `stats` has. */
#include "analyze/stats.h"

#include "base/number.h"

static bool parse_percent(tsm_str text, int64_t *percent)
{
    text = tsm_str_trim(text);
    text.size -= tsm_str_ends(text, "%");
    return tsm_parse_scaled(text, TSM_PERCENT_SCALE, percent) && *percent >= 0 && *percent <= 100 * TSM_ONE_PERCENT;
}

static tsm_status parse_percentiles(const char *text, tsm_stats_plan *plan, tsm_error *err)
{
    for (tsm_str rest = tsm_str_of(text), word; tsm_str_split(&rest, ',', &word);) {
        int64_t percent;
        if (!parse_percent(word, &percent))
            return tsm_fail(err, TSM_USAGE, "--percentiles takes numbers from 0 to 100, such as 50,99.9, not '%s'",
                            text);
        size_t at = 0;
        while (at < plan->percentile_count && plan->percentiles[at] != percent)
            at++;
        if (at == TSM_MOST_PERCENTILES)
            return tsm_fail(err, TSM_USAGE, "--percentiles takes at most %d numbers", TSM_MOST_PERCENTILES);
        plan->percentiles[at] = percent;
        plan->percentile_count = TSM_MAX(plan->percentile_count, at + 1);
    }
    return TSM_OK;
}

tsm_status tsm_stats_plan_parse(const tsm_options *options, tsm_stats_plan *out, tsm_error *err)
{
    static const char *const fields[TSM_BY_COUNT] = {"kind", "name", "site", "track", "rank", "file"};
    *out = (tsm_stats_plan){.self = options->self,
                            .exact = options->exact || options->truncated_mean,
                            .has_budget = options->budget != NULL,
                            .percentiles_asked = options->percentiles != NULL};
    TSM_TRY(tsm_parse_set_option("--by field", options->by ? options->by : "kind,name", fields, TSM_BY_COUNT, &out->by,
                                 err));
    if (out->has_budget)
        TSM_TRY(tsm_parse_time_option("--budget", options->budget, &out->budget, err));
    if (options->truncated_mean &&
        (!parse_percent(tsm_str_of(options->truncated_mean), &out->truncated_mean) || out->truncated_mean == 0))
        return tsm_fail(err, TSM_USAGE, "--truncated-mean takes a percentage above 0, such as 90, not '%s'",
                        options->truncated_mean);
    return parse_percentiles(options->percentiles ? options->percentiles : "50,90,99", out, err);
}
