#include "regions/blocks.h"

/* Ids below this are looked up in an array, which a single large id must not be able to blow up. */
enum { SMALL_ID_LIMIT = 1 << 22 };

static bool index_block(tsm_blocks *blocks, uint64_t id, size_t index)
{
    if (id >= SMALL_ID_LIMIT)
        return tsm_map_put(&blocks->large_ids, id, 0, index);
    if (!tsm_vec_extend(&blocks->small_ids, (size_t)id + 1))
        return false;
    blocks->small_ids.items[id] = (uint32_t)index + 1;
    return true;
}

tsm_status tsm_blocks_add(tsm_blocks *blocks, tsm_block block, tsm_error *err)
{
    size_t index = blocks->list.count;
    if (index == TSM_MOST_BLOCKS)
        return tsm_fail(err, TSM_LIMIT, "there are more than %d blocks", TSM_MOST_BLOCKS);
    return tsm_vec_push(&blocks->list, block) && index_block(blocks, block.id, index) ? TSM_OK : tsm_fail_memory(err);
}

void tsm_blocks_free(tsm_blocks *blocks)
{
    tsm_vec_free(&blocks->list);
    tsm_buf_free(&blocks->text);
    tsm_string_pool_free(&blocks->names);
    tsm_vec_free(&blocks->small_ids);
    tsm_map_free(&blocks->large_ids);
}
