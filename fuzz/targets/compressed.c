/* What we do around the decompressors: members, padding, trailers and damage; and text in UTF-16. */
#include "support/target.h"

const tsm_fuzz_target tsm_target = {
    .commands = (const char *const[]){"stats --format csv {}", "spans --format csv {}", NULL},
};
