#include "cli/compat/pjdump.h"
#include "cli/command.h"
#include "cli/compat/pjdump/arguments.h"

const tsm_command tsm_pjdump_command = {
    .name = "pjdump",
    .summary = "Stands in for pj_dump: every state, event, variable and link of a Paje trace",
    .stand_in = tsm_pjdump_main,
    .stand_in_help = tsm_dump_help,
    .link_name = "pj_dump",
};
