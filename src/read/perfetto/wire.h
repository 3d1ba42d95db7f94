/* wire.h: walks the fields of a protocol buffer message. A walk stops at the first thing that is not a field. */
#ifndef TSM_READ_PERFETTO_WIRE_H
#define TSM_READ_PERFETTO_WIRE_H

#include "base/macros.h"
#include "base/str.h"
#include "base/vec.h"

#include <stdint.h>

/* A field's key, by its number and wire type. One of an unexpected type matches nothing, and so is passed over. */
#define TSM_VARINT(number) ((number) << 3)
#define TSM_FIXED64(number) ((number) << 3 | 1)
#define TSM_SIZED(number) ((number) << 3 | 2)

/* Also the field that it last gave. */
typedef struct {
    const char *at, *end; /* `at` is NULL once the message has proved to be malformed. */
    uint64_t key;
    uint64_t value; /* For a sized field, its size. */
} tsm_wire;

static inline tsm_wire tsm_wire_of(tsm_str message)
{
    return (tsm_wire){.at = message.data, .end = message.data + message.size};
}

/* Gives what follows the number, or NULL. */
TSM_INLINE const char *tsm_wire_varint(const char *at, const char *end, uint64_t *value)
{
    if (TSM_LIKELY(at < end && (uint8_t)*at < 0x80)) {
        *value = (uint8_t)*at;
        return at + 1;
    }
    uint32_t word = UINT32_MAX;
    if (end - at >= 4)
        memcpy(&word, at, 4);
    uint32_t stops = ~word & 0x80808080;
    if (TSM_LIKELY(stops != 0)) { /* Time deltas vary in length, so a loop would be mispredicted. */
        word &= stops ^ (stops - 1);
        *value = (word & 0x7F) | (word >> 1 & 0x7F << 7) | (word >> 2 & 0x7F << 14) | (word >> 3 & 0x7F << 21);
        return at + (__builtin_ctz(stops) >> 3) + 1;
    }
    *value = 0;
    for (unsigned shift = 0; at < end && shift < 64; shift += 7) {
        uint8_t byte = (uint8_t)*at++;
        *value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return at;
    }
    return NULL;
}

/* The same, but quicker for a nested length, which the Perfetto SDK pads to four bytes. */
TSM_INLINE const char *tsm_wire_length(const char *at, const char *end, uint64_t *value)
{
    uint32_t word = 0;
    if (end - at >= 4)
        memcpy(&word, at, 4);
    if ((word & ~0x7Fu) != 0x808080)
        return tsm_wire_varint(at, end, value);
    *value = word & 0x7F;
    return at + 4;
}

TSM_INLINE const char *tsm_wire_value(const char *at, const char *end, uint64_t type, uint64_t *value)
{
    if (TSM_LIKELY(type == 0))
        return tsm_wire_varint(at, end, value);
    if (TSM_LIKELY(type == 2)) {
        at = tsm_wire_length(at, end, value);
        return at && *value <= (uint64_t)(end - at) ? at + *value : NULL;
    }
    *value = 0;
    if (type == 1 && end - at >= 8) {
        memcpy(value, at, 8);
        return at + 8;
    }
    return type == 5 && end - at >= 4 ? at + 4 : NULL;
}

/* False at the end. Do not call it again after that. */
TSM_INLINE bool tsm_wire_next(tsm_wire *w)
{
    if (w->at >= w->end)
        return false;
    w->at = tsm_wire_varint(w->at, w->end, &w->key);
    w->at = w->at && w->key >= TSM_VARINT(1) ? tsm_wire_value(w->at, w->end, w->key & 7, &w->value) : NULL;
    return w->at != NULL;
}

/* Takes the next field if it has this key, a constant below 2^14. Guessing the order spares most of the branches. */
TSM_INLINE bool tsm_wire_next_is(tsm_wire *w, uint64_t key)
{
    ptrdiff_t size = key < 0x80 ? 1 : 2;
    if (w->end - w->at <= size || (uint8_t)w->at[0] != (size == 1 ? key : ((key & 0x7F) | 0x80)) ||
        (size == 2 && (uint8_t)w->at[1] != key >> 7))
        return false;
    const char *after = tsm_wire_value(w->at + size, w->end, key & 7, &w->value);
    if (!after)
        return false;
    w->at = after;
    w->key = key;
    return true;
}

/* The content of a sized field. */
static inline tsm_str tsm_wire_bytes(const tsm_wire *w)
{
    return (tsm_str){w->at - w->value, w->value};
}

static inline double tsm_wire_real(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The values of a repeated number, packed or not. */
typedef struct {
    tsm_wire fields, packed;
    uint64_t key;
} tsm_wire_list;

static inline tsm_wire_list tsm_wire_list_of(tsm_str message, uint64_t key)
{
    return (tsm_wire_list){.fields = tsm_wire_of(message), .key = key};
}

bool tsm_wire_list_next(tsm_wire_list *list, uint64_t *value);

typedef TSM_VEC(uint64_t) tsm_wire_numbers;

/* Replaces `out` with all the values of a repeated number. False when out of memory. */
bool tsm_wire_collect(tsm_str message, uint64_t key, tsm_wire_numbers *out);
/* Of the last field with this key: its value or 0; its content or nothing. */
uint64_t tsm_wire_find_number(tsm_str message, uint64_t key);
tsm_str tsm_wire_find_bytes(tsm_str message, uint64_t key);

#endif
