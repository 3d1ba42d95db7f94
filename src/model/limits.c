#include "model/limits.h"

#define FOLD_NAMES "; fold them together with --rename, such as --rename '[0-9]+=N'"

tsm_status tsm_refuse_excess(tsm_excess excess, tsm_error *err)
{
    switch (excess) {
    case TSM_WITHIN_LIMITS:
        break;
    case TSM_PAST_SITES:
        return tsm_fail(err, TSM_LIMIT, "it has more than %d different names of spans" FOLD_NAMES, TSM_MOST_SITES);
    case TSM_PAST_STRINGS:
        return tsm_fail(err, TSM_LIMIT, "it has more than %d different names and ids" FOLD_NAMES, TSM_MOST_STRINGS);
    case TSM_PAST_STRING_LENGTH:
        return tsm_fail(err, TSM_LIMIT, "a name is longer than %d MiB; if it is a span's, shorten it with --rename",
                        TSM_LONGEST_STRING >> 20);
    case TSM_PAST_STRING_BYTES:
        return tsm_fail(err, TSM_LIMIT, "its different names take more than %d MiB" FOLD_NAMES,
                        TSM_MOST_STRING_BYTES >> 20);
    case TSM_PAST_TRACKS:
        return tsm_fail(err, TSM_LIMIT, "it has more than %d threads, queues and other tracks; record a shorter run",
                        TSM_MOST_TRACKS);
    case TSM_PAST_TRACK_LEVELS:
        return tsm_fail(err, TSM_LIMIT, "its tracks lie more than %d deep inside each other", TSM_MOST_TRACK_LEVELS);
    case TSM_PAST_DEPTH:
        return tsm_fail(err, TSM_LIMIT, "its spans nest more than %d deep; 'tracesum stats' without --self reads it",
                        TSM_MOST_DEPTH);
    }
    return TSM_OK;
}
