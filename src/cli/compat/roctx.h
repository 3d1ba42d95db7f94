/* roctx.h: the two questions of the stand-in for MIGraphX's roctx.py. */
#ifndef TSM_CLI_COMPAT_ROCTX_H
#define TSM_CLI_COMPAT_ROCTX_H

#include <tracesum/tracesum.h>

/* A row for each marker, averaged if there are several runs. The notes give the total and the longest kernels. */
TSM_MUST_USE tsm_status tsm_roctx_markers(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                          tsm_error *err);
/* Each run's kernels from its first marker on, the longest first. `top` applies to each run. */
TSM_MUST_USE tsm_status tsm_roctx_kernels(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                          tsm_error *err);

#endif
