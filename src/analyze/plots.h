/* plots.h: counters and frame times over time, each in a fixed number of points. */
#ifndef TSM_ANALYZE_PLOTS_H
#define TSM_ANALYZE_PLOTS_H

#include "analyze/selection.h"

enum { TSM_PLOT_POINTS = 1024, TSM_MOST_PLOTS = 48 };

typedef struct {
    int64_t time, last_time; /* Of the earliest and the latest value, from the trace's zero. */
    double min, max, last;
    uint64_t count; /* 0 where there is no value. */
} tsm_plot_point;

typedef struct {
    uint32_t name, track;   /* Among the plots' texts. */
    tsm_plot_point *points; /* A ring of TSM_PLOT_POINTS, each for 2^shift ns. */
    int64_t from, to;       /* The times of the earliest and the latest value. */
    unsigned shift;         /* The least with which those fit the ring, so that a short burst keeps its detail. */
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

/* In order of time; `index` is below TSM_PLOT_POINTS. */
const tsm_plot_point *tsm_plot_point_at(const tsm_plot *plot, size_t index);

/* Adds a settled trace. The sink may be given nested spans. */
tsm_sink tsm_plots_sink(tsm_plots *plots, tsm_selection *selection, bool with_file);
void tsm_plots_free(tsm_plots *plots);

#endif
