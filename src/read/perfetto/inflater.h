/* inflater.h: the bytes inside compressed packets. Damage often shows only in the checksum at the end, so nothing is
 * given until all of a packet has proved sound. */
#ifndef TSM_READ_PERFETTO_INFLATER_H
#define TSM_READ_PERFETTO_INFLATER_H

#include "base/buf.h"
#include "io/codec.h"
#include "read/perfetto/packet.h"

/* Zeroed is ready. */
typedef struct {
    void *zlib_state, *zstd_state;
    const tsm_codec *codec;
    void *state; /* One of the two above. */
    tsm_codec_flow flow;
    tsm_codec_result result;
    tsm_buf held; /* All of the packet's content; or nothing, if that is so long that it is inflated twice instead. */
    size_t given;
    uint64_t total; /* Of all packets so far. */
} tsm_pf_inflater;

/* TSM_CORRUPT if the packet is damaged, TSM_LIMIT if the file expands too much. It borrows the packet's bytes. */
TSM_MUST_USE tsm_status tsm_pf_inflater_start(tsm_pf_inflater *z, const tsm_pf_packet *packet, tsm_error *err);
/* For a framer. If it ends with a `result` other than TSM_CODEC_MEMBER_END, memory ran out. */
size_t tsm_pf_inflater_read(void *inflater, char *buffer, size_t capacity);
void tsm_pf_inflater_free(tsm_pf_inflater *z);

#endif
