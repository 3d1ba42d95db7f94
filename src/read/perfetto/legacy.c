/* legacy.c: events that carry a phase of Chrome's JSON format. */
#include "read/perfetto/reading.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FLOW_IN = 1, FLOW_OUT = 2, FLOW_BOTH = 3, GLOBAL_SCOPE = 1, PROCESS_SCOPE = 2 };

static const tsm_problem_type other_phase = {TSM_REMARK, "event is a sample, an object or of another unused phase",
                                             "events are samples, objects or of other unused phases"};
static const tsm_problem_type bad_duration = {TSM_LOST, "slice has a negative or unusable duration and was left out",
                                              "slices have a negative or unusable duration and were left out"};

typedef struct {
    uint64_t phase, id, bind_id, direction, instant_scope;
    int64_t duration_us, pid, tid;
    tsm_str id_scope;
    bool has_duration, id_is_local, has_pid, has_tid;
} legacy;

static legacy decode(tsm_pf_reading *r, tsm_pf_event *event)
{
    legacy l = {.id_scope = TSM_STR("")};
    tsm_wire w = tsm_wire_of(tsm_wire_find_bytes(tsm_pf_event_bytes(event->packet), EVENT_LEGACY));
    while (tsm_wire_next(&w)) {
        l.has_duration |= w.key == LEGACY_DURATION;
        l.id_is_local |= w.key == LEGACY_LOCAL_ID;
        l.has_pid |= w.key == LEGACY_PID;
        l.has_tid |= w.key == LEGACY_TID;
        if (w.key == LEGACY_NAME_ID && event->name == 0)
            event->name = tsm_pf_look_up(r, event, INTERNED_NAMES, w.value);
        else if (w.key == LEGACY_PHASE)
            l.phase = w.value;
        else if (w.key == LEGACY_DURATION)
            l.duration_us = (int64_t)w.value;
        else if (w.key == LEGACY_ID || w.key == LEGACY_LOCAL_ID || w.key == LEGACY_GLOBAL_ID)
            l.id = w.value;
        else if (w.key == LEGACY_ID_SCOPE)
            l.id_scope = tsm_wire_bytes(&w);
        else if (w.key == LEGACY_BIND_ID)
            l.bind_id = w.value;
        else if (w.key == LEGACY_FLOW_DIRECTION)
            l.direction = w.value;
        else if (w.key == LEGACY_INSTANT_SCOPE)
            l.instant_scope = w.value;
        else if (w.key == LEGACY_PID)
            l.pid = (int32_t)w.value;
        else if (w.key == LEGACY_TID)
            l.tid = (int64_t)w.value;
    }
    return l;
}

/* The event's place or, where that is the global one, the thread that wrote it. */
static uint32_t writer_of(const tsm_pf_reading *r, const tsm_pf_event *event)
{
    const tsm_pf_place *place = &r->places->list.items[event->place];
    uint32_t usual = event->sequence->place ? event->sequence->place : event->sequence->thread;
    return place->uuid == 0 && place->type == TSM_PF_PLAIN && usual != 0 ? usual : event->place;
}

static int64_t pid_of(tsm_pf_reading *r, const tsm_pf_event *event)
{
    const tsm_pf_place *place = tsm_pf_use_place(r->places, writer_of(r, event));
    return place->type == TSM_PF_PLAIN ? r->places->list.items[place->parent].pid : place->pid;
}

static void override_place(tsm_pf_reading *r, tsm_pf_event *event, const legacy *l)
{
    uint32_t machine = event->packet->machine;
    if (l->has_tid && l->tid != -1)
        event->place = tsm_pf_place_of_thread(r->places, machine, l->has_pid ? l->pid : pid_of(r, event), l->tid);
    else if (l->has_pid)
        event->place = tsm_pf_place_of_process(r->places, machine, l->pid);
}

static uint64_t scope_of(tsm_pf_reading *r, const tsm_pf_event *event, const legacy *l, uint64_t name,
                         uint32_t category)
{
    uint64_t parts[] = {name, category, event->packet->machine, l->id_is_local ? (uint64_t)pid_of(r, event) + 1 : 0,
                        XXH3_64bits(l->id_scope.data, l->id_scope.size)};
    return XXH3_64bits(parts, sizeof parts);
}

/* The older phases, S and F, are told apart by name, and the nestable ones by category. */
static tsm_pf_spot take_async(tsm_pf_reading *r, tsm_pf_event *event, const legacy *l)
{
    bool nestable = l->phase == 'b' || l->phase == 'e';
    uint64_t scope = scope_of(r, event, l, nestable ? 0 : tsm_pf_name_key(r, event), nestable ? event->category : 0);
    tsm_pair_key key = {l->id ^ scope, scope + r->stretch};
    event->place = writer_of(r, event);
    return tsm_pf_take_edge(r, event, l->phase == 'b' || l->phase == 'S', &key);
}

static tsm_pf_spot take_instant(tsm_pf_reading *r, tsm_pf_event *event, const legacy *l)
{
    if (l->instant_scope == GLOBAL_SCOPE)
        event->place = tsm_pf_place_of_uuid(r->places, event->packet->machine, 0);
    else if (l->instant_scope == PROCESS_SCOPE)
        event->place = tsm_pf_place_of_process(r->places, event->packet->machine, pid_of(r, event));
    else
        event->place = writer_of(r, event);
    return tsm_pf_take_whole(r, event, TSM_PF_POINT, event->time);
}

/* False if the phase makes no span. */
static bool take_span(tsm_pf_reading *r, tsm_pf_event *event, const legacy *l, tsm_pf_spot *at)
{
    char phase = (char)(l->phase < 128 ? l->phase : '?');
    tsm_i128 end = event->time + (tsm_i128)l->duration_us * 1000;
    if (phase == 'X' && (end < event->time || end >= TSM_TIME_LIMIT)) {
        tsm_pf_count(r, &bad_duration, event->packet);
        return false;
    }
    if (phase == 'X') {
        *at = tsm_pf_take_whole(r, event, TSM_PF_SLICE, l->has_duration ? (int64_t)end : TSM_UNFINISHED);
    } else if (phase == 'B' || phase == 'E') {
        *at = tsm_pf_take_edge(r, event, phase == 'B', NULL);
    } else if (strchr("beSF", phase)) {
        *at = take_async(r, event, l);
    } else if (strchr("iIRnTp", phase)) {
        *at = take_instant(r, event, l);
    } else {
        tsm_pf_count(r, &other_phase, event->packet);
        return false;
    }
    return true;
}

static void take_flow(tsm_pf_reading *r, const tsm_pf_event *event, const legacy *l)
{
    tsm_pf_spot at = {.site = tsm_pf_learn_site(r, event, TSM_PF_POINT).id};
    at.track = tsm_pf_use_place(r->places, writer_of(r, event))->track;
    tsm_pair_key id = {l->id, scope_of(r, event, l, tsm_pf_name_key(r, event), event->category)};
    tsm_trace_cover(r->trace, event->time, event->time);
    tsm_pf_add_flow_point(r, event, at, id,
                          l->phase == 's'   ? TSM_PF_FLOW_START
                          : l->phase == 't' ? TSM_PF_FLOW_STEP
                                            : TSM_PF_FLOW_END);
}

static void take_metadata(tsm_pf_reading *r, const tsm_pf_event *event)
{
    tsm_str what = tsm_pf_text(r, event->name);
    tsm_pf_read_annotations(r, event, NULL);
    if (r->args.count == 0 || r->args.items[0].type != TSM_ARG_TEXT)
        return;
    if (tsm_str_is(what, "thread_name"))
        tsm_pf_name_place(r->places, writer_of(r, event), r->args.items[0].text);
    else if (tsm_str_is(what, "process_name"))
        tsm_pf_name_place(r->places, tsm_pf_place_of_process(r->places, event->packet->machine, pid_of(r, event)),
                          r->args.items[0].text);
}

static void take_bound_flow(tsm_pf_reading *r, const tsm_pf_event *event, const legacy *l, tsm_pf_spot at)
{
    if (l->direction >= FLOW_IN && l->direction <= FLOW_BOTH)
        tsm_pf_add_flow_point(r, event, at, (tsm_pair_key){.low = l->bind_id},
                              l->direction == FLOW_IN    ? TSM_PF_FLOW_IN
                              : l->direction == FLOW_OUT ? TSM_PF_FLOW_START
                                                         : TSM_PF_FLOW_STEP);
}

bool tsm_pf_take_legacy(tsm_pf_reading *r, tsm_pf_event *event)
{
    static const char phase_of_type[] = {0, 'B', 'E', 'i'};
    legacy l = decode(r, event);
    tsm_pf_spot at;
    override_place(r, event, &l);
    if (l.phase == 0 && l.direction != 0 && event->packet->type < sizeof phase_of_type)
        l.phase = (uint64_t)phase_of_type[event->packet->type];
    if (l.phase == 's' || l.phase == 't' || l.phase == 'f') {
        take_flow(r, event, &l);
    } else if (l.phase == 'M') {
        take_metadata(r, event);
    } else if (l.phase == 'C') {
        tsm_pf_take_legacy_counter(r, event, tsm_pf_use_place(r->places, writer_of(r, event))->track);
    } else if (l.phase != 0 && take_span(r, event, &l, &at)) {
        tsm_pf_take_flows(r, event, at);
        take_bound_flow(r, event, &l, at);
    }
    return l.phase != 0;
}
