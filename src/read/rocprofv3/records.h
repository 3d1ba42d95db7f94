/* records.h: turns the items of `buffer_records` into spans. */
#ifndef TSM_READ_ROCPROFV3_RECORDS_H
#define TSM_READ_ROCPROFV3_RECORDS_H

#include "model/emitter.h"
#include "read/rocprofv3/tables.h"

typedef enum { TSM_V3_UNUSED, TSM_V3_DISPATCHES, TSM_V3_COPIES, TSM_V3_CALLS, TSM_V3_MARKERS } tsm_v3_list;

/* One reading's. Set the first two and zero the rest. Running out of memory fails the trace. */
typedef struct {
    tsm_emitter *emitter;
    tsm_v3_tables *tables;
    uint64_t count;
    bool is_void; /* A record came before a table that it needs. */
    tsm_map sites, tracks;
    tsm_buf scratch;
} tsm_v3_records;

tsm_v3_list tsm_v3_list_named(tsm_str key);
void tsm_v3_take_record(tsm_v3_records *records, tsm_v3_list list, tsm_json *json, tsm_json_value item,
                        uint64_t offset);
void tsm_v3_records_free(tsm_v3_records *records);

#endif
