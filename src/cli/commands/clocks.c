#include "cli/command.h"

static const tsm_option options[] = {
    {"--stamps", NULL, "List each command's four stamps on the host's clock instead", TSM_SETS(options.stamps)},
    {"--method", "METHOD", "bounds (the default), or anchor for Arm Compute Library's shift", TSM_SETS(options.method),
     .choices = "bounds|anchor"},
    {0},
};

const tsm_command tsm_clocks_command = {
    .name = "clocks",
    .summary = "How each OpenCL device's clock was fitted to the host's",
    .description = "Gives the offset, drift and uncertainty of each device's clock, for a raw recording or a CSV "
                   "table of stamps.",
    .examples = {{"How far the timeline can be trusted", "run.tsrec"},
                 {"Every command on the host's clock", "--stamps -o host.csv stamps.csv"},
                 {"How many commands one shift per wait would misplace", "--method anchor run.tsrec"}},
    .options = options,
    .shared = {&tsm_table_options, &tsm_reading_options},
    .ask = tsm_clocks,
};
