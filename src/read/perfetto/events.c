/* events.c: turns track events into spans. */
#include "read/perfetto/reading.h"

enum { BEGIN = 1, END = 2, INSTANT = 3, COUNTER = 4 };

static const tsm_problem_type unknown_id = {TSM_REPAIRED,
                                            "name or other interned text is not in the file, and is left empty",
                                            "names or other interned texts are not in the file, and are left empty"};
static const tsm_problem_type other_type = {TSM_LOST, "event is a state or of an unknown type, and was left out",
                                            "events are states or of unknown types, and were left out"};

uint32_t tsm_pf_look_up(tsm_pf_reading *r, const tsm_pf_event *event, uint64_t table, uint64_t id)
{
    uint64_t string = tsm_map_get(&event->sequence->interned, table, id);
    if (TSM_LIKELY(string != TSM_ABSENT))
        return (uint32_t)string;
    if (id != 0)
        tsm_pf_count(r, &unknown_id, event->packet);
    return 0;
}

static void add_category(tsm_buf *list, tsm_str category)
{
    if (list->size > 0 && category.size > 0)
        tsm_buf_add_char(list, ',');
    tsm_buf_add(list, category);
}

static void read_labels(tsm_pf_reading *r, tsm_pf_event *event)
{
    tsm_str location = {0};
    r->scratch.size = 0;
    for (tsm_wire w = tsm_wire_of(tsm_pf_event_bytes(event->packet)); tsm_wire_next(&w);) {
        if (w.key == EVENT_NAME && event->name == 0) {
            event->name = tsm_string_pool_intern(&r->strings, tsm_wire_bytes(&w));
        } else if (w.key == EVENT_CATEGORY) {
            add_category(&r->scratch, tsm_wire_bytes(&w));
        } else if (w.key == EVENT_CATEGORY_ID) {
            add_category(&r->scratch, tsm_pf_text(r, tsm_pf_look_up(r, event, INTERNED_CATEGORIES, w.value)));
        } else if (w.key == EVENT_PACKED_CATEGORY_IDS) {
            uint64_t id;
            for (const char *at = tsm_wire_bytes(&w).data; (at = tsm_wire_varint(at, w.at, &id));)
                add_category(&r->scratch, tsm_pf_text(r, tsm_pf_look_up(r, event, INTERNED_CATEGORIES, id)));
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

TSM_INLINE tsm_pf_spot take_edge(tsm_pf_reading *r, const tsm_pf_event *event, bool begins, const tsm_pair_key *key)
{
    tsm_pf_site site = begins ? find_site(r, event, key ? TSM_PF_ASYNC : TSM_PF_SLICE) : (tsm_pf_site){.packed = 0};
    tsm_edge edge = {.time = event->time,
                     .offset = event->packet->offset,
                     .name = event->name,
                     .category = event->category,
                     .lane = key ? TSM_ASYNC_LANE : tsm_pf_lane_of(r->places, event->place, r->stretch),
                     .site = site.id,
                     .track = find_track(r, event, site),
                     .begins = begins};
    if (key)
        edge.key = *key;
    edge.args = keep_details(r, event, site);
    tsm_pairs_add(r->pairs, &edge);
    return (tsm_pf_spot){.site = edge.site, .track = edge.track};
}

tsm_pf_spot tsm_pf_take_edge(tsm_pf_reading *r, const tsm_pf_event *event, bool begins, const tsm_pair_key *key)
{
    return take_edge(r, event, begins, key);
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

void tsm_pf_take_event(tsm_pf_reading *r, const tsm_pf_packet *packet, tsm_pf_sequence *sequence, int64_t time)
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
        return;
    if (packet->type == BEGIN || packet->type == END)
        tsm_pf_take_flows(r, &event, take_edge(r, &event, packet->type == BEGIN, NULL));
    else if (packet->type == INSTANT)
        tsm_pf_take_flows(r, &event, tsm_pf_take_whole(r, &event, TSM_PF_POINT, time));
    else if (packet->type == COUNTER)
        tsm_pf_take_counter(r, &event);
    else
        tsm_pf_count(r, &other_type, packet);
}
