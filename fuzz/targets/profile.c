/* Basic-block profiles: Nugget's dense and sparse forms, and SimPoint vectors. */
#include "support/target.h"

#define MARKERS "regions markers {} --blocks {data}/block_table.txt "

const tsm_fuzz_target tsm_target = {
    .commands =
        (const char *const[]){
            MARKERS "--format csv",
            MARKERS "--rule script --out-dir {out}/markers",
            MARKERS "--rule nugget --length 100 --warmup 2 --demangle",
            "regions select {} --blocks {data}/block_table.txt -k 2 --format csv",
            "regions select {} --max-k 3 --simpoints {out}/simpoints --weights {out}/weights",
            "regions select {} --max-k 2 --target-error 0.1 --fit-weights --warmup 150 --format json",
            "overview {}",
            NULL,
        },
};
