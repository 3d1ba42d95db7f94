#include "read/rocprofv3/records.h"

#include "base/number.h"
#include "read/classify.h"
#include "read/json/text.h"

static const tsm_problem_type no_time = {TSM_LOST, "record has no usable times and was left out",
                                         "records have no usable times and were left out"};
static const tsm_problem_type no_entry = {TSM_REPAIRED, "record has a name or a device that the file does not list",
                                          "records have a name or a device that the file does not list"};

enum { ID_BITS = 44 }; /* Of a launch id. The process's place is above them. */

/* In the order written. Only copies have the last three, and only dispatches DISPATCH. */
enum { KIND, OPERATION, THREAD, CORRELATION, START, END, DISPATCH, TO_AGENT, FROM_AGENT, BYTES, FIELD_COUNT };

typedef struct {
    tsm_v3_records *all;
    tsm_json *json;
    tsm_json_value fields[FIELD_COUNT];
    uint64_t correlation;
    bool lacks_entry;

    tsm_kind kind;
    uint32_t name;   /* A text of the tables, as is `device`. */
    uint32_t device; /* TSM_NO_STRING for a span on a thread. */
    uint64_t lane;   /* The queue or the thread. */
    tsm_arg args[2];
    size_t arg_count;
} record;

tsm_v3_list tsm_v3_list_named(tsm_str key)
{
    if (tsm_str_is(key, "kernel_dispatch"))
        return TSM_V3_DISPATCHES;
    if (tsm_str_is(key, "memory_copy"))
        return TSM_V3_COPIES;
    if (tsm_str_is(key, "marker_api"))
        return TSM_V3_MARKERS;
    return tsm_str_ends(key, "_api") ? TSM_V3_CALLS : TSM_V3_UNUSED;
}

static tsm_str text_of(const tsm_v3_records *all, uint32_t id)
{
    return id == TSM_NO_STRING ? TSM_STR("") : tsm_string_pool_get(&all->tables->texts, id);
}

/* An entry that is not listed is called by `word` and its key. */
static uint32_t look_up(record *r, tsm_v3_table table, uint64_t key, const char *word)
{
    tsm_v3_tables *tables = r->all->tables;
    uint32_t id = tsm_v3_find(tables, table, key);
    if (TSM_LIKELY(id != TSM_NO_STRING))
        return id;
    r->lacks_entry = true;
    tables->scratch.size = 0;
    tsm_buf_add_text(&tables->scratch, word);
    tsm_buf_add_int(&tables->scratch, key == TSM_ABSENT ? 0 : (int64_t)key);
    id = tsm_string_pool_intern(&tables->texts, tsm_buf_str(&tables->scratch));
    tables->failed |= tables->texts.failed || tables->scratch.failed;
    return id;
}

static uint32_t operation_name(record *r)
{
    uint64_t key = tsm_v3_operation_key(tsm_v3_number(r->fields[KIND]), tsm_v3_number(r->fields[OPERATION]));
    return look_up(r, TSM_V3_OPERATIONS, key, "operation ");
}

static void add_sizes(record *r, const tsm_str *keys, const tsm_json_value *values)
{
    tsm_buf *out = &r->all->scratch;
    size_t ends[TSM_COUNT(r->args)];
    out->size = 0;
    for (size_t i = 0; i < TSM_COUNT(ends); i++) {
        if (values[i].type == TSM_JSON_OBJECT)
            tsm_json_add_valid(out, r->json, values[i]);
        ends[i] = out->size;
    }
    for (size_t i = 0, start = 0; i < TSM_COUNT(ends); start = ends[i++]) {
        if (ends[i] > start)
            r->args[r->arg_count++] = (tsm_arg){keys[i], TSM_ARG_JSON, .text = {out->data + start, ends[i] - start}};
    }
    r->all->emitter->trace->failed |= out->failed;
}

static void read_dispatch(record *r)
{
    enum { AGENT, QUEUE, KERNEL, SIZES };
    const tsm_str keys[] = {TSM_STR("agent_id"), TSM_STR("queue_id"), TSM_STR("kernel_id"), TSM_STR("grid_size"),
                            TSM_STR("workgroup_size")};
    tsm_json_value values[TSM_COUNT(keys)];
    bool wants_sizes = tsm_emitter_needs(r->all->emitter, TSM_NEED_ARGS);
    tsm_json_pick(r->json, r->fields[DISPATCH], keys, wants_sizes ? TSM_COUNT(keys) : SIZES, values);
    r->kind = TSM_KIND_KERNEL;
    r->name = look_up(r, TSM_V3_KERNELS, tsm_v3_number(values[KERNEL]), "kernel ");
    r->device = look_up(r, TSM_V3_GPUS, tsm_v3_handle(r->json, values[AGENT]), "");
    r->lane = tsm_v3_handle(r->json, values[QUEUE]);
    if (wants_sizes)
        add_sizes(r, keys + SIZES, values + SIZES);
}

/* A copy is its destination's work, unless only its source is a GPU. It has no queue. */
static void read_copy(record *r)
{
    const tsm_v3_tables *tables = r->all->tables;
    uint64_t to = tsm_v3_handle(r->json, r->fields[TO_AGENT]), from = tsm_v3_handle(r->json, r->fields[FROM_AGENT]);
    bool to_cpu = tsm_v3_find(tables, TSM_V3_CPUS, to) != TSM_NO_STRING;
    bool from_cpu = tsm_v3_find(tables, TSM_V3_CPUS, from) != TSM_NO_STRING;
    r->kind = to_cpu && from_cpu ? TSM_KIND_ASYNC : TSM_KIND_COPY;
    r->name = operation_name(r);
    if (r->kind == TSM_KIND_COPY) {
        r->device = look_up(r, TSM_V3_GPUS, to_cpu ? from : to, "");
        r->lane = 0;
    }
    uint64_t bytes = tsm_v3_number(r->fields[BYTES]);
    if (bytes != TSM_ABSENT)
        r->args[r->arg_count++] = (tsm_arg){TSM_STR("bytes"), TSM_ARG_INT, .integer = (int64_t)bytes};
}

/* The list also has calls that make no marker, such as roctxProfilerPause. */
static void read_marker(record *r)
{
    tsm_str function = text_of(r->all, r->name);
    bool is_mark = tsm_str_is(function, "roctxMarkA");
    if (!is_mark && !tsm_str_ends(function, "RangeA") && !tsm_str_is(function, "roctxRangePushA") &&
        !tsm_str_is(function, "roctxRangeStartA"))
        return;
    r->kind = is_mark ? TSM_KIND_INSTANT : TSM_KIND_MARKER;
    r->name = look_up(r, TSM_V3_MESSAGES, r->correlation, "marker ");
}

static uint32_t site_of(const record *r)
{
    tsm_trace *trace = r->all->emitter->trace;
    uint64_t id = tsm_map_get(&r->all->sites, r->name, r->kind);
    if (TSM_UNLIKELY(id == TSM_ABSENT)) {
        tsm_site site = {.name = tsm_trace_name(trace, text_of(r->all, r->name)), .kind = (uint8_t)r->kind};
        tsm_classify_by_name(text_of(r->all, r->name), &site);
        id = tsm_trace_site(trace, site);
        trace->failed |= !tsm_map_put(&r->all->sites, r->name, r->kind, id);
    }
    return (uint32_t)id;
}

static uint32_t track_of(const record *r, uint32_t pid)
{
    tsm_trace *trace = r->all->emitter->trace;
    bool on_device = r->device != TSM_NO_STRING;
    uint32_t owner = on_device ? r->device : pid;
    uint64_t key = (uint64_t)owner << 1 | on_device, id = tsm_map_get(&r->all->tracks, key, r->lane);
    if (TSM_UNLIKELY(id == TSM_ABSENT)) {
        char digits[TSM_NUMBER_ROOM];
        tsm_str lane = {digits, (size_t)(tsm_print_uint(digits, r->lane == TSM_ABSENT ? 0 : r->lane) - digits)};
        uint32_t parent =
            tsm_trace_track(trace, 0, on_device ? TSM_TRACK_DEVICE : TSM_TRACK_PROCESS, text_of(r->all, owner));
        id = tsm_trace_track(trace, parent, on_device ? TSM_TRACK_QUEUE : TSM_TRACK_THREAD, lane);
        trace->failed |= !tsm_map_put(&r->all->tracks, key, r->lane, id);
    }
    return (uint32_t)id;
}

static void emit(const record *r, tsm_span span, uint32_t pid)
{
    tsm_emitter *emitter = r->all->emitter;
    span.site = site_of(r);
    span.track = track_of(r, pid);
    if (r->kind == TSM_KIND_INSTANT)
        span.end = span.start;
    if (r->correlation != 0 && r->correlation >> ID_BITS == 0 &&
        (r->kind == TSM_KIND_API || r->device != TSM_NO_STRING))
        span.launch = r->all->tables->process << ID_BITS | r->correlation;
    if (r->kind == TSM_KIND_API && span.launch != 0)
        tsm_emit_launch(emitter, span);
    tsm_trace_cover(emitter->trace, span.start, span.end);
    tsm_emit_detailed_span(emitter, span, (tsm_detail){TSM_STR(""), r->args, r->arg_count});
}

static void read_meaning(record *r, tsm_v3_list list)
{
    r->correlation = tsm_v3_number(tsm_json_find(r->json, r->fields[CORRELATION], TSM_STR("internal")));
    r->lane = tsm_v3_number(r->fields[THREAD]);
    if (list == TSM_V3_DISPATCHES)
        read_dispatch(r);
    else if (list == TSM_V3_COPIES)
        read_copy(r);
    else
        r->name = operation_name(r);
    if (list == TSM_V3_MARKERS)
        read_marker(r);
}

void tsm_v3_take_record(tsm_v3_records *records, tsm_v3_list list, tsm_json *json, tsm_json_value item, uint64_t offset)
{
    const tsm_str keys[FIELD_COUNT] = {TSM_STR("kind"),           TSM_STR("operation"),       TSM_STR("thread_id"),
                                       TSM_STR("correlation_id"), TSM_STR("start_timestamp"), TSM_STR("end_timestamp"),
                                       TSM_STR("dispatch_info"),  TSM_STR("dst_agent_id"),    TSM_STR("src_agent_id"),
                                       TSM_STR("bytes")};
    tsm_problems *problems = &records->emitter->trace->problems;
    record r = {.all = records, .json = json, .kind = TSM_KIND_API, .device = TSM_NO_STRING};
    tsm_json_pick(json, item, keys,
                  list == TSM_V3_COPIES       ? FIELD_COUNT
                  : list == TSM_V3_DISPATCHES ? TO_AGENT
                                              : DISPATCH,
                  r.fields);
    uint64_t start = tsm_v3_number(r.fields[START]), end = tsm_v3_number(r.fields[END]);
    records->count++;
    if (end < start || end == 0 || end >= TSM_TIME_LIMIT) {
        tsm_problems_count(problems, &no_time, 1, TSM_AT_BYTE(offset));
        return;
    }
    read_meaning(&r, list);
    uint32_t pid = tsm_v3_find(records->tables, TSM_V3_PID, 0);
    records->is_void |=
        !records->tables->complete && (r.lacks_entry || (pid == TSM_NO_STRING && r.device == TSM_NO_STRING));
    if (records->is_void)
        return;
    if (r.lacks_entry)
        tsm_problems_count(problems, &no_entry, 1, TSM_AT_BYTE(offset));
    emit(&r, (tsm_span){.start = (int64_t)start, .end = (int64_t)end}, pid);
}

void tsm_v3_records_free(tsm_v3_records *records)
{
    tsm_map_free(&records->sites);
    tsm_map_free(&records->tracks);
    tsm_buf_free(&records->scratch);
}
