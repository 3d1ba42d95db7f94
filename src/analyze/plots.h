/* plots.h: counters and frame times over time, each in a fixed number of points. */
#ifndef TSM_ANALYZE_PLOTS_H
#define TSM_ANALYZE_PLOTS_H

#include "analyze/selection.h"

enum { TSM_PLOT_POINTS = 1000, TSM_MOST_PLOTS = 48 };

typedef struct {
    int64_t time; /* Of the earliest value, from the trace's zero. */
    double min, max;
    uint64_t count; /* 0 where there is no value. */
} tsm_plot_point;

typedef struct {
    uint32_t name, track;   /* Among the plots' texts. */
    tsm_plot_point *points; /* TSM_PLOT_POINTS, for equal stretches of time. */
} tsm_plot;

typedef TSM_VEC(tsm_plot) tsm_plot_list;

/* Zeroed is empty. */
typedef struct {
    tsm_plot_list counters, frames;
    tsm_string_pool texts;

    /* Of the trace being read. */
    tsm_selection *selection;
    bool with_file;
    tsm_map plot_of;
} tsm_plots;

/* Adds a settled trace. The sink may be given nested spans. */
tsm_sink tsm_plots_sink(tsm_plots *plots, tsm_selection *selection, bool with_file);
void tsm_plots_free(tsm_plots *plots);

#endif
