#include "read/perfetto/inflater.h"

#include "read/expansion.h"

#include <zstd.h>

enum { STEP = 64 << 10, MOST_HELD = 16 << 20, LARGEST_WINDOW_LOG = 27 };

/* The codec allows the windows of `zstd --long`, which it allocates on the header's word. No level goes that high. */
static bool claims_huge_window(const tsm_codec_flow *flow)
{
    enum { FLAGS = 4, WINDOW = 5, SINGLE_SEGMENT = 0x20, SMALLEST_WINDOW_LOG = 10 };
    if (flow->in_size <= WINDOW || memcmp(flow->in, &(uint32_t){ZSTD_MAGICNUMBER}, sizeof(uint32_t)) != 0)
        return false;
    if (flow->in[FLAGS] & SINGLE_SEGMENT)
        return ZSTD_getFrameContentSize(flow->in, flow->in_size) > 1u << LARGEST_WINDOW_LOG;
    return flow->in[WINDOW] > (LARGEST_WINDOW_LOG - SMALLEST_WINDOW_LOG) << 3;
}

static tsm_codec_result begin_member(tsm_pf_inflater *z)
{
    if (claims_huge_window(&z->flow))
        return TSM_CODEC_TOO_LARGE;
    return z->state && z->codec->begin(z->state) ? TSM_CODEC_OK : TSM_CODEC_NO_MEMORY;
}

static void begin(tsm_pf_inflater *z, const tsm_pf_packet *packet)
{
    tsm_str bytes = tsm_wire_find_bytes(tsm_pf_packet_bytes(packet), PACKET_ZLIB);
    z->codec = bytes.size > 0 ? &tsm_zlib_codec : &tsm_zstd_codec;
    void **state = bytes.size > 0 ? &z->zlib_state : &z->zstd_state;
    if (bytes.size == 0)
        bytes = tsm_wire_find_bytes(tsm_pf_packet_bytes(packet), PACKET_ZSTD);
    z->state = *state = *state ? *state : z->codec->create();
    z->flow = (tsm_codec_flow){.in = (uint8_t *)bytes.data, .in_size = bytes.size};
    z->result = begin_member(z);
    z->held.size = z->given = 0;
}

static size_t inflate_into(tsm_pf_inflater *z, char *buffer, size_t capacity)
{
    z->flow.out = (uint8_t *)buffer;
    z->flow.out_size = capacity;
    while (z->result == TSM_CODEC_OK && z->flow.out_size > 0) {
        size_t before = z->flow.in_size + z->flow.out_size;
        z->result = z->codec->decode(z->state, &z->flow);
        if (z->result == TSM_CODEC_OK && z->flow.in_size + z->flow.out_size == before)
            z->result = TSM_CODEC_DAMAGED; /* It wants more input, and there is none. */
        if (z->result == TSM_CODEC_MEMBER_END && z->flow.in_size > 0)
            z->result = begin_member(z);
    }
    return capacity - z->flow.out_size;
}

tsm_status tsm_pf_inflater_start(tsm_pf_inflater *z, const tsm_pf_packet *packet, tsm_error *err)
{
    bool is_held = true;
    for (begin(z, packet); z->result == TSM_CODEC_OK;) {
        is_held &= z->held.size < MOST_HELD;
        z->held.size = is_held ? z->held.size : 0;
        char *room = tsm_buf_room(&z->held, STEP);
        if (!room)
            return tsm_fail_memory(err);
        size_t got = inflate_into(z, room, STEP);
        z->held.size += got;
        z->total += got;
        TSM_TRY(tsm_check_expansion(packet->offset + packet->size - z->flow.in_size, z->total, err));
    }
    if (z->result != TSM_CODEC_MEMBER_END)
        return z->result == TSM_CODEC_NO_MEMORY ? tsm_fail_memory(err) : TSM_CORRUPT;
    if (!is_held)
        begin(z, packet);
    return TSM_OK;
}

size_t tsm_pf_inflater_read(void *inflater, char *buffer, size_t capacity)
{
    tsm_pf_inflater *z = inflater;
    if (z->held.size == 0)
        return inflate_into(z, buffer, capacity);
    size_t size = TSM_MIN(capacity, z->held.size - z->given);
    memcpy(buffer, z->held.data + z->given, size);
    z->given += size;
    return size;
}

void tsm_pf_inflater_free(tsm_pf_inflater *z)
{
    if (z->zlib_state)
        tsm_zlib_codec.destroy(z->zlib_state);
    if (z->zstd_state)
        tsm_zstd_codec.destroy(z->zstd_state);
    tsm_buf_free(&z->held);
}
