/* flows.c: gathers the uses of flow ids, and joins them into links in order of time. */
#include "base/number.h"
#include "base/sort.h"
#include "read/perfetto/reading.h"

static const tsm_problem_type no_start = {TSM_REMARK, "flow event has no start", "flow events have no start"};

void tsm_pf_add_flow_point(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_spot at, tsm_pair_key id,
                           tsm_pf_flow_part part)
{
    tsm_pf_flow_point point = {event->time, id.low, id.high, at.track, at.site, part};
    if (tsm_emitter_needs(r->emitter, TSM_NEED_LINKS))
        r->trace->failed |= !tsm_vec_push(&r->flow_points, point);
}

void tsm_pf_add_flows(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_spot at)
{
    static const uint64_t keys[] = {EVENT_FLOWS, EVENT_OLD_FLOWS, EVENT_LAST_FLOWS, EVENT_OLD_LAST_FLOWS};
    for (size_t i = 0; i < TSM_COUNT(keys); i++) {
        bool ends = keys[i] == EVENT_LAST_FLOWS || keys[i] == EVENT_OLD_LAST_FLOWS;
        tsm_wire_list ids = tsm_wire_list_of(tsm_pf_event_bytes(event->packet), keys[i]);
        for (uint64_t id; tsm_wire_list_next(&ids, &id);)
            tsm_pf_add_flow_point(r, event, at, (tsm_pair_key){.low = id}, ends ? TSM_PF_FLOW_END : TSM_PF_FLOW_STEP);
    }
}

static inline bool is_earlier(const tsm_pf_flow_point *a, const tsm_pf_flow_point *b)
{
    return a->time < b->time;
}

TSM_DEFINE_SORT(sort_points, tsm_pf_flow_point, is_earlier)

static void emit_link(tsm_pf_reading *r, const tsm_pf_flow_point *from, const tsm_pf_flow_point *to)
{
    char id[TSM_NUMBER_ROOM];
    tsm_str key = {id, (size_t)(tsm_print_uint(id, from->id) - id)};
    tsm_emit_link(r->emitter, (tsm_link){from->time, to->time, from->track, to->track, from->site, key});
}

void tsm_pf_emit_flows(tsm_pf_reading *r)
{
    tsm_pf_flow_point *points = r->flow_points.items;
    tsm_map sources = {0};
    r->trace->failed |= !sort_points(points, r->flow_points.count);
    for (size_t i = 0; i < r->flow_points.count; i++) {
        const tsm_pf_flow_point *point = &points[i];
        uint64_t source = point->part == TSM_PF_FLOW_END ? tsm_map_take(&sources, point->id, point->scope)
                                                         : tsm_map_get(&sources, point->id, point->scope);
        if (source != TSM_ABSENT && point->part != TSM_PF_FLOW_START)
            emit_link(r, &points[source], point);
        if (point->part == TSM_PF_FLOW_START || point->part == TSM_PF_FLOW_STEP)
            r->trace->failed |= !tsm_map_put(&sources, point->id, point->scope, i);
        else if (source == TSM_ABSENT)
            tsm_problems_count(&r->trace->problems, &no_start, 1, TSM_NOWHERE);
    }
    tsm_map_free(&sources);
}
