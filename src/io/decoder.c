#include "io/decoder.h"

#include "base/macros.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { PACKED_CAPACITY = 256 * 1024, LARGEST_STEP = 1 << 30 };

const tsm_codec *tsm_find_codec(tsm_str head)
{
    static const tsm_codec *const codecs[] = {&tsm_gzip_codec, &tsm_zstd_codec, &tsm_xz_codec, &tsm_utf16_codec};
    for (size_t i = 0; i < TSM_COUNT(codecs); i++) {
        if (codecs[i]->starts_member(head))
            return codecs[i];
    }
    return NULL;
}

tsm_status tsm_decoder_open(tsm_decoder *d, const tsm_codec *codec, tsm_byte_reader *read, void *from, tsm_error *err)
{
    *d = (tsm_decoder){.codec = codec, .read = read, .from = from};
    return (d->packed = malloc(PACKED_CAPACITY)) && (d->state = codec->create()) ? TSM_OK : tsm_fail_memory(err);
}

void tsm_decoder_start(tsm_decoder *d, tsm_str head)
{
    d->flow.in = memcpy(d->packed, head.data, head.size);
    d->taken = d->flow.in_size = head.size;
    d->stage = TSM_BETWEEN_MEMBERS;
}

/* Moves the packed bytes that are left to the front, and reads more behind them. */
static tsm_status refill(tsm_decoder *d, size_t *got, tsm_error *err)
{
    tsm_codec_flow *flow = &d->flow;
    flow->in = memmove(d->packed, flow->in, flow->in_size);
    TSM_TRY(d->read(d->from, flow->in + flow->in_size, PACKED_CAPACITY - flow->in_size, got, err));
    flow->in_size += *got;
    d->taken += *got;
    return TSM_OK;
}

static uint64_t position(const tsm_decoder *d)
{
    return d->taken - d->flow.in_size;
}

static tsm_status end_damaged(tsm_decoder *d, const char *what)
{
    snprintf(d->damage, sizeof d->damage, "the %s data %s byte %" PRIu64, d->codec->name, what, position(d));
    d->stage = TSM_DECODED;
    return TSM_OK;
}

/* Tapes, block devices and xz itself pad with zeros. Leaves enough bytes at hand to know a member by. */
static tsm_status skip_padding(tsm_decoder *d, tsm_error *err)
{
    tsm_codec_flow *flow = &d->flow;
    for (size_t got = 1; got > 0;) {
        while (flow->in_size > 0 && *flow->in == 0) {
            flow->in++;
            flow->in_size--;
        }
        if (flow->in_size >= TSM_CODEC_MAGIC_SIZE)
            break;
        TSM_TRY(refill(d, &got, err));
    }
    return TSM_OK;
}

static tsm_status begin_member(tsm_decoder *d, tsm_error *err)
{
    TSM_TRY(skip_padding(d, err));
    tsm_str rest = {(const char *)d->flow.in, d->flow.in_size};
    if (rest.size > 0 && !d->codec->starts_member(rest))
        return end_damaged(d, "is followed by something else at");
    if (rest.size > 0 && !d->codec->begin(d->state))
        return tsm_fail_memory(err);
    d->stage = rest.size > 0 ? TSM_IN_MEMBER : TSM_DECODED;
    return TSM_OK;
}

static tsm_status fetch_more(tsm_decoder *d, tsm_error *err)
{
    size_t got;
    TSM_TRY(refill(d, &got, err));
    if (got == 0 && !(d->codec->is_text && d->flow.in_size == 0))
        return end_damaged(d, "is cut off at");
    d->stage = got > 0 ? TSM_IN_MEMBER : TSM_DECODED;
    return TSM_OK;
}

static tsm_status continue_member(tsm_decoder *d, tsm_error *err)
{
    tsm_codec_flow before = d->flow;
    switch (d->codec->decode(d->state, &d->flow)) {
    case TSM_CODEC_OK:
        break;
    case TSM_CODEC_MEMBER_END:
        d->stage = TSM_BETWEEN_MEMBERS;
        return TSM_OK;
    case TSM_CODEC_DAMAGED:
        return end_damaged(d, "is damaged near");
    case TSM_CODEC_BAD_CHECKSUM:
        return end_damaged(d, "fails its checksum, so it is damaged somewhere before");
    case TSM_CODEC_UNSUPPORTED:
        return end_damaged(d, "needs a dictionary or an unknown feature at");
    case TSM_CODEC_TOO_LARGE:
        return end_damaged(d, "claims a window of over 2 GiB, which is past the limit, at");
    case TSM_CODEC_NO_MEMORY:
        return tsm_fail(err, TSM_NO_MEMORY, "out of memory for the window that the %s data asks for at byte %" PRIu64,
                        d->codec->name, position(d));
    }
    return d->flow.in != before.in || d->flow.out != before.out ? TSM_OK : fetch_more(d, err);
}

tsm_status tsm_decoder_read(void *decoder, void *buffer, size_t capacity, size_t *got, tsm_error *err)
{
    tsm_decoder *d = decoder;
    uint8_t *start = buffer;
    for (*got = 0; *got < capacity && d->stage != TSM_DECODED; *got = (size_t)(d->flow.out - start)) {
        d->flow.out = start + *got;
        d->flow.out_size = TSM_MIN(capacity - *got, LARGEST_STEP);
        TSM_TRY(d->stage == TSM_IN_MEMBER ? continue_member(d, err) : begin_member(d, err));
    }
    return TSM_OK;
}

void tsm_decoder_close(tsm_decoder *d)
{
    if (d->state)
        d->codec->destroy(d->state);
    free(d->packed);
}
