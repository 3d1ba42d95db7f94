#include "cli/command.h"

const tsm_command tsm_counters_command = {
    .name = "counters",
    .summary = "The values of each plot or counter",
    .description = "Gives the count, range, mean and percentiles of the values of each plot or counter.",
    .examples = {{"Memory plots after the first second", "--filter memory --from 1s capture.tracy"}},
    .shared = TSM_QUESTION_GROUPS,
    .ask = tsm_counters,
};
