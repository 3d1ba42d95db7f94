/* libfuzzer.c: gives libFuzzer's inputs to a target. */
#include "support/command.h"
#include "support/target.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* libFuzzer's own limit is in wall time, which means little on a busy machine. It takes this signal as a clean stop. */
static void stop_when_time_is_spent(void)
{
    const char *seconds = getenv("TSM_FUZZ_CPU_SECONDS");
    if (seconds && clock() / CLOCKS_PER_SEC >= strtol(seconds, NULL, 10))
        raise(SIGUSR1);
}

/* The size picks the command, so that an input stays a plain file and most mutations keep their command. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stop_when_time_is_spent();
    if (!tsm_target_set_input((tsm_str){(const char *)data, size}))
        return 0;
    tsm_outcome outcome =
        tsm_command_try((tsm_command_run){.line = tsm_target_command(size % tsm_target_command_count()), .cpus = 1});
    tsm_outcome_free(&outcome);
    return 0;
}
