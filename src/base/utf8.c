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

/* Skips whole words of ASCII, of which most names consist. */
static tsm_str skip_ascii(tsm_str text)
{
    for (uint64_t word; text.size >= sizeof word; text = tsm_str_skip(text, sizeof word)) {
        memcpy(&word, text.data, sizeof word);
        if (word & 0x8080808080808080u)
            break;
    }
    return text;
}

bool tsm_utf8_is_valid(tsm_str text)
{
    text = skip_ascii(text);
    while (text.size > 0) {
        size_t before = text.size;
        if (tsm_take_char(&text) == TSM_REPLACEMENT_CHAR && before - text.size == 1)
            return false;
    }
    return true;
}

void tsm_add_valid_utf8(tsm_buf *out, tsm_str text)
{
    if (tsm_utf8_is_valid(text)) {
        tsm_buf_add(out, text);
        return;
    }
    while (text.size > 0)
        tsm_add_utf8(out, tsm_take_char(&text));
}

bool tsm_is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || code == 0x061C || code == 0x200E || code == 0x200F ||
           (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

static bool is_plain_in_json(char c)
{
    return (uint8_t)(c - ' ') <= '~' - ' ' && c != '"' && c != '\\';
}

void tsm_add_json_string(tsm_buf *out, tsm_str text)
{
    tsm_buf_add_char(out, '"');
    for (;;) {
        size_t plain = 0;
        while (plain < text.size && is_plain_in_json(text.data[plain]))
            plain++;
        tsm_buf_add(out, (tsm_str){text.data, plain});
        if (plain == text.size)
            break;
        text = tsm_str_skip(text, plain);
        uint32_t code = tsm_take_char(&text);
        if (code == '"' || code == '\\' || code == '\n' || code == '\t')
            tsm_buf_add(out, (tsm_str){(char[]){'\\', code == '\n' ? 'n' : code == '\t' ? 't' : (char)code}, 2});
        else if (tsm_is_control(code))
            tsm_buf_printf(out, "\\u%04x", code);
        else
            tsm_add_utf8(out, code);
    }
    tsm_buf_add_char(out, '"');
}
