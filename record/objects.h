/* objects.h: what the recorder knows of the program's devices and queues. Neither is ever freed.
 * No OpenCL call is made under the lock, because drivers run callbacks under locks of their own. */
#ifndef TSM_RECORD_OBJECTS_H
#define TSM_RECORD_OBJECTS_H

#include "base/map.h"
#include "calls.h"
#include "file.h"

#include <pthread.h>
#include <sys/queue.h>

typedef struct {
    cl_device_id handle;
    uint32_t id;
    bool has_timer;
    /* Under the lock: */
    size_t queues_held, commands_pending;
    uint64_t calibrations, next_calibration;
} tsm_device;

typedef struct tsm_queue {
    cl_command_queue handle;
    tsm_device *device;
    uint32_t id;
    bool in_order;
    bool hides_profiling, hides_list;
    cl_queue_properties *list; /* The program's own, if `hides_list`. */
    size_t list_size;
    struct tsm_queue *older;
    /* Under the lock: */
    size_t references; /* The program's. */
    bool released;     /* The program has let go of the last, so the driver may give the handle to another queue. */
    bool calibrating;
    bool release_owed; /* The last release came during a calibration, which passes it on when it ends. */
    TAILQ_HEAD(, tsm_pending) pending;
} tsm_queue;

extern pthread_mutex_t tsm_objects_lock;

bool tsm_objects_start(void);
/* NULL if the handle is not valid or memory runs out. */
tsm_queue *tsm_queue_of(cl_command_queue handle);
/* NULL if the queue has not been seen. Makes no OpenCL call. */
tsm_queue *tsm_known_queue(cl_command_queue handle);
/* Starts afresh for a handle that was just made: it may be a freed queue's. `asked` is without the profiling flag
 * if the recorder added that. */
tsm_queue *tsm_queue_add(cl_command_queue handle, cl_device_id device, cl_command_queue_properties asked);

/* Answers a clGet...Info call with `answer`. */
cl_int tsm_answer_query(const void *answer, size_t answer_size, size_t size, void *value, size_t *size_out);

/* For maps from a handle to a struct. The caller holds the lock. */
static inline void *tsm_look_up(const tsm_map *map, const void *handle)
{
    uint64_t found = tsm_map_get(map, (uintptr_t)handle, 0);
    return found == TSM_ABSENT ? NULL : (void *)(uintptr_t)found; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
