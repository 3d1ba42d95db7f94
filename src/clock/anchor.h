/* anchor.h: Arm Compute Library's alignment, for comparison. The commands that one wait covered are all shifted so
 * that the last of them ends as the wait returns. */
#ifndef TSM_CLOCK_ANCHOR_H
#define TSM_CLOCK_ANCHOR_H

#include "base/map.h"
#include "clock/clock.h"

/* For one device. Zeroed is empty. Give it all the waits, then all the commands, and only then ask.
 * Functions that add give false when out of memory. */
typedef struct {
    TSM_VEC(int64_t) waits;
    bool sorted;
    tsm_map last_ends; /* By the return of the wait. */
} tsm_anchors;

bool tsm_anchors_add_wait(tsm_anchors *anchors, int64_t returned);
/* `done` is a host time by which the command had completed. With no wait after that, it stands for the wait. */
bool tsm_anchors_add_command(tsm_anchors *anchors, int64_t done, uint64_t end);
/* The anchor of a command that was added. */
tsm_clock_pair tsm_anchor_of(const tsm_anchors *anchors, int64_t done);
void tsm_anchors_free(tsm_anchors *anchors);

#endif
