#include "read/json/scan.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    BLOCK = 64,
    LOOKAHEAD = 8, /* How far past a block its last escape or word can reach. */
    /* Counting brackets cannot see that one was never closed, so longer values go to the parser, which can. */
    LONGEST_VALUE = 32 * 1024,
};

/* One bit for each byte of a block. */
typedef struct {
    uint64_t quote, backslash, opener, closer, colon, comma;
    uint64_t control, blank; /* Below a space; a space or below. */
    uint64_t high;           /* From '@' up. */
} block_masks;

/* What one block leaves to the next. */
typedef struct {
    uint64_t escaped, in_word, after_colon; /* 1 if the next byte is so. */
    uint64_t in_string;                     /* All ones or none. */
    uint64_t depth;
} scan_state;

static bool is_hex(char c)
{
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f');
}

size_t tsm_json_escape_size(const char *at)
{
    if (at[1] == 'u')
        return is_hex(at[2]) && is_hex(at[3]) && is_hex(at[4]) && is_hex(at[5]) ? 6 : 0;
    return at[1] != '\0' && strchr("\"\\/bfnrt", at[1]) ? 2 : 0;
}

/* The bytes that a backslash escapes. Invalid escapes are added to `*odd`. */
TSM_INLINE uint64_t find_escaped(const char *block, uint64_t backslashes, scan_state *state, uint64_t *odd)
{
    uint64_t escaped = state->escaped;
    state->escaped = 0;
    for (backslashes &= ~escaped; backslashes; backslashes &= (backslashes - 1) & ~escaped) {
        uint64_t bit = backslashes & -backslashes;
        if (tsm_json_escape_size(block + __builtin_ctzll(bit)) == 0)
            *odd |= bit;
        escaped |= bit << 1;
        state->escaped = bit >> 63;
    }
    return escaped;
}

/* Of the runs of letters outside strings, those that are no literal and no exponent. A stray quote shows up here
 * too, since it turns the keys that follow it inside out. */
TSM_INLINE uint64_t find_odd_words(const char *block, uint64_t letters, scan_state *state)
{
    uint64_t odd = 0;
    for (uint64_t starts = letters & ~(letters << 1 | state->in_word); starts; starts &= starts - 1) {
        const char *word = block + __builtin_ctzll(starts);
        size_t size = memcmp(word, "true", 4) == 0 || memcmp(word, "null", 4) == 0    ? 4
                      : memcmp(word, "false", 5) == 0                                 ? 5
                      : (word[0] | 0x20) == 'e' && word[-1] >= '0' && word[-1] <= '9' ? 1
                                                                                      : 0;
        uint8_t next = (uint8_t)word[size];
        if (size == 0 || (next >= '@' && (next | 0x20) != '}'))
            odd |= starts & -starts;
    }
    state->in_word = letters >> 63;
    return odd;
}

/* The first byte after each colon that is not blank: adding a bit to a run of blanks carries it to the run's end. */
TSM_INLINE uint64_t find_values(uint64_t colons, uint64_t blanks, scan_state *state)
{
    uint64_t sum;
    bool carried = __builtin_add_overflow(colons << 1 | state->after_colon, blanks, &sum);
    state->after_colon = carried | colons >> 63;
    return sum & ~blanks;
}

/* The bit of the bracket that closes the value, or 0. */
TSM_INLINE uint64_t find_close(uint64_t openers, uint64_t closers, scan_state *state)
{
    for (; closers; closers &= closers - 1) {
        uint64_t bit = closers & -closers;
        if (state->depth + (uint64_t)__builtin_popcountll(openers & (bit - 1)) == 1)
            return bit;
        state->depth--;
    }
    state->depth += (uint64_t)__builtin_popcountll(openers);
    return 0;
}

/* Each instruction set gets its own copy of this, with its two functions inlined. */
TSM_INLINE bool scan(const char *at, const char *end, const char **stop, block_masks (*classify)(const char *),
                     uint64_t (*prefix_xor)(uint64_t))
{
    scan_state state = {0};
    for (const char *block = at;; block += BLOCK) {
        block_masks masks = classify(block);
        uint64_t odd = 0;
        if (TSM_UNLIKELY(masks.backslash | state.escaped))
            masks.quote &= ~find_escaped(block, masks.backslash, &state, &odd);
        uint64_t inside = prefix_xor(masks.quote) ^ state.in_string;
        state.in_string = 0 - (inside >> 63);
        uint64_t close = find_close(masks.opener & ~inside, masks.closer & ~inside, &state);
        uint64_t within = close ? close | (close - 1) : UINT64_MAX;
        odd |= masks.control & inside;
        odd |= find_values(masks.colon & ~inside, masks.blank, &state) & (masks.comma | masks.closer);
        odd |= find_odd_words(block, masks.high & ~(inside | masks.opener | masks.closer) & within, &state);
        odd &= within;
        if (close && !odd) {
            *stop = block + __builtin_ctzll(close) + 1;
            return true;
        }
        if (odd || end - block <= BLOCK || block - at >= LONGEST_VALUE || state.depth > TSM_JSON_DEEPEST) {
            *stop = block + BLOCK + LOOKAHEAD;
            return false;
        }
    }
}

static inline uint64_t prefix_xor_portable(uint64_t bits)
{
    for (unsigned shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

/* The top bit of each byte of `word`, as eight bits. */
static inline uint64_t top_bits(uint64_t word)
{
    return (word & TSM_EACH_BYTE(0x80)) * 0x0002040810204081u >> 56;
}

static inline uint64_t bytes_below(uint64_t word, uint8_t limit)
{
    return top_bits(~(((word & TSM_EACH_BYTE(0x7F)) + TSM_EACH_BYTE(0x80 - limit)) | word));
}

static inline uint64_t bytes_equal(uint64_t word, char c)
{
    return bytes_below(word ^ TSM_EACH_BYTE(c), 1);
}

/* Here and below, setting bit 0x20 turns square brackets into curly ones. */
static inline block_masks classify_portable(const char *block)
{
    block_masks masks = {0};
    for (unsigned i = 0; i < BLOCK; i += 8) {
        uint64_t word = tsm_load_word(block + i), folded = word | TSM_EACH_BYTE(0x20);
        masks.quote |= bytes_equal(word, '"') << i;
        masks.backslash |= bytes_equal(word, '\\') << i;
        masks.opener |= bytes_equal(folded, '{') << i;
        masks.closer |= bytes_equal(folded, '}') << i;
        masks.colon |= bytes_equal(word, ':') << i;
        masks.comma |= bytes_equal(word, ',') << i;
        masks.control |= bytes_below(word, ' ') << i;
        masks.blank |= bytes_below(word, ' ' + 1) << i;
        masks.high |= top_bits(word | word << 1) << i;
    }
    return masks;
}

bool tsm_json_scan_portable(const char *at, const char *end, const char **stop)
{
    return scan(at, end, stop, classify_portable, prefix_xor_portable);
}

#if defined(__x86_64__)

#define AVX2 __attribute__((target("avx2,bmi,pclmul,popcnt")))

AVX2 static inline uint64_t join_avx2(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high) << 32;
}

AVX2 static inline uint64_t equal_avx2(__m256i low, __m256i high, char c)
{
    return join_avx2(_mm256_cmpeq_epi8(low, _mm256_set1_epi8(c)), _mm256_cmpeq_epi8(high, _mm256_set1_epi8(c)));
}

AVX2 static inline uint64_t at_least_avx2(__m256i low, __m256i high, char limit)
{
    __m256i lift = _mm256_set1_epi8((char)(0x80 - limit));
    return join_avx2(_mm256_adds_epu8(low, lift), _mm256_adds_epu8(high, lift));
}

AVX2 static inline block_masks classify_avx2(const char *block)
{
    __m256i low = _mm256_loadu_si256((const __m256i *)block), high = _mm256_loadu_si256((const __m256i *)block + 1);
    __m256i fold = _mm256_set1_epi8(0x20);
    return (block_masks){.quote = equal_avx2(low, high, '"'),
                         .backslash = equal_avx2(low, high, '\\'),
                         .opener = equal_avx2(low | fold, high | fold, '{'),
                         .closer = equal_avx2(low | fold, high | fold, '}'),
                         .colon = equal_avx2(low, high, ':'),
                         .comma = equal_avx2(low, high, ','),
                         .control = ~at_least_avx2(low, high, ' '),
                         .blank = ~at_least_avx2(low, high, ' ' + 1),
                         .high = at_least_avx2(low, high, '@')};
}

AVX2 static inline uint64_t prefix_xor_clmul(uint64_t bits)
{
    return (uint64_t)_mm_cvtsi128_si64(_mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0));
}

AVX2 static bool scan_avx2(const char *at, const char *end, const char **stop)
{
    return scan(at, end, stop, classify_avx2, prefix_xor_clmul);
}

tsm_json_scanner tsm_json_best_scanner(void)
{
    bool able = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("pclmul");
    return able ? scan_avx2 : tsm_json_scan_portable;
}

#elif defined(__aarch64__)

/* The bytes that are from `low` to `high` once the bits of `fold` are set. The block is loaded interleaved, so
 * shifting its four parts into each other puts the bits in order. */
static inline uint64_t range_neon(uint8x16x4_t bytes, uint8_t fold, uint8_t low, uint8_t high)
{
    uint8x16_t marks[4];
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++) {
        uint8x16_t part = bytes.val[i] | vdupq_n_u8(fold);
        marks[i] = low == high ? vceqq_u8(part, vdupq_n_u8(low))
                               : vcleq_u8(part - vdupq_n_u8(low), vdupq_n_u8((uint8_t)(high - low)));
    }
    uint8x16_t nibbles = vsriq_n_u8(vsriq_n_u8(marks[3], marks[2], 1), vsriq_n_u8(marks[1], marks[0], 1), 2);
    nibbles = vsriq_n_u8(nibbles, nibbles, 4);
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(nibbles), 4)), 0);
}

static inline block_masks classify_neon(const char *block)
{
    uint8x16x4_t bytes = vld4q_u8((const uint8_t *)block);
    return (block_masks){.quote = range_neon(bytes, 0, '"', '"'),
                         .backslash = range_neon(bytes, 0, '\\', '\\'),
                         .opener = range_neon(bytes, 0x20, '{', '{'),
                         .closer = range_neon(bytes, 0x20, '}', '}'),
                         .colon = range_neon(bytes, 0, ':', ':'),
                         .comma = range_neon(bytes, 0, ',', ','),
                         .control = range_neon(bytes, 0, 0, ' ' - 1),
                         .blank = range_neon(bytes, 0, 0, ' '),
                         .high = range_neon(bytes, 0, '@', 0xFF)};
}

static bool scan_neon(const char *at, const char *end, const char **stop)
{
    return scan(at, end, stop, classify_neon, prefix_xor_portable);
}

tsm_json_scanner tsm_json_best_scanner(void)
{
    return scan_neon;
}

#else

tsm_json_scanner tsm_json_best_scanner(void)
{
    return tsm_json_scan_portable;
}

#endif
