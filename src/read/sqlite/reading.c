#include "read/sqlite/reading.h"

#include "base/number.h"
#include "read/sqlite/scan.h"

enum { START_AND_END = 3 /* The bits of the first two cells. */ };
enum { ROWS_PER_REPORT = 1 << 15, ID_BITS = 40, SCOPE_BITS = 63 - ID_BITS };

static const tsm_problem_type bad_time = {TSM_LOST, "row has no valid time", "rows have no valid time"};
static const tsm_problem_type backwards = {TSM_LOST, "row ends before it starts", "rows end before they start"};
static const tsm_problem_type odd_cell = {TSM_LOST, "row has an id that is not an integer",
                                          "rows have an id that is not an integer"};
static const tsm_problem_type no_name = {TSM_LOST, "row refers to a name or an event that the file lacks",
                                         "rows refer to a name or an event that the file lacks"};
static const tsm_problem_type lost_record = {TSM_LOST, "device operation has a time and a duration of 0: a lost record",
                                             "device operations have a time and a duration of 0: lost records"};

void tsm_db_lose(tsm_db_reading *reading, const tsm_problem_type *why)
{
    reading->lost_rows++;
    tsm_problems_count(&reading->trace->problems, why, 1, (tsm_place){reading->place, (uint64_t)reading->row->row});
}

static size_t count_words(const char *text)
{
    size_t count = 0;
    for (const char *at = text; at && *at; at++)
        count += *at != ' ' && (at == text || at[-1] == ' ');
    return count;
}

/* A column that is not wanted keeps its place under a name that no table has. */
static void add_words(tsm_buf *columns, const char *words, bool wanted)
{
    if (wanted && words)
        tsm_buf_printf(columns, " %s", words);
    for (size_t left = wanted ? 0 : count_words(words); left > 0; left--)
        tsm_buf_add_text(columns, " -");
}

static bool is_lost_record(const tsm_db_events *table, tsm_span span)
{
    return span.start == 0 && span.end == 0 && (table->kinds & TSM_DEVICE_WORK_KINDS);
}

static bool take_times(tsm_db_reading *reading, const tsm_db_events *table, tsm_span *span)
{
    const tsm_db_cell *cells = reading->row->cells;
    bool unfinished = false;
    *span = (tsm_span){.start = cells[0].number, .end = cells[1].number};
    if (table->adjust) {
        if (!table->adjust(reading, cells, span))
            return false;
        unfinished = span->end == TSM_UNFINISHED && (table->kinds & TSM_KINDS(TSM_KIND_MARKER));
    }
    int64_t last = unfinished ? span->start : span->end;
    bool valid = tsm_db_is_time(span->start) && tsm_db_is_time(last) && !(reading->row->odd & START_AND_END);
    if (TSM_UNLIKELY(!valid || last < span->start)) {
        tsm_db_lose(reading, valid ? &backwards : &bad_time);
        return false;
    }
    if (TSM_UNLIKELY(is_lost_record(table, *span)))
        tsm_db_lose(reading, &lost_record);
    else
        tsm_trace_cover(reading->trace, span->start, last);
    return true;
}

static void forget_details(tsm_db_reading *reading)
{
    reading->args.count = 0;
    reading->text = TSM_STR("");
    tsm_arena_clear(&reading->arg_texts);
}

void tsm_db_pace(tsm_db_reading *reading, uint64_t rows)
{
    if (rows % ROWS_PER_REPORT == 0)
        tsm_emitter_send(reading->emitter);
}

static void take_rows(tsm_db_reading *reading, const tsm_db_events *table, tsm_db_rows *rows, bool wanted,
                      void *context)
{
    size_t first_launch = count_words(table->times) + count_words(table->columns);
    size_t first_arg = first_launch + count_words(table->launch);
    bool details = tsm_db_wants_details(reading);
    tsm_span span;
    tsm_db_scan *scan = tsm_db_scan_start(rows);
    for (uint64_t count = 1; reading->emitter->status == TSM_OK && tsm_db_scan_next(scan); count++) {
        tsm_db_pace(reading, count);
        if (!take_times(reading, table, &span) || !wanted)
            continue;
        if (TSM_UNLIKELY(rows->odd & ((1u << first_launch) - 1))) {
            tsm_db_lose(reading, &odd_cell);
            continue;
        }
        if (details) {
            forget_details(reading);
            tsm_db_add_args(reading, rows, first_arg);
        }
        table->take(context, rows->cells, span);
    }
    tsm_db_scan_stop(scan);
}

const char *tsm_db_place_in(tsm_trace *trace, const char *table)
{
    tsm_buf place = {0};
    tsm_buf_printf(&place, "%s row", table);
    uint32_t string = tsm_trace_string(trace, tsm_buf_str(&place));
    trace->failed |= place.failed;
    tsm_buf_free(&place);
    return tsm_trace_text(trace, string).data;
}

void tsm_db_read_events(tsm_db_reading *reading, const tsm_db_events *table, void *context)
{
    const tsm_emitter *emitter = reading->emitter;
    bool wanted = (emitter->sink.kinds & table->kinds) || tsm_emitter_needs(emitter, table->needs);
    if ((!wanted && reading->source->covered) || !tsm_db_has_table(reading->db, table->name))
        return;
    tsm_buf columns = {0};
    add_words(&columns, table->times, true);
    add_words(&columns, table->columns, wanted);
    add_words(&columns, table->launch, wanted && tsm_emitter_needs(emitter, TSM_DB_CALLS));
    add_words(&columns, table->args, wanted && tsm_db_wants_details(reading));
    reading->trace->failed |= columns.failed;
    tsm_db_rows rows;
    tsm_db_select(reading->db, table->name, tsm_buf_str(&columns), &rows);
    reading->row = &rows;
    reading->place = tsm_db_place_in(reading->trace, table->name);
    take_rows(reading, table, &rows, wanted, context);
    reading->row = NULL;
    tsm_db_end(&rows);
    tsm_buf_free(&columns);
}

tsm_str tsm_db_keep_text(tsm_db_reading *reading, tsm_str text)
{
    tsm_str copy = tsm_arena_copy(&reading->arg_texts, text);
    reading->trace->failed |= !copy.data;
    return copy.data ? copy : TSM_STR("");
}

void tsm_db_add_text_arg(tsm_db_reading *reading, tsm_str key, tsm_str text)
{
    if (text.size > 0)
        reading->trace->failed |= !tsm_vec_push(&reading->args, (tsm_arg){.key = tsm_db_keep_text(reading, key),
                                                                          .type = TSM_ARG_TEXT,
                                                                          .text = tsm_db_keep_text(reading, text)});
}

void tsm_db_add_args(tsm_db_reading *reading, const tsm_db_rows *rows, size_t first_column)
{
    for (size_t i = first_column; i < rows->column_count; i++) {
        tsm_arg arg = {.key = rows->names[i], .type = TSM_ARG_INT, .integer = rows->cells[i].number};
        if (rows->texts >> i & 1)
            tsm_db_add_text_arg(reading, arg.key, rows->cells[i].text);
        else if (arg.integer != TSM_DB_NONE)
            reading->trace->failed |= !tsm_vec_push(&reading->args, arg);
    }
}

void tsm_db_set_text(tsm_db_reading *reading, tsm_str text)
{
    if (text.size > 0)
        reading->text = tsm_db_keep_text(reading, text);
}

/* A span with no text of its own shows its arguments. */
static void emit_with_details(tsm_db_reading *reading, tsm_span span)
{
    tsm_detail detail = {reading->text, reading->args.items, reading->args.count};
    if (detail.text.size == 0 && tsm_emitter_needs(reading->emitter, TSM_NEED_TEXT)) {
        detail.text = tsm_args_as_text(detail.args, detail.arg_count, &reading->scratch);
        reading->trace->failed |= reading->scratch.failed;
    }
    tsm_emit_detailed_span(reading->emitter, span, detail);
}

void tsm_db_emit_launch(tsm_db_reading *reading, tsm_span call)
{
    tsm_emit_launch(reading->emitter, call);
    if (tsm_emitter_needs(reading->emitter, TSM_NEED_LINKS) &&
        tsm_map_get(&reading->calls_by_launch, call.launch, 0) == TSM_ABSENT)
        reading->trace->failed |= !tsm_vec_push(&reading->calls, call) ||
                                  !tsm_map_put(&reading->calls_by_launch, call.launch, 0, reading->calls.count - 1);
}

static void emit_link(tsm_db_reading *reading, tsm_span work)
{
    uint64_t found = tsm_map_get(&reading->calls_by_launch, work.launch, 0);
    if (found == TSM_ABSENT)
        return;
    if (reading->link_site == 0)
        reading->link_site = tsm_db_site(reading, TSM_KIND_INSTANT, TSM_STR("launch"), TSM_STR(""));
    const tsm_span *call = &reading->calls.items[found];
    char digits[TSM_NUMBER_ROOM];
    tsm_str key = {digits, tsm_print_uint(digits, work.launch & ((1ull << ID_BITS) - 1)) - digits};
    tsm_emit_link(reading->emitter,
                  (tsm_link){call->start, work.start, call->track, work.track, reading->link_site, key});
}

static uint32_t as_lost_record(tsm_trace *trace, uint32_t site)
{
    tsm_site lost = trace->sites.items[site];
    lost.kind = TSM_KIND_DEVICE;
    return tsm_trace_site(trace, lost);
}

void tsm_db_emit(tsm_db_reading *reading, tsm_span span)
{
    tsm_trace *trace = reading->trace;
    if (TSM_UNLIKELY(span.site == 0)) {
        tsm_db_lose(reading, &no_name);
        return;
    }
    if (TSM_UNLIKELY(span.start == 0 && span.end == 0) &&
        (TSM_KINDS(trace->sites.items[span.site].kind) & TSM_DEVICE_WORK_KINDS)) {
        span.site = as_lost_record(trace, span.site);
        span.launch = 0;
    }
    if (span.launch != 0 && trace->tracks.items[span.track].type == TSM_TRACK_THREAD)
        tsm_db_emit_launch(reading, span);
    else if (span.launch != 0)
        emit_link(reading, span);
    if (tsm_db_wants_details(reading))
        emit_with_details(reading, span);
    else
        tsm_emit_span(reading->emitter, span);
}

/* From 1, in order of first appearance. */
static uint64_t number_of(tsm_trace *trace, tsm_map *numbers, uint64_t a, uint64_t b)
{
    uint64_t number = tsm_map_get(numbers, a, b);
    if (number == TSM_ABSENT)
        trace->failed |= !tsm_map_put(numbers, a, b, number = numbers->count + 1);
    return number;
}

uint64_t tsm_db_launch_id(tsm_db_reading *reading, int64_t group, int64_t process, int64_t id)
{
    if (id == TSM_DB_NONE || !tsm_emitter_needs(reading->emitter, TSM_DB_CALLS))
        return 0;
    uint64_t scope = number_of(reading->trace, &reading->source->scopes, (uint64_t)group, (uint64_t)process);
    if (TSM_LIKELY((uint64_t)id >> ID_BITS == 0 && scope >> SCOPE_BITS == 0))
        return scope << ID_BITS | (uint64_t)id;
    return 1ull << 63 | number_of(reading->trace, &reading->source->wide_ids, scope, (uint64_t)id);
}

void tsm_db_reading_free(tsm_db_reading *reading)
{
    tsm_map_free(&reading->sites_by_id);
    tsm_map_free(&reading->sites_by_text);
    tsm_map_free(&reading->tracks);
    tsm_map_free(&reading->host_names);
    tsm_map_free(&reading->calls_by_launch);
    tsm_string_pool_free(&reading->site_names);
    tsm_vec_free(&reading->calls);
    tsm_vec_free(&reading->args);
    tsm_vec_free(&reading->extents);
    tsm_arena_free(&reading->arg_texts);
    tsm_buf_free(&reading->scratch);
}
