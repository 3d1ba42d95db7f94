#include "read/chrome/phases.h"

#include "read/chrome/counters.h"
#include "read/chrome/metadata.h"
#include "read/chrome/sites.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static const tsm_problem_type repairs[TSM_JSON_REPAIR_COUNT] = {
    [TSM_JSON_BARE_WORD] = {TSM_REPAIRED, "event holds a bare word such as nan or inf, read as a missing value",
                            "events hold a bare word such as nan or inf, read as a missing value"},
    [TSM_JSON_NO_VALUE] = {TSM_REPAIRED, "event has a key with no value", "events have a key with no value"},
    [TSM_JSON_CONTROL_BYTE] =
        {TSM_REPAIRED,
         "event has a raw control character in a string, such as the end of a wrapped line, which was kept",
         "events have a raw control character in a string, such as the end of a wrapped line, which was kept"},
    [TSM_JSON_BAD_ESCAPE] = {TSM_REPAIRED, "event has a backslash that begins no escape, which was kept",
                             "events have a backslash that begins no escape, which was kept"},
    [TSM_JSON_INNER_QUOTE] = {TSM_REPAIRED, "event has unescaped quotes in a string, whose end was guessed",
                              "events have unescaped quotes in a string, whose end was guessed"},
    [TSM_JSON_TRAILING_COMMA] = {TSM_REMARK, "event has a comma before a closing bracket",
                                 "events have a comma before a closing bracket"},
};
static const tsm_problem_type empty_entry = {TSM_REMARK, "entry is empty", "entries are empty"};
static const tsm_problem_type no_phase = {TSM_LOST, "entry has no phase and was left out",
                                          "entries have no phase and were left out"};
static const tsm_problem_type other_phase = {TSM_REMARK, "event is a sample, an object or of another unused phase",
                                             "events are samples, objects or of other unused phases"};
static const tsm_problem_type no_time = {TSM_LOST, "event has no usable time and was left out",
                                         "events have no usable time and were left out"};
static const tsm_problem_type bad_duration = {TSM_LOST, "slice has a negative or unusable duration and was left out",
                                              "slices have a negative or unusable duration and were left out"};
static const tsm_problem_type lost_record = {
    TSM_LOST, "device operation has time and duration 0: the profiler lost it, and it is not counted as work",
    "device operations have time and duration 0: the profiler lost them, and they are not counted as work"};

/* NULL when out of memory. */
TSM_INLINE tsm_chrome_lane *find_lane(tsm_chrome_reading *r, const tsm_chrome_event *event)
{
    uint64_t index = tsm_map_get(&r->batch->lanes, event->pid, event->tid);
    if (TSM_UNLIKELY(index == TSM_ABSENT)) {
        index = tsm_chrome_find_lane(&r->lanes, tsm_chrome_text(r, event->pid), tsm_chrome_text(r, event->tid));
        if (index == TSM_ABSENT)
            return NULL;
        r->trace->failed |= !tsm_map_put(&r->batch->lanes, event->pid, event->tid, index);
    }
    return &r->lanes.list.items[index];
}

TSM_INLINE bool needs_args(const tsm_chrome_reading *r, const tsm_chrome_event *event, bool has_text)
{
    return tsm_emitter_needs(r->emitter, TSM_NEED_ARGS | (has_text ? TSM_NEED_TEXT : 0)) &&
           event->args.size > strlen("{}");
}

TSM_INLINE void emit(tsm_chrome_reading *r, const tsm_chrome_event *event, tsm_chrome_site site, tsm_span span)
{
    if (needs_args(r, event, site.has_text)) {
        tsm_chrome_args args = tsm_chrome_args_of(r->json, event);
        /* Built anew, so that the usual branch can keep the span in registers. */
        tsm_chrome_emit(&r->details, (tsm_span){span.start, span.end, span.launch, span.site, span.track}, &args, NULL);
    } else {
        tsm_emit_span(r->emitter, span);
    }
}

static uint32_t place_of(const tsm_chrome_reading *r, const tsm_chrome_lane *lane)
{
    return (uint32_t)(lane - r->lanes.list.items);
}

/* A `bind_id` stands alone; any other id counts together with its category and scope. */
static tsm_pair_key key_of(const tsm_chrome_reading *r, const tsm_chrome_event *event)
{
    const uint32_t parts[] = {event->category, event->scope, event->flags & TSM_CHROME_LOCAL_ID ? event->pid : 0};
    uint64_t seed = 0;
    for (size_t i = 0; i < TSM_COUNT(parts) && !(event->flags & TSM_CHROME_BOUND); i++)
        seed = XXH3_64bits_withSeed(tsm_chrome_text(r, parts[i]).data, tsm_chrome_text(r, parts[i]).size, seed);
    XXH128_hash_t hash = XXH3_128bits_withSeed(event->id.data, event->id.size, seed);
    return (tsm_pair_key){hash.low64, hash.high64};
}

static void add_flow(tsm_chrome_reading *r, const tsm_chrome_event *event, uint32_t site, uint32_t track,
                     tsm_chrome_flow_part part)
{
    const tsm_chrome_lane *lane = find_lane(r, event);
    if (!lane)
        return;
    tsm_chrome_flow_point point = {
        key_of(r, event),  event->id, tsm_rocm_shifted(r->rocm, event->ts), event->ts, event->offset, site, track,
        place_of(r, lane), part};
    r->trace->failed |= !tsm_chrome_flows_add(&r->flows, point);
}

/* The newer way to write a flow: as flags on the slices that it joins. */
TSM_INLINE void add_bound_flow(tsm_chrome_reading *r, const tsm_chrome_event *event, uint32_t site, uint32_t track)
{
    bool in = event->flags & TSM_CHROME_FLOW_IN, out = event->flags & TSM_CHROME_FLOW_OUT;
    if (TSM_UNLIKELY(in || out) && tsm_emitter_needs(r->emitter, TSM_NEED_LINKS))
        add_flow(r, event, site, track, !in ? TSM_FLOW_START : out ? TSM_FLOW_STEP : TSM_FLOW_END);
}

static void hold(tsm_chrome_reading *r, const tsm_chrome_event *event, const tsm_chrome_lane *lane,
                 tsm_chrome_site site, tsm_span span)
{
    bool by_flow = tsm_chrome_join_of(r) == TSM_JOIN_BY_FLOW;
    int64_t written_end = event->ts + TSM_MIN(TSM_MAX(event->dur, 0), TSM_TIME_LIMIT - 1 - event->ts);
    uint32_t place = by_flow ? place_of(r, lane) : tsm_trace_process_of(r->trace, r->last_thread);
    tsm_arrow_target target = {span, event->ts, written_end, place, NULL};
    if (site.is_work) {
        tsm_chrome_args args = tsm_chrome_args_of(r->json, event);
        tsm_chrome_hold_work(&r->launches, target, needs_args(r, event, site.has_text) ? &args : NULL);
    } else if (by_flow || span.launch != 0) {
        target.span.end = TSM_MAX(span.start, span.end);
        tsm_chrome_hold_call(&r->launches, target);
    }
}

static uint64_t correlation_of(const tsm_chrome_reading *r, const tsm_chrome_event *event)
{
    if (TSM_LIKELY(event->flags & TSM_CHROME_CORRELATED))
        return event->correlation;
    r->batch->correlated |= (uint64_t)1 << event->category % 64;
    tsm_chrome_args args = tsm_chrome_args_of(r->json, event);
    return tsm_chrome_correlation(&args);
}

/* Emits a call or work for a sink that needs launches. */
static void take_linked(tsm_chrome_reading *r, const tsm_chrome_event *event, const tsm_chrome_lane *lane,
                        tsm_chrome_site site, tsm_span span)
{
    if (r->rocm->form == TSM_ROCM_NONE)
        span.launch = correlation_of(r, event);
    if (tsm_chrome_join_of(r) != TSM_JOIN_BY_ID) {
        hold(r, event, lane, site, span);
        if (site.is_work)
            return;
        span.launch = 0;
    } else if (site.is_call && span.launch != 0) {
        tsm_emit_launch(r->emitter,
                        (tsm_span){span.start, TSM_MAX(span.start, span.end), span.launch, span.site, span.track});
    }
    emit(r, event, site, span);
}

/* False if the slice is left out. */
TSM_INLINE bool find_end(tsm_chrome_reading *r, const tsm_chrome_event *event, int64_t duration, tsm_span *span)
{
    bool finished = duration != TSM_CHROME_NO_TIME;
    if (TSM_UNLIKELY(finished && (duration < 0 || span->start + duration >= TSM_TIME_LIMIT))) {
        tsm_chrome_count(r, &bad_duration, event);
        return false;
    }
    span->end = finished ? span->start + duration : TSM_UNFINISHED;
    return true;
}

TSM_INLINE void finish_slice(tsm_chrome_reading *r, const tsm_chrome_event *event, const tsm_chrome_lane *lane,
                             tsm_chrome_site site, tsm_span span)
{
    if (TSM_UNLIKELY(span.start == 0 && span.end == 0 && site.is_work)) {
        tsm_chrome_count(r, &lost_record, event);
        site = tsm_chrome_find_site(r, event, TSM_USE_LOST_SLICE);
    } else {
        tsm_trace_cover(r->trace, span.start, TSM_MAX(span.start, span.end));
    }
    if (tsm_emitter_needs(r->emitter, TSM_NEED_LAUNCHES) && (site.is_work || site.is_call))
        take_linked(r, event, lane, site, (tsm_span){span.start, span.end, span.launch, site.id, span.track});
    else
        emit(r, event, site, (tsm_span){span.start, span.end, 0, site.id, span.track});
    add_bound_flow(r, event, site.id, span.track);
}

static void take_rocm_slice(tsm_chrome_reading *r, const tsm_chrome_event *event, tsm_chrome_lane *lane)
{
    tsm_rocm_slice slice = {.start = event->ts, .duration = event->dur};
    tsm_rocm_read_slice(r->rocm, &r->lanes, lane, tsm_chrome_text(r, event->name), tsm_chrome_args_of(r->json, event),
                        &slice);
    tsm_span span = {.start = slice.start, .launch = slice.launch, .track = slice.track};
    if (find_end(r, event, slice.duration, &span))
        finish_slice(r, event, lane, tsm_chrome_find_site(r, event, TSM_USE_KIND + slice.kind), span);
}

static void note_caller(tsm_chrome_reading *r, const tsm_chrome_lane *lane)
{
    r->several_callers |= r->caller != TSM_NO_STRING;
    r->caller = lane->pid;
}

TSM_INLINE void take_slice(tsm_chrome_reading *r, const tsm_chrome_event *event, tsm_chrome_lane *lane)
{
    if (TSM_UNLIKELY(!lane->has_slices)) {
        lane->has_slices = true;
        tsm_rocm_note_slice(r->rocm, event->ts, tsm_chrome_args_of(r->json, event));
    }
    if (r->rocm->form != TSM_ROCM_NONE) {
        take_rocm_slice(r, event, lane);
        return;
    }
    tsm_span span = {.start = event->ts};
    if (!find_end(r, event, event->dur, &span))
        return;
    tsm_chrome_site site = tsm_chrome_find_site(r, event, TSM_USE_SLICE);
    if (TSM_UNLIKELY(site.on_device && (lane->placed_by_args || !lane->has_work)) &&
        (site.is_work || r->dialect.producer == TSM_PRODUCER_TRACESUM))
        span.track = tsm_chrome_work_track(&r->lanes, lane, tsm_chrome_args_of(r->json, event));
    else
        span.track = tsm_chrome_slice_track(&r->lanes, lane, site.on_device);
    r->last_thread = site.on_device ? r->last_thread : span.track;
    if (TSM_UNLIKELY(site.is_call && lane->pid != r->caller))
        note_caller(r, lane);
    finish_slice(r, event, lane, site, span);
}

static void take_edge(tsm_chrome_reading *r, const tsm_chrome_event *event, tsm_chrome_lane *lane)
{
    bool async = event->phase != 'B' && event->phase != 'E';
    tsm_edge edge = {.time = event->ts,
                     .offset = event->offset,
                     .lane = async ? TSM_ASYNC_LANE : place_of(r, lane),
                     .begins = event->phase == 'B' || event->phase == 'b' || event->phase == 'S'};
    if (async) {
        tsm_str name = tsm_chrome_text(r, event->name);
        edge.key = key_of(r, event);
        edge.name = name.size > 0 ? XXH3_64bits(name.data, name.size) | 1 : 0;
    }
    if (edge.begins) {
        tsm_chrome_site site = tsm_chrome_find_site(r, event, async ? TSM_USE_ASYNC : TSM_USE_SLICE);
        edge.site = site.id;
        edge.track =
            async ? tsm_chrome_point_track(&r->lanes, lane) : tsm_chrome_slice_track(&r->lanes, lane, site.on_device);
        add_bound_flow(r, event, edge.site, edge.track);
    }
    if (needs_args(r, event, true)) {
        tsm_chrome_args args = tsm_chrome_args_of(r->json, event);
        r->trace->failed |= !(edge.args = tsm_chrome_keep_args(&args));
    }
    tsm_pairs_add(r->pairs, &edge);
}

static void take_instant(tsm_chrome_reading *r, const tsm_chrome_event *event, tsm_chrome_lane *lane)
{
    uint32_t track = event->reach == 'g'   ? 0
                     : event->reach == 'p' ? tsm_chrome_process_track(&r->lanes, lane)
                                           : tsm_chrome_point_track(&r->lanes, lane);
    tsm_chrome_site site = tsm_chrome_find_site(r, event, TSM_USE_POINT);
    tsm_trace_cover(r->trace, event->ts, event->ts);
    emit(r, event, site, (tsm_span){event->ts, event->ts, 0, site.id, track});
    add_bound_flow(r, event, site.id, track);
}

/* The site and the track are made whatever the sink needs, so that the first pass settles them. */
TSM_INLINE void take_flow(tsm_chrome_reading *r, const tsm_chrome_event *event, tsm_chrome_lane *lane)
{
    uint32_t track = tsm_chrome_point_track(&r->lanes, lane), site = tsm_chrome_find_site(r, event, TSM_USE_POINT).id;
    if (r->rocm->form != TSM_ROCM_V1) /* There it is only near the slices' exact times. */
        tsm_trace_cover(r->trace, event->ts, event->ts);
    if (tsm_emitter_needs(r->emitter, TSM_NEED_LINKS) || tsm_chrome_join_of(r) == TSM_JOIN_BY_FLOW)
        add_flow(r, event, site, track,
                 event->phase == 's'   ? TSM_FLOW_START
                 : event->phase == 't' ? TSM_FLOW_STEP
                                       : TSM_FLOW_END);
}

typedef enum { UNUSED, METADATA, SLICE, EDGE, INSTANT, FLOW, COUNTER } phase_group;

static const uint8_t phase_groups[256] = {
    ['M'] = METADATA, ['X'] = SLICE,   ['B'] = EDGE,    ['E'] = EDGE,    ['b'] = EDGE,    ['e'] = EDGE,
    ['S'] = EDGE,     ['F'] = EDGE,    ['i'] = INSTANT, ['I'] = INSTANT, ['R'] = INSTANT, ['n'] = INSTANT,
    ['T'] = INSTANT,  ['p'] = INSTANT, ['s'] = FLOW,    ['t'] = FLOW,    ['f'] = FLOW,    ['C'] = COUNTER,
};

static void pass_over(tsm_chrome_reading *r, const tsm_chrome_event *event)
{
    if (event->flags & TSM_CHROME_EMPTY) {
        if (r->events == 0)
            tsm_rocm_note_empty_start(r->rocm);
        tsm_chrome_count(r, &empty_entry, event);
    } else if (event->phase == '\0') {
        r->strangers++;
        tsm_chrome_count(r, &no_phase, event);
    } else {
        tsm_chrome_count(r, &other_phase, event);
    }
}

TSM_INLINE void take_event(tsm_chrome_reading *r, const tsm_chrome_event *event)
{
    phase_group group = phase_groups[event->phase];
    tsm_chrome_lane *lane;
    r->events += event->phase != '\0';
    if (TSM_UNLIKELY(group == UNUSED))
        pass_over(r, event);
    else if (TSM_UNLIKELY(event->ts <= TSM_CHROME_BAD_TIME) && group != METADATA)
        tsm_chrome_count(r, &no_time, event);
    else if (TSM_UNLIKELY(!(lane = find_lane(r, event))))
        return;
    else if (group == SLICE)
        take_slice(r, event, lane);
    else if (group == FLOW)
        take_flow(r, event, lane);
    else if (group == EDGE)
        take_edge(r, event, lane);
    else if (group == INSTANT)
        take_instant(r, event, lane);
    else if (group == COUNTER)
        tsm_chrome_take_counter(r, event, lane);
    else
        tsm_chrome_take_metadata(r, event, lane);
    r->rocm->in_use |= group > METADATA;
}

void tsm_chrome_take_events(void *reading, tsm_chrome_batch *batch, const tsm_json *json)
{
    tsm_chrome_reading *r = reading;
    r->batch = batch;
    r->json = json;
    for (size_t i = 0; i < batch->events.count; i++) {
        const tsm_chrome_event *event = &batch->events.items[i];
        for (unsigned bits = event->repairs; TSM_UNLIKELY(bits != 0); bits &= bits - 1)
            tsm_chrome_count(r, &repairs[__builtin_ctz(bits)], event);
        take_event(r, event);
    }
    r->trace->failed |= r->scratch.failed;
}
