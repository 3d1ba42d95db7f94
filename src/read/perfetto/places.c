#include "read/perfetto/places.h"

#include "base/number.h"
#include "model/limits.h"
#include "read/perfetto/fields.h"

#include <inttypes.h>
#include <stdio.h>

/* Some places lead to no track of their own: counters, lanes and those that no event uses. */
enum { MOST_PLACES = 2 * TSM_MOST_TRACKS };
#define NO_TID INT64_MIN

bool tsm_pf_places_begin(tsm_pf_places *p)
{
    p->misplaced = false;
    for (size_t i = 0; i < p->list.count; i++) {
        tsm_pf_place *place = &p->list.items[i];
        place->is_used = false;
        place->track = place->counter_site = 0;
    }
    return tsm_vec_extend(&p->list, 1);
}

static uint32_t find_or_add(tsm_pf_places *p, tsm_map *map, uint64_t a, uint64_t b, tsm_pf_place place)
{
    uint64_t number = tsm_map_get(map, a, b);
    if (number != TSM_ABSENT)
        return (uint32_t)number;
    if (p->list.count > MOST_PLACES)
        tsm_trace_exceed(p->trace, TSM_PAST_TRACKS);
    else if (tsm_vec_push(&p->list, place) && tsm_map_put(map, a, b, p->list.count - 1))
        return (uint32_t)p->list.count - 1;
    p->trace->failed = true;
    return 0;
}

uint32_t tsm_pf_place_of_uuid(tsm_pf_places *p, uint32_t machine, uint64_t uuid)
{
    uint64_t number = tsm_map_get(&p->by_uuid, machine, uuid);
    if (TSM_LIKELY(number != TSM_ABSENT))
        return (uint32_t)number;
    return find_or_add(p, &p->by_uuid, machine, uuid, (tsm_pf_place){.uuid = uuid, .machine = machine});
}

static uint64_t process_key(uint32_t machine, int64_t pid)
{
    return (uint64_t)machine << 32 | (uint32_t)pid;
}

uint32_t tsm_pf_place_of_thread(tsm_pf_places *p, uint32_t machine, int64_t pid, int64_t tid)
{
    tsm_pf_place place = {
        .type = tid == NO_TID ? TSM_PF_PROCESS : TSM_PF_THREAD, .machine = machine, .pid = pid, .tid = tid};
    return find_or_add(p, &p->by_ids, process_key(machine, pid), (uint64_t)tid, place);
}

uint32_t tsm_pf_place_of_process(tsm_pf_places *p, uint32_t machine, int64_t pid)
{
    return tsm_pf_place_of_thread(p, machine, pid, NO_TID);
}

void tsm_pf_name_place(tsm_pf_places *p, uint32_t place, tsm_str name)
{
    if (name.size > 0)
        p->list.items[place].name = tsm_trace_string(p->trace, name);
}

uint32_t tsm_pf_describe_process(tsm_pf_places *p, uint32_t machine, tsm_str descriptor)
{
    uint32_t place = tsm_pf_place_of_process(p, machine, (int32_t)tsm_wire_find_number(descriptor, PROCESS_PID));
    tsm_pf_name_place(p, place, tsm_wire_find_bytes(descriptor, PROCESS_NAME));
    for (tsm_wire w = tsm_wire_of(descriptor); p->list.items[place].name == 0 && tsm_wire_next(&w);) {
        if (w.key == PROCESS_COMMAND)
            tsm_pf_name_place(p, place, tsm_wire_bytes(&w));
    }
    return place;
}

uint32_t tsm_pf_describe_thread(tsm_pf_places *p, uint32_t machine, tsm_str descriptor)
{
    uint32_t place = tsm_pf_place_of_thread(p, machine, (int32_t)tsm_wire_find_number(descriptor, THREAD_PID),
                                            (int64_t)tsm_wire_find_number(descriptor, THREAD_TID));
    tsm_pf_name_place(p, place, tsm_wire_find_bytes(descriptor, THREAD_NAME));
    return place;
}

/* The first uuid of a thread or process is that very place, so events that name it by its ids share its stack. */
static void take_ids(tsm_pf_places *p, uint32_t number, tsm_pf_place *said, int64_t pid, int64_t tid)
{
    said->type = tid == NO_TID ? TSM_PF_PROCESS : TSM_PF_THREAD;
    said->pid = pid;
    said->tid = tid;
    uint64_t key = process_key(said->machine, pid);
    if (p->list.items[number].type == TSM_PF_PLAIN && tsm_map_get(&p->by_ids, key, (uint64_t)tid) == TSM_ABSENT)
        p->trace->failed |= !tsm_map_put(&p->by_ids, key, (uint64_t)tid, number);
}

static void take_counter(tsm_pf_places *p, tsm_pf_place *said, tsm_str counter)
{
    static const char *const names[] = {"", "thread_time", "thread_instruction_count"};
    uint64_t kind = tsm_wire_find_number(counter, COUNTER_KIND);
    said->type = TSM_PF_COUNTER;
    said->multiplier = (int64_t)tsm_wire_find_number(counter, COUNTER_MULTIPLIER);
    said->is_incremental = tsm_wire_find_number(counter, COUNTER_IS_INCREMENTAL) != 0;
    if (said->name == 0 && kind < TSM_COUNT(names))
        said->name = tsm_trace_string(p->trace, tsm_str_of(names[kind]));
}

/* What tracesum's own writer says of a track. */
static void take_description(tsm_pf_places *p, tsm_pf_place *said, tsm_str text)
{
    static const struct {
        const char *prefix;
        tsm_pf_place_type type;
    } words[] = {{"tracesum:device:", TSM_PF_DEVICE},
                 {"tracesum:queue:", TSM_PF_QUEUE},
                 {"tracesum:nesting-queue:", TSM_PF_NESTING_QUEUE},
                 {"tracesum:lane:", TSM_PF_LANE}};
    for (size_t i = 0; i < TSM_COUNT(words); i++) {
        if (!tsm_str_starts(text, words[i].prefix))
            continue;
        tsm_str id = tsm_str_skip(text, strlen(words[i].prefix));
        int64_t owner;
        said->type = words[i].type;
        if (said->type != TSM_PF_LANE)
            said->id = tsm_trace_string(p->trace, id);
        else if (tsm_parse_int(id, &owner))
            said->parent = tsm_pf_place_of_uuid(p, said->machine, (uint64_t)owner);
    }
}

static void take_field(tsm_pf_places *p, uint32_t number, tsm_pf_place *said, const tsm_wire *w)
{
    tsm_str bytes = (w->key & 7) == 2 ? tsm_wire_bytes(w) : TSM_STR("");
    bool is_plain = said->type == TSM_PF_PLAIN;
    if (w->key == TRACK_NAME || w->key == TRACK_STATIC_NAME || w->key == TRACK_ATRACE_NAME) {
        said->name = tsm_trace_string(p->trace, bytes);
    } else if (w->key == TRACK_PARENT && said->type != TSM_PF_LANE && w->value != 0) {
        said->parent = tsm_pf_place_of_uuid(p, said->machine, w->value);
    } else if (w->key == TRACK_THREAD) {
        if (is_plain)
            take_ids(p, number, said, (int32_t)tsm_wire_find_number(bytes, THREAD_PID),
                     (int64_t)tsm_wire_find_number(bytes, THREAD_TID));
        tsm_pf_describe_thread(p, said->machine, bytes);
    } else if (w->key == TRACK_PROCESS) {
        if (is_plain)
            take_ids(p, number, said, (int32_t)tsm_wire_find_number(bytes, PROCESS_PID), NO_TID);
        tsm_pf_describe_process(p, said->machine, bytes);
    } else if (w->key == TRACK_COUNTER && is_plain) {
        take_counter(p, said, bytes);
    } else if (w->key == TRACK_DESCRIPTION && is_plain) {
        take_description(p, said, bytes);
    }
}

void tsm_pf_describe_track(tsm_pf_places *p, uint32_t machine, tsm_str descriptor)
{
    uint32_t number = tsm_pf_place_of_uuid(p, machine, tsm_wire_find_number(descriptor, TRACK_UUID));
    tsm_pf_place said = {.machine = machine};
    for (tsm_wire w = tsm_wire_of(descriptor); tsm_wire_next(&w);)
        take_field(p, number, &said, &w);
    tsm_pf_place *place = &p->list.items[number];
    bool gets_type = place->type == TSM_PF_PLAIN && said.type != TSM_PF_PLAIN;
    if (gets_type) {
        place->type = said.type;
        place->pid = said.pid;
        place->tid = said.tid;
        place->id = said.id;
        place->multiplier = said.multiplier;
        place->is_incremental = said.is_incremental;
    }
    bool has_ids = place->type == TSM_PF_THREAD || place->type == TSM_PF_PROCESS;
    bool gets_parent = !has_ids && place->parent == 0 && said.parent != 0;
    if (gets_parent)
        place->parent = said.parent;
    /* A counter's name is in its samples by now. A thread's own name is better than its track's. */
    bool gets_name = said.name != 0 && (place->name == 0 || !(has_ids || place->type == TSM_PF_COUNTER));
    if (gets_name)
        place->name = said.name;
    p->misplaced |= place->is_used && (gets_type || gets_parent || (gets_name && place->type == TSM_PF_COUNTER));
}

static uint32_t numbered_track(tsm_trace *trace, uint32_t parent, tsm_track_type type, int64_t number)
{
    char text[TSM_NUMBER_ROOM];
    bool is_uuid = type != TSM_TRACK_PROCESS && type != TSM_TRACK_THREAD;
    char *end = is_uuid ? tsm_print_uint(text, (uint64_t)number) : tsm_print_int(text, number);
    return tsm_trace_track(trace, parent, type, (tsm_str){text, (size_t)(end - text)});
}

static uint32_t machine_track(tsm_trace *trace, uint32_t machine)
{
    char text[TSM_NUMBER_ROOM];
    snprintf(text, sizeof text, "machine %" PRIu32, machine);
    return machine == 0 ? 0 : tsm_trace_track(trace, 0, TSM_TRACK_OTHER, tsm_str_of(text));
}

static uint32_t track_under(tsm_trace *trace, uint32_t parent, const tsm_pf_place *place)
{
    if (place->type == TSM_PF_PROCESS || place->type == TSM_PF_THREAD) {
        uint32_t process = numbered_track(trace, machine_track(trace, place->machine), TSM_TRACK_PROCESS, place->pid);
        return place->type == TSM_PF_PROCESS ? process : numbered_track(trace, process, TSM_TRACK_THREAD, place->tid);
    }
    if (place->type == TSM_PF_COUNTER || place->type == TSM_PF_LANE || place->uuid == 0)
        return parent;
    tsm_track_type type = place->type == TSM_PF_PLAIN    ? TSM_TRACK_OTHER
                          : place->type == TSM_PF_DEVICE ? TSM_TRACK_DEVICE
                                                         : TSM_TRACK_QUEUE;
    uint32_t track = numbered_track(trace, parent, type, (int64_t)place->uuid);
    if (type != TSM_TRACK_OTHER && track != 0) {
        trace->tracks.items[track].id = place->id;
        trace->tracks.items[track].work_nests = place->type == TSM_PF_NESTING_QUEUE;
    }
    return track;
}

/* Each place is marked on the way up, which breaks a cycle of parents. */
void tsm_pf_make_track(tsm_pf_places *p, uint32_t place)
{
    uint32_t chain[TSM_MOST_TRACK_LEVELS + 1];
    size_t count = 0;
    for (; !p->list.items[place].is_used; place = p->list.items[place].parent) {
        if (count == TSM_COUNT(chain)) {
            tsm_trace_exceed(p->trace, TSM_PAST_TRACK_LEVELS);
            return;
        }
        p->list.items[place].is_used = true;
        chain[count++] = place;
    }
    uint32_t track = p->list.items[place].track;
    while (count-- > 0) {
        tsm_pf_place *link = &p->list.items[chain[count]];
        track = link->track = track_under(p->trace, track ? track : machine_track(p->trace, link->machine), link);
    }
}

void tsm_pf_make_lane(tsm_pf_places *p, uint32_t place, uint32_t stretch)
{
    uint64_t lane = tsm_map_get(&p->lanes, place, stretch);
    if (lane == TSM_ABSENT)
        p->trace->failed |= !tsm_map_put(&p->lanes, place, stretch, lane = p->lanes.count);
    p->list.items[place].lane = (uint32_t)lane;
    p->list.items[place].stretch = stretch;
}

/* Other places can share the track of a thread or a process, whose name is with the one that its ids lead to. */
static void name_by_ids(tsm_pf_places *p, uint32_t track, const tsm_pf_place *place, int64_t tid)
{
    uint64_t owner = tsm_map_get(&p->by_ids, process_key(place->machine, place->pid), (uint64_t)tid);
    if (owner != TSM_ABSENT && track != 0)
        p->trace->tracks.items[track].name = p->list.items[owner].name;
}

void tsm_pf_places_finish(tsm_pf_places *p)
{
    for (const tsm_pf_place *place = p->list.items; place < p->list.items + p->list.count; place++) {
        tsm_track *track = &p->trace->tracks.items[place->track];
        if (place->type == TSM_PF_PROCESS || place->type == TSM_PF_THREAD) {
            name_by_ids(p, place->track, place, place->tid);
            name_by_ids(p, tsm_trace_process_of(p->trace, place->track), place, NO_TID);
        } else if (place->track != 0 && place->name != 0 && place->uuid != 0 && place->type != TSM_PF_COUNTER &&
                   place->type != TSM_PF_LANE) {
            track->name = place->name;
            track->id = place->id; /* A uuid means nothing to people. */
        }
    }
}

void tsm_pf_places_free(tsm_pf_places *p)
{
    tsm_vec_free(&p->list);
    tsm_map_free(&p->by_uuid);
    tsm_map_free(&p->by_ids);
    tsm_map_free(&p->lanes);
}
