/* tracy_samples.h: captures that several tests read. */
#ifndef TSM_TESTS_TRACY_SAMPLES_H
#define TSM_TESTS_TRACY_SAMPLES_H

#include "support/tracy_writer.h"

#define TSM_CAPTURE_NEWEST TSM_TRACY_VERSION(0, 14, 0)

/* A little of everything, 1000 ns long, with nothing to warn about. */
tsm_capture *tsm_capture_tour(uint32_t version);

typedef struct {
    int64_t start, duration, self;
    unsigned location, thread;
} tsm_drawn_zone;

enum { TSM_DRAWN_LOCATIONS = 7, TSM_DRAWN_THREADS = 3 };

/* Random trees of `count` zones in all, named "z0" and so on, some recursive, some of no length and some very long.
 * `zones` gets them in file order. Threads count from 1. */
tsm_capture *tsm_capture_draw(uint64_t seed, tsm_drawn_zone *zones, size_t count);

#endif
