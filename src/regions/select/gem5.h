/* gem5.h: the .simpoints and .weights files, which gem5 pairs line by line. Zeroed is closed. */
#ifndef TSM_REGIONS_SELECT_GEM5_H
#define TSM_REGIONS_SELECT_GEM5_H

#include "io/output.h"
#include "regions/select/phases.h"

typedef struct {
    tsm_output *simpoints, *weights; /* NULL if not asked for. */
} tsm_gem5_files;

/* Opens `options->simpoints` and `options->weights`, which may be neither an input nor another output. */
TSM_MUST_USE tsm_status tsm_gem5_open(tsm_gem5_files *files, const tsm_options *options, const tsm_profile *profile,
                                      tsm_error *err);
/* Neither file is put in its place until both are written. */
TSM_MUST_USE tsm_status tsm_gem5_write(tsm_gem5_files *files, const tsm_phases *phases, const tsm_matrix *matrix,
                                       tsm_error *err);
void tsm_gem5_close(tsm_gem5_files *files);

#endif
