/* timeline.h: a picture of every track over time, in a fixed number of items however many spans there are.
 * Whenever there are too many, the resolution halves and neighbours that together are shorter than it become one. */
#ifndef TSM_ANALYZE_TIMELINE_H
#define TSM_ANALYZE_TIMELINE_H

#include "analyze/selection.h"

enum { TSM_TIMELINE_ITEMS = 120000, TSM_TIMELINE_TRACKS = 512, TSM_TIMELINE_DEPTH = 48 };

/* Times count from the trace's zero. */
typedef struct {
    int64_t start, end;
    int64_t covered, longest;
    uint64_t count;
    uint32_t name; /* Of the longest span, among the timeline's texts. */
} tsm_timeline_item;

typedef struct {
    uint32_t kind, depth;
    TSM_VEC(tsm_timeline_item) items;
} tsm_timeline_row;

typedef struct {
    uint32_t label;
    const char *type;
    TSM_VEC(tsm_timeline_row) rows;
    /* 1 + the position of a row: those of the stack by depth, then those of the other kinds. */
    uint8_t row_of[TSM_TIMELINE_DEPTH + TSM_KIND_COUNT];
} tsm_timeline_track;

/* Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_timeline_track) tracks;
    tsm_string_pool texts;
    int64_t from, to, resolution;
    size_t item_count;
    uint64_t spans, spans_left_out;

    /* Of the trace being read. */
    tsm_selection *selection;
    bool with_file;
    size_t depth;
    TSM_VEC(uint32_t) site_names, track_places; /* By id: 0 until known. */
} tsm_timeline;

/* Adds a settled trace. The sink needs nesting. */
tsm_sink tsm_timeline_sink(tsm_timeline *timeline, tsm_selection *selection, bool with_file);
/* After the last trace: puts tracks, rows and items in order. */
void tsm_timeline_finish(tsm_timeline *timeline);
void tsm_timeline_free(tsm_timeline *timeline);

#endif
