#include "write/text.h"

#include "base/number.h"

#include <math.h>

typedef struct {
    uint32_t first, last;
} range;

/* Combining marks, joiners and variation selectors of the common scripts. A miss only shifts a line by a column. */
static const range zero_width[] = {
    {0x0300, 0x036F}, {0x0483, 0x0489}, {0x0591, 0x05BD}, {0x0610, 0x061A},   {0x064B, 0x065F}, {0x0941, 0x0948},
    {0x094D, 0x094D}, {0x0E31, 0x0E31}, {0x0E34, 0x0E3A}, {0x0E47, 0x0E4E},   {0x1160, 0x11FF}, {0x1AB0, 0x1AFF},
    {0x1DC0, 0x1DFF}, {0x200B, 0x200D}, {0x2060, 0x2064}, {0x20D0, 0x20FF},   {0x302A, 0x302D}, {0x3099, 0x309A},
    {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}, {0xFEFF, 0xFEFF}, {0xE0001, 0xE01EF},
};

/* East Asian scripts and emoji. */
static const range double_width[] = {
    {0x1100, 0x115F},   {0x231A, 0x231B},   {0x23E9, 0x23EC},   {0x23F0, 0x23F0},   {0x23F3, 0x23F3},
    {0x2614, 0x2615},   {0x26A1, 0x26A1},   {0x26D4, 0x26D4},   {0x2705, 0x2705},   {0x2728, 0x2728},
    {0x274C, 0x274C},   {0x2753, 0x2755},   {0x2757, 0x2757},   {0x2B50, 0x2B50},   {0x2E80, 0x303E},
    {0x3041, 0xA4CF},   {0xA960, 0xA97F},   {0xAC00, 0xD7A3},   {0xF900, 0xFAFF},   {0xFE10, 0xFE6F},
    {0xFF01, 0xFF60},   {0xFFE0, 0xFFE6},   {0x16FE0, 0x1B2FF}, {0x1F200, 0x1F64F}, {0x1F680, 0x1F6FF},
    {0x1F7E0, 0x1F7F0}, {0x1F90C, 0x1F9FF}, {0x1FA70, 0x1FAFF}, {0x20000, 0x3FFFD},
};

static size_t printable_ascii_prefix(tsm_str text)
{
    size_t size = 0;
    while (size < text.size && (uint8_t)(text.data[size] - ' ') <= '~' - ' ')
        size++;
    return size;
}

void tsm_add_visible(tsm_buf *out, tsm_str text)
{
    for (;;) {
        size_t plain = printable_ascii_prefix(text);
        tsm_buf_add(out, (tsm_str){text.data, plain});
        if (plain == text.size)
            return;
        text = tsm_str_skip(text, plain);
        uint32_t code = tsm_take_char(&text);
        if (!tsm_is_control(code))
            tsm_add_utf8(out, code);
        else if (code == '\n' || code == '\r' || code == '\t')
            tsm_buf_add_text(out, code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t");
        else
            tsm_buf_printf(out, code < 0x80 ? "\\x%02x" : "\\u%04x", code);
    }
}

void tsm_add_json_real(tsm_buf *out, double value)
{
    char digits[TSM_NUMBER_ROOM];
    tsm_buf_add(out, isfinite(value) ? (tsm_str){digits, (size_t)(tsm_print_real(digits, value) - digits)}
                                     : TSM_STR("null"));
}

void tsm_add_spaces(tsm_buf *out, size_t count)
{
    char *room = tsm_buf_room(out, count);
    if (room) {
        memset(room, ' ', count);
        out->size += count;
    }
}

static bool is_among(uint32_t code, const range *ranges, size_t count)
{
    for (size_t i = 0; i < count && ranges[i].first <= code; i++) {
        if (code <= ranges[i].last)
            return true;
    }
    return false;
}

static size_t take_width(tsm_str *text)
{
    uint32_t code = tsm_take_char(text);
    if (is_among(code, zero_width, TSM_COUNT(zero_width)))
        return 0;
    return is_among(code, double_width, TSM_COUNT(double_width)) ? 2 : 1;
}

size_t tsm_text_width(tsm_str text)
{
    size_t width = printable_ascii_prefix(text);
    for (text = tsm_str_skip(text, width); text.size > 0;)
        width += take_width(&text);
    return width;
}

tsm_str tsm_text_head(tsm_str text, size_t width)
{
    tsm_str rest = text;
    size_t size = 0;
    for (size_t used = 0; rest.size > 0 && (used += take_width(&rest)) <= width;)
        size = text.size - rest.size;
    return (tsm_str){text.data, size};
}

tsm_str tsm_text_tail(tsm_str text, size_t width)
{
    for (size_t left = tsm_text_width(text); left > width;)
        left -= take_width(&text);
    /* The marks of a character that was cut off go with it. */
    return tsm_str_skip(text, tsm_text_head(text, 0).size);
}

void tsm_add_cut(tsm_buf *out, tsm_str text, size_t width, size_t tail_width, const char *ellipsis)
{
    size_t mark = tsm_text_width(tsm_str_of(ellipsis));
    if (width <= mark || tsm_text_width(text) <= width) {
        tsm_buf_add(out, tsm_text_head(text, width));
        return;
    }
    tsm_str tail = tsm_text_tail(text, TSM_MIN(tail_width, width - mark));
    tsm_buf_add(out, tsm_text_head(text, width - mark - tsm_text_width(tail)));
    tsm_buf_add_text(out, ellipsis);
    tsm_buf_add(out, tail);
}

tsm_str tsm_take_line(tsm_str *text, size_t width)
{
    tsm_str line = tsm_text_head(*text, TSM_MAX(width, 2));
    if (line.size < text->size) {
        size_t space = line.size;
        while (space > 0 && text->data[space] != ' ')
            space--;
        line.size = space > 0 ? space : line.size;
    }
    *text = tsm_str_trim(tsm_str_skip(*text, line.size));
    return line;
}
