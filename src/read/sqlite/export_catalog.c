/* export_catalog.c: the small tables of an export, which are read once. */
#include "read/sqlite/export.h"

#include "model/export_format.h"
#include "read/sqlite/scan.h"

#include <inttypes.h>
#include <stdio.h>

static const tsm_problem_type bad_description = {TSM_LOST, "row of the export's tracks or sites is not valid",
                                                 "rows of the export's tracks or sites are not valid"};

unsigned tsm_export_find_word(const char *const *words, tsm_str word)
{
    unsigned at = 0;
    while (words[at] && !tsm_str_is(word, words[at]))
        at++;
    return at;
}

static int64_t number_or(tsm_db_cell cell, int64_t otherwise)
{
    return cell.number == TSM_DB_NONE ? otherwise : cell.number;
}

static bool fits_clock(int64_t zero, int64_t time)
{
    return !__builtin_add_overflow(zero, time, &time) && tsm_db_is_time(time);
}

static void take_file(tsm_db_reading *r, const tsm_db_cell *cells)
{
    enum { PATH, FORMAT, RANK, WORLD_SIZE, ZERO, FIRST, LAST, CLOCK, BOOT, CUT_OFF, CLASSES_UNKNOWN };
    tsm_origin file = {.path = tsm_trace_string(r->trace, cells[PATH].text),
                       .format = tsm_trace_string(r->trace, cells[FORMAT].text),
                       .rank = TSM_MAX(number_or(cells[RANK], -1), -1),
                       .world_size = TSM_MAX(number_or(cells[WORLD_SIZE], 0), 0),
                       .zero = number_or(cells[ZERO], 0),
                       .first = number_or(cells[FIRST], 0),
                       .last = number_or(cells[LAST], -1),
                       .base_time = number_or(cells[CLOCK], 0),
                       .boot_offset = number_or(cells[BOOT], 0),
                       .has_boot_offset = cells[BOOT].number != TSM_DB_NONE,
                       .cut_off = cells[CUT_OFF].number > 0,
                       .classes_unknown = cells[CLASSES_UNKNOWN].number > 0};
    if (!tsm_db_is_time(file.zero) || !fits_clock(file.zero, file.first) || !fits_clock(file.zero, file.last))
        r->db->status = tsm_fail(&r->db->error, TSM_CORRUPT,
                                 "row %" PRId64 " of the export's table files has an impossible time", r->row->row);
    r->trace->failed |= !tsm_vec_push(&r->trace->origins, file);
}

static void take_problem(tsm_db_reading *r, const tsm_db_cell *cells)
{
    enum { PATH, SEVERITY, TEXT };
    unsigned severity = tsm_export_find_word(tsm_severity_words, cells[SEVERITY].text);
    r->scratch.size = 0;
    if (r->trace->origins.count > 1)
        tsm_buf_printf(&r->scratch, "%s: ", cells[PATH].text.data);
    tsm_buf_add(&r->scratch, cells[TEXT].text);
    r->trace->failed |= r->scratch.failed;
    tsm_problems_restore(&r->trace->problems, tsm_severity_words[severity] ? (tsm_severity)severity : TSM_LOST,
                         tsm_buf_str(&r->scratch));
}

static void remember(tsm_db_reading *r, tsm_map *ids, uint32_t id)
{
    r->trace->failed |= !tsm_map_put(ids, (uint64_t)r->row->row, 0, id);
}

/* Device 0 of one rank is not device 0 of another. */
static uint32_t full_id(tsm_db_reading *r, tsm_str id)
{
    tsm_trace *t = r->trace;
    if (t->origins.count == 1 || r->source->roots == 0)
        return 0;
    r->scratch.size = 0;
    tsm_buf_add(&r->scratch, tsm_trace_text(t, t->origins.items[TSM_MIN(r->source->roots, t->origins.count) - 1].path));
    tsm_buf_printf(&r->scratch, ":%s", id.data);
    t->failed |= r->scratch.failed;
    return tsm_trace_string(t, tsm_buf_str(&r->scratch));
}

/* The root of a lone file is the trace's own. Otherwise the row's id keeps it apart from those that look alike. */
static void take_track(tsm_db_reading *r, const tsm_db_cell *cells)
{
    enum { PARENT, TYPE, NAME, ID, GROUP, RANK, NESTS, CHILDREN_FIRST };
    tsm_db_source *source = r->source;
    bool is_root = cells[PARENT].number == TSM_DB_NONE;
    uint64_t parent = is_root ? 0 : tsm_map_get(&source->track_ids, (uint64_t)cells[PARENT].number, 0);
    unsigned type = tsm_export_find_word(tsm_track_type_words, cells[TYPE].text);
    if (parent == TSM_ABSENT || !tsm_track_type_words[type] ||
        (is_root && source->roots++ >= r->trace->origins.count)) {
        tsm_db_lose(r, &bad_description);
        return;
    }
    char key[32];
    snprintf(key, sizeof key, "%" PRId64, r->row->row);
    uint32_t track = is_root && r->trace->origins.count == 1
                         ? 0
                         : tsm_trace_track(r->trace, (uint32_t)parent, TSM_TRACK_OTHER, tsm_str_of(key));
    tsm_track about = {.parent = (uint32_t)parent,
                       .id = tsm_trace_string(r->trace, cells[ID].text),
                       .name = tsm_trace_string(r->trace, cells[NAME].text),
                       .type = is_root ? TSM_TRACK_OTHER : (tsm_track_type)type,
                       .group = tsm_trace_string(r->trace, cells[GROUP].text),
                       .full_id = type == TSM_TRACK_DEVICE ? full_id(r, cells[ID].text) : 0,
                       .rank = (uint32_t)number_or(cells[RANK], 0),
                       .work_nests = cells[NESTS].number > 0,
                       .emitted_at_end = cells[CHILDREN_FIRST].number > 0};
    if (!r->trace->failed)
        r->trace->tracks.items[track] = about;
    remember(r, &source->track_ids, track);
}

static void take_site(tsm_db_reading *r, const tsm_db_cell *cells)
{
    enum { KIND, NAME, CATEGORY, CLASS, ROLE, STEP, SOURCE_NAME, SOURCE_FILE, SOURCE_LINE };
    unsigned kind = 0, work = tsm_export_find_word(tsm_class_words, cells[CLASS].text),
             role = tsm_export_find_word(tsm_role_words, cells[ROLE].text);
    while (kind < TSM_KIND_COUNT && !tsm_str_is(cells[KIND].text, tsm_kind_names[kind]))
        kind++;
    if (kind == TSM_KIND_COUNT || !tsm_class_words[work] || !tsm_role_words[role]) {
        tsm_db_lose(r, &bad_description);
        return;
    }
    tsm_site site = {.name = cells[NAME].text.size > 0 ? tsm_trace_name(r->trace, cells[NAME].text) : 0,
                     .category = tsm_trace_string(r->trace, cells[CATEGORY].text),
                     .location_name = tsm_trace_string(r->trace, cells[SOURCE_NAME].text),
                     .file = tsm_trace_string(r->trace, cells[SOURCE_FILE].text),
                     .line = (uint32_t)number_or(cells[SOURCE_LINE], 0),
                     .step = (uint32_t)number_or(cells[STEP], 0),
                     .scope = (uint32_t)r->source->site_ids.count,
                     .kind = (uint8_t)kind,
                     .work = (uint8_t)work,
                     .role = (uint16_t)role};
    bool is_blank_first = site.scope == 0 && site.name == 0; /* Every trace has that one already. */
    remember(r, &r->source->site_ids, is_blank_first ? 0 : tsm_trace_site(r->trace, site));
}

/* Several files each count from their own zero, so together they have no clock but that of the first. */
static void describe_whole(tsm_db_reading *r)
{
    tsm_trace *t = r->trace;
    const tsm_origin *first = &t->origins.items[0];
    bool alone = t->origins.count == 1;
    t->has_origin = true;
    t->origin = alone ? first->zero : 0;
    if (__builtin_add_overflow(first->base_time, first->zero - t->origin, &t->base_time))
        t->base_time = 0;
    for (const tsm_origin *file = first; file < first + t->origins.count; file++) {
        if (file->first <= file->last && fits_clock(t->origin, file->first) && fits_clock(t->origin, file->last))
            tsm_trace_cover(t, t->origin + file->first, t->origin + file->last);
        t->cut_off |= file->cut_off;
        t->classes_unknown |= file->classes_unknown;
    }
    if (!alone) {
        snprintf(t->description, sizeof t->description, "tracesum export of %zu traces", t->origins.count);
        return;
    }
    snprintf(t->description, sizeof t->description, "tracesum export of %s", tsm_trace_text(t, first->format).data);
    t->rank = first->rank;
    t->world_size = first->world_size;
    t->boot_offset = first->boot_offset;
    t->has_boot_offset = first->has_boot_offset;
}

static void read_rows(tsm_db_reading *r, const char *table, const char *columns, bool scans,
                      void (*take)(tsm_db_reading *, const tsm_db_cell *))
{
    tsm_db_rows rows;
    if (tsm_export_select(r->db, table, columns, &rows)) {
        r->row = &rows;
        r->place = tsm_db_place_in(r->trace, table);
        tsm_db_scan *scan = scans ? tsm_db_scan_start(&rows) : NULL;
        for (uint64_t count = 1; tsm_db_goes_on(r) && (scans ? tsm_db_scan_next(scan) : tsm_db_next(&rows)); count++) {
            tsm_db_pace(r, count);
            take(r, rows.cells);
        }
        tsm_db_scan_stop(scan);
        r->row = NULL;
    }
    tsm_db_end(&rows);
}

void tsm_export_read_table(tsm_db_reading *r, const char *table, const char *columns,
                           void (*take)(tsm_db_reading *, const tsm_db_cell *))
{
    read_rows(r, table, columns, false, take);
}

void tsm_export_scan_table(tsm_db_reading *r, const char *table, const char *columns,
                           void (*take)(tsm_db_reading *, const tsm_db_cell *))
{
    read_rows(r, table, columns, true, take);
}

bool tsm_export_select(tsm_db *db, const char *table, const char *columns, tsm_db_rows *rows)
{
    tsm_db_select(db, table, tsm_str_of(columns), rows);
    if (db->status == TSM_OK && (!rows->statement || rows->present + 1 != 1u << rows->column_count))
        db->status = tsm_fail(&db->error, TSM_CORRUPT, "the export lacks its table %s, or a column of it", table);
    return db->status == TSM_OK;
}

bool tsm_export_describe(tsm_db_reading *r)
{
    tsm_db *db = r->db;
    int64_t version = tsm_db_header_number(db, "PRAGMA user_version");
    if (db->status == TSM_OK && (version < 1 || version > TSM_EXPORT_VERSION))
        db->status =
            tsm_fail(&db->error, version < 1 ? TSM_CORRUPT : TSM_LIMIT,
                     "a tracesum export of schema version %" PRId64 ", and this release reads up to version %d%s",
                     version, TSM_EXPORT_VERSION, version < 1 ? "" : "; use a newer tracesum");
    tsm_export_read_table(r, "files",
                          "$file $format rank world_size zero_ns first_ns last_ns clock_offset_ns boot_offset_ns "
                          "cut_off classes_unknown",
                          take_file);
    if (db->status == TSM_OK && r->trace->origins.count == 0)
        db->status = tsm_fail(&db->error, r->trace->cut_off ? TSM_TRUNCATED : TSM_CORRUPT,
                              "the export is %s, and names no trace", r->trace->cut_off ? "cut off" : "damaged");
    tsm_export_read_table(r, "problems", "$file $severity $text", take_problem);
    tsm_export_read_table(r, "tracks",
                          "parent_id $type $name $producer_id $worker_type worker_rank work_nests children_first",
                          take_track);
    tsm_export_read_table(r, "sites", "$kind $name $category $class $role step $source_name $source_file source_line",
                          take_site);
    if (db->status == TSM_OK)
        describe_whole(r);
    return db->status == TSM_OK;
}
