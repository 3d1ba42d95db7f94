/* describe.h: writes the manual page and the shell completions from the program's own tables, at build time. */
#ifndef TSM_PACKAGING_DESCRIBE_H
#define TSM_PACKAGING_DESCRIBE_H

#include "base/buf.h"
#include "cli/command.h"

/* An option as a shell needs to know it. */
typedef struct {
    char letter;     /* 0 if it has none. */
    tsm_str name;    /* With its dashes. */
    tsm_str value;   /* Empty for a flag. */
    tsm_str choices; /* "a|b"; empty if any text will do. */
    tsm_str help;
    bool takes_file, takes_several; /* The latter: choices joined by commas. */
    bool repeats;
} tsm_shell_option;

typedef void tsm_shell_option_writer(tsm_buf *out, const tsm_shell_option *option);

bool tsm_command_takes(const tsm_command *command, const tsm_option *option);
/* Calls `add` for each option in the command's help. */
void tsm_add_shell_options(tsm_buf *out, const tsm_command *command, tsm_shell_option_writer *add);

/* Each gives the part of its template that depends on the tables. */
void tsm_describe_manual(tsm_buf *out);
void tsm_describe_bash(tsm_buf *out);
void tsm_describe_zsh(tsm_buf *out);

#endif
