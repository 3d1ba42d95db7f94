#include "cli/command.h"

static tsm_status ask(tsm_text_list operands, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    if (operands.count < 2)
        return tsm_fail(err, TSM_USAGE, "query needs a statement and then a file: tracesum query 'SQL' FILE...");
    return tsm_query(operands.items[0], (tsm_text_list){operands.items + 1, operands.count - 1}, options, out, err);
}

const tsm_command tsm_query_command = {
    .name = "query",
    .summary = "Any other question, in SQL",
    .description = "Runs one SELECT statement, in SQLite's dialect, over the tables spans, args, tracks, links, "
                   "counters, launches, activity, sites, files and problems.",
    .operands = "'SQL' FILE...",
    .examples = {{"Time per thread and queue",
                  "'SELECT track, sum(duration_ns) AS total_ns FROM spans WHERE depth = 0 GROUP BY 1' trace.json"},
                 {"The columns of a table", "'PRAGMA table_info(spans)' trace.json"}},
    .shared = TSM_QUESTION_GROUPS,
    .ask = ask,
};
