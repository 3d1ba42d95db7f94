/* calibrate.h: bounds a device's clock with a burst of markers on a queue that has no other work. */
#ifndef TSM_RECORD_CALIBRATE_H
#define TSM_RECORD_CALIBRATE_H

#include "objects.h"

typedef enum {
    TSM_AT_EDGE,    /* The device's first queue is made, or the program ends. */
    TSM_AT_RELEASE, /* Of its last queue, perhaps in an event's callback, where no queue may be made. */
    TSM_AFTER_WAIT, /* Only once in a while. */
} tsm_occasion;

/* Does nothing unless the program holds `queue` and its device is idle. Accepts NULL, and leaves errno as it was. */
void tsm_calibrate(tsm_queue *queue, tsm_occasion occasion);

#endif
