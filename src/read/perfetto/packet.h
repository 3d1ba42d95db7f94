/* packet.h: what can be learnt from one packet alone, and so on any thread. */
#ifndef TSM_READ_PERFETTO_PACKET_H
#define TSM_READ_PERFETTO_PACKET_H

#include "base/vec.h"
#include "read/perfetto/fields.h"

enum {
    TSM_PF_CLEARS_STATE = 1 << 0, /* These two are as in the file. */
    TSM_PF_NEEDS_STATE = 1 << 1,
    TSM_PF_AFTER_LOSS = 1 << 2,
    TSM_PF_DAMAGED = 1 << 3, /* Nothing else is then known but its offset. */
    TSM_PF_COMPRESSED = 1 << 4,
    TSM_PF_HAS_MORE = 1 << 5, /* It holds a message other than an event. */
    TSM_PF_HAS_TIME = 1 << 6,
    TSM_PF_HAS_EVENT = 1 << 7,
    /* Of its event. */
    TSM_PF_HAS_TRACK = 1 << 8,
    TSM_PF_HAS_LABELS = 1 << 9, /* A name, categories or a location, beyond `name_id` and `category_id`. */
    TSM_PF_HAS_ANNOTATIONS = 1 << 10,
    TSM_PF_HAS_FLOWS = 1 << 11,
    TSM_PF_HAS_EXTRA_COUNTERS = 1 << 12,
    TSM_PF_HAS_LEGACY = 1 << 13,
    TSM_PF_HAS_LEGACY_TIME = 1 << 14,
    TSM_PF_HAS_TYPED_ARGS = 1 << 15,
};

enum { TSM_PF_LARGEST_PACKET = 64 << 20, TSM_PF_SHORTCUTS = 1024 };

/* The fields that most packets have. The rest are flagged, and found again by those who need them. */
typedef struct {
    const char *data;
    uint64_t offset; /* In the file; inside a compressed packet, that packet's. */
    uint64_t time, track, name_id, category_id;
    uint32_t size, event_at, event_size;
    uint32_t sequence, clock, machine;
    uint32_t flags;
    uint16_t type;
    uint16_t shortcut; /* Numbers, from 1, the first TSM_PF_SHORTCUTS forms that recur. Otherwise 0. */
} tsm_pf_packet;

typedef struct {
    uint64_t time;
    uint32_t at; /* Its place among the bytes that were decoded. */
    uint32_t form;
} tsm_pf_instance;

/* Most packets differ from a recent one only in their time. Those share one form, which is decoded once; its `time`
 * and `offset` are left for the taker to fill in. */
typedef struct {
    TSM_VEC(tsm_pf_packet) forms;
    TSM_VEC(tsm_pf_instance) instances; /* In file order. */
    uint16_t shortcut_count;
    bool has_compressed;
} tsm_pf_packets;

/* Appends the packets of `bytes` from `from` on, which are whole, and borrows from it. Both give false when out of
 * memory. */
bool tsm_pf_decode(tsm_str bytes, size_t from, tsm_pf_packets *out);
bool tsm_pf_add_damage(size_t at, tsm_pf_packets *out);

static inline tsm_str tsm_pf_packet_bytes(const tsm_pf_packet *packet)
{
    return (tsm_str){packet->data, packet->size};
}

static inline tsm_str tsm_pf_event_bytes(const tsm_pf_packet *packet)
{
    return (tsm_str){packet->data + packet->event_at, packet->event_size};
}

/* How many packets, up to `most`, follow one another from the start of `*bytes`, which it takes off. `*telling`
 * counts those that other data is unlikely to resemble. */
size_t tsm_pf_count_sound(tsm_str *bytes, size_t most, size_t *telling);

#endif
