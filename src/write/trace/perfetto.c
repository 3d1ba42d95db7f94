/* perfetto.c: Perfetto's track events, all on one sequence. docs/convert.md says how kinds and launches are kept. */
#include "write/trace/perfetto_tracks.h"

/* Field numbers, by message. */
enum { TIMESTAMP = 8, INTERNED = 12, EVENT = 11, SNAPSHOT = 6 };
enum {
    CATEGORY_ID = 3,
    ANNOTATION = 4,
    TYPE = 9,
    NAME_ID = 10,
    TRACK_UUID = 11,
    SOURCE_ID = 34,
    COUNTER_VALUE = 44,
    FLOW = 47,
    LAST_FLOW = 48
};
enum { KEY_ID = 1, BOOL_VALUE = 2, INT_VALUE = 4, REAL_VALUE = 5, TEXT_VALUE = 6, JSON_VALUE = 9 };
enum { ENTRY_ID = 1, ENTRY_TEXT = 2, SOURCE_LINE = 4 };

/* Values. */
enum { BEGIN = 1, END = 2, INSTANT = 3, SAMPLE = 4 };
enum { REALTIME_CLOCK = 1, BOOT_CLOCK = 6 };
/* The tables of interned strings. */
typedef enum { CATEGORIES = 1, NAMES = 2, KEYS = 3, LOCATIONS = 4 } table;

/* One pool serves the four tables, with the table's number before each text. */
static uint32_t intern(tsm_canvas *c, table in, tsm_str text)
{
    c->scratch.size = 0;
    tsm_buf_add_char(&c->scratch, (char)in);
    tsm_buf_add(&c->scratch, text);
    return tsm_string_pool_intern(&c->strings, tsm_buf_str(&c->scratch));
}

/* Its text is the line's four bytes, then the file. */
static uint32_t intern_location(tsm_canvas *c, const tsm_site *site)
{
    c->scratch.size = 0;
    tsm_buf_add_char(&c->scratch, LOCATIONS);
    tsm_buf_add(&c->scratch, (tsm_str){(const char *)&site->line, sizeof site->line});
    tsm_buf_add(&c->scratch, tsm_trace_text(c->trace, site->file));
    return c->scratch.failed ? 0 : tsm_string_pool_intern(&c->strings, tsm_buf_str(&c->scratch));
}

static void write_new_strings(tsm_canvas *c)
{
    while (c->strings_written + 1 < tsm_string_pool_count(&c->strings)) {
        tsm_str text = tsm_string_pool_get(&c->strings, (uint32_t)++c->strings_written);
        size_t packet = tsm_perfetto_begin_packet(c), data = tsm_pb_begin(&c->out, INTERNED);
        size_t entry = tsm_pb_begin(&c->out, (uint32_t)text.data[0]);
        tsm_pb_varint(&c->out, ENTRY_ID, c->strings_written);
        if (text.data[0] == LOCATIONS) {
            uint32_t line;
            memcpy(&line, text.data + 1, sizeof line);
            tsm_pb_varint(&c->out, SOURCE_LINE, line);
            text = tsm_str_skip(text, sizeof line);
        }
        tsm_pb_text(&c->out, ENTRY_TEXT, tsm_str_skip(text, 1));
        tsm_pb_end(&c->out, entry);
        tsm_pb_end(&c->out, data);
        tsm_pb_end(&c->out, packet);
    }
}

static void add_clock(tsm_buf *out, uint64_t id, int64_t reading)
{
    size_t clock = tsm_pb_begin(out, 1);
    tsm_pb_varint(out, 1, id);
    tsm_pb_varint(out, 2, (uint64_t)reading);
    tsm_pb_end(out, clock);
}

/* A trace that knows the machine's boot clock stays on it, so that it can be joined with a system trace. */
static int64_t time_of_zero(const tsm_canvas *c)
{
    int64_t time;
    bool known =
        c->trace->has_boot_offset && !c->merges && !__builtin_add_overflow(c->zero, c->trace->boot_offset, &time);
    return known && time > 0 && time < TSM_TIME_LIMIT ? time : 0;
}

static void begin_trace(tsm_canvas *c)
{
    if (c->traces > 1)
        return;
    size_t packet = tsm_perfetto_begin_packet(c), snapshot = tsm_pb_begin(&c->out, SNAPSHOT);
    add_clock(&c->out, BOOT_CLOCK, time_of_zero(c));
    if (tsm_canvas_wall_clock(c) != 0)
        add_clock(&c->out, REALTIME_CLOCK, tsm_canvas_wall_clock(c));
    tsm_pb_end(&c->out, snapshot);
    tsm_pb_end(&c->out, packet);
}

typedef struct {
    size_t packet, event;
} open_event;

static open_event begin_event(tsm_canvas *c, uint64_t type, uint64_t uuid, int64_t time)
{
    open_event open = {.packet = tsm_perfetto_begin_packet(c)};
    tsm_pb_varint(&c->out, TIMESTAMP, (uint64_t)(time - c->zero) + (uint64_t)time_of_zero(c));
    open.event = tsm_pb_begin(&c->out, EVENT);
    tsm_pb_varint(&c->out, TYPE, type);
    tsm_pb_varint(&c->out, TRACK_UUID, uuid);
    return open;
}

static void end_event(tsm_canvas *c, open_event open)
{
    tsm_pb_end(&c->out, open.event);
    tsm_pb_end(&c->out, open.packet);
}

static void add_annotation(tsm_buf *out, uint32_t key, const tsm_arg *arg)
{
    size_t annotation = tsm_pb_begin(out, ANNOTATION);
    tsm_pb_varint(out, KEY_ID, key);
    if (arg->type == TSM_ARG_TEXT || arg->type == TSM_ARG_JSON)
        tsm_pb_text(out, arg->type == TSM_ARG_TEXT ? TEXT_VALUE : JSON_VALUE, arg->text);
    else if (arg->type == TSM_ARG_REAL)
        tsm_pb_double(out, REAL_VALUE, arg->real);
    else
        tsm_pb_varint(out, arg->type == TSM_ARG_BOOL ? BOOL_VALUE : INT_VALUE, (uint64_t)arg->integer);
    tsm_pb_end(out, annotation);
}

static void encode_details(tsm_canvas *c, const tsm_site *site, const tsm_detail *detail, tsm_buf *out)
{
    (void)site;
    bool says_text = detail->text.size == 0;
    for (size_t i = 0; i < detail->arg_count; i++) {
        const tsm_arg *arg = &detail->args[i];
        says_text |= tsm_str_is(arg->key, "detail");
        add_annotation(out, intern(c, KEYS, arg->key), arg);
    }
    if (!says_text)
        add_annotation(out, intern(c, KEYS, TSM_STR("detail")), &(tsm_arg){.type = TSM_ARG_TEXT, .text = detail->text});
}

/* The producer's category, then one that states the kind, unless that is plain from the event. */
static uint32_t intern_category(tsm_canvas *c, const tsm_site *site)
{
    bool plain = (site->kind == TSM_KIND_HOST || site->kind == TSM_KIND_INSTANT) && site->role != TSM_ROLE_SUMMARY;
    const char *word = site->role == TSM_ROLE_FRAME     ? "main-frame"
                       : site->role == TSM_ROLE_SUMMARY ? "summary"
                                                        : tsm_kind_names[site->kind];
    tsm_buf text = {0};
    tsm_buf_add(&text, tsm_trace_text(c->trace, site->category));
    if (!plain)
        tsm_buf_printf(&text, "%stracesum.%s", text.size > 0 ? "," : "", word);
    uint32_t id = text.size > 0 ? intern(c, CATEGORIES, tsm_buf_str(&text)) : 0;
    c->out.failed |= text.failed;
    tsm_buf_free(&text);
    return id;
}

/* The category's id, then the name's, in one number. */
static uint64_t strings_of(tsm_canvas *c, uint32_t site)
{
    uint64_t ids = tsm_map_get(&c->numbers, TSM_PERFETTO_SITE_STRINGS, site);
    if (ids == TSM_ABSENT) {
        const tsm_site *about = &c->trace->sites.items[site];
        ids = (uint64_t)intern_category(c, about) << 32;
        ids |= intern(c, NAMES, tsm_trace_text(c->trace, about->name));
        c->out.failed |= !tsm_map_put(&c->numbers, TSM_PERFETTO_SITE_STRINGS, site, ids);
    }
    return ids;
}

static void open_span(tsm_canvas *c, const tsm_placed_span *placed)
{
    const tsm_span *span = placed->span;
    const tsm_site *site = &c->trace->sites.items[span->site];
    uint64_t ids = strings_of(c, span->site), uuid = tsm_perfetto_place_of(c, span->track, placed->lane);
    uint32_t launch_key = placed->launch ? intern(c, KEYS, TSM_STR("tracesum.launch")) : 0;
    uint32_t location = site->file ? intern_location(c, site) : 0;
    write_new_strings(c);
    open_event open = begin_event(c, site->kind == TSM_KIND_INSTANT ? INSTANT : BEGIN, uuid, span->start);
    tsm_pb_varint(&c->out, NAME_ID, (uint32_t)ids);
    if (ids >> 32)
        tsm_pb_varint(&c->out, CATEGORY_ID, ids >> 32);
    if (location)
        tsm_pb_varint(&c->out, SOURCE_ID, location);
    if (placed->launch)
        add_annotation(&c->out, launch_key, &(tsm_arg){.type = TSM_ARG_INT, .integer = (int64_t)placed->launch});
    tsm_buf_add(&c->out, placed->details);
    for (const tsm_tie *tie = placed->ties; tie < placed->ties + placed->tie_count; tie++) {
        if (tie->role != TSM_TIE_LAUNCH)
            tsm_pb_fixed64(&c->out, tie->role == TSM_TIE_ARROW_START ? FLOW : LAST_FLOW, tie->id);
    }
    end_event(c, open);
}

static void close_span(tsm_canvas *c, const tsm_span *span, uint32_t lane)
{
    if (tsm_span_is_finished(span) && c->trace->sites.items[span->site].kind != TSM_KIND_INSTANT)
        end_event(c, begin_event(c, END, tsm_perfetto_place_of(c, span->track, lane), span->end));
}

static void write_lone_launch(tsm_canvas *c, const tsm_span *point, uint64_t id)
{
    uint32_t name = intern(c, NAMES, TSM_STR("launch")), key = intern(c, KEYS, TSM_STR("tracesum.launch"));
    uint32_t category = intern(c, CATEGORIES, TSM_STR("tracesum.launch"));
    uint64_t uuid = tsm_perfetto_place_of(c, point->track, 0);
    write_new_strings(c);
    open_event open = begin_event(c, INSTANT, uuid, point->start);
    tsm_pb_varint(&c->out, NAME_ID, name);
    tsm_pb_varint(&c->out, CATEGORY_ID, category);
    add_annotation(&c->out, key, &(tsm_arg){.type = TSM_ARG_INT, .integer = (int64_t)id});
    end_event(c, open);
}

static void write_sample(tsm_canvas *c, const tsm_sample *sample)
{
    uint64_t uuid =
        tsm_perfetto_place_of(c, sample->track, TSM_PERFETTO_COUNTER_OF | c->trace->sites.items[sample->site].name);
    open_event open = begin_event(c, SAMPLE, uuid, sample->time);
    tsm_pb_double(&c->out, COUNTER_VALUE, sample->value);
    end_event(c, open);
}

const tsm_trace_target tsm_perfetto_target = {.arrows_only_forwards = true,
                                              .begin_trace = begin_trace,
                                              .encode_details = encode_details,
                                              .sample = write_sample,
                                              .lone_launch = write_lone_launch,
                                              .open_span = open_span,
                                              .close_span = close_span};
