/* phases.h: a few regions, with weights, that stand for a whole run, and the cluster of every region.
 * The result depends on the matrix and the goal alone, never on the threads. */
#ifndef TSM_REGIONS_SELECT_PHASES_H
#define TSM_REGIONS_SELECT_PHASES_H

#include "regions/select/matrix.h"

enum { TSM_DEFAULT_MAX_K = 30, TSM_MOST_PHASES = 1000 };

typedef enum {
    TSM_K_AUTOMATIC, /* The smallest k whose cover distance is near that of the largest. */
    TSM_K_GIVEN,
    TSM_K_FOR_ERROR, /* The smallest k whose mix error is at most `target_error`; failing that, the lowest error. */
} tsm_k_rule;

/* Zeroed is the default. */
typedef struct {
    tsm_k_rule rule;
    size_t max_k; /* Or the k that is given. */
    double target_error;
    bool fit_weights;
    unsigned threads;
    size_t sample_size;             /* More rows than this are first clustered through a sample. */
    bool (*goes_on)(void *context); /* If set, it is asked between searches, on the calling thread. */
    void *context;
} tsm_phase_goal;

typedef struct {
    size_t row; /* The one that stands for the cluster. */
    uint64_t members, instructions;
    double share, weight; /* The cluster's part of all instructions; the same, unless it was fitted. */
    double spread;        /* The cover distance within the cluster. */
} tsm_phase;

typedef struct {
    tsm_phase *items; /* Clusters are numbered in order of first appearance. None is empty. */
    size_t count;
    uint32_t *clusters; /* By row of the matrix, which gives the region, its start and its length. */
    double mix_error, cover_distance;
} tsm_phases;

/* The matrix must have a row. Free `phases` whatever this returns. */
TSM_MUST_USE tsm_status tsm_phases_find(const tsm_matrix *matrix, const tsm_phase_goal *goal, tsm_phases *phases,
                                        tsm_error *err);
void tsm_phases_free(tsm_phases *phases);

#endif
