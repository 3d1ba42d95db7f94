/* intake.c: takes each packet in turn: its sequence's state, its time, and then what it holds. */
#include "read/perfetto/reading.h"

enum { MOST_SEQUENCES = 250000 };
enum { MAY_CHANGE_STATE = TSM_PF_CLEARS_STATE | TSM_PF_AFTER_LOSS | TSM_PF_HAS_MORE };

static const tsm_problem_type damaged = {
    TSM_LOST, "stretch of the file is damaged and was skipped; no span is paired across it",
    "stretches of the file are damaged and were skipped; no span is paired across them"};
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

TSM_INLINE bool is_within_limits(int64_t time)
{
    return time > -TSM_TIME_LIMIT && time < TSM_TIME_LIMIT;
}

/* Fills in the shortcut, if one is given and the event did no more than add an edge. */
TSM_INLINE void take_event(tsm_pf_reading *r, tsm_pf_sequence *s, const tsm_pf_packet *packet, stamp at,
                           tsm_pf_shortcut *shortcut)
{
    if (TSM_UNLIKELY(packet->flags & TSM_PF_HAS_LEGACY_TIME))
        at = legacy_stamp(r, s, packet, at);
    bool usable = at.clock != 0, is_tied = usable && r->clocks.clocks.items[at.clock].distance != 0;
    if (usable) {
        const tsm_pf_clock *clock = &r->clocks.clocks.items[at.clock];
        usable = TSM_LIKELY(is_tied) ? tsm_pf_clock_convert(&r->clocks, clock, &at.value)
                                     : convert_loose(r, packet, *clock, &at.value);
    }
    uint64_t counted = r->problems_counted;
    tsm_edge edge;
    if (TSM_UNLIKELY(s->id == 0))
        tsm_pf_count(r, &no_sequence, packet);
    else if (TSM_UNLIKELY(!usable || !is_within_limits(at.value)))
        tsm_pf_count(r, &no_time, packet);
    else if (tsm_pf_take_event(r, packet, s, at.value, &edge) && shortcut && is_tied && r->problems_counted == counted)
        *shortcut = (tsm_pf_shortcut){r->era, at.clock, edge};
}

TSM_INLINE void take_packet(tsm_pf_reading *r, tsm_pf_sequence *s, const tsm_pf_packet *packet,
                            tsm_pf_shortcut *shortcut)
{
    if (TSM_UNLIKELY(packet->flags & MAY_CHANGE_STATE)) {
        r->era++;
        shortcut = NULL;
        tsm_pf_take_state(r, s, packet);
    }
    if (TSM_UNLIKELY(!s->is_valid && (packet->flags & TSM_PF_NEEDS_STATE))) {
        tsm_pf_count(r, &no_state, packet);
        return;
    }
    s->has_begun = true;
    stamp at = packet_stamp(r, s, packet);
    if (TSM_UNLIKELY(packet->flags & TSM_PF_HAS_MORE))
        tsm_pf_take_messages(r, s, packet);
    if (packet->flags & TSM_PF_HAS_EVENT)
        take_event(r, s, packet, at, shortcut);
}

static void take_damage(tsm_pf_reading *r, const tsm_pf_packet *packet)
{
    r->era++;
    if (!r->after_damage) {
        tsm_pf_count(r, &damaged, packet);
        r->stretch++;
    }
    r->after_damage = true;
}

static void take_in_full(tsm_pf_reading *r, const tsm_pf_packet *packet, tsm_pf_shortcut *shortcut)
{
    if (TSM_UNLIKELY(packet->flags & TSM_PF_DAMAGED)) {
        take_damage(r, packet);
        return;
    }
    tsm_pf_sequence *s = r->last_sequence;
    if (!s || s->id != packet->sequence || s->machine != packet->machine)
        s = r->last_sequence = tsm_pf_find_sequence(r, packet);
    r->after_damage = false;
    r->has_packets = true;
    if (s)
        take_packet(r, s, packet, shortcut);
}

TSM_INLINE void take_by_shortcut(tsm_pf_reading *r, tsm_pf_shortcut *shortcut, uint64_t timestamp, uint64_t offset)
{
    tsm_pf_clock *clock = &r->clocks.clocks.items[shortcut->clock];
    int64_t time;
    if (TSM_UNLIKELY(!tsm_pf_clock_read(clock, timestamp, &time) || !tsm_pf_clock_convert(&r->clocks, clock, &time) ||
                     !is_within_limits(time))) {
        tsm_pf_count(r, &no_time, &(tsm_pf_packet){.offset = offset});
        return;
    }
    shortcut->edge.time = time;
    shortcut->edge.offset = offset;
    tsm_pairs_add(r->pairs, &shortcut->edge);
}

static void refuse(tsm_pf_reading *r, const char *why)
{
    if (r->emitter->status == TSM_OK)
        r->emitter->status = tsm_fail(&r->emitter->error, TSM_LIMIT, "the trace is past a limit: %s", why);
}

/* A run is short, so a table passes its limit by little. */
static void check_tables(tsm_pf_reading *r)
{
    r->trace->failed |=
        r->clocks.failed || r->strings.failed || r->passing_names.failed || r->scratch.failed || r->json.failed;
    if (r->sequences.count > MOST_SEQUENCES)
        refuse(r, "it has more than 250,000 packet sequences");
    else if (r->strings.texts.count > TSM_MOST_STRINGS || r->strings.bytes > TSM_MOST_STRING_BYTES)
        refuse(r, "its interned names and categories pass 8,000,000, or 512 MiB");
    else if (r->clocks.is_full)
        refuse(r, "it has more than 4,000,000 clocks or pairs of clocks, or 16,000,000 readings of a pair");
}

void tsm_pf_take(void *reading, const tsm_pf_run *run)
{
    tsm_pf_reading *r = reading;
    r->era++;
    for (size_t i = 0; i < run->count; i++) {
        const tsm_pf_instance *instance = &run->instances[i];
        uint64_t offset = run->offset + (run->is_inflated ? 0 : instance->at);
        tsm_pf_packet *packet = &run->forms[instance->form];
        tsm_pf_shortcut *shortcut = packet->shortcut ? &r->shortcuts[packet->shortcut - 1] : NULL;
        if (shortcut && shortcut->era == r->era) {
            take_by_shortcut(r, shortcut, instance->time, offset);
            continue;
        }
        packet->time = instance->time;
        packet->offset = offset;
        take_in_full(r, packet, shortcut);
    }
    check_tables(r);
}
