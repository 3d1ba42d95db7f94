/* arena.h: many small allocations that never move and are freed together. Zeroed is empty. */
#ifndef TSM_BASE_ARENA_H
#define TSM_BASE_ARENA_H

#include "base/str.h"

typedef struct tsm_arena_block tsm_arena_block;
typedef struct {
    tsm_arena_block *newest;
    size_t used; /* Of the newest block. */
} tsm_arena;

/* Uninitialised and aligned to 8 bytes; NULL when out of memory. */
void *tsm_arena_alloc(tsm_arena *arena, size_t size);
/* A copy with a NUL after it; its `data` is NULL when out of memory. */
tsm_str tsm_arena_copy(tsm_arena *arena, tsm_str text);
/* Forgets every allocation but keeps one block, for reuse in a loop. */
void tsm_arena_clear(tsm_arena *arena);
void tsm_arena_free(tsm_arena *arena);

/* For megabytes of fresh memory that will all be used: faulting it in 4 KiB at a time can take a sixth of a run. */
void tsm_prefer_huge_pages(void *memory, size_t size);

#endif
