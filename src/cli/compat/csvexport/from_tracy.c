/* from_tracy.c: fills an export straight from the Tracy decoder, which knows location ids and thread positions. */
#include "cli/compat/csvexport/gather.h"
#include "read/tracy/capture.h"

typedef struct {
    tsm_export *export;
    const tsm_source *source;
    tsm_tracy_capture *capture;
} feed;

/* Ids run both ways from 0; this deals them out in turn, so that the numbers are dense. */
static size_t location_number(uint16_t id)
{
    return (uint16_t)(id << 1 ^ -(id >> 15));
}

static bool define(feed *f, uint16_t id)
{
    const tsm_tracy_location *location = tsm_tracy_location_of(f->capture, id);
    return tsm_export_define(f->export, location_number(id), location->label, location->file, location->line);
}

TSM_INLINE void give(feed *f, uint16_t id, int64_t start, int64_t end, uint32_t text)
{
    if (TSM_LIKELY(tsm_export_knows(f->export, location_number(id))) || define(f, id))
        tsm_export_zone(f->export, location_number(id), start, end, text);
}

static uint32_t text_of(feed *f, const tsm_tracy_zone *zone)
{
    size_t number = location_number(zone->location);
    if (zone->end == TSM_OPENS || (tsm_export_knows(f->export, number) && !f->export->locations.items[number].chosen))
        return 0;
    tsm_tracy_string text = tsm_tracy_extra_of(f->capture, zone->extra).text;
    return text ? tsm_string_pool_intern(&f->export->texts, tsm_tracy_text(f->capture, text)) : 0;
}

static void take_thread(void *context, const tsm_tracy_thread *thread)
{
    ((feed *)context)->export->thread = thread->position;
}

static void take_zones(void *context, const tsm_tracy_zone *zones, size_t count)
{
    for (const tsm_tracy_zone *zone = zones; zone < zones + count; zone++)
        give(context, zone->location, zone->start, zone->end, zone->extra ? text_of(context, zone) : 0);
}

static void take_gpu_zones(void *context, const tsm_tracy_gpu_zone *zones, size_t count)
{
    for (const tsm_tracy_gpu_zone *zone = zones; zone < zones + count; zone++)
        give(context, zone->location, zone->start, zone->end, 0);
}

static void take_message(void *context, const tsm_tracy_message *message)
{
    feed *f = context;
    tsm_export_add_message(f->export, message->time, tsm_tracy_text(f->capture, message->text));
}

static void take_point(void *context, int64_t time, double value)
{
    tsm_export *export = ((feed *)context)->export;
    tsm_export_add_point(export, export->plots.count - 1, time, value);
}

static void take_plot(void *context, const tsm_tracy_plot *plot)
{
    feed *f = context;
    if (tsm_export_add_plot(f->export, plot->name, plot->is_memory) && plot->is_memory)
        take_point(f, tsm_tracy_facts_of(f->capture)->start, 0);
}

static bool proceed(void *context)
{
    const feed *f = context;
    return tsm_source_report_progress(f->source) && !f->export->failed;
}

static tsm_tracy_visitor visitor_for(feed *f)
{
    tsm_export_mode mode = f->export->arguments->mode;
    bool plots = f->export->arguments->plots;
    return (tsm_tracy_visitor){.context = f,
                               .openings = f->export->nested,
                               .texts = mode == TSM_EXPORT_ZONES,
                               .proceed = proceed,
                               .thread = mode == TSM_EXPORT_ZONES ? take_thread : NULL,
                               .zones = mode <= TSM_EXPORT_ZONES ? take_zones : NULL,
                               .message = mode == TSM_EXPORT_MESSAGES ? take_message : NULL,
                               .gpu_zones = mode == TSM_EXPORT_GPU_ZONES ? take_gpu_zones : NULL,
                               .plot = plots ? take_plot : NULL,
                               .point = plots ? take_point : NULL};
}

tsm_status tsm_export_from_tracy(tsm_export *export, tsm_source *source, tsm_error *err)
{
    feed f = {.export = export, .source = source};
    tsm_tracy_visitor visitor = visitor_for(&f);
    tsm_input_forgo_rewind(source->input);
    tsm_status status = tsm_tracy_open(source->input, tsm_thread_count(source->options), &visitor,
                                       &source->trace->problems, &f.capture, err);
    if (status == TSM_OK) {
        export->last_time = tsm_tracy_facts_of(f.capture)->last_time;
        status = tsm_tracy_decode(f.capture, err);
    }
    tsm_tracy_close(f.capture);
    if (tsm_input_damage(source->input))
        status = tsm_fail(err, TSM_CORRUPT, "%s", tsm_input_damage(source->input));
    else if (status == TSM_STOPPED)
        status = tsm_fail_memory(err);
    if (status != TSM_OK)
        tsm_error_wrap(err, "%s", source->trace->path);
    return status;
}
