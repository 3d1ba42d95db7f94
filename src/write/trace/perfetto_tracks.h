/* perfetto_tracks.h: describes each track, lane and counter of a Perfetto trace the first time that an event needs it.
 */
#ifndef TSM_WRITE_TRACE_PERFETTO_TRACKS_H
#define TSM_WRITE_TRACE_PERFETTO_TRACKS_H

#include "write/trace/protobuf.h"
#include "write/trace/target.h"

/* The canvas's `numbers` go by track and lane. */
/* In place of a lane: the track of a counter, plus its name. */
#define TSM_PERFETTO_COUNTER_OF ((uint64_t)1 << 32)
/* In place of a track: the ids of a site's strings, with the site for the lane. */
#define TSM_PERFETTO_SITE_STRINGS ((uint64_t)1 << 32)
/* Likewise: a device's number in a merged trace, with its own id for the lane. */
#define TSM_PERFETTO_DEVICE_NUMBERS ((uint64_t)2 << 32)

/* Gives what tsm_pb_end takes. */
size_t tsm_perfetto_begin_packet(tsm_canvas *canvas);
/* The uuid of a lane, or of a counter. Those that are not tracks of the model count up from 1. */
uint64_t tsm_perfetto_place_of(tsm_canvas *canvas, uint32_t track, uint64_t lane);

#endif
