#include "read/chrome/chunks.h"

#include "base/pipeline.h"

enum {
    MOST_THREADS = 16, /* The calling thread cannot keep up with more. */
    MOST_GUESSES = 256,
    LOOKAHEAD = 256, /* Past a guess: enough to settle the event before it. */
    PAGE = 4096,
    PROGRESS_BYTES = 1024 * 1024,
};

typedef struct {
    char *text;
    size_t size;
    bool guessed;
    size_t first, stop; /* The part of the text that `batch` holds. */
    tsm_chrome_batch batch;
    tsm_status status;
    tsm_error error;
} chunk;

typedef struct {
    const tsm_pass *pass;
    size_t chunk_size;
    tsm_json_scanner scan;
    chunk *slots;
    bool plain, drained;
    uint64_t plain_size;

    /* The rest is the calling thread's. */
    tsm_chrome_document *document;
    tsm_buf pending; /* Text that has yet to be read. */
    uint64_t pending_offset;
    size_t retry_size; /* What `pending` must grow to before it is tried again. */
    tsm_chrome_batch batch;
} splitter;

static tsm_chrome_window window_on(const splitter *s, const char *text, size_t size, uint64_t offset)
{
    return (tsm_chrome_window){{.end = text + size, .scan = s->scan}, text, offset};
}

static bool fill_chunk(void *context, size_t slot, uint64_t number)
{
    splitter *s = context;
    if (s->drained || (s->plain && number * s->chunk_size >= s->plain_size))
        return false;
    chunk *c = &s->slots[slot];
    if (!c->text && !(c->text = aligned_alloc(PAGE, (s->chunk_size + TSM_JSON_PADDING + PAGE) / PAGE * PAGE)))
        c->status = tsm_fail_memory(&c->error);
    else if (!s->plain)
        c->status = tsm_input_read(s->pass->input, c->text, s->chunk_size, &c->size, &c->error);
    s->drained = c->status != TSM_OK || (!s->plain && c->size < s->chunk_size);
    return true;
}

static const char *guess_first_event(tsm_chrome_window *window, tsm_chrome_batch *batch)
{
    const char *at = window->start;
    for (size_t i = 0; i < MOST_GUESSES && (at = memchr(at, '{', (size_t)(window->json.end - at))); i++) {
        if (tsm_chrome_is_event(window, at, batch))
            return at;
        at = TSM_MAX(at + 1, window->json.failed_at);
    }
    return NULL;
}

static void parse_chunk(void *context, size_t slot, uint64_t number)
{
    const splitter *s = context;
    chunk *c = &s->slots[slot];
    uint64_t offset = number * s->chunk_size;
    if (c->status == TSM_OK && s->plain)
        c->status = tsm_input_read_at(s->pass->input, offset, c->text, s->chunk_size, &c->size, &c->error);
    if (c->status != TSM_OK)
        return;
    memset(c->text + c->size, 0, TSM_JSON_PADDING);
    tsm_chrome_batch_reset(&c->batch);
    tsm_chrome_window window = window_on(s, c->text, c->size, offset);
    const char *first = guess_first_event(&window, &c->batch);
    c->guessed = first != NULL;
    if (first) {
        c->first = (size_t)(first - c->text);
        c->stop = (size_t)(tsm_chrome_parse_events(&window, first, window.json.end, &c->batch) - c->text);
    }
}

/* Reads the pending text, but no event that begins in its last `spare` bytes. True if one begins right there. */
static bool read_pending(splitter *s, size_t spare, bool final)
{
    if (!tsm_json_pad(&s->pending)) {
        s->pass->trace->failed = true;
        return false;
    }
    tsm_chrome_window window = window_on(s, s->pending.data, s->pending.size, s->pending_offset);
    window.json.final = final;
    const char *limit = window.json.end - spare;
    const char *stop = tsm_chrome_document_read(s->document, &window, limit, &s->batch);
    bool at_limit = s->document->stage == TSM_CHROME_AT_EVENT && stop <= limit;
    at_limit = at_limit && tsm_chrome_skip_separators(stop) == limit;
    s->pending_offset = tsm_chrome_offset(&window, stop);
    s->pending.size = (size_t)(window.json.end - stop);
    memmove(s->pending.data, stop, s->pending.size);
    return at_limit;
}

static void add_pending(splitter *s, const chunk *c, size_t from, size_t to)
{
    tsm_buf_add(&s->pending, (tsm_str){c->text + from, to - from});
}

static void take_chunk(splitter *s, chunk *c)
{
    size_t added = 0;
    if (c->guessed && s->retry_size == 0) {
        uint64_t offset = s->pending_offset + s->pending.size;
        added = TSM_MIN(c->first + LOOKAHEAD, c->size);
        add_pending(s, c, 0, added);
        if (read_pending(s, added - c->first, false)) {
            tsm_chrome_document_pass_on(s->document, &c->batch, window_on(s, c->text, c->size, offset).json);
            s->pending.size = 0;
            s->pending_offset = offset + c->stop;
            add_pending(s, c, c->stop, c->size);
            return;
        }
    }
    add_pending(s, c, added, c->size);
    if (s->pending.size >= s->retry_size) {
        read_pending(s, 0, false);
        /* An event longer than a chunk is tried each time its text has doubled, which keeps the time linear. */
        s->retry_size = s->pending.size > s->chunk_size ? TSM_MIN(2 * s->pending.size, TSM_JSON_LONGEST) : 0;
    }
}

static tsm_status take_chunks(splitter *s, tsm_pipeline *pipeline, tsm_error *err)
{
    tsm_emitter *emitter = s->pass->emitter;
    size_t slot, unreported = 0;
    while (s->document->stage != TSM_CHROME_FOREIGN && tsm_pipeline_next(pipeline, &slot)) {
        chunk *c = &s->slots[slot];
        if (c->status != TSM_OK) {
            *err = c->error;
            return c->status;
        }
        take_chunk(s, c);
        s->pass->trace->failed |= s->pending.failed;
        TSM_TRY(tsm_trace_check(s->pass->trace, err));
        if ((unreported += c->size) >= PROGRESS_BYTES || emitter->status != TSM_OK) {
            TSM_TRY(tsm_emitter_flush(emitter, err));
            unreported = 0;
        }
    }
    read_pending(s, 0, true);
    tsm_chrome_document_end(s->document, s->pending_offset + s->pending.size);
    return tsm_trace_check(s->pass->trace, err);
}

tsm_status tsm_chrome_read_chunks(const tsm_pass *pass, size_t chunk_size, tsm_chrome_document *document,
                                  tsm_error *err)
{
    splitter s = {.pass = pass, .chunk_size = chunk_size, .scan = tsm_json_best_scanner(), .document = document};
    s.plain = tsm_input_is_plain_file(pass->input, &s.plain_size);
    tsm_pipeline_plan plan = {.context = &s, .fill = fill_chunk, .work = parse_chunk};
    plan.threads = TSM_MIN(pass->threads, MOST_THREADS);
    /* Each slot learns the names for itself, which is much of the work on a small file. */
    plan.slot_count = plan.threads > 1 ? plan.threads + 6 : 1;
    if (!(s.slots = calloc(plan.slot_count, sizeof *s.slots)))
        return tsm_fail_memory(err);
    tsm_pipeline *pipeline = NULL;
    tsm_status status = tsm_pipeline_start(&plan, &pipeline, err);
    if (status == TSM_OK)
        status = take_chunks(&s, pipeline, err);
    tsm_pipeline_stop(pipeline);
    for (size_t i = 0; i < plan.slot_count; i++) {
        free(s.slots[i].text);
        tsm_chrome_batch_free(&s.slots[i].batch);
    }
    free(s.slots);
    tsm_chrome_batch_free(&s.batch);
    tsm_buf_free(&s.pending);
    return status;
}
