/* help.h: writes help from the tables of commands and options. */
#ifndef TSM_CLI_HELP_H
#define TSM_CLI_HELP_H

#include "base/buf.h"
#include "cli/command.h"

/* The list of commands if `command` is NULL. */
void tsm_add_help(tsm_buf *out, const tsm_command *command);
/* The commands whose first word is `family`. */
void tsm_add_family_help(tsm_buf *out, const char *family);

#endif
