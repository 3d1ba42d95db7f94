/* job.h: seeded rank files that use every part of a summary, and a way to compare answers without a process each. */
#ifndef TSM_TESTS_SUMMARY_JOB_H
#define TSM_TESTS_SUMMARY_JOB_H

#include "support/events.h"

#include <tracesum/tracesum.h>

#include <inttypes.h>

static inline const char *write_rank(const char *name, int rank, int world_size, uint64_t seed)
{
    static const char *const kernels[] = {"gemm", "_Z4reluPf", "_Z4reluPd", "ncclKernel_AllReduce"};
    tsm_buf events = {0};
    tsm_buf_add_text(&events, TSM_MARKER("ProfilerStep#1", 1, 0, 500) TSM_MARKER("ProfilerStep#2", 1, 500, 9000)
                                  TSM_MARKER("layer 1", 1, 10, 300) TSM_MARKER("layer 2", 2, 510, 300)
                                      TSM_BEGIN("never ends", 3, 5) TSM_KERNEL("unlaunched", 999, 9, 20, 5));
    tsm_buf_add_text(&events, TSM_SLICE("crossed", 5, 0, 10) TSM_SLICE("crossing", 5, 2, 10));
    for (int id = 1; id <= 40; id++)
        tsm_buf_printf(&events,
                       "{'ph':'X','cat':'cuda_runtime','name':'launch','pid':1,'tid':%d,'ts':%d,'dur':2,'args':{'"
                       "correlation':%d}},"
                       "{'ph':'X','cat':'kernel','name':'%s','pid':0,'tid':%d,'ts':%d,'dur':%" PRIu64
                       ",'args':{'correlation':%d}},",
                       1 + id % 3 / 2, 20 * id, id, kernels[id % 4], 7 + id % 2, 20 * id + 5,
                       1 + tsm_test_random_below(&seed, 35), id);
    /* Either side of the count at which values turn into buckets. */
    for (int64_t i = 0, count = 60 + (int64_t)tsm_test_random_below(&seed, 120); i < count; i++) {
        int64_t length = 1 + (int64_t)tsm_test_random_below(&seed, 900000);
        tsm_test_add_slice(&events, "walk", 4, i * 1000000, length);
        tsm_test_add_slice(&events, "walk", 4, i * 1000000, length / 2);
        tsm_test_add_slice(&events, i % 2 ? "leaf 1" : "leaf 2", 4, i * 1000000, length / 5);
    }
    return tsm_test_kineto(name, tsm_test_keep(&events).data,
                           tsm_test_printf(",'distributedInfo':{'rank':%d,'world_size':%d}", rank, world_size));
}

static inline const char *summarize(const char *name, tsm_text_list paths, tsm_options options)
{
    tsm_error err;
    options.size = sizeof options;
    options.output = tsm_test_path(name);
    tsm_assert_ok(tsm_summarize(paths, &options, &err), &err);
    return options.output;
}

#define PATHS(...) \
    ((tsm_text_list){(const char *const[]){__VA_ARGS__}, sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *)})
#define PLAIN ((tsm_options){0})

#endif
