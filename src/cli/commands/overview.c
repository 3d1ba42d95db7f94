#include "cli/command.h"

const tsm_command tsm_overview_command = {
    .name = "overview",
    .summary = "What a trace is and where its time went, on one screen",
    .description = "Says what a trace is and where its time went, on one screen, and which command to run next. "
                   "'tracesum FILE' does the same.",
    .examples = {{"A first look", "capture.tracy"}, {"Without the first two seconds", "--from 2s trace.json.gz"}},
    .shared = TSM_QUESTION_GROUPS,
    .refuses = "--sort",
    .ask = tsm_overview,
};
