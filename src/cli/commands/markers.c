#include "cli/command.h"

static const tsm_option options[] = {
    {"--scope", "thread|process", "Count launches from the marker's thread (the default), or from any in its process",
     TSM_SETS(options.scope)},
    {0},
};

const tsm_command tsm_markers_command = {
    .name = "markers",
    .summary = "Host and device time per marker or operator",
    .description = "Gives the host time of each marker, and the device work that was launched while it was open, "
                   "whenever that work ran.",
    .examples = {{"With the backward pass, which PyTorch launches from another thread", "--scope process trace.json"},
                 {"The ten operators that cost most device time", "--kind host --top 10 trace.json"}},
    .options = options,
    .shared = TSM_QUESTION_GROUPS,
    .ask = tsm_markers,
};
