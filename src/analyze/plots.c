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
                     calloc(TSM_PLOT_POINTS, sizeof *plot.points)};
    bool added = !label.failed && !p->texts.failed && plot.points && tsm_vec_push(list, plot);
    if (!added)
        free(plot.points);
    tsm_buf_free(&label);
    return added;
}

static tsm_plot_point *point_at(const tsm_selection *s, const tsm_plot *plot, int64_t time)
{
    double from = (double)TSM_MAX(s->trace->first, s->from), to = (double)TSM_MIN(s->trace->last, s->to);
    double position = to > from ? ((double)time - from) / (to - from) * TSM_PLOT_POINTS : 0;
    return &plot->points[(size_t)TSM_MAX(TSM_MIN(position, TSM_PLOT_POINTS - 1), 0)];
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
    tsm_plot_point *point = point_at(p->selection, &list->items[at], time);
    time -= p->selection->zero;
    if (point->count == 0)
        *point = (tsm_plot_point){time, value, value, 0};
    *point = (tsm_plot_point){TSM_MIN(point->time, time), TSM_MIN(point->min, value), TSM_MAX(point->max, value),
                              point->count + 1};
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
