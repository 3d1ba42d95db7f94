/* counters.h: turns a `C` event into a sample for each of its arguments. */
#ifndef TSM_READ_CHROME_COUNTERS_H
#define TSM_READ_CHROME_COUNTERS_H

#include "read/chrome/reading.h"

void tsm_chrome_take_counter(tsm_chrome_reading *r, const tsm_chrome_event *event, const tsm_chrome_lane *lane);

#endif
