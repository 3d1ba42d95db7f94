/* folded.h: a call tree as folded stacks, the input of flame graph tools. */
#ifndef TSM_WRITE_FOLDED_H
#define TSM_WRITE_FOLDED_H

#include "io/packer.h"
#include "model/table.h"

/* `tree` is the answer of tsm_tree. Each line weighs a node's self time, or with `device_time` the device time that
 * no node below it has, in nanoseconds. */
TSM_MUST_USE tsm_status tsm_write_folded(const tsm_table *tree, bool device_time, tsm_packer *packer, tsm_error *err);

#endif
