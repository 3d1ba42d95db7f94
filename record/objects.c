#include "objects.h"

#include "calibrate.h"
#include "pending.h"
#include "spans.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_PLATFORMS = 64, MOST_DEVICES = 256, LONGEST_NAME = 1024, EXIT_PATIENCE_NS = 100 * 1000 * 1000 };

pthread_mutex_t tsm_objects_lock = PTHREAD_MUTEX_INITIALIZER;
static tsm_map devices, queues;
static tsm_queue *newest_queue;
static pid_t driver_pid; /* A forked child has the parent's queues without the driver's threads. */

static void lock(void)
{
    pthread_mutex_lock(&tsm_objects_lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&tsm_objects_lock);
}

bool tsm_objects_start(void)
{
    return pthread_atfork(lock, unlock, unlock) == 0;
}

cl_int tsm_answer_query(const void *answer, size_t answer_size, size_t size, void *value, size_t *size_out)
{
    if (value && size < answer_size)
        return CL_INVALID_VALUE;
    if (value && answer_size > 0)
        memcpy(value, answer, answer_size);
    if (size_out)
        *size_out = answer_size;
    return CL_SUCCESS;
}

static cl_device_id whole_device(cl_device_id device)
{
    cl_device_id parent = NULL;
    while (tsm_next.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof parent, &parent, NULL) == CL_SUCCESS &&
           parent && parent != device)
        device = parent;
    return device;
}

static uint32_t device_index(cl_device_id device)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_device_id found[MOST_DEVICES];
    cl_uint platform_count = 0, index = 0;
    if (tsm_next.clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return 0;
    for (cl_uint p = 0; p < TSM_MIN(platform_count, MOST_PLATFORMS); p++) {
        cl_uint count = 0;
        if (tsm_next.clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES, found, &count) != CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < TSM_MIN(count, MOST_DEVICES); d++, index++) {
            if (found[d] == device)
                return index;
        }
    }
    return index;
}

static uint32_t device_text(cl_device_id device, cl_device_info what)
{
    char text[LONGEST_NAME] = "";
    tsm_next.clGetDeviceInfo(device, what, sizeof text - 1, text, NULL);
    return tsm_file_string(text);
}

static void describe_device(tsm_device *device)
{
    cl_platform_id platform = NULL;
    size_t resolution = 0;
    cl_ulong host_resolution = 0;
    char platform_name[LONGEST_NAME] = "";
    tsm_next.clGetDeviceInfo(device->handle, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    tsm_next.clGetDeviceInfo(device->handle, CL_DEVICE_PROFILING_TIMER_RESOLUTION, sizeof resolution, &resolution,
                             NULL);
    tsm_next.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name, NULL);
    /* A driver older than OpenCL 2.1 has no entry for the timer, and refuses this query. */
    tsm_next.clGetPlatformInfo(platform, CL_PLATFORM_HOST_TIMER_RESOLUTION, sizeof host_resolution, &host_resolution,
                               NULL);
    device->has_timer = host_resolution > 0 && tsm_next.clGetDeviceAndHostTimer;
    tsm_rec_device record = {
        .process = tsm_file_process(), .index = device_index(device->handle), .resolution_ns = resolution};
    record.name = device_text(device->handle, CL_DEVICE_NAME);
    record.platform = tsm_file_string(platform_name);
    record.driver = device_text(device->handle, CL_DRIVER_VERSION);
    record.id = tsm_file_new_id();
    device->id = record.process && tsm_file_put(TSM_REC_DEVICE, &record, sizeof record) ? record.id : 0;
}

static tsm_device *device_of(cl_device_id handle)
{
    handle = whole_device(handle);
    lock();
    tsm_device *device = tsm_look_up(&devices, handle);
    unlock();
    tsm_device *made = device ? NULL : calloc(1, sizeof *made);
    if (!made)
        return device;
    made->handle = handle;
    describe_device(made);
    lock();
    /* If another thread came first, the record just stored is never used. */
    if (!(device = tsm_look_up(&devices, handle)) && tsm_map_put(&devices, (uintptr_t)handle, 0, (uintptr_t)made))
        device = made;
    unlock();
    if (device != made)
        free(made);
    return device;
}

static void finish_at_exit(void)
{
    /* exit() may come from a signal handler that interrupted this very thread under the lock. */
    uint64_t deadline = tsm_read_clock(CLOCK_REALTIME) + EXIT_PATIENCE_NS;
    struct timespec until = {(time_t)(deadline / 1000000000), (long)(deadline % 1000000000)};
    if (tsm_call_depth > 0 || getpid() != driver_pid || pthread_mutex_timedlock(&tsm_objects_lock, &until) != 0)
        return;
    tsm_queue *newest = newest_queue;
    unlock();
    for (tsm_queue *queue = newest; queue; queue = queue->older)
        tsm_pending_sweep(queue);
    for (tsm_queue *queue = newest; queue; queue = queue->older)
        tsm_calibrate(queue, TSM_AT_EDGE);
}

/* Once a queue exists the driver has registered its own handlers, so this one runs before them. */
static void watch_exit(void)
{
    driver_pid = getpid();
    atexit(finish_at_exit);
}

/* A freed queue's struct is used again, so that a program that makes queues without end takes no more memory. */
static tsm_queue *place_for(cl_command_queue handle)
{
    tsm_queue *queue = tsm_look_up(&queues, handle);
    if (queue || !(queue = calloc(1, sizeof *queue)))
        return queue;
    if (!tsm_map_put(&queues, (uintptr_t)handle, 0, (uintptr_t)queue)) {
        free(queue);
        return NULL;
    }
    queue->handle = handle;
    TAILQ_INIT(&queue->pending);
    queue->older = newest_queue;
    return newest_queue = queue;
}

/* Unless it `is_new`, another thread may have added it meanwhile, and be using it. */
static tsm_queue *add_queue(cl_command_queue handle, cl_device_id device_handle, cl_command_queue_properties asked,
                            bool is_new)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_exit);
    tsm_device *device = device_of(device_handle);
    tsm_rec_queue record = {.id = tsm_file_new_id(), .device = device ? device->id : 0, .properties = asked};
    bool stored = record.device && tsm_file_put(TSM_REC_QUEUE, &record, sizeof record);
    lock();
    tsm_queue *queue = device ? place_for(handle) : NULL;
    if (queue && (is_new || !queue->device || queue->released)) {
        free(queue->list);
        queue->list = NULL;
        queue->hides_profiling = queue->hides_list = queue->released = false;
        queue->device = device;
        queue->id = stored ? record.id : 0;
        queue->in_order = !(asked & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    }
    unlock();
    return queue;
}

tsm_queue *tsm_queue_add(cl_command_queue handle, cl_device_id device, cl_command_queue_properties asked)
{
    return add_queue(handle, device, asked, true);
}

tsm_queue *tsm_known_queue(cl_command_queue handle)
{
    lock();
    tsm_queue *queue = tsm_look_up(&queues, handle);
    unlock();
    return queue;
}

/* One that an extension made is first seen when it is used, perhaps under the handle of one that was released. */
tsm_queue *tsm_queue_of(cl_command_queue handle)
{
    lock();
    tsm_queue *queue = tsm_look_up(&queues, handle);
    if (queue && queue->released)
        queue = NULL;
    unlock();
    if (queue || !handle)
        return queue;
    int saved = errno;
    cl_device_id device;
    cl_command_queue_properties asked;
    if (tsm_next.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof device, &device, NULL) == CL_SUCCESS &&
        tsm_next.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof asked, &asked, NULL) == CL_SUCCESS)
        queue = add_queue(handle, device, asked, false);
    errno = saved;
    return queue;
}
