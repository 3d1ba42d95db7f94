#include "io/codec.h"

#include <lzma.h>
#include <stdlib.h>

static bool starts_member(tsm_str bytes)
{
    static const char magic[TSM_CODEC_MAGIC_SIZE] = {'\xfd', '7', 'z', 'X', 'Z', '\0'};
    return bytes.size >= sizeof magic && memcmp(bytes.data, magic, sizeof magic) == 0;
}

static void *create(void)
{
    return calloc(1, sizeof(lzma_stream));
}

static bool begin(void *state)
{
    return lzma_stream_decoder(state, TSM_CODEC_LARGEST_WINDOW, 0) == LZMA_OK;
}

static tsm_codec_result decode(void *state, tsm_codec_flow *flow)
{
    lzma_stream *stream = state;
    stream->next_in = flow->in;
    stream->avail_in = flow->in_size;
    stream->next_out = flow->out;
    stream->avail_out = flow->out_size;
    lzma_ret code = lzma_code(stream, LZMA_RUN);
    tsm_codec_advance(flow, flow->in_size - stream->avail_in, flow->out_size - stream->avail_out);
    switch (code) {
    case LZMA_OK:
    case LZMA_BUF_ERROR:
        return TSM_CODEC_OK;
    case LZMA_STREAM_END:
        return TSM_CODEC_MEMBER_END;
    case LZMA_MEM_ERROR:
        return TSM_CODEC_NO_MEMORY;
    case LZMA_MEMLIMIT_ERROR:
        return TSM_CODEC_TOO_LARGE;
    case LZMA_OPTIONS_ERROR:
        return TSM_CODEC_UNSUPPORTED;
    default:
        return TSM_CODEC_DAMAGED;
    }
}

static void destroy(void *state)
{
    lzma_end(state);
    free(state);
}

const tsm_codec tsm_xz_codec = {"xz", starts_member, create, begin, decode, destroy, .is_text = false};
