#include "calibrate.h"

#include "pending.h"
#include "spans.h"

#include <errno.h>
#include <sched.h>

enum {
    BURST_MARKERS = 8,
    PATIENCE_NS = 20 * 1000 * 1000, /* For a whole burst. */
    LEAST_PERIOD_NS = 1000 * 1000 * 1000,
    PERIOD_PER_COST = 1000,
    FREE_EDGES = 4, /* After these, edges keep to the period too: some programs make a queue for every task. */
};

static bool claim_turn(tsm_queue *queue, tsm_occasion occasion, uint64_t now)
{
    tsm_device *device = queue->device;
    pthread_mutex_lock(&tsm_objects_lock);
    bool is_due = now >= device->next_calibration || (occasion != TSM_AFTER_WAIT && device->calibrations < FREE_EDGES);
    bool claimed =
        is_due && device->id && queue->references > 0 && !queue->calibrating && device->commands_pending == 0;
    if (claimed) {
        queue->calibrating = true;
        device->calibrations++;
        device->next_calibration = now + LEAST_PERIOD_NS;
    }
    pthread_mutex_unlock(&tsm_objects_lock);
    return claimed;
}

/* Polling sees the end sooner than a wait would, and cannot hang. */
static bool probe(cl_command_queue queue, uint32_t device, uint64_t deadline)
{
    cl_event event;
    tsm_rec_probe record = {.device = device, .times.before = tsm_now()};
    if (tsm_next.clEnqueueMarker(queue, &event) != CL_SUCCESS)
        return false;
    record.times.after = tsm_now();
    tsm_next.clFlush(queue);
    cl_int status;
    while ((status = tsm_event_status(event)) > CL_COMPLETE && tsm_now() < deadline)
        sched_yield();
    if (status == CL_COMPLETE) {
        tsm_store_outcome(&record.times, event, tsm_now());
        tsm_file_put(TSM_REC_PROBE, &record, sizeof record);
    }
    tsm_next.clReleaseEvent(event);
    return status == CL_COMPLETE;
}

static cl_uint holders_of(cl_command_queue queue)
{
    cl_uint count = 0;
    tsm_next.clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof count, &count, NULL);
    return count;
}

static void burst(cl_command_queue queue, uint32_t device)
{
    cl_uint holders = holders_of(queue);
    uint64_t deadline = tsm_now() + PATIENCE_NS;
    for (int i = 0; i < BURST_MARKERS && probe(queue, device, deadline); i++)
        continue;
    /* A driver's thread may hold the last marker a little longer, and through it the program's context. */
    for (deadline = tsm_now() + PATIENCE_NS; holders_of(queue) > holders && tsm_now() < deadline;)
        sched_yield();
}

/* The queue lasts for one burst, because it holds a reference to the program's context. */
static void burst_beside(const tsm_queue *queue)
{
    cl_context context;
    cl_device_id device;
    if (tsm_next.clGetCommandQueueInfo(queue->handle, CL_QUEUE_CONTEXT, sizeof context, &context, NULL) != CL_SUCCESS ||
        tsm_next.clGetCommandQueueInfo(queue->handle, CL_QUEUE_DEVICE, sizeof device, &device, NULL) != CL_SUCCESS)
        return;
    cl_command_queue own = tsm_next.clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    if (!own)
        return;
    burst(own, queue->device->id);
    tsm_next.clReleaseCommandQueue(own);
}

static void read_timer(const tsm_device *device)
{
    cl_ulong stamp, host;
    tsm_rec_timer record = {.device = device->id, .before = tsm_now()};
    if (tsm_next.clGetDeviceAndHostTimer(device->handle, &stamp, &host) != CL_SUCCESS)
        return;
    record.after = tsm_now();
    record.stamp = stamp;
    tsm_file_put(TSM_REC_TIMER, &record, sizeof record);
}

void tsm_calibrate(tsm_queue *queue, tsm_occasion occasion)
{
    uint64_t began = tsm_now();
    if (!queue || !claim_turn(queue, occasion, began))
        return;
    int saved = errno;
    tsm_slot call = tsm_call_begin("tracesum calibration", 0);
    if (occasion == TSM_AT_RELEASE)
        burst(queue->handle, queue->device->id);
    else
        burst_beside(queue);
    if (queue->device->has_timer)
        read_timer(queue->device);
    tsm_file_put_clocks();
    uint64_t now = tsm_call_end(call, CL_SUCCESS);
    pthread_mutex_lock(&tsm_objects_lock);
    queue->device->next_calibration = now + TSM_MAX((uint64_t)LEAST_PERIOD_NS, (now - began) * PERIOD_PER_COST);
    bool must_release = queue->release_owed;
    queue->calibrating = queue->release_owed = false;
    pthread_mutex_unlock(&tsm_objects_lock);
    if (must_release)
        tsm_next.clReleaseCommandQueue(queue->handle);
    errno = saved;
}
