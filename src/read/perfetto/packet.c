#include "read/perfetto/packet.h"

#include "io/input.h"
#include "read/perfetto/perfetto.h"

enum { SNIFFED_PACKETS = 32, AHEAD = 16 };

static uint32_t flag_of_event_field(uint64_t key)
{
    switch (key >> 3) { /* By number, since the repeated ones may be packed. */
    case EVENT_PACKED_CATEGORY_IDS >> 3:
    case EVENT_CATEGORY >> 3:
    case EVENT_NAME >> 3:
    case EVENT_LOCATION >> 3:
    case EVENT_LOCATION_ID >> 3:
        return TSM_PF_HAS_LABELS;
    case EVENT_ANNOTATION >> 3:
        return TSM_PF_HAS_ANNOTATIONS;
    case EVENT_FLOWS >> 3:
    case EVENT_LAST_FLOWS >> 3:
    case EVENT_OLD_FLOWS >> 3:
    case EVENT_OLD_LAST_FLOWS >> 3:
        return TSM_PF_HAS_FLOWS;
    case EVENT_EXTRA_INTEGERS >> 3:
    case EVENT_EXTRA_REALS >> 3:
        return TSM_PF_HAS_EXTRA_COUNTERS;
    case EVENT_LEGACY >> 3:
        return TSM_PF_HAS_LEGACY;
    case EVENT_TIME >> 3:
    case EVENT_TIME_DELTA >> 3:
        return TSM_PF_HAS_LEGACY_TIME;
    case EVENT_INTEGER_TRACKS >> 3:
    case EVENT_REAL_TRACKS >> 3:
        return 0;
    default:
        return (key & 7) == 2 ? TSM_PF_HAS_TYPED_ARGS : 0;
    }
}

/* This and the functions like it give flags. */
TSM_INLINE uint32_t take_event_field(const tsm_wire *w, tsm_pf_packet *packet)
{
    if (w->key == EVENT_TYPE)
        packet->type = (uint32_t)w->value;
    else if (w->key == EVENT_CATEGORY_ID && packet->category_id == 0)
        packet->category_id = w->value;
    else if (w->key == EVENT_NAME_ID)
        packet->name_id = w->value;
    else if (w->key == EVENT_TRACK)
        packet->track = w->value;
    else
        return flag_of_event_field(w->key);
    return w->key == EVENT_TRACK ? TSM_PF_HAS_TRACK : 0;
}

TSM_INLINE uint32_t decode_event(tsm_str bytes, tsm_pf_packet *packet)
{
    uint32_t flags = TSM_PF_HAS_EVENT;
    packet->event_at = (uint32_t)(bytes.data - packet->data);
    packet->event_size = (uint32_t)bytes.size;
    tsm_wire w = tsm_wire_of(bytes);
    /* The SDK's order first. */
    if (tsm_wire_next_is(&w, EVENT_TYPE))
        flags |= take_event_field(&w, packet);
    if (tsm_wire_next_is(&w, EVENT_CATEGORY_ID))
        flags |= take_event_field(&w, packet);
    if (tsm_wire_next_is(&w, EVENT_NAME_ID))
        flags |= take_event_field(&w, packet);
    while (tsm_wire_next(&w))
        flags |= take_event_field(&w, packet);
    return w.at ? flags : TSM_PF_DAMAGED;
}

TSM_INLINE uint32_t take_rare_field(uint64_t key, uint64_t value, tsm_pf_packet *packet)
{
    if (key == PACKET_CLOCK)
        packet->clock = (uint32_t)value;
    else if (key == PACKET_MACHINE)
        packet->machine = (uint32_t)value;
    else if ((key & 7) == 2)
        return key == PACKET_ZLIB || key == PACKET_ZSTD ? TSM_PF_COMPRESSED : TSM_PF_HAS_MORE;
    else if (value != 0)
        return key == PACKET_CLEARED ? TSM_PF_CLEARS_STATE : key == PACKET_DROPPED ? TSM_PF_AFTER_LOSS : 0;
    return 0;
}

TSM_INLINE uint32_t take_field(const tsm_wire *w, tsm_pf_packet *packet)
{
    if (w->key == PACKET_TIME)
        packet->time = w->value;
    else if (w->key == PACKET_FLAGS)
        return (uint32_t)w->value & (TSM_PF_CLEARS_STATE | TSM_PF_NEEDS_STATE);
    else if (w->key == PACKET_EVENT)
        return decode_event(tsm_wire_bytes(w), packet);
    else if (w->key == PACKET_SEQUENCE)
        packet->sequence = (uint32_t)w->value;
    else
        return take_rare_field(w->key, w->value, packet);
    return w->key == PACKET_TIME ? TSM_PF_HAS_TIME : 0;
}

TSM_INLINE uint32_t take_if_next(tsm_wire *w, uint64_t key, tsm_pf_packet *packet)
{
    return tsm_wire_next_is(w, key) ? take_field(w, packet) : 0;
}

TSM_INLINE void decode(tsm_str bytes, uint64_t offset, tsm_pf_packet *packet)
{
    *packet = (tsm_pf_packet){.data = bytes.data, .offset = offset, .size = (uint32_t)bytes.size};
    tsm_wire w = tsm_wire_of(bytes);
    uint32_t flags = take_if_next(&w, PACKET_TIME, packet);
    flags |= take_if_next(&w, PACKET_FLAGS, packet);
    flags |= take_if_next(&w, PACKET_EVENT, packet);
    flags |= take_if_next(&w, PACKET_UID, packet);
    flags |= take_if_next(&w, PACKET_SEQUENCE, packet);
    flags |= take_if_next(&w, PACKET_PID, packet);
    while (tsm_wire_next(&w))
        flags |= take_field(&w, packet);
    packet->flags = w.at && !(flags & TSM_PF_DAMAGED) ? flags : TSM_PF_DAMAGED;
}

bool tsm_pf_decode(tsm_str run, uint64_t offset, tsm_pf_packets *out)
{
    tsm_wire w = tsm_wire_of(run);
    for (const char *at = w.at; tsm_wire_next_is(&w, TRACE_PACKET); at = w.at) {
        if (!tsm_vec_reserve(out, out->count + 1 + AHEAD))
            return false;
        tsm_pf_packet *packet = &out->items[out->count];
        __builtin_prefetch(packet + AHEAD, 1); /* Another core may have had these lines last. */
        __builtin_prefetch((char *)(packet + AHEAD) - sizeof *packet / 2, 1);
        decode(tsm_wire_bytes(&w), offset + (uint64_t)(at - run.data), packet);
        out->count += packet->flags != 0;
    }
    return true;
}

static bool is_telling(const tsm_pf_packet *packet)
{
    const uint32_t timed_event = TSM_PF_HAS_TIME | TSM_PF_HAS_EVENT;
    return (packet->sequence != 0 && packet->flags != 0) || (packet->flags & TSM_PF_COMPRESSED) ||
           (packet->flags & timed_event) == timed_event ||
           tsm_wire_find_bytes(tsm_pf_packet_bytes(packet), PACKET_TRACK).size > 0;
}

size_t tsm_pf_count_sound(tsm_str *bytes, size_t most, size_t *telling)
{
    size_t sound = 0;
    *telling = 0;
    for (tsm_wire w = tsm_wire_of(*bytes); sound < most && tsm_wire_next(&w) && w.key == TRACE_PACKET; sound++) {
        tsm_pf_packet packet;
        decode(tsm_wire_bytes(&w), 0, &packet);
        if (packet.flags & TSM_PF_DAMAGED)
            break;
        *telling += is_telling(&packet);
        *bytes = (tsm_str){w.at, (size_t)(w.end - w.at)};
    }
    return sound;
}

/* Whether `rest` is the start of a packet that is longer than it. `*last_key` is that of the field which is cut. */
static bool begins_packet(tsm_str rest, uint64_t *last_key)
{
    uint64_t size;
    const char *end = rest.data + rest.size;
    tsm_wire w = {.at = tsm_str_starts(rest, "\n") ? tsm_wire_varint(rest.data + 1, end, &size) : NULL, .end = end};
    if (!w.at || size <= (uint64_t)(end - w.at))
        return false;
    while (tsm_wire_next(&w))
        continue;
    *last_key = w.key;
    return true;
}

/* Text and other protocol buffers can begin with the same byte, so several packets are walked. */
bool tsm_perfetto_sniff(tsm_str head)
{
    size_t telling;
    uint64_t key = 0;
    tsm_str rest = head;
    size_t sound = tsm_pf_count_sound(&rest, SNIFFED_PACKETS, &telling);
    bool runs_on = begins_packet(rest, &key);
    if (telling == 0)
        return runs_on && head.size == TSM_INPUT_HEAD_SIZE && (key == PACKET_ZLIB || key == PACKET_ZSTD);
    return telling > 1 || sound == SNIFFED_PACKETS || rest.size <= 1 || runs_on;
}
