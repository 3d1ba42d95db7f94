#include "cli/command.h"

#include "base/buf.h"
#include "base/suggest.h"

/* In the order of the help. */
const tsm_command *const tsm_commands[] = {
    &tsm_overview_command,        &tsm_stats_command,
    &tsm_spans_command,           &tsm_tree_command,
    &tsm_counters_command,        &tsm_gpu_command,
    &tsm_markers_command,         &tsm_workers_command,
    &tsm_ranks_command,           &tsm_diff_command,
    &tsm_query_command,           &tsm_report_command,
    &tsm_convert_command,         &tsm_summarize_command,
    &tsm_record_command,          &tsm_clocks_command,
    &tsm_regions_markers_command, &tsm_regions_select_command,
    &tsm_csvexport_command,       &tsm_pjdump_command,
    &tsm_roctx_command,           NULL,
};

/* The first words of the commands that have two. */
static const char *const families[] = {"regions"};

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

const char *tsm_member_name(const tsm_command *command, const char *family)
{
    size_t size = strlen(family);
    return strncmp(command->name, family, size) == 0 && command->name[size] == ' ' ? command->name + size + 1 : NULL;
}

bool tsm_is_family(const char *word)
{
    for (size_t i = 0; i < TSM_COUNT(families); i++) {
        if (strcmp(families[i], word) == 0)
            return true;
    }
    return false;
}

static const char *first_word_of(const tsm_command *command)
{
    for (size_t i = 0; i < TSM_COUNT(families); i++) {
        if (tsm_member_name(command, families[i]))
            return families[i];
    }
    return command->name;
}

tsm_status tsm_find_member(const char *family, const char *word, const tsm_command **command, tsm_error *err)
{
    const char *names[COMMAND_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        const char *name = tsm_member_name(*command = tsm_commands[i], family);
        if (name && word && strcmp(name, word) == 0)
            return TSM_OK;
        if (name)
            names[count++] = name;
    }
    const char *nearest = word ? tsm_suggest(tsm_str_of(word), names, count) : NULL;
    if (nearest)
        return tsm_fail(err, TSM_USAGE, "unknown command '%s %s'; did you mean '%s %s'?", family, word, family,
                        nearest);
    tsm_buf list = {0};
    for (size_t i = 0; i < count; i++)
        tsm_buf_printf(&list, "%s'%s %s'", i ? " or " : "", family, names[i]);
    tsm_error_set(err, TSM_USAGE, "%s needs a second word: %s", family, tsm_buf_text(&list));
    tsm_buf_free(&list);
    return TSM_USAGE;
}

static const char *suggest_member(const char *word)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        const char *space = strchr(tsm_commands[i]->name, ' ');
        if (space && tsm_suggest(tsm_str_of(word), (const char *[]){space + 1}, 1))
            return tsm_commands[i]->name;
    }
    return NULL;
}

const char *tsm_suggest_command(const char *word)
{
    const char *names[COMMAND_COUNT + 2] = {[COMMAND_COUNT] = "help", "--version"};
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        names[i] = first_word_of(tsm_commands[i]);
    const char *nearest = tsm_suggest(tsm_str_of(word), names, TSM_COUNT(names));
    return nearest ? nearest : suggest_member(word);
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
