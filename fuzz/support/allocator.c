#include "support/allocator.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

#ifdef TSM_WRAPS_ALLOCATOR
#define REPLACES(name) __asm__("__wrap_" name) __attribute__((visibility("default")))
#define ORIGINAL(wrapped, in_libc) __asm__("__real_" wrapped)
#else
#define REPLACES(name) __asm__(name) __attribute__((visibility("default")))
#define ORIGINAL(wrapped, in_libc) __asm__("__libc_" in_libc)
#endif

void *real_malloc(size_t size) ORIGINAL("malloc", "malloc");
void *real_calloc(size_t count, size_t size) ORIGINAL("calloc", "calloc");
void *real_realloc(void *old, size_t size) ORIGINAL("realloc", "realloc");
void *real_aligned_alloc(size_t alignment, size_t size) ORIGINAL("aligned_alloc", "memalign");

void *failing_malloc(size_t size) REPLACES("malloc");
void *failing_calloc(size_t count, size_t size) REPLACES("calloc");
void *failing_realloc(void *old, size_t size) REPLACES("realloc");
void *failing_aligned_alloc(size_t alignment, size_t size) REPLACES("aligned_alloc");

static atomic_long until_failure;

void tsm_allocator_fail_at(long number)
{
    until_failure = number;
}

bool tsm_allocator_stop_failing(void)
{
    return atomic_exchange(&until_failure, 0) <= 0;
}

/* A breakpoint here shows which allocation it is. */
__attribute__((noinline)) static void *refuse_allocation(void)
{
    errno = ENOMEM;
    return NULL;
}

static bool is_due(void)
{
    return until_failure > 0 && atomic_fetch_sub(&until_failure, 1) == 1;
}

void *failing_malloc(size_t size)
{
    return is_due() ? refuse_allocation() : real_malloc(size);
}

void *failing_calloc(size_t count, size_t size)
{
    return is_due() ? refuse_allocation() : real_calloc(count, size);
}

void *failing_realloc(void *old, size_t size)
{
    return is_due() ? refuse_allocation() : real_realloc(old, size);
}

void *failing_aligned_alloc(size_t alignment, size_t size)
{
    return is_due() ? refuse_allocation() : real_aligned_alloc(alignment, size);
}
