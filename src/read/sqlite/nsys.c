/* nsys.c: what `nsys export --type sqlite` writes. A table is left out when it has no rows. */
#include "read/sqlite/formats.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    tsm_db_reading *reading;
    tsm_db_lookup strings;
} nsys;

/* A global id holds a machine, a process and a thread, the last two in 24 bits each. */
enum { ID_BITS = 24, ID_MASK = (1 << ID_BITS) - 1 };

static int64_t process_key(int64_t global)
{
    return global == TSM_DB_NONE ? global : (int64_t)((uint64_t)global >> ID_BITS);
}

static int64_t pid_of(int64_t global)
{
    return global == TSM_DB_NONE ? global : process_key(global) & ID_MASK;
}

static int64_t tid_of(int64_t global)
{
    return global == TSM_DB_NONE ? global : global & ID_MASK;
}

static uint32_t thread_of(nsys *n, int64_t global)
{
    return tsm_db_thread(n->reading, 0, pid_of(global), tid_of(global));
}

/* Each process counts its calls from the start. 0 stands for no call. */
static uint64_t launch_of(nsys *n, int64_t global, int64_t correlation)
{
    return correlation == 0 ? 0 : tsm_db_launch_id(n->reading, 0, process_key(global), correlation);
}

enum { CALL_THREAD = 2, CALL_NAME, CALL_CORRELATION, CALL_CLASS };
/* The class of a second row for the same call, which holds its backtrace. */
enum { BACKTRACE = 67 };

static void take_call(void *context, const tsm_db_cell *cells, tsm_span span)
{
    nsys *n = context;
    span.track = thread_of(n, cells[CALL_THREAD].number);
    span.site = tsm_db_site_by_id(n->reading, TSM_KIND_API, &n->strings, cells[CALL_NAME].number, "CUDA API");
    if (cells[CALL_CLASS].number != BACKTRACE)
        span.launch = launch_of(n, cells[CALL_THREAD].number, cells[CALL_CORRELATION].number);
    tsm_db_emit(n->reading, span);
}

static void take_overhead(void *context, const tsm_db_cell *cells, tsm_span span)
{
    nsys *n = context;
    span.track = thread_of(n, cells[CALL_THREAD].number);
    span.site = tsm_db_site_by_id(n->reading, TSM_KIND_DEVICE, &n->strings, cells[CALL_NAME].number, "overhead");
    tsm_db_emit(n->reading, span);
}

enum { NVTX_TYPE = 2, NVTX_THREAD, NVTX_TEXT, NVTX_TEXT_ID };
/* Those from 65 are the same three, imported from an NVTXT file. */
enum { MARK = 34, PUSH_POP = 59, START_END = 60, TEXT_MARK = 65, TEXT_PUSH_POP = 70, TEXT_START_END };

static bool is_mark(const tsm_db_cell *cells)
{
    int64_t type = cells[NVTX_TYPE].number;
    return type == MARK || type == TEXT_MARK || (type == TSM_DB_NONE && cells[1].number == TSM_DB_NONE);
}

/* Rows of the other types name things, and their times may lie far outside the capture. */
static bool adjust_nvtx(tsm_db_reading *reading, const tsm_db_cell *cells, tsm_span *span)
{
    (void)reading;
    int64_t type = cells[NVTX_TYPE].number;
    if (is_mark(cells))
        span->end = span->start;
    return is_mark(cells) || type == PUSH_POP || type == START_END || type == TEXT_PUSH_POP || type == TEXT_START_END ||
           type == TSM_DB_NONE;
}

static void take_nvtx(void *context, const tsm_db_cell *cells, tsm_span span)
{
    nsys *n = context;
    tsm_kind kind = is_mark(cells) ? TSM_KIND_INSTANT : TSM_KIND_MARKER;
    span.track = thread_of(n, cells[NVTX_THREAD].number);
    span.site = cells[NVTX_TEXT].text.size > 0 || cells[NVTX_TEXT_ID].number == TSM_DB_NONE
                    ? tsm_db_site_by_text(n->reading, kind, cells[NVTX_TEXT].text, "NVTX")
                    : tsm_db_site_by_id(n->reading, kind, &n->strings, cells[NVTX_TEXT_ID].number, "NVTX");
    tsm_db_emit(n->reading, span);
}

enum { OP_DEVICE = 2, OP_STREAM, OP_WHAT, OP_PROCESS, OP_CORRELATION };

static void emit_op(nsys *n, const tsm_db_cell *cells, tsm_span span, uint32_t site)
{
    span.site = site;
    span.track = tsm_db_queue(n->reading, 0, cells[OP_DEVICE].number, cells[OP_STREAM].number);
    span.launch = launch_of(n, cells[OP_PROCESS].number, cells[OP_CORRELATION].number);
    tsm_db_emit(n->reading, span);
}

static void take_kernel(void *context, const tsm_db_cell *cells, tsm_span span)
{
    nsys *n = context;
    emit_op(n, cells, span,
            tsm_db_site_by_id(n->reading, TSM_KIND_KERNEL, &n->strings, cells[OP_WHAT].number, "kernel"));
}

/* `names` are by number, and the first stands for any number that has none. */
static void emit_enumerated(nsys *n, const tsm_db_cell *cells, tsm_span span, tsm_kind kind, const char *const *names,
                            size_t count)
{
    uint64_t which = (uint64_t)cells[OP_WHAT].number;
    tsm_str name = tsm_str_of(names[which < count ? which : 0]);
    emit_op(n, cells, span, tsm_db_site_by_text(n->reading, kind, name, kind == TSM_KIND_COPY ? "memory" : "sync"));
}

/* Older exports have no tables of labels, and the numbers are fixed by CUPTI. */
static void take_copy(void *context, const tsm_db_cell *cells, tsm_span span)
{
    static const char *const names[] = {"Memcpy Unknown",
                                        "Memcpy Host-to-Device",
                                        "Memcpy Device-to-Host",
                                        "Memcpy Host-to-Array",
                                        "Memcpy Array-to-Host",
                                        "Memcpy Array-to-Array",
                                        "Memcpy Array-to-Device",
                                        "Memcpy Device-to-Array",
                                        "Memcpy Device-to-Device",
                                        "Memcpy Host-to-Host",
                                        "Memcpy Peer-to-Peer",
                                        "Memcpy Unified Host-to-Device",
                                        "Memcpy Unified Device-to-Host",
                                        "Memcpy Unified Device-to-Device"};
    emit_enumerated(context, cells, span, TSM_KIND_COPY, names, TSM_COUNT(names));
}

static void take_fill(void *context, const tsm_db_cell *cells, tsm_span span)
{
    static const char *const names[] = {"Memset"};
    emit_enumerated(context, cells, span, TSM_KIND_COPY, names, TSM_COUNT(names));
}

static void take_sync(void *context, const tsm_db_cell *cells, tsm_span span)
{
    static const char *const names[] = {"Sync", "Event sync", "Stream wait sync", "Stream sync", "Context sync"};
    emit_enumerated(context, cells, span, TSM_KIND_DEVICE, names, TSM_COUNT(names));
}

/* Unless it is told to trace each node, nsys records one row for a whole graph, and none for its kernels. */
static void take_graph(void *context, const tsm_db_cell *cells, tsm_span span)
{
    nsys *n = context;
    char name[48] = "CUDA graph";
    if (cells[OP_WHAT].number != TSM_DB_NONE)
        snprintf(name, sizeof name, "CUDA graph %" PRId64, cells[OP_WHAT].number);
    emit_op(n, cells, span, tsm_db_site_by_text(n->reading, TSM_KIND_KERNEL, tsm_str_of(name), "graph"));
}

#define CALLS(table) \
    { \
        .name = (table), .times = "start end", .columns = "globalTid nameId", .launch = "correlationId eventClass", \
        .args = "returnValue", .kinds = TSM_KINDS(TSM_KIND_API), .needs = TSM_DB_CALLS, .take = take_call \
    }
#define OVERHEAD(table) \
    { \
        .name = (table), .times = "start end", .columns = "globalTid nameId", .kinds = TSM_KINDS(TSM_KIND_DEVICE), \
        .take = take_overhead \
    }
/* A lost record is of the kind `device`, whatever its table. */
#define WORK(table, what, kind, arguments, taker) \
    { \
        .name = "CUPTI_ACTIVITY_KIND_" table, .times = "start end", .columns = "deviceId streamId " what, \
        .launch = "globalPid correlationId", .args = (arguments), \
        .kinds = TSM_KINDS(kind) | TSM_KINDS(TSM_KIND_DEVICE), .needs = TSM_DB_WORK, .take = (taker) \
    }

static const tsm_db_events tables[] = {
    CALLS("CUPTI_ACTIVITY_KIND_RUNTIME"),
    CALLS("CUPTI_ACTIVITY_KIND_DRIVER"),
    {.name = "NVTX_EVENTS",
     .times = "start end eventType",
     .columns = "globalTid $text textId",
     .kinds = TSM_KINDS(TSM_KIND_MARKER) | TSM_KINDS(TSM_KIND_INSTANT),
     .adjust = adjust_nvtx,
     .take = take_nvtx},
    WORK("KERNEL", "demangledName|shortName", TSM_KIND_KERNEL,
         "gridX gridY gridZ blockX blockY blockZ registersPerThread", take_kernel),
    WORK("MEMCPY", "copyKind", TSM_KIND_COPY, "bytes", take_copy),
    WORK("MEMSET", "-", TSM_KIND_COPY, "bytes", take_fill),
    WORK("GRAPH_TRACE", "graphId", TSM_KIND_KERNEL, "graphExecId", take_graph),
    {.name = "CUPTI_ACTIVITY_KIND_SYNCHRONIZATION",
     .times = "start end",
     .columns = "deviceId streamId syncType",
     .kinds = TSM_KINDS(TSM_KIND_DEVICE),
     .take = take_sync},
    OVERHEAD("CUPTI_ACTIVITY_KIND_OVERHEAD"),
    OVERHEAD("PROFILER_OVERHEAD"),
};

static void read_names(nsys *n)
{
    tsm_db_rows rows;
    tsm_db_select(n->reading->db, "PROCESSES", TSM_STR("globalPid $name"), &rows);
    while (tsm_db_next(&rows))
        tsm_db_name_host(n->reading, pid_of(rows.cells[0].number), TSM_DB_NONE, rows.cells[1].text);
    tsm_db_end(&rows);
    tsm_db_select(n->reading->db, "ThreadNames", TSM_STR("globalTid nameId"), &rows);
    while (tsm_db_next(&rows))
        tsm_db_name_host(n->reading, pid_of(rows.cells[0].number), tid_of(rows.cells[0].number),
                         tsm_db_find_text(&n->strings, rows.cells[1].number));
    tsm_db_end(&rows);
}

static void describe(tsm_db *db, tsm_trace *trace)
{
    static const char *const unread[] = {"OSRT_API",      "MPI_P2P_EVENTS", "MPI_COLLECTIVES_EVENTS",
                                         "CUBLAS_EVENTS", "CUDNN_EVENTS",   "OPENGL_API",
                                         "VULKAN_API",    "GPU_METRICS"};
    char version[32];
    tsm_db_read_version(db, "META_DATA_EXPORT", "$name $value", "EXPORT_PRODUCT_VERSION", version);
    snprintf(trace->description, sizeof trace->description, "Nsight Systems %s%sexport", version, *version ? " " : "");
    tsm_db_rows rows;
    tsm_db_select(db, "TARGET_INFO_SESSION_START_TIME", TSM_STR("utcEpochNs"), &rows);
    if (tsm_db_next(&rows) && tsm_db_is_time(rows.cells[0].number))
        trace->base_time = rows.cells[0].number;
    tsm_db_end(&rows);
    for (size_t i = 0; i < TSM_COUNT(unread); i++) {
        if (tsm_db_has_rows(db, unread[i]))
            tsm_problems_say(&trace->problems, TSM_REMARK, "the table %s is not read", unread[i]);
    }
}

static void read_nsys(tsm_db_reading *reading)
{
    nsys n = {.reading = reading};
    describe(reading->db, reading->trace);
    tsm_db_lookup_open(reading->db, "StringIds", "id", "$value", &n.strings);
    read_names(&n);
    for (size_t i = 0; i < TSM_COUNT(tables); i++)
        tsm_db_read_events(reading, &tables[i], &n);
    tsm_db_lookup_close(&n.strings);
}

static bool is_nsys(tsm_db *db)
{
    bool found = tsm_db_has_table(db, "StringIds");
    for (size_t i = 0; i < TSM_COUNT(tables) && !found; i++)
        found = tsm_db_has_table(db, tables[i].name);
    return found;
}

const tsm_db_format tsm_nsys_format = {is_nsys, read_nsys};
