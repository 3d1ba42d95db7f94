/* command.h: runs a command line inside this process, and holds it to what every run promises. */
#ifndef TSM_FUZZ_COMMAND_H
#define TSM_FUZZ_COMMAND_H

#include "base/buf.h"

typedef struct {
    const char *line; /* As in tsm_fuzz_target. */
    unsigned cpus;    /* How many the command is told there are. */
    /* Called just before and after the command itself. May be NULL. */
    void (*enter)(void), (*leave)(void);
} tsm_command_run;

typedef struct {
    int exit_status;
    tsm_buf result;   /* Standard output, then each file left in {out}. */
    tsm_buf messages; /* Standard error. */
} tsm_outcome;

void tsm_command_set_input(tsm_str bytes);
/* Aborts if the status is unknown, a failure has no message or leaves a file, a message holds a control character,
 * or a descriptor stays open. */
tsm_outcome tsm_command_try(tsm_command_run run);
void tsm_outcome_free(tsm_outcome *outcome);
/* Prints the broken promise and the messages, and aborts. */
_Noreturn void tsm_outcome_reject(const tsm_outcome *outcome, const char *why);
/* The line under way, or the last one. */
const char *tsm_command_current(void);
/* Appends the file. Aborts if it cannot be read. */
void tsm_fuzz_read_file(const char *path, tsm_buf *out);

#endif
