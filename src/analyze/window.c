#include "analyze/window.h"

#include "base/number.h"

#include <inttypes.h>

enum { UNDECIDED, MATCHES, DIFFERS };

static void see_frame(tsm_window_finder *f, const tsm_site *site, const tsm_span *span)
{
    const tsm_criteria *c = f->selection->criteria;
    int64_t number = site->role == TSM_ROLE_STEP ? site->step : f->frames_seen;
    f->lowest_frame = f->frames_seen ? TSM_MIN(f->lowest_frame, number) : number;
    f->highest_frame = TSM_MAX(f->highest_frame, number);
    f->frames_seen++;
    if (number < c->first_frame || number > c->last_frame)
        return;
    int64_t end = tsm_span_is_finished(span) ? span->end : TSM_TIME_LIMIT;
    f->frames_from = f->has_frames ? TSM_MIN(f->frames_from, span->start) : span->start;
    f->frames_to = f->has_frames ? TSM_MAX(f->frames_to, end) : end;
    f->has_frames = true;
}

static bool see_candidate(tsm_window_finder *f, const tsm_site *site, const tsm_span *span)
{
    if (!tsm_vec_extend(&f->site_matches, (size_t)span->site + 1))
        return false;
    uint8_t *verdict = &f->site_matches.items[span->site];
    if (*verdict == UNDECIDED) {
        tsm_str name = tsm_trace_text(f->selection->trace, site->name);
        *verdict = tsm_regex_finds(f->selection->criteria->within, name) ? MATCHES : DIFFERS;
    }
    return *verdict == DIFFERS || tsm_vec_push(&f->matches, *span);
}

static tsm_status take(void *finder, const tsm_batch *batch, tsm_error *err)
{
    tsm_window_finder *f = finder;
    const tsm_criteria *c = f->selection->criteria;
    for (size_t i = 0; i < batch->span_count && (c->has_frames || c->within); i++) {
        const tsm_span *span = &batch->spans[i];
        const tsm_site *site = &f->selection->trace->sites.items[span->site];
        if (site->role == TSM_ROLE_FRAME || site->role == TSM_ROLE_STEP)
            see_frame(f, site, span);
        if (c->within && !see_candidate(f, site, span))
            return tsm_fail_memory(err);
    }
    return TSM_OK;
}

static void restart(void *finder)
{
    tsm_window_finder *f = finder;
    tsm_window_finder_free(f);
    *f = (tsm_window_finder){.selection = f->selection};
}

tsm_sink tsm_window_sink(tsm_window_finder *finder)
{
    const tsm_criteria *c = finder->selection->criteria;
    return (tsm_sink){
        .kinds = c->has_frames || c->within ? TSM_ALL_KINDS : 0, .take = take, .restart = restart, .context = finder};
}

static int64_t on_trace_clock(const tsm_selection *s, int64_t after_zero)
{
    tsm_i128 time = (tsm_i128)s->zero + after_zero;
    return (int64_t)TSM_MAX(TSM_MIN(time, TSM_TIME_LIMIT), -TSM_TIME_LIMIT);
}

static tsm_status apply_frames(const tsm_window_finder *f, tsm_error *err)
{
    if (f->frames_seen == 0)
        return tsm_fail(err, TSM_NOT_APPLICABLE, "--frames needs frames or profiler steps, and this trace has none");
    if (!f->has_frames)
        return tsm_fail(err, TSM_NOT_APPLICABLE, "--frames chose none: they are numbered %" PRId64 " to %" PRId64,
                        f->lowest_frame, f->highest_frame);
    f->selection->from = TSM_MAX(f->selection->from, f->frames_from);
    f->selection->to = TSM_MIN(f->selection->to, f->frames_to);
    return TSM_OK;
}

static bool is_on_device(const tsm_trace *trace, const tsm_span *span)
{
    return (TSM_DEVICE_WORK_KINDS | TSM_KINDS(TSM_KIND_DEVICE)) & TSM_KINDS(trace->sites.items[span->site].kind);
}

/* A device's spans often bear the name of the marker that launched them, but come later than what the process did.
 * So they count only if nothing else matches. */
static tsm_status apply_within(const tsm_window_finder *f, tsm_error *err)
{
    tsm_selection *s = f->selection;
    bool only_devices = true;
    for (size_t i = 0; only_devices && i < f->matches.count; i++)
        only_devices = is_on_device(s->trace, &f->matches.items[i]);
    for (size_t i = 0; i < f->matches.count; i++) {
        const tsm_span *span = &f->matches.items[i];
        if (!only_devices && is_on_device(s->trace, span))
            continue;
        uint32_t process = tsm_trace_process_of(s->trace, span->track);
        int64_t end = tsm_span_is_finished(span) ? span->end : TSM_TIME_LIMIT - 1;
        if (!tsm_vec_extend(&s->within, (size_t)process + 1) ||
            !tsm_intervals_add(&s->within.items[process], span->start, end) ||
            !tsm_intervals_add(&s->within.items[0], span->start, end))
            return tsm_fail_memory(err);
    }
    for (size_t i = 0; i < s->within.count; i++)
        tsm_intervals_unite(&s->within.items[i]);
    s->within_everywhere = s->within.count == 1; /* No match belongs to a process. */
    if (f->matches.count == 0)
        tsm_problems_say(&s->trace->problems, TSM_REPAIRED, "no span's name matches --within");
    return TSM_OK;
}

static void warn_if_outside(const tsm_selection *s)
{
    tsm_trace *trace = s->trace;
    if (trace->first > trace->last || (s->from <= trace->last && s->to > trace->first))
        return;
    char first[TSM_NUMBER_ROOM], last[TSM_NUMBER_ROOM];
    *tsm_print_duration(first, trace->first - s->zero) = '\0';
    *tsm_print_duration(last, trace->last - s->zero) = '\0';
    tsm_problems_say(&trace->problems, TSM_REPAIRED, "the window lies outside the trace, which runs from %s to %s",
                     first, last);
}

tsm_status tsm_window_apply(tsm_window_finder *f, tsm_error *err)
{
    tsm_selection *s = f->selection;
    const tsm_criteria *c = s->criteria;
    s->limits_time = tsm_criteria_limit_time(c);
    if (c->has_from)
        s->from = on_trace_clock(s, c->from);
    if (c->has_to)
        s->to = on_trace_clock(s, c->to);
    if (!c->shared_clock) /* On a shared clock, a window is often meant to miss some of the files. */
        warn_if_outside(s);
    if (c->has_frames)
        TSM_TRY(apply_frames(f, err));
    return c->within ? apply_within(f, err) : TSM_OK;
}

void tsm_window_finder_free(tsm_window_finder *f)
{
    tsm_vec_free(&f->site_matches);
    tsm_vec_free(&f->matches);
}
