#include "cli/compat/pjdump/rows.h"

#include "base/number.h"

typedef struct {
    int decimals, kept; /* Those to print, and those of them that ticks have. */
    uint64_t unit;      /* In ticks. */
    uint64_t dropped;   /* Ticks to the last digit kept. */
} scale;

static scale scale_of(const tsm_dump *dump)
{
    int held = dump->decoder->decimals, shown = dump->arguments->decimals, kept = TSM_MIN(held, shown);
    return (scale){shown, kept, tsm_powers_of_ten[held], tsm_powers_of_ten[held - kept]};
}

static double real_of(const scale *s, int64_t ticks)
{
    return (double)ticks / (double)s->unit;
}

TSM_INLINE char *put_comma(char *out)
{
    return mempcpy(out, ", ", 2);
}

TSM_INLINE char *put_whole(char *out, uint64_t whole)
{
    *out = (char)('0' + whole % 16);
    return whole < 10 ? out + 1 : tsm_print_uint(out, whole);
}

/* Prints `end - start`. Exactly halfway between two outputs, pj_dump's doubles decide, so the same sum does here. */
TSM_INLINE char *put_difference(char *out, scale s, int64_t end, int64_t start)
{
    uint64_t ticks = (uint64_t)llabs(end - start), one = s.unit / s.dropped;
    uint64_t rounded = (ticks + s.dropped / 2) / s.dropped;
    out = put_comma(out);
    if (TSM_UNLIKELY(s.dropped > 1 && rounded * s.dropped == ticks + s.dropped / 2 && llabs(end) >> 53 == 0))
        return tsm_print_fixed(out, real_of(&s, end) - real_of(&s, start), s.decimals);
    *out = '-';
    out = put_whole(out + (end < start), rounded / one);
    return tsm_print_fraction(out, rounded % one * tsm_powers_of_ten[s.decimals - s.kept], s.decimals);
}

/* The latest end that was printed, which is most often the next start. */
typedef struct {
    int64_t ticks;
    size_t size; /* 0 until there is one. */
    char text[TSM_NUMBER_ROOM + 2];
} last_end;

TSM_INLINE char *put_times(char *out, scale s, const tsm_dump_row *row, last_end *last)
{
    if (!last)
        return put_difference(out, s, row->start, 0);
    bool follows = last->size > 0 && last->ticks == row->start;
    out = follows ? (char *)memcpy(out, last->text, sizeof last->text) + last->size
                  : put_difference(out, s, row->start, 0);
    char *end = put_difference(out, s, row->end, 0), *after = put_difference(end, s, row->end, row->start);
    last->ticks = row->end;
    last->size = (size_t)(end - out);
    memcpy(last->text, out, sizeof last->text);
    return after;
}

/* `last` is NULL for an instant. The usual precisions are spelled out so that their divisions are by constants. */
static char *put_scaled_times(char *out, const scale *s, const tsm_dump_row *row, last_end *last)
{
    if (s->unit == 1000000000 && s->decimals == 6)
        return put_times(out, (scale){6, 6, 1000000000, 1000}, row, last);
    if (s->unit == 1000000000 && s->decimals == 9)
        return put_times(out, (scale){9, 9, 1000000000, 1}, row, last);
    return put_times(out, *s, row, last);
}

static tsm_str text_at(const tsm_dump *dump, size_t offset)
{
    const char *text = dump->texts.data + offset;
    return (tsm_str){text, offset == 0 ? 1 : (size_t)((const char *)rawmemchr(text, '\n') + 1 - text)};
}

static void add_row(const tsm_dump *dump, const scale *s, const tsm_paje_lane *lane, size_t index, tsm_str opening,
                    last_end *last, tsm_buf *out)
{
    const tsm_paje_catalog *catalog = &dump->decoder->catalog;
    const tsm_dump_lane *kept = &dump->lanes.items[lane->index];
    const tsm_dump_row *row = &kept->rows.items[index];
    bool is_state = lane->nature == TSM_PAJE_STATES, is_step = lane->nature == TSM_PAJE_VARIABLES;
    size_t extras = index < kept->extras.count ? kept->extras.items[index] : 0;
    tsm_str value = tsm_paje_text(catalog, is_state ? catalog->values.items[row->state.value].name : 0);
    tsm_str rest = text_at(dump, is_state || is_step ? extras : row->text);
    char *at = tsm_buf_room(out, opening.size + 5 * (TSM_NUMBER_ROOM + 2) + value.size + rest.size);
    if (!at)
        return;
    at = put_scaled_times(mempcpy(at, opening.data, opening.size), s, row, last);
    if (is_state) {
        at = tsm_print_fraction(put_whole(put_comma(at), row->state.depth), 0, s->decimals);
        at = mempcpy(put_comma(at), value.data, value.size);
    } else if (is_step) {
        at = tsm_print_fixed(put_comma(at), row->number, s->decimals);
    }
    out->size = (size_t)((char *)mempcpy(at, rest.data, rest.size) - out->data);
}

static void add_opening(const tsm_paje_catalog *catalog, tsm_paje_nature nature, uint32_t container, uint32_t type,
                        tsm_buf *out)
{
    static const char *const words[] = {[TSM_PAJE_CONTAINERS] = "Container, ",
                                        [TSM_PAJE_STATES] = "State, ",
                                        [TSM_PAJE_EVENTS] = "Event, ",
                                        [TSM_PAJE_VARIABLES] = "Variable, ",
                                        [TSM_PAJE_LINKS] = "Link, "};
    tsm_buf_add_text(out, words[nature]);
    tsm_buf_add(out, tsm_paje_container_name(catalog, container));
    tsm_buf_add_text(out, ", ");
    tsm_buf_add(out, tsm_paje_type_name(catalog, type));
}

void tsm_dump_add_rows(const tsm_dump *dump, uint32_t lane_index, size_t first, size_t stop, tsm_buf *out)
{
    const tsm_paje_lane *lane = dump->decoder->lanes.items[lane_index];
    const tsm_dump_row *rows = dump->lanes.items[lane_index].rows.items;
    int64_t from = tsm_dump_ticks(dump, dump->arguments->start, INT64_MIN);
    int64_t to = tsm_dump_ticks(dump, dump->arguments->end, INT64_MAX);
    scale s = scale_of(dump);
    last_end last = {0};
    tsm_buf opening = {0};
    add_opening(&dump->decoder->catalog, lane->nature, lane->container, lane->type, &opening);
    for (size_t i = first; i < stop; i++) {
        if (rows[i].start <= to && (rows[i].start >= from || rows[i].end > from))
            add_row(dump, &s, lane, i, tsm_buf_str(&opening), lane->nature == TSM_PAJE_EVENTS ? NULL : &last, out);
    }
    out->failed |= opening.failed;
    tsm_buf_free(&opening);
}

void tsm_dump_add_container(const tsm_dump *dump, uint32_t id, tsm_buf *out)
{
    const tsm_paje_catalog *catalog = &dump->decoder->catalog;
    const tsm_paje_container *container = &catalog->containers.items[id];
    scale s = scale_of(dump);
    double start = real_of(&s, container->start.time), end = real_of(&s, tsm_paje_end_of(dump->decoder, id));
    end = id == 0 ? end : TSM_MAX(start, end);
    double numbers[] = {start, end, end - start};
    add_opening(catalog, TSM_PAJE_CONTAINERS, id == 0 ? 0 : container->parent, container->type, out);
    for (size_t i = 0; i < TSM_COUNT(numbers); i++) {
        char text[TSM_NUMBER_ROOM + 2];
        tsm_buf_add(out, (tsm_str){text, (size_t)(tsm_print_significant(put_comma(text), numbers[i], 6) - text)});
    }
    tsm_buf_add_text(out, ", ");
    tsm_buf_add(out, tsm_paje_container_name(catalog, id));
    if (dump->arguments->extras)
        tsm_buf_add(out, container->extras);
    tsm_buf_add_char(out, '\n');
}
