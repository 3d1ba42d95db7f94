/* parselog.h: `workers --line`, the one line a file that SpLLT's parselog_gpu.py prints. */
#ifndef TSM_CLI_COMPAT_PARSELOG_H
#define TSM_CLI_COMPAT_PARSELOG_H

#include "cli/command.h"

/* Gives the exit status. */
int tsm_print_worker_lines(const tsm_invocation *invocation);

#endif
