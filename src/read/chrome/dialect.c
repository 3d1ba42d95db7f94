#include "read/chrome/dialect.h"

#include "base/number.h"
#include "model/events.h"
#include "read/classify.h"
#include "read/json/text.h"

#include <stdio.h>

typedef struct {
    const char *text;
    tsm_chrome_producer producer;
} sign;

static const sign member_signs[] = {
    {"schemaVersion", TSM_PRODUCER_KINETO},         {"distributedInfo", TSM_PRODUCER_UNKNOWN},
    {"baseTimeNanoseconds", TSM_PRODUCER_UNKNOWN},  {"beginningOfTime", TSM_PRODUCER_CLANG},
    {"viztracer_metadata", TSM_PRODUCER_VIZTRACER},
};

/* Kineto's categories, the capitalised ones from 2021. Words that anyone might use are left to tsm_chrome_settle. */
static const struct {
    const char *text;
    tsm_kind kind;
    bool only_kineto; /* No other producer is known to write it. */
} categories[] = {
    {"cpu_op", TSM_KIND_HOST, true},
    {"python_function", TSM_KIND_HOST, true},
    {"user_annotation", TSM_KIND_MARKER, true},
    {"cuda_runtime", TSM_KIND_API, true},
    {"cuda_driver", TSM_KIND_API, true},
    {"xpu_runtime", TSM_KIND_API, true},
    {"xpu_driver", TSM_KIND_API, true},
    {"mtia_runtime", TSM_KIND_API, true},
    {"privateuse1_runtime", TSM_KIND_API, true},
    {"privateuse1_driver", TSM_KIND_API, true},
    {"kernel", TSM_KIND_KERNEL, false},
    {"Kernel", TSM_KIND_KERNEL, false},
    {"mtia_ccp_events", TSM_KIND_KERNEL, true},
    {"gpu_memcpy", TSM_KIND_COPY, true},
    {"gpu_memset", TSM_KIND_COPY, true},
    {"Memcpy", TSM_KIND_COPY, false},
    {"Memset", TSM_KIND_COPY, false},
    {"cuda_sync", TSM_KIND_DEVICE, true},
    {"cuda_event", TSM_KIND_DEVICE, true},
    {"cuda_profiler_range", TSM_KIND_DEVICE, true},
    {"gpu_user_annotation", TSM_KIND_DEVICE, true},
};

static void suspect(tsm_chrome_dialect *dialect, tsm_chrome_producer producer)
{
    dialect->producer = TSM_MAX(dialect->producer, producer);
}

static const sign *find_member(tsm_str key)
{
    for (size_t i = 0; i < TSM_COUNT(member_signs); i++) {
        if (tsm_str_is(key, member_signs[i].text))
            return &member_signs[i];
    }
    return NULL;
}

bool tsm_chrome_wants_member(tsm_str key)
{
    return find_member(key) != NULL;
}

static tsm_str pick_one(tsm_json *json, tsm_json_value object, tsm_str key)
{
    tsm_json_value value;
    tsm_json_pick(json, object, &key, 1, &value);
    return value.text;
}

static void set_base_time(tsm_trace *trace, tsm_str text, int scale)
{
    int64_t ns;
    if (tsm_parse_scaled(text, scale, &ns) && ns > -TSM_TIME_LIMIT && ns < TSM_TIME_LIMIT)
        trace->base_time = ns;
}

void tsm_chrome_note_member(tsm_chrome_dialect *dialect, tsm_json *json, tsm_str key, tsm_json_value value)
{
    int64_t rank, world_size;
    suspect(dialect, find_member(key)->producer);
    if (tsm_str_is(key, "baseTimeNanoseconds"))
        set_base_time(dialect->trace, value.text, 0);
    else if (tsm_str_is(key, "beginningOfTime"))
        set_base_time(dialect->trace, value.text, 3);
    else if (tsm_str_is(key, "viztracer_metadata"))
        set_base_time(dialect->trace, pick_one(json, value, TSM_STR("baseTimeNanoseconds")), 0);
    else if (tsm_str_is(key, "distributedInfo") && tsm_json_integer(pick_one(json, value, TSM_STR("rank")), &rank))
        dialect->trace->rank = TSM_MAX(rank, -1);
    if (tsm_str_is(key, "distributedInfo") &&
        tsm_json_integer(pick_one(json, value, TSM_STR("world_size")), &world_size))
        dialect->trace->world_size = TSM_MAX(world_size, 0);
}

void tsm_chrome_note_metadata(tsm_chrome_dialect *dialect, tsm_str name, tsm_str value)
{
    bool of_process = tsm_str_is(name, "process_name");
    if (tsm_str_is(name, "node"))
        suspect(dialect, TSM_PRODUCER_NODE);
    else if (tsm_str_is(value, "CrBrowserMain") || tsm_str_is(value, "CrRendererMain"))
        suspect(dialect, TSM_PRODUCER_CHROME);
    else if (of_process && tsm_str_starts(value, "/host:"))
        suspect(dialect, TSM_PRODUCER_XLA);
    else if (of_process && (tsm_str_is(value, "clang") || tsm_str_starts(value, "clang-")))
        suspect(dialect, TSM_PRODUCER_CLANG);
}

static void note_slice(tsm_chrome_dialect *dialect, tsm_str name, tsm_str category)
{
    if (tsm_str_is(category, "build phase marker"))
        suspect(dialect, TSM_PRODUCER_BAZEL);
    else if (tsm_str_is(category, "Session") && tsm_str_is(name, "session_initialization"))
        suspect(dialect, TSM_PRODUCER_ONNX);
    else if (tsm_str_is(category, "Operator") && tsm_str_starts(name, "aten::"))
        suspect(dialect, TSM_PRODUCER_KINETO);
}

bool tsm_chrome_may_be_call(tsm_kind kind, tsm_str category)
{
    return kind == TSM_KIND_API || (kind == TSM_KIND_HOST && tsm_str_is(category, "Runtime"));
}

/* The values of a site's `scope`. They are taken from the name before any renaming. */
enum { SCOPE_PLAIN, SCOPE_CLANG_SUM };

bool tsm_chrome_classify(tsm_chrome_dialect *dialect, tsm_str name, tsm_str category, tsm_site *site)
{
    bool of_kineto = false;
    site->kind = TSM_KIND_HOST;
    for (size_t i = 0; i < TSM_COUNT(categories); i++) {
        if (category.size > 0 && category.data[0] == categories[i].text[0] &&
            tsm_str_is(category, categories[i].text)) {
            site->kind = categories[i].kind;
            of_kineto = categories[i].only_kineto;
        }
    }
    if (of_kineto)
        suspect(dialect, TSM_PRODUCER_KINETO);
    note_slice(dialect, name, category);
    tsm_classify_by_name(name, site);
    site->scope = category.size == 0 && tsm_str_starts(name, "Total ") ? SCOPE_CLANG_SUM : SCOPE_PLAIN;
    return !of_kineto;
}

tsm_json_value tsm_chrome_pick_text(tsm_json *json, tsm_json_value args)
{
    const tsm_str keys[] = {TSM_STR("detail"), TSM_STR("op_name")};
    tsm_json_value values[TSM_COUNT(keys)];
    tsm_json_pick(json, args, keys, TSM_COUNT(keys), values);
    for (size_t i = 0; i < TSM_COUNT(keys); i++) {
        if (values[i].type == TSM_JSON_STRING || values[i].type == TSM_JSON_ESCAPED_STRING)
            return values[i];
    }
    return (tsm_json_value){TSM_STR(""), TSM_JSON_MISSING};
}

tsm_str tsm_chrome_queue_id(tsm_str tid)
{
    return tsm_str_starts(tid, "stream ") ? tsm_str_skip(tid, strlen("stream ")) : tid;
}

bool tsm_chrome_names_device(tsm_str label)
{
    return tsm_str_starts(label, "GPU ") || tsm_str_starts(label, "XPU ") || tsm_str_starts(label, "MTIA ");
}

static void settle_kineto_site(tsm_str category, tsm_site *site)
{
    if (tsm_chrome_may_be_call(site->kind, category))
        site->kind = TSM_KIND_API;
    else if (tsm_str_is(category, "Trace"))
        site->role = TSM_ROLE_SUMMARY;
    else if (tsm_str_is(category, "overhead"))
        site->work = TSM_CLASS_OVERHEAD;
}

bool tsm_chrome_settle(const tsm_chrome_dialect *dialect)
{
    static const char *const names[] = {
        [TSM_PRODUCER_UNKNOWN] = "",
        [TSM_PRODUCER_CHROME] = " from Chrome",
        [TSM_PRODUCER_NODE] = " from Node.js",
        [TSM_PRODUCER_BAZEL] = " from Bazel",
        [TSM_PRODUCER_XLA] = " from JAX or TensorFlow",
        [TSM_PRODUCER_CLANG] = " from clang",
        [TSM_PRODUCER_VIZTRACER] = " from VizTracer",
        [TSM_PRODUCER_KINETO] = " from PyTorch (Kineto)",
        [TSM_PRODUCER_ONNX] = " from ONNX Runtime",
        [TSM_PRODUCER_ROCPROF_V1] = " from rocprof v1",
        [TSM_PRODUCER_ROCPROF_V2] = " from rocprof v2",
        [TSM_PRODUCER_RPD] = " from rpd2tracing",
        [TSM_PRODUCER_TRACESUM] = " from tracesum",
    };
    tsm_trace *trace = dialect->trace;
    bool as_kineto = dialect->producer == TSM_PRODUCER_KINETO || dialect->producer == TSM_PRODUCER_TRACESUM;
    snprintf(trace->description, sizeof trace->description, "Chrome JSON%s", names[dialect->producer]);
    bool kinds_changed = false;
    for (size_t i = 1; i < trace->sites.count; i++) {
        tsm_site *site = &trace->sites.items[i];
        tsm_kind before = site->kind;
        if (site->kind == TSM_KIND_HOST && as_kineto)
            settle_kineto_site(tsm_trace_text(trace, site->category), site);
        else if (site->scope == SCOPE_CLANG_SUM && dialect->producer == TSM_PRODUCER_CLANG)
            site->role = TSM_ROLE_SUMMARY;
        kinds_changed |= site->kind != before;
    }
    return kinds_changed;
}
