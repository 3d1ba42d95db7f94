#include "read/json/parse.h"

/* Bounds on the guess at where a string ends, so that a damaged one costs little. */
enum { MOST_STRAY_QUOTES = 100, LONGEST_KEY = 256 };

bool tsm_json_pad(tsm_buf *window)
{
    char *room = tsm_buf_room(window, TSM_JSON_PADDING);
    if (room)
        memset(room, 0, TSM_JSON_PADDING);
    return !window->failed;
}

static void repair(tsm_json *json, tsm_json_repair fault)
{
    json->repairs |= 1u << fault;
}

/* The byte at `at`, for a decision that looks ahead; notes it if the window cannot tell. */
static char peek(tsm_json *json, const char *at)
{
    if (at >= json->end && !json->final)
        tsm_json_fail(json, at);
    return *at;
}

static bool is_key(tsm_json *json, const char *at)
{
    if (peek(json, at) != '"')
        return false;
    const char *stop = tsm_json_string_stop(at + 1);
    return stop - at <= LONGEST_KEY && peek(json, stop) == '"' && peek(json, tsm_json_skip_blanks(stop + 1)) == ':';
}

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

/* True if the text at `at` could follow an item of a container. */
static bool follows_item(tsm_json *json, const char *at, char closer)
{
    at = tsm_json_skip_blanks(at);
    if (peek(json, at) == ',') {
        at = tsm_json_skip_blanks(at + 1);
        if (peek(json, at) != closer)
            return closer == '}' ? is_key(json, at) : is_one_of(*at, "\"[{-0123456789");
    }
    if (*at != closer)
        return false;
    at = tsm_json_skip_blanks(at + 1);
    return is_one_of(peek(json, at), ",}]{") || at >= json->end;
}

/* True if the quote at `quote` opens the first key of an object that begins a line or follows another object. A
 * string that gets this far was cut short, and must not swallow the next record. */
static bool opens_record(tsm_json *json, const char *start, const char *quote)
{
    const char *at = quote;
    while (at > start && (uint8_t)at[-1] <= ' ')
        at--;
    if (at == start || *--at != '{')
        return false;
    while (at > start && is_one_of(at[-1], " \t,"))
        at--;
    return at > start && is_one_of(at[-1], "\n}") && is_key(json, quote);
}

/* True if the backslash at `at` is the last byte of a Windows path, and no escape for the quote after it. */
static bool ends_path(tsm_json *json, const char *at, char closer, bool seen_bad_escape)
{
    return at[1] == '"' && (seen_bad_escape || (closer == '}' && peek(json, at + 2) == ',')) &&
           follows_item(json, at + 2, closer);
}

/* `closer` is 0 for a string that ends at its first quote, whatever follows. */
static const char *read_string(tsm_json *json, const char *quote, char closer, tsm_json_value *value)
{
    const char *start = quote + 1;
    unsigned strays = 0;
    bool bad_escape = false;
    value->type = TSM_JSON_STRING;
    for (const char *at = start; !json->failure; at++) {
        at = tsm_json_string_stop(at);
        if (at >= json->end)
            return tsm_json_fail(json, at);
        if (*at == '\\') {
            value->type = TSM_JSON_ESCAPED_STRING;
            if (tsm_json_escape_size(at) > 0 && !(closer && ends_path(json, at, closer, bad_escape))) {
                at++;
            } else {
                bad_escape = true;
                repair(json, TSM_JSON_BAD_ESCAPE);
            }
        } else if (*at != '"') {
            repair(json, TSM_JSON_CONTROL_BYTE);
        } else if (!closer || follows_item(json, at + 1, closer)) {
            value->text = (tsm_str){start, (size_t)(at - start)};
            return json->failure ? NULL : at + 1;
        } else if (!json->failure && (++strays > MOST_STRAY_QUOTES || opens_record(json, start, at))) {
            return tsm_json_fail(json, at);
        } else {
            repair(json, TSM_JSON_INNER_QUOTE);
        }
    }
    return NULL;
}

static const char *skip_digits(const char *at)
{
    while (*at >= '0' && *at <= '9')
        at++;
    return at;
}

/* The end of the longest valid number at `start`. */
static const char *skip_number(const char *start)
{
    const char *digits = start + (*start == '-'), *at = *digits == '0' ? digits + 1 : skip_digits(digits);
    if (at == digits)
        return start;
    if (*at == '.' && skip_digits(at + 1) > at + 1)
        at = skip_digits(at + 1);
    if ((*at | 0x20) != 'e')
        return at;
    digits = at + 1 + (at[1] == '-' || at[1] == '+');
    return skip_digits(digits) > digits ? skip_digits(digits) : at;
}

/* The signs take in the Windows spellings "-nan(ind)" and "1.#INF". */
static bool is_word_byte(char c)
{
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '+' || c == '-' || c == '.' ||
           c == '#' || c == '(' || c == ')';
}

static const char *read_word(tsm_json *json, const char *start, tsm_json_value *value)
{
    const char *number_end = skip_number(start), *at = number_end;
    while (is_word_byte(*at))
        at++;
    if (at == start || at >= json->end)
        return tsm_json_fail(json, at);
    *value = (tsm_json_value){{start, (size_t)(at - start)}, TSM_JSON_WORD};
    if (at == number_end)
        value->type = TSM_JSON_NUMBER;
    else if (tsm_str_is(value->text, "true") || tsm_str_is(value->text, "false"))
        value->type = TSM_JSON_BOOL;
    else if (tsm_str_is(value->text, "null"))
        *value = (tsm_json_value){{start, 0}, TSM_JSON_MISSING};
    else
        repair(json, TSM_JSON_BARE_WORD);
    return at;
}

/* Just after the container that opens at `start`. The scanner is asked only about the outermost, so that text which
 * it turns down is not scanned again at every level. */
static const char *skip_container(tsm_json *json, const char *start, unsigned depth)
{
    const char *stop;
    if (depth == 0) {
        if (TSM_LIKELY(json->scan(start, json->end, &stop)))
            return stop;
        if (stop > json->end && !json->final)
            return tsm_json_fail(json, json->end);
    }
    if (depth == TSM_JSON_DEEPEST)
        return tsm_json_fail_as(json, TSM_JSON_TOO_DEEP, start);
    tsm_json_walk walk = tsm_json_enter(start);
    walk.depth = depth + 1;
    for (tsm_json_value key, value; tsm_json_next(json, &walk, &key, &value);)
        continue;
    return walk.at;
}

static const char *read_item(tsm_json *json, const char *at, char closer, unsigned depth, tsm_json_value *value)
{
    if (*at == '{' || *at == '[') {
        const char *stop = skip_container(json, at, depth);
        if (stop)
            *value = (tsm_json_value){{at, (size_t)(stop - at)}, *at == '{' ? TSM_JSON_OBJECT : TSM_JSON_ARRAY};
        return stop;
    }
    if (*at == '"')
        return read_string(json, at, json->stray_quotes ? closer : '\0', value);
    if (*at != ',' && *at != closer)
        return read_word(json, at, value);
    repair(json, TSM_JSON_NO_VALUE);
    *value = (tsm_json_value){{at, 0}, TSM_JSON_MISSING};
    return at;
}

const char *tsm_json_read_item(tsm_json *json, const char *at, char closer, tsm_json_value *value)
{
    return read_item(json, at, closer, 0, value);
}

const char *tsm_json_read_key(tsm_json *json, const char *at, tsm_json_value *key)
{
    if (*at != '"')
        return tsm_json_fail(json, at);
    const char *stop = tsm_json_string_stop(at + 1);
    *key = (tsm_json_value){{at + 1, (size_t)(stop - at - 1)}, TSM_JSON_STRING};
    at = TSM_LIKELY(*stop == '"') ? stop + 1 : read_string(json, at, '\0', key);
    return at ? tsm_json_pass_colon(json, at) : NULL;
}

bool tsm_json_next(tsm_json *json, tsm_json_walk *walk, tsm_json_value *key, tsm_json_value *value)
{
    const char *at = walk->at;
    if (*at == walk->closer) {
        walk->at++;
        return false;
    }
    *key = (tsm_json_value){{at, 0}, TSM_JSON_MISSING};
    if (walk->closer == '}')
        at = tsm_json_read_key(json, at, key);
    if (at)
        at = read_item(json, at, walk->closer, walk->depth, value);
    walk->at = at ? tsm_json_pass_comma(json, at, walk->closer) : NULL;
    return walk->at != NULL;
}

void tsm_json_pick(tsm_json *json, tsm_json_value object, const tsm_str *keys, size_t count, tsm_json_value *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (tsm_json_value){TSM_STR(""), TSM_JSON_MISSING};
    if (object.type != TSM_JSON_OBJECT)
        return;
    tsm_json_walk walk = tsm_json_enter(object.text.data);
    tsm_json_value key, value;
    for (size_t found = 0; found < count && tsm_json_next(json, &walk, &key, &value);) {
        for (size_t i = 0; i < count; i++) {
            if (tsm_str_equal(key.text, keys[i]) && values[i].type == TSM_JSON_MISSING) {
                values[i] = value;
                found += value.type != TSM_JSON_MISSING;
            }
        }
    }
}

/* Text that was read without a guess has no bare quote in a string. So before any inner object, a quoted word that
 * follows a blank, a comma or the opening brace, and precedes a colon, is one of the object's own keys. */
static const char *find_plain_key(tsm_str object, tsm_str key)
{
    const char *end = object.data + object.size;
    for (const char *at = object.data + 1; (at = tsm_json_word_stop(at, end, key.size)) < end && *at != '{'; at++) {
        bool begins_key = at[-1] == ',' || at[-1] == '{' || (uint8_t)at[-1] <= ' ';
        if (begins_key && at[key.size + 2] == ':' && memcmp(at + 1, key.data, key.size) == 0)
            return tsm_json_skip_blanks(at + key.size + 3);
    }
    return NULL;
}

tsm_json_value tsm_json_find(tsm_json *json, tsm_json_value object, tsm_str key)
{
    tsm_json_value value;
    const char *at = object.type == TSM_JSON_OBJECT && !json->stray_quotes ? find_plain_key(object.text, key) : NULL;
    if (at && *at >= '1' && *at <= '9') {
        const char *end = at;
        for (unsigned digits = 8; digits == 8; end += digits)
            digits = tsm_leading_digits(tsm_load_word(end));
        if (*end == ',' ? !tsm_json_splits_number(end) : *end == '}' || (uint8_t)*end <= ' ')
            return (tsm_json_value){{at, (size_t)(end - at)}, TSM_JSON_NUMBER};
    }
    tsm_json_pick(json, object, &key, 1, &value);
    return value;
}
