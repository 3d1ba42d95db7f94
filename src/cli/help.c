#include "cli/help.h"

#include "write/text.h"

enum { HELP_WIDTH = 80, COMMAND_INDENT = 19, OPTION_INDENT = 24 };

/* Continues the line that began at `line_start` with `text`, wrapped and indented. */
static void add_wrapped(tsm_buf *out, size_t line_start, size_t indent, const char *text)
{
    for (tsm_str rest = tsm_str_of(text); rest.size > 0; line_start = out->size) {
        size_t used = out->size - line_start;
        tsm_add_spaces(out, used < indent ? indent - used : used > 0);
        tsm_buf_add(out, tsm_take_line(&rest, HELP_WIDTH - indent));
        tsm_buf_add_char(out, '\n');
    }
}

static void add_paragraph(tsm_buf *out, const char *text)
{
    tsm_buf_add_char(out, '\n');
    add_wrapped(out, out->size, 0, text);
}

static void add_group(tsm_buf *out, const tsm_option_group *group, const char *refused)
{
    tsm_buf_printf(out, "\n%s:\n", group->title);
    for (const tsm_option *option = group->options; option->name; option++) {
        if (refused && strcmp(option->name, refused) == 0)
            continue;
        size_t start = out->size;
        tsm_add_spaces(out, 2);
        if (option->letter)
            tsm_buf_printf(out, "-%c, ", option->letter);
        tsm_buf_printf(out, "%s %s", option->name, option->value ? option->value : "");
        add_wrapped(out, start, OPTION_INDENT, option->help);
    }
}

static void add_command_help(tsm_buf *out, const tsm_command *command)
{
    tsm_buf_printf(out, "Usage: tracesum %s [OPTION...] %s\n", command->name,
                   command->operands ? command->operands : "FILE...");
    add_paragraph(out, command->description);
    tsm_buf_add_text(out, "\nExamples:\n");
    for (size_t i = 0; i < TSM_COUNT(command->examples) && command->examples[i].purpose; i++)
        tsm_buf_printf(out, "  # %s\n  tracesum %s %s\n", command->examples[i].purpose, command->name,
                       command->examples[i].arguments);
    tsm_option_group groups[TSM_MOST_GROUPS];
    for (size_t i = 0, count = tsm_command_groups(command, groups); i < count; i++)
        add_group(out, &groups[i], command->refuses);
}

/* Every command if `family` is NULL. */
static void add_commands(tsm_buf *out, const char *family)
{
    for (size_t i = 0; tsm_commands[i]; i++) {
        if (family && !tsm_member_name(tsm_commands[i], family))
            continue;
        size_t start = out->size;
        tsm_buf_printf(out, "  %s", tsm_commands[i]->name);
        add_wrapped(out, start, COMMAND_INDENT, tsm_commands[i]->summary);
    }
}

void tsm_add_family_help(tsm_buf *out, const char *family)
{
    tsm_buf_printf(out, "Usage: tracesum %s COMMAND [OPTION...] FILE\n\nCommands:\n", family);
    add_commands(out, family);
    tsm_buf_printf(out, "\n'tracesum %s COMMAND --help' gives a command's options.\n", family);
}

static void add_program_help(tsm_buf *out)
{
    tsm_buf_add_text(out, "tracesum says where the time went in a CPU or GPU run.\n\n"
                          "Usage: tracesum COMMAND [OPTION...] FILE...\n"
                          "       tracesum FILE...    (the overview)\n\n"
                          "Commands:\n");
    add_commands(out, NULL);
    tsm_buf_add_text(out, "\nExamples:\n"
                          "  tracesum capture.tracy\n"
                          "  tracesum stats --kind kernel --top 10 trace.json.gz\n");
    add_paragraph(out, "A FILE is a trace, a folder of traces, or - for standard input. Its format and compression are "
                       "detected from its content.");
    add_paragraph(out, "'tracesum COMMAND --help' gives a command's options, and 'tracesum --version' the version. The "
                       "exit status is 0 for a result, 1 if input or output failed, and 2 for wrong usage.");
}

void tsm_add_help(tsm_buf *out, const tsm_command *command)
{
    if (command)
        add_command_help(out, command);
    else
        add_program_help(out);
}
