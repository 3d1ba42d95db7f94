#include "regions/syntax.h"

#include "base/utf8.h"
#include "regions/sniff.h"
#include "regions/usual_items.h"

#define TAKE(at, literal) (memcmp(*(at), literal, sizeof(literal) - 1) == 0 && (*(at) += sizeof(literal) - 1))

TSM_INLINE uint64_t load_word(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

TSM_INLINE bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* `digits` holds eight values from 0 to 9, the most significant in its lowest byte. */
TSM_INLINE uint64_t join_digits(uint64_t digits)
{
    digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
    return (digits * 10000 + (digits >> 32)) & 0xFFFFFFFF;
}

/* Up to eight digits are converted at once, since a loop mispredicts its end on nearly every number. */
TSM_INLINE bool take_number(const char **at, uint64_t *value)
{
    uint64_t digits = load_word(*at) ^ 0x3030303030303030;
    uint64_t others = (digits | (digits + 0x0606060606060606)) & 0xF0F0F0F0F0F0F0F0;
    unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    if (TSM_UNLIKELY(count == 0))
        return false;
    int64_t number = (int64_t)join_digits(digits << (64 - 8 * count));
    const char *next = *at + count;
    for (; count == 8 && is_digit(*next); next++) {
        if (__builtin_mul_overflow(number, 10, &number) || __builtin_add_overflow(number, *next - '0', &number))
            return false;
    }
    *value = (uint64_t)number;
    *at = next;
    return true;
}

TSM_INLINE const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t' || *at == '\r')
        at++;
    return at;
}

static const char *refuse(tsm_profile_line *line, const char *at, const char *expected)
{
    line->kind = TSM_LINE_BAD;
    line->fault = expected;
    return at;
}

static const char *finish(tsm_profile_line *line, const char *at, const char *expected)
{
    at = skip_blanks(at);
    return *at == '\n' ? at : refuse(line, at, expected);
}

/* Room for `count` more numbers, or NULL. */
TSM_INLINE uint64_t *add_numbers(tsm_line_batch *batch, size_t count)
{
    if (!tsm_vec_reserve(&batch->numbers, batch->numbers.count + count)) {
        batch->failed = true;
        return NULL;
    }
    batch->numbers.count += count;
    return batch->numbers.items + batch->numbers.count - count;
}

/* Most of a dense profile is "0:0,". Gives the first pair that is anything else. */
TSM_INLINE const char *skip_idle_blocks(const char *at)
{
    const uint64_t idle = load_word("0:0,0:0,");
    while (((load_word(at) ^ idle) | (load_word(at + 8) ^ idle) | (load_word(at + 16) ^ idle) |
            (load_word(at + 24) ^ idle)) == 0)
        at += 32;
    while (load_word(at) == idle)
        at += 8;
    return at + ((uint32_t)load_word(at) == (uint32_t)idle ? 4 : 0);
}

static const char *parse_pairs(const char *at, tsm_profile_line *line, tsm_line_batch *batch)
{
    static const char expected[] = "count:stamp pairs up to a ]";
    for (uint64_t id = 0, *numbers;; id++) {
        if (*at == '0') {
            const char *busy = skip_idle_blocks(at);
            id += (uint64_t)(busy - at) / 4;
            at = busy;
        }
        if (*at == ']') {
            line->label = id;
            return finish(line, at + 1, "nothing after the ]");
        }
        if (!(numbers = add_numbers(batch, 3)) || !take_number(&at, &numbers[1]) || !TAKE(&at, ":") ||
            !take_number(&at, &numbers[2]) || (!TAKE(&at, ",") && *at != ']'))
            return refuse(line, at, expected);
        numbers[0] = id;
    }
}

static const char *parse_label(const char *at, tsm_line_kind kind, tsm_profile_line *line)
{
    line->kind = kind;
    at = skip_blanks(at);
    return take_number(&at, &line->label) ? finish(line, at, "one number") : refuse(line, at, "a number");
}

const char *tsm_parse_dense_line(const char *at, tsm_profile_line *line, tsm_line_batch *batch)
{
    if (TAKE(&at, "Thread ")) {
        line->kind = TSM_LINE_THREAD;
        if (!take_number(&at, &line->thread) ||
            !(TAKE(&at, " BBV and Timestamp: [") || TAKE(&at, " BBV and Timesamp: [")))
            return refuse(line, at, "'Thread N BBV and Timestamp: ['");
        return parse_pairs(at, line, batch);
    }
    if (TAKE(&at, "Region:"))
        return parse_label(at, TSM_LINE_REGION, line);
    if (TAKE(&at, "Total IR instructions:"))
        return parse_label(at, TSM_LINE_TOTAL, line);
    if (TAKE(&at, "Total IR instructions in region:"))
        return parse_label(at, TSM_LINE_LENGTH, line);
    if (!TAKE(&at, "Time:"))
        return finish(line, at, "a line that starts with Region, Total or Thread");
    line->kind = TSM_LINE_TIME;
    return at;
}

/* A spreadsheet pads every row to the longest. */
static const char *skip_padding(const char *at)
{
    while (*at == ',')
        at++;
    return at;
}

static const char *parse_list(const char *at, tsm_profile_line *line, tsm_line_batch *batch)
{
    static const char expected[] = "whole numbers with commas between them";
    while (TAKE(&at, ",") && is_digit(*at)) {
        uint64_t *number = add_numbers(batch, 1);
        if (!number || !take_number(&at, number))
            return refuse(line, at, expected);
    }
    return finish(line, skip_padding(at), expected);
}

static tsm_str rest_of_line(const char *at)
{
    const char *end = at;
    while (*end != '\n')
        end++;
    return (tsm_str){at, (size_t)(end - at)};
}

const char *tsm_skim_sparse_line(const char *at, tsm_profile_line *line, tsm_line_batch *batch)
{
    if ((*at == 't' || *at == '"') && !TAKE(&at, "type,") &&
        tsm_is_header(rest_of_line(at), "type", "region", "thread"))
        return refuse(line, at, TSM_PLAIN_CSV);
    if (!TAKE(&at, "region_inst,N/A,N/A") && !TAKE(&at, "region_inst,,"))
        return at;
    line->kind = TSM_LINE_LENGTHS;
    return parse_list(at, line, batch);
}

const char *tsm_parse_sparse_line(const char *at, tsm_profile_line *line, tsm_line_batch *batch)
{
    if (TAKE(&at, "type,") || TAKE(&at, "region_inst,"))
        return at;
    if (TAKE(&at, "bbv,"))
        line->kind = TSM_LINE_COUNTS;
    else if (TAKE(&at, "csv,"))
        line->kind = TSM_LINE_STAMPS;
    else if (TAKE(&at, "bb_id,"))
        line->kind = TSM_LINE_IDS;
    else
        return finish(line, skip_padding(at), "a row of type bbv, csv, bb_id or region_inst");
    if (!take_number(&at, &line->label) || !TAKE(&at, ",") || !take_number(&at, &line->thread))
        return refuse(line, at, "a region and a thread");
    return parse_list(at, line, batch);
}

static void add_usual_items(const char **at, tsm_line_batch *batch)
{
    enum { ROOM = 1024 };
    uint64_t *numbers = add_numbers(batch, ROOM);
    if (numbers)
        batch->numbers.count -= ROOM - tsm_take_usual_items(at, numbers, ROOM);
}

static bool is_letter(char c)
{
    return (c | 32) >= 'a' && (c | 32) <= 'z';
}

/* A time of day has a digit before its colons. */
static bool holds_item(const char *start)
{
    for (const char *at = start; *at != '\n'; at++) {
        const char *rest = at + 1;
        uint64_t id;
        if (*at == '\0' || (*at == ':' && (at == start || at[-1] == ' ' || at[-1] == 'T') && take_number(&rest, &id) &&
                            *rest == ':' && is_digit(rest[1])))
            return true;
    }
    return false;
}

const char *tsm_parse_simpoint_line(const char *at, tsm_profile_line *line, tsm_line_batch *batch)
{
    static const char expected[] = ":id:value items";
    at = skip_blanks(at);
    if (*at != 'T' || is_letter(at[1])) { /* A word, such as "Total", starts a comment. */
        if (*at != '#' && holds_item(at))
            line->kind = TSM_LINE_STRAY;
        return at;
    }
    line->kind = TSM_LINE_VECTOR;
    for (at = skip_blanks(at + 1); *at == ':'; at = skip_blanks(at)) {
        add_usual_items(&at, batch);
        at++;
        uint64_t *numbers = add_numbers(batch, 2);
        if (!numbers || !take_number(&at, &numbers[0]) || !TAKE(&at, ":") || !take_number(&at, &numbers[1]))
            return refuse(line, at, expected);
    }
    return finish(line, at, expected);
}

void tsm_parse_lines(tsm_line_parser *parse, const char *text, const char *end, tsm_line_batch *batch)
{
    batch->lines.count = batch->numbers.count = 0;
    batch->failed = !tsm_vec_reserve(&batch->numbers, 1);
    for (const char *at = text; at < end && !batch->failed; at++) {
        tsm_profile_line line = {.first = batch->numbers.count};
        (void)TAKE(&at, TSM_BYTE_ORDER_MARK); /* Files that were joined each bring their own. */
        at = parse(at, &line, batch);
        line.count = batch->numbers.count - line.first;
        if (!tsm_vec_push(&batch->lines, line))
            batch->failed = true;
        if (*at != '\n')
            at = memchr(at, '\n', (size_t)(end - at));
    }
}
