#include "pending.h"

#include <errno.h>
#include <stdlib.h>

typedef struct tsm_pending {
    TAILQ_ENTRY(tsm_pending) link;
    tsm_queue *queue; /* NULL unless it is listed. Whoever takes it off the list releases the event. */
    tsm_device *device;
    cl_event event;
    tsm_slot slot;
    bool called_back;
    unsigned holders; /* The list and the callback. */
} pending;

typedef TAILQ_HEAD(, tsm_pending) pending_list;

static tsm_map by_event; /* Under the lock. */

static tsm_rec_times *times_of(const pending *p)
{
    return &((tsm_rec_command *)p->slot.record)->times;
}

cl_int tsm_event_status(cl_event event)
{
    cl_int status = CL_COMPLETE;
    cl_int result = tsm_next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return result == CL_SUCCESS ? status : result;
}

tsm_queue *tsm_queue_of_event(cl_event event)
{
    cl_command_queue handle = NULL;
    if (event)
        tsm_next.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof handle, &handle, NULL);
    return tsm_known_queue(handle);
}

static bool store_stamp(uint64_t *place, cl_event event, cl_profiling_info which)
{
    cl_ulong stamp;
    if (tsm_next.clGetEventProfilingInfo(event, which, sizeof stamp, &stamp, NULL) != CL_SUCCESS)
        return false;
    __atomic_store_n(place, stamp, __ATOMIC_RELAXED);
    return true;
}

void tsm_store_outcome(tsm_rec_times *times, cl_event event, uint64_t seen)
{
    uint64_t known = __atomic_load_n(&times->seen, __ATOMIC_RELAXED);
    while ((!known || seen < known) &&
           !__atomic_compare_exchange_n(&times->seen, &known, seen, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
    if (__atomic_load_n(&times->state, __ATOMIC_ACQUIRE) != TSM_REC_PENDING)
        return;
    cl_int status = store_stamp(&times->end, event, CL_PROFILING_COMMAND_END) ? CL_COMPLETE : tsm_event_status(event);
    if (status == CL_COMPLETE) {
        store_stamp(&times->queued, event, CL_PROFILING_COMMAND_QUEUED);
        store_stamp(&times->submit, event, CL_PROFILING_COMMAND_SUBMIT);
        store_stamp(&times->start, event, CL_PROFILING_COMMAND_START);
        __atomic_store_n(&times->state, TSM_REC_COMPLETE, __ATOMIC_RELEASE);
    } else if (status < 0) {
        __atomic_store_n(&times->error, status, __ATOMIC_RELAXED);
        __atomic_store_n(&times->state, TSM_REC_FAILED, __ATOMIC_RELEASE);
    }
}

static void drop(pending *p, unsigned holders)
{
    if (__atomic_sub_fetch(&p->holders, holders, __ATOMIC_ACQ_REL) == 0) {
        tsm_file_let_go(p->slot);
        free(p);
    }
}

/* The caller holds the lock. */
static void unlist(pending *p)
{
    TAILQ_REMOVE(&p->queue->pending, p, link);
    tsm_map_take(&by_event, (uintptr_t)p->event, 0);
    p->device->commands_pending--;
    p->queue = NULL;
}

/* It stays listed until it is stored, so that a wait cannot return with a command of its own half written. */
static void on_complete(cl_event event, cl_int status, void *data)
{
    (void)status;
    int saved = errno;
    pending *p = data;
    tsm_store_outcome(times_of(p), event, tsm_now());
    pthread_mutex_lock(&tsm_objects_lock);
    p->called_back = true;
    bool listed = p->queue != NULL;
    if (listed)
        unlist(p);
    pthread_mutex_unlock(&tsm_objects_lock);
    if (listed)
        tsm_next.clReleaseEvent(event);
    drop(p, listed ? 2 : 1);
    errno = saved;
}

/* The callback is set before the command is listed, since a wait on another thread may then release the event. */
void tsm_pending_add(tsm_queue *queue, cl_event event, tsm_slot slot)
{
    pending *p = malloc(sizeof *p);
    if (!p) {
        tsm_file_count_loss(ENOMEM);
        tsm_next.clReleaseEvent(event);
        tsm_file_let_go(slot);
        return;
    }
    *p = (pending){.device = queue->device, .event = event, .slot = slot, .holders = 2};
    if (tsm_next.clSetEventCallback(event, CL_COMPLETE, on_complete, p) != CL_SUCCESS)
        p->holders = 1;
    pthread_mutex_lock(&tsm_objects_lock);
    bool listed = !p->called_back && tsm_map_put(&by_event, (uintptr_t)event, 0, (uintptr_t)p);
    if (listed) {
        p->queue = queue;
        TAILQ_INSERT_TAIL(&queue->pending, p, link);
        p->device->commands_pending++;
    }
    pthread_mutex_unlock(&tsm_objects_lock);
    if (!listed) {
        tsm_next.clReleaseEvent(event);
        drop(p, 1);
    }
}

bool tsm_pending_holds(cl_event event)
{
    pthread_mutex_lock(&tsm_objects_lock);
    bool holds = tsm_look_up(&by_event, event) != NULL;
    pthread_mutex_unlock(&tsm_objects_lock);
    return holds;
}

/* The caller holds the lock. */
static void take(pending *p, pending_list *taken)
{
    unlist(p);
    TAILQ_INSERT_TAIL(taken, p, link);
}

static void take_earlier(tsm_queue *queue, uint64_t enqueued_by, pending_list *taken)
{
    for (pending *p = TAILQ_FIRST(&queue->pending), *next; p && times_of(p)->after <= enqueued_by; p = next) {
        next = TAILQ_NEXT(p, link);
        take(p, taken);
    }
}

/* A `seen` of 0 means that they may not be over. */
static void settle(pending_list *taken, uint64_t seen)
{
    int saved = errno;
    for (pending *p = TAILQ_FIRST(taken), *next; p; p = next) {
        next = TAILQ_NEXT(p, link);
        if (seen || tsm_event_status(p->event) <= CL_COMPLETE)
            tsm_store_outcome(times_of(p), p->event, seen ? seen : tsm_now());
        tsm_next.clReleaseEvent(p->event);
        drop(p, 1);
    }
    errno = saved;
}

void tsm_pending_queue_done(tsm_queue *queue, uint64_t enqueued_by, uint64_t seen)
{
    pending_list taken = TAILQ_HEAD_INITIALIZER(taken);
    pthread_mutex_lock(&tsm_objects_lock);
    take_earlier(queue, enqueued_by, &taken);
    pthread_mutex_unlock(&tsm_objects_lock);
    settle(&taken, seen);
}

void tsm_pending_event_done(cl_event event, uint64_t seen)
{
    pending_list taken = TAILQ_HEAD_INITIALIZER(taken);
    pthread_mutex_lock(&tsm_objects_lock);
    pending *p = tsm_look_up(&by_event, event);
    if (p) {
        tsm_queue *queue = p->queue;
        take(p, &taken);
        if (queue->in_order)
            take_earlier(queue, times_of(p)->before, &taken);
    }
    pthread_mutex_unlock(&tsm_objects_lock);
    settle(&taken, seen);
}

void tsm_pending_sweep(tsm_queue *queue)
{
    tsm_pending_queue_done(queue, UINT64_MAX, 0);
}
