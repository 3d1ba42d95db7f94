/* cursor.h: reads a capture's payload as one run of bytes, whatever the blocks.
 * Failure is sticky and every later read gives zeros, so read a whole record and check once before trusting it. */
#ifndef TSM_READ_TRACY_CURSOR_H
#define TSM_READ_TRACY_CURSOR_H

#include "base/macros.h"
#include "read/tracy/blocks.h"

enum { TSM_TRACY_LARGEST_TAKE = 64, TSM_TRACY_LONGEST_TABLE = 2000000 };

typedef struct {
    const uint8_t *pos, *end;
    tsm_tracy_blocks *blocks;
    tsm_status status;
    const char *section; /* What is being read, for messages: "CPU zones". */
    uint64_t block_count;
    uint64_t unpacked_size, image_bytes; /* So far. Pictures of a still screen may expand without limit. */
    /* Called every megabyte, if set. False stops the cursor with TSM_STOPPED. */
    bool (*proceed)(void *context);
    void *context;
    uint8_t joined[TSM_TRACY_LARGEST_TAKE];
    tsm_error error;
} tsm_tracy_cursor;

static inline bool tsm_tracy_ok(const tsm_tracy_cursor *in)
{
    return TSM_LIKELY(in->status == TSM_OK);
}

/* After a failure `section` stays the one in which it happened. */
static inline void tsm_tracy_enter(tsm_tracy_cursor *in, const char *section)
{
    if (tsm_tracy_ok(in))
        in->section = section;
}

/* Both keep the first failure. A contradiction is TSM_CORRUPT, and `what` is a clause: "a time is out of range". */
void tsm_tracy_fail(tsm_tracy_cursor *in, const tsm_error *error);
void tsm_tracy_contradiction(tsm_tracy_cursor *in, const char *what);
/* TSM_LIMIT; `what` is a clause too. */
void tsm_tracy_refuse(tsm_tracy_cursor *in, const char *what);
/* Fails the cursor for want of memory unless `allocated`, which it gives back. */
bool tsm_tracy_allocated(tsm_tracy_cursor *in, bool allocated);

const uint8_t *tsm_tracy_take_across_blocks(tsm_tracy_cursor *in, size_t size);

/* The next `size` bytes, at most TSM_TRACY_LARGEST_TAKE, borrowed until the next read. Never NULL. */
TSM_INLINE const uint8_t *tsm_tracy_take(tsm_tracy_cursor *in, size_t size)
{
    if (TSM_UNLIKELY(size > (size_t)(in->end - in->pos)))
        return tsm_tracy_take_across_blocks(in, size);
    in->pos += size;
    return in->pos - size;
}

/* The little-endian number in `size` bytes, at most 8. */
TSM_INLINE uint64_t tsm_tracy_load(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

TSM_INLINE uint64_t tsm_tracy_uint(tsm_tracy_cursor *in, size_t size)
{
    return tsm_tracy_load(tsm_tracy_take(in, size), size);
}

/* Counts down the items of a list. False at its end or after a failure, so that a wild count cannot spin. */
static inline bool tsm_tracy_more(const tsm_tracy_cursor *in, uint64_t *left)
{
    return tsm_tracy_ok(in) && (*left)-- > 0;
}

/* Runs the statement that follows once for each item of a list, whose count it reads. */
#define TSM_TRACY_EACH(in, left) for (uint64_t left = tsm_tracy_uint(in, 8); tsm_tracy_more(in, &(left));)

/* Like tsm_tracy_more, for a list that takes memory. It is the items that are limited, not the count that is claimed,
 * so that a damaged count stays damage. */
bool tsm_tracy_more_in_table(tsm_tracy_cursor *in, uint64_t count, uint64_t index);

#define TSM_TRACY_EACH_IN_TABLE(in, index) \
    for (uint64_t index = 0, index##_end = tsm_tracy_uint(in, 8); tsm_tracy_more_in_table(in, index##_end, index); \
         (index)++)

/* Up to `most` bytes, which must be above 0, from one block. Empty only on failure. */
tsm_str tsm_tracy_take_some(tsm_tracy_cursor *in, uint64_t most);
void tsm_tracy_skip(tsm_tracy_cursor *in, uint64_t size);
void tsm_tracy_skip_items(tsm_tracy_cursor *in, uint64_t count, size_t item_size);
void tsm_tracy_skip_list(tsm_tracy_cursor *in, size_t item_size);
/* Fails if any of the payload is left. */
void tsm_tracy_expect_end(tsm_tracy_cursor *in);

#endif
