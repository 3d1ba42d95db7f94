#include "read/chrome/event.h"

#include "base/number.h"
#include "model/events.h"
#include "read/json/text.h"

enum { MOST_STRINGS = 8192, MOST_STRING_BYTES = 512 * 1024 };

typedef enum { KEY_OTHER, KEY_PH, KEY_NAME, KEY_CAT, KEY_PID, KEY_TID, KEY_TS, KEY_DUR, KEY_ARGS, KEY_ID } event_key;

TSM_INLINE uint64_t first_bytes(uint64_t word, size_t count)
{
    return word & (((uint64_t)1 << 8 * count) - 1);
}

TSM_INLINE bool take_bytes(const char **at, uint64_t word, uint64_t expected, size_t size)
{
    if (first_bytes(word, size) != expected)
        return false;
    *at += size;
    return true;
}

/* Passes the key and its quotes if `word` begins with them. The zeros let the compiler make a constant of it. */
#define TAKE_KEY(at, word, key) take_bytes(at, word, tsm_load_word("\"" key "\"\0\0\0\0"), sizeof(key) + 1)

TSM_INLINE event_key take_usual_key(const char **at)
{
    uint64_t word = tsm_load_word(*at);
    return TAKE_KEY(at, word, "ph")     ? KEY_PH
           : TAKE_KEY(at, word, "cat")  ? KEY_CAT
           : TAKE_KEY(at, word, "name") ? KEY_NAME
           : TAKE_KEY(at, word, "pid")  ? KEY_PID
           : TAKE_KEY(at, word, "tid")  ? KEY_TID
           : TAKE_KEY(at, word, "ts")   ? KEY_TS
           : TAKE_KEY(at, word, "dur")  ? KEY_DUR
           : TAKE_KEY(at, word, "args") ? KEY_ARGS
           : TAKE_KEY(at, word, "id")   ? KEY_ID
                                        : KEY_OTHER;
}

bool tsm_chrome_is_event_key(const char *at)
{
    return take_usual_key(&at) != KEY_OTHER;
}

/* Ids, categories and many names are short, and two words identify them without a call to hash or compare. */
TSM_INLINE uint32_t intern(tsm_chrome_batch *batch, tsm_json_value value)
{
    size_t size = value.text.size;
    if (size == 0)
        return 0;
    if (size >= 16 || TSM_UNLIKELY(value.type == TSM_JSON_ESCAPED_STRING))
        return tsm_string_pool_intern(&batch->strings, tsm_json_text(value, &batch->scratch));
    uint64_t low = tsm_load_word(value.text.data), high = (uint64_t)size << 56;
    if (size < 8)
        low = first_bytes(low, size);
    else
        high |= first_bytes(tsm_load_word(value.text.data + 8), size - 8);
    uint64_t hash = (low + high * 31) * 0x9E3779B97F4A7C15u >> 55;
    tsm_chrome_short_text *recent = &batch->recent[hash % TSM_COUNT(batch->recent)];
    if (TSM_UNLIKELY(recent->words[0] != low || recent->words[1] != high))
        *recent = (tsm_chrome_short_text){{low, high}, tsm_string_pool_intern(&batch->strings, value.text)};
    return recent->id;
}

TSM_INLINE const char *read_text(tsm_json *json, const char *at, tsm_chrome_batch *batch, uint32_t *id)
{
    tsm_json_value value;
    if ((at = tsm_json_read_value(json, at, &value)))
        *id = intern(batch, value);
    return at;
}

TSM_INLINE bool repeats(const tsm_chrome_last_value *last, const char *at)
{
    return last->size > 0 && (((tsm_load_word(at) ^ last->words[0]) & last->masks[0]) |
                              ((tsm_load_word(at + 8) ^ last->words[1]) & last->masks[1]) |
                              ((tsm_load_word(at + 16) ^ last->words[2]) & last->masks[2])) == 0;
}

/* For a key whose value is usually that of the event before. Knowing its size spares the search for its end, on
 * which all the rest of the event would wait. */
TSM_INLINE const char *read_steady_text(tsm_json *json, const char *at, tsm_chrome_batch *batch,
                                        tsm_chrome_last_value *last, uint32_t *id)
{
    static const uint64_t ones_then_zeros[6] = {UINT64_MAX, UINT64_MAX, UINT64_MAX};
    if (TSM_LIKELY(repeats(last, at) && !json->stray_quotes)) {
        *id = last->id;
        return at + last->size;
    }
    const char *end = read_text(json, at, batch, id);
    if (end && *end == ',' && (size_t)(end - at) < sizeof last->words && !json->repairs && !json->stray_quotes) {
        last->size = (uint32_t)(end - at);
        last->id = *id;
        memcpy(last->words, at, sizeof last->words);
        memcpy(last->masks, (const char *)ones_then_zeros + sizeof last->masks - last->size - 1, sizeof last->masks);
    }
    return end;
}

/* Reads up to 16 digits and up to 8 decimals of microseconds, and gives their end; NULL if they are not there. */
TSM_INLINE const char *read_plain_time(const char *at, int64_t *ns)
{
    static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    uint64_t word = tsm_load_word(at);
    unsigned count = tsm_leading_digits(word);
    if (count == 0)
        return NULL;
    uint64_t value = tsm_digits_value(word, count);
    at += count;
    if (count == 8 && (count = tsm_leading_digits(word = tsm_load_word(at))) > 0) {
        value = value * powers[count] + tsm_digits_value(word, count);
        at += count;
    }
    value *= 1000;
    if (*at == '.' && (count = tsm_leading_digits(word = tsm_load_word(at + 1))) > 0) {
        value += tsm_digits_value(first_bytes(word, TSM_MIN(count, 3)), 3) + (count > 3 && at[4] >= '5');
        at += 1 + count;
    }
    *ns = (int64_t)value;
    return value < TSM_TIME_LIMIT ? at : NULL;
}

static const char *read_unusual_time(tsm_json *json, const char *at, int64_t *ns)
{
    tsm_json_value value;
    if (!(at = tsm_json_read_value(json, at, &value)))
        return NULL;
    tsm_str text = tsm_str_trim(value.text);
    if (text.size > 0 && read_plain_time(text.data, ns) == text.data + text.size)
        return at;
    if (!tsm_parse_scaled(text, 3, ns))
        *ns = value.type == TSM_JSON_WORD || text.size == 0 ? TSM_CHROME_NO_TIME : TSM_CHROME_BAD_TIME;
    else if (*ns <= -TSM_TIME_LIMIT || *ns >= TSM_TIME_LIMIT)
        *ns = TSM_CHROME_BAD_TIME;
    return at;
}

TSM_INLINE const char *read_time(tsm_json *json, const char *at, int64_t *ns)
{
    const char *end = read_plain_time(at, ns);
    return TSM_LIKELY(end && (*end == ',' || *end == '}' || *end == '\n')) ? end : read_unusual_time(json, at, ns);
}

static void set_id(tsm_chrome_event *event, tsm_str id)
{
    if (!(event->flags & TSM_CHROME_BOUND))
        event->id = id;
}

static void take_id2(tsm_json json, tsm_json_value object, tsm_chrome_event *event)
{
    const tsm_str keys[] = {TSM_STR("local"), TSM_STR("global")};
    tsm_json_value ids[TSM_COUNT(keys)];
    json.final = true; /* The object is known to be whole. */
    tsm_json_pick(&json, object, keys, TSM_COUNT(keys), ids);
    bool local = ids[0].type != TSM_JSON_MISSING;
    event->flags |= local ? TSM_CHROME_LOCAL_ID : 0;
    set_id(event, ids[!local].text);
}

static const char *read_rare_member(tsm_json *json, const char *at, tsm_chrome_batch *batch, tsm_chrome_event *event)
{
    tsm_json_value key, value;
    if (!(at = tsm_json_read_key(json, at, &key)))
        return NULL;
    if (tsm_str_is(key.text, "traceEvents")) /* A whole trace, which must not be held in memory as one event. */
        return tsm_json_fail(json, key.text.data);
    if (!(at = tsm_json_read_value(json, at, &value)))
        return NULL;
    if (tsm_str_is(key.text, "s") && value.text.size == 1) {
        event->reach = value.text.data[0];
    } else if (tsm_str_is(key.text, "id2")) {
        take_id2(*json, value, event);
    } else if (tsm_str_is(key.text, "scope")) {
        event->scope = intern(batch, value);
    } else if (tsm_str_is(key.text, "bind_id")) {
        event->id = value.text;
        event->flags |= TSM_CHROME_BOUND;
    } else if (tsm_str_is(key.text, "flow_in") && tsm_str_is(value.text, "true")) {
        event->flags |= TSM_CHROME_FLOW_IN;
    } else if (tsm_str_is(key.text, "flow_out") && tsm_str_is(value.text, "true")) {
        event->flags |= TSM_CHROME_FLOW_OUT;
    }
    return at;
}

TSM_INLINE const char *read_phase(tsm_json *json, const char *at, tsm_chrome_event *event)
{
    if (TSM_LIKELY(at[0] == '"' && at[1] >= 'A' && at[1] != '\\' && at[2] == '"')) {
        event->phase = at[1];
        return at + 3;
    }
    tsm_json_value value;
    if ((at = tsm_json_read_value(json, at, &value)) && value.type == TSM_JSON_STRING && value.text.size == 1)
        event->phase = value.text.data[0];
    return at;
}

TSM_INLINE const char *read_args(tsm_json *json, const char *at, tsm_chrome_event *event)
{
    tsm_json_value value;
    const char *end = memcmp(at, "{}", 2) == 0 ? at + 2 : tsm_json_read_item(json, at, '}', &value);
    if (end && *at == '{')
        event->args = (tsm_str){at, (size_t)(end - at)};
    return end;
}

/* `at` is after the key, unless that is KEY_OTHER. */
TSM_INLINE const char *read_member(tsm_json *json, const char *at, event_key key, tsm_chrome_batch *batch,
                                   tsm_chrome_event *event)
{
    if (key == KEY_OTHER)
        return read_rare_member(json, at, batch, event);
    if (!(at = tsm_json_pass_colon(json, at)))
        return NULL;
    tsm_json_value value;
    switch (key) {
    case KEY_PH:
        return read_phase(json, at, event);
    case KEY_NAME:
        return read_text(json, at, batch, &event->name);
    case KEY_CAT:
        return read_steady_text(json, at, batch, &batch->last_category, &event->category);
    case KEY_PID:
        return read_steady_text(json, at, batch, &batch->last_pid, &event->pid);
    case KEY_TID:
        return read_steady_text(json, at, batch, &batch->last_tid, &event->tid);
    case KEY_TS:
        return read_time(json, at, &event->ts);
    case KEY_DUR:
        return read_time(json, at, &event->dur);
    case KEY_ID:
        if ((at = tsm_json_read_value(json, at, &value)))
            set_id(event, value.text);
        return at;
    default:
        return read_args(json, at, event);
    }
}

static const char *read_object(tsm_json *json, const char *at, tsm_chrome_batch *batch, tsm_chrome_event *event)
{
    json->failure = TSM_JSON_SOUND;
    json->repairs = 0;
    at = tsm_json_skip_blanks(at + 1);
    event->ts = event->dur = TSM_CHROME_NO_TIME;
    event->args = TSM_STR("");
    event->id = TSM_STR("");
    event->name = event->category = event->pid = event->tid = event->scope = 0;
    event->phase = event->reach = '\0';
    event->flags = *at == '}' ? TSM_CHROME_EMPTY : 0;
    for (unsigned seen = 0; *at != '}';) {
        event_key key = take_usual_key(&at);
        /* A key that comes twice shows that a guess at the end of a string ran on into the next event. */
        if (TSM_UNLIKELY(seen & 1u << key & ~(1u << KEY_OTHER)) && json->stray_quotes)
            return tsm_json_fail(json, at - 1);
        seen |= 1u << key;
        if (!(at = read_member(json, at, key, batch, event)) || !(at = tsm_json_pass_comma(json, at, '}')))
            return NULL;
    }
    event->repairs = (uint8_t)json->repairs;
    return at + 1;
}

static bool quotes_may_be_to_blame(const tsm_json *json)
{
    return json->failure == TSM_JSON_BAD || (json->failure == TSM_JSON_SHORT && json->final);
}

/* A stray quote can also make an event seem to end early, so what follows it is part of the evidence. */
static const char *read_event(tsm_json *json, const char *at, tsm_chrome_batch *batch, tsm_chrome_event *event)
{
    const char *end = read_object(json, at, batch, event);
    if (TSM_LIKELY(end && *end == ','))
        return end;
    if (end == json->end && !json->final)
        return tsm_json_fail(json, end);
    if (end ? (uint8_t)*end <= ' ' || *end == ']' || *end == '{' : !quotes_may_be_to_blame(json))
        return end;
    bool whole = end != NULL;
    json->stray_quotes = true;
    end = read_object(json, at, batch, event);
    json->stray_quotes = false;
    if (end)
        event->flags |= TSM_CHROME_STRAY_QUOTES;
    else if (whole && (json->failure != TSM_JSON_SHORT || json->final))
        return read_object(json, at, batch, event);
    return end;
}

const char *tsm_chrome_parse_events(tsm_chrome_window *window, const char *at, const char *limit,
                                    tsm_chrome_batch *batch)
{
    window->json.failure = TSM_JSON_SOUND;
    for (const char *start; *(start = tsm_chrome_skip_separators(at)) == '{' && start < limit;) {
        if (!tsm_vec_reserve(&batch->events, batch->events.count + 1)) {
            batch->failed = true;
            break;
        }
        tsm_chrome_event *event = &batch->events.items[batch->events.count];
        const char *end = read_event(&window->json, start, batch, event);
        if (!end)
            break;
        event->offset = tsm_chrome_offset(window, start);
        batch->events.count++;
        at = end;
    }
    return at;
}

bool tsm_chrome_is_event(tsm_chrome_window *window, const char *at, tsm_chrome_batch *batch)
{
    tsm_chrome_event event;
    return read_event(&window->json, at, batch, &event) && event.phase != '\0';
}

void tsm_chrome_batch_reset(tsm_chrome_batch *batch)
{
    batch->events.count = 0;
    size_t entries = tsm_string_pool_count(&batch->strings) + batch->sites.count + batch->lanes.count;
    if (entries <= MOST_STRINGS && batch->strings.bytes <= MOST_STRING_BYTES)
        return;
    tsm_string_pool_clear(&batch->strings);
    tsm_map_clear(&batch->sites);
    tsm_map_clear(&batch->lanes);
    batch->last_category.size = batch->last_pid.size = batch->last_tid.size = 0;
    memset(batch->recent, 0, sizeof batch->recent);
}

bool tsm_chrome_batch_failed(const tsm_chrome_batch *batch)
{
    return batch->failed || batch->strings.failed || batch->scratch.failed;
}

void tsm_chrome_batch_free(tsm_chrome_batch *batch)
{
    tsm_vec_free(&batch->events);
    tsm_string_pool_free(&batch->strings);
    tsm_map_free(&batch->sites);
    tsm_map_free(&batch->lanes);
    tsm_buf_free(&batch->scratch);
}
