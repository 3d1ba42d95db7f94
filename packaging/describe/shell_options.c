/* shell_options.c: one view of a command's options, whether they are in a table or in a stand-in's help. */
#include "describe.h"

#include <ctype.h>

bool tsm_command_takes(const tsm_command *command, const tsm_option *option)
{
    return !command->refuses || strcmp(command->refuses, option->name) != 0;
}

static tsm_shell_option from_row(const tsm_option *row)
{
    const char *value = row->value ? row->value : "";
    /* A value in small letters is spelled out, as in "start|clock". */
    const char *choices = row->choices ? row->choices : islower((unsigned char)value[0]) ? value : "";
    return (tsm_shell_option){
        .letter = row->letter,
        .name = tsm_str_of(row->name),
        .value = tsm_str_of(value),
        .choices = tsm_str_of(choices),
        .help = tsm_str_of(row->help),
        .takes_file = strstr(value, "FILE") || strstr(value, "DIR") || strstr(value, "PATH"),
        .takes_several = strchr(value, ',') != NULL,
        .repeats = row->type == TSM_OPTION_LIST,
    };
}

static tsm_str take_until(const char **at, const char *stops)
{
    tsm_str taken = {*at, strcspn(*at, stops)};
    *at += taken.size;
    return taken;
}

/* Reads "  -f, --filter TEXT   Only zones that...", in which the letter and the value may be absent. */
static bool from_help_line(const char *at, tsm_shell_option *option)
{
    *option = (tsm_shell_option){0};
    at += strspn(at, " ");
    if (at[0] == '-' && isalpha((unsigned char)at[1]) && strncmp(at + 2, ", ", 2) == 0) {
        option->letter = at[1];
        at += strlen("-f, ");
    }
    if (strncmp(at, "--", 2) != 0)
        return false;
    option->name = take_until(&at, " \n");
    if (at[0] == ' ' && at[1] != ' ') {
        at++;
        tsm_str value = take_until(&at, " \n");
        if (value.data[0] != '[') /* What follows an optional value's option is most often the file. */
            option->value = value;
    }
    at += strspn(at, " ");
    option->help = take_until(&at, "\n");
    return true;
}

void tsm_add_shell_options(tsm_buf *out, const tsm_command *command, tsm_shell_option_writer *add)
{
    tsm_shell_option option;
    if (command->stand_in_help) {
        for (const char *end = strchr(command->stand_in_help, '\n'); end; end = strchr(end + 1, '\n')) {
            if (from_help_line(end + 1, &option))
                add(out, &option);
        }
        return;
    }
    tsm_option_group groups[TSM_MOST_GROUPS];
    for (size_t i = 0, count = tsm_command_groups(command, groups); i < count; i++) {
        for (const tsm_option *row = groups[i].options; row->name; row++) {
            option = from_row(row);
            if (tsm_command_takes(command, row))
                add(out, &option);
        }
    }
}
