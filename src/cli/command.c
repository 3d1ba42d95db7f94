#include "cli/command.h"

#include "base/suggest.h"

const tsm_command *const tsm_commands[] = {
    &tsm_overview_command, &tsm_stats_command,    &tsm_spans_command,
    &tsm_tree_command,     &tsm_counters_command, &tsm_gpu_command,
    &tsm_markers_command,  &tsm_workers_command,  &tsm_ranks_command,
    &tsm_diff_command,     &tsm_report_command,   &tsm_convert_command,
    &tsm_record_command,   &tsm_clocks_command,   &tsm_csvexport_command,
    &tsm_pjdump_command,   &tsm_roctx_command,    NULL, /* One a line, in the order of the help. */
};

enum { COMMAND_COUNT = TSM_COUNT(tsm_commands) - 1 };

const tsm_command *tsm_find_command(const char *name)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(tsm_commands[i]->name, name) == 0)
            return tsm_commands[i];
    }
    return NULL;
}

const tsm_command *tsm_find_linked_command(const char *program_path)
{
    const char *slash = strrchr(program_path, '/'), *name = slash ? slash + 1 : program_path;
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (tsm_commands[i]->link_name && strcmp(tsm_commands[i]->link_name, name) == 0)
            return tsm_commands[i];
    }
    return NULL;
}

const char *tsm_suggest_command(const char *word)
{
    const char *names[COMMAND_COUNT + 2] = {[COMMAND_COUNT] = "help", "--version"};
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        names[i] = tsm_commands[i]->name;
    return tsm_suggest(tsm_str_of(word), names, TSM_COUNT(names));
}

size_t tsm_command_groups(const tsm_command *command, tsm_option_group groups[TSM_MOST_GROUPS])
{
    size_t count = 0;
    if (command && command->options)
        groups[count++] = (tsm_option_group){"Options", command->options};
    for (size_t i = 0; command && i < TSM_MOST_SHARED_GROUPS && command->shared[i]; i++)
        groups[count++] = *command->shared[i];
    groups[count++] = tsm_general_options;
    return count;
}
