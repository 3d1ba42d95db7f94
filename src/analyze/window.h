/* window.h: a first pass that finds the times meant by --frames and --within, and then narrows a selection. */
#ifndef TSM_ANALYZE_WINDOW_H
#define TSM_ANALYZE_WINDOW_H

#include "analyze/selection.h"
#include "model/store.h"

/* Zeroed apart from `selection`. */
typedef struct {
    tsm_selection *selection;
    int64_t frames_seen, lowest_frame, highest_frame;
    bool has_frames;
    int64_t frames_from, frames_to;
    TSM_VEC(uint8_t) site_matches;
    tsm_span_list matches;
} tsm_window_finder;

tsm_sink tsm_window_sink(tsm_window_finder *finder);
/* After the pass, and once the selection's zero is set. TSM_NOT_APPLICABLE if the frames asked for do not exist. */
TSM_MUST_USE tsm_status tsm_window_apply(tsm_window_finder *finder, tsm_error *err);
void tsm_window_finder_free(tsm_window_finder *finder);

#endif
