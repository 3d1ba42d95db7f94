#include "base/arena.h"

#include "base/macros.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { FIRST_BLOCK = 1024, LARGEST_BLOCK = 1024 * 1024 };

struct tsm_arena_block {
    tsm_arena_block *older;
    size_t capacity;
    _Alignas(8) char bytes[];
};

void *tsm_arena_alloc(tsm_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + 7) & ~(size_t)7;
    if (!arena->newest || size > arena->newest->capacity - arena->used) {
        size_t usual = arena->newest ? TSM_MIN(arena->newest->capacity * 2, LARGEST_BLOCK) : FIRST_BLOCK;
        size_t capacity = TSM_MAX(usual, size);
        tsm_arena_block *block = malloc(sizeof *block + capacity);
        if (!block)
            return NULL;
        block->older = arena->newest;
        block->capacity = capacity;
        *arena = (tsm_arena){.newest = block};
    }
    arena->used += size;
    return arena->newest->bytes + arena->used - size;
}

tsm_str tsm_arena_copy(tsm_arena *arena, tsm_str text)
{
    char *copy = tsm_arena_alloc(arena, text.size + 1);
    if (!copy)
        return (tsm_str){NULL, 0};
    if (text.size > 0)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return (tsm_str){copy, text.size};
}

static void free_blocks(tsm_arena_block *block)
{
    while (block) {
        tsm_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void tsm_arena_clear(tsm_arena *arena)
{
    if (arena->newest) {
        free_blocks(arena->newest->older);
        arena->newest->older = NULL;
    }
    arena->used = 0;
}

void tsm_arena_free(tsm_arena *arena)
{
    free_blocks(arena->newest);
    *arena = (tsm_arena){0};
}

void tsm_prefer_huge_pages(void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    enum { HUGE_PAGE = 2 << 20 };
    size_t lead = -(uintptr_t)memory % HUGE_PAGE;
    if (size >= lead + HUGE_PAGE)
        madvise((char *)memory + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}
