/* hull.h: keeps, of any number of bounds on one side, those that can matter: the convex hull of each short slice of
 * device time. One line is bound by these exactly as by all, and there are enough slices to see where it must bend. */
#ifndef TSM_CLOCK_HULL_H
#define TSM_CLOCK_HULL_H

#include "clock/clock.h"

/* At a lower bound's stamp the host's clock read at least the bound's time; at an upper bound's, at most. */
typedef enum { TSM_LOWER, TSM_UPPER, TSM_SIDES } tsm_side;

/* Zeroed, apart from the side, is empty. The functions give false when out of memory. */
typedef struct {
    tsm_side side;
    tsm_clock_pairs bounds;
    size_t settled;
    unsigned slice_bits;
} tsm_hull;

/* In any order. */
bool tsm_hull_add(tsm_hull *hull, tsm_clock_pair bound);
/* Leaves only the hulls in `bounds`, in order. */
bool tsm_hull_settle(tsm_hull *hull);
void tsm_hull_clear(tsm_hull *hull);

#endif
