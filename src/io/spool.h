/* spool.h: an array of bytes that takes at most 4 MiB of memory; the rest lies in a temporary file that has no name.
 *
 * It holds what must wait and can be as plentiful as spans, such as their texts.
 * Zeroed is empty. Failure is sticky: reads then give zeros. */
#ifndef TSM_IO_SPOOL_H
#define TSM_IO_SPOOL_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct tsm_spool_cache tsm_spool_cache;

typedef struct {
    tsm_spool_cache *cache;
    uint64_t size; /* One past the last byte written. */
    int failure;   /* An errno value, or 0. */
} tsm_spool;

void tsm_spool_write(tsm_spool *spool, uint64_t offset, const void *bytes, size_t size);
/* Bytes that were never written are zero. */
void tsm_spool_read(tsm_spool *spool, uint64_t offset, void *bytes, size_t size);
TSM_MUST_USE tsm_status tsm_spool_check(const tsm_spool *spool, tsm_error *err);
void tsm_spool_free(tsm_spool *spool); /* Leaves it empty. */

static inline void tsm_spool_append(tsm_spool *spool, const void *bytes, size_t size)
{
    tsm_spool_write(spool, spool->size, bytes, size);
}

#endif
