/* expansion.h: the limit on how far the compression inside a format may expand, which bounds what a small file can
 * cost. Times always differ a little, so real traces stay below 50. */
#ifndef TSM_READ_EXPANSION_H
#define TSM_READ_EXPANSION_H

#include "base/error.h"

#include <inttypes.h>

enum { TSM_FREE_EXPANSION = 64 << 20, TSM_LARGEST_EXPANSION = 1000 };

/* The first `packed` bytes of the file gave `unpacked`. */
TSM_MUST_USE static inline tsm_status tsm_check_expansion(uint64_t packed, uint64_t unpacked, tsm_error *err)
{
    if (unpacked <= TSM_FREE_EXPANSION + TSM_LARGEST_EXPANSION * packed)
        return TSM_OK;
    return tsm_fail(err, TSM_LIMIT,
                    "the first %" PRIu64 " bytes expand to over %d times their size, which no real trace does", packed,
                    TSM_LARGEST_EXPANSION);
}

#endif
