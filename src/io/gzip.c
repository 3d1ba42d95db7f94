/* With ISA-L, zlib still reads each member's header: ISA-L 2.30 misreads one that is split between two calls. */
#include "base/macros.h"
#include "io/codec.h"

#include <stdlib.h>
#include <zlib.h>
#ifdef TSM_HAVE_ISAL
#include <isa-l/igzip_lib.h>
#endif

enum { ZLIB_WRAPPER = 0, GZIP_WRAPPER = 16, ZLIB_AT_BLOCK_START = 128 };

typedef struct {
    z_stream zlib;
    int wrapper;
#ifdef TSM_HAVE_ISAL
    bool past_header;
    struct inflate_state isal;
#endif
} inflater;

static bool starts_member(tsm_str bytes)
{
    return tsm_str_starts(bytes, "\x1f\x8b");
}

static void *create(int wrapper)
{
    inflater *self = calloc(1, sizeof *self);
    if (self && inflateInit2(&self->zlib, wrapper + MAX_WBITS) == Z_OK) {
        self->wrapper = wrapper;
        return self;
    }
    free(self);
    return NULL;
}

static void *create_gzip(void)
{
    return create(GZIP_WRAPPER);
}

static void *create_zlib(void)
{
    return create(ZLIB_WRAPPER);
}

static bool begin(void *state)
{
    inflater *self = state;
#ifdef TSM_HAVE_ISAL
    self->past_header = false;
    isal_inflate_init(&self->isal);
    self->isal.crc_flag = self->wrapper == GZIP_WRAPPER ? ISAL_GZIP_NO_HDR_VER : ISAL_ZLIB_NO_HDR_VER;
#endif
    return inflateReset(&self->zlib) == Z_OK;
}

static tsm_codec_result run_zlib(z_stream *zlib, tsm_codec_flow *flow, int flush)
{
    zlib->next_in = flow->in;
    zlib->avail_in = (uInt)flow->in_size;
    zlib->next_out = flow->out;
    zlib->avail_out = (uInt)flow->out_size;
    int code = inflate(zlib, flush);
    tsm_codec_advance(flow, flow->in_size - zlib->avail_in, flow->out_size - zlib->avail_out);
    switch (code) {
    case Z_OK:
    case Z_BUF_ERROR:
        return TSM_CODEC_OK;
    case Z_STREAM_END:
        return TSM_CODEC_MEMBER_END;
    case Z_MEM_ERROR:
        return TSM_CODEC_NO_MEMORY;
    default: /* Only its message tells a bad trailer: "incorrect data check" or "incorrect length check". */
        return tsm_str_ends(tsm_str_of(zlib->msg), "data check") || tsm_str_ends(tsm_str_of(zlib->msg), "length check")
                   ? TSM_CODEC_BAD_CHECKSUM
                   : TSM_CODEC_DAMAGED;
    }
}

#ifdef TSM_HAVE_ISAL
static tsm_codec_result run_isal(struct inflate_state *isal, tsm_codec_flow *flow)
{
    isal->next_in = flow->in;
    isal->avail_in = (uint32_t)flow->in_size;
    isal->next_out = flow->out;
    isal->avail_out = (uint32_t)flow->out_size;
    int code = isal_inflate(isal);
    /* After damage near the end of the input, `avail_in` may have gone below zero. */
    size_t taken = flow->in_size - (isal->avail_in <= flow->in_size ? isal->avail_in : 0);
    /* Before 2.32.1 it keeps the bytes that it had read ahead of a zlib stream's short trailer. */
    if (isal->block_state == ISAL_BLOCK_FINISH)
        taken -= TSM_MIN((size_t)isal->read_in_length / 8, taken);
    tsm_codec_advance(flow, taken, flow->out_size - isal->avail_out);
    if (code < 0)
        return code == ISAL_INCORRECT_CHECKSUM ? TSM_CODEC_BAD_CHECKSUM : TSM_CODEC_DAMAGED;
    return isal->block_state == ISAL_BLOCK_FINISH ? TSM_CODEC_MEMBER_END : TSM_CODEC_OK;
}
#endif

static tsm_codec_result decode(void *state, tsm_codec_flow *flow)
{
    inflater *self = state;
#ifdef TSM_HAVE_ISAL
    if (self->past_header)
        return run_isal(&self->isal, flow);
    tsm_codec_result result = run_zlib(&self->zlib, flow, Z_BLOCK);
    self->past_header = self->zlib.data_type & ZLIB_AT_BLOCK_START;
    return result;
#else
    return run_zlib(&self->zlib, flow, Z_NO_FLUSH);
#endif
}

static void destroy(void *state)
{
    inflater *self = state;
    inflateEnd(&self->zlib);
    free(self);
}

const tsm_codec tsm_gzip_codec = {"gzip", starts_member, create_gzip, begin, decode, destroy, .is_text = false};
const tsm_codec tsm_zlib_codec = {"zlib", NULL, create_zlib, begin, decode, destroy, .is_text = false};
