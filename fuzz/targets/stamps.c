/* Tables of OpenCL stamps. */
#include "support/target.h"

const tsm_fuzz_target tsm_target = {
    .commands = (const char *const[]){"clocks --format csv {}", "clocks --stamps --format csv {}",
                                      "clocks --method anchor --stamps --format csv {}", NULL},
    .reader = "stamps",
};
