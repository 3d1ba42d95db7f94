#include "io/packer.h"

#include "io/output.h"

#include <stdlib.h>
#include <strings.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

/* Traces are very repetitive, so a low level gives nearly all of the gain. */
enum { GZIP_LEVEL = 3, GZIP_WINDOW_AND_HEADER = 15 + 16, GZIP_MEMORY = 8, PIECE_SIZE = 1 << 20 };

struct tsm_packer {
    tsm_output *output;
    ZSTD_CCtx *zstd;
    z_stream gzip;
    bool is_gzip;
    char packed[128 * 1024];
};

static bool has_suffix(const char *path, const char *suffix)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot, suffix) == 0;
}

tsm_str tsm_unpacked_name(const char *path)
{
    bool packed = has_suffix(path, ".gz") || has_suffix(path, ".zst");
    return packed ? (tsm_str){path, (size_t)(strrchr(path, '.') - path)} : tsm_str_of(path);
}

static bool start_codec(tsm_packer *p, const char *path)
{
    if (has_suffix(path, ".gz"))
        return p->is_gzip = deflateInit2(&p->gzip, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW_AND_HEADER, GZIP_MEMORY,
                                         Z_DEFAULT_STRATEGY) == Z_OK;
    if (has_suffix(path, ".zst"))
        return (p->zstd = ZSTD_createCCtx()) && !ZSTD_isError(ZSTD_CCtx_setParameter(p->zstd, ZSTD_c_checksumFlag, 1));
    return true;
}

tsm_status tsm_packer_open(const char *path, tsm_packer **out, tsm_error *err)
{
    tsm_packer *p = calloc(1, sizeof *p);
    tsm_status status = p && start_codec(p, path) ? tsm_output_open(path, &p->output, err) : tsm_fail_memory(err);
    if (status == TSM_OK)
        *out = p;
    else
        tsm_packer_close(p);
    return status;
}

static tsm_status pack_gzip(tsm_packer *p, tsm_str piece, bool last, tsm_error *err)
{
    p->gzip.next_in = (const Bytef *)piece.data;
    p->gzip.avail_in = (uInt)piece.size;
    do {
        p->gzip.next_out = (Bytef *)p->packed;
        p->gzip.avail_out = sizeof p->packed;
        if (deflate(&p->gzip, last ? Z_FINISH : Z_NO_FLUSH) == Z_STREAM_ERROR)
            return tsm_fail(err, TSM_IO, "gzip compression failed");
        TSM_TRY(tsm_output_write(p->output, (tsm_str){p->packed, sizeof p->packed - p->gzip.avail_out}, err));
    } while (p->gzip.avail_out == 0);
    return TSM_OK;
}

static tsm_status pack_zstd(tsm_packer *p, tsm_str piece, bool last, tsm_error *err)
{
    ZSTD_inBuffer in = {piece.data, piece.size, 0};
    for (size_t left = 1; last ? left > 0 : in.pos < in.size;) {
        ZSTD_outBuffer out = {p->packed, sizeof p->packed, 0};
        left = ZSTD_compressStream2(p->zstd, &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(left))
            return tsm_fail(err, TSM_IO, "zstd compression failed: %s", ZSTD_getErrorName(left));
        TSM_TRY(tsm_output_write(p->output, (tsm_str){p->packed, out.pos}, err));
    }
    return TSM_OK;
}

static tsm_status pack(tsm_packer *p, tsm_str piece, bool last, tsm_error *err)
{
    if (p->is_gzip)
        return pack_gzip(p, piece, last, err);
    return p->zstd ? pack_zstd(p, piece, last, err) : tsm_output_write(p->output, piece, err);
}

tsm_status tsm_packer_drain(tsm_packer *p, tsm_buf *pending, tsm_error *err)
{
    if (pending->failed)
        return tsm_fail_memory(err);
    for (size_t done = 0; done < pending->size; done += PIECE_SIZE)
        TSM_TRY(pack(p, (tsm_str){pending->data + done, TSM_MIN(pending->size - done, PIECE_SIZE)}, false, err));
    pending->size = 0;
    return TSM_OK;
}

tsm_status tsm_packer_commit(tsm_packer *p, tsm_error *err)
{
    TSM_TRY(pack(p, TSM_STR(""), true, err));
    return tsm_output_commit(p->output, err);
}

void tsm_packer_close(tsm_packer *p)
{
    if (!p)
        return;
    if (p->is_gzip)
        deflateEnd(&p->gzip);
    ZSTD_freeCCtx(p->zstd);
    tsm_output_close(p->output);
    free(p);
}
