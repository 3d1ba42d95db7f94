#include "read/perfetto/packet.h"

enum { LONGEST_SHARED_FORM = 48, RECENT_BITS = 10, AHEAD = 64, FORMS_AHEAD = 16 };

typedef uint64_t word_pair __attribute__((vector_size(16)));

/* A packet without the time that it begins with. */
typedef struct {
    const char *bytes;
    uint32_t size, form;
} recent_form;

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
        packet->type = (uint16_t)TSM_MIN(w->value, UINT16_MAX);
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

/* Whoever reads one of these would stop at a fault without a word, and go on with half of it. */
static bool is_broken_state(const tsm_wire *field)
{
    if (field->key != PACKET_INTERNED && field->key != PACKET_DEFAULTS && field->key != PACKET_SNAPSHOT &&
        field->key != PACKET_TRACK && field->key != PACKET_THREAD && field->key != PACKET_PROCESS)
        return false;
    tsm_wire w = tsm_wire_of(tsm_wire_bytes(field));
    while (tsm_wire_next(&w))
        continue;
    return !w.at;
}

static uint32_t flag_of_message(tsm_wire field)
{
    if (field.key == PACKET_ZLIB || field.key == PACKET_ZSTD)
        return TSM_PF_COMPRESSED;
    return is_broken_state(&field) ? TSM_PF_DAMAGED : TSM_PF_HAS_MORE;
}

TSM_INLINE uint32_t take_rare_field(const tsm_wire *w, tsm_pf_packet *packet)
{
    uint64_t key = w->key, value = w->value;
    if (key == PACKET_CLOCK)
        packet->clock = (uint32_t)value;
    else if (key == PACKET_MACHINE)
        packet->machine = (uint32_t)value;
    else if ((key & 7) == 2)
        return flag_of_message(*w);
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
        return take_rare_field(w, packet);
    return w->key == PACKET_TIME ? TSM_PF_HAS_TIME : 0;
}

TSM_INLINE uint32_t take_if_next(tsm_wire *w, uint64_t key, tsm_pf_packet *packet)
{
    return tsm_wire_next_is(w, key) ? take_field(w, packet) : 0;
}

/* `w` walks the fields of `bytes` that have not been taken yet. */
TSM_INLINE void decode(tsm_str bytes, tsm_wire w, tsm_pf_packet *packet)
{
    *packet = (tsm_pf_packet){.data = bytes.data, .size = (uint32_t)bytes.size};
    uint32_t flags = take_if_next(&w, PACKET_FLAGS, packet);
    flags |= take_if_next(&w, PACKET_EVENT, packet);
    flags |= take_if_next(&w, PACKET_UID, packet);
    flags |= take_if_next(&w, PACKET_SEQUENCE, packet);
    flags |= take_if_next(&w, PACKET_PID, packet);
    while (tsm_wire_next(&w))
        flags |= take_field(&w, packet);
    packet->flags = w.at && !(flags & TSM_PF_DAMAGED) ? flags : TSM_PF_DAMAGED;
}

/* The `index`th 16 bytes of a text of `size`, with zeros past its end. It reads past that end, but does not branch. */
TSM_INLINE word_pair load_pair(const char *bytes, size_t size, size_t index)
{
    static const int64_t ones_then_zeros[LONGEST_SHARED_FORM / 4] = {-1, -1, -1, -1, -1, -1};
    word_pair pair, mask;
    memcpy(&pair, bytes + index * sizeof pair, sizeof pair);
    memcpy(&mask, (const char *)ones_then_zeros + LONGEST_SHARED_FORM - size + index * sizeof mask, sizeof mask);
    return pair & mask;
}

/* Gives the entry for these bytes, and whether it holds them. */
TSM_INLINE bool look_up(recent_form *recent, const char *bytes, size_t size, recent_form **entry)
{
    word_pair a = load_pair(bytes, size, 0), b = load_pair(bytes, size, 1), c = load_pair(bytes, size, 2);
    word_pair sum = a + (b << 1) + (b >> 7) + (c << 2) + (c >> 13);
    *entry = &recent[(sum[0] * 0x9E3779B97F4A7C15u + sum[1] * 0xD6E8FEB86659FD93u) >> (64 - RECENT_BITS)];
    const char *known = (*entry)->bytes;
    if ((*entry)->size != size)
        return false;
    word_pair other =
        (a ^ load_pair(known, size, 0)) | (b ^ load_pair(known, size, 1)) | (c ^ load_pair(known, size, 2));
    return (other[0] | other[1]) == 0;
}

/* Completes an instance whose form is new. `entry`, if not NULL, is where to note the form for later ones. */
TSM_INLINE bool add_form(tsm_str bytes, tsm_wire rest, recent_form *entry, tsm_pf_instance *instance,
                         tsm_pf_packets *out)
{
    if (!tsm_vec_reserve(&out->forms, out->forms.count + 1 + FORMS_AHEAD))
        return false;
    instance->form = (uint32_t)out->forms.count;
    tsm_pf_packet *form = &out->forms.items[out->forms.count++];
    __builtin_prefetch(form + FORMS_AHEAD, 1);
    __builtin_prefetch((char *)(form + FORMS_AHEAD) - sizeof *form / 2, 1);
    decode(bytes, rest, form);
    if (form->flags & TSM_PF_HAS_TIME)
        instance->time = form->time;
    else if (entry)
        *entry = (recent_form){rest.at, (uint32_t)(rest.end - rest.at), instance->form};
    if (rest.at != bytes.data && form->flags != TSM_PF_DAMAGED)
        form->flags |= TSM_PF_HAS_TIME;
    out->has_compressed |= (form->flags & TSM_PF_COMPRESSED) != 0;
    out->instances.count += form->flags != 0;
    out->forms.count -= form->flags == 0;
    return true;
}

bool tsm_pf_decode(tsm_str bytes, size_t from, tsm_pf_packets *out)
{
    recent_form recent[1 << RECENT_BITS] = {0};
    tsm_wire w = tsm_wire_of(tsm_str_skip(bytes, from));
    for (const char *at = w.at; tsm_wire_next_is(&w, TRACE_PACKET); at = w.at) {
        if (!tsm_vec_reserve(&out->instances, out->instances.count + 1 + AHEAD))
            return false;
        tsm_pf_instance *instance = &out->instances.items[out->instances.count];
        __builtin_prefetch(instance + AHEAD, 1); /* Another core may have had this line last. */
        tsm_wire rest = tsm_wire_of(tsm_wire_bytes(&w));
        bool is_timed = tsm_wire_next_is(&rest, PACKET_TIME);
        *instance = (tsm_pf_instance){.time = rest.value, .at = (uint32_t)(at - bytes.data)};
        size_t size = (size_t)(rest.end - rest.at);
        recent_form *entry = NULL;
        if (is_timed && size > 0 && size <= LONGEST_SHARED_FORM && w.end - rest.at >= LONGEST_SHARED_FORM &&
            look_up(recent, rest.at, size, &entry)) {
            instance->form = entry->form;
            tsm_pf_packet *form = &out->forms.items[entry->form];
            if (TSM_UNLIKELY(form->shortcut == 0) && out->shortcut_count < TSM_PF_SHORTCUTS)
                form->shortcut = ++out->shortcut_count;
            out->instances.count++;
        } else if (!add_form(tsm_wire_bytes(&w), rest, entry, instance, out)) {
            return false;
        }
    }
    return true;
}

bool tsm_pf_add_damage(size_t at, tsm_pf_packets *out)
{
    return tsm_vec_push(&out->forms, (tsm_pf_packet){.flags = TSM_PF_DAMAGED}) &&
           tsm_vec_push(&out->instances, (tsm_pf_instance){.at = (uint32_t)at, .form = (uint32_t)out->forms.count - 1});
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
        decode(tsm_wire_bytes(&w), tsm_wire_of(tsm_wire_bytes(&w)), &packet);
        if (packet.flags & TSM_PF_DAMAGED)
            break;
        *telling += is_telling(&packet);
        *bytes = (tsm_str){w.at, (size_t)(w.end - w.at)};
    }
    return sound;
}
