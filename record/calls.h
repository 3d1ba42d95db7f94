/* calls.h: the OpenCL calls that the recorder stands in for. The hooks, the layer's table and the preloaded symbols
 * are all made from these rows, each of which begins: result, name, parameters, arguments. */
#ifndef TSM_RECORD_CALLS_H
#define TSM_RECORD_CALLS_H

#include <CL/cl_layer.h>

typedef void tsm_svm_freer(cl_command_queue, cl_uint, void **, void *);
typedef void tsm_native_kernel(void *);
typedef void tsm_build_callback(cl_program, void *);

#define TSM_EVENT_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define TSM_EVENT_ARGUMENTS wait_count, wait_list, event

/* clang-format off */
/* Then: the command's kind, whether the call waits for it, and its bytes. */
#define TSM_PLAIN_ENQUEUES(X) \
    X(cl_int, clEnqueueReadBuffer, (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, \
       size_t size, void *host, TSM_EVENT_PARAMETERS), \
      (queue, buffer, blocking, offset, size, host, TSM_EVENT_ARGUMENTS), TSM_REC_READ, blocking, size) \
    X(cl_int, clEnqueueWriteBuffer, (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, \
       size_t size, const void *host, TSM_EVENT_PARAMETERS), \
      (queue, buffer, blocking, offset, size, host, TSM_EVENT_ARGUMENTS), TSM_REC_WRITE, blocking, size) \
    X(cl_int, clEnqueueCopyBuffer, (cl_command_queue queue, cl_mem source, cl_mem target, size_t from, size_t to, \
       size_t size, TSM_EVENT_PARAMETERS), \
      (queue, source, target, from, to, size, TSM_EVENT_ARGUMENTS), TSM_REC_COPY, false, size) \
    X(cl_int, clEnqueueFillBuffer, (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size, \
       size_t offset, size_t size, TSM_EVENT_PARAMETERS), \
      (queue, buffer, pattern, pattern_size, offset, size, TSM_EVENT_ARGUMENTS), TSM_REC_FILL, false, size) \
    X(cl_int, clEnqueueReadBufferRect, (cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *from, \
       const size_t *to, const size_t *region, size_t row_a, size_t slice_a, size_t row_b, size_t slice_b, void *host, \
       TSM_EVENT_PARAMETERS), \
      (queue, buffer, blocking, from, to, region, row_a, slice_a, row_b, slice_b, host, TSM_EVENT_ARGUMENTS), \
       TSM_REC_READ, blocking, volume(region)) \
    X(cl_int, clEnqueueWriteBufferRect, (cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *from, \
       const size_t *to, const size_t *region, size_t row_a, size_t slice_a, size_t row_b, size_t slice_b, \
       const void *host, TSM_EVENT_PARAMETERS), \
      (queue, buffer, blocking, from, to, region, row_a, slice_a, row_b, slice_b, host, TSM_EVENT_ARGUMENTS), \
       TSM_REC_WRITE, blocking, volume(region)) \
    X(cl_int, clEnqueueCopyBufferRect, (cl_command_queue queue, cl_mem source, cl_mem target, const size_t *from, \
       const size_t *to, const size_t *region, size_t row_a, size_t slice_a, size_t row_b, size_t slice_b, \
       TSM_EVENT_PARAMETERS), \
      (queue, source, target, from, to, region, row_a, slice_a, row_b, slice_b, TSM_EVENT_ARGUMENTS), TSM_REC_COPY, \
       false, volume(region)) \
    X(cl_int, clEnqueueReadImage, (cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin, \
       const size_t *region, size_t row, size_t slice, void *host, TSM_EVENT_PARAMETERS), \
      (queue, image, blocking, origin, region, row, slice, host, TSM_EVENT_ARGUMENTS), TSM_REC_READ, blocking, \
       image_bytes(image, region)) \
    X(cl_int, clEnqueueWriteImage, (cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin, \
       const size_t *region, size_t row, size_t slice, const void *host, TSM_EVENT_PARAMETERS), \
      (queue, image, blocking, origin, region, row, slice, host, TSM_EVENT_ARGUMENTS), TSM_REC_WRITE, blocking, \
       image_bytes(image, region)) \
    X(cl_int, clEnqueueCopyImage, (cl_command_queue queue, cl_mem image, cl_mem target, const size_t *from, \
       const size_t *to, const size_t *region, TSM_EVENT_PARAMETERS), \
      (queue, image, target, from, to, region, TSM_EVENT_ARGUMENTS), TSM_REC_COPY, false, image_bytes(image, region)) \
    X(cl_int, clEnqueueCopyImageToBuffer, (cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin, \
       const size_t *region, size_t offset, TSM_EVENT_PARAMETERS), \
      (queue, image, buffer, origin, region, offset, TSM_EVENT_ARGUMENTS), TSM_REC_COPY, false, image_bytes(image, \
       region)) \
    X(cl_int, clEnqueueCopyBufferToImage, (cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset, \
       const size_t *origin, const size_t *region, TSM_EVENT_PARAMETERS), \
      (queue, buffer, image, offset, origin, region, TSM_EVENT_ARGUMENTS), TSM_REC_COPY, false, image_bytes(image, \
       region)) \
    X(cl_int, clEnqueueFillImage, (cl_command_queue queue, cl_mem image, const void *color, const size_t *origin, \
       const size_t *region, TSM_EVENT_PARAMETERS), \
      (queue, image, color, origin, region, TSM_EVENT_ARGUMENTS), TSM_REC_FILL, false, image_bytes(image, region)) \
    X(cl_int, clEnqueueUnmapMemObject, (cl_command_queue queue, cl_mem object, void *host, TSM_EVENT_PARAMETERS), \
      (queue, object, host, TSM_EVENT_ARGUMENTS), TSM_REC_UNMAP, false, 0) \
    X(cl_int, clEnqueueMigrateMemObjects, (cl_command_queue queue, cl_uint count, const cl_mem *objects, \
       cl_mem_migration_flags flags, TSM_EVENT_PARAMETERS), \
      (queue, count, objects, flags, TSM_EVENT_ARGUMENTS), TSM_REC_MIGRATE, false, object_bytes(objects, count)) \
    X(cl_int, clEnqueueSVMMemcpy, (cl_command_queue queue, cl_bool blocking, void *target, const void *source, \
       size_t size, TSM_EVENT_PARAMETERS), \
      (queue, blocking, target, source, size, TSM_EVENT_ARGUMENTS), TSM_REC_COPY, blocking, size) \
    X(cl_int, clEnqueueSVMMemFill, (cl_command_queue queue, void *target, const void *pattern, size_t pattern_size, \
       size_t size, TSM_EVENT_PARAMETERS), \
      (queue, target, pattern, pattern_size, size, TSM_EVENT_ARGUMENTS), TSM_REC_FILL, false, size) \
    X(cl_int, clEnqueueSVMMap, (cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *shared, \
       size_t size, TSM_EVENT_PARAMETERS), \
      (queue, blocking, flags, shared, size, TSM_EVENT_ARGUMENTS), TSM_REC_MAP, blocking, size) \
    X(cl_int, clEnqueueSVMUnmap, (cl_command_queue queue, void *shared, TSM_EVENT_PARAMETERS), \
      (queue, shared, TSM_EVENT_ARGUMENTS), TSM_REC_UNMAP, false, 0) \
    X(cl_int, clEnqueueSVMMigrateMem, (cl_command_queue queue, cl_uint count, const void **shared, \
       const size_t *sizes, cl_mem_migration_flags flags, TSM_EVENT_PARAMETERS), \
      (queue, count, shared, sizes, flags, TSM_EVENT_ARGUMENTS), TSM_REC_MIGRATE, false, 0) \
    X(cl_int, clEnqueueSVMFree, (cl_command_queue queue, cl_uint count, void **shared, tsm_svm_freer *freer, \
       void *data, TSM_EVENT_PARAMETERS), \
      (queue, count, shared, freer, data, TSM_EVENT_ARGUMENTS), TSM_REC_OTHER, false, 0) \
    X(cl_int, clEnqueueNativeKernel, (cl_command_queue queue, tsm_native_kernel *function, void *data, size_t size, \
       cl_uint count, const cl_mem *objects, const void **places, TSM_EVENT_PARAMETERS), \
      (queue, function, data, size, count, objects, places, TSM_EVENT_ARGUMENTS), TSM_REC_KERNEL, false, 0) \
    X(cl_int, clEnqueueAcquireGLObjects, (cl_command_queue queue, cl_uint count, const cl_mem *objects, \
       TSM_EVENT_PARAMETERS), \
      (queue, count, objects, TSM_EVENT_ARGUMENTS), TSM_REC_OTHER, false, 0) \
    X(cl_int, clEnqueueReleaseGLObjects, (cl_command_queue queue, cl_uint count, const cl_mem *objects, \
       TSM_EVENT_PARAMETERS), \
      (queue, count, objects, TSM_EVENT_ARGUMENTS), TSM_REC_OTHER, false, 0) \
    X(cl_int, clEnqueueMarkerWithWaitList, (cl_command_queue queue, TSM_EVENT_PARAMETERS), \
      (queue, TSM_EVENT_ARGUMENTS), TSM_REC_SYNC, false, 0) \
    X(cl_int, clEnqueueBarrierWithWaitList, (cl_command_queue queue, TSM_EVENT_PARAMETERS), \
      (queue, TSM_EVENT_ARGUMENTS), TSM_REC_SYNC, false, 0)

/* Calls that are only timed. Then: the queue, if any. */
#define TSM_TIMED_CALLS(X) \
    X(cl_int, clFlush, (cl_command_queue queue), (queue), queue) \
    X(cl_int, clEnqueueBarrier, (cl_command_queue queue), (queue), queue) \
    X(cl_int, clEnqueueWaitForEvents, (cl_command_queue queue, cl_uint count, const cl_event *events), \
      (queue, count, events), queue) \
    X(cl_int, clBuildProgram, (cl_program program, cl_uint device_count, const cl_device_id *devices, \
       const char *options, tsm_build_callback *callback, void *data), \
      (program, device_count, devices, options, callback, data), NULL) \
    X(cl_int, clCompileProgram, (cl_program program, cl_uint device_count, const cl_device_id *devices, \
       const char *options, cl_uint count, const cl_program *headers, const char **names, \
       tsm_build_callback *callback, void *data), \
      (program, device_count, devices, options, count, headers, names, callback, data), NULL)

#define TSM_OTHER_HOOKS(X) \
    X(cl_int, clEnqueueNDRangeKernel, (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, \
       const size_t *offset, const size_t *global, const size_t *local, TSM_EVENT_PARAMETERS), \
      (queue, kernel, dimensions, offset, global, local, TSM_EVENT_ARGUMENTS)) \
    X(cl_int, clEnqueueTask, (cl_command_queue queue, cl_kernel kernel, TSM_EVENT_PARAMETERS), \
      (queue, kernel, TSM_EVENT_ARGUMENTS)) \
    X(void *, clEnqueueMapBuffer, (cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, \
       size_t offset, size_t size, TSM_EVENT_PARAMETERS, cl_int *error), \
      (queue, buffer, blocking, flags, offset, size, TSM_EVENT_ARGUMENTS, error)) \
    X(void *, clEnqueueMapImage, (cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags, \
       const size_t *origin, const size_t *region, size_t *row, size_t *slice, TSM_EVENT_PARAMETERS, cl_int *error), \
      (queue, image, blocking, flags, origin, region, row, slice, TSM_EVENT_ARGUMENTS, error)) \
    X(cl_int, clEnqueueMarker, (cl_command_queue queue, cl_event *event), (queue, event)) \
    X(cl_int, clFinish, (cl_command_queue queue), (queue)) \
    X(cl_int, clWaitForEvents, (cl_uint count, const cl_event *events), (count, events)) \
    X(cl_program, clLinkProgram, (cl_context context, cl_uint device_count, const cl_device_id *devices, \
       const char *options, cl_uint count, const cl_program *programs, tsm_build_callback *callback, void *data, \
       cl_int *error), \
      (context, device_count, devices, options, count, programs, callback, data, error)) \
    X(cl_command_queue, clCreateCommandQueue, (cl_context context, cl_device_id device, \
       cl_command_queue_properties properties, cl_int *error), \
      (context, device, properties, error)) \
    X(cl_command_queue, clCreateCommandQueueWithProperties, (cl_context context, cl_device_id device, \
       const cl_queue_properties *list, cl_int *error), \
      (context, device, list, error)) \
    X(cl_int, clRetainCommandQueue, (cl_command_queue queue), (queue)) \
    X(cl_int, clReleaseCommandQueue, (cl_command_queue queue), (queue)) \
    X(cl_int, clGetCommandQueueInfo, (cl_command_queue queue, cl_uint what, size_t size, void *value, \
       size_t *size_out), \
      (queue, what, size, value, size_out)) \
    X(cl_int, clGetEventInfo, (cl_event event, cl_uint what, size_t size, void *value, size_t *size_out), \
      (event, what, size, value, size_out)) \
    X(cl_int, clGetEventProfilingInfo, (cl_event event, cl_uint what, size_t size, void *value, size_t *size_out), \
      (event, what, size, value, size_out))

/* Calls that the recorder only makes. */
#define TSM_UNHOOKED_CALLS(X) \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clGetDeviceAndHostTimer) \
    X(clGetKernelInfo) X(clGetImageInfo) X(clGetMemObjectInfo) X(clRetainEvent) X(clReleaseEvent) X(clSetEventCallback)
/* clang-format on */

#define TSM_HOOKS(X) TSM_PLAIN_ENQUEUES(X) TSM_TIMED_CALLS(X) TSM_OTHER_HOOKS(X)

#define TSM_DECLARE_HOOK(result, name, parameters, ...) result tsm_hook_##name parameters;
TSM_HOOKS(TSM_DECLARE_HOOK)

/* Where calls go on to: the next layer, or the loader. Set before any hook runs. */
extern cl_icd_dispatch tsm_next;

#endif
