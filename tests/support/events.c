#include "support/events.h"

#include <inttypes.h>

const char *tsm_test_kineto(const char *name, const char *events, const char *rest)
{
    int size = (int)strlen(events) - (events[0] != '\0');
    return tsm_test_json(name, tsm_test_printf("{'schemaVersion':1,'traceEvents':[%.*s]%s}", size, events, rest));
}

void tsm_test_add_slice(tsm_buf *events, const char *name, int tid, int64_t start_ns, int64_t duration_ns)
{
    tsm_buf_printf(events, "{'ph':'X','name':'%s','pid':1,'tid':%d,'ts':%" PRId64 "e-3,'dur':%" PRId64 "e-3},", name,
                   tid, start_ns, duration_ns);
}
