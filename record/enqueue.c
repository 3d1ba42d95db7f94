/* enqueue.c: the hooks for calls that make a command. */
#include "calibrate.h"
#include "pending.h"
#include "spans.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    tsm_slot slot;
    tsm_rec_command *record; /* NULL if it is not being recorded. */
    tsm_queue *queue;
    cl_event *event; /* Where the driver is to put the event: the program's place, or else `own_event`. */
    cl_event own_event;
    int saved_errno;
} enqueue;

static uint32_t kernel_name(cl_kernel kernel)
{
    char usual[256];
    size_t size = 0;
    if (tsm_next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size) != CL_SUCCESS || size == 0)
        return 0;
    char *name = size <= sizeof usual ? usual : malloc(size);
    bool found = name && tsm_next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL) == CL_SUCCESS;
    uint32_t id = found ? tsm_file_string(name) : 0;
    if (name != usual)
        free(name);
    return id;
}

static tsm_slot store_call(const char *call, const tsm_queue *queue, cl_kernel kernel)
{
    uint32_t thread = tsm_file_thread(), call_id = thread ? tsm_file_string(call) : 0;
    uint32_t name = call_id && kernel ? kernel_name(kernel) : 0;
    if (call_id && !name)
        name = tsm_file_string(call + strlen("clEnqueue"));
    tsm_slot slot = name ? tsm_file_reserve(sizeof(tsm_rec_command)) : (tsm_slot){0};
    tsm_rec_command *record = slot.record;
    if (record) {
        record->thread = thread;
        record->queue = queue->id;
        record->call = call_id;
        record->name = name;
    }
    return slot;
}

static void begin(enqueue *e, const char *call, tsm_rec_kind kind, bool blocking, cl_command_queue queue,
                  cl_kernel kernel, cl_event *event)
{
    int saved = errno;
    tsm_call_depth++;
    *e = (enqueue){.queue = tsm_queue_of(queue), .event = event};
    if (e->queue && e->queue->id)
        e->slot = store_call(call, e->queue, kernel);
    else if (e->queue)
        tsm_file_count_loss(0);
    errno = saved;
    if (!(e->record = e->slot.record))
        return;
    e->event = event ? event : &e->own_event;
    e->record->kind = kind;
    e->record->flags = blocking ? TSM_REC_BLOCKING : 0;
    e->record->times.before = tsm_now();
    tsm_file_publish(e->slot, TSM_REC_COMMAND);
}

/* True if there is a command to describe. Only then are the call's arguments known to be valid. */
static bool returned(enqueue *e, cl_int result)
{
    if (e->record)
        e->record->times.after = tsm_now();
    e->saved_errno = errno;
    if (e->record && (result != CL_SUCCESS || !*e->event)) {
        e->record->times.error = result;
        e->record->times.state = result == CL_SUCCESS ? TSM_REC_PENDING : TSM_REC_REFUSED;
        tsm_file_let_go(e->slot);
        e->record = NULL;
    }
    return e->record != NULL;
}

static void follow(enqueue *e)
{
    tsm_rec_times *times = &e->record->times;
    /* Some drivers return from a blocking write as soon as they have copied the data. */
    if (!(e->record->flags & TSM_REC_BLOCKING) || tsm_event_status(*e->event) > CL_COMPLETE) {
        if (!e->own_event)
            tsm_next.clRetainEvent(*e->event);
        tsm_pending_add(e->queue, *e->event, e->slot);
        return;
    }
    uint64_t seen = tsm_now();
    tsm_store_outcome(times, *e->event, seen);
    if (e->queue->in_order)
        tsm_pending_queue_done(e->queue, times->before, seen);
    if (e->own_event)
        tsm_next.clReleaseEvent(e->own_event);
    tsm_file_let_go(e->slot);
    tsm_calibrate(e->queue, TSM_AFTER_WAIT);
}

static void end(enqueue *e)
{
    if (e->record)
        follow(e);
    tsm_call_depth--;
    errno = e->saved_errno;
}

static uint64_t volume(const size_t *region)
{
    return (uint64_t)region[0] * region[1] * region[2];
}

static uint64_t image_bytes(cl_mem image, const size_t *region)
{
    size_t pixel = 0;
    tsm_next.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
    return pixel * volume(region);
}

static uint64_t object_bytes(const cl_mem *objects, cl_uint count)
{
    uint64_t total = 0;
    for (cl_uint i = 0; i < count; i++) {
        size_t size = 0;
        tsm_next.clGetMemObjectInfo(objects[i], CL_MEM_SIZE, sizeof size, &size, NULL);
        total += size;
    }
    return total;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own. */
#define PLAIN_HOOK(result_type, name, parameters, arguments, kind, blocks, byte_count) \
    cl_int tsm_hook_##name parameters \
    { \
        enqueue e; \
        begin(&e, #name, kind, blocks, queue, NULL, event); \
        event = e.event; \
        cl_int result = tsm_next.name arguments; \
        if (returned(&e, result)) \
            e.record->bytes = byte_count; \
        end(&e); \
        return result; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
TSM_PLAIN_ENQUEUES(PLAIN_HOOK)

static void store_sizes(tsm_rec_command *record, cl_uint dimensions, const size_t *global, const size_t *local)
{
    record->dimensions = TSM_MIN(dimensions, (cl_uint)TSM_COUNT(record->global));
    for (size_t i = 0; i < record->dimensions; i++) {
        record->global[i] = global ? global[i] : 0;
        record->local[i] = local ? (uint32_t)local[i] : 0;
    }
}

cl_int tsm_hook_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                       const size_t *offset, const size_t *global, const size_t *local,
                                       TSM_EVENT_PARAMETERS)
{
    enqueue e;
    begin(&e, "clEnqueueNDRangeKernel", TSM_REC_KERNEL, false, queue, kernel, event);
    cl_int result = tsm_next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count,
                                                    wait_list, e.event);
    if (returned(&e, result))
        store_sizes(e.record, dimensions, global, local);
    end(&e);
    return result;
}

cl_int tsm_hook_clEnqueueTask(cl_command_queue queue, cl_kernel kernel, TSM_EVENT_PARAMETERS)
{
    static const size_t one = 1;
    enqueue e;
    begin(&e, "clEnqueueTask", TSM_REC_KERNEL, false, queue, kernel, event);
    cl_int result = tsm_next.clEnqueueTask(queue, kernel, wait_count, wait_list, e.event);
    if (returned(&e, result))
        store_sizes(e.record, 1, &one, &one);
    end(&e);
    return result;
}

void *tsm_hook_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                                  size_t offset, size_t size, TSM_EVENT_PARAMETERS, cl_int *error)
{
    enqueue e;
    cl_int unasked = CL_SUCCESS, *result = error ? error : &unasked;
    begin(&e, "clEnqueueMapBuffer", TSM_REC_MAP, blocking, queue, NULL, event);
    void *host = tsm_next.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, wait_count, wait_list,
                                             e.event, result);
    if (returned(&e, *result))
        e.record->bytes = size;
    end(&e);
    return host;
}

void *tsm_hook_clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                                 const size_t *origin, const size_t *region, size_t *row, size_t *slice,
                                 TSM_EVENT_PARAMETERS, cl_int *error)
{
    enqueue e;
    cl_int unasked = CL_SUCCESS, *result = error ? error : &unasked;
    begin(&e, "clEnqueueMapImage", TSM_REC_MAP, blocking, queue, NULL, event);
    void *host = tsm_next.clEnqueueMapImage(queue, image, blocking, flags, origin, region, row, slice, wait_count,
                                            wait_list, e.event, result);
    if (returned(&e, *result))
        e.record->bytes = image_bytes(image, region);
    end(&e);
    return host;
}

/* Here no event is an error, which the program must still get. */
cl_int tsm_hook_clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    if (!event)
        return tsm_next.clEnqueueMarker(queue, event);
    enqueue e;
    begin(&e, "clEnqueueMarker", TSM_REC_SYNC, false, queue, NULL, event);
    cl_int result = tsm_next.clEnqueueMarker(queue, event);
    returned(&e, result);
    end(&e);
    return result;
}
