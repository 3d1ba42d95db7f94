#include "read/tracy/cursor.h"

#include "read/expansion.h"

#include <assert.h>
#include <inttypes.h>

enum { BLOCKS_PER_REPORT = 16 };

void tsm_tracy_fail(tsm_tracy_cursor *in, const tsm_error *error)
{
    if (!tsm_tracy_ok(in))
        return;
    in->pos = in->end;
    in->status = error->status;
    in->error = *error;
    if (in->status == TSM_TRUNCATED || in->status == TSM_CORRUPT || in->status == TSM_LIMIT)
        tsm_error_set(&in->error, in->status, "%s, in the %s", error->message, in->section);
}

void tsm_tracy_contradiction(tsm_tracy_cursor *in, const char *what)
{
    if (!tsm_tracy_ok(in))
        return;
    tsm_error error;
    tsm_error_set(&error, TSM_CORRUPT, "the block at byte %" PRIu64 " is damaged: %s",
                  tsm_tracy_block_begin(in->blocks), what);
    tsm_tracy_fail(in, &error);
}

void tsm_tracy_refuse(tsm_tracy_cursor *in, const char *what)
{
    tsm_error error;
    tsm_error_set(&error, TSM_LIMIT, "the capture is past a limit: %s", what);
    tsm_tracy_fail(in, &error);
}

bool tsm_tracy_more_in_table(tsm_tracy_cursor *in, uint64_t count, uint64_t index)
{
    if (index < count && index == TSM_TRACY_LONGEST_TABLE)
        tsm_tracy_refuse(in, "a table has more than 2,000,000 entries");
    return index < count && tsm_tracy_ok(in);
}

bool tsm_tracy_allocated(tsm_tracy_cursor *in, bool allocated)
{
    if (!allocated)
        tsm_tracy_fail(in, &(tsm_error){TSM_NO_MEMORY, "out of memory"});
    return allocated;
}

/* False at the end of the payload too. */
static bool next_block(tsm_tracy_cursor *in)
{
    if (tsm_tracy_ok(in) && ++in->block_count % BLOCKS_PER_REPORT == 0 && in->proceed && !in->proceed(in->context))
        tsm_tracy_fail(in, &(tsm_error){TSM_STOPPED, "stopped"});
    if (!tsm_tracy_ok(in))
        return false;
    tsm_str payload;
    tsm_error error;
    uint64_t counted = in->unpacked_size - TSM_MIN(in->unpacked_size, in->image_bytes);
    if (tsm_check_expansion(tsm_tracy_block_end(in->blocks), counted, &error) != TSM_OK ||
        tsm_tracy_blocks_next(in->blocks, &payload, &error) != TSM_OK) {
        tsm_tracy_fail(in, &error);
        return false;
    }
    in->unpacked_size += payload.size;
    in->pos = (const uint8_t *)payload.data;
    in->end = in->pos + payload.size;
    return payload.size > 0;
}

tsm_str tsm_tracy_take_some(tsm_tracy_cursor *in, uint64_t most)
{
    if (!tsm_tracy_ok(in))
        return TSM_STR("");
    if (in->pos == in->end && !next_block(in)) {
        tsm_error error;
        tsm_error_set(&error, TSM_TRUNCATED, "the capture is cut off at byte %" PRIu64,
                      tsm_tracy_block_end(in->blocks));
        tsm_tracy_fail(in, &error);
        return TSM_STR("");
    }
    tsm_str piece = {(const char *)in->pos, TSM_MIN(most, (size_t)(in->end - in->pos))};
    in->pos += piece.size;
    return piece;
}

const uint8_t *tsm_tracy_take_across_blocks(tsm_tracy_cursor *in, size_t size)
{
    assert(size <= sizeof in->joined);
    for (size_t have = 0; have < size && tsm_tracy_ok(in);) {
        tsm_str piece = tsm_tracy_take_some(in, size - have);
        memcpy(in->joined + have, piece.data, piece.size);
        have += piece.size;
    }
    if (!tsm_tracy_ok(in))
        memset(in->joined, 0, sizeof in->joined);
    return in->joined;
}

void tsm_tracy_skip(tsm_tracy_cursor *in, uint64_t size)
{
    while (size > 0 && tsm_tracy_ok(in))
        size -= tsm_tracy_take_some(in, size).size;
}

void tsm_tracy_skip_items(tsm_tracy_cursor *in, uint64_t count, size_t item_size)
{
    uint64_t size;
    if (__builtin_mul_overflow(count, item_size, &size))
        tsm_tracy_contradiction(in, "a list is longer than any file");
    else
        tsm_tracy_skip(in, size);
}

void tsm_tracy_skip_list(tsm_tracy_cursor *in, size_t item_size)
{
    tsm_tracy_skip_items(in, tsm_tracy_uint(in, 8), item_size);
}

void tsm_tracy_expect_end(tsm_tracy_cursor *in)
{
    if (in->pos != in->end || next_block(in))
        tsm_tracy_contradiction(in, "data follows what should be the end");
}
