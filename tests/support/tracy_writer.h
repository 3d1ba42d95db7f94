/* tracy_writer.h: builds Tracy captures of any version, header and codec.
 * The sections that tracesum only walks over are never empty, so that every capture tests their layout too. */
#ifndef TSM_TESTS_TRACY_WRITER_H
#define TSM_TESTS_TRACY_WRITER_H

#include "read/tracy/capture.h"
#include "support/support.h"

typedef struct tsm_capture tsm_capture;

/* Of every capture. The program is "demo". */
enum { TSM_CAPTURE_PID = 77, TSM_CAPTURE_UNIX_TIME = 1700000000 };

tsm_capture *tsm_capture_new(uint32_t version, int64_t last_time);
void tsm_capture_set_on_demand(tsm_capture *c);

/* Both give the id. A NULL name leaves the function, which is "function", as the label. */
int16_t tsm_capture_location(tsm_capture *c, const char *name, const char *file, uint32_t line);
int16_t tsm_capture_run_time_location(tsm_capture *c, const char *name, const char *file, uint32_t line);

/* Zones and messages go to the thread last begun. One with no name is also left out of the thread table. */
void tsm_capture_thread(tsm_capture *c, uint64_t id, const char *name);
/* `text` and `name` may be NULL. */
void tsm_capture_open(tsm_capture *c, int16_t location, int64_t start, const char *text, const char *name);
void tsm_capture_close(tsm_capture *c, int64_t end);
void tsm_capture_zone(tsm_capture *c, int16_t location, int64_t start, int64_t end);
void tsm_capture_message(tsm_capture *c, int64_t time, const char *text);

/* A Vulkan context with one timeline. GPU zones go to the one last begun, and are issued 5 ns before their times. */
void tsm_capture_gpu_context(tsm_capture *c, const char *name, uint64_t thread_id);
void tsm_capture_gpu_open(tsm_capture *c, int16_t location, int64_t start);
void tsm_capture_gpu_close(tsm_capture *c, int64_t end);

/* `name` is NULL for the main set. Unless the set is continuous, the times are starts and ends in turn. */
void tsm_capture_frames(tsm_capture *c, const char *name, bool continuous, const int64_t *times, size_t count);
void tsm_capture_range(tsm_capture *c, const char *name, int64_t start, int64_t end);
/* A NULL name makes the plot of CPU load, or the default pool. */
void tsm_capture_plot(tsm_capture *c, const char *name);
void tsm_capture_point(tsm_capture *c, int64_t time, double value);
void tsm_capture_pool(tsm_capture *c, const char *name);
void tsm_capture_allocation(tsm_capture *c, int64_t time, int64_t lifetime, uint64_t size);

/* Frees `c`. */
tsm_str tsm_capture_payload(tsm_capture *c);

typedef struct {
    bool zstd;
    unsigned streams; /* 0 for the headers of 0.10 and older. */
} tsm_container;

tsm_str tsm_capture_pack(tsm_str payload, tsm_container container);
/* Frees `c`, and writes it to a scratch file as tracy-capture would. */
const char *tsm_capture_file(tsm_capture *c, const char *name);

#endif
