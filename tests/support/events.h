/* events.h: writes small Chrome JSON traces. Texts use ' for ", and times are microseconds. */
#ifndef TSM_TESTS_EVENTS_H
#define TSM_TESTS_EVENTS_H

#include "support/support.h"

#define TSM_EVENT(cat, name, pid, tid, ts, dur, args) \
    "{'ph':'X','cat':'" cat "','name':'" name "','pid':" #pid ",'tid':" #tid ",'ts':" #ts ",'dur':" #dur \
    ",'args':{" args "}},"
#define TSM_SLICE(name, tid, ts, dur) TSM_EVENT("cpu_op", name, 1, tid, ts, dur, "")
#define TSM_MARKER(name, tid, ts, dur) TSM_EVENT("user_annotation", name, 1, tid, ts, dur, "")
#define TSM_LAUNCH(id, tid, ts, dur) TSM_EVENT("cuda_runtime", "launch", 1, tid, ts, dur, "'correlation':" #id)
#define TSM_WORK(cat, name, id, device, stream, ts, dur) \
    TSM_EVENT(cat, name, device, stream, ts, dur, "'device':" #device ",'stream':" #stream ",'correlation':" #id)
#define TSM_KERNEL(name, id, stream, ts, dur) TSM_WORK("kernel", name, id, 0, stream, ts, dur)
#define TSM_BEGIN(name, tid, ts) "{'ph':'B','name':'" name "','pid':1,'tid':" #tid ",'ts':" #ts "},"
#define TSM_END(tid, ts) "{'ph':'E','pid':1,'tid':" #tid ",'ts':" #ts "},"
#define TSM_THREAD_NAME(name, tid) "{'ph':'M','name':'thread_name','pid':1,'tid':" #tid ",'args':{'name':'" name "'}},"

/* `events` each end with a comma; `rest` is further top-level members, each starting with one. */
const char *tsm_test_kineto(const char *name, const char *events, const char *rest);
#define tsm_test_trace(events) tsm_test_kineto("trace.json", events, "")

/* Appends a slice of process 1 whose times are nanoseconds. */
void tsm_test_add_slice(tsm_buf *events, const char *name, int tid, int64_t start_ns, int64_t duration_ns);

#define tsm_assert_rows(columns, expected, ...) \
    assert_string_equal(tsm_test_columns(tsm_test_csv(__VA_ARGS__), columns), expected)

#endif
