#include "cli/command.h"

static const tsm_option options[] = {
    {"--vs", "FILE...", "The new runs; those before it are the base", TSM_SETS(options.versus), .takes_rest = true},
    {"--metric", "METRIC",
     "total (the default), mean, self, count, p50, p99, or gpu: device time per operator or marker",
     TSM_SETS(options.metric), .choices = "total|mean|self|count|p50|p99|gpu"},
    {"--per", "frame|step", "Divide each run's sums by its number of frames or profiler steps", TSM_SETS(options.per)},
    {"--by", "name", "Match by name alone, for formats that give one range different kinds", TSM_SETS(options.by)},
    {"--scope", "thread|process", "For --metric gpu, as in markers", TSM_SETS(options.scope)},
    {"--min-change", "P%", "A smaller change is the same; the default is 2%", TSM_SETS(options.min_change)},
    {"--min-delta", "T", "Likewise for a change shorter than T, such as 1ms", TSM_SETS(options.min_delta)},
    {"--changed", NULL, "Leave out the rows that are the same", TSM_SETS(options.changed)},
    {"--fail-above", "P%", "Status 3 if a row is slower by more than P", TSM_SETS(options.fail_above)},
    {"--fail-on-new", NULL, "Status 3 if a row is new", TSM_SETS(options.fail_on_new)},
    {0},
};

const tsm_command tsm_diff_command = {
    .name = "diff",
    .summary = "What changed between runs, with a gate for CI",
    .description =
        "Compares runs, the largest change first. Each trace is one run. With several a side, a row is slower "
        "or faster only if a rank test, corrected for the number of rows, says so.",
    .operands = "BASE NEW | BASE... --vs NEW...",
    .examples = {{"One run against another", "before.tracy after.tracy"},
                 {"A gate, with a table for the pull request",
                  "main/ --vs branch/ --fail-above 5% --changed -o diff.md"},
                 {"One model on two vendors' GPUs", "--metric gpu h100.json.gz mi300.json.gz"}},
    .options = options,
    .shared = TSM_QUESTION_GROUPS,
    .ask = tsm_diff,
};
