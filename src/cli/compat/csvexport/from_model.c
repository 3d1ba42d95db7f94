/* from_model.c: fills an export from a trace of any other format. Spans on a thread's stack are its CPU zones, device
 * work its GPU zones, instants its messages and counters its plots. */
#include "base/map.h"
#include "cli/compat/csvexport/gather.h"

typedef struct {
    tsm_export *export;
    const tsm_trace *trace;
    unsigned kinds;
    TSM_VEC(uint32_t) location_by_site; /* Its number plus 1; 0 until the site is met. */
    TSM_VEC(uint32_t) thread_by_track;  /* Counted from 1, as in Tracy. */
    uint32_t thread_count;
    tsm_map locations; /* By name, file and line: sites can differ in more. */
    tsm_map plots;     /* By site and track. */
} feed;

static bool wanted(const feed *f, const tsm_span *span)
{
    return (f->kinds & TSM_KINDS(f->trace->sites.items[span->site].kind)) != 0;
}

static tsm_str name_of(const feed *f, uint32_t site)
{
    return tsm_trace_text(f->trace, f->trace->sites.items[site].name);
}

static bool find_location(feed *f, uint32_t id)
{
    const tsm_site *site = &f->trace->sites.items[id];
    uint64_t place = (uint64_t)site->file << 32 | site->line, number = tsm_map_get(&f->locations, site->name, place);
    if (number == TSM_ABSENT) {
        number = f->locations.count;
        if (!tsm_map_put(&f->locations, site->name, place, number) ||
            !tsm_export_define(f->export, number, name_of(f, id), tsm_trace_text(f->trace, site->file), site->line))
            return false;
    }
    f->location_by_site.items[id] = (uint32_t)number + 1;
    return true;
}

static bool give_zone(feed *f, const tsm_span *span, int64_t zero)
{
    if (!tsm_vec_extend(&f->location_by_site, (size_t)span->site + 1) ||
        !tsm_vec_extend(&f->thread_by_track, (size_t)span->track + 1) ||
        (f->location_by_site.items[span->site] == 0 && !find_location(f, span->site)))
        return false;
    if (f->thread_by_track.items[span->track] == 0)
        f->thread_by_track.items[span->track] = ++f->thread_count;
    f->export->thread = f->thread_by_track.items[span->track];
    tsm_export_zone(f->export, f->location_by_site.items[span->site] - 1, span->start - zero,
                    tsm_span_is_finished(span) ? span->end - zero : span->end, 0);
    return true;
}

static tsm_status take_zones(void *context, const tsm_batch *batch, tsm_error *err)
{
    feed *f = context;
    int64_t zero = tsm_trace_zero(f->trace);
    for (const tsm_span *span = batch->spans; span < batch->spans + batch->span_count; span++) {
        if (wanted(f, span) && (f->export->nested || span->end != TSM_OPENS) && !give_zone(f, span, zero))
            return tsm_fail_memory(err);
    }
    return tsm_export_check(f->export, err);
}

static tsm_status take_messages(void *context, const tsm_batch *batch, tsm_error *err)
{
    feed *f = context;
    for (size_t i = 0; i < batch->span_count; i++) {
        const tsm_span *span = &batch->spans[i];
        if (wanted(f, span))
            tsm_export_add_message(f->export, span->start - tsm_trace_zero(f->trace), name_of(f, span->site));
    }
    return tsm_export_check(f->export, err);
}

static tsm_status take_points(void *context, const tsm_batch *batch, tsm_error *err)
{
    feed *f = context;
    for (const tsm_sample *sample = batch->samples; sample < batch->samples + batch->sample_count; sample++) {
        uint64_t plot = tsm_map_get(&f->plots, sample->site, sample->track);
        if (plot == TSM_ABSENT) {
            plot = f->plots.count;
            if (!tsm_map_put(&f->plots, sample->site, sample->track, plot) ||
                !tsm_export_add_plot(f->export, name_of(f, sample->site), false))
                return tsm_fail_memory(err);
        }
        tsm_export_add_point(f->export, plot, sample->time - tsm_trace_zero(f->trace), sample->value);
    }
    return tsm_export_check(f->export, err);
}

static tsm_status run_passes(feed *f, tsm_source *source, tsm_error *err)
{
    const tsm_export_arguments *arguments = f->export->arguments;
    bool messages = arguments->mode == TSM_EXPORT_MESSAGES;
    f->kinds = messages                                  ? TSM_KINDS(TSM_KIND_INSTANT)
               : arguments->mode == TSM_EXPORT_GPU_ZONES ? TSM_DEVICE_WORK_KINDS
                                                         : TSM_STACK_KINDS;
    /* Kinds and the zero must be settled before anything is taken. They are when spans have first been sorted. */
    if (messages || source->reader->nests)
        TSM_TRY(tsm_source_scan(source, NULL, false, err));
    tsm_sink spans = {.needs = messages ? 0 : TSM_NEED_NESTING,
                      .kinds = f->kinds,
                      .take = messages ? take_messages : take_zones,
                      .context = f};
    TSM_TRY(tsm_source_scan(source, &spans, !arguments->plots, err));
    tsm_sink samples = {.needs = TSM_NEED_SAMPLES, .take = take_points, .context = f};
    return arguments->plots ? tsm_source_scan(source, &samples, true, err) : TSM_OK;
}

static tsm_status refuse_if_cut_off(const tsm_source *source, tsm_error *err)
{
    const char *damage = tsm_input_damage(source->input);
    if (damage || source->trace->cut_off)
        return tsm_fail(err, TSM_TRUNCATED, "%s: %s", source->trace->path, damage ? damage : "the trace is cut off");
    return TSM_OK;
}

tsm_status tsm_export_from_model(tsm_export *export, tsm_source *source, tsm_error *err)
{
    const tsm_trace *trace = source->trace;
    feed f = {.export = export, .trace = trace};
    tsm_status status = run_passes(&f, source, err);
    export->last_time = trace->first <= trace->last ? trace->last - tsm_trace_zero(trace) : 0;
    tsm_vec_free(&f.location_by_site);
    tsm_vec_free(&f.thread_by_track);
    tsm_map_free(&f.locations);
    tsm_map_free(&f.plots);
    return status == TSM_OK ? refuse_if_cut_off(source, err) : status;
}
