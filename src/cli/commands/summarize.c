#include "cli/command.h"

#include <unistd.h>

static const tsm_option options[] = {
    {"--output", "FILE", "The summary to write, such as all.tsum", TSM_SETS(options.output), .letter = 'o'},
    {"--self", NULL, "Keep self time too, which takes another pass over each trace", TSM_SETS(options.self)},
    {0},
};

static tsm_status summarize(const tsm_invocation *invocation, tsm_options *chosen, tsm_error *err)
{
    if (invocation->output_is_dash && isatty(STDOUT_FILENO))
        return tsm_fail(err, TSM_USAGE, "a summary is not text; give -o FILE or a pipe");
    if (invocation->output_is_dash)
        chosen->output = "-";
    return tsm_summarize(invocation->files, chosen, err);
}

const tsm_command tsm_summarize_command = {
    .name = "summarize",
    .summary = "Write a small summary that stands in for the traces",
    .description = "Keeps the figures of each trace in one small file, which stats, gpu, markers, ranks and diff read "
                   "in place of the traces. Summaries merge in any order.",
    .examples = {{"Every rank of a job", "traces/ -o job.tsum"},
                 {"Merge what each machine summarized", "node0.tsum node1.tsum -o job.tsum"},
                 {"A baseline without the warm-up, with self time", "--self --frames 10: trace.json -o base.tsum"}},
    .options = options,
    .shared = {&tsm_choosing_options, &tsm_naming_options, &tsm_reading_options},
    .write = summarize,
};
