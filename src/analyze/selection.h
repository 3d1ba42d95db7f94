/* selection.h: the criteria applied to one trace: which sites and tracks are chosen, and which stretches of time.
 * Each answer is worked out once, so ask only about what is settled. Running out of memory marks the trace. */
#ifndef TSM_ANALYZE_SELECTION_H
#define TSM_ANALYZE_SELECTION_H

#include "analyze/criteria.h"
#include "analyze/intervals.h"
#include "base/map.h"
#include "model/events.h"

/* The length inside the window of a span that does not touch it. */
enum { TSM_OUTSIDE = -1 };

typedef struct {
    const char *label; /* NULL until it is worked out. */
    size_t label_size;
    bool chosen;
    uint32_t process;
} tsm_track_view;

typedef struct {
    tsm_trace *trace;
    const tsm_criteria *criteria;
    int64_t zero;
    bool limits_time;
    int64_t from, to;              /* On the trace's clock. */
    TSM_VEC(tsm_intervals) within; /* By process track. Entry 0 is every process's, for what belongs to none. */
    bool within_everywhere;        /* Entry 0 holds for every process. */
    tsm_map launched_within;       /* The device work launched in those stretches, which counts whenever it runs. */
    TSM_VEC(uint8_t) site_verdicts;
    TSM_VEC(tsm_track_view) tracks;
    tsm_arena labels;
} tsm_selection;

/* Chooses all of the time, until window.h narrows it. */
tsm_selection tsm_selection_of(tsm_trace *trace, const tsm_criteria *criteria);
void tsm_selection_free(tsm_selection *selection);

/* By name alone, for what has no kind: counters and links. */
bool tsm_selection_has_name(tsm_selection *selection, uint32_t site);
bool tsm_selection_has_site(tsm_selection *selection, uint32_t site);
bool tsm_selection_has_track(tsm_selection *selection, uint32_t track);
/* Has a NUL after it, and lasts as long as the selection. */
tsm_str tsm_selection_label(tsm_selection *selection, uint32_t track);

bool tsm_selection_has_time(tsm_selection *selection, uint32_t track, int64_t time);
/* For --within: chooses device work if its launch began in the chosen stretches. False when out of memory. */
bool tsm_selection_note_launch(tsm_selection *selection, const tsm_span *launch, const tsm_span *work);
/* How much of [start, end) is chosen, for a span of this track and kind. */
int64_t tsm_selection_overlap(tsm_selection *selection, const tsm_span *span, int64_t start, int64_t end);
/* The chosen length of a span, or TSM_OUTSIDE. An unfinished one is inside, with 0, if it may reach the window. */
int64_t tsm_selection_clip(tsm_selection *selection, const tsm_span *span);
/* Site, track and time together. */
bool tsm_selection_has_sample(tsm_selection *selection, const tsm_sample *sample);
bool tsm_selection_has_span(tsm_selection *selection, const tsm_span *span);
/* A link is chosen by its name, by either of its tracks, and by when it starts. */
bool tsm_selection_has_link(tsm_selection *selection, const tsm_link *link);
/* The part of a chosen span between the window's edges. A trace cut so has the window's totals. */
tsm_span tsm_selection_cut(const tsm_selection *selection, tsm_span span);

#endif
