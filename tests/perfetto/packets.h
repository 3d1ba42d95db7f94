/* packets.h: builds Perfetto traces from a terse text, by field number, and reads them. */
#ifndef TSM_TESTS_PERFETTO_PACKETS_H
#define TSM_TESTS_PERFETTO_PACKETS_H

#include "../chrome/transcript.h"

#include "read/perfetto/perfetto.h"
#include "write/trace/protobuf.h"

enum { DETAILS = TSM_NEED_TEXT | TSM_NEED_ARGS | TSM_NEED_LINKS | TSM_NEED_SAMPLES };

/* "8:5" is a varint, "44=1.5" a double, "47#9" a fixed64, "23'a'" a text and "11{...}" a message. */
static inline tsm_str encode(const char *text)
{
    tsm_buf out = {0};
    size_t open[64] = {0}, depth = 0;
    for (char *at = (char *)text; *at;) {
        if (*at == ' ' || *at == '}') {
            if (*at++ == '}')
                tsm_pb_end(&out, open[--depth]);
            continue;
        }
        uint32_t field = (uint32_t)strtoul(at, &at, 10);
        char mark = *at++;
        size_t size = mark == '\'' ? strcspn(at, "'") : 0;
        if (mark == '{')
            open[depth++] = tsm_pb_begin(&out, field);
        else if (mark == ':')
            tsm_pb_varint(&out, field, strtoull(at, &at, 10));
        else if (mark == '#')
            tsm_pb_fixed64(&out, field, strtoull(at, &at, 10));
        else if (mark == '=')
            tsm_pb_double(&out, field, strtod(at, &at));
        else
            tsm_pb_text(&out, field, (tsm_str){at, size});
        at += mark == '\'' ? size + 1 : 0;
    }
    return tsm_test_keep(&out);
}

/* A packet whose only field is compressed packets. */
static inline tsm_str wrap(uint32_t field, tsm_str packed)
{
    tsm_buf out = {0};
    size_t packet = tsm_pb_begin(&out, 1), inner = tsm_pb_begin(&out, field);
    tsm_buf_add(&out, packed);
    tsm_pb_end(&out, inner);
    tsm_pb_end(&out, packet);
    return tsm_test_keep(&out);
}

/* Packets on sequence 1. */
#define PACKET(fields) "1{" fields " 10:1} "
#define EVENT(time, fields) PACKET("8:" #time " 11{" fields "}")
#define BEGIN(time, track, name) EVENT(time, "9:1 11:" #track " 23'" name "'")
#define END(time, track) EVENT(time, "9:2 11:" #track)
#define TRACK(uuid, fields) PACKET("60{1:" #uuid " " fields "}")

static inline tsm_status read_packets(const tsm_pass *pass, size_t chunk_size __attribute__((unused)), tsm_error *err)
{
    return tsm_perfetto_read(pass, err);
}

#define read_bytes(bytes, ...) \
    transcribe(tsm_test_write("trace.pftrace", bytes), \
               (reading_plan){.chunk_size = 1, .read = read_packets, __VA_ARGS__})
#define read_trace(text, ...) read_bytes(encode(text), __VA_ARGS__)

#endif
