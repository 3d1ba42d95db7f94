/* The files that go with a profile: Nugget's block tables, valgrind's map, and a selection. */
#include "support/target.h"

#define MARKERS "regions markers {data}/dense_profile.txt "

const tsm_fuzz_target tsm_target = {
    .commands =
        (const char *const[]){
            MARKERS "--blocks {} --demangle",
            MARKERS "--blocks {} --out-dir {out}/markers --format csv",
            MARKERS "--blocks {data}/block_table.txt --only {} --format csv",
            "regions select {data}/dense_profile.txt --blocks {} -k 1",
            "regions select {data}/vectors.bb --blocks {} -k 1 --short-names",
            NULL,
        },
};
