#include "cli/command.h"

static const tsm_option options[] = {
    {"--clusters", "K", "Choose K regions, or fewer if fewer differ", TSM_SETS(options.k), .letter = 'k'},
    {"--max-k", "K", "Choose as many as pay, up to K; the default is 30", TSM_SETS(options.max_k)},
    {"--target-error", "E", "Choose the fewest whose mix error is at most E", TSM_SETS(options.target_error)},
    {"--fit-weights", NULL, "Use the weights with the least mix error, not the clusters' shares",
     TSM_SETS(options.fit_weights)},
    {"--warmup", "N", "Show how many of N warm-up instructions each region gets", TSM_SETS(options.warmup)},
    {"--simpoints", "FILE", "Write the chosen regions for gem5", TSM_SETS(options.simpoints)},
    {"--weights", "FILE", "Write their weights for gem5", TSM_SETS(options.weights)},
    {0},
};

const tsm_command tsm_regions_select_command = {
    .name = "regions select",
    .summary = "A few weighted regions that stand for a whole run",
    .description = "Clusters the regions of a basic-block profile and picks one from each cluster, the same every "
                   "time. It says how well they match the run's blocks, which is not a CPI error. PROFILE is "
                   "SimPoint vectors from gem5 or valgrind, a Nugget profile, or a folder that holds one.",
    .operands = "PROFILE",
    .examples = {{"The phases, with their functions", "run.bb --blocks run.pc"},
                 {"gem5's inputs", "run.bb -k 10 --simpoints run.simpoints --weights run.weights"},
                 {"As few regions as give a mix error of 0.05", "run.bb --target-error 0.05"}},
    .options = options,
    .shared = {&tsm_profile_options, &tsm_naming_options, &tsm_table_options},
    .ask = tsm_regions_select,
};
