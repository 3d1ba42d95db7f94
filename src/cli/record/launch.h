/* launch.h: runs a program with the recorder in it. */
#ifndef TSM_CLI_RECORD_LAUNCH_H
#define TSM_CLI_RECORD_LAUNCH_H

#include "base/error.h"

#include <stdbool.h>
#include <tracesum/tracesum.h>

/* Sets this process's environment so that its children load the recorder. It is preloaded as well if `preload` is
 * set, or if the system's loader has no layers. */
TSM_MUST_USE tsm_status tsm_arm_recorder(bool preload, tsm_error *err);

/* Runs the program to its end, outliving the signals that stop it. `*exit_status` is what a shell would give, also
 * when this fails because the program cannot be run. */
TSM_MUST_USE tsm_status tsm_launch(tsm_text_list words, const char *recording, int *exit_status, tsm_error *err);

#endif
