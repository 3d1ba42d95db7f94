#include "read/perfetto/stream.h"

#include "base/pipeline.h"
#include "io/codec.h"

enum {
    CHUNK_SIZE = 64 * 1024,
    LARGEST_PACKET = 64 * 1024 * 1024,
    LONGEST_HEADER = 11,
    MOST_SLOTS = 16,
    /* After damage, reading resumes where this many packets follow one another within the reach. */
    RESUMING_PACKETS = 3,
    RESUMING_REACH = 4096,
};

typedef struct {
    size_t from, to;
} gap;

/* Whole packets, and the gaps between them. */
typedef struct {
    tsm_buf bytes;
    uint64_t offset;
    TSM_VEC(gap) gaps;
    tsm_pf_packets packets;
    bool failed;
} chunk;

/* Cuts a run of bytes into chunks. */
typedef struct {
    /* Gives less than `capacity` only at the end. */
    size_t (*read)(void *source, char *buffer, size_t capacity);
    void *source;
    tsm_buf carried; /* The start of the next chunk. */
    uint64_t offset; /* Of that. */
    bool in_gap, ended;
} framer;

typedef struct {
    const tsm_codec *codec;
    void *state;
    tsm_codec_flow flow;
    tsm_codec_result result;
} inflater;

typedef struct {
    const tsm_pass *pass;
    tsm_pf_take_packets take;
    void *context;
    framer file;
    tsm_status status; /* Of reading the file. */
    tsm_error error;
    inflater zlib, zstd;
    chunk slots[MOST_SLOTS], inflated;
} stream;

static bool resumes_at(const char *at, const char *end)
{
    size_t telling;
    tsm_str rest = {at, TSM_MIN((size_t)(end - at), (size_t)RESUMING_REACH)};
    size_t sound = tsm_pf_count_sound(&rest, RESUMING_PACKETS, &telling);
    return telling == sound && (sound == RESUMING_PACKETS || rest.data == end);
}

/* Gives the next packet; or, leaving the framer in its gap, how far it is sure that there is none. */
static const char *cross_gap(framer *f, const char *at, const char *end)
{
    const char *limit = f->ended ? end : end - TSM_MIN(end - at, RESUMING_REACH);
    while (at < limit && (*at != TRACE_PACKET || !resumes_at(at, end)))
        at++;
    f->in_gap = at == limit;
    return at;
}

/* Passes over whole packets. `*is_cut` says whether what stopped it may be a packet that runs past the end. */
static const char *cross_packets(const char *at, const char *end, bool *is_cut)
{
    for (uint64_t size; at < end && *at == TRACE_PACKET;) {
        const char *content = tsm_wire_length(at + 1, end, &size);
        if (TSM_UNLIKELY(!content || size > LARGEST_PACKET || size > (uint64_t)(end - content))) {
            *is_cut = content ? size <= LARGEST_PACKET : end - at < LONGEST_HEADER;
            return at;
        }
        at = content + size;
    }
    *is_cut = false;
    return at;
}

/* Gives how many of the chunk's bytes are settled. */
static size_t find_packets(framer *f, chunk *c)
{
    const char *start = c->bytes.data, *at = start, *end = start + c->bytes.size;
    for (bool is_cut = false;;) {
        if (!f->in_gap && ((at = cross_packets(at, end, &is_cut)) == end || (is_cut && !f->ended)))
            return (size_t)(at - start);
        gap found = {.from = (size_t)(at - start)};
        at = cross_gap(f, at + !f->in_gap, end);
        if (is_cut && f->in_gap) /* No packet follows, so its length was true and the file is short. */
            return found.from;
        found.to = (size_t)(at - start);
        c->failed |= !tsm_vec_push(&c->gaps, found);
        if (f->in_gap)
            return found.to;
    }
}

static bool fill_chunk(framer *f, chunk *c)
{
    if (f->ended)
        return false;
    size_t wanted = TSM_MAX((size_t)CHUNK_SIZE, f->carried.size);
    c->bytes.size = c->gaps.count = 0;
    c->offset = f->offset;
    tsm_buf_add(&c->bytes, tsm_buf_str(&f->carried));
    char *room = tsm_buf_room(&c->bytes, wanted);
    size_t got = room ? f->read(f->source, room, wanted) : 0;
    c->bytes.size += got;
    f->ended = got < wanted;
    size_t settled = room ? find_packets(f, c) : 0;
    f->carried.size = 0;
    tsm_buf_add(&f->carried, tsm_str_skip(tsm_buf_str(&c->bytes), settled));
    f->offset += settled;
    c->bytes.size = settled;
    c->failed |= c->bytes.failed || f->carried.failed;
    return true;
}

static void decode_run(chunk *c, size_t from, size_t to)
{
    c->failed |= !tsm_pf_decode((tsm_str){c->bytes.data + from, to - from}, c->offset + from, &c->packets);
}

static void decode_chunk(chunk *c)
{
    size_t from = 0;
    c->packets.count = 0;
    if (c->failed)
        return;
    for (size_t i = 0; i < c->gaps.count; from = c->gaps.items[i++].to) {
        decode_run(c, from, c->gaps.items[i].from);
        tsm_pf_packet damaged = {.offset = c->offset + c->gaps.items[i].from, .flags = TSM_PF_DAMAGED};
        c->failed |= !tsm_vec_push(&c->packets, damaged);
    }
    decode_run(c, from, c->bytes.size);
}

static void free_chunk(chunk *c)
{
    tsm_buf_free(&c->bytes);
    tsm_vec_free(&c->gaps);
    tsm_vec_free(&c->packets);
}

static size_t read_inflated(void *source, char *buffer, size_t capacity)
{
    inflater *z = source;
    z->flow.out = (uint8_t *)buffer;
    z->flow.out_size = capacity;
    while (z->result == TSM_CODEC_OK && z->flow.out_size > 0) {
        size_t before = z->flow.in_size + z->flow.out_size;
        z->result = z->codec->decode(z->state, &z->flow);
        if (z->result == TSM_CODEC_OK && z->flow.in_size + z->flow.out_size == before)
            z->result = TSM_CODEC_DAMAGED;
        if (z->result == TSM_CODEC_MEMBER_END && z->flow.in_size > 0)
            z->result = z->codec->begin(z->state) ? TSM_CODEC_OK : TSM_CODEC_NO_MEMORY;
    }
    /* Damage shows only some way after it has spoilt the output, often only in the checksum. */
    return z->result <= TSM_CODEC_MEMBER_END ? capacity - z->flow.out_size : 0;
}

static inflater *start_inflating(stream *s, const tsm_pf_packet *packet)
{
    tsm_str bytes = tsm_wire_find_bytes(tsm_pf_packet_bytes(packet), PACKET_ZLIB);
    inflater *z = bytes.size > 0 ? &s->zlib : &s->zstd;
    if (bytes.size == 0)
        bytes = tsm_wire_find_bytes(tsm_pf_packet_bytes(packet), PACKET_ZSTD);
    if (!z->state)
        z->state = z->codec->create();
    z->flow = (tsm_codec_flow){.in = (uint8_t *)bytes.data, .in_size = bytes.size};
    z->result = z->state && z->codec->begin(z->state) ? TSM_CODEC_OK : TSM_CODEC_NO_MEMORY;
    return z;
}

/* It is inflated a chunk at a time, however much it holds. */
static void take_compressed(stream *s, const tsm_pf_packet *outer)
{
    inflater *z = start_inflating(s, outer);
    framer inner = {.read = read_inflated, .source = z};
    chunk *c = &s->inflated;
    while (s->pass->emitter->status == TSM_OK && fill_chunk(&inner, c)) {
        decode_chunk(c);
        for (size_t i = 0; i < c->packets.count; i++) {
            c->packets.items[i].offset = outer->offset;
            if (c->packets.items[i].flags & TSM_PF_COMPRESSED) /* The format does not nest them. */
                c->packets.items[i].flags = TSM_PF_DAMAGED;
        }
        s->take(s->context, c->packets.items, c->packets.count);
        s->pass->trace->failed |= c->failed || z->result == TSM_CODEC_NO_MEMORY;
        tsm_emitter_send(s->pass->emitter);
    }
    if (z->result != TSM_CODEC_MEMBER_END || inner.carried.size > 0)
        s->take(s->context, &(tsm_pf_packet){.offset = outer->offset, .flags = TSM_PF_DAMAGED}, 1);
    tsm_buf_free(&inner.carried);
}

static void take_chunk(stream *s, const chunk *c)
{
    for (size_t from = 0, to = 0; from < c->packets.count; from = ++to) {
        while (to < c->packets.count && !(c->packets.items[to].flags & TSM_PF_COMPRESSED))
            to++;
        s->take(s->context, c->packets.items + from, to - from);
        if (to < c->packets.count)
            take_compressed(s, &c->packets.items[to]);
    }
    s->pass->trace->failed |= c->failed;
    tsm_emitter_send(s->pass->emitter);
}

static size_t read_file(void *source, char *buffer, size_t capacity)
{
    stream *s = source;
    size_t got = 0;
    s->status = tsm_input_read(s->pass->input, buffer, capacity, &got, &s->error);
    return s->status == TSM_OK ? got : 0;
}

static bool fill_slot(void *context, size_t slot, uint64_t number)
{
    (void)number;
    stream *s = context;
    return fill_chunk(&s->file, &s->slots[slot]);
}

static void decode_slot(void *context, size_t slot, uint64_t number)
{
    (void)number;
    decode_chunk(&((stream *)context)->slots[slot]);
}

static tsm_status run(stream *s, tsm_error *err)
{
    /* Beyond a few threads, the one that takes the packets is the limit. */
    unsigned threads = TSM_MIN(s->pass->threads, MOST_SLOTS / 4);
    tsm_pipeline_plan plan = {s, fill_slot, decode_slot, .slot_count = threads > 1 ? 4 * threads : 2,
                              .threads = threads};
    tsm_pipeline *pipeline;
    TSM_TRY(tsm_pipeline_start(&plan, &pipeline, err));
    for (size_t slot; s->pass->emitter->status == TSM_OK && tsm_pipeline_next(pipeline, &slot);)
        take_chunk(s, &s->slots[slot]);
    tsm_pipeline_stop(pipeline);
    if (s->status != TSM_OK) {
        *err = s->error;
        return s->status;
    }
    TSM_TRY(tsm_emitter_flush(s->pass->emitter, err));
    if (s->file.carried.size > 0) {
        s->pass->trace->cut_off = true;
        tsm_problems_say(&s->pass->trace->problems, TSM_LOST, "the file is cut off in the packet at byte %llu",
                         (unsigned long long)s->file.offset);
    }
    return TSM_OK;
}

tsm_status tsm_pf_stream(const tsm_pass *pass, tsm_pf_take_packets take, void *context, tsm_error *err)
{
    stream s = {pass, take, context, .zlib.codec = &tsm_zlib_codec, .zstd.codec = &tsm_zstd_codec};
    s.file = (framer){.read = read_file, .source = &s};
    tsm_status status = run(&s, err);
    for (size_t i = 0; i < MOST_SLOTS; i++)
        free_chunk(&s.slots[i]);
    free_chunk(&s.inflated);
    tsm_buf_free(&s.file.carried);
    if (s.zlib.state)
        s.zlib.codec->destroy(s.zlib.state);
    if (s.zstd.state)
        s.zstd.codec->destroy(s.zstd.state);
    return status;
}
