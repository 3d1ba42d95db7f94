/* string_pool.h: stores each distinct text once, so that an event carries a 32-bit id. Zeroed is empty.
 * Id 0 is always the empty text; the others are dense and follow first appearance. One thread at a time. */
#ifndef TSM_BASE_STRING_POOL_H
#define TSM_BASE_STRING_POOL_H

#include "base/arena.h"
#include "base/vec.h"

#include <stdint.h>

#define TSM_NO_STRING UINT32_MAX

typedef struct {
    TSM_VEC(tsm_str) texts; /* Id 1 is at index 0. */
    uint64_t *slots;        /* Hash in the high half, id in the low; 0 when free. */
    size_t slot_count;
    size_t bytes; /* Of all the texts. */
    tsm_arena arena;
    bool failed; /* Sticky: memory ran out, and some call gave id 0 in place of a new one. */
} tsm_string_pool;

/* Copies `text` if it is new. */
uint32_t tsm_string_pool_intern(tsm_string_pool *pool, tsm_str text);
/* The id of `text`, or TSM_NO_STRING. */
uint32_t tsm_string_pool_find(const tsm_string_pool *pool, tsm_str text);

/* Followed by a NUL, and borrowed until the pool is cleared or freed. */
static inline tsm_str tsm_string_pool_get(const tsm_string_pool *pool, uint32_t id)
{
    return id == 0 ? TSM_STR("") : pool->texts.items[id - 1];
}

/* One more than the largest id. */
static inline size_t tsm_string_pool_count(const tsm_string_pool *pool)
{
    return pool->texts.count + 1;
}

void tsm_string_pool_clear(tsm_string_pool *pool);
void tsm_string_pool_free(tsm_string_pool *pool);

#endif
