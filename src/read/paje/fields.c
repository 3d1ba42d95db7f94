#include "read/paje/fields.h"

#include "read/paje/masks.h"

static const char *end_of_word(const char *at)
{
    while (!tsm_paje_is_blank(*at) && *at != '\n' && *at != '#')
        at++;
    return at;
}

/* NULL if the quotes are never closed. */
static const char *end_of_quotes(const char *at)
{
    for (at++; *at != '\n'; at++) {
        if (*at == '"')
            return at + 1;
    }
    return NULL;
}

const char *tsm_paje_split(const char *line, tsm_paje_fields *out)
{
    out->line = line;
    out->count = 0;
    out->unclosed = false;
    const char *at = line;
    while (out->count <= TSM_PAJE_MOST_FIELDS) {
        while (tsm_paje_is_blank(*at))
            at++;
        if (*at == '\n' || *at == '#')
            break;
        const char *end = *at == '"' ? end_of_quotes(at) : end_of_word(at);
        if ((out->unclosed = !end))
            break;
        out->edges[2 * out->count] = (uint32_t)(at - line);
        out->edges[2 * out->count++ + 1] = (uint32_t)(end - line);
        at = end;
    }
    while (*at != '\n')
        at++;
    return at + 1;
}

/* One bit for each of 64 bytes. */
typedef struct {
    uint64_t blanks, ends, quotes, hashes;
} window;

TSM_INLINE uint64_t find(tsm_paje_form form, const char *text, char c)
{
    return tsm_paje_mask(form, text, TSM_PAJE_EQUAL, c);
}

TSM_INLINE window look_at(tsm_paje_form form, const char *text)
{
    return (window){.blanks = find(form, text, ' ') | find(form, text, '\t') | find(form, text, '\r'),
                    .ends = find(form, text, '\n'),
                    .quotes = find(form, text, '"'),
                    .hashes = find(form, text, '#')};
}

/* The bytes from each opening quote up to, but not including, its closing one. */
TSM_INLINE uint64_t between(uint64_t quotes)
{
#pragma GCC unroll 6
    for (unsigned shift = 1; shift < 64; shift *= 2)
        quotes ^= quotes << shift;
    return quotes;
}

/* In whole rounds, so it writes past the last: a loop that ends with the bits is mispredicted on each line. */
TSM_INLINE size_t list_bits(uint64_t bits, uint32_t base, uint32_t *out)
{
    size_t count = (size_t)__builtin_popcountll(bits);
    for (; bits; out += 8) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            out[i] = base + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
            bits &= bits - 1;
        }
    }
    return count;
}

/* A comment, or a quote in the middle of a word, sends the line the slow way. */
TSM_INLINE const char *split_by_masks(tsm_paje_form form, const char *line, tsm_paje_fields *out)
{
    uint64_t was_inside = 0, was_word = 0, was_closing = 0;
    size_t count = 0;
    for (uint32_t base = 0; count <= 2 * TSM_PAJE_MOST_FIELDS - 64; base += 64) {
        window w = look_at(form, line + base);
        uint64_t in_line = ~w.ends & (w.ends - 1), quotes = w.quotes & in_line;
        uint64_t inside = between(quotes) ^ (0 - was_inside), closing = quotes & ~inside;
        uint64_t word = (~w.blanks | inside) & in_line, after_word = word << 1 | was_word;
        if (TSM_UNLIKELY((w.hashes & in_line) | (inside & ~in_line) | (quotes & inside & after_word) |
                         ((closing << 1 | was_closing) & word)))
            break;
        count += list_bits(word ^ after_word, base, out->edges + count);
        if (TSM_LIKELY(w.ends)) {
            out->line = line;
            out->count = count / 2;
            out->unclosed = false;
            return line + base + __builtin_ctzll(w.ends) + 1;
        }
        was_inside = inside >> 63;
        was_word = word >> 63;
        was_closing = closing >> 63;
    }
    return tsm_paje_split(line, out);
}

#ifdef __x86_64__
static TSM_PAJE_WITH_AVX2 const char *split_avx2(const char *line, tsm_paje_fields *out)
{
    return split_by_masks(TSM_PAJE_AVX2, line, out);
}
#endif

const char *tsm_paje_split_padded(const char *line, tsm_paje_fields *out)
{
#ifdef __x86_64__
    if (tsm_paje_has_avx2())
        return split_avx2(line, out);
#endif
    return split_by_masks(TSM_PAJE_VECTORS, line, out);
}

bool tsm_paje_mend_comma(tsm_str *text, char room[TSM_PAJE_NUMBER_ROOM])
{
    const char *comma = memchr(text->data, ',', text->size);
    if (!comma || text->size > TSM_PAJE_NUMBER_ROOM / 2)
        return false;
    memset(room, 0, TSM_PAJE_NUMBER_ROOM);
    memcpy(room, text->data, text->size);
    room[comma - text->data] = '.';
    text->data = room;
    return true;
}
