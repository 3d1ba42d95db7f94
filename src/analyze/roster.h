/* roster.h: which ranks of a job the files stand for. */
#ifndef TSM_ANALYZE_ROSTER_H
#define TSM_ANALYZE_ROSTER_H

#include "base/buf.h"
#include "base/vec.h"

/* Zeroed is empty. */
typedef struct {
    TSM_VEC(int64_t) ranks;
    int64_t world_size;
} tsm_roster;

/* A negative `rank` is none, and a `world_size` of 0 unknown. False when out of memory. */
bool tsm_roster_add(tsm_roster *roster, int64_t rank, int64_t world_size);
/* Each appends a sentence, or nothing if all is well or no file states a rank. */
void tsm_roster_describe_repeats(tsm_roster *roster, tsm_buf *out);
void tsm_roster_describe_missing(tsm_roster *roster, tsm_buf *out);

#endif
