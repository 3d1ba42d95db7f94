#include "support/tracy_writer.h"

#include <lz4.h>
#include <zstd.h>

enum { BLOCK = 65536, PACKED_ROOM = 2 * BLOCK };

typedef struct {
    LZ4_stream_t *lz4;
    ZSTD_CCtx *zstd;
} stream;

static size_t pack_lz4(stream *s, tsm_str block, char *out)
{
    if (!s->lz4)
        s->lz4 = LZ4_createStream();
    int size = LZ4_compress_fast_continue(s->lz4, block.data, out, (int)block.size, PACKED_ROOM, 1);
    assert_true(size > 0);
    return (size_t)size;
}

static size_t pack_zstd(stream *s, tsm_str block, char *out)
{
    if (!s->zstd)
        s->zstd = ZSTD_createCCtx();
    ZSTD_outBuffer to = {out, PACKED_ROOM, 0};
    assert_int_equal(ZSTD_compressStream2(s->zstd, &to, &(ZSTD_inBuffer){block.data, block.size, 0}, ZSTD_e_flush), 0);
    return to.pos;
}

static void add_header(tsm_buf *file, tsm_container container)
{
    if (container.streams == 0) {
        tsm_buf_add_text(file, container.zstd ? "tZst" : "tlZ\4");
        return;
    }
    tsm_buf_add_text(file, "tr\xFDP");
    tsm_buf_add_char(file, (char)container.zstd);
    tsm_buf_add_char(file, (char)container.streams);
}

tsm_str tsm_capture_pack(tsm_str payload, tsm_container container)
{
    static char packed[PACKED_ROOM];
    stream streams[UINT8_MAX] = {0};
    size_t stream_count = TSM_MAX(container.streams, 1);
    tsm_buf file = {0};
    add_header(&file, container);
    for (size_t at = 0; at < payload.size; at += BLOCK) {
        tsm_str block = {payload.data + at, TSM_MIN(BLOCK, payload.size - at)};
        stream *s = &streams[at / BLOCK % stream_count];
        uint32_t size = (uint32_t)(container.zstd ? pack_zstd(s, block, packed) : pack_lz4(s, block, packed));
        tsm_buf_add(&file, (tsm_str){(const char *)&size, sizeof size});
        tsm_buf_add(&file, (tsm_str){packed, size});
    }
    for (size_t i = 0; i < stream_count; i++) {
        LZ4_freeStream(streams[i].lz4);
        ZSTD_freeCCtx(streams[i].zstd);
    }
    return tsm_test_keep(&file);
}

const char *tsm_capture_file(tsm_capture *c, const char *name)
{
    return tsm_test_write(name, tsm_capture_pack(tsm_capture_payload(c), (tsm_container){.zstd = true, .streams = 4}));
}
