#include "cli/compat/pjdump/rows.h"

#include "base/number.h"

#include <math.h>

typedef struct {
    int decimals;     /* To print. */
    uint64_t unit;    /* In ticks. */
    uint64_t dropped; /* Ticks to the last digit printed, or 1. */
    uint64_t added;   /* The last digit printed to a tick, or 1. */
} scale;

static scale scale_of(const tsm_dump *dump)
{
    int held = dump->decoder->decimals, shown = dump->arguments->decimals, kept = TSM_MIN(held, shown);
    return (scale){shown, tsm_powers_of_ten[held], tsm_powers_of_ten[held - kept], tsm_powers_of_ten[shown - kept]};
}

static double real_of(const scale *s, int64_t ticks)
{
    return (double)ticks / (double)s->unit;
}

TSM_INLINE char *put_comma(char *out)
{
    return mempcpy(out, ", ", 2);
}

#define TEN_AFTER(p) p "0", p "1", p "2", p "3", p "4", p "5", p "6", p "7", p "8", p "9"
#define HUNDRED_AFTER(p) \
    TEN_AFTER(p "0"), TEN_AFTER(p "1"), TEN_AFTER(p "2"), TEN_AFTER(p "3"), TEN_AFTER(p "4"), TEN_AFTER(p "5"), \
        TEN_AFTER(p "6"), TEN_AFTER(p "7"), TEN_AFTER(p "8"), TEN_AFTER(p "9")

static const char triples[1000][4] = {HUNDRED_AFTER("0"), HUNDRED_AFTER("1"), HUNDRED_AFTER("2"), HUNDRED_AFTER("3"),
                                      HUNDRED_AFTER("4"), HUNDRED_AFTER("5"), HUNDRED_AFTER("6"), HUNDRED_AFTER("7"),
                                      HUNDRED_AFTER("8"), HUNDRED_AFTER("9")};

/* The last `count` of three digits. */
TSM_INLINE char *put_triple(char *out, uint32_t triple, size_t count)
{
    uint32_t digits;
    memcpy(&digits, triples[triple], sizeof digits);
    digits >>= 8 * (3 - count);
    return (char *)memcpy(out, &digits, sizeof digits) + count;
}

TSM_INLINE char *put_leading_triple(char *out, uint32_t triple)
{
    return put_triple(out, triple, 1 + (size_t)(triple >= 10) + (triple >= 100));
}

TSM_INLINE char *put_whole(char *out, uint64_t whole)
{
    if (whole < 1000)
        return put_leading_triple(out, (uint32_t)whole);
    if (whole < 1000000)
        return put_triple(put_leading_triple(out, (uint32_t)whole / 1000), (uint32_t)whole % 1000, 3);
    return tsm_print_uint(out, whole);
}

TSM_INLINE char *put_fraction(char *out, uint64_t fraction, int decimals)
{
    if (decimals != 6 && decimals != 9)
        return tsm_print_fraction(out, fraction, decimals);
    uint32_t thousands = (uint32_t)fraction / 1000;
    *out++ = '.';
    if (decimals == 9)
        out = put_triple(out, thousands / 1000, 3);
    return put_triple(put_triple(out, decimals == 9 ? thousands % 1000 : thousands, 3), (uint32_t)fraction % 1000, 3);
}

/* Most values of variables are counts. */
TSM_INLINE char *put_number(char *out, double number, int decimals)
{
    if (!signbit(number) && number < 1e15 && number == (double)(int64_t)number)
        return put_fraction(put_whole(out, (uint64_t)(int64_t)number), 0, decimals);
    return tsm_print_fixed(out, number, decimals);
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
    return put_fraction(out, rounded % one * s.added, s.decimals);
}

/* Without its line end. */
static tsm_str text_at(const tsm_dump *dump, size_t offset)
{
    const char *text = dump->texts.data + offset;
    return (tsm_str){text, offset == 0 ? 0 : (size_t)((const char *)rawmemchr(text, '\n') - text)};
}

/* A short text is copied with what follows it, in one move; so the opening has room after it, and the output too. */
enum { SHORT_OPENING = 64 };

TSM_INLINE void add_row(const tsm_dump *dump, scale s, tsm_paje_nature nature, const tsm_dump_lane *lane, size_t index,
                        tsm_str opening, tsm_buf *out)
{
    const tsm_paje_catalog *catalog = &dump->decoder->catalog;
    const tsm_dump_row *row = &lane->rows.items[index];
    bool is_state = nature == TSM_PAJE_STATES, is_step = nature == TSM_PAJE_VARIABLES;
    size_t extras = index < lane->extras.count ? lane->extras.items[index] : 0;
    tsm_str value = tsm_paje_text(catalog, is_state ? catalog->values.items[row->state.value].name : 0);
    tsm_str rest = text_at(dump, is_state || is_step ? extras : row->text);
    char *at = tsm_buf_room(out, SHORT_OPENING + opening.size + 5 * (TSM_NUMBER_ROOM + 2) + value.size + rest.size);
    if (!at)
        return;
    if (opening.size <= SHORT_OPENING)
        memcpy(at, opening.data, SHORT_OPENING);
    else
        memcpy(at, opening.data, opening.size);
    at = put_difference(at + opening.size, s, row->start, 0);
    if (nature != TSM_PAJE_EVENTS)
        at = put_difference(put_difference(at, s, row->end, 0), s, row->end, row->start);
    if (is_state) {
        at = put_fraction(put_whole(put_comma(at), row->state.depth), 0, s.decimals);
        at = mempcpy(put_comma(at), value.data, value.size);
    } else if (is_step) {
        at = put_number(put_comma(at), row->number, s.decimals);
    }
    if (rest.size > 0)
        at = mempcpy(at, rest.data, rest.size);
    *at = '\n';
    out->size = (size_t)(at + 1 - out->data);
}

TSM_INLINE void add_rows(const tsm_dump *dump, scale s, uint32_t index, size_t first, size_t stop, tsm_str opening,
                         tsm_buf *out)
{
    tsm_paje_nature nature = dump->decoder->lanes.items[index]->nature;
    const tsm_dump_lane lane = dump->lanes.items[index];
    int64_t from = tsm_dump_ticks(dump, dump->arguments->start, INT64_MIN);
    int64_t to = tsm_dump_ticks(dump, dump->arguments->end, INT64_MAX);
    for (size_t i = first; i < stop; i++) {
        const tsm_dump_row *row = &lane.rows.items[i];
        if (row->start <= to && (row->start >= from || row->end > from))
            add_row(dump, s, nature, &lane, i, opening, out);
    }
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

/* The usual precisions are spelled out so that their divisions are by constants. */
void tsm_dump_add_rows(const tsm_dump *dump, uint32_t index, size_t first, size_t stop, tsm_buf *out)
{
    const tsm_paje_lane *lane = dump->decoder->lanes.items[index];
    scale s = scale_of(dump);
    tsm_buf opening = {0};
    add_opening(&dump->decoder->catalog, lane->nature, lane->container, lane->type, &opening);
    if (!tsm_buf_room(&opening, SHORT_OPENING))
        out->failed = true;
    else if (s.unit == 1000000000 && s.decimals == 6)
        add_rows(dump, (scale){6, 1000000000, 1000, 1}, index, first, stop, tsm_buf_str(&opening), out);
    else if (s.unit == 1000000000 && s.decimals == 9)
        add_rows(dump, (scale){9, 1000000000, 1, 1}, index, first, stop, tsm_buf_str(&opening), out);
    else
        add_rows(dump, s, index, first, stop, tsm_buf_str(&opening), out);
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
