#include "support/pack.h"

#include "support/support.h"

#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

static tsm_buf room_for(tsm_str plain)
{
    tsm_buf packed = {0};
    assert_non_null(tsm_buf_room(&packed, 2 * plain.size + 1024));
    return packed;
}

tsm_str tsm_test_pack_gzip(tsm_str plain)
{
    tsm_buf packed = room_for(plain);
    gz_header header = {.extra = (Bytef *)"TS\2\0ab",
                        .extra_len = 6,
                        .name = (Bytef *)"trace.json",
                        .comment = (Bytef *)"a comment",
                        .hcrc = 1};
    z_stream zlib = {.next_in = (Bytef *)plain.data,
                     .avail_in = (uInt)plain.size,
                     .next_out = (Bytef *)packed.data,
                     .avail_out = (uInt)packed.capacity};
    assert_int_equal(deflateInit2(&zlib, 2, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_int_equal(deflateSetHeader(&zlib, &header), Z_OK);
    assert_int_equal(deflate(&zlib, Z_FINISH), Z_STREAM_END);
    packed.size = zlib.total_out;
    deflateEnd(&zlib);
    return tsm_test_keep(&packed);
}

tsm_str tsm_test_pack_zstd(tsm_str plain)
{
    tsm_buf packed = room_for(plain);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    packed.size = ZSTD_compress2(context, packed.data, packed.capacity, plain.data, plain.size);
    ZSTD_freeCCtx(context);
    assert_false(ZSTD_isError(packed.size));
    return tsm_test_keep(&packed);
}

tsm_str tsm_test_pack_xz(tsm_str plain)
{
    tsm_buf packed = room_for(plain);
    assert_int_equal(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, NULL, (const uint8_t *)plain.data, plain.size,
                                             (uint8_t *)packed.data, &packed.size, packed.capacity),
                     LZMA_OK);
    return tsm_test_keep(&packed);
}
