#include "read/paje/records.h"

#include "base/number.h"

#include <math.h>

enum { MOST_KEY_BYTES = 2 * 1024 * 1024 };

TSM_INLINE bool parse_id(tsm_str text, int64_t *id)
{
    unsigned first = (unsigned)(text.data[0] - '0'), second = (unsigned)(text.data[1] - '0');
    *id = text.size == 1 ? first : first * 10 + second;
    return (first <= 9 && (text.size == 1 || (text.size == 2 && second <= 9))) || tsm_parse_int(text, id);
}

static uint64_t offset_in_file(const tsm_paje_batch *batch, const char *line)
{
    return batch->offset + (uint64_t)(line - batch->text.data);
}

TSM_INLINE const tsm_paje_layout *find_layout(const tsm_paje_batch *batch, const tsm_paje_fields *fields)
{
    int64_t id;
    if (!parse_id(tsm_paje_field(fields, 0), &id))
        return NULL;
    uint64_t address = tsm_map_get(&batch->layouts, (uint64_t)id, 0);
    if (address == TSM_ABSENT)
        return NULL;
    const tsm_paje_layout *layout = (const tsm_paje_layout *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    bool is_declared = layout->offset < offset_in_file(batch, fields->line);
    return is_declared && layout->action != TSM_PAJE_UNKNOWN ? layout : NULL;
}

/* Where a field lies in the copy of `key`; empty if it is no part of it. */
static tsm_str within_copy(tsm_str field, tsm_str key, const char *copy)
{
    bool is_inside = field.size > 0 && field.data >= key.data && field.data < key.data + key.size;
    return is_inside ? (tsm_str){copy + (field.data - key.data), field.size} : TSM_STR("");
}

static uint32_t add_subject(tsm_paje_batch *batch, const tsm_paje_layout *layout, const tsm_paje_fields *fields,
                            tsm_str key)
{
    size_t padded = key.size + sizeof(uint64_t);
    char *copy = tsm_arena_alloc(&batch->keys, padded);
    if ((batch->failed |= !copy))
        return TSM_PAJE_LEFT_OUT;
    tsm_paje_subject subject = {.layout = layout,
                                .key = {memcpy(copy, key.data, padded), key.size},
                                .container = within_copy(tsm_paje_get(layout, fields, TSM_PAJE_CONTAINER), key, copy),
                                .type = within_copy(tsm_paje_get(layout, fields, TSM_PAJE_TYPE), key, copy),
                                .value = within_copy(tsm_paje_get(layout, fields, TSM_PAJE_VALUE), key, copy)};
    batch->key_bytes += padded + sizeof subject;
    batch->failed |= !tsm_vec_push(&batch->subjects, subject);
    return (uint32_t)batch->subjects.count - 1;
}

static void forget_subjects(tsm_paje_batch *batch)
{
    batch->subjects.count = batch->key_bytes = 0;
    tsm_arena_clear(&batch->keys);
    memset(&batch->shapes, 0, sizeof batch->shapes);
}

/* A key's first and last eight bytes, which are all of most keys. */
TSM_INLINE void ends_of(tsm_str key, uint64_t *head, uint64_t *tail)
{
    *head = tsm_paje_load(key.data) & tsm_paje_first_bytes(key.size);
    *tail = key.size >= 8 ? tsm_paje_load(key.data + key.size - 8) : 0;
}

TSM_INLINE uint32_t find_subject(tsm_paje_batch *batch, const tsm_paje_layout *layout, const tsm_paje_fields *fields)
{
    uint32_t from = fields->edges[2 * layout->subject_first], to = fields->edges[2 * layout->subject_last + 1];
    tsm_str key = {fields->line + from, to - from};
    uint64_t head, tail, known_head, known_tail;
    ends_of(key, &head, &tail);
    uint64_t hash = ((head + (uint64_t)layout->id) * 0x9E3779B97F4A7C15u ^ tail) * 0xD6E8FEB86659FD93u;
    uint32_t *guess = &batch->recent[(hash >> 48) % TSM_PAJE_RECENT_SUBJECTS];
    if (TSM_LIKELY(*guess < batch->subjects.count)) {
        const tsm_paje_subject *known = &batch->subjects.items[*guess];
        ends_of(known->key, &known_head, &known_tail);
        if (known->layout == layout && known->key.size == key.size && known_head == head && known_tail == tail &&
            (key.size <= 16 || memcmp(known->key.data, key.data, key.size) == 0))
            return *guess;
    }
    return *guess = add_subject(batch, layout, fields, key);
}

static bool is_placed(const tsm_paje_layout *layout)
{
    return layout->action >= TSM_PAJE_SET_STATE;
}

TSM_INLINE void describe_record(tsm_paje_record *record, const char *text, const char *line, tsm_str value)
{
    record->offset = (uint32_t)(line - text);
    record->value.offset = (uint32_t)(value.data - text);
    record->value.size = (uint32_t)value.size;
}

TSM_INLINE bool parse_number(tsm_str text, double *number)
{
    return tsm_parse_real(text, number) && isfinite(*number);
}

static bool read_number(tsm_paje_batch *batch, tsm_str text, double *number)
{
    char room[TSM_PAJE_NUMBER_ROOM];
    if (parse_number(text, number))
        return true;
    if (!tsm_paje_mend_comma(&text, room) || !parse_number(text, number))
        return false;
    tsm_paje_count_fault(&batch->faults, TSM_PAJE_DECIMAL_COMMA, batch->line_count);
    return true;
}

static bool read_time(tsm_paje_batch *batch, int decimals, tsm_str text, int64_t *time)
{
    char room[TSM_PAJE_NUMBER_ROOM];
    if (!tsm_paje_parse_time(TSM_PAJE_PORTABLE, text, decimals, &batch->times, time)) {
        if (!tsm_paje_mend_comma(&text, room) ||
            !tsm_paje_parse_time(TSM_PAJE_PORTABLE, text, decimals, &batch->times, time))
            return false;
        tsm_paje_count_fault(&batch->faults, TSM_PAJE_DECIMAL_COMMA, batch->line_count);
    }
    batch->times.first = TSM_MIN(batch->times.first, *time);
    batch->times.last = TSM_MAX(batch->times.last, *time);
    return true;
}

static uint32_t subject_of(tsm_paje_batch *batch, const tsm_paje_filter *filter, const tsm_paje_layout *layout,
                           const tsm_paje_fields *fields)
{
    if (!is_placed(layout))
        return add_subject(batch, layout, fields, (tsm_str){fields->line, 0});
    return filter->natures & TSM_PAJE_NATURE(layout->nature) ? find_subject(batch, layout, fields) : TSM_PAJE_LEFT_OUT;
}

/* There must be room for a record. */
static tsm_paje_fault parse_fields(tsm_paje_batch *batch, const tsm_paje_filter *filter, const tsm_paje_fields *fields,
                                   bool is_unended)
{
    if (fields->count == 0)
        return fields->unclosed ? TSM_PAJE_UNDECLARED : TSM_PAJE_SOUND;
    const tsm_paje_layout *layout = find_layout(batch, fields);
    if (!layout)
        return fields->line[fields->edges[0]] == '%' ? TSM_PAJE_SOUND : TSM_PAJE_UNDECLARED;
    if (fields->count < (is_unended ? layout->most : layout->least) || fields->count > layout->most || fields->unclosed)
        return layout->action == TSM_PAJE_DEFINE_VALUE ? TSM_PAJE_BAD_DEFINITION : TSM_PAJE_FIELD_COUNT;
    tsm_paje_record *record = &batch->records.items[batch->records.count];
    *record = (tsm_paje_record){.time = INT64_MIN, .line = batch->line_count};
    if (layout->position[TSM_PAJE_TIME] != TSM_PAJE_NO_FIELD &&
        !read_time(batch, filter->decimals, tsm_paje_get(layout, fields, TSM_PAJE_TIME), &record->time))
        return TSM_PAJE_BAD_TIME;
    record->subject = subject_of(batch, filter, layout, fields);
    if (is_placed(layout))
        tsm_paje_learn_shape(&batch->shapes, layout, fields, record->subject);
    if (record->subject == TSM_PAJE_LEFT_OUT || record->time > filter->stop)
        return TSM_PAJE_SOUND;
    tsm_str value = layout->action >= TSM_PAJE_NEW_EVENT ? tsm_paje_get(layout, fields, TSM_PAJE_VALUE)
                                                         : (tsm_str){fields->line, 0};
    describe_record(record, batch->text.data, fields->line, value);
    if (is_placed(layout) && layout->nature == TSM_PAJE_VARIABLES && !read_number(batch, value, &record->number))
        return TSM_PAJE_BAD_NUMBER;
    batch->records.count++;
    return TSM_PAJE_SOUND;
}

static __attribute__((noinline)) void parse_any_line(tsm_paje_batch *batch, const tsm_paje_filter *filter,
                                                     const char *line)
{
    tsm_paje_fields fields;
    const char *next = tsm_paje_split_padded(line, &fields);
    bool is_unended = next == batch->text.data + batch->text.size && batch->is_unended;
    tsm_paje_fault fault;
    if (++batch->line_count == 1 && batch->begins_too_long)
        fault = TSM_PAJE_LONG_LINE;
    else if (memchr(line, '\0', (size_t)(next - line)))
        fault = TSM_PAJE_ZERO_BYTE;
    else
        fault = parse_fields(batch, filter, &fields, is_unended);
    if (fault != TSM_PAJE_SOUND && offset_in_file(batch, line) < batch->header_offset)
        fault = TSM_PAJE_BEFORE_HEADER;
    if (fault != TSM_PAJE_SOUND && !(batch->is_cut = is_unended))
        tsm_paje_count_fault(&batch->faults, fault, batch->line_count);
}

/* Takes sound lines of known shapes, and gives the first that it leaves. The batch's counts are copied, since the
 * compiler must take each store to a record to change them. */
TSM_INLINE const tsm_paje_outline *parse_known_lines(tsm_paje_form form, tsm_paje_batch *batch, int decimals,
                                                     int64_t stop, const tsm_paje_outline *at,
                                                     const tsm_paje_outline *end)
{
    tsm_paje_record *record = batch->records.items + batch->records.count;
    const char *text = batch->text.data;
    int64_t first = batch->times.first, last = batch->times.last, time;
    uint32_t line_count = batch->line_count;
    for (; at < end; at++) {
        if (TSM_UNLIKELY(!at->shape.is_known ||
                         !tsm_paje_parse_time(form, tsm_paje_time_of(at), decimals, &batch->times, &time)))
            break;
        describe_record(record, text, at->line, tsm_paje_last_word_of(at));
        if (at->shape.has_number && !parse_number(tsm_paje_last_word_of(at), &record->number))
            break;
        record->time = time;
        record->line = ++line_count;
        record->subject = at->shape.subject;
        record += (at->shape.subject != TSM_PAJE_LEFT_OUT) & (time <= stop);
        first = TSM_MIN(first, time);
        last = TSM_MAX(last, time);
    }
    batch->records.count = (size_t)(record - batch->records.items);
    batch->times.first = first;
    batch->times.last = last;
    batch->line_count = line_count;
    return at;
}

TSM_INLINE void parse_lines(tsm_paje_form form, tsm_paje_batch *batch, const tsm_paje_filter *filter)
{
    tsm_paje_outline outlines[TSM_PAJE_LINES_AT_ONCE];
    for (const char *line = batch->text.data, *text_end = line + batch->text.size; line < text_end;) {
        if ((batch->failed |= !tsm_vec_reserve(&batch->records, batch->records.count + TSM_PAJE_LINES_AT_ONCE)))
            return;
        const tsm_paje_outline *end =
            outlines + tsm_paje_recognise(&batch->shapes, &line, text_end, outlines, TSM_PAJE_LINES_AT_ONCE);
        for (const tsm_paje_outline *at = outlines;
             (at = parse_known_lines(form, batch, filter->decimals, filter->stop, at, end)) < end; at++)
            parse_any_line(batch, filter, at->line);
    }
}

#ifdef __x86_64__
static TSM_PAJE_WITH_AVX2 void parse_lines_avx2(tsm_paje_batch *batch, const tsm_paje_filter *filter)
{
    parse_lines(TSM_PAJE_AVX2, batch, filter);
}
#endif

void tsm_paje_parse(tsm_paje_batch *batch, const tsm_paje_filter *filter)
{
    batch->records.count = batch->line_count = 0;
    batch->times = (tsm_paje_times){.first = INT64_MAX, .last = INT64_MIN};
    batch->faults = (tsm_paje_faults){0};
    batch->is_cut = false;
    if (batch->key_bytes > MOST_KEY_BYTES)
        forget_subjects(batch);
#ifdef __x86_64__
    if (tsm_paje_has_avx2()) {
        parse_lines_avx2(batch, filter);
        return;
    }
#endif
    parse_lines(TSM_PAJE_VECTORS, batch, filter);
}

void tsm_paje_batch_free(tsm_paje_batch *batch)
{
    tsm_buf_free(&batch->text);
    tsm_map_free(&batch->layouts);
    tsm_vec_free(&batch->records);
    tsm_vec_free(&batch->subjects);
    tsm_arena_free(&batch->keys);
}
