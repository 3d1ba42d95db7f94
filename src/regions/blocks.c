#include "regions/blocks.h"

/* Ids below this are looked up in an array, which a single large id must not be able to blow up. */
enum { SMALL_ID_LIMIT = 1 << 22 };

bool tsm_blocks_add(tsm_blocks *blocks, tsm_block block)
{
    size_t index = blocks->list.count;
    if (index >= TSM_NO_BLOCK - 1 || !tsm_vec_push(&blocks->list, block))
        return false;
    if (block.id >= SMALL_ID_LIMIT)
        return tsm_map_put(&blocks->large_ids, block.id, 0, index);
    if (!tsm_vec_extend(&blocks->small_ids, (size_t)block.id + 1))
        return false;
    blocks->small_ids.items[block.id] = (uint32_t)index + 1;
    return true;
}

void tsm_blocks_free(tsm_blocks *blocks)
{
    tsm_vec_free(&blocks->list);
    tsm_buf_free(&blocks->text);
    tsm_string_pool_free(&blocks->names);
    tsm_vec_free(&blocks->small_ids);
    tsm_map_free(&blocks->large_ids);
}
