#include "cli/compat/csvexport.h"
#include "cli/command.h"
#include "cli/compat/csvexport/arguments.h"

const tsm_command tsm_csvexport_command = {
    .name = "csvexport",
    .summary = "Stands in for tracy-csvexport, on a trace in any format",
    .stand_in = tsm_csvexport_main,
    .stand_in_help = tsm_export_help,
    .link_name = "tracy-csvexport",
};
