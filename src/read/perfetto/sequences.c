/* sequences.c: what a writer's packets leave for its later ones, and the messages that are not events. */
#include "read/perfetto/reading.h"

static const tsm_problem_type dropped = {TSM_LOST, "gap in the recording, where the producer lost packets",
                                         "gaps in the recording, where the producer lost packets"};
static const tsm_problem_type crowded = {TSM_LOST, "clock snapshot has more than 32 clocks; the rest were left out",
                                         "clock snapshots have more than 32 clocks; the rest were left out"};

static void clear_state(tsm_pf_sequence *s)
{
    tsm_vec_free(&s->integer_tracks);
    tsm_vec_free(&s->real_tracks);
    tsm_map_free(&s->interned);
    tsm_map_free(&s->counter_sums);
    tsm_string_pool_free(&s->values);
    *s = (tsm_pf_sequence){.id = s->id, .machine = s->machine, .thread = s->thread, .is_valid = true};
}

void tsm_pf_sequences_free(tsm_pf_reading *r)
{
    for (size_t i = 0; i < r->sequences.count; i++)
        clear_state(&r->sequences.items[i]);
    tsm_vec_free(&r->sequences);
    tsm_map_free(&r->sequence_numbers);
}

tsm_pf_sequence *tsm_pf_find_sequence(tsm_pf_reading *r, const tsm_pf_packet *packet)
{
    uint64_t number = tsm_map_get(&r->sequence_numbers, packet->machine, packet->sequence);
    if (number != TSM_ABSENT)
        return &r->sequences.items[number];
    if (tsm_vec_push(&r->sequences, (tsm_pf_sequence){.id = packet->sequence, .machine = packet->machine}) &&
        tsm_map_put(&r->sequence_numbers, packet->machine, packet->sequence, r->sequences.count - 1))
        return tsm_vec_last(&r->sequences);
    r->trace->failed = true;
    return NULL;
}

static void take_defaults(tsm_pf_reading *r, tsm_pf_sequence *s, tsm_str defaults)
{
    tsm_str of_events = tsm_wire_find_bytes(defaults, PACKET_EVENT);
    uint64_t uuid = tsm_wire_find_number(of_events, EVENT_TRACK);
    s->clock_id = (uint32_t)tsm_wire_find_number(defaults, PACKET_CLOCK);
    s->clock = 0;
    s->place = uuid != 0 ? tsm_pf_place_of_uuid(r->places, s->machine, uuid) : 0;
    r->trace->failed |= !tsm_wire_collect(of_events, EVENT_INTEGER_TRACKS, &s->integer_tracks) ||
                        !tsm_wire_collect(of_events, EVENT_REAL_TRACKS, &s->real_tracks);
}

uint32_t tsm_pf_location(tsm_pf_reading *r, tsm_str message)
{
    uint32_t line = (uint32_t)tsm_wire_find_number(message, LOCATION_LINE);
    r->scratch.size = 0;
    tsm_buf_add(&r->scratch, (tsm_str){(const char *)&line, sizeof line});
    tsm_buf_add(&r->scratch, tsm_wire_find_bytes(message, LOCATION_FILE));
    return tsm_string_pool_intern(&r->strings, tsm_buf_str(&r->scratch));
}

static void take_interned(tsm_pf_reading *r, tsm_pf_sequence *s, tsm_str data)
{
    for (tsm_wire w = tsm_wire_of(data); tsm_wire_next(&w);) {
        if (w.key != INTERNED_CATEGORIES && w.key != INTERNED_NAMES && w.key != INTERNED_KEYS &&
            w.key != INTERNED_LOCATIONS && w.key != INTERNED_VALUES)
            continue;
        tsm_str entry = tsm_wire_bytes(&w);
        tsm_string_pool *pool = w.key == INTERNED_VALUES ? &s->values : &r->strings;
        uint32_t string = w.key == INTERNED_LOCATIONS
                              ? tsm_pf_location(r, entry)
                              : tsm_string_pool_intern(pool, tsm_wire_find_bytes(entry, ENTRY_TEXT));
        r->trace->failed |=
            !tsm_map_put(&s->interned, w.key, tsm_wire_find_number(entry, ENTRY_ID), string) || pool->failed;
    }
}

void tsm_pf_take_state(tsm_pf_reading *r, tsm_pf_sequence *s, const tsm_pf_packet *packet)
{
    tsm_str bytes = tsm_pf_packet_bytes(packet);
    /* A writer's first packet says that those before it were lost, though there were none. */
    if ((packet->flags & TSM_PF_AFTER_LOSS) && s->has_begun && !tsm_wire_find_number(bytes, PACKET_FIRST))
        tsm_pf_count(r, &dropped, packet);
    if (packet->flags & TSM_PF_CLEARS_STATE)
        clear_state(s);
    else if (packet->flags & TSM_PF_AFTER_LOSS)
        s->is_valid = s->has_legacy_time = false;
    for (tsm_wire w = tsm_wire_of(bytes); tsm_wire_next(&w);) {
        if (w.key == PACKET_DEFAULTS)
            take_defaults(r, s, tsm_wire_bytes(&w));
        else if (w.key == PACKET_INTERNED)
            take_interned(r, s, tsm_wire_bytes(&w));
        else if (w.key == PACKET_SNAPSHOT &&
                 !tsm_pf_clocks_add_snapshot(&r->clocks, tsm_wire_bytes(&w), s->machine, s->id))
            tsm_pf_count(r, &crowded, packet);
    }
}

static void adopt_thread(tsm_pf_reading *r, tsm_pf_sequence *s, tsm_str descriptor)
{
    s->thread = tsm_pf_describe_thread(r->places, s->machine, descriptor);
    s->legacy_us = (int64_t)tsm_wire_find_number(descriptor, THREAD_BASE_TIME);
    s->has_legacy_time = true;
}

void tsm_pf_take_messages(tsm_pf_reading *r, tsm_pf_sequence *s, const tsm_pf_packet *packet)
{
    bool clears_in_older_way = tsm_wire_find_number(tsm_pf_packet_bytes(packet), PACKET_CLEARED) != 0;
    for (tsm_wire w = tsm_wire_of(tsm_pf_packet_bytes(packet)); tsm_wire_next(&w);) {
        if (w.key == PACKET_TRACK) {
            tsm_pf_describe_track(r->places, s->machine, tsm_wire_bytes(&w));
            tsm_str thread = tsm_wire_find_bytes(tsm_wire_bytes(&w), TRACK_THREAD);
            if (thread.size > 0 && clears_in_older_way)
                adopt_thread(r, s, thread);
        } else if (w.key == PACKET_THREAD) {
            adopt_thread(r, s, tsm_wire_bytes(&w));
        } else if (w.key == PACKET_PROCESS) {
            tsm_pf_describe_process(r->places, s->machine, tsm_wire_bytes(&w));
        } else if ((w.key & 7) == 2) {
            tsm_pf_count_unread(r, packet, &w);
        }
    }
}
