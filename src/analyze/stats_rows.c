/* stats_rows.c: groups tallies into rows, across traces, and lays the rows out as a table. */
#include "analyze/stats.h"

#include "base/number.h"

static uint32_t intern_location(tsm_stats_rows *rows, const tsm_trace *trace, const tsm_site *site)
{
    rows->scratch.size = 0;
    tsm_buf_add(&rows->scratch, tsm_trace_text(trace, site->file));
    if (site->line > 0)
        tsm_buf_printf(&rows->scratch, ":%u", site->line);
    return tsm_string_pool_intern(&rows->texts, tsm_buf_str(&rows->scratch));
}

static tsm_stats_key make_key(tsm_stats_rows *rows, const tsm_stats_plan *plan, tsm_selection *selection,
                              const tsm_site *site, uint32_t track)
{
    const tsm_trace *trace = selection->trace;
    tsm_stats_key key = {0};
    if (tsm_stats_groups_by(plan, TSM_BY_KIND))
        key.kind = site->kind;
    /* A site without --by name goes by the name in the source, which gathers the names given at run time. */
    if (tsm_stats_groups_by(plan, TSM_BY_NAME))
        key.name = site->name;
    else if (tsm_stats_groups_by(plan, TSM_BY_SITE))
        key.name = site->location_name ? site->location_name : site->name;
    if (!rows->only_tell_apart)
        key.name = tsm_string_pool_intern(&rows->texts, tsm_trace_text(trace, key.name));
    if (tsm_stats_groups_by(plan, TSM_BY_SITE))
        key.site = intern_location(rows, trace, site);
    if (tsm_stats_groups_by(plan, TSM_BY_TRACK))
        key.track = tsm_string_pool_intern(&rows->texts, tsm_selection_label(selection, track));
    if (tsm_stats_groups_by(plan, TSM_BY_RANK))
        key.rank = trace->rank;
    if (tsm_stats_groups_by(plan, TSM_BY_FILE))
        key.file = tsm_string_pool_intern(&rows->texts, tsm_str_of(trace->path));
    return key;
}

uint32_t tsm_stats_row_of(tsm_stats_rows *rows, const tsm_stats_plan *plan, tsm_selection *selection, uint32_t site,
                          uint32_t track)
{
    tsm_stats_key key = make_key(rows, plan, selection, &selection->trace->sites.items[site], track);
    uint32_t row = tsm_key_pool_intern(&rows->keys, key.name, &key, sizeof key);
    if (row == 0 || rows->texts.failed || rows->scratch.failed ||
        !(rows->only_tell_apart || tsm_vec_extend(&rows->tallies, (size_t)row + 1))) {
        selection->trace->failed = true;
        return 0;
    }
    return row;
}

uint32_t tsm_stats_find_row(const tsm_stats_rows *rows, tsm_stats_key key)
{
    return tsm_key_pool_find(&rows->keys, key.name, &key, sizeof key);
}

tsm_stats_key tsm_stats_key_of(const tsm_stats_rows *rows, size_t row)
{
    tsm_stats_key key;
    memcpy(&key, tsm_key_pool_get(&rows->keys, (uint32_t)row, sizeof key), sizeof key);
    return key;
}

tsm_status tsm_stats_rows_finish(tsm_stats_rows *rows, tsm_error *err)
{
    for (size_t row = 1; row < rows->tallies.count; row++) {
        if (rows->tallies.items[row].sum > INT64_MAX) {
            tsm_str name = tsm_string_pool_get(&rows->texts, tsm_stats_key_of(rows, row).name);
            return tsm_fail(err, TSM_LIMIT, "the total of '%.*s' passes 292 years, which is more than can be held",
                            (int)TSM_MIN(name.size, 200), name.data);
        }
        tsm_distribution_finish(&rows->tallies.items[row].durations);
    }
    return TSM_OK;
}

void tsm_stats_rows_free(tsm_stats_rows *rows)
{
    for (size_t row = 0; row < rows->tallies.count; row++)
        tsm_distribution_free(&rows->tallies.items[row].durations);
    tsm_vec_free(&rows->tallies);
    tsm_key_pool_free(&rows->keys);
    tsm_string_pool_free(&rows->texts);
    tsm_buf_free(&rows->scratch);
}

static bool has_key_column(const tsm_stats_plan *plan, unsigned field)
{
    return tsm_stats_groups_by(plan, field) || (field == TSM_BY_NAME && tsm_stats_groups_by(plan, TSM_BY_SITE));
}

static void add_percentile_column(tsm_table *table, int64_t percent, unsigned show)
{
    char name[TSM_NUMBER_ROOM + 8] = "p";
    memcpy(tsm_print_real(name + 1, (double)percent / TSM_ONE_PERCENT), "_ns", sizeof "_ns");
    tsm_table_add_column(table, name, TSM_COLUMN_NS, show);
}

void tsm_stats_add_columns(const tsm_stats_plan *plan, tsm_table *table)
{
    static const tsm_column keys[TSM_BY_COUNT] = {
        {"kind", TSM_COLUMN_TEXT, 0}, {"name", TSM_COLUMN_TEXT, TSM_SHOW_NAME},
        {"site", TSM_COLUMN_TEXT, 0}, {"track", TSM_COLUMN_TEXT, 0},
        {"rank", TSM_COLUMN_INT, 0},  {"file", TSM_COLUMN_TEXT, 0}};
    static const tsm_column figures[] = {{"count", TSM_COLUMN_INT, 0},
                                         {"total_ns", TSM_COLUMN_NS, 0},
                                         {"share_pct", TSM_COLUMN_PERCENT, 0},
                                         {"mean_ns", TSM_COLUMN_NS, 0},
                                         {"min_ns", TSM_COLUMN_NS, TSM_SHOW_IF_ROOM},
                                         {"max_ns", TSM_COLUMN_NS, TSM_SHOW_IF_ROOM},
                                         {"stddev_ns", TSM_COLUMN_NS, TSM_SHOW_IF_ROOM}};
    for (unsigned field = 0; field < TSM_BY_COUNT; field++) {
        if (has_key_column(plan, field))
            tsm_table_add_columns(table, &keys[field], 1);
    }
    tsm_table_add_columns(table, figures, TSM_COUNT(figures));
    for (size_t i = 0; i < plan->percentile_count; i++)
        add_percentile_column(table, plan->percentiles[i], plan->percentiles_asked ? 0 : TSM_SHOW_IF_ROOM);
    if (plan->self) {
        tsm_table_add_column(table, "self_ns", TSM_COLUMN_NS, 0);
        tsm_table_add_column(table, "outer_ns", TSM_COLUMN_NS, 0);
    }
    if (plan->truncated_mean)
        tsm_table_add_column(table, "truncated_mean_ns", TSM_COLUMN_NS, 0);
    if (plan->has_budget)
        tsm_table_add_column(table, "over_budget", TSM_COLUMN_INT, 0);
}

static void put_key(const tsm_stats_plan *plan, const tsm_stats_rows *rows, tsm_stats_key key, tsm_table *table)
{
    const uint32_t texts[TSM_BY_COUNT] = {
        [TSM_BY_NAME] = key.name, [TSM_BY_SITE] = key.site, [TSM_BY_TRACK] = key.track, [TSM_BY_FILE] = key.file};
    for (unsigned field = 0; field < TSM_BY_COUNT; field++) {
        if (!has_key_column(plan, field))
            continue;
        if (field == TSM_BY_KIND)
            tsm_table_put_borrowed(table, tsm_str_of(tsm_kind_names[key.kind]));
        else if (field == TSM_BY_RANK)
            tsm_table_put_rank(table, key.rank);
        else
            tsm_table_put_text(table, tsm_string_pool_get(&rows->texts, texts[field]));
    }
}

static void put_figures(const tsm_stats_plan *plan, const tsm_tally *tally, double whole, tsm_table *table)
{
    tsm_table_put_int(table, (int64_t)tally->count);
    tsm_table_put_int(table, tsm_tally_total(tally));
    tsm_table_put_real(table, whole > 0 ? 100 * (double)tsm_tally_total(tally) / whole : 0);
    tsm_table_put_int(table, tsm_tally_mean(tally));
    tsm_table_put_int(table, tsm_tally_min(tally));
    tsm_table_put_int(table, (int64_t)tally->max);
    tsm_table_put_int(table, tsm_tally_deviation(tally));
    for (size_t i = 0; i < plan->percentile_count; i++)
        tsm_table_put_int(table, tsm_tally_percentile(tally, plan->percentiles[i]));
    if (plan->self) {
        tsm_table_put_int(table, (int64_t)tally->self);
        tsm_table_put_int(table, (int64_t)tally->outer);
    }
    if (plan->truncated_mean)
        tsm_table_put_int(table, (int64_t)tsm_distribution_truncated_mean(&tally->durations, plan->truncated_mean));
    if (plan->has_budget)
        tsm_table_put_int(table, (int64_t)tally->over_budget);
}

void tsm_stats_add_rows(const tsm_stats_plan *plan, const tsm_stats_rows *rows, tsm_table *table)
{
    tsm_i128 whole = 0;
    table->failed |= !tsm_vec_reserve(&table->cells, table->cells.count + rows->tallies.count * table->columns.count);
    for (size_t row = 1; row < rows->tallies.count; row++)
        whole += tsm_tally_total(&rows->tallies.items[row]);
    for (size_t row = 1; row < rows->tallies.count; row++) {
        if (rows->tallies.items[row].count == 0)
            continue;
        put_key(plan, rows, tsm_stats_key_of(rows, row), table);
        put_figures(plan, &rows->tallies.items[row], (double)whole, table);
    }
}
