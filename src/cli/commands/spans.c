#include "cli/command.h"

static const tsm_option options[] = {
    {"--links", NULL, "List the links between tracks instead", TSM_SETS(options.links)},
    {0},
};

const tsm_command tsm_spans_command = {
    .name = "spans",
    .summary = "Every span, one a row",
    .description = "Lists every span, one a row, with its track, start, duration and text. Rows are streamed, so the "
                   "list may be larger than memory.",
    .examples = {{"Everything, for another program", "-o spans.csv capture.tracy"},
                 {"The five longest kernels", "--kind kernel --sort duration_ns --top 5 trace.json"}},
    .options = options,
    .shared = TSM_QUESTION_GROUPS,
    .ask_pages = tsm_spans,
};
