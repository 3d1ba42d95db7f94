#include "analyze/plots.h"

/* In place of a name: every step has its own, but they are one series. */
#define STEPS UINT32_MAX

static bool add_plot(tsm_plots *p, tsm_plot_list *list, uint32_t name, uint32_t track)
{
    const tsm_trace *trace = p->selection->trace;
    tsm_buf label = {0};
    tsm_buf_printf(&label, "%s%s", p->with_file ? trace->path : "", p->with_file ? ": " : "");
    tsm_buf_add(&label, tsm_selection_label(p->selection, track));
    tsm_plot plot = {tsm_string_pool_intern(&p->texts, name == STEPS ? TSM_STR("Step") : tsm_trace_text(trace, name)),
                     tsm_string_pool_intern(&p->texts, tsm_buf_str(&label)),
                     calloc(TSM_PLOT_POINTS, sizeof *plot.points),
                     INT64_MAX,
                     INT64_MIN,
                     0};
    bool added = !label.failed && !p->texts.failed && plot.points && tsm_vec_push(list, plot);
    if (!added)
        free(plot.points);
    tsm_buf_free(&label);
    return added;
}

static uint64_t stretch_of(const tsm_plot *plot, int64_t time)
{
    return (uint64_t)(time >> plot->shift);
}

const tsm_plot_point *tsm_plot_point_at(const tsm_plot *plot, size_t index)
{
    return &plot->points[(stretch_of(plot, plot->from) + index) % TSM_PLOT_POINTS];
}

static void merge_point(tsm_plot *plot, tsm_plot_point added)
{
    tsm_plot_point *point = &plot->points[stretch_of(plot, added.time) % TSM_PLOT_POINTS];
    if (point->count == 0) {
        *point = added;
        return;
    }
    *point = (tsm_plot_point){TSM_MIN(point->time, added.time),
                              TSM_MAX(point->last_time, added.last_time),
                              TSM_MIN(point->min, added.min),
                              TSM_MAX(point->max, added.max),
                              added.last_time >= point->last_time ? added.last : point->last,
                              point->count + added.count};
}

/* Lengthens the stretches until `time` fits the ring too. */
static bool make_room(tsm_plot *plot, int64_t time)
{
    tsm_plot wider = *plot;
    wider.from = TSM_MIN(plot->from, time);
    wider.to = TSM_MAX(plot->to, time);
    while (stretch_of(&wider, wider.to) - stretch_of(&wider, wider.from) >= TSM_PLOT_POINTS)
        wider.shift++;
    if (wider.shift > plot->shift) {
        wider.points = calloc(TSM_PLOT_POINTS, sizeof *wider.points);
        if (!wider.points)
            return false;
        for (size_t i = 0; i < TSM_PLOT_POINTS; i++)
            if (plot->points[i].count > 0)
                merge_point(&wider, plot->points[i]);
        free(plot->points);
    }
    *plot = wider;
    return true;
}

static bool plot_value(tsm_plots *p, tsm_plot_list *list, uint32_t name, uint32_t track, int64_t time, double value)
{
    uint64_t key = (uint64_t)name << 32 | track, at = tsm_map_get(&p->plot_of, key, list == &p->frames);
    if (at == TSM_ABSENT) {
        if (list->count == TSM_MOST_PLOTS)
            return true;
        at = list->count;
        if (!add_plot(p, list, name, track) || !tsm_map_put(&p->plot_of, key, list == &p->frames, at))
            return false;
    }
    time -= p->selection->zero;
    if (!make_room(&list->items[at], time))
        return false;
    merge_point(&list->items[at], (tsm_plot_point){time, time, value, value, value, 1});
    return true;
}

static tsm_status take(void *plots, const tsm_batch *batch, tsm_error *err)
{
    tsm_plots *p = plots;
    tsm_selection *s = p->selection;
    const tsm_site *sites = s->trace->sites.items;
    bool done = true;
    for (const tsm_span *span = batch->spans; done && span < batch->spans + batch->span_count; span++) {
        const tsm_site *site = &sites[span->site];
        if ((site->kind == TSM_KIND_FRAME || site->role == TSM_ROLE_STEP) && tsm_span_is_finished(span) &&
            tsm_selection_has_span(s, span))
            done = plot_value(p, &p->frames, site->role == TSM_ROLE_STEP ? STEPS : site->name, span->track, span->start,
                              (double)(span->end - span->start));
    }
    for (const tsm_sample *sample = batch->samples; done && sample < batch->samples + batch->sample_count; sample++) {
        if (tsm_selection_has_sample(s, sample))
            done = plot_value(p, &p->counters, sites[sample->site].name, sample->track, sample->time, sample->value);
    }
    return done ? TSM_OK : tsm_fail_memory(err);
}

tsm_sink tsm_plots_sink(tsm_plots *p, tsm_selection *selection, bool with_file)
{
    p->selection = selection;
    p->with_file = with_file;
    tsm_map_clear(&p->plot_of);
    return (tsm_sink){TSM_NEED_SAMPLES, TSM_KINDS(TSM_KIND_FRAME) | TSM_KINDS(TSM_KIND_MARKER), take, NULL, p};
}

static void free_list(tsm_plot_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].points);
    tsm_vec_free(list);
}

void tsm_plots_free(tsm_plots *p)
{
    free_list(&p->counters);
    free_list(&p->frames);
    tsm_string_pool_free(&p->texts);
    tsm_map_free(&p->plot_of);
}
