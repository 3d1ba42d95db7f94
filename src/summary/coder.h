/* coder.h: moves numbers and texts to or from bytes. One description of a layout serves both ways, so that writing
 * and reading cannot drift apart. Failure is sticky: from then on every number read is 0 and every text is empty. */
#ifndef TSM_SUMMARY_CODER_H
#define TSM_SUMMARY_CODER_H

#include "base/buf.h"

enum { TSM_LONGEST_LIST = 8000000 };

typedef struct {
    tsm_buf *out; /* NULL when reading. */
    tsm_str in;   /* What is left to read. */
    bool malformed, out_of_memory;
    bool too_long; /* A list is; it is then `malformed` too. */
} tsm_coder;

static inline bool tsm_coder_is_sound(const tsm_coder *c)
{
    return !c->malformed && !c->out_of_memory;
}

/* Each writes its argument and gives it back, or else ignores it and gives what was read. */
tsm_u128 tsm_code_wide(tsm_coder *c, tsm_u128 value);
uint64_t tsm_code_up_to(tsm_coder *c, uint64_t value, uint64_t most);
uint64_t tsm_code_count(tsm_coder *c, uint64_t value);
int64_t tsm_code_amount(tsm_coder *c, int64_t value); /* Never negative. */
tsm_i128 tsm_code_signed(tsm_coder *c, tsm_i128 value, tsm_i128 least, tsm_i128 most);
uint64_t tsm_code_length(tsm_coder *c, uint64_t length); /* Of a list: up to TSM_LONGEST_LIST. */
tsm_str tsm_code_text(tsm_coder *c, tsm_str text);       /* What was read is borrowed from `in`. */

/* Codes a vector's length, and then each item with `code_item(context, item)`. It grows only as items are read. */
#define TSM_CODE_LIST(c, vec, code_item, context) \
    for (uint64_t at_ = 0, count_ = tsm_code_length(c, (vec)->count); at_ < count_ && tsm_coder_is_sound(c); at_++) { \
        if (tsm_vec_extend(vec, (size_t)at_ + 1)) \
            code_item(context, &(vec)->items[at_]); \
        else \
            (c)->out_of_memory = true; \
    }

#endif
