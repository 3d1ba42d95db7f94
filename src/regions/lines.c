#include "regions/lines.h"

#include "base/buf.h"
#include "base/pipeline.h"

#include <inttypes.h>

/* A chunk and its numbers stay in the cache of the core that read it. */
enum { CHUNK_SIZE = 96 * 1024, FIRST_OVERRUN = 4 * 1024, LONGEST_LINE_MIB = 256, MOST_SLOTS = 24 };

typedef struct {
    tsm_buf text;
    size_t start; /* Of its first line in `text`. */
    tsm_line_batch batch;
    bool unfinished;
    bool damaged; /* The compressed data ended early, in or after this chunk's last line. */
    tsm_error error;
} chunk;

struct tsm_line_stream {
    tsm_input *input;
    tsm_line_parser *parse;
    tsm_pipeline *pipeline;
    bool seekable;
    uint64_t file_size;
    /* Only for filling from a stream. */
    tsm_buf carried;
    bool drained;
    /* Only for the caller. */
    const chunk *current;
    size_t next_line, log_lines;
    chunk slots[MOST_SLOTS];
};

/* `offset` is that of the chunk in a seekable file. */
static tsm_status read_more(tsm_line_stream *s, chunk *c, uint64_t offset, size_t wanted, bool *ended)
{
    if (c->text.size >> 20 >= LONGEST_LINE_MIB)
        return tsm_fail(&c->error, TSM_LIMIT, "the line is longer than %d MiB", LONGEST_LINE_MIB);
    char *room = tsm_buf_room(&c->text, wanted);
    size_t got;
    if (!room)
        return tsm_fail_memory(&c->error);
    TSM_TRY(s->seekable ? tsm_input_read_at(s->input, offset + c->text.size, room, wanted, &got, &c->error)
                        : tsm_input_read(s->input, room, wanted, &got, &c->error));
    c->text.size += got;
    *ended = got < wanted;
    return TSM_OK;
}

/* A chunk owns the lines that follow its newlines, and reads on to the end of the last. */
static tsm_status read_from_file(tsm_line_stream *s, chunk *c, uint64_t offset)
{
    bool ended;
    TSM_TRY(read_more(s, c, offset, CHUNK_SIZE + FIRST_OVERRUN, &ended));
    if (offset > 0) {
        const char *newline = memchr(c->text.data, '\n', TSM_MIN(c->text.size, CHUNK_SIZE));
        c->start = newline ? (size_t)(newline + 1 - c->text.data) : c->text.size;
        if (!newline)
            return TSM_OK;
    }
    for (size_t searched = CHUNK_SIZE; searched < c->text.size;) {
        const char *newline = memchr(c->text.data + searched, '\n', c->text.size - searched);
        searched = c->text.size;
        if (newline)
            c->text.size = (size_t)(newline + 1 - c->text.data);
        else if (!ended)
            TSM_TRY(read_more(s, c, offset, searched - CHUNK_SIZE, &ended));
    }
    return TSM_OK;
}

/* What follows the chunk's last newline is carried to the next. */
static tsm_status read_from_stream(tsm_line_stream *s, chunk *c)
{
    tsm_buf_add(&c->text, tsm_buf_str(&s->carried));
    size_t searched, cut;
    do {
        searched = c->text.size;
        TSM_TRY(read_more(s, c, 0, CHUNK_SIZE, &s->drained));
        for (cut = c->text.size; !s->drained && cut > searched && c->text.data[cut - 1] != '\n';)
            cut--;
    } while (!s->drained && cut == searched);
    c->damaged = s->drained && tsm_input_damage(s->input);
    s->carried.size = 0;
    tsm_buf_add(&s->carried, tsm_str_skip(tsm_buf_str(&c->text), cut));
    c->text.size = cut;
    return s->carried.failed ? tsm_fail_memory(&c->error) : TSM_OK;
}

static bool fill(void *stream, size_t slot, uint64_t number)
{
    tsm_line_stream *s = stream;
    chunk *c = &s->slots[slot];
    if (s->seekable ? number * CHUNK_SIZE >= s->file_size : s->drained)
        return false;
    c->text.size = c->start = 0;
    c->error.status = TSM_OK;
    if (!s->seekable && read_from_stream(s, c) != TSM_OK)
        s->drained = true;
    return true;
}

static void work(void *stream, size_t slot, uint64_t number)
{
    tsm_line_stream *s = stream;
    chunk *c = &s->slots[slot];
    if (c->error.status != TSM_OK || (s->seekable && read_from_file(s, c, number * CHUNK_SIZE) != TSM_OK))
        return;
    c->unfinished = c->text.size > c->start && c->text.data[c->text.size - 1] != '\n';
    if (c->unfinished)
        tsm_buf_add_char(&c->text, '\n');
    char *end = tsm_buf_room(&c->text, TSM_LINE_PADDING);
    if (end) {
        memset(end, 0, TSM_LINE_PADDING);
        tsm_parse_lines(s->parse, c->text.data + c->start, end, &c->batch);
    }
    if (!end || c->text.failed || c->batch.failed)
        (void)tsm_fail_memory(&c->error);
}

tsm_status tsm_line_stream_open(tsm_input *input, tsm_line_parser *parse, size_t log_lines, size_t threads,
                                tsm_line_stream **out, tsm_error *err)
{
    tsm_line_stream *s = calloc(1, sizeof *s);
    if (!s)
        return tsm_fail_memory(err);
    s->input = input;
    s->parse = parse;
    s->log_lines = log_lines;
    threads = TSM_MIN(threads ? threads : tsm_available_cpus(), MOST_SLOTS);
    s->seekable = tsm_input_is_plain_file(input, &s->file_size);
    size_t slot_count = threads > 1 ? TSM_MIN(3 * threads, MOST_SLOTS) : 2;
    tsm_pipeline_plan plan = {s, fill, work, .slot_count = slot_count, .threads = (unsigned)threads};
    tsm_status status = tsm_pipeline_start(&plan, &s->pipeline, err);
    if (status == TSM_OK)
        *out = s;
    else
        free(s);
    return status;
}

static tsm_status refuse_damage(const tsm_line_stream *s, uint64_t line, tsm_error *err)
{
    return tsm_fail(err, TSM_TRUNCATED, "line %" PRIu64 ": %s", line, tsm_input_damage(s->input));
}

static tsm_status give_line(tsm_line_stream *s, tsm_line_place *place, tsm_error *err)
{
    static const tsm_profile_line log_line = {.kind = TSM_LINE_IGNORED};
    const chunk *c = s->current;
    place->line = place->number++ < s->log_lines ? &log_line : &c->batch.lines.items[s->next_line];
    place->numbers = c->batch.numbers.items + place->line->first;
    s->next_line++;
    place->unfinished = c->unfinished && s->next_line == c->batch.lines.count;
    if (c->damaged && (place->unfinished || place->line->kind == TSM_LINE_BAD))
        return refuse_damage(s, place->number, err);
    if (place->line->kind != TSM_LINE_BAD)
        return TSM_OK;
    if (place->unfinished)
        return tsm_fail(err, TSM_TRUNCATED, "line %" PRIu64 ": the file is cut off in this line", place->number);
    return tsm_fail(err, TSM_CORRUPT, "line %" PRIu64 ": expected %s", place->number, place->line->fault);
}

tsm_status tsm_line_stream_next(tsm_line_stream *s, tsm_line_place *place, tsm_error *err)
{
    place->line = NULL;
    place->new_chunk = false;
    while (!s->current || s->next_line == s->current->batch.lines.count) {
        if (s->current && s->current->damaged)
            return refuse_damage(s, place->number + 1, err);
        size_t slot;
        s->current = NULL;
        if (!tsm_pipeline_next(s->pipeline, &slot))
            return TSM_OK;
        const tsm_error *failure = &s->slots[slot].error;
        if (failure->status != TSM_OK)
            return tsm_fail(err, failure->status, "from line %" PRIu64 ": %s", place->number + 1, failure->message);
        s->current = &s->slots[slot];
        s->next_line = 0;
        place->new_chunk = true;
    }
    return give_line(s, place, err);
}

void tsm_line_stream_close(tsm_line_stream *s)
{
    if (!s)
        return;
    tsm_pipeline_stop(s->pipeline);
    for (chunk *c = s->slots; c < s->slots + MOST_SLOTS; c++) {
        tsm_buf_free(&c->text);
        tsm_vec_free(&c->batch.lines);
        tsm_vec_free(&c->batch.numbers);
    }
    tsm_buf_free(&s->carried);
    free(s);
}
