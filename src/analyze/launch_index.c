#include "analyze/launch_index.h"

#include "base/sort.h"

static bool call_goes_before(const tsm_span *a, const tsm_span *b)
{
    if ((a->site == 0) != (b->site == 0))
        return b->site == 0;
    if (a->end != b->end)
        return tsm_span_reach(a) < tsm_span_reach(b);
    if (a->track != b->track)
        return a->track < b->track;
    return a->site != b->site ? a->site < b->site : a->launch < b->launch;
}

/* A `b` with no launch stands before every point of its place and time. */
static inline bool point_goes_before(const tsm_launch_point *a, const tsm_launch_point *b)
{
    if (a->place != b->place)
        return a->place < b->place;
    return a->time != b->time ? a->time < b->time : b->launch && call_goes_before(a->launch, b->launch);
}

TSM_DEFINE_SORT(sort_points, tsm_launch_point, point_goes_before)
TSM_DEFINE_SEARCH(search_points, tsm_launch_point, point_goes_before)

tsm_status tsm_launch_index_build(const tsm_device_work *work, bool by_process, tsm_launch_index *out, tsm_error *err)
{
    if (!tsm_vec_reserve(out, work->ops.count))
        return tsm_fail_memory(err);
    for (size_t i = 0; i < work->ops.count; i++) {
        const tsm_span *launch = work->ops.items[i].launch;
        if (launch)
            out->items[out->count++] = (tsm_launch_point){
                launch->start, launch, by_process ? tsm_trace_process_of(work->trace, launch->track) : launch->track,
                (uint32_t)i};
    }
    return sort_points(out->items, out->count) ? TSM_OK : tsm_fail_memory(err);
}

static size_t find(const tsm_launch_index *index, uint32_t place, int64_t time, const tsm_span *call, size_t near)
{
    return search_points(index->items, index->count, &(tsm_launch_point){time, call, place, 0}, near);
}

size_t tsm_launch_index_find(const tsm_launch_index *index, uint32_t place, int64_t time)
{
    return find(index, place, time, NULL, 0);
}

tsm_launch_run tsm_launches_during(const tsm_launch_index *index, uint32_t place, const tsm_span *range, size_t near)
{
    size_t from = find(index, place, range->start, NULL, near);
    return (tsm_launch_run){from, find(index, place, range->end, NULL, from)};
}

tsm_launch_run tsm_launches_of(const tsm_launch_index *index, uint32_t place, const tsm_span *call, size_t near)
{
    tsm_span next = *call;
    next.launch += call->launch != 0;
    next.site += next.launch == 0;
    size_t from = find(index, place, call->start, call, near);
    return (tsm_launch_run){from, find(index, place, call->start, &next, from)};
}

tsm_launch_run tsm_launches_during_call(const tsm_launch_index *index, uint32_t place, const tsm_span *call,
                                        size_t near)
{
    if (call->end == call->start)
        return tsm_launches_of(index, place, call, near);
    const tsm_span briefest = {.start = call->start, .end = call->start + 1, .site = 1};
    size_t from = find(index, place, call->start, &briefest, near);
    return (tsm_launch_run){from, find(index, place, call->end, NULL, from)};
}
