/* digest.h: what a summary keeps of one trace, and its record in the file. Ids are those of a tsm_trace, which also
 * carries the path, the rank and the warnings. */
#ifndef TSM_SUMMARY_DIGEST_H
#define TSM_SUMMARY_DIGEST_H

#include "analyze/collectives.h"
#include "analyze/device_usage.h"
#include "analyze/markers.h"
#include "analyze/tally.h"
#include "analyze/workers.h"

/* By device alone, with streams, with steps, and with both. */
enum { TSM_USAGE_GROUPINGS = 4 };

static inline size_t tsm_usage_grouping(unsigned by)
{
    return (by & TSM_USAGE_BY_STREAM ? 1u : 0u) + (by & TSM_USAGE_BY_STEP ? 2u : 0u);
}

typedef struct {
    tsm_tally tally;
    uint32_t site;
    uint32_t stored_name; /* After decoding: the site's name before the trace's renames. */
} tsm_digest_site;

/* Zeroed is empty. */
typedef struct {
    tsm_str record;  /* After decoding: the bytes that it came from, which the texts here borrow. */
    tsm_str options; /* Those that shaped the figures, each with a space before it. */
    tsm_u128 identity;
    uint64_t fingerprint; /* After decoding: the sum of its sites', under their stored names. */
    int time_scale;       /* As in tsm_pass. */
    bool has_self, has_steps;
    tsm_problems problems;         /* For encoding; decoding gives them to the trace. Questions count the others. */
    tsm_problems nesting_problems; /* Those that concern only self time. */
    uint64_t periods;              /* Frames or steps. */
    uint64_t ops, unfinished_ops, unlinked_ops, ops_before_launch, fruitless_launches;
    TSM_VEC(tsm_digest_site) sites;
    tsm_usage_list usage[TSM_USAGE_GROUPINGS];
    tsm_range_rows markers[2]; /* By thread, and by process. Only the rows in use. */
    tsm_arrival_list arrivals;
    uint64_t workers;
    tsm_i128 worker_time[TSM_WORKER_CLASSES];
} tsm_digest;

/* Tells the figures of one site from others. It is never stored. */
uint64_t tsm_fingerprint_of(tsm_kind kind, tsm_str name, const tsm_tally *tally);
/* Appends the record. The durations must be finished. */
TSM_MUST_USE tsm_status tsm_digest_encode(tsm_digest *digest, tsm_trace *trace, tsm_buf *out, tsm_error *err);
/* Fills an empty digest and a new trace, whose renames apply. Free both even after a failure. */
TSM_MUST_USE tsm_status tsm_digest_decode(tsm_str record, tsm_digest *digest, tsm_trace *trace, tsm_error *err);
void tsm_digest_free(tsm_digest *digest);

#endif
