#include "cli/command.h"
#include "cli/console.h"

static const tsm_option options[] = {
    {"--output", "FILE", "The file to write: .pftrace, .json, .sqlite or .folded, compressed if .gz or .zst follows",
     TSM_SETS(options.output), .letter = 'o'},
    {"--format", "FORMAT", "pftrace, json, sqlite or folded, where the name does not say", TSM_SETS(write.format)},
    {"--metric", "self|gpu", "What folded stacks weigh: self time (the default) or device time",
     TSM_SETS(options.metric)},
    {0},
};

static int run(const tsm_invocation *invocation)
{
    tsm_options chosen = invocation->options;
    tsm_console console = {0};
    tsm_error err;
    if (!invocation->quiet)
        tsm_console_attach(&console, &chosen);
    tsm_status status = tsm_convert(invocation->files, &chosen, invocation->write.format, &err);
    tsm_console_clear(&console);
    return tsm_exit_status(status, &err);
}

const tsm_command tsm_convert_command = {
    .name = "convert",
    .summary = "Write traces as Perfetto, Chrome JSON, SQLite or folded stacks",
    .description = "Writes any trace in a format that viewers open, or as a database. With a window or a filter it "
                   "cuts a large trace "
                   "down, and with several inputs it merges them.",
    .examples = {{"A Tracy capture, for ui.perfetto.dev", "capture.tracy -o capture.pftrace"},
                 {"One step of every rank, on their shared clock",
                  "--frames 12 --align clock traces/ -o step.pftrace.gz"},
                 {"A flame graph's input, weighed by device time", "--metric gpu trace.json -o gpu.folded"}},
    .options = options,
    .shared = {&tsm_choosing_options, &tsm_naming_options, &tsm_reading_options},
    .run = run,
};
