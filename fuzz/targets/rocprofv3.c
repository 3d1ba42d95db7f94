/* rocprofv3's own JSON, and the stream that walks it. */
#include "support/target.h"

const tsm_fuzz_target tsm_target = {.reader = "rocprofv3", .tells_cuts = true};
