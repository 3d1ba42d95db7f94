/* export.c: reads back what `convert -o X.sqlite` wrote. Names come from `sites` and `tracks`; the copies of them in
 * the larger tables are for people. */
#include "read/sqlite/export.h"

#include "model/export_format.h"
#include "read/json/parse.h"

#include <math.h>

static const tsm_problem_type bad_event = {TSM_LOST, "row of the export has no valid time, value, track or site",
                                           "rows of the export have no valid time, value, track or site"};
static const tsm_problem_type stray_arg = {TSM_LOST, "argument in the export is not valid, or is out of order",
                                           "arguments in the export are not valid, or are out of order"};

/* Every table of events begins so. */
enum { START, TRACK, SITE, DURATION, OWN };
#define SPAN_COLUMNS "start_ns track_id site_id duration_ns"

static bool find_id(const tsm_map *ids, tsm_db_cell cell, uint32_t *id)
{
    uint64_t found = tsm_map_get(ids, (uint64_t)cell.number, 0);
    *id = (uint32_t)found;
    return found != TSM_ABSENT;
}

static bool add_time(int64_t from, tsm_db_cell cell, int64_t *time)
{
    return cell.number != TSM_DB_NONE && !__builtin_add_overflow(from, cell.number, time) && tsm_db_is_time(*time);
}

static bool decode_place(const tsm_db_reading *r, const tsm_db_cell *cells, tsm_span *span)
{
    return add_time(r->trace->origin, cells[START], &span->start) &&
           find_id(&r->source->track_ids, cells[TRACK], &span->track) &&
           (cells[SITE].number == TSM_DB_NONE || find_id(&r->source->site_ids, cells[SITE], &span->site));
}

/* Counts the row as lost if it gives false. */
static bool decode_span(tsm_db_reading *r, const tsm_db_cell *cells, tsm_span *span)
{
    *span = (tsm_span){.end = TSM_UNFINISHED};
    if (r->row->odd == 0 && decode_place(r, cells, span) &&
        (cells[DURATION].number == TSM_DB_NONE ||
         (cells[DURATION].number >= 0 && add_time(span->start, cells[DURATION], &span->end)))) {
        tsm_trace_cover(r->trace, span->start, TSM_MAX(span->start, span->end));
        return true;
    }
    tsm_db_lose(r, &bad_event);
    return false;
}

static uint64_t launch_of(tsm_db_cell cell)
{
    return cell.number == TSM_DB_NONE ? 0 : (uint64_t)cell.number;
}

/* A cell gives only integers and text, and SQLite's text of a real drops digits. */
static double real_at(const tsm_db_rows *rows, int column)
{
    return rows->cells[column].number != TSM_DB_NONE ? (double)rows->cells[column].number
           : sqlite3_column_type(rows->statement, column + 1) == SQLITE_FLOAT
               ? sqlite3_column_double(rows->statement, column + 1)
               : NAN;
}

/* Writers pass JSON on as it is, so what is not valid must not be called that. */
static bool is_json(tsm_db_reading *r, tsm_str text)
{
    r->scratch.size = 0;
    tsm_buf_add(&r->scratch, text);
    tsm_buf_add_char(&r->scratch, ']');
    if (!tsm_json_pad(&r->scratch)) {
        r->trace->failed = true;
        return false;
    }
    tsm_json json = {.end = r->scratch.data + r->scratch.size, .scan = tsm_json_best_scanner(), .final = true};
    tsm_json_value value;
    return tsm_json_read_item(&json, r->scratch.data, ']', &value) == json.end - 1 && json.repairs == 0 &&
           (value.type == TSM_JSON_NUMBER || value.type == TSM_JSON_ARRAY || value.type == TSM_JSON_OBJECT);
}

static bool add_arg(tsm_db_reading *r, const tsm_db_rows *rows)
{
    enum { SPAN, KEY, TYPE, NUMBER, TEXT };
    const tsm_db_cell *cells = rows->cells;
    unsigned type = tsm_export_find_word(tsm_arg_type_words, cells[TYPE].text);
    if (!tsm_arg_type_words[type])
        return false;
    tsm_arg arg = {.key = tsm_db_keep_text(r, cells[KEY].text), .type = (tsm_arg_type)type};
    if (type == TSM_ARG_TEXT || type == TSM_ARG_JSON)
        arg.text = tsm_db_keep_text(r, cells[TEXT].text);
    else if (type == TSM_ARG_REAL)
        arg.real = real_at(rows, NUMBER);
    else if (sqlite3_column_type(rows->statement, NUMBER + 1) != SQLITE_NULL && rows->odd == 0)
        arg.integer = cells[NUMBER].number;
    else
        return false;
    if (type == TSM_ARG_JSON && !is_json(r, arg.text))
        arg.type = TSM_ARG_TEXT;
    r->trace->failed |= !tsm_vec_push(&r->args, arg);
    return true;
}

/* Both tables are in the order of the spans. Arguments whose span has been deleted go with it. */
static void gather_args(tsm_db_reading *r, int64_t span)
{
    tsm_db_rows *rows = r->export_args;
    r->args.count = 0;
    tsm_arena_clear(&r->arg_texts);
    while (rows && rows->on_row && rows->cells[0].number <= span) {
        int64_t owner = rows->cells[0].number;
        bool sound = owner < span || add_arg(r, rows);
        if (tsm_db_next(rows) && rows->cells[0].number < owner)
            sound = false;
        tsm_problems_count(&r->trace->problems, &stray_arg, !sound, (tsm_place){"args row", (uint64_t)rows->row});
    }
}

static void take_span(tsm_db_reading *r, const tsm_db_cell *cells)
{
    enum { LAUNCH = OWN, TEXT };
    tsm_span span;
    if (!decode_span(r, cells, &span))
        return;
    span.launch = launch_of(cells[LAUNCH]);
    gather_args(r, r->row->row);
    if (tsm_db_wants_details(r))
        tsm_emit_detailed_span(r->emitter, span, (tsm_detail){cells[TEXT].text, r->args.items, r->args.count});
    else
        tsm_emit_span(r->emitter, span);
}

/* States come in any order, but those that do not overlap fit between the first start and the last end. */
static bool has_room_for(tsm_db_extent *extent, tsm_span span)
{
    bool is_first = extent->total == 0;
    int64_t first = is_first ? span.start : TSM_MIN(extent->first, span.start);
    int64_t last = is_first ? span.end : TSM_MAX(extent->last, span.end);
    if (span.end - span.start > last - first - extent->total)
        return false;
    *extent = (tsm_db_extent){first, last, extent->total + (span.end - span.start)};
    return true;
}

static void take_activity(tsm_db_reading *r, const tsm_db_cell *cells)
{
    static const tsm_problem_type impossible = {TSM_LOST, "worker's state in the export has no end, or overlaps others",
                                                "workers' states in the export have no end, or overlap others"};
    tsm_span span;
    if (!decode_span(r, cells, &span))
        return;
    if (!tsm_vec_extend(&r->extents, (size_t)span.track + 1))
        r->trace->failed = true;
    else if (tsm_span_is_finished(&span) && has_room_for(&r->extents.items[span.track], span))
        tsm_emit_span(r->emitter, span);
    else
        tsm_db_lose(r, &impossible);
}

static void take_launch(tsm_db_reading *r, const tsm_db_cell *cells)
{
    tsm_span call;
    if (decode_span(r, cells, &call) && (call.launch = launch_of(cells[OWN])) != 0)
        tsm_emit_launch(r->emitter, call);
}

static void take_link(tsm_db_reading *r, const tsm_db_cell *cells)
{
    enum { TO_TRACK = OWN, KEY };
    tsm_span from = {0}, to = {0};
    if (decode_place(r, cells, &from) && add_time(from.start, cells[DURATION], &to.start) &&
        find_id(&r->source->track_ids, cells[TO_TRACK], &to.track))
        tsm_emit_link(r->emitter, (tsm_link){from.start, to.start, from.track, to.track, from.site, cells[KEY].text});
    else
        tsm_db_lose(r, &bad_event);
}

static void take_sample(tsm_db_reading *r, const tsm_db_cell *cells)
{
    enum { VALUE = SITE + 1 };
    tsm_span at = {0};
    double value = real_at(r->row, VALUE);
    if (decode_place(r, cells, &at) && isfinite(value))
        tsm_emit_sample(r->emitter, (tsm_sample){at.start, value, at.site, at.track});
    else
        tsm_db_lose(r, &bad_event);
}

static void read_spans(tsm_db_reading *r)
{
    tsm_db_rows args = {0};
    if (tsm_emitter_needs(r->emitter, TSM_NEED_ARGS) &&
        tsm_export_select(r->db, "args", "span_id $key $type value $value", &args) && tsm_db_next(&args))
        r->export_args = &args;
    tsm_export_scan_table(r, "spans",
                          tsm_emitter_needs(r->emitter, TSM_NEED_TEXT) ? SPAN_COLUMNS " launch_id $text"
                                                                       : SPAN_COLUMNS " launch_id",
                          take_span);
    r->export_args = NULL;
    tsm_db_end(&args);
}

static bool matches(tsm_db *db)
{
    return tsm_db_header_number(db, "PRAGMA application_id") == TSM_EXPORT_APPLICATION_ID;
}

static void read_export(tsm_db_reading *r)
{
    if (r->trace->origins.count == 0 && !tsm_export_describe(r))
        return;
    if (tsm_emitter_needs(r->emitter, TSM_NEED_ACTIVITY) && tsm_db_has_rows(r->db, "activity"))
        tsm_export_scan_table(r, "activity", SPAN_COLUMNS, take_activity);
    else if (r->emitter->sink.kinds != 0 || !r->source->covered)
        read_spans(r);
    if (tsm_emitter_needs(r->emitter, TSM_NEED_LAUNCHES))
        tsm_export_scan_table(r, "launches", SPAN_COLUMNS " launch_id", take_launch);
    if (tsm_emitter_needs(r->emitter, TSM_NEED_LINKS))
        tsm_export_scan_table(r, "links", "start_ns from_track_id site_id duration_ns to_track_id $key", take_link);
    if (tsm_emitter_needs(r->emitter, TSM_NEED_SAMPLES))
        tsm_export_read_table(r, "counters", "time_ns track_id site_id value", take_sample);
}

const tsm_db_format tsm_export_format = {matches, read_export};
