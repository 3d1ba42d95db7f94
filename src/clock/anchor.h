/* anchor.h: Arm Compute Library's alignment, for comparison. The commands that one wait covered are all shifted so
 * that the last of them ends as the wait returns. */
#ifndef TSM_CLOCK_ANCHOR_H
#define TSM_CLOCK_ANCHOR_H

#include "base/map.h"
#include "clock/clock.h"

/* When waits returned. Zeroed is empty. Functions that add give false when out of memory. */
typedef struct {
    TSM_VEC(int64_t) returns;
    bool sorted;
} tsm_waits;

/* For one device. Zeroed apart from `shared`. Give it all the waits, then all the commands, and only then ask. */
typedef struct {
    tsm_waits own;
    tsm_waits *shared; /* Those that may be for any of several devices. */
    tsm_map last_ends; /* By the return of the wait. */
} tsm_anchors;

bool tsm_waits_add(tsm_waits *waits, int64_t returned);
void tsm_waits_free(tsm_waits *waits);

static inline bool tsm_anchors_have_waits(const tsm_anchors *anchors)
{
    return anchors->own.returns.count > 0 || anchors->shared->returns.count > 0;
}

/* `done` is a host time by which the command had completed. With no wait after that, it stands for the wait. */
bool tsm_anchors_add_command(tsm_anchors *anchors, int64_t done, uint64_t end);
/* The anchor of a command that was added. */
tsm_clock_pair tsm_anchor_of(const tsm_anchors *anchors, int64_t done);
void tsm_anchors_free(tsm_anchors *anchors);

#endif
