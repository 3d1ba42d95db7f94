/* step.h: finds the tick of a coarse clock from its stamps. */
#ifndef TSM_CLOCK_STEP_H
#define TSM_CLOCK_STEP_H

#include "clock/clock.h"

/* The step, rounded up, of the clock that stamped `commands`, which all have a run; 1 if none shows, and 0 when out of
 * memory. It need not be a whole number of nanoseconds: 19.2 MHz is common. */
uint64_t tsm_clock_step(const tsm_stamps *commands, size_t count, bool use_queued);

#endif
