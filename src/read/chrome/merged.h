/* merged.h: keeps apart the launch ids of several processes in one file. Kineto's device work does not say whose it
 * is, and each process counts from 1. */
#ifndef TSM_READ_CHROME_MERGED_H
#define TSM_READ_CHROME_MERGED_H

#include "model/arrows.h"

/* Replaces each `span.launch` with one that is unique in the file, or with 0. Both lists must be in the order of the
 * file, and an operation's `place` must be the process of the last host slice before it. Reorders the calls.
 * Running out of memory fails the trace. */
void tsm_chrome_scope_ids(tsm_trace *trace, tsm_arrow_targets *calls, tsm_arrow_targets *ops);

#endif
