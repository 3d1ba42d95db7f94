#include "cli/command.h"

#include <unistd.h>

static const tsm_option options[] = {
    {"--output", "FILE", "The page to write", TSM_SETS(options.output), .letter = 'o'},
    {"--vs", "FILE...", "Add a comparison with these new runs, as diff makes it", TSM_SETS(options.versus),
     .takes_rest = true},
    {"--metric", "METRIC", "For the comparison, as in diff", TSM_SETS(options.metric)},
    {"--per", "frame|step", "For the comparison, as in diff", TSM_SETS(options.per)},
    {"--min-change", "P%", "For the comparison, as in diff", TSM_SETS(options.min_change)},
    {"--min-delta", "T", "For the comparison, as in diff", TSM_SETS(options.min_delta)},
    {"--scope", "thread|process", "For the markers, as in that command", TSM_SETS(options.scope)},
    {0},
};

static tsm_status report(const tsm_invocation *invocation, tsm_options *chosen, tsm_error *err)
{
    if (!chosen->output && isatty(STDOUT_FILENO))
        return tsm_fail(err, TSM_USAGE, "report needs -o FILE, such as -o report.html");
    if (chosen->versus.count == 0 && (chosen->metric || chosen->per || chosen->min_change || chosen->min_delta))
        return tsm_fail(err, TSM_USAGE, "--metric, --per, --min-change and --min-delta need --vs");
    chosen->demangle |= !invocation->mangled;
    return tsm_report(invocation->files, chosen, err);
}

const tsm_command tsm_report_command = {
    .name = "report",
    .summary = "One HTML page with tables, a flame graph and a timeline",
    .description =
        "Writes one page that works offline and fetches nothing. Its size is bounded, however large the trace.",
    .examples = {{"One trace", "trace.json.gz -o report.html"},
                 {"With a comparison of two sets of runs", "main/ --vs branch/ -o report.html"}},
    .options = options,
    .shared = {&tsm_choosing_options, &tsm_naming_options, &tsm_reading_options},
    .write = report,
};
