/* Any file at all: the telling of formats, and what we do around the codecs (members, padding, layers, UTF-16). */
#include "support/target.h"

const tsm_fuzz_target tsm_target = {
    .commands = (const char *const[]){"stats --format csv {}", "spans --format csv {}", "overview {}", NULL},
};
