/* str.h: a view of text that owns nothing. The bytes may hold NULs and need not be valid UTF-8. */
#ifndef TSM_BASE_STR_H
#define TSM_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} tsm_str;

#define TSM_STR(literal) ((tsm_str){"" literal, sizeof(literal) - 1})
/* For printf's "%.*s". */
#define TSM_STR_ARG(text) (int)(text).size, (text).data

static inline tsm_str tsm_str_of(const char *text)
{
    return text ? (tsm_str){text, strlen(text)} : TSM_STR("");
}

static inline bool tsm_str_equal(tsm_str a, tsm_str b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool tsm_str_is(tsm_str text, const char *word)
{
    return tsm_str_equal(text, tsm_str_of(word));
}

static inline bool tsm_str_starts(tsm_str text, const char *prefix)
{
    size_t size = strlen(prefix);
    return text.size >= size && (size == 0 || memcmp(text.data, prefix, size) == 0);
}

static inline bool tsm_str_ends(tsm_str text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && (size == 0 || memcmp(text.data + text.size - size, suffix, size) == 0);
}

/* `text` without its first `count` bytes, which it must have. */
static inline tsm_str tsm_str_skip(tsm_str text, size_t count)
{
    return (tsm_str){text.data + count, text.size - count};
}

/* Byte order, whatever the locale. */
int tsm_str_compare(tsm_str a, tsm_str b);
/* Like tsm_str_compare, but runs of digits compare as numbers: "rank2" is before "rank10". */
int tsm_str_compare_natural(tsm_str a, tsm_str b);
bool tsm_str_contains(tsm_str text, tsm_str part);
/* Ignores the case of ASCII letters. */
bool tsm_str_contains_any_case(tsm_str text, tsm_str part);
tsm_str tsm_str_trim(tsm_str text);
/* Takes the next field off `*rest`. False once every field has been taken; an empty text has one empty field. */
bool tsm_str_split(tsm_str *rest, char separator, tsm_str *field);

#endif
