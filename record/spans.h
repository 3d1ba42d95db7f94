/* spans.h: time on the host: calls that enqueue nothing, and the program's own ranges. All leave errno as it was. */
#ifndef TSM_RECORD_SPANS_H
#define TSM_RECORD_SPANS_H

#include "file.h"

/* How many recorded calls this thread is in. A signal handler may call exit() from inside one. */
extern _Thread_local unsigned tsm_call_depth;

tsm_slot tsm_call_begin(const char *name, uint32_t queue);
/* Gives the time. */
uint64_t tsm_call_end(tsm_slot call, int32_t error);

/* What <tracesum/range.h> looks for: begins a range, or with NULL ends the innermost. */
TSM_EXPORT void tsm_recorder_range(const char *name);

#endif
