/* ties.h: attaches arrows and launch ids to the spans at their ends, since that is how trace formats hold them. */
#ifndef TSM_WRITE_TRACE_TIES_H
#define TSM_WRITE_TRACE_TIES_H

#include "model/store.h"

typedef enum { TSM_TIE_ARROW_END, TSM_TIE_ARROW_START, TSM_TIE_LAUNCH } tsm_tie_role;

typedef struct {
    uint32_t track;
    tsm_tie_role role;
    size_t span; /* Its position in the track's sorted spans. */
    uint64_t id;
    int64_t time;  /* An arrow's end has its own, within the span. */
    uint32_t site; /* Likewise. */
} tsm_tie;

typedef struct {
    TSM_VEC(int64_t) latest; /* A Fenwick tree over the spans, from 1: the latest end in each of its blocks. */
    uint32_t stand_in;       /* If the track has no spans: its first child that has. */
} tsm_tie_track;

/* Zeroed apart from the first two fields. Running out of memory marks the trace. */
typedef struct {
    tsm_trace *trace;
    const tsm_store *store; /* Sorted. */
    TSM_VEC(tsm_tie_track) tracks;
    TSM_VEC(tsm_tie) list;
} tsm_ties;

typedef enum { TSM_ARROW_TIED, TSM_ARROW_LOOSE, TSM_ARROW_BACKWARDS } tsm_arrow_fate;

/* Ties an arrow to the innermost span at each end. With `to_next`, an end in no span goes to the next one. With
 * `only_forwards`, an arrow into a span that does not begin after the one that it leaves is not tied. */
tsm_arrow_fate tsm_tie_arrow(tsm_ties *ties, const tsm_link *link, uint64_t id, bool to_next, bool only_forwards);
/* Ties the id of each call to the span that is that call, and leaves in `calls` those that have none. Calls with the
 * same track, site and times each get a span of their own. */
void tsm_tie_launches(tsm_ties *ties, tsm_span_list *calls);
/* Puts the list in order of track and span. */
void tsm_ties_sort(tsm_ties *ties);
void tsm_ties_free(tsm_ties *ties);

#endif
