/* phrases.h: remembers the text that events repeat, so that it is compared and not parsed.
 *
 * An event is phrases with values between them. A phrase holds punctuation, keys, and the values that seldom change,
 * as in `{"ph": "X", "cat": "kernel", "name": ` or `, "pid": 0, "tid": 7, "ts": `. Most files have a few dozen. */
#ifndef TSM_READ_CHROME_PHRASES_H
#define TSM_READ_CHROME_PHRASES_H

#include "read/json/scan.h"

/* The keys whose values lie between phrases. */
typedef enum {
    TSM_KEY_NONE, /* Stands before an event's first phrase, and after its last. */
    TSM_KEY_NAME,
    TSM_KEY_TS,
    TSM_KEY_DUR,
    TSM_KEY_ARGS,
    TSM_KEY_ID,
    TSM_KEY_UNUSED,
    TSM_KEY_REACH,
    TSM_KEY_ID2,
    TSM_KEY_SCOPE,
    TSM_KEY_BIND_ID,
    TSM_KEY_FLOW_IN,
    TSM_KEY_FLOW_OUT,
    TSM_KEY_COUNT
} tsm_chrome_key;

enum { TSM_LABEL_PHASE, TSM_LABEL_CATEGORY, TSM_LABEL_PID, TSM_LABEL_TID, TSM_LABEL_COUNT };
enum { TSM_PHRASE_BLOCKS = 4, TSM_PHRASE_CHOICES = 8, TSM_PHRASE_GUESSES = 8 };

/* The values that a phrase can hold. The compiler makes SSE2 or NEON of these two types. */
typedef uint32_t tsm_chrome_labels __attribute__((vector_size(4 * TSM_LABEL_COUNT), aligned(4)));
typedef uint64_t tsm_chrome_block __attribute__((vector_size(16)));

typedef struct tsm_chrome_phrase {
    tsm_chrome_block text[TSM_PHRASE_BLOCKS], mask[TSM_PHRASE_BLOCKS];
    tsm_chrome_labels labels, unset; /* A label that it does not hold is 0 in the one, and all ones in the other. */
    size_t size;                     /* 0 if there is none here. */
    tsm_chrome_key key;              /* With which it ends. */
    /* Of an event's first phrase, and only as guesses: how the next event began last time, and how this one went on. */
    struct tsm_chrome_phrase *next, *rest[TSM_PHRASE_GUESSES];
} tsm_chrome_phrase;

/* Zeroed is empty. */
typedef struct {
    tsm_chrome_phrase after[TSM_KEY_COUNT][TSM_PHRASE_CHOICES];
    uint8_t oldest[TSM_KEY_COUNT];
    tsm_chrome_phrase passing; /* One that is not remembered. */
} tsm_chrome_phrases;

TSM_INLINE tsm_chrome_block tsm_chrome_phrase_differs(const tsm_chrome_phrase *phrase, const char *at, size_t block)
{
    tsm_chrome_block text;
    memcpy(&text, at + block * sizeof text, sizeof text);
    return (text ^ phrase->text[block]) & phrase->mask[block];
}

TSM_INLINE bool tsm_chrome_phrase_is_at(const tsm_chrome_phrase *phrase, const char *at)
{
    tsm_chrome_block differs = tsm_chrome_phrase_differs(phrase, at, 0) | tsm_chrome_phrase_differs(phrase, at, 1) |
                               tsm_chrome_phrase_differs(phrase, at, 2) | tsm_chrome_phrase_differs(phrase, at, 3);
    return (differs[0] | differs[1]) == 0;
}

/* The known phrase at `at`, which follows the value of `key`; or NULL. `*guess` is tried first, and corrected. */
TSM_INLINE tsm_chrome_phrase *tsm_chrome_find_phrase(tsm_chrome_phrases *phrases, tsm_chrome_phrase **guess,
                                                     tsm_chrome_key key, const char *at)
{
    if (TSM_LIKELY(*guess && tsm_chrome_phrase_is_at(*guess, at)))
        return *guess;
    tsm_chrome_phrase *choices = phrases->after[key];
    for (unsigned i = 0; i < TSM_PHRASE_CHOICES && choices[i].size > 0; i++) {
        if (tsm_chrome_phrase_is_at(&choices[i], at))
            return *guess = &choices[i];
    }
    return NULL;
}

/* Remembers the passing phrase, which is at `at` after the value of `key`, if it is short enough. */
static inline tsm_chrome_phrase *tsm_chrome_keep_phrase(tsm_chrome_phrases *phrases, tsm_chrome_key key, const char *at)
{
    static const int64_t ones_then_zeros[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    tsm_chrome_phrase *passing = &phrases->passing;
    if (passing->size > sizeof passing->text)
        return passing;
    tsm_chrome_phrase *kept = &phrases->after[key][phrases->oldest[key]++ % TSM_PHRASE_CHOICES];
    memcpy(kept->text, at, sizeof kept->text);
    memcpy(kept->mask, (const char *)ones_then_zeros + sizeof kept->mask - passing->size, sizeof kept->mask);
    kept->labels = passing->labels;
    kept->unset = passing->unset;
    kept->size = passing->size;
    kept->key = passing->key;
    return kept;
}

#endif
