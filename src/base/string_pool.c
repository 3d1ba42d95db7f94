#include "base/string_pool.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint32_t hash_of(tsm_str text)
{
    return (uint32_t)XXH3_64bits(text.data, text.size);
}

static uint64_t *probe(const tsm_string_pool *pool, tsm_str text, uint32_t hash)
{
    size_t mask = pool->slot_count - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        uint64_t slot = pool->slots[at];
        if (slot == 0 || (slot >> 32 == hash && tsm_str_equal(pool->texts.items[(uint32_t)slot - 1], text)))
            return &pool->slots[at];
    }
}

static bool grow(tsm_string_pool *pool)
{
    size_t count = pool->slot_count ? pool->slot_count * 2 : 64;
    uint64_t *slots = count <= UINT32_MAX ? calloc(count, sizeof *slots) : NULL;
    if (!slots)
        return false;
    for (size_t i = 0; i < pool->slot_count; i++) {
        if (pool->slots[i] == 0)
            continue;
        size_t at = (pool->slots[i] >> 32) & (count - 1);
        while (slots[at] != 0)
            at = (at + 1) & (count - 1);
        slots[at] = pool->slots[i];
    }
    free(pool->slots);
    pool->slots = slots;
    pool->slot_count = count;
    return true;
}

uint32_t tsm_string_pool_intern(tsm_string_pool *pool, tsm_str text)
{
    if (text.size == 0)
        return 0;
    if (TSM_UNLIKELY(pool->texts.count * 2 >= pool->slot_count) && !grow(pool)) {
        pool->failed = true;
        return 0;
    }
    uint32_t hash = hash_of(text);
    uint64_t *slot = probe(pool, text, hash);
    if (TSM_UNLIKELY(*slot == 0)) {
        tsm_str copy = tsm_arena_copy(&pool->arena, text);
        if (!copy.data || !tsm_vec_push(&pool->texts, copy)) {
            pool->failed = true;
            return 0;
        }
        pool->bytes += text.size;
        *slot = (uint64_t)hash << 32 | pool->texts.count;
    }
    return (uint32_t)*slot;
}

uint32_t tsm_string_pool_find(const tsm_string_pool *pool, tsm_str text)
{
    if (text.size == 0)
        return 0;
    uint64_t slot = pool->slot_count ? *probe(pool, text, hash_of(text)) : 0;
    return slot ? (uint32_t)slot : TSM_NO_STRING;
}

void tsm_string_pool_clear(tsm_string_pool *pool)
{
    if (pool->slots)
        memset(pool->slots, 0, pool->slot_count * sizeof *pool->slots);
    pool->texts.count = 0;
    pool->bytes = 0;
    tsm_arena_clear(&pool->arena);
}

void tsm_string_pool_free(tsm_string_pool *pool)
{
    tsm_vec_free(&pool->texts);
    free(pool->slots);
    tsm_arena_free(&pool->arena);
    *pool = (tsm_string_pool){0};
}
