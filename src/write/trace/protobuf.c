#include "write/trace/protobuf.h"

#include "base/utf8.h"

enum { VARINT = 0, FIXED64 = 1, SIZED = 2, LONGEST_VARINT = 10 };

static size_t encode(char *out, uint64_t value)
{
    size_t size = 0;
    for (; value >= 0x80; value >>= 7)
        out[size++] = (char)(value | 0x80);
    out[size] = (char)value;
    return size + 1;
}

static void add_number(tsm_buf *out, uint64_t value)
{
    char *room = tsm_buf_room(out, LONGEST_VARINT);
    if (room)
        out->size += encode(room, value);
}

void tsm_pb_varint(tsm_buf *out, uint32_t field, uint64_t value)
{
    add_number(out, field << 3 | VARINT);
    add_number(out, value);
}

void tsm_pb_fixed64(tsm_buf *out, uint32_t field, uint64_t value)
{
    add_number(out, field << 3 | FIXED64);
    tsm_buf_add(out, (tsm_str){(const char *)&value, sizeof value});
}

void tsm_pb_double(tsm_buf *out, uint32_t field, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    tsm_pb_fixed64(out, field, bits);
}

void tsm_pb_text(tsm_buf *out, uint32_t field, tsm_str text)
{
    size_t start = tsm_pb_begin(out, field);
    if (tsm_utf8_is_valid(text)) {
        tsm_buf_add(out, text);
    } else {
        while (text.size > 0)
            tsm_add_utf8(out, tsm_take_char(&text));
    }
    tsm_pb_end(out, start);
}

size_t tsm_pb_begin(tsm_buf *out, uint32_t field)
{
    add_number(out, field << 3 | SIZED);
    tsm_buf_add_char(out, 0);
    return out->size;
}

/* One byte was left for the length, which is enough for most messages. A longer one moves up. */
void tsm_pb_end(tsm_buf *out, size_t start)
{
    char length[LONGEST_VARINT];
    size_t size = out->size - start, extra = encode(length, size) - 1;
    if (out->failed || !tsm_buf_room(out, extra))
        return;
    if (extra > 0)
        memmove(out->data + start + extra, out->data + start, size);
    memcpy(out->data + start - 1, length, extra + 1);
    out->size += extra;
}
