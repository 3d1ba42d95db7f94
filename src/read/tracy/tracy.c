/* tracy.c: turns what the decoder finds into the model's tracks, sites and events. */
#include "read/tracy/tracy.h"

#include "base/map.h"
#include "base/number.h"
#include "read/tracy/capture.h"

#include <math.h>
#include <stdio.h>

/* Renames can fold any number of run-time names into a few sites, so their cache must not keep them all. */
enum { MOST_CACHED_NAMES = 1 << 16 };

static const tsm_problem_type not_finite = {TSM_LOST, "plot value is not a finite number and is left out",
                                            "plot values are not finite numbers and are left out"};

typedef struct {
    tsm_tracy_capture *capture;
    tsm_trace *trace;
    tsm_emitter *emitter;
    uint32_t process;
    uint32_t track;     /* Of the zones or points that are coming. */
    uint32_t plot_site; /* Likewise. */
    tsm_map thread_tracks;
    tsm_map named_sites; /* By location and run-time name. */
    tsm_tracy_period last_period;
    tsm_span period_span; /* Has the site and the track of `last_period`. */
    uint32_t message_site;
    uint64_t launches;
    uint32_t cpu_sites[TSM_TRACY_LOCATION_IDS], gpu_sites[TSM_TRACY_LOCATION_IDS]; /* 0 until first met. */
} adapter;

static uint32_t named_track(adapter *a, uint32_t parent, tsm_track_type type, tsm_str id, tsm_str name)
{
    uint32_t track = tsm_trace_track(a->trace, parent, type, id);
    if (track != 0)
        a->trace->tracks.items[track].name = tsm_trace_string(a->trace, name);
    return track;
}

static uint32_t numbered_track(adapter *a, uint32_t parent, tsm_track_type type, uint64_t id, tsm_str name)
{
    char digits[TSM_NUMBER_ROOM];
    return named_track(a, parent, type, (tsm_str){digits, (size_t)(tsm_print_uint(digits, id) - digits)}, name);
}

static uint32_t side_track(adapter *a, tsm_str id)
{
    return tsm_trace_track(a->trace, a->process, TSM_TRACK_OTHER, id);
}

static uint32_t plain_site(adapter *a, tsm_str name, tsm_kind kind, tsm_role role)
{
    return tsm_trace_site(a->trace, (tsm_site){.name = tsm_trace_name(a->trace, name), .kind = kind, .role = role});
}

static uint32_t zone_site(adapter *a, uint16_t id, tsm_tracy_string run_time_name, tsm_kind kind)
{
    const tsm_tracy_location *location = tsm_tracy_location_of(a->capture, id);
    tsm_site site = {.file = tsm_trace_string(a->trace, location->file), .line = location->line, .kind = kind};
    site.name = tsm_trace_name(a->trace, run_time_name ? tsm_tracy_text(a->capture, run_time_name) : location->label);
    if (run_time_name)
        site.location_name = tsm_trace_name(a->trace, location->label);
    return tsm_trace_site(a->trace, site);
}

TSM_INLINE uint32_t location_site(adapter *a, uint32_t *sites, uint16_t id, tsm_kind kind)
{
    if (TSM_UNLIKELY(sites[id] == 0))
        sites[id] = zone_site(a, id, 0, kind);
    return sites[id];
}

static uint32_t renamed_site(adapter *a, uint16_t location, tsm_tracy_string name)
{
    uint64_t site = tsm_map_get(&a->named_sites, location, name);
    if (site != TSM_ABSENT)
        return (uint32_t)site;
    if (a->named_sites.count == MOST_CACHED_NAMES)
        tsm_map_clear(&a->named_sites);
    site = zone_site(a, location, name, TSM_KIND_HOST);
    a->trace->failed |= !tsm_map_put(&a->named_sites, location, name, site);
    return (uint32_t)site;
}

static void emit_with_text(adapter *a, tsm_span span, tsm_tracy_string text)
{
    if (text && tsm_emitter_needs(a->emitter, TSM_NEED_TEXT))
        tsm_emit_detailed_span(a->emitter, span, (tsm_detail){.text = tsm_tracy_text(a->capture, text)});
    else
        tsm_emit_span(a->emitter, span);
}

static void emit_outside_stacks(adapter *a, tsm_span span, tsm_tracy_string text)
{
    if (tsm_emitter_needs(a->emitter, TSM_NEED_NESTING))
        tsm_emit_opening(a->emitter, span);
    emit_with_text(a, span, text);
}

static void place_period(adapter *a, const tsm_tracy_period *period)
{
    bool is_main = period->type == TSM_TRACY_MAIN_FRAME, is_range = period->type == TSM_TRACY_RANGE;
    tsm_str name = is_main ? TSM_STR("Frame") : tsm_tracy_text(a->capture, period->name);
    a->last_period = *period;
    a->period_span.site =
        plain_site(a, name, is_range ? TSM_KIND_ASYNC : TSM_KIND_FRAME, is_main ? TSM_ROLE_FRAME : TSM_ROLE_NONE);
    a->period_span.track = side_track(a, is_range ? TSM_STR("Ranges") : is_main ? TSM_STR("Frames") : name);
}

static void take_period(void *context, const tsm_tracy_period *period)
{
    adapter *a = context;
    if (a->period_span.site == 0 || period->type != a->last_period.type || period->name != a->last_period.name)
        place_period(a, period);
    a->period_span.start = period->start;
    a->period_span.end = period->end;
    emit_outside_stacks(a, a->period_span, 0);
}

static uint32_t thread_track(adapter *a, uint64_t id, tsm_str name)
{
    uint32_t track = numbered_track(a, a->process, TSM_TRACK_THREAD, id, name);
    a->trace->failed |= !tsm_map_put(&a->thread_tracks, id, 0, track);
    return track;
}

static void take_thread(void *context, const tsm_tracy_thread *thread)
{
    adapter *a = context;
    a->track = thread_track(a, thread->id, thread->name);
}

static void take_zone_with_extra(adapter *a, const tsm_tracy_zone *zone)
{
    tsm_tracy_extra extra = tsm_tracy_extra_of(a->capture, zone->extra);
    uint32_t site = extra.name ? renamed_site(a, zone->location, extra.name)
                               : location_site(a, a->cpu_sites, zone->location, TSM_KIND_HOST);
    emit_with_text(a, (tsm_span){.start = zone->start, .end = zone->end, .site = site, .track = a->track},
                   zone->end == TSM_OPENS ? 0 : extra.text);
}

static void take_zones(void *context, const tsm_tracy_zone *zones, size_t count)
{
    adapter *a = context;
    tsm_emitter *emitter = a->emitter;
    uint32_t track = a->track;
    for (const tsm_tracy_zone *zone = zones; zone < zones + count; zone++) {
        if (TSM_UNLIKELY(zone->extra != 0)) {
            take_zone_with_extra(a, zone);
            continue;
        }
        uint32_t site = location_site(a, a->cpu_sites, zone->location, TSM_KIND_HOST);
        tsm_emit_span(emitter, (tsm_span){.start = zone->start, .end = zone->end, .site = site, .track = track});
    }
}

static void take_message(void *context, const tsm_tracy_message *message)
{
    adapter *a = context;
    if (a->message_site == 0)
        a->message_site = plain_site(a, TSM_STR("Message"), TSM_KIND_INSTANT, TSM_ROLE_NONE);
    uint64_t track = tsm_map_get(&a->thread_tracks, message->thread_id, 0);
    tsm_span span = {.start = message->time,
                     .end = message->time,
                     .site = a->message_site,
                     .track = track == TSM_ABSENT ? a->process : (uint32_t)track};
    emit_outside_stacks(a, span, message->text);
}

static void take_timeline(void *context, const tsm_tracy_timeline *timeline)
{
    adapter *a = context;
    tsm_str name = timeline->context_name.size > 0 ? timeline->context_name : tsm_str_of(timeline->api);
    uint32_t device = numbered_track(a, a->process, TSM_TRACK_DEVICE, timeline->context, name);
    a->track = numbered_track(a, device, TSM_TRACK_QUEUE, timeline->thread_id,
                              tsm_tracy_thread_name(a->capture, timeline->thread_id));
    a->trace->tracks.items[a->track].work_nests = a->track != 0;
}

/* A GPU zone has no call of its own, only the thread and the moment at which it was opened. */
static uint64_t emit_launch(adapter *a, const tsm_tracy_gpu_zone *zone)
{
    if (!tsm_emitter_needs(a->emitter, TSM_NEED_LAUNCHES) || zone->thread_id == 0 || zone->cpu_start < 0)
        return 0;
    uint64_t track = tsm_map_get(&a->thread_tracks, zone->thread_id, 0);
    if (track == TSM_ABSENT)
        track = thread_track(a, zone->thread_id, tsm_tracy_thread_name(a->capture, zone->thread_id));
    tsm_emit_launch(a->emitter, (tsm_span){zone->cpu_start, zone->cpu_start, ++a->launches, .track = (uint32_t)track});
    return a->launches;
}

static void take_gpu_zones(void *context, const tsm_tracy_gpu_zone *zones, size_t count)
{
    adapter *a = context;
    for (const tsm_tracy_gpu_zone *zone = zones; zone < zones + count; zone++) {
        uint32_t site = location_site(a, a->gpu_sites, zone->location, TSM_KIND_KERNEL);
        tsm_emit_span(a->emitter, (tsm_span){zone->start, zone->end, emit_launch(a, zone), site, a->track});
    }
}

/* Pools have a track of their own, so that a pool and a plot of one name stay two counters. */
static void take_plot(void *context, const tsm_tracy_plot *plot)
{
    adapter *a = context;
    a->plot_site = plain_site(a, plot->name, TSM_KIND_INSTANT, TSM_ROLE_NONE);
    a->track = plot->is_memory ? side_track(a, TSM_STR("Memory")) : a->process;
}

static void take_point(void *context, int64_t time, double value)
{
    adapter *a = context;
    if (isfinite(value))
        tsm_emit_sample(a->emitter, (tsm_sample){time, value, a->plot_site, a->track});
    else
        tsm_problems_count(&a->trace->problems, &not_finite, 1, TSM_NOWHERE);
}

static bool proceed(void *context)
{
    adapter *a = context;
    tsm_emitter_send(a->emitter);
    return a->emitter->status == TSM_OK;
}

/* Threads and timelines are always taken, so that the first pass finds every one of them. */
static tsm_tracy_visitor visitor_for(adapter *a)
{
    unsigned kinds = a->emitter->sink.kinds;
    bool zones = kinds & TSM_KINDS(TSM_KIND_HOST), samples = tsm_emitter_needs(a->emitter, TSM_NEED_SAMPLES);
    return (tsm_tracy_visitor){
        .context = a,
        .openings = tsm_emitter_needs(a->emitter, TSM_NEED_NESTING),
        .texts = zones && tsm_emitter_needs(a->emitter, TSM_NEED_TEXT),
        .names = zones,
        .proceed = proceed,
        .period = kinds & (TSM_KINDS(TSM_KIND_FRAME) | TSM_KINDS(TSM_KIND_ASYNC)) ? take_period : NULL,
        .thread = take_thread,
        .zones = zones ? take_zones : NULL,
        .message = kinds & TSM_KINDS(TSM_KIND_INSTANT) ? take_message : NULL,
        .timeline = take_timeline,
        .gpu_zones = kinds & TSM_KINDS(TSM_KIND_KERNEL) ? take_gpu_zones : NULL,
        .plot = samples ? take_plot : NULL,
        .point = samples ? take_point : NULL,
    };
}

static void describe(adapter *a, const tsm_tracy_facts *facts)
{
    const int64_t second = 1000000000;
    tsm_trace *trace = a->trace;
    snprintf(trace->description, sizeof trace->description, "Tracy %s%s", facts->version_text,
             facts->on_demand ? ", on demand" : "");
    trace->has_origin = true;
    trace->origin = 0;
    trace->base_time = facts->unix_time < (uint64_t)(TSM_TIME_LIMIT / second) ? (int64_t)facts->unix_time * second : 0;
    a->process = numbered_track(a, 0, TSM_TRACK_PROCESS, facts->pid, facts->program);
}

static tsm_status adapt(adapter *a, const tsm_pass *pass, tsm_error *err)
{
    tsm_tracy_visitor visitor = visitor_for(a);
    TSM_TRY(tsm_tracy_open(pass->input, pass->threads, &visitor, &a->trace->problems, &a->capture, err));
    const tsm_tracy_facts *facts = tsm_tracy_facts_of(a->capture);
    describe(a, facts);
    tsm_status status = tsm_tracy_decode(a->capture, err);
    tsm_trace_cover(a->trace, facts->first, facts->last);
    if (!tsm_tracy_is_damage(status))
        return status;
    a->trace->cut_off = status == TSM_TRUNCATED;
    tsm_problems_say(&a->trace->problems, TSM_LOST, "%s; only what comes before is used", err->message);
    return TSM_OK;
}

tsm_status tsm_tracy_read(const tsm_pass *pass, tsm_error *err)
{
    adapter *a = calloc(1, sizeof *a);
    if (!a)
        return tsm_fail_memory(err);
    a->trace = pass->trace;
    a->emitter = pass->emitter;
    if (pass->last_pass)
        tsm_input_forgo_rewind(pass->input);
    tsm_status status = adapt(a, pass, err);
    tsm_tracy_close(a->capture);
    tsm_map_free(&a->thread_tracks);
    tsm_map_free(&a->named_sites);
    free(a);
    return status;
}
