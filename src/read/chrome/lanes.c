#include "read/chrome/lanes.h"

#include "base/number.h"
#include "read/chrome/dialect.h"
#include "read/classify.h"

uint64_t tsm_chrome_find_lane(tsm_chrome_lanes *lanes, tsm_str pid, tsm_str tid)
{
    tsm_chrome_lane lane = {.pid = tsm_trace_string(lanes->trace, pid)};
    lane.tid = tsm_trace_string(lanes->trace, tid);
    uint64_t index = tsm_map_get(&lanes->by_ids, lane.pid, lane.tid);
    if (index != TSM_ABSENT)
        return index;
    if (tsm_vec_push(&lanes->list, lane) && tsm_map_put(&lanes->by_ids, lane.pid, lane.tid, lanes->list.count - 1))
        return lanes->list.count - 1;
    lanes->trace->failed = true;
    return TSM_ABSENT;
}

uint32_t tsm_chrome_process_track(tsm_chrome_lanes *lanes, const tsm_chrome_lane *lane)
{
    return tsm_trace_track(lanes->trace, 0, TSM_TRACK_PROCESS, tsm_trace_text(lanes->trace, lane->pid));
}

void tsm_chrome_make_track(tsm_chrome_lanes *lanes, tsm_chrome_lane *lane, bool on_device)
{
    tsm_trace *trace = lanes->trace;
    tsm_str tid = tsm_trace_text(trace, lane->tid);
    if (on_device)
        lane->queue = tsm_chrome_queue_track(trace, tsm_trace_text(trace, lane->pid), tsm_chrome_queue_id(tid));
    else
        lane->thread = tsm_trace_track(trace, tsm_chrome_process_track(lanes, lane), TSM_TRACK_THREAD, tid);
}

uint32_t tsm_chrome_queue_track(tsm_trace *trace, tsm_str device, tsm_str queue)
{
    return tsm_trace_track(trace, tsm_trace_track(trace, 0, TSM_TRACK_DEVICE, device), TSM_TRACK_QUEUE, queue);
}

/* Traces that were merged can each have a device 0, under different pids. The later ones are known by their pid. */
static bool may_name_device(tsm_chrome_lanes *lanes, const tsm_chrome_lane *lane, tsm_str number)
{
    uint32_t device = tsm_trace_string(lanes->trace, number);
    uint64_t pid = tsm_map_get(&lanes->device_pids, device, 0);
    if (pid == TSM_ABSENT)
        lanes->trace->failed |= !tsm_map_put(&lanes->device_pids, device, 0, pid = lane->pid);
    return pid == lane->pid;
}

static bool is_number(tsm_json_value value)
{
    return value.type == TSM_JSON_NUMBER || tsm_parse_int(value.text, &(int64_t){0});
}

uint32_t tsm_chrome_work_track(tsm_chrome_lanes *lanes, tsm_chrome_lane *lane, tsm_chrome_args args)
{
    tsm_json_value device = tsm_json_find(&args.json, args.object, TSM_STR("device"));
    tsm_json_value stream = tsm_json_find(&args.json, args.object, TSM_STR("stream"));
    tsm_str pid = tsm_trace_text(lanes->trace, lane->pid);
    tsm_str tid = tsm_chrome_queue_id(tsm_trace_text(lanes->trace, lane->tid));
    if (!is_number(device) || !may_name_device(lanes, lane, device.text))
        device.text = pid;
    if (!is_number(stream))
        stream.text = tid;
    lane->has_work = true;
    lane->placed_by_args |= !tsm_str_equal(device.text, pid) || !tsm_str_equal(stream.text, tid);
    return lane->latest = lane->queue = tsm_chrome_queue_track(lanes->trace, device.text, stream.text);
}

void tsm_chrome_note_meaning(tsm_chrome_lanes *lanes, tsm_chrome_lane *lane, tsm_str meaning)
{
    lane->work_nests |= tsm_str_is(meaning, "nesting-queue");
    if (!tsm_str_starts(meaning, "lane:"))
        return;
    uint32_t tid = tsm_trace_string(lanes->trace, tsm_str_skip(meaning, strlen("lane:")));
    uint64_t first = tsm_map_get(&lanes->by_ids, lane->pid, tid);
    if (first != TSM_ABSENT) {
        lane->thread = lanes->list.items[first].thread;
        lane->queue = lanes->list.items[first].queue;
    }
}

void tsm_chrome_name_owner(tsm_chrome_lanes *lanes, const tsm_chrome_lane *lane, tsm_track_type type, tsm_str name)
{
    lanes->trace->failed |= !tsm_map_put(&lanes->owner_names, lane->pid, type, tsm_trace_string(lanes->trace, name));
}

void tsm_chrome_name_tracks(tsm_chrome_lanes *lanes)
{
    tsm_trace *trace = lanes->trace;
    for (size_t i = 0; i < lanes->list.count; i++) {
        const tsm_chrome_lane *lane = &lanes->list.items[i];
        if (lane->thread)
            trace->tracks.items[lane->thread].name = lane->name;
        else if (lane->queue)
            trace->tracks.items[lane->queue].name = lane->name;
        if (lane->queue && lane->work_nests)
            trace->tracks.items[lane->queue].work_nests = true;
    }
    for (size_t i = 1; i < trace->tracks.count; i++) {
        tsm_track *track = &trace->tracks.items[i];
        uint64_t name = tsm_map_get(&lanes->owner_names, track->id, track->type);
        if (name != TSM_ABSENT)
            track->name = (uint32_t)name;
    }
    tsm_name_device_tracks(trace);
}

void tsm_chrome_lanes_free(tsm_chrome_lanes *lanes)
{
    tsm_vec_free(&lanes->list);
    tsm_map_free(&lanes->by_ids);
    tsm_map_free(&lanes->owner_names);
    tsm_map_free(&lanes->device_pids);
}
