#include "base/macros.h"
#include "io/codec.h"

#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* A call that fails does not report what it had already written. So each call either hands out what is decoded or
 * decodes one block, and damage never takes a sound block with it. */
typedef struct {
    ZSTD_DCtx *context;
    size_t wanted; /* The input that completes the next block. */
    bool may_hold_output;
} decoder;

static bool starts_member(tsm_str bytes)
{
    bool skippable =
        bytes.size >= 4 && (bytes.data[0] & 0xF0) == 0x50 && memcmp(bytes.data + 1, "\x2a\x4d\x18", 3) == 0;
    return skippable || tsm_str_starts(bytes, "\x28\xb5\x2f\xfd");
}

static void *create(void)
{
    decoder *self = calloc(1, sizeof *self);
    if (!self || !(self->context = ZSTD_createDCtx())) {
        free(self);
        return NULL;
    }
    /* For `zstd --long`. The pages of a window are touched only as it fills. */
    ZSTD_DCtx_setParameter(self->context, ZSTD_d_windowLogMax, ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return self;
}

static bool begin(void *state)
{
    decoder *self = state;
    self->wanted = 1;
    self->may_hold_output = false;
    return !ZSTD_isError(ZSTD_DCtx_reset(self->context, ZSTD_reset_session_only));
}

static tsm_codec_result explain(size_t code)
{
    switch (ZSTD_getErrorCode(code)) {
    case ZSTD_error_checksum_wrong:
        return TSM_CODEC_BAD_CHECKSUM;
    case ZSTD_error_memory_allocation:
        return TSM_CODEC_NO_MEMORY;
    case ZSTD_error_dictionary_wrong:
    case ZSTD_error_frameParameter_unsupported:
        return TSM_CODEC_UNSUPPORTED;
    case ZSTD_error_frameParameter_windowTooLarge:
        return TSM_CODEC_TOO_LARGE;
    default:
        return TSM_CODEC_DAMAGED;
    }
}

static tsm_codec_result run_zstd(decoder *self, tsm_codec_flow *flow, size_t in_size)
{
    ZSTD_inBuffer in = {flow->in, in_size, 0};
    ZSTD_outBuffer out = {flow->out, flow->out_size, 0};
    size_t code = ZSTD_decompressStream(self->context, &out, &in);
    if (ZSTD_isError(code))
        return explain(code);
    tsm_codec_advance(flow, in.pos, out.pos);
    self->wanted = code;
    self->may_hold_output = flow->out_size == 0;
    return code == 0 ? TSM_CODEC_MEMBER_END : TSM_CODEC_OK;
}

static tsm_codec_result decode(void *state, tsm_codec_flow *flow)
{
    decoder *self = state;
    if (self->may_hold_output) {
        size_t room = flow->out_size;
        tsm_codec_result result = run_zstd(self, flow, 0);
        if (result != TSM_CODEC_OK || flow->out_size < room)
            return result;
    }
    return run_zstd(self, flow, TSM_MIN(flow->in_size, self->wanted));
}

static void destroy(void *state)
{
    decoder *self = state;
    ZSTD_freeDCtx(self->context);
    free(self);
}

const tsm_codec tsm_zstd_codec = {"zstd", starts_member, create, begin, decode, destroy, .is_text = false};
