/* sequences.c: takes each packet in turn: its sequence's state, its time, and then what it holds. */
#include "read/perfetto/reading.h"

static const tsm_problem_type damaged = {
    TSM_LOST, "stretch of the file is damaged and was skipped; no span is paired across it",
    "stretches of the file are damaged and were skipped; no span is paired across them"};
static const tsm_problem_type dropped = {TSM_LOST, "gap in the recording, where the producer lost packets",
                                         "gaps in the recording, where the producer lost packets"};
static const tsm_problem_type no_state = {
    TSM_LOST, "packet depends on earlier ones that the recording lost or overwrote, and was left out",
    "packets depend on earlier ones that the recording lost or overwrote, and were left out"};
static const tsm_problem_type no_sequence = {TSM_LOST, "event has no sequence id and was left out",
                                             "events have no sequence id and were left out"};
static const tsm_problem_type no_time = {TSM_LOST, "event has no usable time and was left out",
                                         "events have no usable time and were left out"};
static const tsm_problem_type loose_clock = {
    TSM_REPAIRED, "event is on a clock that no snapshot ties to the trace's; its time is taken as it is",
    "events are on a clock that no snapshot ties to the trace's; their times are taken as they are"};

void tsm_pf_forget_time_problems(tsm_trace *trace)
{
    tsm_problems_forget(&trace->problems, &no_time);
    tsm_problems_forget(&trace->problems, &loose_clock);
}

static void clear_state(tsm_pf_sequence *s)
{
    tsm_buf_free(&s->event_defaults);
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

/* NULL when out of memory. */
static tsm_pf_sequence *find_sequence(tsm_pf_reading *r, const tsm_pf_packet *packet)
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
    s->event_defaults.size = 0;
    tsm_buf_add(&s->event_defaults, of_events);
    r->trace->failed |= s->event_defaults.failed;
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

static void take_state(tsm_pf_reading *r, tsm_pf_sequence *s, const tsm_pf_packet *packet)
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
        else if (w.key == PACKET_SNAPSHOT)
            tsm_pf_clocks_add_snapshot(&r->clocks, tsm_wire_bytes(&w), s->machine, s->id);
    }
}

static void adopt_thread(tsm_pf_reading *r, tsm_pf_sequence *s, tsm_str descriptor)
{
    s->thread = tsm_pf_describe_thread(r->places, s->machine, descriptor);
    s->legacy_us = (int64_t)tsm_wire_find_number(descriptor, THREAD_BASE_TIME);
    s->has_legacy_time = true;
}

static void take_messages(tsm_pf_reading *r, tsm_pf_sequence *s, const tsm_pf_packet *packet)
{
    for (tsm_wire w = tsm_wire_of(tsm_pf_packet_bytes(packet)); tsm_wire_next(&w);) {
        if (w.key == PACKET_TRACK) {
            tsm_pf_describe_track(r->places, s->machine, tsm_wire_bytes(&w));
            tsm_str thread = tsm_wire_find_bytes(tsm_wire_bytes(&w), TRACK_THREAD);
            if (thread.size > 0 && tsm_wire_find_number(tsm_pf_packet_bytes(packet), PACKET_CLEARED))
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

/* A reading in nanoseconds of some clock. */
typedef struct {
    int64_t value;
    uint32_t clock; /* 0 if there is none. */
} stamp;

static uint32_t clock_of(tsm_pf_reading *r, const tsm_pf_sequence *s, uint32_t id)
{
    return tsm_pf_clock_of(&r->clocks, (tsm_pf_clock_name){id, s->machine, s->id});
}

TSM_INLINE stamp packet_stamp(tsm_pf_reading *r, tsm_pf_sequence *s, const tsm_pf_packet *packet)
{
    if (!(packet->flags & TSM_PF_HAS_TIME))
        return (stamp){0};
    if (TSM_UNLIKELY(s->clock == 0 && packet->clock == 0)) {
        /* The service's packets come first, and must not settle which clock is the trace's. */
        if (s->clock_id == 0 && !(packet->flags & TSM_PF_HAS_EVENT))
            return (stamp){0};
        s->clock = clock_of(r, s, s->clock_id);
    }
    stamp out = {.clock = packet->clock != 0 ? clock_of(r, s, packet->clock) : s->clock};
    if (out.clock != 0 && !tsm_pf_clock_read(&r->clocks.clocks.items[out.clock], packet->time, &out.value))
        out.clock = 0;
    return out;
}

static stamp legacy_stamp(tsm_pf_reading *r, tsm_pf_sequence *s, const tsm_pf_packet *packet, stamp usual)
{
    for (tsm_wire w = tsm_wire_of(tsm_pf_event_bytes(packet)); tsm_wire_next(&w);) {
        int64_t us = (int64_t)w.value;
        if (w.key == EVENT_TIME_DELTA) {
            if (!s->has_legacy_time || __builtin_add_overflow(s->legacy_us, us, &us))
                return (stamp){0};
            s->legacy_us = us;
        } else if (w.key != EVENT_TIME || us == 0) {
            continue;
        }
        stamp out = {.clock = clock_of(r, s, TSM_PF_MONOTONIC)};
        return __builtin_mul_overflow(us, 1000, &out.value) ? (stamp){0} : out;
    }
    return usual;
}

/* For a clock that the snapshots so far do not tie to the trace's. Later ones may. */
static bool convert_loose(tsm_pf_reading *r, const tsm_pf_packet *packet, tsm_pf_clock so_far, int64_t *time)
{
    if (r->snapshots_at_miss == 0)
        r->snapshots_at_miss = r->clocks.snapshots + 1;
    tsm_pf_clocks *all = r->all_clocks ? r->all_clocks : &r->clocks;
    uint32_t number = tsm_pf_clock_of(all, (tsm_pf_clock_name){so_far.id, packet->machine, packet->sequence});
    if (number != 0 && all->clocks.items[number].distance != 0) {
        const tsm_pf_clock *clock = &all->clocks.items[number];
        if (!so_far.in_snapshot && (clock->is_incremental || __builtin_mul_overflow(*time, clock->unit, time)))
            return false;
        return tsm_pf_clock_convert(all, clock, time);
    }
    bool is_readable = so_far.id < TSM_PF_FIRST_CUSTOM_CLOCK || so_far.in_snapshot;
    if (is_readable && all->snapshots > 0)
        tsm_pf_count(r, &loose_clock, packet);
    return is_readable;
}

TSM_INLINE void take_event(tsm_pf_reading *r, tsm_pf_sequence *s, const tsm_pf_packet *packet, stamp at)
{
    if (TSM_UNLIKELY(packet->flags & TSM_PF_HAS_LEGACY_TIME))
        at = legacy_stamp(r, s, packet, at);
    bool usable = at.clock != 0;
    if (usable) {
        const tsm_pf_clock *clock = &r->clocks.clocks.items[at.clock];
        usable = TSM_LIKELY(clock->distance != 0) ? tsm_pf_clock_convert(&r->clocks, clock, &at.value)
                                                  : convert_loose(r, packet, *clock, &at.value);
    }
    if (TSM_UNLIKELY(s->id == 0))
        tsm_pf_count(r, &no_sequence, packet);
    else if (TSM_UNLIKELY(!usable || at.value <= -TSM_TIME_LIMIT || at.value >= TSM_TIME_LIMIT))
        tsm_pf_count(r, &no_time, packet);
    else
        tsm_pf_take_event(r, packet, s, at.value);
}

TSM_INLINE void take_packet(tsm_pf_reading *r, tsm_pf_sequence *s, const tsm_pf_packet *packet)
{
    if (TSM_UNLIKELY(packet->flags & (TSM_PF_CLEARS_STATE | TSM_PF_AFTER_LOSS | TSM_PF_HAS_MORE)))
        take_state(r, s, packet);
    if (TSM_UNLIKELY(!s->is_valid && (packet->flags & TSM_PF_NEEDS_STATE))) {
        tsm_pf_count(r, &no_state, packet);
        return;
    }
    s->has_begun = true;
    stamp at = packet_stamp(r, s, packet);
    if (TSM_UNLIKELY(packet->flags & TSM_PF_HAS_MORE))
        take_messages(r, s, packet);
    if (packet->flags & TSM_PF_HAS_EVENT)
        take_event(r, s, packet, at);
}

static void take_damage(tsm_pf_reading *r, const tsm_pf_packet *packet)
{
    if (!r->after_damage) {
        tsm_pf_count(r, &damaged, packet);
        r->stretch++;
    }
    r->after_damage = true;
}

void tsm_pf_take(void *reading, const tsm_pf_packet *packets, size_t count)
{
    tsm_pf_reading *r = reading;
    tsm_pf_sequence *s = NULL;
    for (size_t i = 0; i < count; i++) {
        const tsm_pf_packet *packet = &packets[i];
        if (TSM_UNLIKELY(packet->flags & TSM_PF_DAMAGED)) {
            take_damage(r, packet);
            continue;
        }
        if ((!s || s->id != packet->sequence || s->machine != packet->machine) && !(s = find_sequence(r, packet)))
            return;
        r->after_damage = false;
        r->packets++;
        take_packet(r, s, packet);
    }
    r->trace->failed |= r->clocks.failed || r->strings.failed || r->scratch.failed || r->json.failed;
}
