/* events.c: turns track events into spans. */
#include "read/perfetto/reading.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MOST_PASSING_NAMES = 1 << 18, MOST_PASSING_BYTES = 32 << 20, LONGEST_CATEGORIES = 4096 };
enum { BEGIN = 1, END = 2, INSTANT = 3, COUNTER = 4 };

static const tsm_problem_type unknown_id = {TSM_REPAIRED,
                                            "name or other interned text is not in the file, and is left empty",
                                            "names or other interned texts are not in the file, and are left empty"};
static const tsm_problem_type other_type = {TSM_LOST, "event is a state or of an unknown type, and was left out",
                                            "events are states or of unknown types, and were left out"};
static const tsm_problem_type many_categories = {
    TSM_REPAIRED, "category would take its event's list past 4 KiB, and is left off",
    "categories would take their events' lists past 4 KiB, and are left off"};

uint32_t tsm_pf_look_up(tsm_pf_reading *r, const tsm_pf_event *event, uint64_t table, uint64_t id)
{
    uint64_t string = tsm_map_get(&event->sequence->interned, table, id);
    if (TSM_LIKELY(string != TSM_ABSENT))
        return (uint32_t)string;
    if (id != 0)
        tsm_pf_count(r, &unknown_id, event->packet);
    return 0;
}

uint64_t tsm_pf_name_key(const tsm_pf_reading *r, const tsm_pf_event *event)
{
    tsm_str name = tsm_pf_text(r, event->name);
    return name.size > 0 ? XXH3_64bits(name.data, name.size) | 1 : 0;
}

static uint32_t passing_name(tsm_pf_reading *r, tsm_str name)
{
    if (r->passing_names.texts.count >= MOST_PASSING_NAMES || r->passing_names.bytes >= MOST_PASSING_BYTES) {
        tsm_string_pool_clear(&r->passing_names);
        tsm_map_free(&r->sites);
    }
    uint32_t number = tsm_string_pool_intern(&r->passing_names, name);
    return number != 0 ? number | TSM_PF_PASSING_NAME : 0;
}

/* Each id stands for a whole text, so a short packet could otherwise make a list of any length. */
static void add_category(tsm_pf_reading *r, const tsm_pf_event *event, tsm_str category)
{
    if (r->scratch.size > 0 && category.size > 0) {
        if (r->scratch.size + category.size >= LONGEST_CATEGORIES) {
            tsm_pf_count(r, &many_categories, event->packet);
            return;
        }
        tsm_buf_add_char(&r->scratch, ',');
    }
    tsm_buf_add(&r->scratch, category);
}

static void read_labels(tsm_pf_reading *r, tsm_pf_event *event)
{
    tsm_str location = {0};
    r->scratch.size = 0;
    for (tsm_wire w = tsm_wire_of(tsm_pf_event_bytes(event->packet)); tsm_wire_next(&w);) {
        if (w.key == EVENT_NAME && event->name == 0) {
            event->name = passing_name(r, tsm_wire_bytes(&w));
        } else if (w.key == EVENT_CATEGORY) {
            add_category(r, event, tsm_wire_bytes(&w));
        } else if (w.key == EVENT_CATEGORY_ID) {
            add_category(r, event, tsm_pf_text(r, tsm_pf_look_up(r, event, INTERNED_CATEGORIES, w.value)));
        } else if (w.key == EVENT_PACKED_CATEGORY_IDS) {
            uint64_t id;
            for (const char *at = tsm_wire_bytes(&w).data; (at = tsm_wire_varint(at, w.at, &id));)
                add_category(r, event, tsm_pf_text(r, tsm_pf_look_up(r, event, INTERNED_CATEGORIES, id)));
        } else if (w.key == EVENT_LOCATION_ID) {
            event->location = tsm_pf_look_up(r, event, INTERNED_LOCATIONS, w.value);
        } else if (w.key == EVENT_LOCATION) {
            location = tsm_wire_bytes(&w);
        }
    }
    event->category = tsm_string_pool_intern(&r->strings, tsm_buf_str(&r->scratch));
    if (location.data)
        event->location = tsm_pf_location(r, location);
}

TSM_INLINE uint32_t find_place(tsm_pf_reading *r, const tsm_pf_packet *packet, const tsm_pf_sequence *sequence)
{
    uint32_t usual = sequence->place ? sequence->place : sequence->thread;
    if (usual != 0 && !(packet->flags & TSM_PF_HAS_TRACK))
        return usual;
    return tsm_pf_place_of_uuid(r->places, packet->machine, packet->track);
}

TSM_INLINE tsm_pf_site find_site(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_use use)
{
    uint64_t texts = (uint64_t)event->category << 32 | event->name, rest = (uint64_t)use << 32 | event->location;
    tsm_pf_site site = {.packed = tsm_map_get(&r->sites, texts, rest)};
    if (TSM_UNLIKELY(site.packed == TSM_ABSENT)) {
        site = tsm_pf_learn_site(r, event, use);
        r->trace->failed |= !tsm_map_put(&r->sites, texts, rest, site.packed);
    }
    return site;
}

TSM_INLINE uint32_t find_track(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_site site)
{
    uint32_t track = tsm_pf_use_place(r->places, event->place)->track;
    if (site.on_device && r->trace->tracks.items[track].type != TSM_TRACK_QUEUE)
        return tsm_pf_queue_of(r, event, site);
    return track;
}

TSM_INLINE void *keep_details(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_site site)
{
    bool needed = tsm_emitter_needs(r->emitter, TSM_NEED_TEXT | TSM_NEED_ARGS | TSM_NEED_LAUNCHES);
    return needed && (event->packet->flags & TSM_PF_HAS_ANNOTATIONS) ? tsm_pf_keep_details(r, event, site) : NULL;
}

TSM_INLINE tsm_pf_spot take_edge(tsm_pf_reading *r, const tsm_pf_event *event, bool begins, const tsm_pair_key *key,
                                 tsm_edge *edge)
{
    tsm_pf_site site = begins ? find_site(r, event, key ? TSM_PF_ASYNC : TSM_PF_SLICE) : (tsm_pf_site){.packed = 0};
    *edge = (tsm_edge){.time = event->time,
                       .offset = event->packet->offset,
                       .name = event->name ? tsm_pf_name_key(r, event) : 0,
                       .category = event->category,
                       .lane = key ? TSM_ASYNC_LANE : tsm_pf_lane_of(r->places, event->place, r->stretch),
                       .site = site.id,
                       .track = find_track(r, event, site),
                       .begins = begins};
    if (key)
        edge->key = *key;
    edge->args = keep_details(r, event, site);
    tsm_pairs_add(r->pairs, edge);
    return (tsm_pf_spot){.site = edge->site, .track = edge->track};
}

tsm_pf_spot tsm_pf_take_edge(tsm_pf_reading *r, const tsm_pf_event *event, bool begins, const tsm_pair_key *key)
{
    tsm_edge edge;
    return take_edge(r, event, begins, key, &edge);
}

tsm_pf_spot tsm_pf_take_whole(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_use use, int64_t end)
{
    tsm_pf_site site = find_site(r, event, use);
    tsm_span span = {.start = event->time, .end = end, .site = site.id, .track = find_track(r, event, site)};
    void *details = keep_details(r, event, site);
    tsm_trace_cover(r->trace, span.start, TSM_MAX(span.start, end));
    if (site.is_lone_launch)
        tsm_pf_emit_launch(r, span, details);
    else
        tsm_pf_emit(r, span, details, NULL);
    free(details);
    return (tsm_pf_spot){span.site, span.track};
}

/* The parts of an event that make it more than an edge. */
TSM_INLINE uint32_t parts_beyond_edge(const tsm_pf_reading *r)
{
    return TSM_PF_HAS_TYPED_ARGS | TSM_PF_HAS_EXTRA_COUNTERS | TSM_PF_HAS_LEGACY | TSM_PF_HAS_LEGACY_TIME |
           (tsm_emitter_needs(r->emitter, TSM_NEED_LINKS) ? TSM_PF_HAS_FLOWS : 0);
}

bool tsm_pf_take_event(tsm_pf_reading *r, const tsm_pf_packet *packet, tsm_pf_sequence *sequence, int64_t time,
                       tsm_edge *edge)
{
    tsm_pf_event event = {packet, sequence, time, .place = find_place(r, packet, sequence)};
    if (packet->name_id != 0)
        event.name = tsm_pf_look_up(r, &event, INTERNED_NAMES, packet->name_id);
    if (packet->flags & TSM_PF_HAS_LABELS)
        read_labels(r, &event);
    else if (packet->category_id != 0)
        event.category = tsm_pf_look_up(r, &event, INTERNED_CATEGORIES, packet->category_id);
    r->typed_args += (packet->flags & TSM_PF_HAS_TYPED_ARGS) != 0;
    if (TSM_UNLIKELY(packet->flags & TSM_PF_HAS_EXTRA_COUNTERS))
        tsm_pf_take_extra_counters(r, &event);
    if (TSM_UNLIKELY(packet->flags & TSM_PF_HAS_LEGACY) && tsm_pf_take_legacy(r, &event))
        return false;
    if (packet->type == BEGIN || packet->type == END) {
        tsm_pf_take_flows(r, &event, take_edge(r, &event, packet->type == BEGIN, NULL, edge));
        return !edge->args && !(packet->flags & parts_beyond_edge(r));
    }
    if (packet->type == INSTANT)
        tsm_pf_take_flows(r, &event, tsm_pf_take_whole(r, &event, TSM_PF_POINT, time));
    else if (packet->type == COUNTER)
        tsm_pf_take_counter(r, &event);
    else
        tsm_pf_count(r, &other_type, packet);
    return false;
}
