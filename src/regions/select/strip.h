/* strip.h: a run's phases as one line of characters. */
#ifndef TSM_REGIONS_SELECT_STRIP_H
#define TSM_REGIONS_SELECT_STRIP_H

#include "regions/select/phases.h"

enum { TSM_STRIP_WIDTH = 72 };

typedef struct {
    char marks[TSM_STRIP_WIDTH + 1];  /* The cluster with the most instructions in each stretch of regions. */
    char chosen[TSM_STRIP_WIDTH + 1]; /* '^' under a stretch that holds a chosen region, otherwise '.'. */
} tsm_strip;

/* A digit or a letter; the clusters past those share '+'. */
char tsm_cluster_mark(size_t cluster);
tsm_strip tsm_draw_strip(const tsm_matrix *matrix, const tsm_phases *phases);

#endif
