#include "read/perfetto/framer.h"

enum {
    CHUNK_SIZE = 64 * 1024,
    LARGEST_KEPT_BUFFER = 64 * CHUNK_SIZE,
    LONGEST_HEADER = 11,
    /* After damage, reading resumes where this many packets follow one another within the reach. */
    RESUMING_PACKETS = 3,
    RESUMING_REACH = 4096,
};

static bool resumes_at(const char *at, const char *end)
{
    size_t telling;
    tsm_str rest = {at, TSM_MIN((size_t)(end - at), (size_t)RESUMING_REACH)};
    size_t sound = tsm_pf_count_sound(&rest, RESUMING_PACKETS, &telling);
    return telling == sound && (sound == RESUMING_PACKETS || rest.data == end);
}

/* Gives the next packet; or, leaving the framer in its gap, how far it is sure that there is none. */
static const char *cross_gap(tsm_pf_framer *f, const char *at, const char *end)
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
        if (TSM_UNLIKELY(!content || size > TSM_PF_LARGEST_PACKET || size > (uint64_t)(end - content))) {
            *is_cut = content ? size <= TSM_PF_LARGEST_PACKET : end - at < LONGEST_HEADER;
            return at;
        }
        at = content + size;
    }
    *is_cut = false;
    return at;
}

/* Gives how many of the chunk's bytes are settled. */
static size_t find_packets(tsm_pf_framer *f, tsm_pf_chunk *c)
{
    const char *start = c->bytes.data, *at = start, *end = start + c->bytes.size;
    for (bool is_cut = false;;) {
        if (!f->in_gap && ((at = cross_packets(at, end, &is_cut)) == end || (is_cut && !f->ended)))
            return (size_t)(at - start);
        tsm_pf_gap found = {.from = (size_t)(at - start)};
        at = cross_gap(f, at + !f->in_gap, end);
        if (is_cut && f->in_gap) /* No packet follows, so its length was true and the file is short. */
            return found.from;
        found.to = (size_t)(at - start);
        c->failed |= !tsm_vec_push(&c->gaps, found);
        if (f->in_gap)
            return found.to;
    }
}

/* A long packet is read in steps that double, so that the length it claims takes no memory that it does not fill. */
static size_t next_step(const tsm_pf_framer *f, tsm_str unsettled)
{
    uint64_t size;
    if (unsettled.size <= CHUNK_SIZE || f->in_gap ||
        !tsm_wire_varint(unsettled.data + 1, unsettled.data + unsettled.size, &size))
        return CHUNK_SIZE;
    return TSM_MIN(unsettled.size, size + CHUNK_SIZE - unsettled.size);
}

bool tsm_pf_fill_chunk(tsm_pf_framer *f, tsm_pf_chunk *c)
{
    if (f->ended)
        return false;
    if (c->bytes.capacity > LARGEST_KEPT_BUFFER)
        tsm_pf_chunk_free(c);
    c->bytes.size = c->gaps.count = 0;
    c->offset = f->offset;
    tsm_buf_add(&c->bytes, tsm_buf_str(&f->carried));
    size_t settled = 0;
    while (settled == 0 && !f->ended) {
        size_t wanted = next_step(f, tsm_buf_str(&c->bytes));
        char *room = c->bytes.failed ? NULL : tsm_buf_room(&c->bytes, wanted);
        size_t got = room ? f->read(f->source, room, wanted) : 0;
        c->bytes.size += got;
        f->ended = got < wanted;
        settled = room ? find_packets(f, c) : 0;
    }
    f->carried.size = 0;
    tsm_buf_add(&f->carried, tsm_str_skip(tsm_buf_str(&c->bytes), settled));
    f->offset += settled;
    c->bytes.size = settled;
    c->failed |= c->bytes.failed || f->carried.failed;
    return true;
}

void tsm_pf_decode_chunk(tsm_pf_chunk *c)
{
    size_t from = 0;
    c->packets.forms.count = c->packets.instances.count = 0;
    c->packets.shortcut_count = 0;
    c->packets.has_compressed = false;
    if (c->failed)
        return;
    for (size_t i = 0; i < c->gaps.count; from = c->gaps.items[i++].to) {
        size_t end = c->gaps.items[i].from;
        c->failed |=
            !tsm_pf_decode((tsm_str){c->bytes.data, end}, from, &c->packets) || !tsm_pf_add_damage(end, &c->packets);
    }
    c->failed |= !tsm_pf_decode(tsm_buf_str(&c->bytes), from, &c->packets);
}

void tsm_pf_chunk_free(tsm_pf_chunk *c)
{
    tsm_buf_free(&c->bytes);
    tsm_vec_free(&c->gaps);
    tsm_vec_free(&c->packets.forms);
    tsm_vec_free(&c->packets.instances);
}
