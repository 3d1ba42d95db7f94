/* answer.h: asks a command's question and prints the table where the invocation says. */
#ifndef TSM_CLI_ANSWER_H
#define TSM_CLI_ANSWER_H

#include "cli/command.h"

/* For a command that has `ask` or `ask_pages`. Gives the exit status. */
int tsm_answer(const tsm_command *command, const tsm_invocation *invocation);

#endif
