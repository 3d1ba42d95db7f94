/* queues.c: gives every queue the profiling flag, and hides from the program both that and the recorder's events. */
#include "calibrate.h"
#include "pending.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static tsm_queue *note_new(cl_command_queue handle, cl_device_id device, cl_command_queue_properties asked, bool added)
{
    tsm_queue *queue = tsm_queue_add(handle, device, asked);
    if (!queue)
        return NULL;
    queue->hides_profiling = added;
    if (asked & CL_QUEUE_ON_DEVICE)
        return queue;
    pthread_mutex_lock(&tsm_objects_lock);
    queue->references = 1;
    bool is_first = queue->device->queues_held++ == 0;
    pthread_mutex_unlock(&tsm_objects_lock);
    if (is_first)
        tsm_calibrate(queue, TSM_AT_EDGE);
    return queue;
}

/* If the driver refuses the flag, the program gets what it asked for, or the error that it would have had. */
cl_command_queue tsm_hook_clCreateCommandQueue(cl_context context, cl_device_id device,
                                               cl_command_queue_properties properties, cl_int *error)
{
    cl_command_queue handle = NULL;
    if (!(properties & CL_QUEUE_PROFILING_ENABLE))
        handle = tsm_next.clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE, error);
    bool added = handle != NULL;
    if (!added && !(handle = tsm_next.clCreateCommandQueue(context, device, properties, error)))
        return NULL;
    int saved = errno;
    note_new(handle, device, properties, added);
    errno = saved;
    return handle;
}

/* Where a list of keys and values has CL_QUEUE_PROPERTIES, or else where it ends. */
static size_t find_properties(const cl_queue_properties *list)
{
    size_t at = 0;
    while (list && list[at] && list[at] != CL_QUEUE_PROPERTIES)
        at += 2;
    return at;
}

/* With the 0 that ends it. */
static size_t list_size(const cl_queue_properties *list)
{
    size_t at = 0;
    while (list && list[at])
        at += 2;
    return list ? (at + 1) * sizeof *list : 0;
}

static cl_queue_properties *with_profiling(const cl_queue_properties *list)
{
    size_t size = list_size(list), at = find_properties(list);
    cl_queue_properties *longer = calloc(1, size + 3 * sizeof *list);
    if (!longer)
        return NULL;
    if (list)
        memcpy(longer, list, size);
    longer[at] = CL_QUEUE_PROPERTIES;
    longer[at + 1] |= CL_QUEUE_PROFILING_ENABLE;
    return longer;
}

cl_command_queue tsm_hook_clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                             const cl_queue_properties *list, cl_int *error)
{
    size_t at = find_properties(list);
    cl_command_queue_properties asked = list && list[at] ? list[at + 1] : 0;
    cl_queue_properties *longer =
        asked & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE) ? NULL : with_profiling(list);
    cl_command_queue handle =
        longer ? tsm_next.clCreateCommandQueueWithProperties(context, device, longer, error) : NULL;
    bool added = handle != NULL;
    if (!added)
        handle = tsm_next.clCreateCommandQueueWithProperties(context, device, list, error);
    int saved = errno;
    tsm_queue *queue = handle ? note_new(handle, device, asked, added) : NULL;
    if (queue && added) {
        queue->hides_list = true;
        queue->list_size = list_size(list);
        queue->list = list ? memcpy(longer, list, queue->list_size) : longer;
    } else {
        free(longer);
    }
    errno = saved;
    return handle;
}

cl_int tsm_hook_clRetainCommandQueue(cl_command_queue handle)
{
    cl_int result = tsm_next.clRetainCommandQueue(handle);
    tsm_queue *queue = result == CL_SUCCESS ? tsm_known_queue(handle) : NULL;
    pthread_mutex_lock(&tsm_objects_lock);
    if (queue && queue->references > 0)
        queue->references++;
    else if (queue) /* An event led the program back to it. */
        queue->released = false;
    pthread_mutex_unlock(&tsm_objects_lock);
    return result;
}

cl_int tsm_hook_clReleaseCommandQueue(cl_command_queue handle)
{
    tsm_queue *queue = tsm_known_queue(handle);
    if (!queue)
        return tsm_next.clReleaseCommandQueue(handle);
    pthread_mutex_lock(&tsm_objects_lock);
    bool ends_queue = queue->references == 1, ends_device = ends_queue && --queue->device->queues_held == 0;
    if (queue->references > 1)
        queue->references--;
    pthread_mutex_unlock(&tsm_objects_lock);
    if (!ends_queue)
        return tsm_next.clReleaseCommandQueue(handle);
    if (ends_device)
        tsm_calibrate(queue, TSM_AT_RELEASE);
    pthread_mutex_lock(&tsm_objects_lock);
    queue->references = 0;
    queue->released = true;
    bool postponed = queue->release_owed = queue->calibrating;
    pthread_mutex_unlock(&tsm_objects_lock);
    return postponed ? CL_SUCCESS : tsm_next.clReleaseCommandQueue(handle);
}

cl_int tsm_hook_clGetCommandQueueInfo(cl_command_queue handle, cl_uint what, size_t size, void *value, size_t *size_out)
{
    const tsm_queue *queue = tsm_known_queue(handle);
    if (queue && queue->hides_list && what == CL_QUEUE_PROPERTIES_ARRAY) {
        size_t unused; /* A driver older than OpenCL 3.0 refuses the query. */
        cl_int result = tsm_next.clGetCommandQueueInfo(handle, what, 0, NULL, &unused);
        return result == CL_SUCCESS ? tsm_answer_query(queue->list, queue->list_size, size, value, size_out) : result;
    }
    cl_int result = tsm_next.clGetCommandQueueInfo(handle, what, size, value, size_out);
    if (result == CL_SUCCESS && value && queue && queue->hides_profiling && what == CL_QUEUE_PROPERTIES) {
        cl_command_queue_properties properties;
        memcpy(&properties, value, sizeof properties);
        properties &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
        memcpy(value, &properties, sizeof properties);
    }
    return result;
}

cl_int tsm_hook_clGetEventProfilingInfo(cl_event event, cl_uint what, size_t size, void *value, size_t *size_out)
{
    const tsm_queue *queue = tsm_queue_of_event(event);
    if (queue && queue->hides_profiling)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return tsm_next.clGetEventProfilingInfo(event, what, size, value, size_out);
}

cl_int tsm_hook_clGetEventInfo(cl_event event, cl_uint what, size_t size, void *value, size_t *size_out)
{
    cl_int result = tsm_next.clGetEventInfo(event, what, size, value, size_out);
    if (result == CL_SUCCESS && value && what == CL_EVENT_REFERENCE_COUNT && tsm_pending_holds(event)) {
        cl_uint count;
        memcpy(&count, value, sizeof count);
        count--;
        memcpy(value, &count, sizeof count);
    }
    return result;
}
