/* A Perfetto file: telling it from others, its packets, finding them again after damage, and compressed packets. */
#include "support/target.h"

const tsm_fuzz_target tsm_target = {
    .commands = (const char *const[]){"spans --links {}", "csvexport -u -p {}", "csvexport -e -t 50 {}", NULL},
    .reader = "perfetto",
};
