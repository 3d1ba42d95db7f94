#include "support/target.h"

#include "api/formats.h"
#include "support/command.h"

#include <stdlib.h>

static const char *const trace_commands[] = {
    "stats --format csv {}",
    "overview {}",
    "spans --format json {}",
    "stats --self --exact --by name,track {}",
    "tree {}",
    "counters --format csv {}",
    "gpu --format csv {}",
    "markers --format markdown {}",
    "convert {} -o {out}/trace.pftrace",
    "convert {} -o {out}/trace.json",
    "summarize {} -o {out}/trace.tsum",
};

static size_t own_command_count(void)
{
    size_t count = 0;
    while (tsm_target.commands && tsm_target.commands[count])
        count++;
    return count;
}

size_t tsm_target_command_count(void)
{
    return own_command_count() + (tsm_target.reader ? TSM_COUNT(trace_commands) : 0);
}

const char *tsm_target_command(size_t index)
{
    size_t own = own_command_count();
    return index < own ? tsm_target.commands[index] : trace_commands[index - own];
}

static bool is_another_readers(tsm_str file)
{
    const tsm_reader *reader;
    tsm_error err;
    file.size = TSM_MIN(file.size, TSM_INPUT_HEAD_SIZE);
    return tsm_target.reader && tsm_pick_reader(file, &reader, &err) == TSM_OK &&
           strcmp(reader->name, tsm_target.reader) != 0;
}

bool tsm_target_set_input(tsm_str bytes)
{
    tsm_buf wrapped = {0};
    if (tsm_target.wrap) {
        tsm_target.wrap(bytes, &wrapped);
        bytes = tsm_buf_str(&wrapped);
    }
    if (wrapped.failed)
        abort();
    tsm_command_set_input(bytes);
    bool is_ours = !is_another_readers(bytes);
    tsm_buf_free(&wrapped);
    return is_ours;
}
