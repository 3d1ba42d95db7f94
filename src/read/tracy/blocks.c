#include "read/tracy/blocks.h"

#include "base/macros.h"
#include "base/pipeline.h"
#include "read/mishandled.h"
#include "read/tracy/signature.h"

#include <inttypes.h>
#include <lz4.h>
#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* With many slots, a thread stays long with one stream, whose window then seldom moves between caches. */
enum { SLOT_COUNT = 256, SLOTS_OF_ONE_THREAD = 2 };
enum { LARGEST_WINDOW_LOG = 27 /* That of level 22, the highest that Tracy offers. */ };

_Static_assert(TSM_TRACY_LARGEST_PACKED >= LZ4_COMPRESSBOUND(TSM_TRACY_BLOCK_SIZE) &&
                   TSM_TRACY_LARGEST_PACKED >= ZSTD_COMPRESSBOUND(TSM_TRACY_BLOCK_SIZE),
               "every block that a codec can write must fit");

typedef struct {
    tsm_status status;
    uint64_t begin, end;
    uint32_t packed_size;
    size_t size;
    char packed[TSM_TRACY_LARGEST_PACKED + sizeof(uint32_t)]; /* The next block's size comes with the same read. */
    char payload[TSM_TRACY_BLOCK_SIZE + 1];                   /* The spare byte shows a block that is too long. */
} slot;

/* Made on first use, as a small file has fewer blocks than streams. */
typedef struct {
    ZSTD_DStream *zstd;
    char *lz4_history;
    size_t history_size;
    bool is_broken; /* Its later blocks come up before anyone meets the failure, and have lost their history. */
} stream;

struct tsm_tracy_blocks {
    tsm_pipeline *pipeline;
    tsm_tracy_codec codec;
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

static tsm_status read_header(tsm_tracy_blocks *b, tsm_problems *problems, tsm_error *err)
{
    tsm_tracy_signature signature;
    char bytes[sizeof(uint64_t)];
    size_t got;
    TSM_TRY(tsm_tracy_parse_signature(tsm_input_head(b->input), &signature, err));
    TSM_TRY(tsm_skip_log(b->input, signature.log_size, problems, err));
    TSM_TRY(tsm_input_read(b->input, bytes, signature.size, &got, err));
    b->codec = signature.codec;
    b->stream_count = signature.stream_count;
    b->begin = b->end = b->offset = signature.log_size + signature.size;
    return tsm_input_read(b->input, &b->next_size, sizeof b->next_size, &b->next_size_bytes, err);
}

static tsm_status read_block(tsm_tracy_blocks *b, slot *s)
{
    s->begin = b->offset;
    s->end = b->offset + b->next_size_bytes;
    s->packed_size = b->next_size;
    if (b->next_size_bytes < sizeof b->next_size)
        return TSM_TRUNCATED;
    if (s->packed_size == 0 || s->packed_size > TSM_TRACY_LARGEST_PACKED)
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

static tsm_status status_of_zstd(size_t result)
{
    ZSTD_ErrorCode code = ZSTD_getErrorCode(result);
    if (code == ZSTD_error_frameParameter_windowTooLarge)
        return TSM_LIMIT;
    return code == ZSTD_error_memory_allocation ? TSM_NO_MEMORY : TSM_CORRUPT;
}

static tsm_status decode_zstd(stream *st, slot *s)
{
    if (!st->zstd) {
        if (!(st->zstd = ZSTD_createDStream()))
            return TSM_NO_MEMORY;
        ZSTD_DCtx_setParameter(st->zstd, ZSTD_d_windowLogMax, LARGEST_WINDOW_LOG);
    }
    ZSTD_inBuffer in = {s->packed, s->packed_size, 0};
    ZSTD_outBuffer out = {s->payload, sizeof s->payload, 0};
    while (in.pos < in.size && out.pos < out.size) {
        size_t result = ZSTD_decompressStream(st->zstd, &out, &in);
        if (ZSTD_isError(result))
            return status_of_zstd(result);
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
        s->status = st->is_broken ? TSM_CORRUPT : b->codec == TSM_TRACY_LZ4 ? decode_lz4(st, s) : decode_zstd(st, s);
    st->is_broken = s->status != TSM_OK;
}

static tsm_status start(tsm_tracy_blocks *b, unsigned threads, tsm_problems *problems, tsm_error *err)
{
    TSM_TRY(read_header(b, problems, err));
    size_t slot_count = threads > 1 ? SLOT_COUNT : SLOTS_OF_ONE_THREAD;
    if (!(b->slots = malloc(slot_count * sizeof *b->slots)))
        return tsm_fail_memory(err);
    /* One thread for each stream, one to read and the caller: more would have nothing to do. */
    tsm_pipeline_plan plan = {.context = b,
                              .fill = fill,
                              .work = work,
                              .slot_count = slot_count,
                              .lanes = b->stream_count,
                              .threads = TSM_MIN(threads, b->stream_count + 2)};
    return tsm_pipeline_start(&plan, &b->pipeline, err);
}

tsm_status tsm_tracy_blocks_open(tsm_input *input, unsigned threads, tsm_problems *problems, tsm_tracy_blocks **out,
                                 tsm_error *err)
{
    tsm_tracy_blocks *b = calloc(1, sizeof *b);
    if (!b)
        return tsm_fail_memory(err);
    b->input = input;
    tsm_status status = start(b, threads, problems, err);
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
        return tsm_fail(err, TSM_TRUNCATED, "the capture is cut off at byte %" PRIu64, b->end);
    case TSM_LIMIT:
        return tsm_fail(err, TSM_CORRUPT,
                        "the block at byte %" PRIu64 " asks for a zstd window above 128 MiB, which Tracy never does",
                        b->begin);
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
