#include "cli/compat/csvexport.h"
#include "cli/command.h"

const tsm_command tsm_csvexport_command = {
    .name = "csvexport",
    .summary = "Stands in for tracy-csvexport, on a trace in any format",
    .stand_in = tsm_csvexport_main,
    .link_name = "tracy-csvexport",
};
