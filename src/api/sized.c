#include "api/sized.h"

#include "base/macros.h"

#include <string.h>

tsm_status tsm_copy_sized(const void *given, void *whole, size_t whole_size, const char *initializer, tsm_error *err)
{
    size_t size = given ? *(const size_t *)given : 0;
    if (given && size < sizeof size)
        return tsm_fail(err, TSM_USAGE, "the options have no size: start from %s", initializer);
    for (size_t at = whole_size; at < size; at++) {
        if (((const char *)given)[at] != 0)
            return tsm_fail(err, TSM_USAGE, "an option is set that tracesum %s does not have", TSM_VERSION_TEXT);
    }
    if (given)
        memcpy(whole, given, TSM_MIN(size, whole_size));
    *(size_t *)whole = whole_size;
    return TSM_OK;
}
