/* fit.h: fits a device's clock to the host's within the bounds of causality:
 *     before <= f(QUEUED) <= after,   before <= f(START),   f(END) <= seen.
 * It keeps only hulls, whatever the number of commands. So when one line does not hold, it asks for them again:
 *     do add every command, in the same order; while (tsm_fitter_end_round(...) says so). */
#ifndef TSM_CLOCK_FIT_H
#define TSM_CLOCK_FIT_H

#include "base/error.h"
#include "clock/corridor.h"

/* Zeroed is new. */
typedef struct {
    uint64_t least_step; /* What the driver says of its clock; may be set before the first round ends. */

    /* The result, once `done`. The clock has no knots if no command had a run. */
    tsm_clock clock;
    uint64_t commands;     /* That have a run. */
    uint64_t bad_queued;   /* Of those, the ones whose QUEUED was left out. */
    uint64_t contradicted; /* And the ones left out whole. */
    bool done;

    unsigned round;
    uint64_t offered, refuted_queued, first, last;
    tsm_hull hulls[TSM_SIDES];
    tsm_clock_pairs missed[TSM_SIDES]; /* Bounds inside a slice that a bend there broke. */
    size_t newly_missed;
    TSM_VEC(tsm_stamps) sample; /* One command in 2^sample_bits. */
    unsigned sample_bits;
    tsm_clock_pair origin;
    tsm_slopes allowed;
    tsm_points witnesses[TSM_SIDES]; /* Bounds that agree, against which the others are checked. */
    bool failed;
} tsm_fitter;

/* Passes over a command that has no run, and everything once the fit is done. */
void tsm_fitter_add(tsm_fitter *fitter, const tsm_stamps *stamps);
/* Sets `done`, or else wants another round. There are at most eight. */
TSM_MUST_USE tsm_status tsm_fitter_end_round(tsm_fitter *fitter, tsm_error *err);
void tsm_fitter_free(tsm_fitter *fitter);

#endif
