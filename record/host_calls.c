/* host_calls.c: the hooks for waits, flushes and builds. */
#include "calibrate.h"
#include "pending.h"
#include "spans.h"

static uint32_t id_of(const tsm_queue *queue)
{
    return queue ? queue->id : 0;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own. */
#define TIMED_HOOK(result_type, name, parameters, arguments, queue) \
    cl_int tsm_hook_##name parameters \
    { \
        tsm_slot call = tsm_call_begin(#name, id_of(tsm_queue_of(queue))); \
        cl_int result = tsm_next.name arguments; \
        tsm_call_end(call, result); \
        return result; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
TSM_TIMED_CALLS(TIMED_HOOK)

cl_program tsm_hook_clLinkProgram(cl_context context, cl_uint device_count, const cl_device_id *devices,
                                  const char *options, cl_uint count, const cl_program *programs,
                                  tsm_build_callback *callback, void *data, cl_int *error)
{
    cl_int unasked = CL_SUCCESS, *result = error ? error : &unasked;
    tsm_slot call = tsm_call_begin("clLinkProgram", 0);
    cl_program program =
        tsm_next.clLinkProgram(context, device_count, devices, options, count, programs, callback, data, result);
    tsm_call_end(call, *result);
    return program;
}

cl_int tsm_hook_clFinish(cl_command_queue handle)
{
    tsm_queue *queue = tsm_queue_of(handle);
    tsm_slot call = tsm_call_begin("clFinish", id_of(queue));
    uint64_t began = tsm_now();
    cl_int result = tsm_next.clFinish(handle);
    uint64_t seen = tsm_call_end(call, result);
    if (result == CL_SUCCESS && queue) {
        tsm_pending_queue_done(queue, began, seen);
        tsm_calibrate(queue, TSM_AFTER_WAIT);
    }
    return result;
}

cl_int tsm_hook_clWaitForEvents(cl_uint count, const cl_event *events)
{
    tsm_slot call = tsm_call_begin("clWaitForEvents", 0);
    cl_int result = tsm_next.clWaitForEvents(count, events);
    uint64_t seen = tsm_call_end(call, result);
    for (cl_uint i = 0; result == CL_SUCCESS && i < count; i++)
        tsm_pending_event_done(events[i], seen);
    if (result == CL_SUCCESS && count > 0)
        tsm_calibrate(tsm_queue_of_event(events[0]), TSM_AFTER_WAIT);
    return result;
}
