#include "cli/command.h"

static const tsm_option options[] = {
    {"--exact", NULL, "Exact percentiles, at a cost in memory", TSM_SETS(options.exact)},
    {0},
};

const tsm_command tsm_counters_command = {
    .name = "counters",
    .summary = "The values of each plot or counter",
    .description = "Gives the count, range, mean and percentiles of the values of each plot or counter.",
    .examples = {{"Memory plots after the first second", "--filter memory --from 1s capture.tracy"}},
    .options = options,
    .shared = TSM_QUESTION_GROUPS,
    .refuses = "--kind",
    .ask = tsm_counters,
};
