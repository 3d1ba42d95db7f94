/* utf8.h: characters to and from bytes, which need not be valid UTF-8. */
#ifndef TSM_BASE_UTF8_H
#define TSM_BASE_UTF8_H

#include "base/buf.h"

enum { TSM_REPLACEMENT_CHAR = 0xFFFD };

/* Takes one character off `*text`, which must not be empty. A bad byte is taken alone, as U+FFFD. */
uint32_t tsm_take_char(tsm_str *text);
void tsm_add_utf8(tsm_buf *out, uint32_t code);
bool tsm_utf8_is_valid(tsm_str text);
/* Appends `text` with U+FFFD for each bad byte. */
void tsm_add_valid_utf8(tsm_buf *out, tsm_str text);
/* True for what a terminal would obey, or would let reorder the line: C0, DEL, C1, line separators, bidi controls. */
bool tsm_is_control(uint32_t code);
/* Appends `text` as a JSON string, in its quotes. */
void tsm_add_json_string(tsm_buf *out, tsm_str text);

#define TSM_BYTE_ORDER_MARK "\xEF\xBB\xBF"

static inline tsm_str tsm_skip_byte_order_mark(tsm_str text)
{
    return tsm_str_starts(text, TSM_BYTE_ORDER_MARK) ? tsm_str_skip(text, sizeof TSM_BYTE_ORDER_MARK - 1) : text;
}

static inline bool tsm_is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

#endif
