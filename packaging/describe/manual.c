/* manual.c: the manual page's commands and options, in roff. */
#include "describe.h"

/* Unescaped, roff would typeset these as hyphens and accents, which cannot be searched for or pasted. */
static const char *const escapes[128] = {
    ['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['"'] = "\\(dq", ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti",
};

static void add_text(tsm_buf *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        unsigned char c = (unsigned char)*at;
        if (c == '.' && (at == text || at[-1] == '\n'))
            tsm_buf_add_text(out, "\\&");
        if (c < TSM_COUNT(escapes) && escapes[c])
            tsm_buf_add_text(out, escapes[c]);
        else
            tsm_buf_add_char(out, *at);
    }
}

static void add_between(tsm_buf *out, const char *before, const char *text, const char *after)
{
    tsm_buf_add_text(out, before);
    add_text(out, text);
    tsm_buf_add_text(out, after);
}

static void add_options(tsm_buf *out, const tsm_option *options)
{
    for (const tsm_option *option = options; option && option->name; option++) {
        tsm_buf_add_text(out, ".TP\n");
        if (option->letter)
            tsm_buf_printf(out, "\\fB\\-%c\\fR, ", option->letter);
        add_between(out, "\\fB", option->name, "\\fR");
        if (option->value)
            add_between(out, " \\fI", option->value, "\\fR");
        add_between(out, "\n", option->help, "\n");
    }
}

static void add_shared_titles(tsm_buf *out, const tsm_command *command)
{
    tsm_buf_add_text(out, ".PP\nShared options: ");
    for (size_t i = 0; i < TSM_MOST_SHARED_GROUPS && command->shared[i]; i++)
        add_between(out, "", command->shared[i]->title, ", ");
    add_text(out, tsm_general_options.title);
    if (command->refuses)
        add_between(out, "; but not \\fB", command->refuses, "\\fR");
    tsm_buf_add_text(out, ".\n");
}

static void add_command(tsm_buf *out, const tsm_command *command)
{
    if (command->stand_in_help) {
        add_between(out, ".SS tracesum ", command->name, "\n");
        add_between(out, ".EX\n", command->stand_in_help, ".EE\n");
        return;
    }
    add_between(out, ".SS tracesum ", command->name, " [OPTION...] ");
    add_between(out, "", command->operands ? command->operands : "FILE...", "\n");
    add_between(out, "", command->description, "\n");
    add_options(out, command->options);
    add_shared_titles(out, command);
    for (size_t i = 0; i < TSM_COUNT(command->examples) && command->examples[i].purpose; i++) {
        add_between(out, ".PP\n.EX\n# ", command->examples[i].purpose, "\n");
        add_between(out, "tracesum ", command->name, " ");
        add_between(out, "", command->examples[i].arguments, "\n.EE\n");
    }
}

static void add_group(tsm_buf *out, const tsm_option_group *group)
{
    add_between(out, ".SS ", group->title, "\n");
    add_options(out, group->options);
}

static bool is_shared_before(size_t command, const tsm_option_group *group)
{
    for (size_t i = 0; i < command; i++) {
        for (size_t j = 0; j < TSM_MOST_SHARED_GROUPS; j++) {
            if (tsm_commands[i]->shared[j] == group)
                return true;
        }
    }
    return false;
}

void tsm_describe_manual(tsm_buf *out)
{
    tsm_buf_add_text(out, ".SH COMMANDS\n");
    for (size_t i = 0; tsm_commands[i]; i++) {
        add_between(out, ".TP 12\n.B ", tsm_commands[i]->name, "\n");
        add_between(out, "", tsm_commands[i]->summary, "\n");
    }
    for (size_t i = 0; tsm_commands[i]; i++)
        add_command(out, tsm_commands[i]);
    tsm_buf_add_text(out, ".SH SHARED OPTIONS\n");
    for (size_t i = 0; tsm_commands[i]; i++) {
        for (size_t j = 0; j < TSM_MOST_SHARED_GROUPS && tsm_commands[i]->shared[j]; j++) {
            if (!is_shared_before(i, tsm_commands[i]->shared[j]))
                add_group(out, tsm_commands[i]->shared[j]);
        }
    }
    add_group(out, &tsm_general_options);
}
