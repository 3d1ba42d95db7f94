#include "cli/command.h"

const tsm_command tsm_tree_command = {
    .name = "tree",
    .summary = "The call tree, with device work under what launched it",
    .description = "Gives the call tree, merged by path, with the total and self time of each node. Device work "
                   "stands under what launched it.",
    .examples = {{"The whole tree, a page at a time", "trace.json | less -S"},
                 {"One thread's tree", "--track main capture.tracy"}},
    .shared = TSM_QUESTION_GROUPS,
    .ask = tsm_tree,
    .fits_screen = true,
};
