#include "cli/command.h"

static const tsm_option options[] = {
    {"--by", "A,B", "Group by any of kind, name, site, track, rank and file; the default is kind,name",
     TSM_SETS(options.by), .choices = "kind|name|site|track|rank|file"},
    {"--self", NULL, "Add self time, and outer time, which counts recursion once", TSM_SETS(options.self)},
    {"--exact", NULL, "Exact percentiles, at a cost in memory", TSM_SETS(options.exact)},
    {"--percentiles", "P,Q", "Which percentiles; the default is 50,90,99", TSM_SETS(options.percentiles)},
    {"--truncated-mean", "P", "Add the mean of the spans up to percentile P", TSM_SETS(options.truncated_mean)},
    {"--budget", "T", "Add the count of spans longer than T, such as 16.6ms", TSM_SETS(options.budget)},
    {0},
};

const tsm_command tsm_stats_command = {
    .name = "stats",
    .summary = "Time per kind and name: count, total, mean and percentiles",
    .description = "Gives the time per kind and name, the largest total first. Several files are pooled. Percentiles "
                   "are within 1%; every other figure is exact.",
    .examples = {{"The ten kernels that took longest", "--kind kernel --top 10 trace.json.gz"},
                 {"Self time per thread, for a spreadsheet", "--self --by name,track -o zones.csv capture.tracy"},
                 {"How many frames missed 60 Hz", "--kind frame --budget 16.6ms capture.tracy"}},
    .options = options,
    .shared = TSM_QUESTION_GROUPS,
    .ask = tsm_stats,
};
