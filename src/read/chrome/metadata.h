/* metadata.h: takes the names of processes, threads and devices from an `M` event. */
#ifndef TSM_READ_CHROME_METADATA_H
#define TSM_READ_CHROME_METADATA_H

#include "read/chrome/reading.h"

void tsm_chrome_take_metadata(tsm_chrome_reading *r, const tsm_chrome_event *event, tsm_chrome_lane *lane);

#endif
