#include "read/paje/chunks.h"

#include "base/pipeline.h"
#include "base/utf8.h"
#include "read/paje/opening.h"

#include <inttypes.h>

enum { MOST_THREADS = 12 };

typedef struct {
    tsm_paje_batch batch;
    tsm_status status;
    tsm_error error;
    size_t bad_line; /* Within the batch, if the error is the header's. */
} chunk;

typedef struct {
    tsm_input *input;
    const tsm_paje_chunk_plan *plan;
    tsm_paje_header *header;
    tsm_paje_opening opening;
    chunk *slots;
    tsm_buf carried; /* The beginning of the next chunk's first line. */
    uint64_t offset;
    bool drained;
} cutter;

/* A log may have been joined to a file that begins with a byte-order mark. */
static void blank_marks(char *text, size_t size)
{
    const size_t mark_size = strlen(TSM_BYTE_ORDER_MARK);
    for (char *at = text; size > 0 && (at = memmem(at, size - (size_t)(at - text), TSM_BYTE_ORDER_MARK, mark_size));)
        memset(at, ' ', mark_size);
}

static void turn_cr_into_lf(char *text, size_t size)
{
    for (char *at = text; (at = memchr(at, '\r', size - (size_t)(at - text))); at++)
        *at = '\n';
}

/* Reads until the text holds a line end or the input ends, and gives the size of its whole lines. */
static tsm_status read_lines(cutter *c, tsm_paje_batch *batch, size_t *whole, tsm_error *err)
{
    tsm_buf *text = &batch->text;
    batch->begins_too_long = false;
    for (*whole = 0; *whole == 0 && !c->drained;) {
        if (text->size > TSM_PAJE_LONGEST_LINE) { /* Memory stays bounded, and what is left is still a bad line. */
            text->data[0] = '?';
            text->size = 1;
            batch->begins_too_long = true;
        }
        size_t got, wanted = TSM_PAJE_CHUNK_SIZE;
        char *room = tsm_buf_room(text, wanted + 1 + TSM_PAJE_PADDING);
        if (!room)
            return tsm_fail_memory(err);
        TSM_TRY(tsm_input_read(c->input, room, wanted, &got, err));
        text->size += got;
        c->drained = got < wanted;
        if (c->opening.ends_in_cr)
            turn_cr_into_lf(room, got);
        const char *last = memrchr(room, '\n', got);
        *whole = last ? (size_t)(last + 1 - text->data) : 0;
    }
    return TSM_OK;
}

static tsm_status read_text(cutter *c, tsm_paje_batch *batch, tsm_error *err)
{
    tsm_buf *text = &batch->text;
    size_t whole;
    text->size = 0;
    tsm_buf_add(text, tsm_buf_str(&c->carried));
    TSM_TRY(read_lines(c, batch, &whole, err));
    c->carried.size = 0;
    tsm_buf_add(&c->carried, tsm_str_skip(tsm_buf_str(text), whole));
    batch->is_unended = c->drained && whole < text->size && !tsm_input_damage(c->input);
    if (batch->is_unended)
        tsm_buf_add_char(text, '\n');
    else
        text->size = whole;
    if (text->failed || c->carried.failed)
        return tsm_fail_memory(err);
    memset(text->data + text->size, 0, TSM_PAJE_PADDING);
    if (c->offset == 0)
        blank_marks(text->data, TSM_MIN(c->opening.offset, text->size));
    batch->offset = c->offset;
    batch->header_offset = c->opening.offset;
    c->offset += text->size;
    return TSM_OK;
}

static bool begins_line(const char *text, const char *at)
{
    while (at > text && tsm_paje_is_blank(at[-1]))
        at--;
    return at == text || at[-1] == '\n';
}

static size_t line_number_at(const char *text, const char *at)
{
    size_t number = 1;
    for (; text < at; text++)
        number += *text == '\n';
    return number;
}

/* Declarations may stand anywhere, and the lines after one cannot be parsed without it. */
static tsm_status read_declarations(cutter *c, chunk *slot, tsm_error *err)
{
    tsm_paje_batch *batch = &slot->batch;
    const char *text = batch->text.data, *end = text + batch->text.size;
    for (const char *at = text; (at = memchr(at, '%', (size_t)(end - at))); at++) {
        uint64_t offset = batch->offset + (uint64_t)(at - text);
        bool declares = offset == c->opening.offset || (offset > c->opening.offset && begins_line(text, at));
        if (declares && tsm_paje_header_take(c->header, at + 1, offset, err) != TSM_OK) {
            slot->bad_line = line_number_at(text, at);
            return err->status;
        }
    }
    for (size_t i = batch->layouts.count; i < c->header->layouts.count; i++) {
        const tsm_paje_layout *layout = c->header->layouts.items[i];
        if (!tsm_map_put(&batch->layouts, (uint64_t)layout->id, 0, (uintptr_t)layout))
            return tsm_fail_memory(err);
    }
    if (!c->drained || !c->header->is_open)
        return TSM_OK;
    slot->bad_line = line_number_at(text, end) - 1;
    return tsm_fail(err, TSM_TRUNCATED, "the file ends inside an %%EventDef");
}

static bool fill_chunk(void *context, size_t index, uint64_t number)
{
    (void)number;
    cutter *c = context;
    chunk *slot = &c->slots[index];
    if (c->drained)
        return false;
    slot->bad_line = SIZE_MAX;
    if ((slot->status = read_text(c, &slot->batch, &slot->error)) == TSM_OK)
        slot->status = read_declarations(c, slot, &slot->error);
    c->drained |= slot->status != TSM_OK;
    return true;
}

static void parse_chunk(void *context, size_t index, uint64_t number)
{
    (void)number;
    const cutter *c = context;
    chunk *slot = &c->slots[index];
    if (slot->status == TSM_OK)
        tsm_paje_parse(&slot->batch, &c->plan->filter);
    if (slot->batch.failed)
        slot->status = tsm_fail_memory(&slot->error);
}

static tsm_status take_chunks(const cutter *c, tsm_pipeline *pipeline, tsm_error *err)
{
    uint64_t lines = 0;
    for (size_t index; tsm_pipeline_next(pipeline, &index);) {
        chunk *slot = &c->slots[index];
        if (slot->status != TSM_OK) {
            *err = slot->error;
            if (slot->bad_line != SIZE_MAX)
                tsm_error_wrap(err, "line %" PRIu64, lines + slot->bad_line);
            return slot->status;
        }
        if (!c->plan->take(c->plan->context, &slot->batch, lines))
            break;
        lines += slot->batch.line_count;
    }
    return TSM_OK;
}

tsm_status tsm_paje_read_chunks(const tsm_pass *pass, const tsm_paje_chunk_plan *plan, tsm_paje_header *header,
                                tsm_error *err)
{
    cutter c = {.input = pass->input, .plan = plan, .header = header};
    if (!tsm_paje_find_opening(tsm_input_head(pass->input), &c.opening))
        return tsm_fail(err, TSM_IO, "the file changed while it was being read");
    tsm_pipeline_plan stages = {.context = &c, .fill = fill_chunk, .work = parse_chunk};
    stages.threads = TSM_MIN(pass->threads, MOST_THREADS);
    stages.slot_count = stages.threads > 1 ? stages.threads + 4 : 2;
    if (!(c.slots = calloc(stages.slot_count, sizeof *c.slots)))
        return tsm_fail_memory(err);
    tsm_pipeline *pipeline = NULL;
    tsm_status status = tsm_pipeline_start(&stages, &pipeline, err);
    if (status == TSM_OK)
        status = take_chunks(&c, pipeline, err);
    tsm_pipeline_stop(pipeline);
    for (size_t i = 0; i < stages.slot_count; i++)
        tsm_paje_batch_free(&c.slots[i].batch);
    free(c.slots);
    tsm_buf_free(&c.carried);
    return status;
}
