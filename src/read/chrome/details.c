#include "read/chrome/details.h"

#include "base/number.h"
#include "read/chrome/dialect.h"
#include "read/json/text.h"

#include <math.h>

/* How many of a beginning's arguments its end can replace: a bound on the cost of looking. */
enum { MOST_REPLACED = 256 };

const tsm_problem_type tsm_chrome_bad_args = {
    TSM_LOST, "event has arguments that are damaged or hold a number with a comma; those from there on were left out",
    "events have arguments that are damaged or hold a number with a comma; those from there on were left out"};

tsm_chrome_args *tsm_chrome_keep_args(const tsm_chrome_args *args)
{
    size_t size = args->object.text.size;
    tsm_chrome_args *copy = calloc(1, sizeof *copy + size + TSM_JSON_PADDING);
    if (copy) {
        *copy = *args;
        copy->object.text.data = memcpy(copy + 1, args->object.text.data, size);
        copy->json.end = copy->object.text.data + size;
    }
    return copy;
}

static tsm_str keep_scratch(tsm_chrome_details *details)
{
    tsm_str copy = tsm_arena_copy(&details->texts, tsm_buf_str(&details->scratch));
    details->emitter->trace->failed |= !copy.data || details->scratch.failed;
    return copy.data ? copy : TSM_STR("");
}

static tsm_str text_of(tsm_chrome_details *details, tsm_json_value value)
{
    tsm_str text = tsm_json_text(value, &details->scratch);
    return value.type == TSM_JSON_ESCAPED_STRING ? keep_scratch(details) : text;
}

static tsm_arg number_arg(tsm_str text)
{
    tsm_arg arg = {.type = TSM_ARG_INT};
    if (tsm_parse_int(text, &arg.integer))
        return arg;
    arg.type = TSM_ARG_REAL;
    bool whole = strspn(text.data, "-0123456789") == text.size;
    if (!whole && tsm_parse_real(text, &arg.real) && isfinite(arg.real))
        return arg;
    return (tsm_arg){.type = TSM_ARG_JSON, .text = text};
}

static tsm_arg typed_arg(tsm_chrome_details *details, const tsm_json *json, tsm_json_value value, bool *whole)
{
    switch (value.type) {
    case TSM_JSON_BOOL:
        return (tsm_arg){.type = TSM_ARG_BOOL, .integer = value.text.data[0] == 't'};
    case TSM_JSON_NUMBER:
        return number_arg(value.text);
    case TSM_JSON_ARRAY:
    case TSM_JSON_OBJECT:
        details->scratch.size = 0;
        *whole &= tsm_json_add_valid(&details->scratch, json, value);
        return (tsm_arg){.type = TSM_ARG_JSON, .text = keep_scratch(details)};
    default:
        return (tsm_arg){.type = TSM_ARG_TEXT, .text = text_of(details, value)};
    }
}

static void add_args(tsm_chrome_details *details, const tsm_chrome_args *args)
{
    size_t earlier = TSM_MIN(details->args.count, MOST_REPLACED);
    tsm_json json = args->json;
    tsm_json_walk walk = tsm_json_enter(args->object.text.data);
    bool whole = true;
    for (tsm_json_value key, value; tsm_json_next(&json, &walk, &key, &value);) {
        if (value.type == TSM_JSON_MISSING || value.type == TSM_JSON_WORD)
            continue;
        tsm_arg arg = typed_arg(details, &json, value, &whole);
        arg.key = text_of(details, key);
        size_t same = 0;
        while (same < earlier && !tsm_str_equal(details->args.items[same].key, arg.key))
            same++;
        if (same < earlier)
            details->args.items[same] = arg;
        else if (!tsm_vec_push(&details->args, arg))
            details->emitter->trace->failed = true;
    }
    tsm_problems_count(&details->emitter->trace->problems, &tsm_chrome_bad_args, !whole || !walk.at,
                       TSM_AT_BYTE(args->offset));
}

static void add_detail(tsm_chrome_details *details, const tsm_chrome_args *args, tsm_detail *detail)
{
    if (tsm_emitter_needs(details->emitter, TSM_NEED_TEXT)) {
        tsm_json json = args->json;
        tsm_json_value text = tsm_chrome_pick_text(&json, args->object);
        if (text.type != TSM_JSON_MISSING)
            detail->text = text_of(details, text);
    }
    if (tsm_emitter_needs(details->emitter, TSM_NEED_ARGS))
        add_args(details, args);
}

void tsm_chrome_emit(tsm_chrome_details *details, tsm_span span, const tsm_chrome_args *begin,
                     const tsm_chrome_args *end)
{
    if (!begin && !end) {
        tsm_emit_span(details->emitter, span);
        return;
    }
    tsm_detail detail = {.text = TSM_STR("")};
    if (begin)
        add_detail(details, begin, &detail);
    if (end)
        add_detail(details, end, &detail);
    detail.args = details->args.items;
    detail.arg_count = details->args.count;
    tsm_emit_detailed_span(details->emitter, span, detail);
    details->args.count = 0;
    tsm_arena_clear(&details->texts);
}

void tsm_chrome_details_free(tsm_chrome_details *details)
{
    tsm_vec_free(&details->args);
    tsm_arena_free(&details->texts);
    tsm_buf_free(&details->scratch);
}
