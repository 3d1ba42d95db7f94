#include "cli/compat/roctx.h"
#include "cli/answer.h"

static const tsm_option options[] = {
    {"--kernels", NULL, "List each run's kernels from its first marker on, the longest first; --top is per run",
     TSM_SETS(kernels)},
    {"--json-path", "FILE", "Another way to name a file, as in roctx.py", TSM_SETS(files)},
    {"--parse", NULL, "Accepted for roctx.py's sake; changes nothing", TSM_SETS(ignored)},
    {"--debug", NULL, "Accepted for roctx.py's sake; changes nothing", TSM_SETS(ignored)},
    {0},
};

static int run(const tsm_invocation *given)
{
    tsm_invocation invocation = *given;
    invocation.write.raw_text = true;
    return tsm_answer(&(tsm_command){.ask = given->kernels ? tsm_roctx_kernels : tsm_roctx_markers}, &invocation);
}

const tsm_command tsm_roctx_command = {
    .name = "roctx",
    .summary = "Stands in for MIGraphX's roctx.py: time per operator",
    .description = "Gives the microseconds of each 'Marker start:' range of 'migraphx-driver roctx', the total and the "
                   "longest kernel. Several files are runs to average. JSON from rpd2tracing is taken at its word, as "
                   "the script takes it; a database gives the true figures.",
    .examples = {{"One run, with no conversion", "trace.rpd"},
                 {"The mean of three runs", "run1.rpd run2.rpd run3.rpd -o mean.csv"},
                 {"Each run's longest kernel", "--kernels --top 1 runs/"}},
    .options = options,
    .shared = {&tsm_naming_options, &tsm_table_options, &tsm_reading_options},
    .run = run,
};
