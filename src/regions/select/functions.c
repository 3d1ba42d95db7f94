#include "regions/select/functions.h"

#include "base/cpp_name.h"

#include <inttypes.h>

enum { MOST_SHOWN = 3 };

typedef struct {
    const tsm_block *block; /* Any one of a named function's. */
    uint64_t share;
} part;

static bool outranks(part a, part b, const tsm_blocks *blocks)
{
    if (a.share != b.share || !b.block)
        return a.share > b.share;
    int order = tsm_str_compare(tsm_string_pool_get(&blocks->names, a.block->function),
                                tsm_string_pool_get(&blocks->names, b.block->function));
    return order != 0 ? order < 0 : a.block->id < b.block->id;
}

static void rank(part top[MOST_SHOWN], part next, const tsm_blocks *blocks)
{
    for (size_t i = 0; i < MOST_SHOWN && next.block; i++) {
        if (outranks(next, top[i], blocks)) {
            part displaced = top[i];
            top[i] = next;
            next = displaced;
        }
    }
}

static bool find_top(part top[MOST_SHOWN], const tsm_matrix *matrix, size_t row, const tsm_blocks *blocks)
{
    size_t names = tsm_string_pool_count(&blocks->names);
    part *named = calloc(names, sizeof *named);
    if (!named)
        return false;
    for (tsm_shares s = tsm_matrix_shares(matrix, row); s.at < s.end; s.at++) {
        const tsm_block *block = &blocks->list.items[matrix->columns.items[s.at->column].block];
        if (block->function == 0)
            rank(top, (part){block, s.at->share}, blocks);
        else
            named[block->function] = (part){block, named[block->function].share + s.at->share};
    }
    for (size_t name = 0; name < names; name++)
        rank(top, named[name], blocks);
    free(named);
    return true;
}

static void add_name(tsm_buf *out, const tsm_block *block, const tsm_blocks *blocks)
{
    tsm_str name = tsm_string_pool_get(&blocks->names, block->function);
    if (name.size == 0)
        tsm_buf_printf(out, "block %" PRIu64, block->id);
    else
        tsm_cpp_add_folded(out, name, false);
}

void tsm_add_main_functions(tsm_buf *out, const tsm_matrix *matrix, size_t row, const tsm_blocks *blocks)
{
    part top[MOST_SHOWN] = {{0}};
    out->failed |= !find_top(top, matrix, row, blocks);
    for (size_t i = 0; i < MOST_SHOWN && top[i].block; i++) {
        uint64_t percent = (100 * top[i].share + TSM_WHOLE_SHARE / 2) / TSM_WHOLE_SHARE;
        if (i > 0 && percent == 0)
            return;
        tsm_buf_add_text(out, i > 0 ? ", " : "");
        add_name(out, top[i].block, blocks);
        tsm_buf_printf(out, " %" PRIu64 "%%", percent);
    }
}
