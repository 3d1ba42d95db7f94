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

TSM_INLINE const tsm_paje_layout *find_layout(const tsm_paje_batch *batch, const tsm_paje_fields *fields)
{
    int64_t id;
    if (!parse_id(tsm_paje_field(fields, 0), &id))
        return NULL;
    uint64_t address = tsm_map_get(&batch->layouts, (uint64_t)id, 0);
    if (address == TSM_ABSENT)
        return NULL;
    const tsm_paje_layout *layout = (const tsm_paje_layout *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    bool is_declared = layout->offset < batch->offset + (uint64_t)(fields->line - batch->text.data);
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

/* Adds the record, which has room. `subject` is TSM_PAJE_LEFT_OUT if only its time counts. */
TSM_INLINE tsm_paje_fault add_record(tsm_paje_batch *batch, const tsm_paje_filter *filter, const char *line,
                                     int64_t time, uint32_t subject, tsm_paje_nature nature, tsm_str value)
{
    tsm_paje_record *record = &batch->records.items[batch->records.count];
    record->time = time;
    record->value.offset = (uint32_t)(value.data - batch->text.data);
    record->value.size = (uint32_t)value.size;
    record->offset = (uint32_t)(line - batch->text.data);
    record->line = batch->line_count;
    record->subject = subject;
    bool is_kept = (subject != TSM_PAJE_LEFT_OUT) & (time <= filter->stop);
    if (is_kept & (nature == TSM_PAJE_VARIABLES) &&
        !(tsm_parse_real(value, &record->number) && isfinite(record->number)))
        return TSM_PAJE_BAD_NUMBER;
    batch->records.count += is_kept;
    return TSM_PAJE_SOUND;
}

static uint32_t subject_of(tsm_paje_batch *batch, const tsm_paje_filter *filter, const tsm_paje_layout *layout,
                           const tsm_paje_fields *fields)
{
    if (!is_placed(layout))
        return add_subject(batch, layout, fields, (tsm_str){fields->line, 0});
    return filter->natures & TSM_PAJE_NATURE(layout->nature) ? find_subject(batch, layout, fields) : TSM_PAJE_LEFT_OUT;
}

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
    int64_t time = INT64_MIN;
    if (layout->position[TSM_PAJE_TIME] != TSM_PAJE_NO_FIELD &&
        !tsm_paje_parse_time(tsm_paje_get(layout, fields, TSM_PAJE_TIME), filter->decimals, &batch->times, &time))
        return TSM_PAJE_BAD_TIME;
    uint32_t subject = subject_of(batch, filter, layout, fields);
    if (is_placed(layout))
        tsm_paje_learn_shape(&batch->shapes, layout, fields, subject);
    tsm_str value = layout->action >= TSM_PAJE_NEW_EVENT ? tsm_paje_get(layout, fields, TSM_PAJE_VALUE)
                                                         : (tsm_str){fields->line, 0};
    return add_record(batch, filter, fields->line, time, subject,
                      is_placed(layout) ? layout->nature : TSM_PAJE_CONTAINERS, value);
}

/* Both of these give the start of the next line. */
static __attribute__((noinline)) const char *parse_any_line(tsm_paje_batch *batch, const tsm_paje_filter *filter,
                                                            const char *line)
{
    tsm_paje_fields fields;
    const char *next = tsm_paje_split_padded(line, &fields);
    bool is_unended = next == batch->text.data + batch->text.size && batch->is_unended;
    tsm_paje_fault fault = parse_fields(batch, filter, &fields, is_unended);
    if (fault != TSM_PAJE_SOUND && !(batch->is_cut = is_unended))
        tsm_paje_count_fault(&batch->faults, fault, batch->line_count);
    return next;
}

TSM_INLINE const char *parse_line(tsm_paje_batch *batch, const tsm_paje_filter *filter, const char *line)
{
    tsm_paje_outline outline;
    const tsm_paje_shape *shape = tsm_paje_find_shape(&batch->shapes, line, &outline);
    int64_t time;
    if (TSM_LIKELY(shape && tsm_paje_parse_time(outline.time, filter->decimals, &batch->times, &time) &&
                   add_record(batch, filter, line, time, shape->subject, shape->nature, outline.last_word) ==
                       TSM_PAJE_SOUND))
        return outline.next_line;
    return parse_any_line(batch, filter, line);
}

TSM_INLINE void parse_lines(tsm_paje_batch *batch, tsm_paje_filter filter)
{
    for (const char *at = batch->text.data, *end = at + batch->text.size; at < end;) {
        if (TSM_UNLIKELY(batch->failed || !tsm_vec_reserve(&batch->records, batch->records.count + 1))) {
            batch->failed = true;
            return;
        }
        batch->line_count++;
        at = parse_line(batch, &filter, at);
    }
}

#ifdef __x86_64__
static __attribute__((target("avx2,bmi,bmi2"))) void parse_lines_avx2(tsm_paje_batch *batch, tsm_paje_filter filter)
{
    parse_lines(batch, filter);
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
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        parse_lines_avx2(batch, *filter);
        return;
    }
#endif
    parse_lines(batch, *filter);
}

void tsm_paje_batch_free(tsm_paje_batch *batch)
{
    tsm_buf_free(&batch->text);
    tsm_map_free(&batch->layouts);
    tsm_vec_free(&batch->records);
    tsm_vec_free(&batch->subjects);
    tsm_arena_free(&batch->keys);
}
