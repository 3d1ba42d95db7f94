#include "read/chrome/chrome.h"

#include "base/utf8.h"
#include "read/chrome/chunks.h"
#include "read/chrome/merged.h"
#include "read/chrome/phases.h"

enum {
    MOST_READINGS = 3, /* One can learn the dialect, and the next the device of its copies. */
    MICROSECOND = 1000,
    RPD_FLOW_LEAD = 2 * MICROSECOND,
};

/* What is kept from one pass to the next. */
typedef struct {
    tsm_disorder disorder;
    tsm_rocm rocm;
    bool several_callers;
    bool complete; /* A reading has stood, so no pass needs a second reading. */
} memory;

static bool begins_as_trace(tsm_str text)
{
    if (text.size == 0 || (text.data[0] != '[' && text.data[0] != '{'))
        return false;
    size_t inside = 1;
    while (inside < text.size && (uint8_t)text.data[inside] <= ' ' && text.data[inside] != '\0')
        inside++;
    if (inside == text.size)
        return text.data[0] == '[';
    return text.data[inside] != '\0' && strchr(text.data[0] == '{' ? "\"}" : "{],", text.data[inside]);
}

bool tsm_chrome_sniff_log(tsm_str text)
{
    for (const char *end; (end = memchr(text.data, '\n', text.size));) {
        text = tsm_skip_byte_order_mark(tsm_str_skip(text, (size_t)(end - text.data) + 1));
        if (begins_as_trace(text))
            return tsm_str_contains(text, TSM_STR("\"traceEvents\"")) || tsm_str_contains(text, TSM_STR("\"ph\""));
    }
    return false;
}

bool tsm_chrome_follows_text(tsm_str head)
{
    return !begins_as_trace(tsm_str_trim(tsm_skip_byte_order_mark(head)));
}

bool tsm_chrome_sniff(tsm_str head)
{
    /* An archive may hold a trace, but is no log. */
    return !tsm_chrome_follows_text(head) || (!memchr(head.data, 0, head.size) && tsm_chrome_sniff_log(head));
}

static void free_memory(void *state)
{
    memory *known = state;
    tsm_vec_free(&known->disorder.lanes);
    tsm_rocm_free(&known->rocm);
    free(known);
}

static void emit_pair(void *details, tsm_span span, const void *begin_args, const void *end_args)
{
    tsm_chrome_emit(details, span, begin_args, end_args);
}

/* Fails if the file gave nothing to use. A list that is simply empty is a valid trace. */
static tsm_status judge(const tsm_chrome_reading *r, const tsm_chrome_document *document, tsm_error *err)
{
    if (r->events > 0)
        return TSM_OK;
    bool in_object = document->lists > 0 && document->form == TSM_CHROME_OBJECT;
    if (document->comma_offset != 0)
        return tsm_fail(err, in_object ? TSM_CORRUPT : TSM_UNSUPPORTED, TSM_CHROME_COMMA_MESSAGE,
                        document->comma_offset);
    if (document->is_cut && (in_object || r->dialect.producer != TSM_PRODUCER_UNKNOWN))
        return tsm_fail(err, TSM_TRUNCATED, "the file is cut off before the end of its first event");
    if (document->is_log && !in_object)
        return tsm_fail(err, TSM_UNSUPPORTED,
                        "not a trace: it holds JSON among other text, but no events that begin a line");
    if (document->lists == 0)
        return tsm_fail(err, TSM_UNSUPPORTED, "JSON, but not a trace: it has no list named traceEvents");
    if (r->strangers == 0 && document->stage != TSM_CHROME_SEARCHING)
        return TSM_OK;
    if (in_object)
        return tsm_fail(err, TSM_CORRUPT, "no entry of traceEvents is an event that can be read");
    if (document->is_cut && r->strangers == 0)
        return tsm_fail(err, TSM_UNSUPPORTED, "JSON that is cut off before the end of its first entry");
    return tsm_fail(err, TSM_UNSUPPORTED, "JSON, but not a trace: no entry of its list is an event with a phase (ph)");
}

static void emit_what_waited(tsm_chrome_reading *r)
{
    tsm_chrome_join join = tsm_chrome_join_of(r);
    tsm_arrows *held = &r->launches.held;
    tsm_chrome_flows_emit(&r->flows, r->emitter, join == TSM_JOIN_BY_FLOW ? held : NULL);
    tsm_chrome_flows_free(&r->flows);
    if (join == TSM_JOIN_BY_FLOW) {
        held->lead = r->rocm->form == TSM_ROCM_RPD ? RPD_FLOW_LEAD : 0;
        held->slack = MICROSECOND;
        r->trace->failed |= !tsm_arrows_resolve(held, r->trace->sites.count);
    } else if (join == TSM_JOIN_BY_SCOPED_ID) {
        tsm_chrome_scope_ids(r->trace, &held->calls, &held->ops);
    }
    tsm_chrome_launches_emit(&r->launches);
}

static bool tells_calls_from_host(const tsm_sink *sink)
{
    bool drops_some = sink->kinds != TSM_ALL_KINDS || (sink->needs & TSM_NEED_LAUNCHES);
    return drops_some && (sink->kinds & (TSM_KINDS(TSM_KIND_API) | TSM_KINDS(TSM_KIND_HOST)));
}

/* False if something came to light too late, which voids what was emitted. */
static bool finish(tsm_chrome_reading *r, memory *known)
{
    static const tsm_chrome_producer producers[] = {[TSM_ROCM_NONE] = TSM_PRODUCER_UNKNOWN,
                                                    [TSM_ROCM_V1] = TSM_PRODUCER_ROCPROF_V1,
                                                    [TSM_ROCM_V2] = TSM_PRODUCER_ROCPROF_V2,
                                                    [TSM_ROCM_RPD] = TSM_PRODUCER_RPD};
    r->dialect.producer = TSM_MAX(r->dialect.producer, producers[r->rocm->form]);
    known->several_callers = r->several_callers;
    tsm_chrome_name_tracks(&r->lanes);
    bool misjudged = tsm_chrome_settle(&r->dialect) && tells_calls_from_host(&r->emitter->sink);
    bool ids_collide = r->several_callers && tsm_chrome_join_of(r) == TSM_JOIN_BY_ID;
    if (!tsm_rocm_finish(r->rocm) || ids_collide || misjudged || !tsm_pairs_finish(r->pairs))
        return false;
    emit_what_waited(r);
    return true;
}

static tsm_status read_once(const tsm_pass *pass, size_t chunk_size, memory *known, bool *stands, tsm_error *err)
{
    tsm_chrome_reading r = {.trace = pass->trace,
                            .emitter = pass->emitter,
                            .dialect.trace = pass->trace,
                            .lanes.trace = pass->trace,
                            .details.emitter = pass->emitter,
                            .launches.details = &r.details,
                            .rocm = &known->rocm,
                            .scopes_ids = known->several_callers,
                            .caller = TSM_NO_STRING};
    tsm_chrome_document document = {.dialect = &r.dialect, .take = tsm_chrome_take_events, .context = &r};
    if (!(r.pairs = tsm_pairs_new((tsm_pairs_plan){pass->emitter, &known->disorder, emit_pair, &r.details})))
        return tsm_fail_memory(err);
    tsm_status status = tsm_chrome_read_chunks(pass, chunk_size, &document, err);
    if (status == TSM_OK && (status = judge(&r, &document, err)) == TSM_OK)
        *stands = finish(&r, known);
    tsm_pairs_free(r.pairs);
    tsm_chrome_flows_free(&r.flows);
    tsm_chrome_launches_free(&r.launches);
    tsm_chrome_lanes_free(&r.lanes);
    tsm_chrome_details_free(&r.details);
    tsm_buf_free(&r.scratch);
    return status;
}

tsm_status tsm_chrome_read_in_chunks(const tsm_pass *pass, size_t chunk_size, tsm_error *err)
{
    tsm_trace *trace = pass->trace;
    if (!trace->reader_state && !(trace->reader_state = calloc(1, sizeof(memory))))
        return tsm_fail_memory(err);
    trace->free_reader_state = free_memory;
    memory *known = trace->reader_state;
    known->rocm.trace = trace;
    for (unsigned readings = 1;; readings++) {
        bool was_complete = known->complete, stands = false;
        if (was_complete && pass->last_pass)
            tsm_input_forgo_rewind(pass->input);
        TSM_TRY(read_once(pass, chunk_size, known, &stands, err));
        if (stands) {
            known->complete = true;
            return TSM_OK;
        }
        if (was_complete || readings == MOST_READINGS)
            return tsm_fail(err, TSM_IO, "the file changed while it was being read");
        tsm_emitter_restart(pass->emitter);
        trace->first = INT64_MAX; /* An end that was paired may yet prove to be a stray. */
        trace->last = INT64_MIN;
        TSM_TRY(tsm_input_rewind(pass->input, err));
    }
}

tsm_status tsm_chrome_read(const tsm_pass *pass, tsm_error *err)
{
    return tsm_chrome_read_in_chunks(pass, TSM_CHROME_CHUNK_SIZE, err);
}
