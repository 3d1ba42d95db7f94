/* rocprof.c: the results.db of rocprof v1.
 *
 * At first `pid` was the row's section of the timeline, and only operations named their process, as `proc-id`. Later
 * the section moved to `__section`, and `pid` became the process. */
#include "read/sqlite/formats.h"

#include <stdio.h>

/* Each numbers its calls on its own. */
typedef enum { BY_HIP, BY_HSA, BY_DISPATCH } launcher;

typedef struct {
    tsm_db_reading *reading;
    bool calls_name_process;
    int64_t only_process; /* Where calls name none: that of every operation, or TSM_DB_NONE. */
    bool ambiguous;       /* The operations are of several processes, and the calls of none. */
    launcher copier;
} rocprof;

/* Every table has these cells, some of them empty. */
#define COLUMNS "$Name|KernelName proc-id|pid tid Index"
enum { NAME = 3, PROCESS, THREAD, INDEX, DEVICE, QUEUE, CALL_ARGS = DEVICE, DISPATCH_TIME = 2 };

static tsm_str unquoted(tsm_str name)
{
    bool quoted = name.size >= 2 && name.data[0] == '"' && name.data[name.size - 1] == '"';
    return quoted ? (tsm_str){name.data + 1, name.size - 2} : name;
}

static int64_t process_of(const rocprof *r, const tsm_db_cell *cells)
{
    return r->calls_name_process ? cells[PROCESS].number : r->only_process;
}

static uint64_t launch_of(const rocprof *r, const tsm_db_cell *cells, launcher by)
{
    return r->ambiguous ? 0 : tsm_db_launch_id(r->reading, by, process_of(r, cells), cells[INDEX].number);
}

static void emit_on_thread(rocprof *r, const tsm_db_cell *cells, tsm_span span, tsm_kind kind, const char *category)
{
    span.track = tsm_db_thread(r->reading, 0, process_of(r, cells), cells[THREAD].number);
    span.site = tsm_db_site_by_text(r->reading, kind, unquoted(cells[NAME].text), category);
    if (tsm_db_wants_details(r->reading))
        tsm_db_set_text(r->reading, cells[CALL_ARGS].text);
    tsm_db_emit(r->reading, span);
}

/* A mark is written as a range of 1 ns, and stays one. */
static void take_range(void *context, const tsm_db_cell *cells, tsm_span span)
{
    emit_on_thread(context, cells, span, TSM_KIND_MARKER, "rocTX");
}

static void take_hip_call(void *context, const tsm_db_cell *cells, tsm_span span)
{
    span.launch = launch_of(context, cells, BY_HIP);
    emit_on_thread(context, cells, span, TSM_KIND_API, "HIP");
}

static void take_hsa_call(void *context, const tsm_db_cell *cells, tsm_span span)
{
    span.launch = launch_of(context, cells, BY_HSA);
    emit_on_thread(context, cells, span, TSM_KIND_API, "HSA");
}

static void emit_on_queue(rocprof *r, const tsm_db_cell *cells, tsm_span span, tsm_kind kind, const char *category)
{
    span.track = tsm_db_queue(r->reading, 0, cells[DEVICE].number, cells[QUEUE].number);
    span.site = tsm_db_site_by_text(r->reading, kind, unquoted(cells[NAME].text), category);
    tsm_db_emit(r->reading, span);
}

static void take_op(void *context, const tsm_db_cell *cells, tsm_span span)
{
    bool waits = tsm_str_is(unquoted(cells[NAME].text), "<barrier packet>");
    span.launch = waits ? 0 : launch_of(context, cells, BY_HIP);
    emit_on_queue(context, cells, span, waits ? TSM_KIND_DEVICE : TSM_KIND_KERNEL, "OPS");
}

static void take_copy(void *context, const tsm_db_cell *cells, tsm_span span)
{
    span.launch = launch_of(context, cells, ((rocprof *)context)->copier);
    emit_on_queue(context, cells, span, TSM_KIND_COPY, "COPY");
}

static bool has_dispatch_time(const tsm_db_cell *cells)
{
    return cells[DISPATCH_TIME].number > 0 && tsm_db_is_time(cells[DISPATCH_TIME].number);
}

static bool cover_dispatch(tsm_db_reading *reading, const tsm_db_cell *cells, tsm_span *span)
{
    (void)span;
    if (has_dispatch_time(cells))
        tsm_trace_cover(reading->trace, cells[DISPATCH_TIME].number, cells[DISPATCH_TIME].number);
    return true;
}

/* A row of the kernel table holds its own launch: the thread and the moment of the dispatch. */
static void take_dispatch(void *context, const tsm_db_cell *cells, tsm_span span)
{
    rocprof *r = context;
    if (has_dispatch_time(cells))
        span.launch = tsm_db_launch_id(r->reading, BY_DISPATCH, 0, r->reading->row->row);
    if (span.launch != 0) {
        int64_t time = cells[DISPATCH_TIME].number;
        uint32_t thread = tsm_db_thread(r->reading, 0, process_of(r, cells), cells[THREAD].number);
        tsm_db_emit_launch(r->reading, (tsm_span){.start = time, .end = time, .launch = span.launch, .track = thread});
    }
    emit_on_queue(r, cells, span, TSM_KIND_KERNEL, "KERN");
}

#define HOST(table, kind, wanted_for, taker) \
    { \
        .name = (table), .times = "BeginNs EndNs -", .columns = COLUMNS, .args = "$args", .kinds = TSM_KINDS(kind), \
        .needs = (wanted_for), .take = (taker) \
    }
#define WORK(table, taker) \
    { \
        .name = (table), .times = "BeginNs EndNs -", .columns = COLUMNS " dev-id queue-id", .args = "stream-id", \
        .kinds = TSM_DB_DEVICE_KINDS, .needs = TSM_DB_WORK, .take = (taker) \
    }

static const tsm_db_events tables[] = {
    HOST("rocTX", TSM_KIND_MARKER, 0, take_range),
    HOST("HIP", TSM_KIND_API, TSM_DB_CALLS, take_hip_call),
    HOST("HSA", TSM_KIND_API, TSM_DB_CALLS, take_hsa_call),
    WORK("OPS", take_op),
    WORK("COPY", take_copy),
};

static const char *kernel_table(tsm_db *db)
{
    return tsm_db_has_table(db, "KERN") ? "KERN" : "A";
}

static void read_kernel_table(rocprof *r)
{
    tsm_db *db = r->reading->db;
    tsm_db_events table = {.name = kernel_table(db),
                           .times = "BeginNs EndNs DispatchNs",
                           .columns = COLUMNS " gpu-id queue-id",
                           .args = "grd wgr lds scr vgpr|arch_vgpr sgpr",
                           .kinds = TSM_DB_DEVICE_KINDS,
                           .needs = TSM_DB_CALLS,
                           .adjust = cover_dispatch,
                           .take = take_dispatch};
    if (!tsm_db_has_rows(db, table.name))
        return;
    if (tsm_db_has_rows(db, "OPS"))
        tsm_problems_say(&db->trace->problems, TSM_REMARK, "the kernels are in both OPS and %s; those of OPS are used",
                         table.name);
    else if (!tsm_db_has_column(db, table.name, "BeginNs") && db->status == TSM_OK)
        db->status = tsm_fail(&db->error, TSM_NOT_APPLICABLE,
                              "its kernels have no times; run rocprof again with --timestamp on");
    else
        tsm_db_read_events(r->reading, &table, r);
}

static void note_processes(rocprof *r, const char *table, tsm_str column)
{
    tsm_db_rows rows;
    tsm_db_select(r->reading->db, table, column, &rows);
    while (rows.present != 0 && !r->ambiguous && tsm_db_next(&rows)) {
        r->ambiguous = r->only_process != TSM_DB_NONE && r->only_process != rows.cells[0].number;
        r->only_process = r->ambiguous ? TSM_DB_NONE : rows.cells[0].number;
    }
    tsm_db_end(&rows);
}

static void find_processes(rocprof *r)
{
    tsm_db *db = r->reading->db;
    const char *host = tsm_db_has_table(db, "HIP") ? "HIP" : tsm_db_has_table(db, "HSA") ? "HSA" : "rocTX";
    r->calls_name_process = !tsm_db_has_table(db, host) || tsm_db_has_column(db, host, "__section") ||
                            tsm_db_has_column(db, host, "proc-id");
    if (r->calls_name_process)
        return;
    note_processes(r, "OPS", TSM_STR("proc-id"));
    note_processes(r, "COPY", TSM_STR("proc-id"));
    note_processes(r, kernel_table(db), TSM_STR("pid"));
    if (r->ambiguous && tsm_emitter_needs(r->reading->emitter, TSM_DB_CALLS))
        tsm_problems_say(&db->trace->problems, TSM_REPAIRED,
                         "its calls do not say which of several processes made them, so no work is linked to a call");
}

static void read_rocprof(tsm_db_reading *reading)
{
    /* The copies of an HSA trace name no device. */
    rocprof r = {.reading = reading,
                 .only_process = TSM_DB_NONE,
                 .copier = tsm_db_has_column(reading->db, "COPY", "dev-id") ? BY_HIP : BY_HSA};
    snprintf(reading->trace->description, sizeof reading->trace->description, "rocprof v1 database");
    find_processes(&r);
    for (size_t i = 0; i < TSM_COUNT(tables); i++)
        tsm_db_read_events(reading, &tables[i], &r);
    read_kernel_table(&r);
}

/* Its tables have names that anyone might use. */
static bool is_rocprof(tsm_db *db)
{
    bool found = tsm_db_has_column(db, kernel_table(db), "KernelName");
    for (size_t i = 0; i < TSM_COUNT(tables) && !found; i++)
        found = tsm_db_has_column(db, tables[i].name, "BeginNs");
    return found;
}

const tsm_db_format tsm_rocprof_format = {is_rocprof, read_rocprof};
