/* dispatch.h: finds out which command is meant, and runs it. */
#ifndef TSM_CLI_DISPATCH_H
#define TSM_CLI_DISPATCH_H

/* Gives the exit status. It may reorder `argv`. */
int tsm_run_command_line(int argc, char **argv);

#endif
