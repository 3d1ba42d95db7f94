/* chrome.c: Chrome's JSON. Kinds and launches follow PyTorch's conventions, which other tools already know. */
#include "write/trace/target.h"

#include "base/number.h"
#include "write/text.h"

#include <inttypes.h>
#include <stdio.h>

static const tsm_problem_type kind_lost = {
    TSM_REPAIRED, "state or frame is written as a plain slice, since Chrome JSON has no such kind",
    "states or frames are written as plain slices, since Chrome JSON has no such kind"};
static const tsm_problem_type moved = {
    TSM_REPAIRED, "span overlaps another on its thread and is written on an extra one, as Chrome JSON requires",
    "spans overlap others on their thread and are written on extra ones, as Chrome JSON requires"};

#define PROCESS_ITSELF UINT32_MAX /* In place of a lane. */

static void begin_event(tsm_canvas *c, const char *phase, tsm_str name)
{
    tsm_buf_add_text(&c->out, c->has_events ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
    c->has_events = true;
    tsm_buf_add_text(&c->out, phase);
    tsm_buf_add_text(&c->out, "\",\"name\":");
    tsm_add_json_string(&c->out, name);
}

static void add_int(tsm_canvas *c, const char *key, int64_t value)
{
    tsm_buf_add_text(&c->out, key);
    tsm_buf_add_int(&c->out, value);
}

static void add_microseconds(tsm_canvas *c, const char *key, int64_t ns)
{
    add_int(c, key, ns / 1000);
    int rest = (int)(ns % 1000);
    if (rest != 0)
        tsm_buf_add(&c->out, (tsm_str){(char[]){'.', '0' + rest / 100, '0' + rest / 10 % 10, '0' + rest % 10}, 4});
}

/* A device is a process of its own here. */
static uint32_t owner_of(const tsm_trace *trace, uint32_t track)
{
    while (track != 0 && trace->tracks.items[track].type != TSM_TRACK_PROCESS &&
           trace->tracks.items[track].type != TSM_TRACK_DEVICE)
        track = trace->tracks.items[track].parent;
    return track;
}

/* `meaning` is for tracesum's own reader; see docs/convert.md. */
static void write_name(tsm_canvas *c, const char *what, int64_t pid, int64_t tid, tsm_str name, const char *meaning)
{
    begin_event(c, "M", tsm_str_of(what));
    tsm_buf_printf(&c->out, ",\"pid\":%" PRId64 ",\"tid\":%" PRId64 ",\"args\":{\"name\":", pid, tid);
    tsm_add_json_string(&c->out, name);
    tsm_buf_printf(&c->out, ",\"tracesum\":\"%s\"}}", meaning);
}

static int64_t pid_of(tsm_canvas *c, uint32_t track)
{
    uint32_t owner = owner_of(c->trace, track);
    uint64_t known = tsm_map_get(&c->numbers, owner, PROCESS_ITSELF);
    if (known != TSM_ABSENT)
        return (int64_t)known;
    const tsm_track *about = &c->trace->tracks.items[owner];
    tsm_str id = tsm_trace_text(c->trace, about->id);
    int64_t pid = tsm_canvas_claim_number(c, -1, id, 0);
    c->out.failed |= !tsm_map_put(&c->numbers, owner, PROCESS_ITSELF, (uint64_t)pid);
    c->scratch.size = 0;
    if (about->type == TSM_TRACK_DEVICE && about->name == 0)
        tsm_buf_add_text(&c->scratch, "Device ");
    tsm_buf_add(&c->scratch, owner ? tsm_canvas_track_name(c, owner) : TSM_STR("Trace"));
    write_name(c, "process_name", pid, 0, tsm_buf_str(&c->scratch), "track");
    return pid;
}

/* The levels between a track and its process have no place of their own, so they go into the name. */
static tsm_str name_below_owner(tsm_canvas *c, uint32_t track)
{
    uint32_t parent = c->trace->tracks.items[track].parent;
    c->scratch.size = 0;
    if (track != owner_of(c->trace, track) && parent != owner_of(c->trace, track)) {
        tsm_buf_add(&c->scratch, tsm_canvas_track_name(c, parent));
        tsm_buf_add_text(&c->scratch, tsm_canvas_track_name(c, track).size > 0 ? "/" : "");
    }
    tsm_buf_add(&c->scratch, tsm_canvas_track_name(c, track));
    return tsm_buf_str(&c->scratch);
}

static void name_lane(tsm_canvas *c, uint32_t track, uint32_t lane, int64_t pid, int64_t tid)
{
    char lane_of[32];
    snprintf(lane_of, sizeof lane_of, "lane:%" PRIu64, tsm_map_get(&c->numbers, track, 0));
    const char *of_track = c->trace->tracks.items[track].work_nests ? "nesting-queue" : "track";
    write_name(c, "thread_name", pid, tid, name_below_owner(c, track), lane > 0 ? lane_of : of_track);
}

/* Begins an event on a lane of a track, after naming the lane if it is new. */
static void begin_on(tsm_canvas *c, const char *phase, tsm_str name, uint32_t track, uint32_t lane, int64_t time)
{
    int64_t pid = pid_of(c, track);
    uint64_t tid = tsm_map_get(&c->numbers, track, lane);
    if (tid == TSM_ABSENT) {
        tid = (uint64_t)tsm_canvas_claim_number(c, pid, tsm_trace_text(c->trace, c->trace->tracks.items[track].id), 0);
        c->out.failed |= !tsm_map_put(&c->numbers, track, lane, tid);
        name_lane(c, track, lane, pid, (int64_t)tid);
    }
    begin_event(c, phase, name);
    add_int(c, ",\"pid\":", pid);
    add_int(c, ",\"tid\":", (int64_t)tid);
    add_microseconds(c, ",\"ts\":", time - c->zero);
}

static void begin_trace(tsm_canvas *c)
{
    if (c->traces > 1)
        return;
    tsm_buf_add_text(&c->out, "{\"schemaVersion\":1,\"displayTimeUnit\":\"ns\",");
    if (tsm_canvas_wall_clock(c) != 0)
        tsm_buf_printf(&c->out, "\"baseTimeNanoseconds\":%" PRId64 ",", tsm_canvas_wall_clock(c));
    if (c->trace->rank >= 0 && !c->merges)
        tsm_buf_printf(&c->out, "\"distributedInfo\":{\"rank\":%" PRId64 "},", c->trace->rank);
    tsm_buf_add_text(&c->out, "\"traceEvents\":[");
}

static bool is_on_device(const tsm_site *site)
{
    return (TSM_DEVICE_WORK_KINDS | TSM_KINDS(TSM_KIND_DEVICE)) & TSM_KINDS(site->kind);
}

/* These are written afresh from the model, so that they hold for the file written. */
static bool is_rewritten(const tsm_site *site, tsm_str key)
{
    return ((is_on_device(site) || site->kind == TSM_KIND_API) && tsm_str_is(key, "correlation")) ||
           (is_on_device(site) && (tsm_str_is(key, "device") || tsm_str_is(key, "stream")));
}

static void add_member(tsm_buf *out, const tsm_arg *arg)
{
    tsm_add_json_string(out, arg->key);
    tsm_buf_add_char(out, ':');
    if (arg->type == TSM_ARG_TEXT)
        tsm_add_json_string(out, arg->text);
    else if (arg->type == TSM_ARG_JSON)
        tsm_buf_add(out, arg->text);
    else if (arg->type == TSM_ARG_REAL)
        tsm_add_json_real(out, arg->real);
    else if (arg->type == TSM_ARG_BOOL)
        tsm_buf_add_text(out, arg->integer ? "true" : "false");
    else
        tsm_buf_add_int(out, arg->integer);
    tsm_buf_add_char(out, ',');
}

/* Members of `args`, each with a comma after it. */
static void encode_details(tsm_canvas *c, const tsm_site *site, const tsm_detail *detail, tsm_buf *out)
{
    (void)c;
    bool says_text = detail->text.size == 0;
    for (size_t i = 0; i < detail->arg_count; i++) {
        const tsm_arg *arg = &detail->args[i];
        says_text |= tsm_str_is(arg->key, "detail");
        if (!is_rewritten(site, arg->key))
            add_member(out, arg);
    }
    if (!says_text)
        add_member(out, &(tsm_arg){TSM_STR("detail"), TSM_ARG_TEXT, .text = detail->text});
}

static void add_id_member(tsm_canvas *c, tsm_str key, uint32_t track)
{
    tsm_arg arg = {key, TSM_ARG_TEXT, .text = tsm_trace_text(c->trace, c->trace->tracks.items[track].id)};
    int64_t number;
    if (tsm_parse_int(arg.text, &number))
        arg = (tsm_arg){key, TSM_ARG_INT, .integer = number};
    add_member(&c->out, &arg);
}

static void end_with_args(tsm_canvas *c, const tsm_site *site, const tsm_placed_span *placed)
{
    size_t without_args = c->out.size;
    tsm_buf_add_text(&c->out, ",\"args\":{");
    size_t empty = c->out.size;
    const tsm_track *track = &c->trace->tracks.items[placed->span->track];
    if (is_on_device(site) && track->type == TSM_TRACK_QUEUE) {
        add_id_member(c, TSM_STR("device"), track->parent);
        add_id_member(c, TSM_STR("stream"), placed->span->track);
    }
    if (placed->launch)
        add_member(&c->out, &(tsm_arg){TSM_STR("correlation"), TSM_ARG_INT, .integer = (int64_t)placed->launch});
    tsm_buf_add(&c->out, placed->details);
    bool has_args = c->out.size > empty;
    c->out.size = has_args ? c->out.size - 1 : without_args;
    tsm_buf_add_text(&c->out, has_args ? "}}" : "}");
}

static tsm_str category_of(const tsm_canvas *c, const tsm_site *site)
{
    static const struct {
        const char *usual, *other;
    } known[TSM_KIND_COUNT] = {[TSM_KIND_MARKER] = {"user_annotation", "user_annotation"},
                               [TSM_KIND_API] = {"cuda_runtime", "cuda_driver"},
                               [TSM_KIND_KERNEL] = {"kernel", "kernel"},
                               [TSM_KIND_COPY] = {"gpu_memcpy", "gpu_memset"},
                               [TSM_KIND_DEVICE] = {"gpu_user_annotation", "cuda_sync"}};
    tsm_str own = site->role == TSM_ROLE_SUMMARY ? TSM_STR("Trace") : tsm_trace_text(c->trace, site->category);
    return !known[site->kind].usual || tsm_str_is(own, known[site->kind].other) ? own
                                                                                : tsm_str_of(known[site->kind].usual);
}

static void add_category(tsm_canvas *c, tsm_str category)
{
    tsm_buf_add_text(&c->out, ",\"cat\":");
    tsm_add_json_string(&c->out, category.size > 0 ? category : TSM_STR("trace"));
}

static void write_arrow_end(tsm_canvas *c, const tsm_tie *tie, uint32_t lane)
{
    const tsm_site *site = &c->trace->sites.items[tie->site];
    bool starts = tie->role == TSM_TIE_ARROW_START;
    begin_on(c, starts ? "s" : "f", tsm_trace_text(c->trace, site->name), tie->track, lane, tie->time);
    add_category(c, tsm_trace_text(c->trace, site->category));
    add_int(c, ",\"id\":", (int64_t)tie->id);
    tsm_buf_add_text(&c->out, starts ? "}" : ",\"bp\":\"e\"}");
}

static void write_async(tsm_canvas *c, const tsm_site *site, const tsm_placed_span *placed)
{
    const tsm_span *span = placed->span;
    int64_t id = (int64_t)++c->last_number;
    for (int is_end = 0; is_end <= tsm_span_is_finished(span); is_end++) {
        begin_on(c, is_end ? "e" : "b", tsm_trace_text(c->trace, site->name), span->track, 0,
                 is_end ? span->end : span->start);
        add_category(c, category_of(c, site));
        add_int(c, ",\"id\":", id);
        end_with_args(c, site, is_end ? &(tsm_placed_span){.span = span} : placed);
    }
}

static void write_slice(tsm_canvas *c, const tsm_site *site, const tsm_placed_span *placed)
{
    const tsm_span *span = placed->span;
    const char *phase = site->kind == TSM_KIND_INSTANT ? "i" : tsm_span_is_finished(span) ? "X" : "B";
    begin_on(c, phase, tsm_trace_text(c->trace, site->name), span->track, placed->lane, span->start);
    if (phase[0] == 'X')
        add_microseconds(c, ",\"dur\":", span->end - span->start);
    add_category(c, category_of(c, site));
    end_with_args(c, site, placed);
}

static void open_span(tsm_canvas *c, const tsm_placed_span *placed)
{
    const tsm_site *site = &c->trace->sites.items[placed->span->site];
    if (site->kind == TSM_KIND_ASYNC)
        write_async(c, site, placed);
    else
        write_slice(c, site, placed);
    for (const tsm_tie *tie = placed->ties; tie < placed->ties + placed->tie_count; tie++) {
        if (tie->role != TSM_TIE_LAUNCH)
            write_arrow_end(c, tie, placed->lane);
    }
    if (site->kind == TSM_KIND_STATE || site->kind == TSM_KIND_FRAME)
        tsm_problems_count(&c->trace->problems, &kind_lost, 1, TSM_NOWHERE);
    if (placed->lane > 0 && !is_on_device(site))
        tsm_problems_count(&c->trace->problems, &moved, 1, TSM_NOWHERE);
}

static void loose_arrow(tsm_canvas *c, const tsm_link *link, uint64_t id)
{
    write_arrow_end(c, &(tsm_tie){link->from_track, TSM_TIE_ARROW_START, 0, id, link->from_time, link->site}, 0);
    write_arrow_end(c, &(tsm_tie){link->to_track, TSM_TIE_ARROW_END, 0, id, link->to_time, link->site}, 0);
}

/* A counter belongs to a process here, so one of a lower track carries that track's name as its id. */
static void write_sample(tsm_canvas *c, const tsm_sample *sample)
{
    int64_t pid = pid_of(c, sample->track);
    begin_event(c, "C", tsm_trace_text(c->trace, c->trace->sites.items[sample->site].name));
    add_int(c, ",\"pid\":", pid);
    add_microseconds(c, ",\"ts\":", sample->time - c->zero);
    if (sample->track != owner_of(c->trace, sample->track)) {
        tsm_buf_add_text(&c->out, ",\"id\":");
        tsm_add_json_string(&c->out, name_below_owner(c, sample->track));
    }
    tsm_buf_add_text(&c->out, ",\"args\":{\"value\":");
    tsm_add_json_real(&c->out, sample->value);
    tsm_buf_add_text(&c->out, "}}");
}

static void finish(tsm_canvas *c)
{
    tsm_buf_add_text(&c->out, "\n]}\n");
}

const tsm_trace_target tsm_chrome_target = {.kinds_without_lanes =
                                                TSM_KINDS(TSM_KIND_ASYNC) | TSM_KINDS(TSM_KIND_INSTANT),
                                            .begin_trace = begin_trace,
                                            .encode_details = encode_details,
                                            .sample = write_sample,
                                            .open_span = open_span,
                                            .loose_arrow = loose_arrow,
                                            .finish = finish};
