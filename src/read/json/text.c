#include "read/json/text.h"

#include "base/utf8.h"

static uint32_t hex_value(const char *digits)
{
    uint32_t value = 0;
    for (size_t i = 0; i < 4; i++)
        value = value << 4 | (uint32_t)(digits[i] <= '9' ? digits[i] - '0' : (digits[i] | 0x20) - 'a' + 10);
    return value;
}

/* The size of the valid escape at `at`, or 0. A path's last backslash is none, although a quote follows it. */
static size_t escape_size(const char *at, const char *end)
{
    size_t size = at < end && *at == '\\' ? tsm_json_escape_size(at) : 0;
    return size <= (size_t)(end - at) ? size : 0;
}

static const char *add_unicode_escape(tsm_buf *out, const char *at, const char *end)
{
    uint32_t point = hex_value(at + 2);
    at += 6;
    if (point >> 10 == 0xD800 >> 10 && escape_size(at, end) == 6 && hex_value(at + 2) >> 10 == 0xDC00 >> 10) {
        point = 0x10000 + ((point & 0x3FF) << 10 | (hex_value(at + 2) & 0x3FF));
        at += 6;
    }
    tsm_add_utf8(out, point >= 0xD800 && point <= 0xDFFF ? TSM_REPLACEMENT_CHAR : point);
    return at;
}

static const char *add_escape(tsm_buf *out, const char *at, const char *end)
{
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    size_t size = escape_size(at, end);
    if (size == 6)
        return add_unicode_escape(out, at, end);
    at += size > 0;
    const char *letter = strchr(letters, *at);
    tsm_buf_add_char(out, letter ? meanings[letter - letters] : *at);
    return at + 1;
}

void tsm_json_add_text(tsm_buf *out, tsm_json_value value)
{
    const char *at = value.text.data, *end = at + value.text.size;
    while (value.type == TSM_JSON_ESCAPED_STRING && at < end) {
        const char *backslash = memchr(at, '\\', (size_t)(end - at));
        if (!backslash)
            break;
        tsm_buf_add(out, (tsm_str){at, (size_t)(backslash - at)});
        at = add_escape(out, backslash, end);
    }
    tsm_buf_add(out, (tsm_str){at, (size_t)(end - at)});
}

static void add_valid_string(tsm_buf *out, tsm_str text)
{
    tsm_buf_add_char(out, '"');
    for (const char *at = text.data, *end = at + text.size; at < end;) {
        size_t size = escape_size(at, end);
        if (size > 0)
            tsm_buf_add(out, (tsm_str){at, size});
        else if ((uint8_t)*at < ' ')
            tsm_buf_printf(out, "\\u%04x", (unsigned)*at);
        else if (*at == '"' || *at == '\\')
            tsm_buf_printf(out, "\\%c", *at);
        else
            tsm_buf_add_char(out, *at);
        at += TSM_MAX(size, 1);
    }
    tsm_buf_add_char(out, '"');
}

static void add_valid_scalar(tsm_buf *out, tsm_json_value value)
{
    if (value.type == TSM_JSON_STRING || value.type == TSM_JSON_ESCAPED_STRING)
        add_valid_string(out, value.text);
    else
        tsm_buf_add(out, value.type == TSM_JSON_BOOL || value.type == TSM_JSON_NUMBER ? value.text : TSM_STR("null"));
}

/* Gives the container's end, or NULL. It goes into inner ones as it meets them, so that no text is read twice. */
static const char *add_valid_container(tsm_buf *out, tsm_json *json, const char *opener, unsigned depth)
{
    char closer = *opener == '[' ? ']' : '}';
    const char *at = tsm_json_skip_blanks(opener + 1);
    tsm_buf_add_char(out, *opener);
    for (size_t count = 0; at && *at != closer; count++) {
        size_t size_before = out->size;
        tsm_json_value value;
        if (count > 0)
            tsm_buf_add_char(out, ',');
        if (closer == '}' && (at = tsm_json_read_key(json, at, &value))) {
            add_valid_string(out, value.text);
            tsm_buf_add_char(out, ':');
        }
        if (at && (*at == '{' || *at == '[') && depth < TSM_JSON_DEEPEST) {
            at = add_valid_container(out, json, at, depth + 1);
            at = at ? tsm_json_pass_comma(json, at, closer) : NULL;
        } else if (at && (at = tsm_json_read_item(json, at, closer, &value)) &&
                   (at = tsm_json_pass_comma(json, at, closer))) {
            add_valid_scalar(out, value);
        } else {
            out->size = size_before;
        }
    }
    tsm_buf_add_char(out, closer);
    return at ? at + 1 : NULL;
}

bool tsm_json_add_valid(tsm_buf *out, const tsm_json *json, tsm_json_value value)
{
    tsm_json copy = *json;
    if (value.type >= TSM_JSON_ARRAY)
        return add_valid_container(out, &copy, value.text.data, 1) != NULL;
    add_valid_scalar(out, value);
    return true;
}
