/* bash.c: the tables that packaging/completion.bash reads. */
#include "describe.h"

static void add_entry(tsm_buf *out, tsm_str name, const tsm_shell_option *option)
{
    tsm_buf_add_text(out, " [");
    tsm_buf_add(out, name);
    tsm_buf_add_text(out, "]='");
    if (option->choices.size > 0) {
        tsm_buf_add_text(out, option->takes_several ? "some " : "one ");
        tsm_buf_add(out, option->choices);
    } else {
        tsm_buf_add_text(out, option->takes_file ? "file" : option->value.size > 0 ? "text" : "flag");
    }
    tsm_buf_add_char(out, '\'');
}

static void add_option(tsm_buf *out, const tsm_shell_option *option)
{
    tsm_buf_add_text(out, "       ");
    add_entry(out, option->name, option);
    if (option->letter)
        add_entry(out, (tsm_str){(char[]){'-', option->letter}, 2}, option);
    tsm_buf_add_char(out, '\n');
}

void tsm_describe_bash(tsm_buf *out)
{
    tsm_buf_add_text(out, "_tracesum_names=(");
    for (size_t i = 0; tsm_commands[i]; i++)
        tsm_buf_printf(out, "'%s' ", tsm_commands[i]->name);
    tsm_buf_add_text(out, "help)\n\n_tracesum_describe() {\n    case $1 in\n");
    for (size_t i = 0; tsm_commands[i]; i++) {
        const tsm_command *command = tsm_commands[i];
        tsm_buf_printf(out, "    '%s') %soptions=(\n", command->name,
                       command->runs_program ? "runs_program=yes; " : "");
        tsm_add_shell_options(out, command, add_option);
        tsm_buf_add_text(out, "    ) ;;\n");
    }
    tsm_buf_add_text(out, "    esac\n}\n");
}
