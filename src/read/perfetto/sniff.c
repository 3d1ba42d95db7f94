/* sniff.c: tells a Perfetto trace, which has no magic number, from other files. */
#include "io/input.h"
#include "read/mishandled.h"
#include "read/perfetto/packet.h"
#include "read/perfetto/perfetto.h"

enum {
    SNIFFED_PACKETS = 32,
    RAREST_LOW_BYTES = 128, /* Text has no bytes below 9; a trace has one in about 30, compressed or not. */
};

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

/* Gives the signs of it, or NULL. */
static const char *signs_of_text_mode(tsm_str head)
{
    const char *signs =
        tsm_str_starts(head, "\n") || tsm_str_starts(head, "\r\n") ? tsm_signs_of_text_mode(head) : NULL;
    if (!signs)
        return NULL;
    size_t telling, low_bytes = 0;
    tsm_str rest = head;
    tsm_pf_count_sound(&rest, SIZE_MAX, &telling);
    /* A short trace can be valid UTF-8 by chance, so one that parses is believed. */
    if (rest.size == 0 || (telling > 0 && head.size < TSM_INPUT_HEAD_SIZE && begins_packet(rest, &(uint64_t){0})))
        return NULL;
    for (size_t i = 0; i < head.size; i++)
        low_bytes += (uint8_t)head.data[i] < '\t';
    return low_bytes > head.size / RAREST_LOW_BYTES ? signs : NULL;
}

static size_t size_of_log(tsm_str head)
{
    for (size_t at = 0; tsm_next_log_line(head, &at);) {
        size_t telling;
        tsm_str rest = tsm_str_skip(head, at);
        size_t sound = tsm_pf_count_sound(&rest, SNIFFED_PACKETS, &telling);
        if (telling > 1 && (sound == SNIFFED_PACKETS || rest.size == 0 || begins_packet(rest, &(uint64_t){0})))
            return at;
    }
    return 0;
}

bool tsm_perfetto_sniff_mishandled(tsm_str head)
{
    return size_of_log(head) > 0 || signs_of_text_mode(head);
}

tsm_status tsm_perfetto_find_start(tsm_str head, size_t *start, tsm_error *err)
{
    *start = tsm_perfetto_sniff(head) ? 0 : size_of_log(head);
    const char *signs = *start == 0 ? signs_of_text_mode(head) : NULL;
    return signs ? tsm_refuse_text_mode("Perfetto trace", signs, err) : TSM_OK;
}
