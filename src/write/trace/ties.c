#include "write/trace/ties.h"

#include "base/sort.h"

#include <assert.h>

#define NO_SPAN SIZE_MAX

static bool index_track(const tsm_span_list *spans, tsm_tie_track *track)
{
    if (spans->count > 0 && !tsm_vec_extend(&track->latest, spans->count + 1))
        return false;
    int64_t *latest = track->latest.items;
    for (size_t at = 1; at < track->latest.count; at++) {
        latest[at] = tsm_span_reach(&spans->items[at - 1]);
        for (size_t step = 1; step < (at & -at); step *= 2)
            latest[at] = TSM_MAX(latest[at], latest[at - step]);
    }
    return true;
}

/* The last of the first `count` spans that reaches `time`, or NO_SPAN. */
static size_t last_reaching(const tsm_span_list *spans, const tsm_tie_track *track, size_t count, int64_t time)
{
    while (count > 0 && tsm_span_reach(&spans->items[count - 1]) < time)
        count -= track->latest.items[count] < time ? count & -count : 1;
    return count > 0 ? count - 1 : NO_SPAN;
}

static bool prepare(tsm_ties *t)
{
    if (t->tracks.count > 0)
        return !t->trace->failed;
    bool done = tsm_vec_extend(&t->tracks, t->trace->tracks.count);
    for (size_t track = t->store->tracks.count; done && track-- > 1;) {
        if (t->store->tracks.items[track].count > 0)
            t->tracks.items[t->trace->tracks.items[track].parent].stand_in = (uint32_t)track;
        done = index_track(&t->store->tracks.items[track], &t->tracks.items[track]);
    }
    t->trace->failed |= !done;
    return done;
}

static const tsm_span_list *spans_on(const tsm_ties *t, uint32_t track)
{
    static const tsm_span_list none = {0};
    return track > 0 && track < t->store->tracks.count ? &t->store->tracks.items[track] : &none;
}

static size_t count_started_by(const tsm_span_list *spans, int64_t time)
{
    size_t low = 0, high = spans->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (spans->items[middle].start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Fills in the track and the span of `end`. */
static const tsm_span *find_end(const tsm_ties *t, tsm_tie *end, bool or_next)
{
    if (spans_on(t, end->track)->count == 0)
        end->track = t->tracks.items[end->track].stand_in;
    const tsm_span_list *spans = spans_on(t, end->track);
    size_t started = count_started_by(spans, end->time);
    assert(started <= spans->count);
    end->span = last_reaching(spans, &t->tracks.items[end->track], started, end->time);
    if (end->span == NO_SPAN && or_next && started < spans->count) {
        end->span = started;
        end->time = spans->items[started].start;
    }
    return end->span == NO_SPAN ? NULL : &spans->items[end->span];
}

tsm_arrow_fate tsm_tie_arrow(tsm_ties *t, const tsm_link *link, uint64_t id, bool to_next, bool only_forwards)
{
    tsm_tie start = {link->from_track, TSM_TIE_ARROW_START, .id = id, .time = link->from_time, .site = link->site};
    tsm_tie end = {link->to_track, TSM_TIE_ARROW_END, .id = id, .time = link->to_time, .site = link->site};
    if (!prepare(t))
        return TSM_ARROW_LOOSE;
    const tsm_span *from = find_end(t, &start, false), *to = find_end(t, &end, to_next);
    if (!from || !to)
        return TSM_ARROW_LOOSE;
    bool written_later = start.track != end.track ? end.track > start.track : end.span > start.span;
    if (only_forwards && (to->start < from->start || (to->start == from->start && !written_later)))
        return TSM_ARROW_BACKWARDS;
    t->trace->failed |= !tsm_vec_push(&t->list, start) || !tsm_vec_push(&t->list, end);
    return TSM_ARROW_TIED;
}

static int compare_calls(const tsm_span *a, const tsm_span *b)
{
    if (a->track != b->track)
        return TSM_COMPARE(a->track, b->track);
    if (a->start != b->start)
        return TSM_COMPARE(a->start, b->start);
    return a->end != b->end ? TSM_COMPARE(tsm_span_reach(b), tsm_span_reach(a)) : TSM_COMPARE(a->site, b->site);
}

static inline bool call_goes_before(const tsm_span *a, const tsm_span *b)
{
    int order = compare_calls(a, b);
    return order != 0 ? order < 0 : a->launch < b->launch;
}

TSM_DEFINE_SORT(sort_calls, tsm_span, call_goes_before)

/* The spans that begin with `call` on its track, sorted like the calls, each with its position for a launch id. */
static bool list_candidates(const tsm_ties *t, const tsm_span *call, tsm_span_list *out)
{
    const tsm_span_list *spans = spans_on(t, call->track);
    out->count = 0;
    for (size_t at = count_started_by(spans, call->start - 1);
         at < spans->count && spans->items[at].start == call->start; at++) {
        if (!tsm_vec_push(out, spans->items[at]))
            return false;
        tsm_vec_last(out)->launch = at;
    }
    return sort_calls(out->items, out->count);
}

void tsm_tie_launches(tsm_ties *t, tsm_span_list *calls)
{
    tsm_span_list candidates = {0};
    size_t count = calls->count, next = 0;
    bool done = sort_calls(calls->items, count);
    tsm_span before = {0};
    calls->count = 0;
    for (size_t i = 0; done && i < count; i++) {
        tsm_span call = calls->items[i];
        if (i > 0 && !call_goes_before(&before, &call))
            continue;
        if (i == 0 || call.track != before.track || call.start != before.start) {
            done = list_candidates(t, &call, &candidates);
            next = 0;
        }
        before = call;
        while (next < candidates.count && compare_calls(&candidates.items[next], &call) < 0)
            next++;
        if (next < candidates.count && compare_calls(&candidates.items[next], &call) == 0)
            done &= tsm_vec_push(
                &t->list, (tsm_tie){call.track, TSM_TIE_LAUNCH, candidates.items[next++].launch, .id = call.launch});
        else
            calls->items[calls->count++] = call;
    }
    tsm_vec_free(&candidates);
    t->trace->failed |= !done;
}

static inline bool tie_goes_before(const tsm_tie *a, const tsm_tie *b)
{
    return a->track != b->track ? a->track < b->track : a->span < b->span;
}

TSM_DEFINE_SORT(sort_ties, tsm_tie, tie_goes_before)

void tsm_ties_sort(tsm_ties *t)
{
    t->trace->failed |= !sort_ties(t->list.items, t->list.count);
}

void tsm_ties_free(tsm_ties *t)
{
    for (size_t i = 0; i < t->tracks.count; i++)
        tsm_vec_free(&t->tracks.items[i].latest);
    tsm_vec_free(&t->tracks);
    tsm_vec_free(&t->list);
}
