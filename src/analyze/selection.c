#include "analyze/selection.h"

enum { UNDECIDED, CHOSEN, REJECTED };

tsm_selection tsm_selection_of(tsm_trace *trace, const tsm_criteria *criteria)
{
    return (tsm_selection){.trace = trace, .criteria = criteria, .from = -TSM_TIME_LIMIT, .to = TSM_TIME_LIMIT};
}

void tsm_selection_free(tsm_selection *s)
{
    for (size_t i = 0; i < s->within.count; i++)
        tsm_vec_free(&s->within.items[i]);
    tsm_vec_free(&s->within);
    tsm_map_free(&s->launched_within);
    tsm_vec_free(&s->site_verdicts);
    tsm_vec_free(&s->tracks);
    tsm_arena_free(&s->labels);
}

static bool name_passes(const tsm_criteria *c, tsm_str name)
{
    return (!c->filter || tsm_regex_finds(c->filter, name)) && (!c->regex || tsm_regex_finds(c->regex, name)) &&
           !(c->exclude && tsm_regex_finds(c->exclude, name));
}

bool tsm_selection_has_name(tsm_selection *s, uint32_t site)
{
    if (!tsm_vec_extend(&s->site_verdicts, (size_t)site + 1)) {
        s->trace->failed = true;
        return false;
    }
    uint8_t *verdict = &s->site_verdicts.items[site];
    if (*verdict == UNDECIDED) {
        tsm_str name = tsm_trace_text(s->trace, s->trace->sites.items[site].name);
        *verdict = name_passes(s->criteria, name) ? CHOSEN : REJECTED;
    }
    return *verdict == CHOSEN;
}

bool tsm_selection_has_site(tsm_selection *s, uint32_t site)
{
    return (s->criteria->kinds & TSM_KINDS(s->trace->sites.items[site].kind)) && tsm_selection_has_name(s, site);
}

static const tsm_track_view *view_of(tsm_selection *s, uint32_t track)
{
    static const tsm_track_view none = {.label = ""};
    if (track < s->tracks.count && s->tracks.items[track].label)
        return &s->tracks.items[track];
    tsm_buf text = {0};
    tsm_trace_label_track(s->trace, track, &text);
    tsm_str label = tsm_arena_copy(&s->labels, tsm_buf_str(&text));
    bool failed = text.failed || !label.data || !tsm_vec_extend(&s->tracks, (size_t)track + 1);
    tsm_buf_free(&text);
    if (failed) {
        s->trace->failed = true;
        return &none;
    }
    s->tracks.items[track] =
        (tsm_track_view){.label = label.data,
                         .label_size = label.size,
                         .chosen = !s->criteria->track || tsm_regex_finds(s->criteria->track, label),
                         .process = tsm_trace_process_of(s->trace, track)};
    return &s->tracks.items[track];
}

bool tsm_selection_has_track(tsm_selection *s, uint32_t track)
{
    return !s->criteria->track || view_of(s, track)->chosen;
}

tsm_str tsm_selection_label(tsm_selection *s, uint32_t track)
{
    const tsm_track_view *view = view_of(s, track);
    return (tsm_str){view->label, view->label_size};
}

static const tsm_intervals *within_on(tsm_selection *s, uint32_t track)
{
    static const tsm_intervals never = {0};
    uint32_t process = s->within_everywhere ? 0 : view_of(s, track)->process;
    return process < s->within.count ? &s->within.items[process] : &never;
}

bool tsm_selection_has_time(tsm_selection *s, uint32_t track, int64_t time)
{
    return time >= s->from && time < s->to && (!s->criteria->within || tsm_intervals_hold(within_on(s, track), time));
}

static uint64_t place_key(const tsm_span *work)
{
    return (uint64_t)work->track << 32 | work->site;
}

bool tsm_selection_note_launch(tsm_selection *s, const tsm_span *launch, const tsm_span *work)
{
    return !tsm_intervals_hold(within_on(s, launch->track), launch->start) ||
           tsm_map_put(&s->launched_within, place_key(work), (uint64_t)work->start, 0);
}

int64_t tsm_selection_overlap(tsm_selection *s, const tsm_span *span, int64_t start, int64_t end)
{
    start = TSM_MAX(start, s->from);
    end = TSM_MIN(end, s->to);
    if (end <= start || !s->criteria->within)
        return end > start ? end - start : 0;
    if (TSM_DEVICE_WORK_KINDS & TSM_KINDS(s->trace->sites.items[span->site].kind))
        return tsm_map_get(&s->launched_within, place_key(span), (uint64_t)span->start) != TSM_ABSENT ? end - start : 0;
    return tsm_intervals_overlap(within_on(s, span->track), start, end);
}

int64_t tsm_selection_clip(tsm_selection *s, const tsm_span *span)
{
    int64_t reach = tsm_span_is_finished(span) ? TSM_MAX(span->end, span->start + 1) : TSM_TIME_LIMIT;
    int64_t inside = tsm_selection_overlap(s, span, span->start, reach);
    if (inside == 0)
        return TSM_OUTSIDE;
    return span->end > span->start ? inside : 0;
}

bool tsm_selection_has_sample(tsm_selection *s, const tsm_sample *sample)
{
    return tsm_selection_has_time(s, sample->track, sample->time) && tsm_selection_has_name(s, sample->site) &&
           tsm_selection_has_track(s, sample->track);
}

bool tsm_selection_has_span(tsm_selection *s, const tsm_span *span)
{
    return tsm_selection_has_site(s, span->site) && tsm_selection_has_track(s, span->track) &&
           (!s->limits_time || tsm_selection_clip(s, span) != TSM_OUTSIDE);
}

bool tsm_selection_has_link(tsm_selection *s, const tsm_link *link)
{
    return tsm_selection_has_name(s, link->site) &&
           (tsm_selection_has_track(s, link->from_track) || tsm_selection_has_track(s, link->to_track)) &&
           tsm_selection_has_time(s, link->from_track, link->from_time);
}

tsm_span tsm_selection_cut(const tsm_selection *s, tsm_span span)
{
    if (tsm_span_is_finished(&span))
        span.end = TSM_MIN(span.end, s->to);
    span.start = TSM_MAX(span.start, s->from);
    return span;
}
