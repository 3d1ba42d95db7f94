/* Arm Compute Library's text. */
#include "support/target.h"

const tsm_fuzz_target tsm_target = {.reader = "acl"};
