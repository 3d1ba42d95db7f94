#include "summary/container.h"

#include "io/packer.h"

#include <inttypes.h>
#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zstd.h>
#include <zstd_errors.h>

#define MAGIC "\x89TSUM\r\n"

enum {
    VERSION = 1,
    VERSION_AT = sizeof MAGIC - 1,
    HEADER_SIZE = VERSION_AT + 1,
    WORD = 8,
    TRAILER_SIZE = 2 * WORD,
    WINDOW_LOG = 22,
    STEP = 64 * 1024,
    LARGEST_RECORD_MIB = 1000,
    MOST_RECORDS = 10000000,
};

struct tsm_summary_writer {
    tsm_packer *packer;
    ZSTD_CCtx *zstd;
    XXH64_state_t checksum;
    tsm_buf pending;
    uint64_t records;
};

struct tsm_summary {
    tsm_buf file, record;
    ZSTD_DCtx *zstd;
    ZSTD_inBuffer packed;
    bool frame_ended;
    uint64_t records, given;
};

bool tsm_summary_sniff(tsm_str head)
{
    return tsm_str_starts(head, "\x89TSUM");
}

tsm_status tsm_summary_refuse_pass(const tsm_pass *pass, tsm_error *err)
{
    (void)pass;
    return tsm_fail(err, TSM_UNSUPPORTED,
                    "it is a summary, which has no spans; only stats, gpu, markers, ranks, diff and summarize read it");
}

static tsm_str put_word(char bytes[WORD], uint64_t value)
{
    for (unsigned i = 0; i < WORD; i++)
        bytes[i] = (char)(value >> 8 * i);
    return (tsm_str){bytes, WORD};
}

static uint64_t word_at(const char *bytes)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < WORD; i++)
        value |= (uint64_t)(uint8_t)bytes[i] << 8 * i;
    return value;
}

/* Writing keeps to them too, so that no summary is made that cannot be read. */
static tsm_status check_limits(uint64_t records, uint64_t record_size, tsm_error *err)
{
    if (records > MOST_RECORDS)
        return tsm_fail(err, TSM_LIMIT, "the summary passes the limit of %d traces", MOST_RECORDS);
    if (record_size > (uint64_t)LARGEST_RECORD_MIB << 20)
        return tsm_fail(err, TSM_LIMIT, "a trace's summary passes the limit of %d MiB", LARGEST_RECORD_MIB);
    return TSM_OK;
}

tsm_status tsm_summary_writer_open(const char *path, tsm_summary_writer **out, tsm_error *err)
{
    tsm_summary_writer *w = calloc(1, sizeof *w);
    bool ready = w && (w->zstd = ZSTD_createCCtx()) &&
                 !ZSTD_isError(ZSTD_CCtx_setParameter(w->zstd, ZSTD_c_windowLog, WINDOW_LOG));
    tsm_status status = ready ? tsm_packer_open(path, &w->packer, err) : tsm_fail_memory(err);
    if (status != TSM_OK) {
        tsm_summary_writer_close(w);
        return status;
    }
    XXH64_reset(&w->checksum, 0);
    tsm_buf_add(&w->pending, TSM_STR(MAGIC));
    tsm_buf_add_char(&w->pending, VERSION);
    *out = w;
    return TSM_OK;
}

static tsm_status drain(tsm_summary_writer *w, tsm_error *err)
{
    XXH64_update(&w->checksum, tsm_buf_str(&w->pending).data, w->pending.size);
    return tsm_packer_drain(w->packer, &w->pending, err);
}

static tsm_status compress(tsm_summary_writer *w, tsm_str bytes, bool last, tsm_error *err)
{
    ZSTD_inBuffer in = {bytes.data, bytes.size, 0};
    for (size_t left = 1; last ? left > 0 : in.pos < in.size;) {
        ZSTD_outBuffer out = {tsm_buf_room(&w->pending, STEP), STEP, 0};
        if (!out.dst ||
            ZSTD_isError(left = ZSTD_compressStream2(w->zstd, &out, &in, last ? ZSTD_e_end : ZSTD_e_continue)))
            return tsm_fail_memory(err);
        w->pending.size += out.pos;
        if (w->pending.size >= STEP)
            TSM_TRY(drain(w, err));
    }
    return TSM_OK;
}

tsm_status tsm_summary_writer_add(tsm_summary_writer *w, tsm_str record, tsm_error *err)
{
    char size[WORD];
    TSM_TRY(check_limits(++w->records, record.size, err));
    TSM_TRY(compress(w, put_word(size, record.size), false, err));
    return compress(w, record, false, err);
}

tsm_status tsm_summary_writer_commit(tsm_summary_writer *w, tsm_error *err)
{
    char word[WORD];
    TSM_TRY(compress(w, TSM_STR(""), true, err));
    tsm_buf_add(&w->pending, put_word(word, w->records));
    TSM_TRY(drain(w, err));
    tsm_buf_add(&w->pending, put_word(word, XXH64_digest(&w->checksum)));
    TSM_TRY(drain(w, err));
    return tsm_packer_commit(w->packer, err);
}

void tsm_summary_writer_close(tsm_summary_writer *w)
{
    if (!w)
        return;
    tsm_packer_close(w->packer);
    ZSTD_freeCCtx(w->zstd);
    tsm_buf_free(&w->pending);
    free(w);
}

static tsm_status read_whole(tsm_input *input, tsm_buf *file, tsm_error *err)
{
    tsm_input_forgo_rewind(input);
    for (size_t got = STEP; got == STEP; file->size += got) {
        char *room = tsm_buf_room(file, STEP);
        if (!room)
            return tsm_fail_memory(err);
        TSM_TRY(tsm_input_read(input, room, STEP, &got, err));
    }
    const char *damage = tsm_input_damage(input);
    return damage ? tsm_fail(err, TSM_CORRUPT, "the summary is damaged: %s", damage) : TSM_OK;
}

static tsm_status check(tsm_str file, tsm_error *err)
{
    unsigned version = file.size > VERSION_AT && tsm_str_starts(file, MAGIC) ? (uint8_t)file.data[VERSION_AT] : 0;
    if (version > VERSION)
        return tsm_fail(err, TSM_UNSUPPORTED,
                        "the summary is of version %u, and this tracesum reads up to version %d; use a newer one",
                        version, VERSION);
    if (file.size < HEADER_SIZE + TRAILER_SIZE)
        return tsm_fail(err, TSM_TRUNCATED, "the summary is cut off at byte %zu", file.size);
    if (XXH64(file.data, file.size - WORD, 0) != word_at(file.data + file.size - WORD))
        return tsm_fail(err, TSM_CORRUPT, "the summary fails its checksum, so it is damaged or cut off");
    return version == 0 || word_at(file.data + file.size - TRAILER_SIZE) == 0 ? tsm_fail_malformed_summary(err)
                                                                              : TSM_OK;
}

static tsm_status load(tsm_summary *s, tsm_input *input, tsm_error *err)
{
    TSM_TRY(read_whole(input, &s->file, err));
    TSM_TRY(check(tsm_buf_str(&s->file), err));
    s->records = word_at(s->file.data + s->file.size - TRAILER_SIZE);
    TSM_TRY(check_limits(s->records, 0, err));
    s->packed = (ZSTD_inBuffer){s->file.data, s->file.size - TRAILER_SIZE, HEADER_SIZE};
    if (!(s->zstd = ZSTD_createDCtx()) ||
        ZSTD_isError(ZSTD_DCtx_setParameter(s->zstd, ZSTD_d_windowLogMax, WINDOW_LOG)))
        return tsm_fail_memory(err);
    return TSM_OK;
}

tsm_status tsm_summary_load(tsm_input *input, tsm_summary **out, tsm_error *err)
{
    tsm_summary *s = calloc(1, sizeof *s);
    tsm_status status = s ? load(s, input, err) : tsm_fail_memory(err);
    if (status == TSM_OK)
        *out = s;
    else
        tsm_summary_free(s);
    return status;
}

uint64_t tsm_summary_record_count(const tsm_summary *s)
{
    return s->records;
}

/* Appends up to `size` bytes to the record, which grows only as they come. There are fewer if the frame ends. */
static tsm_status decompress(tsm_summary *s, uint64_t size, tsm_error *err)
{
    while (size > 0 && !s->frame_ended) {
        ZSTD_outBuffer out = {tsm_buf_room(&s->record, STEP), (size_t)TSM_MIN(size, STEP), 0};
        size_t before = s->packed.pos, left = out.dst ? ZSTD_decompressStream(s->zstd, &out, &s->packed) : 0;
        if (!out.dst || ZSTD_getErrorCode(left) == ZSTD_error_memory_allocation)
            return tsm_fail_memory(err);
        if (ZSTD_isError(left) || (left > 0 && out.pos == 0 && s->packed.pos == before))
            return tsm_fail_malformed_summary(err);
        s->frame_ended = left == 0;
        s->record.size += out.pos;
        size -= out.pos;
    }
    return TSM_OK;
}

tsm_status tsm_summary_next(tsm_summary *s, tsm_str *record, tsm_error *err)
{
    s->record.size = 0;
    TSM_TRY(decompress(s, WORD, err));
    if (s->record.size < WORD)
        return tsm_fail_malformed_summary(err);
    uint64_t size = word_at(s->record.data);
    TSM_TRY(check_limits(0, size, err));
    TSM_TRY(decompress(s, size, err));
    bool last = ++s->given == s->records;
    if (last) /* One byte more finds either the frame's end or a record that was not counted. */
        TSM_TRY(decompress(s, 1, err));
    if (s->record.size - WORD != size || (last && (!s->frame_ended || s->packed.pos < s->packed.size)))
        return tsm_fail_malformed_summary(err);
    *record = tsm_str_skip(tsm_buf_str(&s->record), WORD);
    return TSM_OK;
}

void tsm_summary_free(tsm_summary *s)
{
    if (!s)
        return;
    ZSTD_freeDCtx(s->zstd);
    tsm_buf_free(&s->file);
    tsm_buf_free(&s->record);
    free(s);
}
