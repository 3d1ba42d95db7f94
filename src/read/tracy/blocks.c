#include "read/tracy/blocks.h"

#include "base/macros.h"
#include "base/pipeline.h"

#include <inttypes.h>
#include <lz4.h>
#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    SLOT_COUNT = 32,
    MAGIC_SIZE = 4,
    LARGEST_PACKED = TSM_TRACY_BLOCK_SIZE + 1024, /* Above what either codec makes of data that does not compress. */
};

typedef enum { CODEC_LZ4, CODEC_ZSTD } codec;

static const char magic_lz4[] = "tlZ\4", magic_zstd[] = "tZst", magic_streams[] = "tr\xFDP";

typedef struct {
    tsm_status status;
    uint64_t begin, end;
    uint32_t packed_size;
    size_t size;
    char packed[LARGEST_PACKED + sizeof(uint32_t)]; /* The next block's size comes with the same read. */
    char payload[TSM_TRACY_BLOCK_SIZE + 1];         /* The spare byte shows a block that is too long. */
} slot;

/* Made on first use, as a small file has fewer blocks than streams. */
typedef struct {
    ZSTD_DStream *zstd;
    char *lz4_history;
    size_t history_size;
} stream;

struct tsm_tracy_blocks {
    tsm_pipeline *pipeline;
    codec codec;
    size_t stream_count;
    stream streams[UINT8_MAX];
    slot *slots;

    /* Of the thread that is filling. */
    tsm_input *input;
    uint64_t offset;
    uint32_t next_size;
    size_t next_size_bytes; /* How many of its four the file had. */
    bool fill_failed;
    tsm_error read_error;

    /* Of the caller. */
    uint64_t begin, end;
    bool gave_short_block;
};

bool tsm_tracy_sniff(tsm_str head)
{
    return tsm_str_starts(head, magic_lz4) || tsm_str_starts(head, magic_zstd) || tsm_str_starts(head, magic_streams);
}

static tsm_status cut_off(uint64_t offset, tsm_error *err)
{
    return tsm_fail(err, TSM_TRUNCATED, "the capture is cut off at byte %" PRIu64, offset);
}

static tsm_status read_exactly(tsm_tracy_blocks *b, void *buffer, size_t size, tsm_error *err)
{
    size_t got;
    TSM_TRY(tsm_input_read(b->input, buffer, size, &got, err));
    b->offset += got;
    return got == size ? TSM_OK : cut_off(b->offset, err);
}

static tsm_status read_header(tsm_tracy_blocks *b, tsm_error *err)
{
    char magic[MAGIC_SIZE];
    TSM_TRY(read_exactly(b, magic, sizeof magic, err));
    uint8_t codec_and_streams[2] = {memcmp(magic, magic_zstd, MAGIC_SIZE) == 0 ? CODEC_ZSTD : CODEC_LZ4, 1};
    if (memcmp(magic, magic_streams, MAGIC_SIZE) == 0)
        TSM_TRY(read_exactly(b, codec_and_streams, sizeof codec_and_streams, err));
    if (codec_and_streams[0] > CODEC_ZSTD)
        return tsm_fail(err, TSM_UNSUPPORTED, "the Tracy capture uses codec %u, which is neither LZ4 nor zstd",
                        codec_and_streams[0]);
    if (codec_and_streams[1] == 0)
        return tsm_fail(err, TSM_CORRUPT, "the capture's header states no streams at byte 5");
    b->codec = codec_and_streams[0];
    b->stream_count = codec_and_streams[1];
    b->begin = b->end = b->offset;
    return tsm_input_read(b->input, &b->next_size, sizeof b->next_size, &b->next_size_bytes, err);
}

static tsm_status read_block(tsm_tracy_blocks *b, slot *s)
{
    s->begin = b->offset;
    s->end = b->offset + b->next_size_bytes;
    s->packed_size = b->next_size;
    if (b->next_size_bytes < sizeof b->next_size)
        return TSM_TRUNCATED;
    if (s->packed_size == 0 || s->packed_size > LARGEST_PACKED)
        return TSM_CORRUPT;
    size_t got;
    if (tsm_input_read(b->input, s->packed, s->packed_size + sizeof b->next_size, &got, &b->read_error) != TSM_OK)
        return TSM_IO;
    b->offset = s->end += TSM_MIN(got, s->packed_size);
    if (got < s->packed_size)
        return TSM_TRUNCATED;
    b->next_size_bytes = got - s->packed_size;
    memcpy(&b->next_size, s->packed + s->packed_size, b->next_size_bytes);
    return TSM_OK;
}

static bool fill(void *context, size_t index, uint64_t chunk)
{
    (void)chunk;
    tsm_tracy_blocks *b = context;
    if (b->fill_failed || b->next_size_bytes == 0)
        return false;
    b->slots[index].status = read_block(b, &b->slots[index]);
    b->fill_failed = b->slots[index].status != TSM_OK;
    return true;
}

/* The history is a copy because the slot that held the stream's last block may have been reused by now. */
static tsm_status decode_lz4(stream *st, slot *s)
{
    if (!st->lz4_history && !(st->lz4_history = malloc(TSM_TRACY_BLOCK_SIZE)))
        return TSM_NO_MEMORY;
    int size = LZ4_decompress_safe_usingDict(s->packed, s->payload, (int)s->packed_size, TSM_TRACY_BLOCK_SIZE,
                                             st->lz4_history, (int)st->history_size);
    if (size < 0)
        return TSM_CORRUPT;
    s->size = st->history_size = (size_t)size;
    memcpy(st->lz4_history, s->payload, s->size);
    return TSM_OK;
}

static tsm_status decode_zstd(stream *st, slot *s)
{
    if (!st->zstd && !(st->zstd = ZSTD_createDStream()))
        return TSM_NO_MEMORY;
    ZSTD_inBuffer in = {s->packed, s->packed_size, 0};
    ZSTD_outBuffer out = {s->payload, sizeof s->payload, 0};
    while (in.pos < in.size && out.pos < out.size) {
        size_t result = ZSTD_decompressStream(st->zstd, &out, &in);
        if (ZSTD_isError(result)) {
            /* The stream's later blocks may be decoded before anyone meets this failure. */
            ZSTD_DCtx_reset(st->zstd, ZSTD_reset_session_only);
            return ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation ? TSM_NO_MEMORY : TSM_CORRUPT;
        }
    }
    s->size = out.pos;
    return out.pos <= TSM_TRACY_BLOCK_SIZE ? TSM_OK : TSM_CORRUPT;
}

static void work(void *context, size_t index, uint64_t chunk)
{
    tsm_tracy_blocks *b = context;
    slot *s = &b->slots[index];
    stream *st = &b->streams[chunk % b->stream_count];
    if (s->status == TSM_OK)
        s->status = b->codec == CODEC_LZ4 ? decode_lz4(st, s) : decode_zstd(st, s);
}

static tsm_status start(tsm_tracy_blocks *b, unsigned threads, tsm_error *err)
{
    TSM_TRY(read_header(b, err));
    if (!(b->slots = malloc(SLOT_COUNT * sizeof *b->slots)))
        return tsm_fail_memory(err);
    /* One thread for each stream, one to read and the caller: more would have nothing to do. */
    tsm_pipeline_plan plan = {.context = b,
                              .fill = fill,
                              .work = work,
                              .slot_count = SLOT_COUNT,
                              .lanes = b->stream_count,
                              .threads = TSM_MIN(threads, b->stream_count + 2)};
    return tsm_pipeline_start(&plan, &b->pipeline, err);
}

tsm_status tsm_tracy_blocks_open(tsm_input *input, unsigned threads, tsm_tracy_blocks **out, tsm_error *err)
{
    tsm_tracy_blocks *b = calloc(1, sizeof *b);
    if (!b)
        return tsm_fail_memory(err);
    b->input = input;
    tsm_status status = start(b, threads, err);
    if (status == TSM_OK)
        *out = b;
    else
        tsm_tracy_blocks_close(b);
    return status;
}

static tsm_status explain(const tsm_tracy_blocks *b, tsm_status status, tsm_error *err)
{
    switch (status) {
    case TSM_TRUNCATED:
        return cut_off(b->end, err);
    case TSM_NO_MEMORY:
        return tsm_fail_memory(err);
    case TSM_IO:
        *err = b->read_error;
        return err->status;
    default:
        return tsm_fail(err, TSM_CORRUPT, "the block at byte %" PRIu64 " does not decompress", b->begin);
    }
}

tsm_status tsm_tracy_blocks_next(tsm_tracy_blocks *b, tsm_str *payload, tsm_error *err)
{
    *payload = TSM_STR("");
    for (size_t index; payload->size == 0 && tsm_pipeline_next(b->pipeline, &index);) {
        if (b->gave_short_block)
            return tsm_fail(err, TSM_CORRUPT, "the block at byte %" PRIu64 " is short but not the last", b->begin);
        const slot *s = &b->slots[index];
        b->begin = s->begin;
        b->end = s->end;
        if (s->status != TSM_OK)
            return explain(b, s->status, err);
        b->gave_short_block = s->size < TSM_TRACY_BLOCK_SIZE;
        *payload = (tsm_str){s->payload, s->size};
    }
    return TSM_OK;
}

uint64_t tsm_tracy_block_begin(const tsm_tracy_blocks *b)
{
    return b->begin;
}

uint64_t tsm_tracy_block_end(const tsm_tracy_blocks *b)
{
    return b->end;
}

void tsm_tracy_blocks_close(tsm_tracy_blocks *b)
{
    if (!b)
        return;
    tsm_pipeline_stop(b->pipeline);
    for (size_t i = 0; i < b->stream_count; i++) {
        ZSTD_freeDStream(b->streams[i].zstd);
        free(b->streams[i].lz4_history);
    }
    free(b->slots);
    free(b);
}
