/* text.h: turns values that parse.h has read into plain text, or into JSON with its faults mended. */
#ifndef TSM_READ_JSON_TEXT_H
#define TSM_READ_JSON_TEXT_H

#include "base/number.h"
#include "read/json/parse.h"

/* Appends a string with its escapes resolved, or any other value as written. An invalid escape keeps its
 * backslash, and half a surrogate pair becomes U+FFFD. */
void tsm_json_add_text(tsm_buf *out, tsm_json_value value);

/* The same, borrowed from the window or else from `scratch`, which it empties first. */
static inline tsm_str tsm_json_text(tsm_json_value value, tsm_buf *scratch)
{
    if (TSM_LIKELY(value.type != TSM_JSON_ESCAPED_STRING))
        return value.text;
    scratch->size = 0;
    tsm_json_add_text(scratch, value);
    return tsm_buf_str(scratch);
}

/* A whole number, also inside a string, or written 12.0 by a script that had made it a float. */
static inline bool tsm_json_integer(tsm_str text, int64_t *number)
{
    return tsm_parse_int(text, number) ||
           (tsm_str_ends(text, ".0") && tsm_parse_int((tsm_str){text.data, text.size - strlen(".0")}, number));
}

/* Appends `value` as valid JSON without blanks. False if part of it cannot be read; the rest is then left out. */
bool tsm_json_add_valid(tsm_buf *out, const tsm_json *json, tsm_json_value value);

#endif
