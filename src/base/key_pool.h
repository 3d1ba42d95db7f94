/* key_pool.h: numbers keys of one size, from 1, in order of first appearance. Zeroed is empty.
 * Each key has a family: a small dense number that follows from it, such as the id of the name in it. The first key of
 * a family is found without hashing, and where keys are very many, most are the only one of theirs. */
#ifndef TSM_BASE_KEY_POOL_H
#define TSM_BASE_KEY_POOL_H

#include "base/string_pool.h"

typedef struct {
    TSM_VEC(char) keys;
    TSM_VEC(uint32_t) firsts; /* By family; 0 if it has no key yet. */
    tsm_string_pool others;
    TSM_VEC(uint32_t) other_ids; /* By id in `others`. */
} tsm_key_pool;

/* These two give 0 for a key that is not there, or when out of memory. */
uint32_t tsm_key_pool_find(const tsm_key_pool *pool, uint32_t family, const void *key, size_t size);
uint32_t tsm_key_pool_intern(tsm_key_pool *pool, uint32_t family, const void *key, size_t size);
void tsm_key_pool_free(tsm_key_pool *pool);

/* Borrowed until the next key is added. */
static inline const void *tsm_key_pool_get(const tsm_key_pool *pool, uint32_t id, size_t size)
{
    return pool->keys.items + (id - 1) * size;
}

#endif
