/* overview.c: the sections that describe the traces and say what to run next. */
#include "analyze/overview.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* More paths than this are not spelt out in a suggested command. */
enum { MOST_PATHS_SHOWN = 3 };

tsm_stats_plan tsm_overview_plan(void)
{
    return (tsm_stats_plan){.by = 1u << TSM_BY_KIND | 1u << TSM_BY_NAME, .self = true, .without_summaries = true};
}

void tsm_overview_add_columns(tsm_table *table)
{
    static const tsm_column columns[] = {
        {"section", TSM_COLUMN_TEXT, 0}, {"name", TSM_COLUMN_TEXT, TSM_SHOW_NAME},        {"count", TSM_COLUMN_INT, 0},
        {"total_ns", TSM_COLUMN_NS, 0},  {"share_pct", TSM_COLUMN_PERCENT, TSM_SHOW_BAR}, {"text", TSM_COLUMN_TEXT, 0}};
    table->layout = TSM_LAYOUT_SECTIONS;
    tsm_table_add_columns(table, columns, TSM_COUNT(columns));
}

void tsm_overview_say(tsm_table *table, const char *section, const char *name, const char *format, ...)
{
    char text[4096];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    tsm_table_put_text(table, tsm_str_of(section));
    tsm_table_put_text(table, tsm_str_of(name));
    for (int figure = 0; figure < 3; figure++)
        tsm_table_put_empty(table);
    tsm_table_put_text(table, tsm_str_of(text));
}

void tsm_overview_put_figure(tsm_table *table, const char *section, tsm_str name, int64_t count, int64_t total,
                             double whole)
{
    tsm_table_put_text(table, tsm_str_of(section));
    tsm_table_put_text(table, name);
    tsm_table_put(table, count < 0 ? (tsm_cell){.empty = true} : (tsm_cell){.integer = count});
    tsm_table_put_int(table, total);
    tsm_table_put_share(table, (double)total, whole);
    tsm_table_put_empty(table);
}

void tsm_overview_note_trace(tsm_overview_facts *facts, const tsm_selection *selection)
{
    const tsm_trace *trace = selection->trace;
    if (facts->traces++ == 0)
        memcpy(facts->description, trace->description, sizeof facts->description);
    facts->formats_differ |= strcmp(facts->description, trace->description) != 0;
    facts->rank = trace->rank;
    facts->work_is_picked = tsm_criteria_pick_work(selection->criteria);
    int64_t from = TSM_MAX(tsm_trace_zero(trace), selection->from), to = TSM_MIN(trace->last, selection->to);
    if (to > from)
        facts->longest = TSM_MAX(facts->longest, to - from);
    for (size_t i = 0; i < trace->problems.list.count; i++) {
        if (trace->problems.list.items[i].severity != TSM_REMARK)
            continue;
        tsm_buf text = {0};
        tsm_problem_describe(&trace->problems.list.items[i], &text);
        tsm_string_pool_intern(&facts->remarks, tsm_buf_str(&text));
        facts->remarks.failed |= text.failed;
        tsm_buf_free(&text);
    }
}

void tsm_overview_facts_free(tsm_overview_facts *facts)
{
    tsm_string_pool_free(&facts->remarks);
    tsm_string_pool_free(&facts->device_ids);
    tsm_vec_free(&facts->devices_used);
}

static uint64_t count_spans(const tsm_stats_rows *rows, unsigned kinds)
{
    uint64_t count = 0;
    for (size_t row = 1; row < rows->tallies.count; row++)
        count += kinds & TSM_KINDS(tsm_stats_key_of(rows, row).kind) ? rows->tallies.items[row].count : 0;
    return count;
}

static void add_count(tsm_buf *text, uint64_t count, const char *thing)
{
    if (count > 0)
        tsm_buf_printf(text, "%s%" PRIu64 " %s%s", text->size ? ", " : "", count, thing, count == 1 ? "" : "s");
}

void tsm_overview_describe(const tsm_overview_facts *facts, const tsm_stats_rows *rows, tsm_text_list paths,
                           tsm_table *table)
{
    if (paths.count == 1 && facts->traces == 1)
        tsm_overview_say(table, "Trace", "file", "%s", paths.items[0]);
    else
        tsm_overview_say(table, "Trace", "files", "%zu, pooled", facts->traces);
    if (facts->traces == 1 && facts->rank >= 0)
        tsm_overview_say(table, "Trace", "format", "%s, rank %" PRId64, facts->description, facts->rank);
    else
        tsm_overview_say(table, "Trace", "format", "%s%s", facts->description,
                         facts->formats_differ ? ", and others" : "");
    char length[TSM_NUMBER_ROOM];
    *tsm_print_duration(length, facts->longest) = '\0';

    tsm_buf holds = {0};
    add_count(&holds, count_spans(rows, TSM_ALL_KINDS & ~TSM_KINDS(TSM_KIND_INSTANT)), "span");
    add_count(&holds, count_spans(rows, TSM_KINDS(TSM_KIND_INSTANT)), "instant");
    add_count(&holds, facts->samples, "counter value");
    add_count(&holds, facts->threads, "thread");
    add_count(&holds, facts->devices, "device");
    add_count(&holds, facts->workers, "worker");
    tsm_overview_say(table, "Trace", facts->traces == 1 ? "length" : "longest", "%s; %s", length,
                     holds.size ? tsm_buf_text(&holds) : "no spans");
    table->failed |= holds.failed || facts->remarks.failed;
    tsm_buf_free(&holds);
    for (uint32_t id = 1; facts->traces == 1 && id < tsm_string_pool_count(&facts->remarks); id++)
        tsm_overview_say(table, "Trace", "also", "%s", tsm_string_pool_get(&facts->remarks, id).data);
}

void tsm_overview_suggest(const tsm_overview_facts *facts, const tsm_stats_rows *rows, tsm_text_list paths,
                          tsm_table *table)
{
    tsm_buf words = {0};
    for (size_t i = 0; i < paths.count && paths.count <= MOST_PATHS_SHOWN; i++)
        tsm_add_shell_word(&words, paths.items[i]);
    const char *files = words.size ? tsm_buf_text(&words) : " FILE...";
    if (facts->has_ranks)
        tsm_overview_say(table, "Next", "each rank", "tracesum ranks%s", files);
    bool has_markers = count_spans(rows, TSM_KINDS(TSM_KIND_MARKER)) > 0;
    bool has_launchers =
        facts->devices_used.count > 0 && (has_markers || count_spans(rows, TSM_KINDS(TSM_KIND_HOST)) > 0);
    if (!has_launchers) /* Otherwise the screen is full. */
        tsm_overview_say(table, "Next", "every name", "tracesum stats%s", files);
    if (facts->devices_used.count > 0) {
        tsm_overview_say(table, "Next", "why it is idle", "tracesum gpu --by stream%s", files);
        if (has_launchers)
            tsm_overview_say(table, "Next", "who launched it", "tracesum markers%s%s",
                             has_markers ? "" : " --kind host", files);
    } else if (facts->workers > 0) {
        tsm_overview_say(table, "Next", "each worker", "tracesum workers%s", files);
    } else if (count_spans(rows, TSM_STACK_KINDS) > 0) {
        tsm_overview_say(table, "Next", "who calls what", "tracesum tree%s", files);
    }
    if (facts->samples > 0)
        tsm_overview_say(table, "Next", "counters", "tracesum counters%s", files);
    table->failed |= words.failed;
    tsm_buf_free(&words);
}
