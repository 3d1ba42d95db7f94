/* The container of a Tracy capture: its headers, its LZ4 and zstd blocks, and log lines before it. */
#include "support/target.h"

const tsm_fuzz_target tsm_target = {
    .commands = (const char *const[]){"csvexport -u -p {}", NULL},
    .reader = "tracy",
    .tells_cuts = true,
};
