/* preamble.h: what the readers agree on about a trace that a program printed after other text. */
#ifndef TSM_READ_LOG_PREAMBLE_H
#define TSM_READ_LOG_PREAMBLE_H

#include "model/problems.h"

#include <inttypes.h>

/* The search for a trace ends here, so that large texts in a folder of traces cost little. */
enum { TSM_LONGEST_PREAMBLE = 64 << 20 };

/* It counts as a loss, since the text may as well be what is left of the trace's own beginning. */
static inline void tsm_say_text_skipped(tsm_problems *problems, uint64_t trace_offset)
{
    tsm_problems_say(problems, TSM_LOST, "the text before the trace, which begins at byte %" PRIu64 ", was skipped",
                     trace_offset);
}

#endif
