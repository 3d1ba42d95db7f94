/* parse.h: reads the JSON that profilers really write, from a window on a file that may be larger than memory.
 *
 * Functions take the place of a token and give the place after it, or NULL with `failure` set. A verdict other than
 * TSM_JSON_SHORT never depends on where the window ends. Values are views of the window; nothing is allocated. */
#ifndef TSM_READ_JSON_PARSE_H
#define TSM_READ_JSON_PARSE_H

#include "base/buf.h"
#include "read/json/scan.h"

/* Of the text that a reader holds whole: an event, a record or a key. */
enum { TSM_JSON_LONGEST = 128 << 20 };

typedef enum {
    TSM_JSON_SOUND,
    TSM_JSON_SHORT, /* The window ended first. */
    TSM_JSON_BAD,
    TSM_JSON_TOO_DEEP,
    TSM_JSON_TOO_LONG,
    TSM_JSON_COMMA_IN_NUMBER, /* 1,234 has decimals in one locale and thousands in another, so it is not guessed at. */
} tsm_json_failure;

/* The faults that are read past. */
typedef enum {
    TSM_JSON_BARE_WORD,
    TSM_JSON_NO_VALUE,
    TSM_JSON_CONTROL_BYTE,
    TSM_JSON_BAD_ESCAPE,
    TSM_JSON_INNER_QUOTE,
    TSM_JSON_TRAILING_COMMA,
    TSM_JSON_REPAIR_COUNT
} tsm_json_repair;

typedef struct {
    const char *end; /* TSM_JSON_PADDING zero bytes follow it. */
    tsm_json_scanner scan;
    bool final; /* The file ends where the window does. */
    /* A quote ends a string value only if what follows it fits. That guess could misread valid JSON, so it is for a
     * second try at text that was found bad. */
    bool stray_quotes;
    tsm_json_failure failure;
    const char *failed_at;
    unsigned repairs; /* A bit for each tsm_json_repair met so far. */
} tsm_json;

typedef enum {
    TSM_JSON_MISSING, /* null, or no value at all. */
    TSM_JSON_WORD,    /* Such as nan, or a number that JSON does not allow. */
    TSM_JSON_BOOL,
    TSM_JSON_NUMBER,
    TSM_JSON_STRING,
    TSM_JSON_ESCAPED_STRING,
    TSM_JSON_ARRAY,
    TSM_JSON_OBJECT,
} tsm_json_type;

typedef struct {
    tsm_str text; /* As written, but a string without its quotes, and a missing value empty. */
    tsm_json_type type;
} tsm_json_value;

/* Zeroes the padding after `window`; false when out of memory. */
bool tsm_json_pad(tsm_buf *window);

static inline const char *tsm_json_fail_as(tsm_json *json, tsm_json_failure failure, const char *at)
{
    json->failure = failure;
    json->failed_at = at;
    return NULL;
}

static inline const char *tsm_json_fail(tsm_json *json, const char *at)
{
    return at < json->end ? tsm_json_fail_as(json, TSM_JSON_BAD, at)
                          : tsm_json_fail_as(json, TSM_JSON_SHORT, json->end);
}

/* True if the comma at `at` stands between two digits. */
static inline bool tsm_json_splits_number(const char *at)
{
    return at[1] >= '0' && at[1] <= '9' && at[-1] >= '0' && at[-1] <= '9';
}

TSM_INLINE const char *tsm_json_skip_blanks(const char *at)
{
    while ((uint8_t)*at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    return at;
}

/* From the end of an item to the next item, or to `closer`. */
TSM_INLINE const char *tsm_json_pass_comma(tsm_json *json, const char *at, char closer)
{
    if (TSM_LIKELY(at[0] == ',' && at[1] == '"'))
        return at + 1;
    if (TSM_LIKELY(memcmp(at, ", ", 2) == 0 && at[2] == '"'))
        return at + 2;
    at = tsm_json_skip_blanks(at);
    if (*at != ',')
        return *at == closer ? at : tsm_json_fail(json, at);
    if (closer == '}' && TSM_UNLIKELY(tsm_json_splits_number(at)))
        return tsm_json_fail_as(json, TSM_JSON_COMMA_IN_NUMBER, at);
    at = tsm_json_skip_blanks(at + 1);
    if (TSM_UNLIKELY(*at == closer))
        json->repairs |= 1u << TSM_JSON_TRAILING_COMMA;
    return at;
}

/* From the end of a key to its value. */
TSM_INLINE const char *tsm_json_pass_colon(tsm_json *json, const char *at)
{
    if (memcmp(at, ": ", 2) == 0 && (uint8_t)at[2] > ' ')
        return at + 2;
    if (TSM_UNLIKELY(*at != ':') && *(at = tsm_json_skip_blanks(at)) != ':')
        return tsm_json_fail(json, at);
    return tsm_json_skip_blanks(at + 1);
}

/* Reads a key and its colon, and gives the place of the value. */
const char *tsm_json_read_key(tsm_json *json, const char *at, tsm_json_value *key);
/* Reads any item of the array or object that `closer` ends. */
const char *tsm_json_read_item(tsm_json *json, const char *at, char closer, tsm_json_value *value);

/* Reads the value of an object's member, with the usual kinds inline. */
TSM_INLINE const char *tsm_json_read_value(tsm_json *json, const char *at, tsm_json_value *value)
{
    if (*at == '"') {
        const char *stop = tsm_json_string_stop(at + 1);
        if (TSM_LIKELY(*stop == '"' && !json->stray_quotes)) {
            *value = (tsm_json_value){{at + 1, (size_t)(stop - at - 1)}, TSM_JSON_STRING};
            return stop + 1;
        }
    } else {
        unsigned digits = tsm_leading_digits(tsm_load_word(at));
        if (digits == 8)
            digits += tsm_leading_digits(tsm_load_word(at + 8));
        if (TSM_LIKELY(at[digits] == ',' && (digits == 1 || (digits > 1 && *at != '0')))) {
            *value = (tsm_json_value){{at, digits}, TSM_JSON_NUMBER};
            return at + digits;
        }
    }
    tsm_json_value other; /* Apart, so that the caller's value can live in registers. */
    other.type = TSM_JSON_MISSING;
    other.text = TSM_STR("");
    at = tsm_json_read_item(json, at, '}', &other);
    *value = other;
    return at;
}

/* Walks the items of an array or an object. */
typedef struct {
    const char *at; /* Once the walk is over: just after the container, or NULL if it failed. */
    char closer;
    unsigned depth;
} tsm_json_walk;

static inline tsm_json_walk tsm_json_enter(const char *opener)
{
    return (tsm_json_walk){tsm_json_skip_blanks(opener + 1), *opener == '[' ? ']' : '}', 0};
}

/* False when the walk is over. An array's items have empty keys. */
bool tsm_json_next(tsm_json *json, tsm_json_walk *walk, tsm_json_value *key, tsm_json_value *value);
/* Finds the members named `keys` in `object`, and reads no further than the last of them. A value that is not
 * found is missing, as all are if `object` is of another type. */
void tsm_json_pick(tsm_json *json, tsm_json_value object, const tsm_str *keys, size_t count, tsm_json_value *values);
/* The same for one member, and several times faster where that is a number after other plain values. The key
 * must be a word of under 64 letters. */
tsm_json_value tsm_json_find(tsm_json *json, tsm_json_value object, tsm_str key);

#endif
