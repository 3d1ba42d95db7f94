/* markers.h: chooses each region's three markers as the regions stream past. docs/regions.md gives the rules. */
#ifndef TSM_REGIONS_MARKERS_H
#define TSM_REGIONS_MARKERS_H

#include "regions/profile.h"

typedef enum { TSM_RULE_EXACT, TSM_RULE_SCRIPT, TSM_RULE_NUGGET } tsm_marker_rule;
typedef enum { TSM_WARMUP_MARKER, TSM_START_MARKER, TSM_END_MARKER, TSM_MARKER_STAGES } tsm_marker_stage;

/* "warmup", "start" and "end". */
extern const char *const tsm_marker_stage_names[TSM_MARKER_STAGES];

/* The window is in billionths of a region, so that its edge is found without rounding. */
enum { TSM_WHOLE_WINDOW = 1000000000 };

typedef struct {
    tsm_marker_rule rule;
    uint64_t window;
    uint64_t warmup; /* In regions. */
    uint64_t length; /* Nugget's rule measures the window from this nominal length. */
} tsm_marker_plan;

typedef struct {
    uint32_t block;    /* An index; meaningless if there is no marker. */
    bool misfires;     /* With one thread, it would fire before the place that was chosen. */
    uint64_t count;    /* 0 if there is no marker. */
    uint64_t distance; /* Instructions from the chosen place to the boundary after it. */
} tsm_marker;

typedef struct {
    uint64_t region;
    tsm_marker at[TSM_MARKER_STAGES];
} tsm_marker_row;

typedef TSM_VEC(tsm_marker_row) tsm_marker_list;

/* A marker as Nugget's files give it; all 0 if there is none. */
typedef struct {
    uint64_t function_id, block_id, count;
} tsm_marker_ids;

tsm_marker_ids tsm_marker_ids_of(const tsm_blocks *blocks, const tsm_marker *marker);

/* Reads a Nugget profile that has its table, and appends a row for each region in which something ran. */
TSM_MUST_USE tsm_status tsm_choose_markers(tsm_profile *profile, const tsm_marker_plan *plan, tsm_marker_list *list,
                                           tsm_error *err);

#endif
