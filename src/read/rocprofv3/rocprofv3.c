#include "read/rocprofv3/rocprofv3.h"

#include "base/utf8.h"
#include "read/classify.h"
#include "read/json/stream.h"
#include "read/log/preamble.h"
#include "read/rocprofv3/records.h"

#include <inttypes.h>
#include <stdio.h>

#define ROOT_KEY "rocprofiler-sdk-tool"

enum { CHUNK_SIZE = 256 * 1024 };

typedef struct {
    tsm_json_stream stream;
    tsm_v3_tables *tables;
    tsm_v3_records records;
} reading;

/* The head from where the document begins, which may be after a byte-order mark or lines of a log; or nothing. */
static tsm_str find_root(tsm_str head)
{
    const char *key = memmem(head.data, head.size, "\"" ROOT_KEY "\"", strlen(ROOT_KEY) + 2);
    tsm_str before = tsm_str_trim((tsm_str){head.data, key ? (size_t)(key - head.data) : 0});
    if (!tsm_str_ends(before, "{") || memchr(before.data, 0, before.size))
        return TSM_STR("");
    before.size--;
    bool stands_alone = before.size == 0 || tsm_str_ends(before, TSM_BYTE_ORDER_MARK) || tsm_str_ends(before, "\n");
    return stands_alone ? tsm_str_skip(head, (size_t)(before.data - head.data) + before.size) : TSM_STR("");
}

bool tsm_rocprofv3_sniff(tsm_str head)
{
    return find_root(head).size > 0;
}

static tsm_str before_root(tsm_str head)
{
    tsm_str root = find_root(head);
    return (tsm_str){head.data, root.size > 0 ? head.size - root.size : 0};
}

bool tsm_rocprofv3_follows_text(tsm_str head)
{
    return tsm_str_trim(tsm_skip_byte_order_mark(before_root(head))).size > 0;
}

static void skip_to_root(reading *r, tsm_trace *trace)
{
    tsm_str head = tsm_input_head(r->stream.input), before = before_root(head);
    if (tsm_rocprofv3_follows_text(head))
        tsm_say_text_skipped(&trace->problems, before.size);
    tsm_json_stream_drop(&r->stream, before.size);
}

/* Reports progress. The stream ends if the sink has had enough. */
static void check_sink(reading *r)
{
    if (r->stream.status == TSM_OK)
        r->stream.status = tsm_emitter_flush(r->records.emitter, &r->stream.error);
}

static void read_table(reading *r, tsm_v3_adder add)
{
    tsm_json_value item;
    if (!tsm_json_stream_enter(&r->stream, '['))
        return;
    for (uint64_t place = 0; tsm_json_stream_item(&r->stream) && tsm_json_stream_read(&r->stream, &item); place++) {
        if (!r->tables->complete)
            add(r->tables, &r->stream.json, item, place);
    }
    check_sink(r);
}

static void read_records(reading *r, tsm_v3_list list)
{
    tsm_json_value item;
    if (!tsm_json_stream_enter(&r->stream, '['))
        return;
    while (tsm_json_stream_item(&r->stream)) {
        uint64_t offset = tsm_json_stream_offset(&r->stream);
        if (tsm_json_stream_read(&r->stream, &item))
            tsm_v3_take_record(&r->records, list, &r->stream.json, item, offset);
        if (r->records.count % TSM_BATCH_SIZE == 0)
            check_sink(r);
    }
}

/* `read_member` gives false for a key that it has no use for. */
static void read_object(reading *r, bool (*read_member)(reading *r, tsm_str key))
{
    if (!tsm_json_stream_enter(&r->stream, '{'))
        return;
    for (tsm_str key; tsm_json_stream_member(&r->stream, &key);) {
        if (!read_member(r, key))
            tsm_json_stream_skip(&r->stream);
    }
}

static bool in_metadata(reading *r, tsm_str key)
{
    tsm_json_value pid;
    if (!tsm_str_is(key, "pid"))
        return false;
    if (tsm_json_stream_read(&r->stream, &pid))
        tsm_v3_add(r->tables, TSM_V3_PID, 0, pid);
    return true;
}

static bool in_strings(reading *r, tsm_str key)
{
    if (tsm_str_is(key, "buffer_records"))
        read_table(r, tsm_v3_add_domain);
    else if (tsm_str_is(key, "marker_api"))
        read_table(r, tsm_v3_add_message);
    else
        return false;
    return true;
}

static bool in_buffer_records(reading *r, tsm_str key)
{
    tsm_v3_list list = tsm_v3_list_named(key);
    if (list != TSM_V3_UNUSED)
        read_records(r, list);
    return list != TSM_V3_UNUSED;
}

static bool in_process(reading *r, tsm_str key)
{
    if (tsm_str_is(key, "metadata"))
        read_object(r, in_metadata);
    else if (tsm_str_is(key, "agents"))
        read_table(r, tsm_v3_add_agent);
    else if (tsm_str_is(key, "kernel_symbols"))
        read_table(r, tsm_v3_add_kernel);
    else if (tsm_str_is(key, "strings"))
        read_object(r, in_strings);
    else if (tsm_str_is(key, "buffer_records"))
        read_object(r, in_buffer_records);
    else
        return false;
    return true;
}

static bool in_root(reading *r, tsm_str key)
{
    if (!tsm_str_is(key, ROOT_KEY))
        return false;
    if (tsm_json_stream_enter(&r->stream, '[')) {
        for (; tsm_json_stream_item(&r->stream); r->tables->process++)
            read_object(r, in_process);
    }
    return true;
}

static tsm_status judge(const reading *r, tsm_trace *trace, tsm_error *err)
{
    if (r->stream.status != TSM_OK) {
        *err = r->stream.error;
        return r->stream.status;
    }
    if (r->tables->failed)
        return tsm_fail_memory(err);
    if (r->stream.failure == TSM_JSON_SOUND)
        return TSM_OK;
    trace->cut_off = r->stream.failure == TSM_JSON_SHORT;
    const char *fault = trace->cut_off                           ? "is cut off"
                        : r->stream.failure == TSM_JSON_TOO_LONG ? "has a value of over 128 MiB"
                        : r->stream.failure == TSM_JSON_TOO_DEEP ? "has a value over 128 levels deep"
                                                                 : "is damaged";
    bool is_past_limit = r->stream.failure == TSM_JSON_TOO_LONG || r->stream.failure == TSM_JSON_TOO_DEEP;
    uint64_t offset = tsm_json_stream_offset(&r->stream);
    if (r->records.count == 0)
        return tsm_fail(err,
                        trace->cut_off  ? TSM_TRUNCATED
                        : is_past_limit ? TSM_LIMIT
                                        : TSM_CORRUPT,
                        "the file %s at byte %" PRIu64 ", before its first record", fault, offset);
    tsm_problems_say(&trace->problems, TSM_LOST, "the file %s at byte %" PRIu64 "; the records before that were read",
                     fault, offset);
    return TSM_OK;
}

static tsm_status read_once(const tsm_pass *pass, size_t chunk_size, bool *is_void, tsm_error *err)
{
    tsm_v3_tables *tables = pass->trace->reader_state;
    reading r = {
        {.input = pass->input, .chunk_size = chunk_size}, tables, {.emitter = pass->emitter, .tables = tables}};
    if (tables->complete && pass->last_pass)
        tsm_input_forgo_rewind(pass->input);
    tables->process = 0;
    skip_to_root(&r, pass->trace);
    while (!tsm_json_stream_ended(&r.stream))
        read_object(&r, in_root);
    tsm_status status = judge(&r, pass->trace, err);
    tables->complete = status == TSM_OK;
    *is_void = r.records.is_void;
    tsm_json_stream_free(&r.stream);
    tsm_v3_records_free(&r.records);
    return status;
}

static void free_tables(void *tables)
{
    tsm_v3_tables_free(tables);
    free(tables);
}

tsm_status tsm_rocprofv3_read_in_chunks(const tsm_pass *pass, size_t chunk_size, tsm_error *err)
{
    tsm_trace *trace = pass->trace;
    if (!trace->reader_state && !(trace->reader_state = calloc(1, sizeof(tsm_v3_tables))))
        return tsm_fail_memory(err);
    trace->free_reader_state = free_tables;
    snprintf(trace->description, sizeof trace->description, "JSON from rocprofv3");
    bool is_void;
    TSM_TRY(read_once(pass, chunk_size, &is_void, err));
    if (is_void) {
        tsm_emitter_restart(pass->emitter);
        TSM_TRY(tsm_input_rewind(pass->input, err));
        TSM_TRY(read_once(pass, chunk_size, &is_void, err));
    }
    tsm_name_device_tracks(trace);
    return tsm_trace_check(trace, err);
}

tsm_status tsm_rocprofv3_read(const tsm_pass *pass, tsm_error *err)
{
    return tsm_rocprofv3_read_in_chunks(pass, CHUNK_SIZE, err);
}
