/* annotations.c: turns debug annotations into arguments. One that has children becomes JSON. */
#include "base/number.h"
#include "base/utf8.h"
#include "read/json/text.h"
#include "read/perfetto/reading.h"

#include <inttypes.h>
#include <math.h>

/* An id stands for a whole text, so the packet's own size is no bound on the length. */
enum { DEEPEST = 32, LONGEST = TSM_PF_LARGEST_PACKET };
enum { NESTED_DICTIONARY = 1, NESTED_ARRAY = 2 };

static const tsm_problem_type too_deep = {TSM_REPAIRED, "value in an annotation is over 32 levels deep, and is null",
                                          "values in annotations are over 32 levels deep, and are null"};
static const tsm_problem_type too_long = {TSM_LOST, "event has over 64 MiB of annotations; the rest were left out",
                                          "events have over 64 MiB of annotations; the rest were left out"};

/* A value as it stands in the file. */
typedef struct {
    uint64_t key; /* Of an annotation's field that holds such a value; 0 if there is none. */
    uint64_t number;
    tsm_str bytes; /* For a container, the message that its children are in. */
} value;

static tsm_str name_of(tsm_pf_reading *r, const tsm_pf_event *event, tsm_str annotation)
{
    for (tsm_wire w = tsm_wire_of(annotation); tsm_wire_next(&w);) {
        if (w.key == ANNOTATION_NAME)
            return tsm_wire_bytes(&w);
        if (w.key == ANNOTATION_NAME_ID)
            return tsm_pf_text(r, tsm_pf_look_up(r, event, INTERNED_KEYS, w.value));
    }
    return TSM_STR("");
}

static value value_of_nested(tsm_str nested)
{
    for (tsm_wire w = tsm_wire_of(nested); tsm_wire_next(&w);) {
        if (w.key == NESTED_TYPE && (w.value == NESTED_DICTIONARY || w.value == NESTED_ARRAY))
            return (value){ANNOTATION_NESTED, w.value, nested};
        if (w.key == NESTED_TEXT)
            return (value){.key = ANNOTATION_TEXT, .bytes = tsm_wire_bytes(&w)};
        if (w.key == NESTED_INTEGER || w.key == NESTED_REAL || w.key == NESTED_BOOL)
            return (value){w.key == NESTED_INTEGER ? ANNOTATION_SIGNED
                           : w.key == NESTED_REAL  ? ANNOTATION_REAL
                                                   : ANNOTATION_BOOL,
                           .number = w.value};
    }
    return (value){0};
}

static value value_of(tsm_pf_reading *r, const tsm_pf_event *event, tsm_str annotation)
{
    for (tsm_wire w = tsm_wire_of(annotation); tsm_wire_next(&w);) {
        switch (w.key) {
        case ANNOTATION_BOOL:
        case ANNOTATION_UNSIGNED:
        case ANNOTATION_SIGNED:
        case ANNOTATION_REAL:
        case ANNOTATION_POINTER:
            return (value){w.key, .number = w.value};
        case ANNOTATION_TEXT:
        case ANNOTATION_JSON:
            return (value){w.key, .bytes = tsm_wire_bytes(&w)};
        case ANNOTATION_TEXT_ID:
            return (value){ANNOTATION_TEXT,
                           .bytes = tsm_string_pool_get(&event->sequence->values,
                                                        tsm_pf_look_up(r, event, INTERNED_VALUES, w.value))};
        case ANNOTATION_ENTRY:
        case ANNOTATION_ITEM:
            return (value){w.key, .bytes = annotation};
        case ANNOTATION_NESTED:
            return value_of_nested(tsm_wire_bytes(&w));
        default:
            break;
        }
    }
    return (value){0};
}

/* Text that only claims to be JSON becomes a string. */
static void add_claimed_json(tsm_pf_reading *r, tsm_str text)
{
    r->json.size = 0;
    tsm_buf_add(&r->json, tsm_str_trim(text));
    tsm_buf_add_char(&r->json, ']');
    if (!tsm_json_pad(&r->json))
        return;
    tsm_json json = {.end = r->json.data + r->json.size, .scan = tsm_json_best_scanner(), .final = true};
    tsm_json_value parsed;
    if (tsm_json_read_item(&json, r->json.data, ']', &parsed) == json.end - 1)
        tsm_json_add_valid(&r->scratch, &json, parsed);
    else
        tsm_add_json_string(&r->scratch, text);
}

static void add_real(tsm_buf *out, double real)
{
    char *room = isfinite(real) ? tsm_buf_room(out, TSM_NUMBER_ROOM) : NULL;
    if (room)
        out->size += (size_t)(tsm_print_real(room, real) - room);
    else
        tsm_buf_add_text(out, "null");
}

static void add_json(tsm_pf_reading *r, const tsm_pf_event *event, value v, unsigned depth);

/* The older form has a dictionary's keys in a list of their own. */
static tsm_str next_nested_key(tsm_wire *keys)
{
    while (keys->at && tsm_wire_next(keys)) {
        if (keys->key == NESTED_KEY)
            return tsm_wire_bytes(keys);
    }
    return TSM_STR("");
}

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST bounds it. */
static void add_children(tsm_pf_reading *r, const tsm_pf_event *event, value v, unsigned depth)
{
    bool is_older = v.key == ANNOTATION_NESTED, is_first = true;
    bool has_keys = is_older ? v.number == NESTED_DICTIONARY : v.key == ANNOTATION_ENTRY;
    uint64_t child_key = !is_older ? v.key : has_keys ? NESTED_ENTRY : NESTED_ITEM;
    tsm_wire keys = tsm_wire_of(v.bytes);
    tsm_buf_add_char(&r->scratch, has_keys ? '{' : '[');
    for (tsm_wire w = tsm_wire_of(v.bytes); r->scratch.size <= LONGEST && tsm_wire_next(&w);) {
        if (w.key != child_key)
            continue;
        tsm_str child = tsm_wire_bytes(&w);
        tsm_buf_add_text(&r->scratch, is_first ? "" : ",");
        is_first = false;
        if (has_keys) {
            tsm_add_json_string(&r->scratch, is_older ? next_nested_key(&keys) : name_of(r, event, child));
            tsm_buf_add_char(&r->scratch, ':');
        }
        add_json(r, event, is_older ? value_of_nested(child) : value_of(r, event, child), depth + 1);
    }
    tsm_buf_add_char(&r->scratch, has_keys ? '}' : ']');
}

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST bounds it. */
static void add_json(tsm_pf_reading *r, const tsm_pf_event *event, value v, unsigned depth)
{
    tsm_buf *out = &r->scratch;
    if (depth > DEEPEST)
        tsm_pf_count(r, &too_deep, event->packet);
    if (v.key == 0 || depth > DEEPEST)
        tsm_buf_add_text(out, "null");
    else if (v.key == ANNOTATION_BOOL)
        tsm_buf_add_text(out, v.number ? "true" : "false");
    else if (v.key == ANNOTATION_UNSIGNED)
        tsm_buf_printf(out, "%" PRIu64, v.number);
    else if (v.key == ANNOTATION_SIGNED)
        tsm_buf_add_int(out, (int64_t)v.number);
    else if (v.key == ANNOTATION_REAL)
        add_real(out, tsm_wire_real(v.number));
    else if (v.key == ANNOTATION_POINTER)
        tsm_buf_printf(out, "\"0x%" PRIx64 "\"", v.number);
    else if (v.key == ANNOTATION_TEXT)
        tsm_add_json_string(out, v.bytes);
    else if (v.key == ANNOTATION_JSON)
        add_claimed_json(r, v.bytes);
    else
        add_children(r, event, v, depth);
}

/* False if it has no value. */
static bool make_arg(tsm_pf_reading *r, const tsm_pf_event *event, value v, tsm_arg *arg)
{
    if (v.key == ANNOTATION_BOOL) {
        *arg = (tsm_arg){.type = TSM_ARG_BOOL, .integer = v.number != 0};
    } else if (v.key == ANNOTATION_SIGNED || (v.key == ANNOTATION_UNSIGNED && v.number <= INT64_MAX)) {
        *arg = (tsm_arg){.type = TSM_ARG_INT, .integer = (int64_t)v.number};
    } else if (v.key == ANNOTATION_REAL) {
        *arg = (tsm_arg){.type = TSM_ARG_REAL, .real = tsm_wire_real(v.number)};
        return isfinite(arg->real);
    } else if (v.key == ANNOTATION_TEXT) {
        *arg = (tsm_arg){.type = TSM_ARG_TEXT, .text = v.bytes};
    } else {
        r->scratch.size = 0;
        add_json(r, event, v, 0);
        tsm_str text = tsm_buf_str(&r->scratch);
        bool is_string = text.size >= 2 && text.data[0] == '"';
        if (is_string) {
            r->json.size = 0;
            tsm_json_add_text(&r->json, (tsm_json_value){{text.data + 1, text.size - 2}, TSM_JSON_ESCAPED_STRING});
        }
        *arg = (tsm_arg){.type = is_string ? TSM_ARG_TEXT : TSM_ARG_JSON,
                         .text = tsm_arena_copy(&r->texts, is_string ? tsm_buf_str(&r->json) : text)};
        r->trace->failed |= !arg->text.data;
        return arg->text.data && !tsm_str_is(text, "null");
    }
    return true;
}

void tsm_pf_read_annotations(tsm_pf_reading *r, const tsm_pf_event *event, const char *only)
{
    r->args.count = 0;
    tsm_arena_clear(&r->texts);
    size_t length = 0;
    for (tsm_wire w = tsm_wire_of(tsm_pf_event_bytes(event->packet)); tsm_wire_next(&w);) {
        if (w.key != EVENT_ANNOTATION)
            continue;
        tsm_str key = name_of(r, event, tsm_wire_bytes(&w));
        tsm_arg arg;
        if ((only && !tsm_str_is(key, only)) || !make_arg(r, event, value_of(r, event, tsm_wire_bytes(&w)), &arg))
            continue;
        arg.key = key;
        length += sizeof arg + key.size + (tsm_pf_has_text(&arg) ? arg.text.size : 0);
        if (length > LONGEST) {
            tsm_pf_count(r, &too_long, event->packet);
            return;
        }
        r->trace->failed |= !tsm_vec_push(&r->args, arg);
        if (only)
            return;
    }
}
