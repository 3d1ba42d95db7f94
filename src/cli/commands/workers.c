#include "cli/answer.h"
#include "cli/compat/parselog.h"

static const tsm_option options[] = {
    {"--by", "A,B", "Group by any of worker (the default), type, rank and state", TSM_SETS(options.by),
     .choices = "worker|type|rank|state"},
    {"--class", "STATE=CLASS", "Count a state as exec, idle, overhead or fetch; may be repeated",
     TSM_SETS(options.classes)},
    {"--sequential", "T", "How long the tasks take on one worker, for the task efficiency",
     TSM_SETS(options.sequential)},
    {"--line", NULL, "One line a file, as parselog_gpu.py prints it", TSM_SETS(line)},
    {0},
};

static int run(const tsm_invocation *invocation)
{
    return invocation->line ? tsm_print_worker_lines(invocation)
                            : tsm_answer(&(tsm_command){.ask = tsm_workers}, invocation);
}

const tsm_command tsm_workers_command = {
    .name = "workers",
    .summary = "Each StarPU worker's execution, idle, overhead and fetch time",
    .description = "Divides each worker's time, inside the profiling windows, into four classes that add up to it "
                   "exactly. With --class it serves other runtimes' Paje traces too.",
    .examples = {{"CPUs against GPUs", "--by type paje.trace"},
                 {"What the overhead consists of", "--by state paje.trace"},
                 {"A SimGrid trace", "--class PMPI_Wait=idle --class =exec smpi.trace"}},
    .options = options,
    .shared = TSM_QUESTION_GROUPS,
    .run = run,
};
