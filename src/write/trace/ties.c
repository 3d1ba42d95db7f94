#include "write/trace/ties.h"

#include "base/sort.h"

#include <assert.h>

#define NO_SPAN SIZE_MAX

static bool index_track(const tsm_span_list *spans, tsm_tie_track *track)
{
    if (!tsm_vec_extend(&track->around, spans->count))
        return false;
    for (size_t i = 0; i < spans->count; i++) {
        size_t outer = i > 0 ? i - 1 : NO_SPAN;
        while (outer != NO_SPAN && tsm_span_reach(&spans->items[outer]) <= tsm_span_reach(&spans->items[i]))
            outer = track->around.items[outer];
        track->around.items[i] = outer;
    }
    return true;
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
    end->span = started > 0 ? started - 1 : NO_SPAN;
    while (end->span != NO_SPAN && tsm_span_reach(&spans->items[end->span]) < end->time)
        end->span = t->tracks.items[end->track].around.items[end->span];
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

bool tsm_tie_launch(tsm_ties *t, const tsm_span *call, uint64_t id)
{
    const tsm_span_list *spans = spans_on(t, call->track);
    for (size_t at = count_started_by(spans, call->start); at-- > 0 && spans->items[at].start == call->start;) {
        if (spans->items[at].site == call->site && spans->items[at].end == call->end) {
            t->trace->failed |= !tsm_vec_push(&t->list, (tsm_tie){call->track, TSM_TIE_LAUNCH, at, .id = id});
            return true;
        }
    }
    return false;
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
        tsm_vec_free(&t->tracks.items[i].around);
    tsm_vec_free(&t->tracks);
    tsm_vec_free(&t->list);
}
