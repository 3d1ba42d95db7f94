#include "base/key_pool.h"

uint32_t tsm_key_pool_find(const tsm_key_pool *pool, uint32_t family, const void *key, size_t size)
{
    uint32_t first = family < pool->firsts.count ? pool->firsts.items[family] : 0;
    if (first == 0 || memcmp(tsm_key_pool_get(pool, first, size), key, size) == 0)
        return first;
    uint32_t other = tsm_string_pool_find(&pool->others, (tsm_str){key, size});
    return other == TSM_NO_STRING ? 0 : pool->other_ids.items[other];
}

/* Where the id of a new key goes; NULL when out of memory. */
static uint32_t *make_place(tsm_key_pool *pool, uint32_t family, tsm_str key)
{
    if (!tsm_vec_extend(&pool->firsts, (size_t)family + 1))
        return NULL;
    if (pool->firsts.items[family] == 0)
        return &pool->firsts.items[family];
    if (!tsm_vec_extend(&pool->other_ids, tsm_string_pool_count(&pool->others) + 1))
        return NULL;
    uint32_t other = tsm_string_pool_intern(&pool->others, key);
    return other == 0 ? NULL : &pool->other_ids.items[other];
}

uint32_t tsm_key_pool_intern(tsm_key_pool *pool, uint32_t family, const void *key, size_t size)
{
    uint32_t id = tsm_key_pool_find(pool, family, key, size);
    if (id != 0 || !tsm_vec_reserve(&pool->keys, pool->keys.count + size))
        return id;
    uint32_t *place = make_place(pool, family, (tsm_str){key, size});
    if (!place)
        return 0;
    memcpy(pool->keys.items + pool->keys.count, key, size);
    pool->keys.count += size;
    return *place = (uint32_t)(pool->keys.count / size);
}

void tsm_key_pool_free(tsm_key_pool *pool)
{
    tsm_vec_free(&pool->keys);
    tsm_vec_free(&pool->firsts);
    tsm_string_pool_free(&pool->others);
    tsm_vec_free(&pool->other_ids);
}
