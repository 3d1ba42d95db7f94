#include "cli/command.h"

static const tsm_option options[] = {
    {"--by", "FIELD", "rank (the default); step; or collective, which splits transfer from waiting",
     TSM_SETS(options.by), .choices = "rank|step|collective"},
    {0},
};

const tsm_command tsm_ranks_command = {
    .name = "ranks",
    .summary = "One row for each rank of a job, and which ranks hold the others up",
    .description = "Gives each rank's device time, the longest computing first. A straggler computes over 5% and over "
                   "three scaled median deviations longer than the median rank.",
    .examples = {{"A folder with one trace a rank", "traces/"},
                 {"Which rank the others wait for", "--by collective traces/"}},
    .options = options,
    .shared = TSM_QUESTION_GROUPS,
    .ask = tsm_ranks,
};
