/* What the stand-in for roctx.py makes of markers, frames and kernels. */
#include "support/target.h"

const tsm_fuzz_target tsm_target = {
    .commands = (const char *const[]){"roctx {}", "roctx --kernels --top 2 --format csv {}",
                                      "roctx --format json {} {data}/roctx.json", NULL},
};
