/* allocator.h: makes one allocation fail. A plain build replaces malloc, so the C library, SQLite and the codecs fail
 * too. A sanitizer owns malloc, so there only our own calls fail, and it finds what they then leak or misuse. */
#ifndef TSM_FUZZ_ALLOCATOR_H
#define TSM_FUZZ_ALLOCATOR_H

#include <stdbool.h>

/* Counts from 1. Those after it succeed again, so a failure that is ignored shows as a wrong answer. */
void tsm_allocator_fail_at(long number);
/* False if fewer allocations were made. */
bool tsm_allocator_stop_failing(void);

#endif
