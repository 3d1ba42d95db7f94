/* rocpd.c: rocprofv3's database. Each process wrote a set of tables whose names end in its guid, and ids mean
 * something only within that set. A merged file has several sets, or one whose rows carry several guids. */
#include "read/sqlite/formats.h"

#include "base/number.h"
#include "read/json/text.h"
#include "read/sqlite/guids.h"

#include <stdio.h>

#define PROCESS_TABLE "rocpd_info_process"

/* What lasts through the whole file. */
typedef struct {
    tsm_db_reading *reading;
    int64_t sets;
    tsm_map nodes;     /* Every machine's id. */
    tsm_map processes; /* By machine and pid: the set that had it first. */
    tsm_buf json, message;
} merger;

typedef struct {
    merger *whole;
    tsm_db_reading *reading;
    tsm_db_lookup strings, symbols, events, extdata, args, agents, processes, threads, tracks;
    tsm_map region_sites, kernel_sites, thread_tracks, queue_tracks;
} rocpd;

#define MARKER_SITE UINT32_MAX

/* Machines number their devices and processes alike, so where there are several, each gets a track above them. */
static uint32_t node_track(rocpd *r, int64_t node)
{
    char digits[TSM_NUMBER_ROOM];
    if (r->whole->nodes.count < 2 || node == TSM_DB_NONE)
        return 0;
    return tsm_trace_track(r->reading->trace, 0, TSM_TRACK_OTHER,
                           (tsm_str){digits, tsm_print_int(digits, node) - digits});
}

/* Containers on one machine reuse pids, and their threads must not be taken for one. */
static uint32_t process_parent(rocpd *r, int64_t node, int64_t pid)
{
    merger *whole = r->whole;
    uint64_t owner = tsm_map_get(&whole->processes, (uint64_t)node, (uint64_t)pid);
    if (owner == TSM_ABSENT)
        r->reading->trace->failed |= !tsm_map_put(&whole->processes, (uint64_t)node, (uint64_t)pid, whole->sets);
    if (owner == TSM_ABSENT || owner == (uint64_t)whole->sets)
        return node_track(r, node);
    char id[32];
    snprintf(id, sizeof id, "part %lld", (long long)whole->sets);
    return tsm_trace_track(r->reading->trace, node_track(r, node), TSM_TRACK_OTHER, tsm_str_of(id));
}

/* Both ids are rows of the info tables. rocprofv3 numbers those rows as the system does, which serves if they are gone.
 */
static uint32_t thread_of(rocpd *r, int64_t process_row, int64_t thread_row)
{
    uint32_t track = tsm_db_cached(&r->thread_tracks, process_row, thread_row);
    if (TSM_LIKELY(track != 0))
        return track;
    const tsm_db_cell *process = tsm_db_find(&r->processes, process_row),
                      *thread = tsm_db_find(&r->threads, thread_row);
    int64_t pid = process ? process[0].number : process_row, tid = thread ? thread[0].number : thread_row;
    if (thread)
        tsm_db_name_host(r->reading, pid, tid, thread[1].text);
    track = tsm_db_thread(r->reading, process_parent(r, process ? process[1].number : TSM_DB_NONE, pid), pid, tid);
    return tsm_db_cache(r->reading, &r->thread_tracks, process_row, thread_row, track);
}

enum { AGENT_TYPE, AGENT_INDEX, AGENT_NODE };

static uint32_t queue_of(rocpd *r, int64_t agent_row, int64_t queue)
{
    uint32_t track = tsm_db_cached(&r->queue_tracks, agent_row, queue);
    if (TSM_LIKELY(track != 0))
        return track;
    const tsm_db_cell *agent = tsm_db_find(&r->agents, agent_row);
    track = agent ? tsm_db_queue(r->reading, node_track(r, agent[AGENT_NODE].number), agent[AGENT_INDEX].number, queue)
                  : tsm_db_queue(r->reading, 0, agent_row, queue);
    return tsm_db_cache(r->reading, &r->queue_tracks, agent_row, queue, track);
}

enum { EVENT_CATEGORY, EVENT_STACK };

/* A call and its work have events with the same stack id. */
static uint64_t launch_of(rocpd *r, int64_t process, int64_t event_row)
{
    const tsm_db_cell *event =
        tsm_emitter_needs(r->reading->emitter, TSM_DB_CALLS) ? tsm_db_find(&r->events, event_row) : NULL;
    if (!event || event[EVENT_STACK].number == 0)
        return 0;
    return tsm_db_launch_id(r->reading, r->whole->sets, process, event[EVENT_STACK].number);
}

/* The text of a marker, whose row may be named only after the call that made it. Its `data` is NULL if it has none. */
static tsm_str message_of(rocpd *r, int64_t event_row)
{
    tsm_buf *window = &r->whole->json;
    tsm_str extdata = tsm_db_find_text(&r->extdata, event_row);
    if (!extdata.data || !tsm_str_starts(extdata = tsm_str_trim(extdata), "{"))
        return (tsm_str){NULL, 0};
    window->size = 0;
    tsm_buf_add(window, extdata);
    tsm_json_value message = {.type = TSM_JSON_MISSING};
    if (tsm_json_pad(window) && !window->failed) {
        tsm_json json = {.end = window->data + window->size, .scan = tsm_json_best_scanner(), .final = true};
        tsm_json_pick(&json, (tsm_json_value){tsm_buf_str(window), TSM_JSON_OBJECT}, &TSM_STR("message"), 1, &message);
    }
    tsm_str text = message.type == TSM_JSON_MISSING ? (tsm_str){NULL, 0} : tsm_json_text(message, &r->whole->message);
    r->reading->trace->failed |= window->failed || r->whole->message.failed;
    return text;
}

static uint32_t marker_site(rocpd *r, tsm_kind kind, int64_t event_row, int64_t name_id)
{
    tsm_str message = message_of(r, event_row);
    return message.data ? tsm_db_site_by_text(r->reading, kind, message, "marker")
                        : tsm_db_site_by_id(r->reading, kind, &r->strings, name_id, "marker");
}

/* rocprofiler-systems writes the same tables, with categories such as "rocm_marker_api" and "host". */
static tsm_kind kind_of_category(tsm_str category)
{
    if (tsm_str_starts(category, "MARKER_CORE") || tsm_str_is(category, "rocm_marker_api"))
        return TSM_KIND_MARKER;
    return category.size == 0 || tsm_str_contains_any_case(category, TSM_STR("_api")) ? TSM_KIND_API : TSM_KIND_HOST;
}

static uint32_t region_site(rocpd *r, int64_t name_id, int64_t category_id)
{
    tsm_trace *trace = r->reading->trace;
    uint32_t site = tsm_db_cached(&r->region_sites, name_id, category_id);
    if (TSM_LIKELY(site != 0))
        return site;
    tsm_str category = tsm_db_find_text(&r->strings, category_id);
    category = category.data ? tsm_trace_text(trace, tsm_trace_string(trace, category)) : TSM_STR("");
    tsm_kind kind = kind_of_category(category);
    site = kind == TSM_KIND_MARKER ? MARKER_SITE
                                   : tsm_db_site(r->reading, kind, tsm_db_find_text(&r->strings, name_id), category);
    return tsm_db_cache(r->reading, &r->region_sites, name_id, category_id, site);
}

static void add_call_args(rocpd *r, int64_t event_row)
{
    const tsm_db_cell *arg = tsm_db_find(&r->args, event_row);
    while (arg && arg[0].number == event_row) {
        tsm_db_add_text_arg(r->reading, arg[1].text, arg[2].text);
        arg = tsm_db_next(&r->args.rows) ? arg : NULL;
    }
}

enum { REGION_PROCESS = 2, REGION_THREAD, REGION_NAME, REGION_EVENT };

static void take_region(void *context, const tsm_db_cell *cells, tsm_span span)
{
    rocpd *r = context;
    int64_t event_row = cells[REGION_EVENT].number;
    const tsm_db_cell *event = tsm_db_find(&r->events, event_row);
    span.track = thread_of(r, cells[REGION_PROCESS].number, cells[REGION_THREAD].number);
    if (event || event_row == TSM_DB_NONE)
        span.site = region_site(r, cells[REGION_NAME].number, event ? event[EVENT_CATEGORY].number : TSM_DB_NONE);
    if (span.site == MARKER_SITE) {
        tsm_kind kind = span.start == span.end ? TSM_KIND_INSTANT : TSM_KIND_MARKER;
        span.site = marker_site(r, kind, event_row, cells[REGION_NAME].number);
    } else if (tsm_db_wants_details(r->reading)) {
        add_call_args(r, event_row);
    }
    /* Where calls were not traced, a kernel has the stack id of the range around it, which is not its launch. */
    if (r->reading->trace->sites.items[span.site].kind == TSM_KIND_API)
        span.launch = launch_of(r, cells[REGION_PROCESS].number, event_row);
    tsm_db_emit(r->reading, span);
}

enum { SAMPLE_TRACK = 2, SAMPLE_EVENT };
enum { TRACK_PROCESS, TRACK_THREAD, TRACK_NAME };

static void take_sample(void *context, const tsm_db_cell *cells, tsm_span span)
{
    rocpd *r = context;
    const tsm_db_cell *track = tsm_db_find(&r->tracks, cells[SAMPLE_TRACK].number);
    span.track = track ? thread_of(r, track[TRACK_PROCESS].number, track[TRACK_THREAD].number) : 0;
    span.site =
        marker_site(r, TSM_KIND_INSTANT, cells[SAMPLE_EVENT].number, track ? track[TRACK_NAME].number : TSM_DB_NONE);
    tsm_db_emit(r->reading, span);
}

enum { OP_NAME = 2, OP_QUEUE, OP_AGENT, OP_SOURCE_AGENT, OP_PROCESS, OP_EVENT };

static void emit_op(rocpd *r, const tsm_db_cell *cells, tsm_span span, int64_t agent_row)
{
    span.track = queue_of(r, agent_row, cells[OP_QUEUE].number);
    span.launch = launch_of(r, cells[OP_PROCESS].number, cells[OP_EVENT].number);
    tsm_db_emit(r->reading, span);
}

static void take_kernel(void *context, const tsm_db_cell *cells, tsm_span span)
{
    rocpd *r = context;
    int64_t id = cells[OP_NAME].number;
    if (!(span.site = tsm_db_cached(&r->kernel_sites, id, 0))) {
        const tsm_db_cell *names = tsm_db_find(&r->symbols, id);
        tsm_str name = names ? names[names[0].text.size == 0].text : (tsm_str){NULL, 0};
        span.site = tsm_db_site(r->reading, TSM_KIND_KERNEL, name, TSM_STR("kernel"));
        tsm_db_cache(r->reading, &r->kernel_sites, id, 0, span.site);
    }
    emit_op(r, cells, span, cells[OP_AGENT].number);
}

/* A copy belongs to its destination, unless that is the host. */
static void take_copy(void *context, const tsm_db_cell *cells, tsm_span span)
{
    rocpd *r = context;
    const tsm_db_cell *destination = tsm_db_find(&r->agents, cells[OP_AGENT].number);
    bool to_device = destination && !tsm_str_is(destination[AGENT_TYPE].text, "CPU");
    span.site = tsm_db_site_by_id(r->reading, TSM_KIND_COPY, &r->strings, cells[OP_NAME].number, "memory");
    emit_op(r, cells, span, cells[to_device ? OP_AGENT : OP_SOURCE_AGENT].number);
}

static const tsm_db_events tables[] = {
    {.name = "rocpd_region",
     .times = "start end",
     .columns = "pid tid name_id event_id",
     .kinds =
         TSM_KINDS(TSM_KIND_API) | TSM_KINDS(TSM_KIND_HOST) | TSM_KINDS(TSM_KIND_MARKER) | TSM_KINDS(TSM_KIND_INSTANT),
     .needs = TSM_DB_CALLS,
     .take = take_region},
    {.name = "rocpd_sample",
     .times = "timestamp timestamp",
     .columns = "track_id event_id",
     .kinds = TSM_KINDS(TSM_KIND_INSTANT),
     .take = take_sample},
    {.name = "rocpd_kernel_dispatch",
     .times = "start end",
     .columns = "kernel_id queue_id agent_id -",
     .launch = "pid event_id",
     .args = "grid_size_x grid_size_y grid_size_z workgroup_size_x workgroup_size_y workgroup_size_z stream_id",
     .kinds = TSM_KINDS(TSM_KIND_KERNEL) | TSM_KINDS(TSM_KIND_DEVICE),
     .needs = TSM_DB_WORK,
     .take = take_kernel},
    {.name = "rocpd_memory_copy",
     .times = "start end",
     .columns = "name_id queue_id dst_agent_id src_agent_id",
     .launch = "pid event_id",
     .args = "bytes|size stream_id",
     .kinds = TSM_KINDS(TSM_KIND_COPY) | TSM_KINDS(TSM_KIND_DEVICE),
     .needs = TSM_DB_WORK,
     .take = take_copy},
};

static void read_set(merger *whole)
{
    rocpd r = {.whole = whole, .reading = whole->reading};
    /* The table of processes also holds their environments, which are never selected. */
    const struct {
        tsm_db_lookup *lookup;
        const char *table, *key, *columns;
    } lookups[] = {
        {&r.strings, "rocpd_string", "id", "$string"},
        {&r.symbols, "rocpd_info_kernel_symbol", "id", "$display_name $kernel_name"},
        {&r.events, "rocpd_event", "id", "category_id stack_id"},
        {&r.extdata, "rocpd_event", "id", "$extdata"},
        {&r.args, "rocpd_arg", "event_id", "event_id $name $value"},
        {&r.agents, "rocpd_info_agent", "id", "$type absolute_index nid"},
        {&r.processes, PROCESS_TABLE, "id", "pid nid"},
        {&r.threads, "rocpd_info_thread", "id", "tid $name"},
        {&r.tracks, "rocpd_track", "id", "pid tid name_id"},
    };
    whole->sets++;
    tsm_map_clear(&r.reading->sites_by_id);
    for (size_t i = 0; i < TSM_COUNT(lookups); i++)
        tsm_db_lookup_open(r.reading->db, lookups[i].table, lookups[i].key, lookups[i].columns, lookups[i].lookup);
    for (size_t i = 0; i < TSM_COUNT(tables); i++) {
        if (r.reading->db->guid.text.size == 0 || tsm_db_has_column(r.reading->db, tables[i].name, "guid"))
            tsm_db_read_events(r.reading, &tables[i], &r);
    }
    for (size_t i = 0; i < TSM_COUNT(lookups); i++)
        tsm_db_lookup_close(lookups[i].lookup);
    tsm_map_free(&r.region_sites);
    tsm_map_free(&r.kernel_sites);
    tsm_map_free(&r.thread_tracks);
    tsm_map_free(&r.queue_tracks);
}

/* Ids that are a table's key cannot repeat, whatever the guids. */
static void read_each_guid(merger *whole)
{
    static const tsm_problem_type no_guid = {TSM_LOST, "row of a merged table has no guid",
                                             "rows of merged tables have no guid"};
    tsm_db *db = whole->reading->db;
    tsm_guids guids = {.db = db};
    uint64_t without = 0;
    bool ids_may_repeat = !tsm_db_is_key(db, "rocpd_string", TSM_STR("id"));
    for (size_t i = 0; i < TSM_COUNT(tables) && ids_may_repeat; i++)
        without += tsm_guids_note(&guids, tables[i].name);
    size_t count = guids.names.texts.count;
    if (count < 2)
        read_set(whole);
    else
        tsm_problems_count(&db->trace->problems, &no_guid, without, TSM_NOWHERE);
    for (uint32_t name = 1; count >= 2 && name <= count && tsm_db_goes_on(whole->reading); name++) {
        tsm_guids_choose(&guids, name);
        read_set(whole);
    }
    tsm_guids_free(&guids);
}

static void note_nodes(merger *whole)
{
    tsm_db_rows rows;
    tsm_db_select(whole->reading->db, PROCESS_TABLE, TSM_STR("nid"), &rows);
    while (tsm_db_next(&rows))
        whole->reading->trace->failed |= !tsm_map_put(&whole->nodes, (uint64_t)rows.cells[0].number, 0, 0);
    tsm_db_end(&rows);
}

/* What follows the name of one of the tables of events in `name`. Its `data` is NULL if it is no such table. */
static tsm_str suffix_of(tsm_str name)
{
    for (size_t i = 0; i < TSM_COUNT(tables); i++) {
        if (tsm_str_starts(name, tables[i].name))
            return tsm_str_skip(name, strlen(tables[i].name));
    }
    return (tsm_str){NULL, 0};
}

static void for_each_suffix(merger *whole, void (*visit)(merger *whole))
{
    tsm_db *db = whole->reading->db;
    tsm_string_pool seen = {0};
    bool seen_empty = false;
    for (size_t i = 0; i < db->tables.texts.count && tsm_db_goes_on(whole->reading); i++) {
        tsm_str suffix = suffix_of(db->tables.texts.items[i]);
        if (!suffix.data || (suffix.size > 0 ? tsm_string_pool_find(&seen, suffix) != TSM_NO_STRING : seen_empty))
            continue;
        seen_empty |= tsm_string_pool_intern(&seen, suffix) == 0;
        db->suffix = suffix;
        visit(whole);
    }
    db->suffix = TSM_STR("");
    db->trace->failed |= seen.failed;
    tsm_string_pool_free(&seen);
}

static void read_rocpd(tsm_db_reading *reading)
{
    merger whole = {.reading = reading};
    snprintf(reading->trace->description, sizeof reading->trace->description, "rocpd database from rocprofv3");
    for_each_suffix(&whole, note_nodes);
    for_each_suffix(&whole, read_each_guid);
    tsm_map_free(&whole.nodes);
    tsm_map_free(&whole.processes);
    tsm_buf_free(&whole.json);
    tsm_buf_free(&whole.message);
}

static bool is_rocpd(tsm_db *db)
{
    for (size_t i = 0; i < db->tables.texts.count; i++) {
        if (suffix_of(db->tables.texts.items[i]).data)
            return true;
    }
    return false;
}

const tsm_db_format tsm_rocpd_format = {is_rocpd, read_rocpd};
