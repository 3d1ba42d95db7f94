/* parse.h: turns the words of a command line into an invocation. Every error is TSM_USAGE, unless memory runs out. */
#ifndef TSM_CLI_PARSE_H
#define TSM_CLI_PARSE_H

#include "base/arena.h"
#include "cli/command.h"

/* The index of the first word that is neither an option nor its value; `argc` if there is none before "--". */
int tsm_first_operand(int argc, char **argv);
/* Reads the words after the program's name. The invocation's lists live in `arena`. With a NULL `command`, the options
 * of every command are taken. */
TSM_MUST_USE tsm_status tsm_parse_invocation(const tsm_command *command, int argc, char **argv, tsm_arena *arena,
                                             tsm_invocation *invocation, tsm_error *err);

#endif
