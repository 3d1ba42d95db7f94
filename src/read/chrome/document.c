#include "read/chrome/document.h"

#include "base/utf8.h"
#include "read/log/preamble.h"

/* After damage every brace may begin an event, and nested ones share their text. It is read only so many times over. */
enum { MOST_REREADS = 16, FREE_REREAD_BYTES = 1 << 20 };

static const tsm_problem_type damaged = {TSM_LOST, "stretch of text is no event and was skipped",
                                         "stretches of text are no events and were skipped"};
static const tsm_problem_type too_long = {TSM_LOST, "event or key is over 128 MiB long and was skipped",
                                          "events or keys are over 128 MiB long and were skipped"};
static const tsm_problem_type further_list = {TSM_REPAIRED, "more list of events follows the first and was read too",
                                              "more lists of events follow the first and were read too"};
static const tsm_problem_type trailing_comma = {TSM_REMARK, "list of events ends with a comma",
                                                "lists of events end with a comma"};

/* One call of tsm_chrome_document_read. Each stage gives false when it cannot go on in this window. */
typedef struct {
    tsm_chrome_document *document;
    tsm_chrome_window *window;
    tsm_chrome_batch *batch;
    const char *at, *limit;
} reading;

static tsm_problems *problems_of(const tsm_chrome_document *document)
{
    return &document->dialect->trace->problems;
}

static void count(const reading *r, const tsm_problem_type *type, const char *at)
{
    tsm_problems_count(problems_of(r->document), type, 1, TSM_AT_BYTE(tsm_chrome_offset(r->window, at)));
}

static bool must_wait(const reading *r)
{
    return r->window->json.failure == TSM_JSON_SHORT && !r->window->json.final;
}

static bool lacks(const reading *r, const char *at, ptrdiff_t bytes)
{
    return r->window->json.end - at < bytes && !r->window->json.final;
}

static bool go(reading *r, tsm_chrome_stage stage, const char *at)
{
    r->document->stage = stage;
    r->at = at;
    return true;
}

static bool begin_list(reading *r, tsm_chrome_form form, const char *at)
{
    if (r->document->lists++ > 0)
        count(r, &further_list, at);
    else if (r->document->has_preamble)
        tsm_say_text_skipped(problems_of(r->document), r->document->damage_offset);
    r->document->form = form;
    return go(r, TSM_CHROME_AT_EVENT, at);
}

static bool begin_search(reading *r, const char *damage, const char *from)
{
    r->document->damage_offset = tsm_chrome_offset(r->window, damage);
    r->document->damage_is_cut = r->window->json.failure == TSM_JSON_SHORT;
    return go(r, r->document->lists > 0 ? TSM_CHROME_SEARCHING : TSM_CHROME_IN_LOG, from);
}

static void note_comma(const reading *r)
{
    if (r->window->json.failure == TSM_JSON_COMMA_IN_NUMBER && r->document->comma_offset == 0)
        r->document->comma_offset = tsm_chrome_offset(r->window, r->window->json.failed_at);
}

/* Where to look next, when the object at `start` has proved to be no event. */
static const char *after_failure(const reading *r, const char *start)
{
    const char *reached = r->window->json.failed_at;
    note_comma(r);
    r->document->wasted += (uint64_t)(reached - start);
    bool can_afford = r->document->wasted <= MOST_REREADS * tsm_chrome_offset(r->window, reached) + FREE_REREAD_BYTES;
    return can_afford || reached == start ? start + 1 : reached;
}

/* A trace begins a line. */
static bool skip_log(reading *r)
{
    const char *end = r->window->json.end, *at = r->at;
    r->document->has_preamble = true;
    while ((at = memchr(at, '\n', (size_t)(end - at))) && at + 1 < end && at[1] != '{' && at[1] != '[' &&
           at[1] != TSM_BYTE_ORDER_MARK[0])
        at++;
    r->at = at ? at : end;
    if (tsm_chrome_offset(r->window, r->at) > TSM_LONGEST_PREAMBLE)
        return go(r, TSM_CHROME_FOREIGN, r->at);
    return end - r->at > 1 && go(r, TSM_CHROME_OUTSIDE, r->at + 1);
}

/* Either the first of a file of events without brackets, or the object that holds `traceEvents`. */
static bool read_outer_object(reading *r, const char *at, const char *key)
{
    if (tsm_chrome_is_event_key(key) && tsm_chrome_is_event(r->window, at, r->batch))
        return begin_list(r, TSM_CHROME_LINES, at);
    if (must_wait(r) && r->window->json.end - at < TSM_JSON_LONGEST)
        return false;
    note_comma(r);
    r->document->lists_before = r->document->lists;
    return go(r, TSM_CHROME_AT_MEMBER, key);
}

/* Brackets in a log, such as "[INFO]" or "[]", begin no trace. */
static bool read_outside(reading *r)
{
    tsm_chrome_document *document = r->document;
    const char *end = r->window->json.end, *at = r->at = tsm_chrome_skip_separators(r->at);
    const char *inside = at < end ? tsm_json_skip_blanks(at + 1) : end;
    if (at == end || lacks(r, inside, 8))
        return false;
    if (memcmp(at, TSM_BYTE_ORDER_MARK, 3) == 0)
        return go(r, TSM_CHROME_OUTSIDE, at + 3);
    document->damage_offset = tsm_chrome_offset(r->window, at);
    bool may_be_empty = document->lists > 0 || !document->has_preamble;
    if (*at == '[' && (*inside == '{' || (may_be_empty && (*inside == ']' || *inside == ',' || inside == end))))
        return begin_list(r, TSM_CHROME_ARRAY, at + 1);
    if (*at == '{' && (*inside == '"' || *inside == '}' || inside == end))
        return read_outer_object(r, at, inside);
    document->is_log |= document->lists == 0;
    return begin_search(r, at, at + 1);
}

static bool end_outer_object(reading *r, const char *at)
{
    tsm_chrome_document *document = r->document;
    if (document->lists > 0 && document->lists == document->lists_before)
        tsm_problems_count(problems_of(document), &damaged, 1, TSM_AT_BYTE(document->damage_offset));
    return go(r, document->lists > 0 ? TSM_CHROME_OUTSIDE : TSM_CHROME_IN_LOG, at + 1);
}

static bool read_member(reading *r)
{
    tsm_json *json = &r->window->json;
    const char *at = r->at = tsm_chrome_skip_separators(r->at);
    if (at == json->end)
        return false;
    if (*at == '}')
        return end_outer_object(r, at);
    tsm_json_value key, value;
    const char *start = tsm_json_read_key(json, at, &key);
    if (json->failure == TSM_JSON_SHORT || start == json->end)
        return false;
    if (!start) /* After the events, this may be more of them behind a stray bracket. */
        return r->document->lists > 0 ? begin_search(r, at, at) : go(r, TSM_CHROME_SKIPPING, at);
    if (tsm_str_is(key.text, "traceEvents") && *start == '[')
        return begin_list(r, TSM_CHROME_OBJECT, start + 1);
    if (tsm_chrome_wants_member(key.text) && tsm_json_read_value(json, start, &value)) {
        tsm_json whole = *json;
        whole.final = true;
        tsm_chrome_note_member(r->document->dialect, &whole, key.text, value);
    }
    return !must_wait(r) && go(r, TSM_CHROME_SKIPPING, start);
}

/* Such a value can be as large as the events, so it is only counted through, and never held whole. */
static bool skip_value(reading *r)
{
    tsm_chrome_document *document = r->document;
    const char *at = r->at, *end = r->window->json.end;
    for (; at < end; at++) {
        if (document->in_string) {
            at = tsm_json_string_stop(at);
            if (at == end || (*at == '\\' && at + 1 == end))
                break;
            document->in_string = *at != '"';
            at += *at == '\\';
        } else if (document->depth == 0 && (*at == ',' || *at == '}')) {
            return go(r, TSM_CHROME_AT_MEMBER, at);
        } else {
            document->in_string = *at == '"';
            document->depth += *at == '{' || *at == '[';
            document->depth -= document->depth > 0 && (*at == '}' || *at == ']');
        }
    }
    r->at = at;
    return false;
}

void tsm_chrome_document_pass_on(tsm_chrome_document *document, tsm_chrome_batch *batch, tsm_json json)
{
    if (tsm_chrome_batch_failed(batch))
        document->dialect->trace->failed = true;
    else
        document->take(document->context, batch, &json);
}

/* Events go on before whatever follows them is counted, so that problems are told in the order of the file. */
static bool read_events(reading *r)
{
    tsm_chrome_batch_reset(r->batch);
    r->at = tsm_chrome_parse_events(r->window, r->at, r->limit, r->batch);
    tsm_chrome_document_pass_on(r->document, r->batch, r->window->json);
    const char *at = tsm_chrome_skip_separators(r->at);
    if (at >= r->limit || must_wait(r) || r->batch->failed)
        return false;
    if (*at != ']')
        return begin_search(r, at, *at == '{' ? after_failure(r, at) : at + 1);
    if (memchr(r->at, ',', (size_t)(at - r->at)))
        count(r, &trailing_comma, at);
    return go(r, r->document->form == TSM_CHROME_OBJECT ? TSM_CHROME_AT_MEMBER : TSM_CHROME_OUTSIDE, at + 1);
}

static bool search(reading *r)
{
    const char *end = r->window->json.end;
    for (; (r->at = memchr(r->at, '{', (size_t)(end - r->at))); r->at = after_failure(r, r->at)) {
        tsm_chrome_batch_reset(r->batch);
        if (tsm_chrome_is_event(r->window, r->at, r->batch)) {
            tsm_problems_count(problems_of(r->document), &damaged, 1, TSM_AT_BYTE(r->document->damage_offset));
            return go(r, TSM_CHROME_AT_EVENT, r->at);
        }
        if (must_wait(r))
            return false;
    }
    r->at = end;
    return false;
}

/* What a stage waits to see the end of must be held meanwhile, and there is a limit to that. */
static bool give_up(reading *r)
{
    tsm_json *json = &r->window->json;
    if (json->end - r->at < TSM_JSON_LONGEST || r->batch->failed)
        return false;
    const char *start = TSM_MIN(tsm_chrome_skip_separators(r->at), json->end - 1);
    tsm_json_fail_as(json, TSM_JSON_TOO_LONG, json->end);
    if (r->document->stage == TSM_CHROME_SEARCHING)
        return go(r, TSM_CHROME_SEARCHING, after_failure(r, start));
    count(r, &too_long, start);
    return begin_search(r, start, after_failure(r, start));
}

const char *tsm_chrome_document_read(tsm_chrome_document *document, tsm_chrome_window *window, const char *limit,
                                     tsm_chrome_batch *batch)
{
    static bool (*const stages[])(reading *) = {
        [TSM_CHROME_OUTSIDE] = read_outside, [TSM_CHROME_IN_LOG] = skip_log,      [TSM_CHROME_AT_MEMBER] = read_member,
        [TSM_CHROME_SKIPPING] = skip_value,  [TSM_CHROME_AT_EVENT] = read_events, [TSM_CHROME_SEARCHING] = search};
    reading r = {document, window, batch, window->start, limit};
    do
        window->json.failure = TSM_JSON_SOUND;
    while (document->stage != TSM_CHROME_FOREIGN && (stages[document->stage](&r) || give_up(&r)));
    return r.at;
}

void tsm_chrome_document_end(tsm_chrome_document *document, uint64_t size)
{
    tsm_problems *problems = problems_of(document);
    if (document->comma_offset != 0)
        tsm_problems_say(problems, TSM_LOST, TSM_CHROME_COMMA_MESSAGE, document->comma_offset);
    switch (document->stage) {
    case TSM_CHROME_SEARCHING:
        document->is_cut = document->damage_is_cut;
        if (document->is_cut)
            tsm_problems_say(problems, TSM_LOST, "the file is cut off inside the event at byte %" PRIu64,
                             document->damage_offset);
        else
            tsm_problems_count(problems, &damaged, 1, TSM_AT_BYTE(document->damage_offset));
        break;
    case TSM_CHROME_AT_EVENT:
        document->is_cut = document->form == TSM_CHROME_OBJECT;
        if (document->is_cut)
            tsm_problems_say(problems, TSM_LOST, "the file is cut off among its events, at byte %" PRIu64, size);
        else if (document->form == TSM_CHROME_ARRAY)
            tsm_problems_say(problems, TSM_REMARK, "the list of events has no closing bracket");
        break;
    case TSM_CHROME_AT_MEMBER:
    case TSM_CHROME_SKIPPING:
        document->is_cut = true;
        tsm_problems_say(problems, document->lists > document->lists_before ? TSM_REPAIRED : TSM_LOST,
                         "the file is cut off after its events, at byte %" PRIu64, size);
        break;
    default:
        break;
    }
    document->dialect->trace->cut_off = document->is_cut;
}
