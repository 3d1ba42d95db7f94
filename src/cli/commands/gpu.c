#include "cli/command.h"

static const tsm_option options[] = {
    {"--by", "A,B", "device (the default); stream, which says why it was idle; step", TSM_SETS(options.by),
     .choices = "device|stream|step"},
    {0},
};

const tsm_command tsm_gpu_command = {
    .name = "gpu",
    .summary = "How busy each device was, and why it was idle",
    .description = "Gives each device's busy and idle time, and its time in compute, communication and copies. Work "
                   "that overlaps counts once.",
    .examples = {{"Each training step, in order", "--by step --sort step:asc trace.json.gz"},
                 {"Why each stream was idle", "--by stream results.db"}},
    .options = options,
    .shared = TSM_QUESTION_GROUPS,
    .ask = tsm_gpu,
};
