/* limits.h: what one trace may hold, whatever its format. Each is far above real use, and low enough that a file is
 * refused before it has taken 2 GiB. docs/limits.md states them. */
#ifndef TSM_MODEL_LIMITS_H
#define TSM_MODEL_LIMITS_H

#include "base/error.h"

enum {
    TSM_MOST_SITES = 4000000,
    TSM_MOST_STRINGS = 8000000,
    TSM_LONGEST_STRING = 16 << 20,
    TSM_MOST_STRING_BYTES = 512 << 20,
    TSM_MOST_TRACKS = 2000000,
    TSM_MOST_TRACK_LEVELS = 256, /* So that a walk up to a track's process takes a bounded time. */
    TSM_MOST_DEPTH = 4000000,
};

typedef enum {
    TSM_WITHIN_LIMITS,
    TSM_PAST_SITES,
    TSM_PAST_STRINGS,
    TSM_PAST_STRING_LENGTH,
    TSM_PAST_STRING_BYTES,
    TSM_PAST_TRACKS,
    TSM_PAST_TRACK_LEVELS,
    TSM_PAST_DEPTH,
} tsm_excess;

/* TSM_LIMIT, with what was passed and what to do about it; TSM_OK for TSM_WITHIN_LIMITS. */
TSM_MUST_USE tsm_status tsm_refuse_excess(tsm_excess excess, tsm_error *err);

#endif
