/* lanes.h: turns a `pid` and a `tid`, which together are a lane, into tracks.
 *
 * Devices are numbered like processes, and in a container the two can have the same number. So a lane can have both
 * a thread's track and a queue's, and each is made only when something happens on it. */
#ifndef TSM_READ_CHROME_LANES_H
#define TSM_READ_CHROME_LANES_H

#include "base/map.h"
#include "read/chrome/details.h"

typedef struct {
    uint32_t pid, tid, name; /* The trace's strings. */
    uint32_t thread, queue;  /* Tracks, or 0. */
    uint32_t latest;         /* Whichever of them had the last slice. */
    bool has_slices, has_work, work_nests;
    bool placed_by_args; /* Its work names a device or a stream that is not its pid or tid. */
} tsm_chrome_lane;

/* Set `trace` and zero the rest. Running out of memory fails the trace. */
typedef struct {
    tsm_trace *trace;
    TSM_VEC(tsm_chrome_lane) list; /* In order of first appearance, so the same in every pass. */
    tsm_map by_ids;
    tsm_map owner_names; /* By pid and track type. */
    tsm_map device_pids; /* The first pid whose work named each device. */
} tsm_chrome_lanes;

/* The lane's place in the list; TSM_ABSENT when out of memory. */
uint64_t tsm_chrome_find_lane(tsm_chrome_lanes *lanes, tsm_str pid, tsm_str tid);
uint32_t tsm_chrome_process_track(tsm_chrome_lanes *lanes, const tsm_chrome_lane *lane);
void tsm_chrome_make_track(tsm_chrome_lanes *lanes, tsm_chrome_lane *lane, bool on_device);

uint32_t tsm_chrome_queue_track(tsm_trace *trace, tsm_str device, tsm_str queue);
/* The track of work that may name its device and stream, as Kineto's does. If a lane's first work has the lane's own
 * numbers, the rest need not come here. */
uint32_t tsm_chrome_work_track(tsm_chrome_lanes *lanes, tsm_chrome_lane *lane, tsm_chrome_args args);

static inline bool tsm_chrome_is_on_device(tsm_kind kind)
{
    return (TSM_KINDS(kind) & (TSM_DEVICE_WORK_KINDS | TSM_KINDS(TSM_KIND_DEVICE))) != 0;
}

static inline uint32_t tsm_chrome_slice_track(tsm_chrome_lanes *lanes, tsm_chrome_lane *lane, bool on_device)
{
    if (TSM_UNLIKELY((on_device ? lane->queue : lane->thread) == 0))
        tsm_chrome_make_track(lanes, lane, on_device);
    return lane->latest = on_device ? lane->queue : lane->thread;
}

/* For an event that does not say whether it is on a device. */
static inline uint32_t tsm_chrome_point_track(tsm_chrome_lanes *lanes, tsm_chrome_lane *lane)
{
    return lane->latest ? lane->latest : tsm_chrome_slice_track(lanes, lane, false);
}

/* Takes what `convert` says of a lane that it wrote. */
void tsm_chrome_note_meaning(tsm_chrome_lanes *lanes, tsm_chrome_lane *lane, tsm_str meaning);
/* Names the process or the device that has the lane's pid. */
void tsm_chrome_name_owner(tsm_chrome_lanes *lanes, const tsm_chrome_lane *lane, tsm_track_type type, tsm_str name);
/* Gives the tracks their names, which can come anywhere in the file. */
void tsm_chrome_name_tracks(tsm_chrome_lanes *lanes);
void tsm_chrome_lanes_free(tsm_chrome_lanes *lanes);

#endif
