/* phases.h: gives each raw event the meaning of its phase. */
#ifndef TSM_READ_CHROME_PHASES_H
#define TSM_READ_CHROME_PHASES_H

#include "read/chrome/reading.h"

/* A tsm_chrome_taker, whose context is a tsm_chrome_reading. */
void tsm_chrome_take_events(void *reading, tsm_chrome_batch *batch, const tsm_json *json);

#endif
