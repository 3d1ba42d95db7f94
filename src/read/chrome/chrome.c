#include "read/chrome/chrome.h"

#include "read/chrome/chunks.h"
#include "read/chrome/phases.h"

enum { CHUNK_SIZE = 256 * 1024 };

/* What is kept from one pass to the next. */
typedef struct {
    tsm_chrome_disorder disorder;
    bool complete; /* The whole file has been seen, so no pass needs a second reading. */
} memory;

bool tsm_chrome_sniff(tsm_str head)
{
    if (tsm_str_starts(head, "\xEF\xBB\xBF"))
        head = tsm_str_skip(head, 3);
    head = tsm_str_trim(head);
    if (head.size == 0 || (head.data[0] != '[' && head.data[0] != '{'))
        return false;
    tsm_str inside = tsm_str_trim(tsm_str_skip(head, 1));
    if (head.data[0] == '{')
        return tsm_str_starts(inside, "\"") || tsm_str_starts(inside, "}");
    return inside.size == 0 || inside.data[0] == '{' || inside.data[0] == ']' || inside.data[0] == ',';
}

static void free_memory(void *state)
{
    memory *known = state;
    tsm_vec_free(&known->disorder.lanes);
    free(known);
}

/* Fails if the file gave nothing to use. A list that is simply empty is a valid trace. */
static tsm_status judge(const tsm_chrome_reading *r, const tsm_chrome_document *document, tsm_error *err)
{
    if (r->events > 0)
        return TSM_OK;
    bool in_object = document->lists > 0 && document->form == TSM_CHROME_OBJECT;
    if (document->is_cut && (in_object || r->dialect.producer != TSM_PRODUCER_UNKNOWN))
        return tsm_fail(err, TSM_TRUNCATED, "the file is cut off before the end of its first event");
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

/* `*stands` is false if events proved to be out of order, which voids what was emitted. */
static tsm_status read_once(const tsm_pass *pass, size_t chunk_size, memory *known, bool *stands, tsm_error *err)
{
    tsm_chrome_reading r = {.trace = pass->trace,
                            .emitter = pass->emitter,
                            .dialect.trace = pass->trace,
                            .lanes.trace = pass->trace,
                            .details.emitter = pass->emitter};
    tsm_chrome_document document = {.dialect = &r.dialect, .take = tsm_chrome_take_events, .context = &r};
    if (!(r.pairs = tsm_chrome_pairs_new(&r.details, &known->disorder)))
        return tsm_fail_memory(err);
    tsm_status status = tsm_chrome_read_chunks(pass, chunk_size, &document, err);
    if (status == TSM_OK && (status = judge(&r, &document, err)) == TSM_OK) {
        known->complete = true;
        tsm_chrome_name_tracks(&r.lanes);
        tsm_chrome_settle(&r.dialect);
        if ((*stands = tsm_chrome_pairs_finish(r.pairs)))
            tsm_chrome_flows_emit(&r.flows, pass->emitter);
    }
    tsm_chrome_pairs_free(r.pairs);
    tsm_chrome_flows_free(&r.flows);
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
    for (;;) {
        bool was_complete = known->complete, stands = false;
        if (was_complete && pass->last_pass)
            tsm_input_forgo_rewind(pass->input);
        TSM_TRY(read_once(pass, chunk_size, known, &stands, err));
        if (stands)
            return TSM_OK;
        if (was_complete)
            return tsm_fail(err, TSM_IO, "the file changed while it was being read");
        tsm_emitter_restart(pass->emitter);
        trace->first = INT64_MAX; /* An end that was paired may yet prove to be a stray. */
        trace->last = INT64_MIN;
        TSM_TRY(tsm_input_rewind(pass->input, err));
    }
}

tsm_status tsm_chrome_read(const tsm_pass *pass, tsm_error *err)
{
    return tsm_chrome_read_in_chunks(pass, CHUNK_SIZE, err);
}
