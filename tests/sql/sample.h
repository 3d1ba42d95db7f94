/* sample.h: a trace with something for every table. */
#ifndef TSM_TESTS_SQL_SAMPLE_H
#define TSM_TESTS_SQL_SAMPLE_H

#include "support/events.h"

#define QUEUED(ts, value) "{'ph':'C','name':'queued','pid':1,'ts':" #ts ",'args':{'value':" #value "}},"
#define ARGS "'Input Dims':[[2,3]],'big':9007199254740993,'ratio':0.30000000000000004,'on':true,'id':'007'"
#define ARROW \
    "{'ph':'s','cat':'c','name':'wake','id':4,'pid':1,'tid':1,'ts':1011}," \
    "{'ph':'f','bp':'e','cat':'c','name':'wake','id':4,'pid':1,'tid':2,'ts':1051},"

static inline const char *sample_trace(const char *name)
{
    static const char *const events[] = {TSM_MARKER("step", 1, 1000, 100),
                                         TSM_EVENT("cpu_op", "mm", 1, 1, 1010, 30, ARGS),
                                         TSM_LAUNCH(7, 1, 1012, 3),
                                         TSM_LAUNCH(8, 1, 1020, 2),
                                         TSM_KERNEL("gemm", 7, 3, 1030, 10),
                                         TSM_KERNEL("relu", 8, 3, 1060, 5),
                                         TSM_BEGIN("open", 2, 1050),
                                         QUEUED(1005, 2),
                                         QUEUED(1090, 4.1),
                                         QUEUED(1200, 9),
                                         ARROW};
    tsm_buf all = {0};
    for (size_t i = 0; i < TSM_COUNT(events); i++)
        tsm_buf_add_text(&all, events[i]);
    return tsm_test_kineto(name, tsm_test_keep(&all).data, "");
}

/* The rows, without the header. */
static inline const char *rows_of(tsm_test_run run)
{
    if (run.exit_code != 0)
        fail_msg("%s", run.err);
    return strchr(run.out, '\n') + 1;
}

#define assert_query(expected, ...) \
    assert_string_equal(rows_of(tsm_test_cli("query", "--format=csv", __VA_ARGS__)), expected)

#endif
