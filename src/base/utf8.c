#include "base/utf8.h"

uint32_t tsm_take_char(tsm_str *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t code = (uint8_t)text->data[0];
    size_t size = 1;
    if (code >= 0x80) {
        size = code >= 0xF0 ? 4 : code >= 0xE0 ? 3 : 2;
        bool sound = code >= 0xC2 && code <= 0xF4 && size <= text->size;
        code &= 0x7Fu >> size;
        for (size_t i = 1; sound && i < size; i++) {
            sound = tsm_is_continuation(text->data[i]);
            code = code << 6 | (text->data[i] & 0x3F);
        }
        if (!sound || code < least[size] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
            code = TSM_REPLACEMENT_CHAR;
            size = 1;
        }
    }
    *text = tsm_str_skip(*text, size);
    return code;
}

void tsm_add_utf8(tsm_buf *out, uint32_t code)
{
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    tsm_buf_add_char(out, (char)(leads[more] | code >> 6 * more));
    while (more-- > 0)
        tsm_buf_add_char(out, (char)(0x80 | (code >> 6 * more & 0x3F)));
}

bool tsm_utf8_is_valid(tsm_str text)
{
    while (text.size > 0) {
        size_t before = text.size;
        if (tsm_take_char(&text) == TSM_REPLACEMENT_CHAR && before - text.size == 1)
            return false;
    }
    return true;
}
