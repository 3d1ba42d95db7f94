#include "read/chrome/flows.h"

/* No fault: Kineto writes an end for every call, whether or not anything leads to it. */
static const tsm_problem_type no_start = {TSM_REMARK, "flow event has no start", "flow events have no start"};

bool tsm_chrome_flows_add(tsm_chrome_flows *flows, tsm_chrome_flow_point point)
{
    point.id = tsm_arena_copy(&flows->ids, point.id);
    return point.id.data && tsm_vec_push(&flows->points, point);
}

static int compare_points(const void *left, const void *right)
{
    const tsm_chrome_flow_point *a = left, *b = right;
    if (a->time != b->time)
        return TSM_COMPARE(a->time, b->time);
    return a->part != b->part ? TSM_COMPARE(a->part, b->part) : TSM_COMPARE(a->offset, b->offset);
}

static void set_source(tsm_map *sources, const tsm_chrome_flows *flows, size_t index, tsm_trace *trace)
{
    tsm_pair_key key = flows->points.items[index].key;
    trace->failed |= !tsm_map_put(sources, key.low, key.high, index);
}

static void join(const tsm_chrome_flow_point *from, const tsm_chrome_flow_point *to, tsm_emitter *emitter,
                 tsm_arrows *arrows)
{
    tsm_emit_link(emitter, (tsm_link){from->time, to->time, from->track, to->track, from->site, from->id});
    if (arrows &&
        !tsm_vec_push(&arrows->arrows, (tsm_arrow){from->written_time, to->written_time, from->lane, to->lane}))
        emitter->trace->failed = true;
}

void tsm_chrome_flows_emit(tsm_chrome_flows *flows, tsm_emitter *emitter, tsm_arrows *arrows)
{
    tsm_chrome_flow_point *points = flows->points.items;
    if (flows->points.count == 0)
        return;
    qsort(points, flows->points.count, sizeof *points, compare_points);
    /* A device's clock can put an end before its start, so each flow begins with its earliest start in hand. */
    tsm_map sources = {0};
    for (size_t i = flows->points.count; i-- > 0;) {
        if (points[i].part == TSM_FLOW_START)
            set_source(&sources, flows, i, emitter->trace);
    }
    for (size_t i = 0; i < flows->points.count; i++) {
        if (points[i].part != TSM_FLOW_START) {
            uint64_t source = tsm_map_get(&sources, points[i].key.low, points[i].key.high);
            if (source != TSM_ABSENT)
                join(&points[source], &points[i], emitter, arrows);
            else
                tsm_problems_count(&emitter->trace->problems, &no_start, 1, TSM_AT_BYTE(points[i].offset));
        }
        if (points[i].part != TSM_FLOW_END)
            set_source(&sources, flows, i, emitter->trace);
    }
    tsm_map_free(&sources);
}

void tsm_chrome_flows_free(tsm_chrome_flows *flows)
{
    tsm_vec_free(&flows->points);
    tsm_arena_free(&flows->ids);
}
