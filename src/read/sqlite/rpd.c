/* rpd.c: the database of rocmProfileData's tracer, schema 2 and 3. */
#include "read/classify.h"
#include "read/sqlite/formats.h"

#include "base/number.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    tsm_db_reading *reading;
    tsm_db_lookup strings, call_texts, kernel_calls, copy_calls;
    tsm_db_index call_of_op;
    tsm_map call_sites, op_sites;
} rpd;

/* Among the sites of calls: a marker, which is named by its arguments. */
#define MARKER_SITE UINT32_MAX

static const tsm_problem_type bad_reading = {TSM_LOST, "monitor reading is not a number",
                                             "monitor readings are not numbers"};

/* Copied to the trace, because the next search ends the life of the last one's text. */
static tsm_str lasting_string(rpd *r, int64_t id)
{
    tsm_str text = tsm_db_find_text(&r->strings, id);
    return text.data ? tsm_trace_text(r->reading->trace, tsm_trace_string(r->reading->trace, text)) : TSM_STR("");
}

/* Schema 3 also holds what libraries and the tracer itself report, each under a domain of its own. */
static tsm_kind kind_in_domain(tsm_str domain)
{
    bool is_api =
        domain.size == 0 || tsm_str_is(domain, "hip") || tsm_str_is(domain, "hsa") || tsm_str_is(domain, "cuda");
    return is_api ? TSM_KIND_API : TSM_KIND_HOST;
}

static uint32_t call_site(rpd *r, int64_t name_id, int64_t domain_id)
{
    uint32_t site = tsm_db_cached(&r->call_sites, name_id, domain_id);
    if (TSM_LIKELY(site != 0))
        return site;
    tsm_str domain = lasting_string(r, domain_id), name = tsm_db_find_text(&r->strings, name_id);
    site = tsm_str_is(name, "UserMarker") ? MARKER_SITE : tsm_db_site(r->reading, kind_in_domain(domain), name, domain);
    return tsm_db_cache(r->reading, &r->call_sites, name_id, domain_id, site);
}

static void add_launch_args(rpd *r, int64_t call)
{
    if (tsm_db_find(&r->kernel_calls, call))
        tsm_db_add_args(r->reading, &r->kernel_calls.rows, 0);
    else if (tsm_db_find(&r->copy_calls, call))
        tsm_db_add_args(r->reading, &r->copy_calls.rows, 0);
}

enum { CALL_PID = 2, CALL_TID, CALL_NAME, CALL_ARGS, CALL_DOMAIN, CALL_ID };

static void take_call(void *context, const tsm_db_cell *cells, tsm_span span)
{
    rpd *r = context;
    span.track = tsm_db_thread(r->reading, 0, cells[CALL_PID].number, cells[CALL_TID].number);
    span.site = call_site(r, cells[CALL_NAME].number, cells[CALL_DOMAIN].number);
    if (span.site == MARKER_SITE) {
        tsm_kind kind = span.start == span.end ? TSM_KIND_INSTANT : TSM_KIND_MARKER;
        span.site = tsm_db_site_by_id(r->reading, kind, &r->call_texts, cells[CALL_ARGS].number, "UserMarker");
    } else {
        span.launch = tsm_db_launch_id(r->reading, 0, 0, cells[CALL_ID].number);
        if (tsm_db_wants_details(r->reading)) {
            tsm_str text = tsm_db_find_text(&r->call_texts, cells[CALL_ARGS].number);
            tsm_db_set_text(r->reading, text);
            tsm_db_add_text_arg(r->reading, TSM_STR("args"), text);
            add_launch_args(r, cells[CALL_ID].number);
        }
    }
    tsm_db_emit(r->reading, span);
}

static uint32_t op_site(rpd *r, int64_t description_id, int64_t type_id)
{
    uint32_t site = tsm_db_cached(&r->op_sites, description_id, type_id);
    if (TSM_LIKELY(site != 0))
        return site;
    tsm_str type = lasting_string(r, type_id), name = tsm_db_find_text(&r->strings, description_id);
    if (name.size == 0 && (name.data || description_id == TSM_DB_NONE))
        name = type.size > 0 ? type : name;
    site = tsm_db_site(r->reading, tsm_kind_of_operation(type), name, type);
    return tsm_db_cache(r->reading, &r->op_sites, description_id, type_id, site);
}

enum { OP_GPU = 2, OP_QUEUE, OP_DESCRIPTION, OP_TYPE, OP_ID };

static void take_op(void *context, const tsm_db_cell *cells, tsm_span span)
{
    rpd *r = context;
    span.track = tsm_db_queue(r->reading, 0, cells[OP_GPU].number, cells[OP_QUEUE].number);
    span.site = op_site(r, cells[OP_DESCRIPTION].number, cells[OP_TYPE].number);
    if (r->call_of_op.pairs.count > 0) {
        int64_t call = tsm_db_index_get(&r->call_of_op, cells[OP_ID].number);
        span.launch = tsm_db_launch_id(r->reading, 0, 0, call);
        if (tsm_db_wants_details(r->reading))
            add_launch_args(r, call);
    }
    tsm_db_emit(r->reading, span);
}

enum { MONITOR_TYPE = 2, MONITOR_DEVICE, MONITOR_NAME, MONITOR_VALUE };

/* The monitor numbers its devices in its own way, so its tracks are not those of the operations. */
static void take_reading(void *context, const tsm_db_cell *cells, tsm_span span)
{
    tsm_db_reading *reading = ((rpd *)context)->reading;
    tsm_sample sample = {.time = span.start};
    if (!tsm_parse_real(tsm_str_trim(cells[MONITOR_VALUE].text), &sample.value) || !isfinite(sample.value)) {
        tsm_db_lose(reading, &bad_reading);
        return;
    }
    uint32_t group = tsm_trace_track(reading->trace, 0, TSM_TRACK_OTHER, cells[MONITOR_TYPE].text);
    sample.track = tsm_trace_track(reading->trace, group, TSM_TRACK_OTHER, cells[MONITOR_DEVICE].text);
    sample.site = tsm_db_site_by_text(reading, TSM_KIND_INSTANT, cells[MONITOR_NAME].text, "monitor");
    tsm_emit_sample(reading->emitter, sample);
}

static const tsm_db_events calls = {.name = "rocpd_api",
                                    .times = "start end",
                                    .columns = "pid tid apiName_id args_id domain_id id",
                                    .kinds = TSM_KINDS(TSM_KIND_API) | TSM_KINDS(TSM_KIND_HOST) |
                                             TSM_KINDS(TSM_KIND_MARKER) | TSM_KINDS(TSM_KIND_INSTANT),
                                    .needs = TSM_DB_CALLS,
                                    .take = take_call};
static const tsm_db_events ops = {.name = "rocpd_op",
                                  .times = "start end",
                                  .columns = "gpuId queueId description_id opType_id id",
                                  .kinds = TSM_DB_DEVICE_KINDS,
                                  .needs = TSM_DB_WORK,
                                  .take = take_op};
static const tsm_db_events monitor = {.name = "rocpd_monitor",
                                      .times = "start start",
                                      .columns = "$deviceType $deviceId $monitorType $value",
                                      .needs = TSM_NEED_SAMPLES,
                                      .take = take_reading};

/* The two tables of strings share their ids, so the wrong one would give names that only look right. */
static const char *describe(tsm_db_reading *reading)
{
    char text[32];
    int64_t version;
    tsm_db_read_version(reading->db, "rocpd_metadata", "$tag $value", "schema_version", text);
    if (!tsm_parse_int(tsm_str_of(text), &version))
        version = tsm_db_has_table(reading->db, "rocpd_ustring") ? 3 : 2;
    snprintf(reading->trace->description, sizeof reading->trace->description, "rpd database, schema %lld",
             (long long)version);
    if (version > 3)
        tsm_problems_say(&reading->trace->problems, TSM_REPAIRED, "rpd schema %s is unknown, and is read as 3", text);
    return version >= 3 ? "rocpd_ustring" : "rocpd_string";
}

static void read_rpd(tsm_db_reading *reading)
{
    tsm_db *db = reading->db;
    rpd r = {.reading = reading};
    tsm_db_lookup_open(db, "rocpd_string", "id", "$string", &r.strings);
    tsm_db_lookup_open(db, describe(reading), "id", "$string", &r.call_texts);
    tsm_db_lookup_open(db, "rocpd_kernelapi", "api_ptr_id", "gridX gridY gridZ workgroupX workgroupY workgroupZ",
                       &r.kernel_calls);
    tsm_db_lookup_open(db, "rocpd_copyapi", "api_ptr_id", "bytes|size", &r.copy_calls);
    if (tsm_emitter_needs(reading->emitter, TSM_DB_CALLS) || tsm_db_wants_details(reading))
        tsm_db_index_load(db, "rocpd_api_ops", TSM_STR("op_id api_id"), &r.call_of_op);
    tsm_db_read_events(reading, &calls, &r);
    tsm_db_read_events(reading, &ops, &r);
    tsm_db_read_events(reading, &monitor, &r);
    tsm_db_lookup_close(&r.strings);
    tsm_db_lookup_close(&r.call_texts);
    tsm_db_lookup_close(&r.kernel_calls);
    tsm_db_lookup_close(&r.copy_calls);
    tsm_db_index_free(&r.call_of_op);
    tsm_map_free(&r.call_sites);
    tsm_map_free(&r.op_sites);
}

static bool is_rpd(tsm_db *db)
{
    return tsm_db_has_table(db, "rocpd_op") || tsm_db_has_table(db, "rocpd_api");
}

const tsm_db_format tsm_rpd_format = {is_rpd, read_rpd};
