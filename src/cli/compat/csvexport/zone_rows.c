/* zone_rows.c: one line for each zone. There can be a billion, so pieces are formatted in parallel. */
#include "base/number.h"
#include "base/pipeline.h"
#include "cli/compat/csvexport/fields.h"
#include "cli/compat/csvexport/print.h"

enum {
    SLOT_COUNT = 16,
    PIECE_BYTES = 256 * 1024,
    USUAL_FIGURES_BYTES = 32, /* A 64-bit start, a separator and a 32-bit duration. */
    MILLION = 1000000,
    COPY_STEP = 16, /* The parts that lines share are copied in steps this long, past their end. */
};

/* A place among a location's rows. */
typedef struct {
    const tsm_export_location *location;
    const tsm_export_run *run; /* NULL after the last. */
    size_t row;
} place;

typedef struct {
    place from;
    size_t row_count;
    tsm_buf head, tail; /* What comes before and after the two times, on a line with no text. */
    tsm_buf text;
} piece;

typedef struct {
    const tsm_export *export;
    bool plain_separator; /* It is one byte that no number holds, so numbers need no look. */
    size_t next_location;
    place next;
    piece pieces[SLOT_COUNT];
    uint32_t triples[1000]; /* The characters of "000" to "999", the first in the lowest byte. */
} job;

/* Moves on within the run by up to `most` rows, and gives how many. */
static size_t advance(place *at, size_t most)
{
    size_t left = tsm_export_run_size(at->location, at->run) - at->row;
    if (most < left) {
        at->row += most;
        return most;
    }
    *at = (place){at->location, at->run->next, 0};
    return left;
}

static bool choose_rows(void *context, size_t slot, uint64_t chunk)
{
    (void)chunk;
    job *j = context;
    while (!j->next.run) {
        if (j->next_location == j->export->locations.count)
            return false;
        const tsm_export_location *location = &j->export->locations.items[j->next_location++];
        j->next = (place){location, location->first_run, 0};
    }
    piece *p = &j->pieces[slot];
    p->from = j->next;
    size_t most = 1 + PIECE_BYTES / (p->from.location->name.size + p->from.location->file.size + USUAL_FIGURES_BYTES);
    for (p->row_count = 0; j->next.run && p->row_count < most;)
        p->row_count += advance(&j->next, most - p->row_count);
    return true;
}

static void add_tail(const tsm_export *export, uint32_t thread, uint32_t text, tsm_buf *out)
{
    tsm_field_int(out, export->arguments->separator, thread, false);
    tsm_field_text(out, export->arguments->separator, tsm_string_pool_get(&export->texts, text), true);
}

static void add_any_line(const tsm_export *export, piece *p, const tsm_export_run *run, const tsm_export_row *row)
{
    tsm_export_wide_row values = tsm_export_row_values(export, row);
    bool on_gpu = export->arguments->mode == TSM_EXPORT_GPU_ZONES;
    tsm_buf_add(&p->text, tsm_buf_str(&p->head));
    tsm_field_int(&p->text, export->arguments->separator, run->base + values.start, false);
    tsm_field_int(&p->text, export->arguments->separator, values.duration, on_gpu);
    if (!on_gpu)
        add_tail(export, run->thread, values.text, &p->text);
}

TSM_INLINE char *copy_in_steps(char *out, tsm_str text)
{
    for (size_t done = 0; done < text.size; done += COPY_STEP)
        memcpy(out + done, text.data + done, COPY_STEP);
    return out + text.size;
}

static bool is_usual(const tsm_export_row *row)
{
    return row->duration < TSM_EXPORT_WIDE_ROW;
}

/* With leading zeros, and the first digit in the lowest byte. */
TSM_INLINE uint64_t six_digits(const job *j, uint32_t value)
{
    return j->triples[value / 1000] | (uint64_t)j->triples[value % 1000] << 24;
}

/* Like tsm_print_uint, but from a table where it can. */
TSM_INLINE char *print_short(const job *j, char *out, uint64_t value)
{
    if (TSM_UNLIKELY(value >= MILLION))
        return tsm_print_uint(out, value);
    uint64_t digits = six_digits(j, (uint32_t)value);
    unsigned zeros = (unsigned)__builtin_ctzll((digits & 0x0F0F0F0F0F) | (uint64_t)1 << 40) / 8;
    digits >>= 8 * zeros;
    memcpy(out, &digits, sizeof digits);
    return out + 6 - zeros;
}

/* The whole milliseconds of the last start that was printed, which the next often shares. */
typedef struct {
    uint64_t from;
    size_t size;
    char digits[TSM_NUMBER_ROOM];
} milliseconds;

TSM_INLINE char *print_start(const job *j, char *out, uint64_t start, milliseconds *last)
{
    if (TSM_UNLIKELY(start < MILLION))
        return tsm_print_uint(out, start);
    if (start - last->from >= MILLION) {
        last->from = start - start % MILLION;
        last->size = (size_t)(print_short(j, last->digits, start / MILLION) - last->digits);
    }
    uint64_t rest = six_digits(j, (uint32_t)(start - last->from));
    out = (char *)memcpy(out, last->digits, COPY_STEP) + last->size;
    memcpy(out, &rest, sizeof rest);
    return out + 6;
}

/* Stops at the first row that is not usual, and gives it. `base` is not negative. */
static const tsm_export_row *add_usual_lines(const job *j, piece *p, int64_t base, const tsm_export_row *row,
                                             const tsm_export_row *end)
{
    char separator = j->export->arguments->separator.data[0];
    milliseconds last = {0};
    tsm_str head = tsm_buf_str(&p->head), tail = tsm_buf_str(&p->tail);
    char *out = tsm_buf_room(&p->text, (size_t)(end - row) * (head.size + USUAL_FIGURES_BYTES + tail.size) +
                                           TSM_NUMBER_ROOM + COPY_STEP);
    if (!out)
        return end;
    for (; row < end && is_usual(row); row++) {
        out = print_start(j, copy_in_steps(out, head), (uint64_t)base + row->start, &last);
        *out++ = separator;
        out = copy_in_steps(print_short(j, out, row->duration), tail);
    }
    p->text.size = (size_t)(out - p->text.data);
    return row;
}

static void add_lines(const job *j, piece *p, const tsm_export_run *run, const tsm_export_row *row,
                      const tsm_export_row *end)
{
    const tsm_export_arguments *arguments = j->export->arguments;
    p->tail.size = 0;
    tsm_field_text(&p->tail, arguments->separator, TSM_STR(""), arguments->mode == TSM_EXPORT_GPU_ZONES);
    if (arguments->mode != TSM_EXPORT_GPU_ZONES)
        add_tail(j->export, run->thread, 0, &p->tail);
    p->text.failed |=
        !tsm_buf_room(&p->head, COPY_STEP) || !tsm_buf_room(&p->tail, COPY_STEP) || p->head.failed || p->tail.failed;
    while (row < end && !p->text.failed) {
        if (j->plain_separator && run->base >= 0 && is_usual(row))
            row = add_usual_lines(j, p, run->base, row, end);
        else if ((row++)->duration != TSM_EXPORT_NO_ROW)
            add_any_line(j->export, p, run, row - 1);
    }
}

static void format_rows(void *context, size_t slot, uint64_t chunk)
{
    (void)chunk;
    job *j = context;
    piece *p = &j->pieces[slot];
    p->head.size = p->text.size = 0;
    tsm_export_add_location(j->export, p->from.location, &p->head);
    place at = p->from;
    for (size_t left = p->row_count; left > 0;) {
        const tsm_export_run *run = at.run;
        const tsm_export_row *rows = run->rows + at.row;
        size_t count = advance(&at, left);
        add_lines(j, p, run, rows, rows + count);
        left -= count;
    }
}

tsm_status tsm_export_print_zones(const tsm_export *export, unsigned threads, tsm_output *output, tsm_error *err)
{
    tsm_str separator = export->arguments->separator;
    job j = {.export = export, .plain_separator = separator.size == 1 && !strchr("-0123456789", separator.data[0])};
    for (unsigned i = 0; i < TSM_COUNT(j.triples); i++)
        j.triples[i] = ('0' + i / 100) | ('0' + i / 10 % 10) << 8 | ('0' + i % 10) << 16;
    tsm_pipeline_plan plan = {
        .context = &j, .fill = choose_rows, .work = format_rows, .slot_count = SLOT_COUNT, .threads = threads};
    tsm_pipeline *pipeline;
    TSM_TRY(tsm_pipeline_start(&plan, &pipeline, err));
    tsm_status status = TSM_OK;
    for (size_t slot; status == TSM_OK && tsm_pipeline_next(pipeline, &slot);) {
        const tsm_buf *text = &j.pieces[slot].text;
        status = text->failed ? tsm_fail_memory(err) : tsm_output_write(output, tsm_buf_str(text), err);
    }
    tsm_pipeline_stop(pipeline);
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        tsm_buf_free(&j.pieces[slot].head);
        tsm_buf_free(&j.pieces[slot].tail);
        tsm_buf_free(&j.pieces[slot].text);
    }
    return status;
}
