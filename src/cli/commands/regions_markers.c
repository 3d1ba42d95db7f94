#include "cli/command.h"

static const tsm_option options[] = {
    {"--rule", "RULE", "exact (the default); or script or nugget, to reproduce earlier results",
     TSM_SETS(options.rule)},
    {"--window", "P%", "How far before a region's end a marker may lie: 5%, or 2% for nugget",
     TSM_SETS(options.window)},
    {"--warmup", "W", "Regions from the warm-up marker to the start marker; the default is 1",
     TSM_SETS(options.warmup)},
    {"--length", "N", "For nugget: the region length that the profile was made with", TSM_SETS(options.length)},
    {"--out-dir", "DIR", "Also write info.json, and a folder for each region with its nine lines and the block table",
     TSM_SETS(options.out_dir)},
    {"--name", "NAME", "Call that file NAME_info.json", TSM_SETS(options.name)},
    {"--only", "SIMPOINTS", "Rows and folders only for the regions in this file", TSM_SETS(options.only)},
    {0},
};

const tsm_command tsm_regions_markers_command = {
    .name = "regions markers",
    .summary = "Markers that find each region of a Nugget profile again",
    .description = "Gives each region's warm-up, start and end marker: a basic block, and how many of its executions "
                   "after the previous marker. PROFILE is a Nugget profile, or a folder that holds one.",
    .operands = "PROFILE",
    .examples = {{"Every region's markers", "all_output_1_threads.txt"},
                 {"The files for Nugget's pass, for a selection", "run/ --only run.simpoints --out-dir markers"},
                 {"What the older script gave, and where it misfires", "run/ --rule script"}},
    .options = options,
    .shared = {&tsm_profile_options, &tsm_naming_options, &tsm_table_options},
    .ask = tsm_regions_markers,
};
