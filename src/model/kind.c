#include "model/kind.h"

const char *const tsm_kind_names[TSM_KIND_COUNT] = {"host",   "marker", "api",   "kernel", "copy",
                                                    "device", "state",  "frame", "async",  "instant"};
