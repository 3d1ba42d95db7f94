/* calibrate.h: bounds a device's clock with a burst of markers on a queue of the recorder's own. */
#ifndef TSM_RECORD_CALIBRATE_H
#define TSM_RECORD_CALIBRATE_H

#include "objects.h"

typedef enum {
    TSM_AT_EDGE,    /* The device's first queue is made, its last is released, or the program ends. */
    TSM_AFTER_WAIT, /* Only once in a while. */
} tsm_occasion;

/* Does nothing unless the program holds `queue` and its device is idle. Accepts NULL, and leaves errno as it was. */
void tsm_calibrate(tsm_queue *queue, tsm_occasion occasion);

#endif
