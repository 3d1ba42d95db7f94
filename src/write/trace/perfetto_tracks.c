#include "write/trace/perfetto_tracks.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdio.h>

/* Field numbers, by message. */
enum { PACKET = 1, SEQUENCE_ID = 10, SEQUENCE_FLAGS = 13, TRACK = 60 };
enum {
    UUID = 1,
    TRACK_NAME = 2,
    PROCESS = 3,
    THREAD = 4,
    PARENT_UUID = 5,
    COUNTER = 8,
    DESCRIPTION = 14,
    MERGING = 15,
    MERGE_KEY = 17
};
enum { PID = 1, TID = 2, THREAD_NAME = 5, PROCESS_NAME = 6 };

/* Values. */
enum { STARTS_AFRESH = 1, USES_STATE = 2, MERGE_BY_KEY = 3 };

size_t tsm_perfetto_begin_packet(tsm_canvas *c)
{
    size_t packet = tsm_pb_begin(&c->out, PACKET);
    tsm_pb_varint(&c->out, SEQUENCE_ID, 1);
    tsm_pb_varint(&c->out, SEQUENCE_FLAGS, c->has_events ? USES_STATE : STARTS_AFRESH);
    c->has_events = true;
    return packet;
}

static uint64_t uuid_of(const tsm_canvas *c, uint32_t track)
{
    return track == 0 ? 0 : (uint64_t)c->traces << 32 | track;
}

static void add_system_ids(tsm_canvas *c, uint32_t track, int64_t *number)
{
    const tsm_track *about = &c->trace->tracks.items[track];
    bool is_process = about->type == TSM_TRACK_PROCESS;
    int64_t owner = is_process ? -1 : (int64_t)tsm_map_get(&c->numbers, about->parent, 0);
    tsm_str id = tsm_trace_text(c->trace, about->id);
    *number = tsm_canvas_claim_number(c, owner, id, 1); /* To Perfetto, 0 is the kernel's idle task. */
    size_t message = tsm_pb_begin(&c->out, is_process ? PROCESS : THREAD);
    tsm_pb_varint(&c->out, PID, (uint64_t)(is_process ? *number : owner));
    if (!is_process)
        tsm_pb_varint(&c->out, TID, (uint64_t)*number);
    tsm_pb_text(&c->out, is_process ? PROCESS_NAME : THREAD_NAME, tsm_canvas_track_name(c, track));
    tsm_pb_end(&c->out, message);
}

/* Lanes of one track share a merge key, and so are drawn as one; other tracks of the same name stay apart. */
static void add_name_and_parent(tsm_canvas *c, uint32_t track, uint64_t parent)
{
    const tsm_track *about = &c->trace->tracks.items[track];
    c->scratch.size = 0;
    if (about->name == 0 && (about->type == TSM_TRACK_DEVICE || about->type == TSM_TRACK_QUEUE))
        tsm_buf_add_text(&c->scratch, about->type == TSM_TRACK_DEVICE ? "Device " : "Queue ");
    tsm_buf_add(&c->scratch, tsm_canvas_track_name(c, track));
    tsm_pb_text(&c->out, TRACK_NAME, tsm_buf_str(&c->scratch));
    if (parent != 0)
        tsm_pb_varint(&c->out, PARENT_UUID, parent);
    tsm_pb_varint(&c->out, MERGING, MERGE_BY_KEY);
    tsm_pb_varint(&c->out, MERGE_KEY, uuid_of(c, track));
}

static void add_description(tsm_canvas *c, const char *what, tsm_str id)
{
    c->scratch.size = 0;
    tsm_buf_printf(&c->scratch, "tracesum:%s:", what);
    tsm_buf_add(&c->scratch, id);
    tsm_pb_text(&c->out, DESCRIPTION, tsm_buf_str(&c->scratch));
}

static bool has_system_ids(const tsm_trace *trace, uint32_t track)
{
    const tsm_track *about = &trace->tracks.items[track];
    return about->type == TSM_TRACK_PROCESS ||
           (about->type == TSM_TRACK_THREAD && trace->tracks.items[about->parent].type == TSM_TRACK_PROCESS);
}

/* Devices with one id are read as one device, and each of several traces may have a device 0. */
static void describe_device(tsm_canvas *c, uint32_t id)
{
    tsm_str text = tsm_trace_text(c->trace, id);
    char digits[TSM_NUMBER_ROOM];
    if (c->merges) {
        uint64_t number = tsm_map_get(&c->numbers, TSM_PERFETTO_DEVICE_NUMBERS, id);
        if (number == TSM_ABSENT)
            number = (uint64_t)tsm_canvas_claim_number(c, TSM_OWNER_OF_DEVICES, text, 0);
        c->out.failed |= !tsm_map_put(&c->numbers, TSM_PERFETTO_DEVICE_NUMBERS, id, number);
        text = (tsm_str){digits, (size_t)(tsm_print_uint(digits, number) - digits)};
    }
    add_description(c, "device", text);
}

static void write_track(tsm_canvas *c, uint32_t track)
{
    const tsm_track *about = &c->trace->tracks.items[track];
    int64_t number = 0;
    size_t packet = tsm_perfetto_begin_packet(c), message = tsm_pb_begin(&c->out, TRACK);
    tsm_pb_varint(&c->out, UUID, uuid_of(c, track));
    if (has_system_ids(c->trace, track))
        add_system_ids(c, track, &number);
    else
        add_name_and_parent(c, track, uuid_of(c, about->parent));
    if (about->type == TSM_TRACK_DEVICE)
        describe_device(c, about->id);
    else if (about->type == TSM_TRACK_QUEUE)
        add_description(c, about->work_nests ? "nesting-queue" : "queue", tsm_trace_text(c->trace, about->id));
    tsm_pb_end(&c->out, message);
    tsm_pb_end(&c->out, packet);
    c->out.failed |= !tsm_map_put(&c->numbers, track, 0, (uint64_t)number);
}

/* Describes a track, and first those above it, unless that has been done. */
static void describe(tsm_canvas *c, uint32_t track)
{
    TSM_VEC(uint32_t) missing = {0};
    for (; track != 0 && tsm_map_get(&c->numbers, track, 0) == TSM_ABSENT; track = c->trace->tracks.items[track].parent)
        c->out.failed |= !tsm_vec_push(&missing, track);
    while (missing.count > 0)
        write_track(c, missing.items[--missing.count]);
    tsm_vec_free(&missing);
}

static void add_lane_fields(tsm_canvas *c, uint32_t track)
{
    uint32_t parent = has_system_ids(c->trace, track) ? track : c->trace->tracks.items[track].parent;
    char of[24];
    add_name_and_parent(c, track, uuid_of(c, parent));
    add_description(c, "lane", (tsm_str){of, (size_t)snprintf(of, sizeof of, "%" PRIu64, uuid_of(c, track))});
}

static void add_counter_fields(tsm_canvas *c, uint32_t track, uint32_t name)
{
    tsm_pb_text(&c->out, TRACK_NAME, tsm_trace_text(c->trace, name));
    if (track != 0)
        tsm_pb_varint(&c->out, PARENT_UUID, uuid_of(c, track));
    tsm_pb_end(&c->out, tsm_pb_begin(&c->out, COUNTER));
}

uint64_t tsm_perfetto_place_of(tsm_canvas *c, uint32_t track, uint64_t lane)
{
    uint64_t uuid = tsm_map_get(&c->numbers, track, lane);
    if (uuid == TSM_ABSENT)
        describe(c, track);
    if (lane == 0 || uuid != TSM_ABSENT)
        return lane == 0 ? uuid_of(c, track) : uuid;
    size_t packet = tsm_perfetto_begin_packet(c), message = tsm_pb_begin(&c->out, TRACK);
    tsm_pb_varint(&c->out, UUID, uuid = ++c->last_number);
    if (lane & TSM_PERFETTO_COUNTER_OF)
        add_counter_fields(c, track, (uint32_t)lane);
    else
        add_lane_fields(c, track);
    tsm_pb_end(&c->out, message);
    tsm_pb_end(&c->out, packet);
    c->out.failed |= !tsm_map_put(&c->numbers, track, lane, uuid);
    return uuid;
}
