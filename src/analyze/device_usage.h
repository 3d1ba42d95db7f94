/* device_usage.h: how busy each device or stream was, with what, and why it was idle. */
#ifndef TSM_ANALYZE_DEVICE_USAGE_H
#define TSM_ANALYZE_DEVICE_USAGE_H

#include "analyze/device_work.h"
#include "model/table.h"

/* A gap shorter than this, with its next operation already launched, is the cost of starting a kernel. */
enum { TSM_KERNEL_WAIT_NS = 30000, TSM_TINY_KERNEL_NS = 10000 };
/* A host that keeps the device waiting this long is doing something else than launching. */
enum { TSM_HOST_STALL_NS = 1000000 };

/* What usage may be grouped by. It is always grouped by device. */
enum { TSM_USAGE_BY_DEVICE = 1 << 0, TSM_USAGE_BY_STREAM = 1 << 1, TSM_USAGE_BY_STEP = 1 << 2 };

#define TSM_NO_STEP INT64_MAX

typedef struct {
    uint32_t device, stream; /* The producer's ids, as strings of the trace. */
    int64_t step;
    uint64_t ops, linked_ops, ops_before_launch, kernels, tiny_kernels;
    int64_t span, busy;                         /* From the first start to the last end; the union of all. */
    int64_t compute, communication, memory;     /* The union of each class. */
    int64_t overlap;                            /* Compute and communication at once. */
    int64_t host_wait, kernel_wait, other_wait; /* These add up to the span less `busy`. */
    int64_t host_stalls;                        /* The part of `host_wait` that is in long gaps. */
    tsm_u128 launch_delay;
} tsm_usage;

typedef TSM_VEC(tsm_usage) tsm_usage_list;

/* Over the chosen operations. */
TSM_MUST_USE tsm_status tsm_measure_usage(const tsm_device_work *work, tsm_selection *selection, unsigned by,
                                          tsm_usage_list *out, tsm_error *err);

void tsm_usage_add_columns(unsigned by, bool with_file, tsm_table *table);
TSM_MUST_USE tsm_status tsm_usage_add_rows(const tsm_usage_list *usage, const tsm_trace *trace, unsigned by,
                                           bool with_file, tsm_table *table, tsm_error *err);

#endif
