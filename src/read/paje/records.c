#include "read/paje/records.h"

#include "base/number.h"
#include "model/events.h"

#include <math.h>

#define ZEROS 0x3030303030303030u

TSM_INLINE uint64_t load(const char *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return word;
}

/* Keeps the first `count` bytes of a word, or all eight. */
TSM_INLINE uint64_t first_bytes(size_t count)
{
    return count >= 8 ? UINT64_MAX : ((uint64_t)1 << 8 * count) - 1;
}

/* The top bit of each byte that is not below ten. */
TSM_INLINE uint64_t non_digits(uint64_t values)
{
    return (((values & 0x7F7F7F7F7F7F7F7Fu) + 0x7676767676767676u) | values) & 0x8080808080808080u;
}

TSM_INLINE uint64_t eight_digits(uint64_t values)
{
    values = (values * 10 + (values >> 8)) & 0x00FF00FF00FF00FFu;
    values = (values * 100 + (values >> 16)) & 0x0000FFFF0000FFFFu;
    return (values * 10000 + (values >> 32)) & UINT32_MAX;
}

/* The usual form of a time: up to eight digits, a point, and up to nine more. Reads past the end of `text`. */
TSM_INLINE bool parse_billionths(tsm_str text, uint64_t *billionths)
{
    uint64_t whole = load(text.data) ^ ZEROS, others = non_digits(whole);
    size_t point = others ? (size_t)__builtin_ctzll(others) / 8 : 8, decimals = text.size - point - 1;
    if (point == 0 || text.data[point] != '.' || decimals > 9)
        return false;
    uint64_t fraction = (load(text.data + point + 1) ^ ZEROS) & first_bytes(decimals);
    unsigned ninth = decimals == 9 ? (unsigned)(text.data[point + 9] - '0') : 0;
    *billionths = eight_digits(whole << 8 * (8 - point)) * 1000000000 + eight_digits(fraction) * 10 + ninth;
    return !non_digits(fraction) && ninth <= 9;
}

/* Of a valid number, without trailing zeros. */
static int count_decimals(tsm_str text)
{
    int64_t count = 0, exponent = 0;
    for (size_t i = 0, point = SIZE_MAX; i < text.size; i++) {
        if ((text.data[i] | 0x20) == 'e' && tsm_parse_int(tsm_str_skip(text, i + 1), &exponent))
            break;
        if (text.data[i] == '.')
            point = i;
        else if (i > point && text.data[i] != '0')
            count = (int64_t)(i - point);
    }
    return (int)TSM_MIN(count - TSM_MAX(TSM_MIN(exponent, 99), -99), 99);
}

static bool is_in_range(int64_t ticks)
{
    return ticks > -TSM_TIME_LIMIT && ticks < TSM_TIME_LIMIT;
}

static bool parse_unusual_time(tsm_str text, int decimals, tsm_paje_times *times, int64_t *ticks)
{
    bool fits = tsm_parse_scaled(text, decimals, ticks) && is_in_range(*ticks);
    int64_t whole = 0;
    if (!fits && !(tsm_parse_scaled(text, 0, &whole) && is_in_range(whole)))
        return false;
    int needed = count_decimals(text);
    times->finest = TSM_MAX(times->finest, needed);
    times->widest = TSM_MAX(times->widest, whole < 0 ? -whole : whole);
    return fits;
}

TSM_INLINE bool parse_time(tsm_str text, int decimals, tsm_paje_times *times, int64_t *ticks)
{
    uint64_t billionths;
    if (TSM_LIKELY((decimals == 6 || decimals == 9) && parse_billionths(text, &billionths)))
        *ticks = (int64_t)(decimals == 9 ? billionths : (billionths + 500) / 1000);
    else if (!parse_unusual_time(text, decimals, times, ticks))
        return false;
    times->first = TSM_MIN(times->first, *ticks);
    times->last = TSM_MAX(times->last, *ticks);
    return true;
}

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

static uint32_t add_subject(tsm_paje_batch *batch, const tsm_paje_layout *layout, const tsm_paje_fields *fields,
                            tsm_str key)
{
    tsm_paje_subject subject = {.layout = layout,
                                .key = key,
                                .container = tsm_paje_get(layout, fields, TSM_PAJE_CONTAINER),
                                .type = tsm_paje_get(layout, fields, TSM_PAJE_TYPE),
                                .value = tsm_paje_get(layout, fields, TSM_PAJE_VALUE)};
    batch->failed |= !tsm_vec_push(&batch->subjects, subject);
    return (uint32_t)batch->subjects.count - 1;
}

/* A key's first and last eight bytes, which are all of most keys. */
TSM_INLINE void ends_of(tsm_str key, uint64_t *head, uint64_t *tail)
{
    *head = load(key.data) & first_bytes(key.size);
    *tail = key.size >= 8 ? load(key.data + key.size - 8) : 0;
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

TSM_INLINE bool parse_value(const tsm_paje_batch *batch, const tsm_paje_layout *layout, const tsm_paje_fields *fields,
                            tsm_paje_record *record)
{
    tsm_str value = tsm_paje_get(layout, fields, TSM_PAJE_VALUE);
    if (layout->nature == TSM_PAJE_VARIABLES)
        return tsm_parse_real(value, &record->number) && isfinite(record->number);
    record->value.offset = (uint32_t)(value.data - batch->text.data);
    record->value.size = (uint32_t)value.size;
    return true;
}

TSM_INLINE tsm_paje_fault parse_record(tsm_paje_batch *batch, const tsm_paje_filter *filter,
                                       const tsm_paje_fields *fields, bool is_unended)
{
    const tsm_paje_layout *layout = find_layout(batch, fields);
    if (TSM_UNLIKELY(!layout))
        return *tsm_paje_field(fields, 0).data == '%' ? TSM_PAJE_SOUND : TSM_PAJE_UNDECLARED;
    if (TSM_UNLIKELY(fields->count < (is_unended ? layout->most : layout->least) || fields->count > layout->most ||
                     fields->unclosed))
        return layout->action == TSM_PAJE_DEFINE_VALUE ? TSM_PAJE_BAD_DEFINITION : TSM_PAJE_FIELD_COUNT;
    tsm_paje_record *record = &batch->records.items[batch->records.count];
    record->time = INT64_MIN;
    if (layout->position[TSM_PAJE_TIME] != TSM_PAJE_NO_FIELD &&
        !parse_time(tsm_paje_get(layout, fields, TSM_PAJE_TIME), filter->decimals, &batch->times, &record->time))
        return TSM_PAJE_BAD_TIME;
    bool is_placed = layout->action >= TSM_PAJE_SET_STATE;
    if (record->time > filter->stop || (is_placed && !(filter->natures & TSM_PAJE_NATURE(layout->nature))))
        return TSM_PAJE_SOUND;
    if (layout->action >= TSM_PAJE_NEW_EVENT && !parse_value(batch, layout, fields, record))
        return TSM_PAJE_BAD_NUMBER;
    record->offset = (uint32_t)(fields->line - batch->text.data);
    record->line = batch->line_count;
    record->subject = is_placed ? find_subject(batch, layout, fields)
                                : add_subject(batch, layout, fields, (tsm_str){fields->line, 0});
    batch->records.count++;
    return TSM_PAJE_SOUND;
}

void tsm_paje_parse(tsm_paje_batch *batch, const tsm_paje_filter *filter)
{
    batch->records.count = batch->subjects.count = batch->line_count = 0;
    batch->times = (tsm_paje_times){.first = INT64_MAX, .last = INT64_MIN};
    batch->faults = (tsm_paje_faults){0};
    batch->is_cut = false;
    tsm_paje_fields fields;
    for (const char *at = batch->text.data, *end = at + batch->text.size; at < end && !batch->failed;) {
        at = tsm_paje_split_padded(at, &fields);
        batch->line_count++;
        if ((fields.count == 0 && !fields.unclosed) ||
            (batch->failed = !tsm_vec_reserve(&batch->records, batch->records.count + 1)))
            continue;
        bool is_unended = at == end && batch->is_unended;
        tsm_paje_fault fault =
            fields.count > 0 ? parse_record(batch, filter, &fields, is_unended) : TSM_PAJE_UNDECLARED;
        if (TSM_UNLIKELY(fault != TSM_PAJE_SOUND) && !(batch->is_cut = is_unended))
            tsm_paje_count_fault(&batch->faults, fault, batch->line_count);
    }
}

void tsm_paje_batch_free(tsm_paje_batch *batch)
{
    tsm_buf_free(&batch->text);
    tsm_map_free(&batch->layouts);
    tsm_vec_free(&batch->records);
    tsm_vec_free(&batch->subjects);
}
