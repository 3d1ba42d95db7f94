#include "api/copies.h"

/* Converting keeps every time to the nanosecond, and two runs never agree so well. Files of one format may well be
 * cut to one length on purpose, so those are not suspected. */
bool tsm_copies_note(tsm_copy_finder *f, const tsm_source *source)
{
    const tsm_trace *trace = source->trace;
    if (trace->first >= trace->last)
        return true;
    uint64_t length = (uint64_t)(trace->last - trace->first), at = tsm_map_get(&f->by_length, length, 0);
    if (at == TSM_ABSENT)
        return tsm_vec_push(&f->seen, (tsm_seen_trace){trace->path, source->reader, trace->rank}) &&
               tsm_map_put(&f->by_length, length, 0, f->seen.count - 1);
    const tsm_seen_trace *earlier = &f->seen.items[at];
    bool ranks_differ = earlier->rank >= 0 && trace->rank >= 0 && earlier->rank != trace->rank;
    if (earlier->reader != source->reader && !ranks_differ && f->suspects++ == 0) {
        f->first_pair[0] = earlier->path;
        f->first_pair[1] = trace->path;
    }
    return true;
}

void tsm_copies_warn(const tsm_copy_finder *f, const tsm_options *options)
{
    if (f->suspects > 0)
        tsm_warn(options, "%s and %s are exactly as long; if one is a converted copy, the trace is counted twice%s",
                 f->first_pair[0], f->first_pair[1], f->suspects > 1 ? " (there are more such pairs)" : "");
}

void tsm_copies_free(tsm_copy_finder *f)
{
    tsm_vec_free(&f->seen);
    tsm_map_free(&f->by_length);
}
