#include "cli/command.h"

static const tsm_option options[] = {
    {"--output", "FILE", "The file to write: .pftrace, .json, .sqlite or .folded, compressed if .gz or .zst follows",
     TSM_SETS(options.output), .letter = 'o'},
    {"--format", "FORMAT", "pftrace, json, sqlite or folded, where the name does not say", TSM_SETS(write.format)},
    {"--metric", "self|gpu", "What folded stacks weigh: self time (the default) or device time",
     TSM_SETS(options.metric)},
    {0},
};

static tsm_status convert(const tsm_invocation *invocation, tsm_options *chosen, tsm_error *err)
{
    return tsm_convert(invocation->files, chosen, invocation->write.format, err);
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
    .write = convert,
};
