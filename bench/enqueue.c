/* usage: enqueue plain|profiled COUNT
 * Enqueues an empty kernel COUNT times, in batches, and prints the nanoseconds that each took: on the clock, and of
 * CPU time over all threads, since the driver's threads run the recorder's callbacks. */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BATCH = 1000 };

static void check(cl_int result)
{
    if (result != CL_SUCCESS) {
        fprintf(stderr, "enqueue: OpenCL error %d\n", result);
        exit(1);
    }
}

static double read_ns(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static cl_kernel build_kernel(cl_context context)
{
    const char *source = "kernel void nothing(void) {}";
    cl_int error;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    check(error);
    check(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "nothing", &error);
    check(error);
    return kernel;
}

static void enqueue(cl_command_queue queue, cl_kernel kernel, long count)
{
    const size_t one = 1;
    for (long i = 1; i <= count; i++) {
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
        if (i % BATCH == 0 || i == count)
            check(clFinish(queue));
    }
}

int main(int argc, char **argv)
{
    long count = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (count < 1) {
        fputs("usage: enqueue plain|profiled COUNT\n", stderr);
        return 2;
    }
    cl_platform_id platform;
    cl_device_id device;
    cl_int error;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error);
    cl_command_queue queue =
        clCreateCommandQueue(context, device, strcmp(argv[1], "profiled") == 0 ? CL_QUEUE_PROFILING_ENABLE : 0, &error);
    check(error);
    cl_kernel kernel = build_kernel(context);
    enqueue(queue, kernel, 1); /* The first launch may compile. */
    double wall = read_ns(CLOCK_MONOTONIC), cpu = read_ns(CLOCK_PROCESS_CPUTIME_ID);
    enqueue(queue, kernel, count);
    printf("%.0f %.0f\n", (read_ns(CLOCK_MONOTONIC) - wall) / (double)count,
           (read_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu) / (double)count);
    return 0;
}
