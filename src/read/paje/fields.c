#include "read/paje/fields.h"

#include "base/macros.h"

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

#ifdef __SSE2__
#include <emmintrin.h>

/* One bit for each of 64 bytes. */
typedef struct {
    uint64_t blanks, ends, quotes, hashes;
} window;

TSM_INLINE __m128i equal(__m128i bytes, char c)
{
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c));
}

TSM_INLINE void classify(window *w, const char *text, unsigned from)
{
    __m128i bytes = _mm_loadu_si128((const __m128i *)(text + from));
    __m128i blanks = _mm_or_si128(_mm_or_si128(equal(bytes, ' '), equal(bytes, '\t')), equal(bytes, '\r'));
    w->blanks |= (uint64_t)_mm_movemask_epi8(blanks) << from;
    w->ends |= (uint64_t)_mm_movemask_epi8(equal(bytes, '\n')) << from;
    w->quotes |= (uint64_t)_mm_movemask_epi8(equal(bytes, '"')) << from;
    w->hashes |= (uint64_t)_mm_movemask_epi8(equal(bytes, '#')) << from;
}

TSM_INLINE window look_at(const char *text)
{
    window w = {0};
    classify(&w, text, 0);
    classify(&w, text, 16);
    classify(&w, text, 32);
    if (!w.ends)
        classify(&w, text, 48);
    return w;
}

/* The bytes from each opening quote up to, but not including, its closing one. */
TSM_INLINE uint64_t between(uint64_t quotes)
{
#pragma GCC unroll 6
    for (unsigned shift = 1; shift < 64; shift *= 2)
        quotes ^= quotes << shift;
    return quotes;
}

/* In rounds of a fixed length, which suits most lines: a loop that ends with the bits is mispredicted on each. */
TSM_INLINE size_t list_bits(uint64_t bits, uint32_t base, uint32_t *out)
{
    size_t count = 0;
    do {
#pragma GCC unroll 10
        for (size_t i = 0; i < 10; i++) {
            out[count] = base + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
            count += bits != 0;
            bits &= bits - 1;
        }
    } while (bits);
    return count;
}

/* A comment, or a quote in the middle of a word, sends the line the slow way. */
const char *tsm_paje_split_padded(const char *line, tsm_paje_fields *out)
{
    uint64_t was_inside = 0, was_word = 0, was_closing = 0;
    size_t count = 0;
    for (uint32_t base = 0; count <= 2 * TSM_PAJE_MOST_FIELDS - 64; base += 64) {
        window w = look_at(line + base);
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
#else
const char *tsm_paje_split_padded(const char *line, tsm_paje_fields *out)
{
    return tsm_paje_split(line, out);
}
#endif
