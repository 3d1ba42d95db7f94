/* subject.c: the OpenCL program that the tests record. Each argument names a scene, and they run in turn.
 * It prints what it can see, so that a run can be compared with and without the recorder. */
#include <tracesum/range.h>

#include <CL/cl_icd.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(call) check(call, __LINE__)
#define NO_EVENTS 0, NULL, NULL

enum { SIZE = 1024, THREADS = 4, MANY = 1000 };

static cl_device_id devices[2];
static cl_uint device_count;
static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;
static cl_int error;
static int host[SIZE / sizeof(int)];
static const int seven = 7;

static void check(cl_int result, int line)
{
    if (result != CL_SUCCESS) {
        fprintf(stderr, "line %d: error %d\n", line, result);
        _exit(99);
    }
}

static cl_mem new_buffer(void)
{
    cl_mem made = clCreateBuffer(context, CL_MEM_READ_WRITE, SIZE, NULL, &error);
    CHECK(error);
    return made;
}

static void open_device(void)
{
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &device_count));
    context = clCreateContext(NULL, device_count, devices, NULL, NULL, &error);
    CHECK(error);
    queue = clCreateCommandQueue(context, devices[0], 0, &error);
    CHECK(error);
    buffer = new_buffer();
}

static cl_int fill(cl_command_queue on, cl_mem target, cl_event *after, cl_event *event)
{
    return clEnqueueFillBuffer(on, target, &seven, sizeof seven, 0, SIZE, after != NULL, after, event);
}

static void one(void)
{
    CHECK(fill(queue, buffer, NULL, NULL));
    CHECK(clFinish(queue));
}

static void many(void)
{
    for (int i = 0; i < MANY; i++)
        CHECK(fill(queue, buffer, NULL, NULL));
    CHECK(clFinish(queue));
}

static void kernels(void)
{
    const char *source = "kernel void twice(global int *a) { a[get_global_id(1) * 8 + get_global_id(0)] *= 2; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    CHECK(clBuildProgram(program, 1, devices, "-cl-opt-disable", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "twice", &error);
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    CHECK(fill(queue, buffer, NULL, NULL));
    tsm_range_begin("doubling");
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){8, 4}, (size_t[]){1, 1}, NO_EVENTS));
    CHECK(clEnqueueTask(queue, kernel, NO_EVENTS));
    tsm_range_end();
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, SIZE, host, NO_EVENTS));
    printf("%d %d %d\n", host[0], host[31], host[32]);
}

static void buffers(void)
{
    const size_t zero[3] = {0}, region[3] = {4, 3, 2};
    cl_mem other = new_buffer();
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 100, host, NO_EVENTS));
    CHECK(clEnqueueCopyBuffer(queue, buffer, other, 0, 0, 80, NO_EVENTS));
    CHECK(clEnqueueReadBuffer(queue, other, CL_TRUE, 0, 60, host, NO_EVENTS));
    CHECK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, zero, zero, region, 0, 0, 0, 0, host, NO_EVENTS));
    CHECK(clEnqueueCopyBufferRect(queue, buffer, other, zero, zero, region, 0, 0, 0, 0, NO_EVENTS));
    CHECK(clEnqueueReadBufferRect(queue, other, CL_FALSE, zero, zero, region, 0, 0, 0, 0, host, NO_EVENTS));
    void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 40, NO_EVENTS, NULL);
    CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
    CHECK(clEnqueueMigrateMemObjects(queue, 2, (cl_mem[]){buffer, other}, 0, NO_EVENTS));
    CHECK(clEnqueueBarrierWithWaitList(queue, NO_EVENTS));
    CHECK(clFlush(queue));
    CHECK(clFinish(queue));
}

static void images(void)
{
    const size_t zero[3] = {0}, region[3] = {4, 2, 1};
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
    cl_mem a = clCreateImage(context, 0, &format, &shape, NULL, &error);
    cl_mem b = clCreateImage(context, 0, &format, &shape, NULL, &error);
    size_t row;
    CHECK(clEnqueueFillImage(queue, a, (cl_uint[4]){0}, zero, region, NO_EVENTS));
    CHECK(clEnqueueWriteImage(queue, a, CL_TRUE, zero, region, 0, 0, host, NO_EVENTS));
    CHECK(clEnqueueCopyImage(queue, a, b, zero, zero, region, NO_EVENTS));
    CHECK(clEnqueueCopyImageToBuffer(queue, b, buffer, zero, region, 0, NO_EVENTS));
    CHECK(clEnqueueCopyBufferToImage(queue, buffer, a, 0, zero, region, NO_EVENTS));
    CHECK(clEnqueueReadImage(queue, a, CL_TRUE, zero, region, 0, 0, host, NO_EVENTS));
    clEnqueueMapImage(queue, a, CL_TRUE, CL_MAP_READ, zero, region, &row, NULL, NO_EVENTS, &error);
    CHECK(error);
}

static void shared_memory(void)
{
    void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0);
    CHECK(clEnqueueSVMMemFill(queue, shared, &seven, sizeof seven, 64, NO_EVENTS));
    CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, host, shared, 48, NO_EVENTS));
    CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, 16, NO_EVENTS));
    CHECK(clEnqueueSVMUnmap(queue, shared, NO_EVENTS));
    CHECK(clFinish(queue));
}

static void show_queue(cl_command_queue shown)
{
    cl_queue_properties properties, list[8] = {0};
    size_t size = 0;
    cl_event event;
    cl_ulong stamp;
    CHECK(clGetCommandQueueInfo(shown, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    CHECK(clGetCommandQueueInfo(shown, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size));
    CHECK(fill(shown, buffer, NULL, &event));
    CHECK(clWaitForEvents(1, &event));
    CHECK(clReleaseCommandQueue(shown));
    printf("properties %d, list of %zu with %d, stamp %d\n", (int)properties, size, (int)list[1],
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof stamp, &stamp, NULL));
    CHECK(clReleaseEvent(event));
}

static void queries(void)
{
    show_queue(clCreateCommandQueueWithProperties(context, devices[0], NULL, NULL));
    show_queue(clCreateCommandQueueWithProperties(context, devices[0], (cl_queue_properties[]){0}, NULL));
    for (cl_queue_properties bits = 0; bits < 4; bits++) {
        const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, bits, 0};
        show_queue(clCreateCommandQueue(context, devices[0], bits, NULL));
        show_queue(clCreateCommandQueueWithProperties(context, devices[0], list, NULL));
    }
}

static void refusals(void)
{
    printf("%d", clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE, SIZE, host, NO_EVENTS));
    printf(" %d", clEnqueueMigrateMemObjects(queue, 2, NULL, 0, NO_EVENTS));
    printf(" %d", clEnqueueCopyBuffer(queue, buffer, buffer, 0, 0, SIZE, NO_EVENTS));
    printf(" %d %d %d", fill(NULL, buffer, NULL, NULL), clFinish(NULL), clWaitForEvents(0, NULL));
    clCreateCommandQueue(context, devices[0], 1u << 20, &error);
    printf(" %d\n", error);
}

/* The driver's threads let go of things a moment after a wait returns. */
#define CHECK_SETTLES(query, object, what, most) \
    for (cl_uint tries = 0, count; CHECK(query(object, what, sizeof count, &count, NULL)), count > (most); tries++) { \
        CHECK(tries == 10000); \
        usleep(1000); \
    }

static void references(void)
{
    cl_uint context_count, queue_count, event_count;
    CHECK(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof context_count, &context_count, NULL));
    CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof queue_count, &queue_count, NULL));
    cl_event gate = clCreateUserEvent(context, NULL), event;
    errno = EDOM;
    CHECK(fill(queue, buffer, &gate, &event));
    CHECK(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof event_count, &event_count, NULL));
    printf("errno %d, waiting event %u\n", errno, event_count);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    many();
    for (int i = 0; i < 3; i++)
        CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, SIZE, host, NO_EVENTS));
    CHECK_SETTLES(clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT, 1);
    CHECK(clReleaseEvent(event));
    CHECK(clReleaseEvent(gate));
    /* Each event that is left holds both. PoCL itself keeps the last one that touched a buffer. */
    CHECK_SETTLES(clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT, queue_count + 1);
    CHECK_SETTLES(clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT, context_count + 1);
}

static void release_queue(cl_event event, cl_int status, void *done)
{
    (void)event, (void)status;
    CHECK(clReleaseCommandQueue(queue));
    __atomic_store_n((int *)done, 1, __ATOMIC_RELEASE);
}

static void release_in_callback(void)
{
    static int done;
    cl_event gate = clCreateUserEvent(context, NULL);
    CHECK(clSetEventCallback(gate, CL_COMPLETE, release_queue, &done));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    while (!__atomic_load_n(&done, __ATOMIC_ACQUIRE))
        usleep(100);
}

/* Goes round the loader and its layers, as an extension's function does. The allocator soon repeats an address. */
static void reuse_handles(void)
{
    enum { QUEUES = 32 };
    const cl_icd_dispatch *driver = *(const cl_icd_dispatch *const *)context;
    cl_command_queue made[QUEUES];
    for (int i = 0; i < QUEUES; i++)
        made[i] = clCreateCommandQueue(context, devices[0], 0, NULL);
    for (int i = 0; i < QUEUES; i++)
        CHECK(clReleaseCommandQueue(made[i]));
    for (int i = 0; i < QUEUES; i++) {
        cl_event event;
        cl_ulong stamp;
        CHECK(fill(driver->clCreateCommandQueue(context, devices[0], CL_QUEUE_PROFILING_ENABLE, NULL), buffer, NULL,
                   &event));
        CHECK(clWaitForEvents(1, &event));
        CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof stamp, &stamp, NULL));
    }
}

static void stuck(void)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    CHECK(fill(queue, buffer, &gate, NULL));
}

static void *work(void *target)
{
    static int started;
    cl_command_queue own =
        clCreateCommandQueue(context, devices[__sync_fetch_and_add(&started, 1) % device_count], 0, NULL);
    for (int i = 0; i < MANY; i++) {
        CHECK(fill(own, target, NULL, NULL));
        if (i % 100 == 99)
            CHECK(clFinish(own));
    }
    CHECK(clReleaseCommandQueue(own));
    return NULL;
}

static void threads(void)
{
    pthread_t workers[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&workers[i], NULL, work, new_buffer()));
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i], NULL);
}

/* Both go on with the scenes that follow, inside a range that only the parent ends. */
static void fork_here(void)
{
    tsm_range_begin("forking");
    CHECK(fork() < 0);
    tsm_range_end();
}

/* The child has the recorder's state and none of the driver's threads. */
static void fork_and_exit(void)
{
    if (fork() == 0)
        exit(0);
}

static void ranges(void)
{
    tsm_range_end();
    tsm_range_begin("outer");
    tsm_range_begin("inner");
    tsm_range_end();
    tsm_range_end();
    tsm_range_begin("open");
}

static void no_layers(void)
{
    unsetenv("OPENCL_LAYERS");
}

static void small_disk(void)
{
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, 100000}));
}

static void close_all(void)
{
    for (int fd = 3; fd < 256; fd++)
        close(fd);
}

static void die(void)
{
    raise(SIGKILL);
}

static void stop_parent(void)
{
    pid_t recorder = getppid();
    if (fork() == 0) /* The program's own signals are not sent back to it. */
        _exit(kill(recorder, SIGTERM));
    sleep(30);
}

static const struct {
    const char *name;
    void (*play)(void);
} scenes[] = {{"open", open_device},
              {"one", one},
              {"many", many},
              {"kernels", kernels},
              {"buffers", buffers},
              {"images", images},
              {"svm", shared_memory},
              {"queries", queries},
              {"refusals", refusals},
              {"references", references},
              {"release-in-callback", release_in_callback},
              {"reuse-handles", reuse_handles},
              {"stuck", stuck},
              {"threads", threads},
              {"fork", fork_here},
              {"fork-exit", fork_and_exit},
              {"ranges", ranges},
              {"no-layers", no_layers},
              {"small-disk", small_disk},
              {"close-all", close_all},
              {"die", die},
              {"stop-parent", stop_parent}};

/* Exported, because this file is also built as a plug-in. */
__attribute__((visibility("default"))) int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        size_t at = 0;
        while (strcmp(scenes[at].name, argv[i]) != 0)
            CHECK(++at == sizeof scenes / sizeof *scenes);
        scenes[at].play();
    }
    for (int status; wait(&status) > 0;)
        CHECK(status);
    return 0;
}
