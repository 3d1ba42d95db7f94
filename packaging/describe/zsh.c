/* zsh.c: the specifications that packaging/completion.zsh hands to _arguments. */
#include "describe.h"

/* For use between single quotes. `special` holds the characters that would end this part of a specification. */
static void add_escaped(tsm_buf *out, tsm_str text, const char *special)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\'')
            tsm_buf_add_text(out, "'\\'");
        else if (strchr(special, text.data[i]))
            tsm_buf_add_char(out, '\\');
        tsm_buf_add_char(out, text.data[i]);
    }
}

static void add_action(tsm_buf *out, const tsm_shell_option *option)
{
    if (option->choices.size == 0) {
        tsm_buf_add_text(out, option->takes_file ? "_files" : " ");
        return;
    }
    tsm_buf_add_text(out, option->takes_several ? "_values -s , choice " : "(");
    for (size_t i = 0; i < option->choices.size; i++)
        tsm_buf_add_char(out, option->choices.data[i] == '|' ? ' ' : option->choices.data[i]);
    tsm_buf_add_text(out, option->takes_several ? "" : ")");
}

/* `joint` says how a value may be attached to the name. */
static void add_specification(tsm_buf *out, tsm_str name, const char *joint, const tsm_shell_option *option)
{
    tsm_buf_printf(out, "        '%s%.*s%s[", option->repeats ? "*" : "", (int)name.size, name.data,
                   option->value.size > 0 ? joint : "");
    add_escaped(out, option->help, "[]\\");
    tsm_buf_add_char(out, ']');
    if (option->value.size > 0) {
        tsm_buf_add_char(out, ':');
        add_escaped(out, option->value, ":\\");
        tsm_buf_add_char(out, ':');
        add_action(out, option);
    }
    tsm_buf_add_text(out, "'\n");
}

static void add_option(tsm_buf *out, const tsm_shell_option *option)
{
    add_specification(out, option->name, "=", option);
    if (option->letter)
        add_specification(out, (tsm_str){(char[]){'-', option->letter}, 2}, "+", option);
}

void tsm_describe_zsh(tsm_buf *out)
{
    tsm_buf_add_text(out, "local -a subcommands=(\n");
    for (size_t i = 0; tsm_commands[i]; i++) {
        tsm_buf_printf(out, "    '%s:", tsm_commands[i]->name);
        add_escaped(out, tsm_str_of(tsm_commands[i]->summary), "\\");
        tsm_buf_add_text(out, "'\n");
    }
    tsm_buf_add_text(out, ")\n\n_tracesum_describe() {\n    case $1 in\n");
    for (size_t i = 0; tsm_commands[i]; i++) {
        tsm_buf_printf(out, "    '%s') specifications=(\n", tsm_commands[i]->name);
        tsm_add_shell_options(out, tsm_commands[i], add_option);
        tsm_buf_printf(out, "        '%s'\n    ) ;;\n",
                       tsm_commands[i]->runs_program ? "(-)*:::program:_normal" : "*:trace:_files");
    }
    tsm_buf_add_text(out, "    esac\n}\n");
}
