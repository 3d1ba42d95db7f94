#include "regions/select/functions.h"

#include <inttypes.h>
#include <stdio.h>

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
    part *named = calloc(tsm_string_pool_count(&blocks->names), sizeof *named);
    if (!named)
        return false;
    for (tsm_shares s = tsm_matrix_shares(matrix, row); s.at < s.end; s.at++) {
        const tsm_block *block = &blocks->list.items[matrix->columns.items[s.at->column].block];
        if (block->function == 0)
            rank(top, (part){block, s.at->share}, blocks);
        else
            named[block->function] = (part){block, named[block->function].share + s.at->share};
    }
    for (tsm_shares s = tsm_matrix_shares(matrix, row); s.at < s.end; s.at++) {
        part *whole = &named[blocks->list.items[matrix->columns.items[s.at->column].block].function];
        rank(top, *whole, blocks);
        *whole = (part){0};
    }
    free(named);
    return true;
}

static void put_part(tsm_table *table, part p, const tsm_blocks *blocks, uint32_t whole)
{
    if (!p.block) {
        tsm_table_put_empty(table);
        tsm_table_put_empty(table);
        return;
    }
    char label[32];
    snprintf(label, sizeof label, "block %" PRIu64, p.block->id);
    tsm_table_put_text(table,
                       p.block->function ? tsm_string_pool_get(&blocks->names, p.block->function) : tsm_str_of(label));
    tsm_table_put_share(table, (double)p.share, whole);
}

void tsm_main_functions_add_columns(tsm_table *table)
{
    static const tsm_column columns[2 * MOST_SHOWN] = {
        {"function", TSM_COLUMN_TEXT, TSM_SHOW_NAME},
        {"first_share_pct", TSM_COLUMN_PERCENT, 0},
        {"second_function", TSM_COLUMN_TEXT, TSM_SHOW_NAME | TSM_SHOW_IF_ROOM},
        {"second_share_pct", TSM_COLUMN_PERCENT, TSM_SHOW_IF_ROOM},
        {"third_function", TSM_COLUMN_TEXT, TSM_SHOW_NAME | TSM_SHOW_IF_ROOM},
        {"third_share_pct", TSM_COLUMN_PERCENT, TSM_SHOW_IF_ROOM},
    };
    tsm_table_add_columns(table, columns, TSM_COUNT(columns));
}

void tsm_main_functions_put(tsm_table *table, const tsm_matrix *matrix, size_t row, const tsm_blocks *blocks)
{
    part top[MOST_SHOWN] = {{0}};
    table->failed |= !find_top(top, matrix, row, blocks);
    for (size_t i = 0; i < MOST_SHOWN; i++)
        put_part(table, top[i], blocks, matrix->rows.items[row].sum);
}
