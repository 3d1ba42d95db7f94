#include "read/chrome/event.h"

#include "base/number.h"
#include "model/events.h"
#include "read/chrome/launches.h"
#include "read/json/text.h"

enum { MOST_STRINGS = 8192, MOST_STRING_BYTES = 512 * 1024 };

/* After the keys of phrases.h come those of the labels, and a mark for any key that events do not usually have. */
enum { KEY_LABELS = TSM_KEY_COUNT, KEY_RARE = KEY_LABELS + TSM_LABEL_COUNT };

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

TSM_INLINE unsigned take_usual_key(const char **at)
{
    uint64_t word = tsm_load_word(*at);
    return TAKE_KEY(at, word, "ph")     ? KEY_LABELS + TSM_LABEL_PHASE
           : TAKE_KEY(at, word, "cat")  ? KEY_LABELS + TSM_LABEL_CATEGORY
           : TAKE_KEY(at, word, "pid")  ? KEY_LABELS + TSM_LABEL_PID
           : TAKE_KEY(at, word, "tid")  ? KEY_LABELS + TSM_LABEL_TID
           : TAKE_KEY(at, word, "name") ? TSM_KEY_NAME
           : TAKE_KEY(at, word, "ts")   ? TSM_KEY_TS
           : TAKE_KEY(at, word, "dur")  ? TSM_KEY_DUR
           : TAKE_KEY(at, word, "args") ? TSM_KEY_ARGS
           : TAKE_KEY(at, word, "id")   ? TSM_KEY_ID
                                        : KEY_RARE;
}

bool tsm_chrome_is_event_key(const char *at)
{
    return take_usual_key(&at) != KEY_RARE;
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
    if (*at == '.' && (count = tsm_leading_digits(word = tsm_load_word(at + 1))) == 3) {
        value += (word & 0xF) * 100 + (word >> 8 & 0xF) * 10 + (word >> 16 & 0xF);
        at += 4;
    } else if (*at == '.' && count > 0) {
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
    if (value.type == TSM_JSON_STRING && text.size > 2) {
        const char *comma = memchr(text.data + 1, ',', text.size - 1);
        if (comma && tsm_json_splits_number(comma))
            return tsm_json_fail_as(json, TSM_JSON_COMMA_IN_NUMBER, comma);
    }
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

static const char *read_rare_value(tsm_json *json, const char *at, tsm_chrome_key key, tsm_chrome_batch *batch,
                                   tsm_chrome_event *event)
{
    tsm_json_value value;
    if (!(at = tsm_json_read_value(json, at, &value)))
        return NULL;
    if (key == TSM_KEY_ID) {
        set_id(event, value.text);
    } else if (key == TSM_KEY_REACH && value.text.size == 1) {
        event->reach = value.text.data[0];
    } else if (key == TSM_KEY_ID2) {
        take_id2(*json, value, event);
    } else if (key == TSM_KEY_SCOPE) {
        event->scope = intern(batch, value);
    } else if (key == TSM_KEY_BIND_ID) {
        event->id = value.text;
        event->flags |= TSM_CHROME_BOUND;
    } else if (key >= TSM_KEY_FLOW_IN && tsm_str_is(value.text, "true")) {
        event->flags |= key == TSM_KEY_FLOW_IN ? TSM_CHROME_FLOW_IN : TSM_CHROME_FLOW_OUT;
    }
    return at;
}

TSM_INLINE const char *read_args(tsm_json *json, const char *at, tsm_chrome_event *event)
{
    tsm_json_value value;
    const char *end = at + 2;
    if (memcmp(at, "{}", 2) != 0 && TSM_UNLIKELY(*at != '{' || !json->scan(at, json->end, &end)))
        end = tsm_json_read_item(json, at, '}', &value);
    if (end && *at == '{')
        event->args = (tsm_str){at, (size_t)(end - at)};
    return end;
}

TSM_INLINE const char *read_value(tsm_json *json, const char *at, tsm_chrome_key key, tsm_chrome_batch *batch,
                                  tsm_chrome_event *event)
{
    if (key == TSM_KEY_NAME)
        return read_text(json, at, batch, &event->name);
    if (key == TSM_KEY_TS)
        return read_time(json, at, &event->ts);
    if (key == TSM_KEY_DUR)
        return read_time(json, at, &event->dur);
    return key == TSM_KEY_ARGS ? read_args(json, at, event) : read_rare_value(json, at, key, batch, event);
}

static const char *read_rare_key(tsm_json *json, const char *at, unsigned *key)
{
    const tsm_str keys[] = {[TSM_KEY_REACH] = TSM_STR("s"),         [TSM_KEY_ID2] = TSM_STR("id2"),
                            [TSM_KEY_SCOPE] = TSM_STR("scope"),     [TSM_KEY_BIND_ID] = TSM_STR("bind_id"),
                            [TSM_KEY_FLOW_IN] = TSM_STR("flow_in"), [TSM_KEY_FLOW_OUT] = TSM_STR("flow_out")};
    tsm_json_value written;
    if (!(at = tsm_json_read_key(json, at, &written)))
        return NULL;
    if (tsm_str_is(written.text, "traceEvents")) /* A whole trace, which must not be held in memory as one event. */
        return tsm_json_fail(json, written.text.data);
    for (*key = TSM_KEY_COUNT - 1; *key > TSM_KEY_UNUSED && !tsm_str_equal(written.text, keys[*key]);)
        --*key;
    return at;
}

/* Gives the place of the value. `seen` has a bit for each usual key of this event so far. */
TSM_INLINE const char *read_key(tsm_json *json, const char *at, unsigned *seen, unsigned *key)
{
    if ((*key = take_usual_key(&at)) == KEY_RARE)
        return read_rare_key(json, at, key);
    /* A key that comes twice shows that a guess at the end of a string ran on into the next event. */
    if (json->stray_quotes && (*seen & 1u << *key))
        return tsm_json_fail(json, at - 1);
    *seen |= 1u << *key;
    return tsm_json_pass_colon(json, at);
}

/* Reads the value of a label, or a word such as that of "bp" which means nothing here. */
TSM_INLINE const char *read_label(tsm_json *json, const char *at, unsigned key, tsm_chrome_batch *batch,
                                  tsm_chrome_phrase *phrase)
{
    tsm_json_value value;
    bool is_phase = key == KEY_LABELS + TSM_LABEL_PHASE;
    if (is_phase && at[0] == '"' && at[1] >= 'A' && at[1] != '\\' &&
        at[2] == '"') { /* This needs no guess at its end. */
        value = (tsm_json_value){{at + 1, 1}, TSM_JSON_STRING};
        at += strlen("'X'");
    } else if (!(at = tsm_json_read_value(json, at, &value))) {
        return NULL;
    }
    if (is_phase ? value.type == TSM_JSON_STRING && value.text.size == 1 : key >= KEY_LABELS) {
        phrase->labels[key - KEY_LABELS] = is_phase ? (uint8_t)value.text.data[0] : intern(batch, value);
        phrase->unset[key - KEY_LABELS] = 0;
    }
    return at;
}

/* Parses the phrase that follows the value of `before`. NULL on failure. */
static tsm_chrome_phrase *parse_phrase(tsm_json *json, const char *start, tsm_chrome_key before, unsigned *seen,
                                       tsm_chrome_batch *batch)
{
    tsm_chrome_phrase *phrase = &batch->phrases.passing;
    phrase->labels = (tsm_chrome_labels){0};
    phrase->unset = ~phrase->labels;
    unsigned key = TSM_KEY_NONE;
    const char *at = before == TSM_KEY_NONE ? tsm_json_skip_blanks(start + 1) : tsm_json_pass_comma(json, start, '}');
    while (at && *at != '}' && (at = read_key(json, at, seen, &key))) {
        if (key < KEY_LABELS && (key != TSM_KEY_UNUSED || *at != '"'))
            break;
        at = read_label(json, at, key, batch, phrase);
        at = at ? tsm_json_pass_comma(json, at, '}') : NULL;
        key = TSM_KEY_NONE;
    }
    if (!at)
        return NULL;
    phrase->key = key;
    phrase->size = (size_t)(at - start) + (key == TSM_KEY_NONE);
    return json->repairs || json->stray_quotes ? phrase : tsm_chrome_keep_phrase(&batch->phrases, before, start);
}

TSM_INLINE tsm_chrome_phrase *read_phrase(tsm_json *json, const char *at, tsm_chrome_key before,
                                          tsm_chrome_phrase **guess, unsigned *seen, tsm_chrome_batch *batch)
{
    tsm_chrome_phrase *known = json->stray_quotes ? NULL : tsm_chrome_find_phrase(&batch->phrases, guess, before, at);
    return TSM_LIKELY(known) ? known : parse_phrase(json, at, before, seen, batch);
}

/* `*first` is the first phrase of the event before, and becomes that of this one. */
TSM_INLINE const char *read_object(tsm_json *json, const char *at, tsm_chrome_phrase **first, tsm_chrome_batch *batch,
                                   tsm_chrome_event *event)
{
    json->failure = TSM_JSON_SOUND;
    json->repairs = 0;
    event->ts = event->dur = TSM_CHROME_NO_TIME;
    event->args = TSM_STR("");
    event->id = TSM_STR("");
    event->name = event->scope = 0;
    event->reach = '\0';
    event->flags = 0;
    const char *start = at;
    unsigned seen = 0;
    tsm_chrome_phrase *phrase = read_phrase(json, at, TSM_KEY_NONE, &(*first)->next, &seen, batch);
    if (!phrase)
        return NULL;
    *first = phrase;
    tsm_chrome_labels labels = phrase->labels;
    at += phrase->size;
    for (size_t i = 0; phrase->key != TSM_KEY_NONE; i++, at += phrase->size) {
        if (!(at = read_value(json, tsm_json_skip_blanks(at), phrase->key, batch, event)) ||
            !(phrase = read_phrase(json, at, phrase->key, &(*first)->rest[i % TSM_PHRASE_GUESSES], &seen, batch)))
            return NULL;
        labels = (labels & phrase->unset) | phrase->labels;
    }
    event->labels = labels;
    event->repairs = (uint8_t)json->repairs;
    if (TSM_UNLIKELY(event->phase == '\0') && *tsm_json_skip_blanks(start + 1) == '}')
        event->flags |= TSM_CHROME_EMPTY;
    return at;
}

/* One copy for all the paths that are seldom taken. */
static const char *read_lone_object(tsm_json *json, const char *at, tsm_chrome_batch *batch, tsm_chrome_event *event)
{
    return read_object(json, at, &(tsm_chrome_phrase *){&batch->phrases.passing}, batch, event);
}

static bool quotes_may_be_to_blame(const tsm_json *json)
{
    return json->failure == TSM_JSON_BAD || (json->failure == TSM_JSON_SHORT && json->final);
}

/* `end` is what came of a first try at the event. A stray quote can also make an event seem to end early, so what
 * follows it is part of the evidence. */
static const char *settle_event(tsm_json *json, const char *at, const char *end, tsm_chrome_batch *batch,
                                tsm_chrome_event *event)
{
    if (end == json->end && !json->final)
        return tsm_json_fail(json, end);
    if (end ? (uint8_t)*end <= ' ' || *end == ',' || *end == ']' || *end == '{' : !quotes_may_be_to_blame(json))
        return end;
    bool whole = end != NULL;
    const char *reached = whole ? end : json->failed_at;
    json->stray_quotes = true;
    end = read_lone_object(json, at, batch, event);
    json->stray_quotes = false;
    if (end)
        event->flags |= TSM_CHROME_STRAY_QUOTES;
    else if (whole && (json->failure != TSM_JSON_SHORT || json->final))
        return read_lone_object(json, at, batch, event);
    else
        json->failed_at = TSM_MAX(json->failed_at, reached);
    return end;
}

const char *tsm_chrome_parse_events(tsm_chrome_window *window, const char *at, const char *limit,
                                    tsm_chrome_batch *batch)
{
    tsm_json *json = &window->json;
    tsm_chrome_phrase *first = &batch->phrases.passing;
    json->failure = TSM_JSON_SOUND;
    for (const char *start; *(start = tsm_chrome_skip_separators(at)) == '{' && start < limit;) {
        if (!tsm_vec_reserve(&batch->events, batch->events.count + 1)) {
            batch->failed = true;
            break;
        }
        tsm_chrome_event *event = &batch->events.items[batch->events.count];
        const char *end = read_object(json, start, &first, batch, event);
        if (TSM_UNLIKELY(!end || *end != ',') && !(end = settle_event(json, start, end, batch, event)))
            break;
        event->offset = tsm_chrome_offset(window, start);
        if (batch->correlated >> event->category % 64 & 1) {
            tsm_chrome_args args = tsm_chrome_args_of(json, event);
            event->correlation = tsm_chrome_correlation(&args);
            event->flags |= TSM_CHROME_CORRELATED;
        }
        batch->events.count++;
        at = end;
    }
    return at;
}

bool tsm_chrome_is_event(tsm_chrome_window *window, const char *at, tsm_chrome_batch *batch)
{
    tsm_json *json = &window->json;
    tsm_chrome_event event;
    const char *end = settle_event(json, at, read_lone_object(json, at, batch, &event), batch, &event);
    if (end)
        json->failed_at = end;
    return end && event.phase != '\0';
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
    batch->correlated = 0;
    memset(&batch->phrases, 0, sizeof batch->phrases);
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
