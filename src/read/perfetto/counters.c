/* counters.c: turns counter events, and the extra values on other events, into samples. */
#include "read/perfetto/reading.h"

#include <math.h>

static const tsm_problem_type bad_sample = {TSM_LOST, "counter value is no finite number and was left out",
                                            "counter values are no finite numbers and were left out"};
static const tsm_problem_type no_track = {TSM_LOST, "counter value names no track and was left out",
                                          "counter values name no track and were left out"};

static uint32_t counter_site(tsm_pf_reading *r, tsm_str name)
{
    return tsm_trace_site(r->trace, (tsm_site){.name = tsm_trace_name(r->trace, name), .kind = TSM_KIND_INSTANT});
}

/* A finite double never has the bits of TSM_ABSENT. */
static double add_to_sum(tsm_pf_reading *r, const tsm_pf_event *event, uint32_t place, double delta)
{
    uint64_t bits = tsm_map_get(&event->sequence->counter_sums, place, 0);
    double sum = delta + (bits == TSM_ABSENT ? 0 : tsm_wire_real(bits));
    memcpy(&bits, &sum, sizeof bits);
    r->trace->failed |= isfinite(sum) && !tsm_map_put(&event->sequence->counter_sums, place, 0, bits);
    return sum;
}

static void take_value(tsm_pf_reading *r, const tsm_pf_event *event, uint32_t number, double value)
{
    tsm_pf_place *place = tsm_pf_use_place(r->places, number);
    if (!tsm_emitter_needs(r->emitter, TSM_NEED_SAMPLES))
        return;
    if (place->multiplier > 0)
        value *= (double)place->multiplier;
    if (place->is_incremental)
        value = add_to_sum(r, event, number, value);
    if (place->counter_site == 0)
        place->counter_site = counter_site(r, tsm_trace_text(r->trace, place->name));
    if (isfinite(value))
        tsm_emit_sample(r->emitter, (tsm_sample){event->time, value, place->counter_site, place->track});
    else
        tsm_pf_count(r, &bad_sample, event->packet);
}

/* Writers that leave out default values leave out a 0. */
void tsm_pf_take_counter(tsm_pf_reading *r, const tsm_pf_event *event)
{
    double value = 0;
    for (tsm_wire w = tsm_wire_of(tsm_pf_event_bytes(event->packet)); tsm_wire_next(&w);) {
        if (w.key == EVENT_INTEGER || w.key == EVENT_REAL)
            value = w.key == EVENT_REAL ? tsm_wire_real(w.value) : (double)(int64_t)w.value;
    }
    tsm_trace_cover(r->trace, event->time, event->time);
    take_value(r, event, event->place, value);
}

static void take_extra(tsm_pf_reading *r, const tsm_pf_event *event, bool are_real)
{
    tsm_str bytes = tsm_pf_event_bytes(event->packet);
    r->trace->failed |= !tsm_wire_collect(bytes, are_real ? EVENT_REAL_TRACKS : EVENT_INTEGER_TRACKS, &r->own_tracks);
    const tsm_wire_numbers *tracks = r->own_tracks.count > 0 ? &r->own_tracks
                                     : are_real              ? &event->sequence->real_tracks
                                                             : &event->sequence->integer_tracks;
    tsm_wire_list values = tsm_wire_list_of(bytes, are_real ? EVENT_EXTRA_REALS : EVENT_EXTRA_INTEGERS);
    uint64_t bits;
    for (size_t i = 0; tsm_wire_list_next(&values, &bits); i++) {
        if (i < tracks->count)
            take_value(r, event, tsm_pf_place_of_uuid(r->places, event->packet->machine, tracks->items[i]),
                       are_real ? tsm_wire_real(bits) : (double)(int64_t)bits);
        else if (tsm_emitter_needs(r->emitter, TSM_NEED_SAMPLES))
            tsm_pf_count(r, &no_track, event->packet);
    }
}

void tsm_pf_take_extra_counters(tsm_pf_reading *r, const tsm_pf_event *event)
{
    tsm_trace_cover(r->trace, event->time, event->time);
    take_extra(r, event, false);
    take_extra(r, event, true);
}

void tsm_pf_take_legacy_counter(tsm_pf_reading *r, const tsm_pf_event *event, uint32_t track)
{
    tsm_trace_cover(r->trace, event->time, event->time);
    if (!tsm_emitter_needs(r->emitter, TSM_NEED_SAMPLES))
        return;
    tsm_str name = tsm_pf_text(r, event->name);
    tsm_pf_read_annotations(r, event, NULL);
    for (size_t i = 0; i < r->args.count; i++) {
        const tsm_arg *arg = &r->args.items[i];
        if (tsm_pf_has_text(arg)) {
            tsm_pf_count(r, &bad_sample, event->packet);
            continue;
        }
        r->scratch.size = 0;
        tsm_buf_add(&r->scratch, name);
        if (arg->key.size > 0 && !tsm_str_is(arg->key, "value") && !tsm_str_equal(arg->key, name)) {
            tsm_buf_add_char(&r->scratch, ' ');
            tsm_buf_add(&r->scratch, arg->key);
        }
        tsm_emit_sample(r->emitter,
                        (tsm_sample){event->time, arg->type == TSM_ARG_REAL ? arg->real : (double)arg->integer,
                                     counter_site(r, tsm_buf_str(&r->scratch)), tsm_trace_process_of(r->trace, track)});
    }
}
