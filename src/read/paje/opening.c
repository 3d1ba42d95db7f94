#include "read/paje/opening.h"

#include "base/utf8.h"

static tsm_str first_line(tsm_str text)
{
    size_t size = 0;
    while (size < text.size && text.data[size] != '\n' && text.data[size] != '\r')
        size++;
    return (tsm_str){text.data, size};
}

/* After text that is no comment, more is needed to be sure of the format. */
static bool opens_header(tsm_str line, bool follows_other_text)
{
    if (!tsm_str_starts(line, "%"))
        return false;
    line = tsm_str_trim(tsm_str_skip(line, 1));
    return tsm_str_starts(line, "EventDef") &&
           (!follows_other_text || tsm_str_starts(tsm_str_trim(tsm_str_skip(line, strlen("EventDef"))), "Paje"));
}

static bool begins_with_lone_cr(tsm_str text)
{
    while (tsm_str_starts(text, "\r") || tsm_str_starts(text, " ") || tsm_str_starts(text, "\t"))
        text = tsm_str_skip(text, 1);
    return text.size > 0 && text.data[0] != '\n';
}

bool tsm_paje_find_opening(tsm_str head, tsm_paje_opening *out)
{
    bool met_other_text = false;
    for (size_t at = 0; at < head.size; at++) {
        tsm_str line = first_line(tsm_str_skip(head, at)), words = tsm_str_trim(tsm_skip_byte_order_mark(line));
        at += line.size;
        if (opens_header(words, met_other_text)) {
            *out = (tsm_paje_opening){(size_t)(words.data - head.data), begins_with_lone_cr(tsm_str_skip(head, at)),
                                      met_other_text};
            return true;
        }
        bool is_other_text = words.size > 0 && words.data[0] != '#';
        if (is_other_text && memchr(line.data, '\0', line.size)) /* A binary format, which may hold any text. */
            return false;
        met_other_text |= is_other_text;
    }
    return false;
}
