/* figures.h: a subject's figures, measured if it is a trace and recalled if it is a summary's record of one.
 * What a summary cannot give exactly is refused with TSM_USAGE. Errors name the file. */
#ifndef TSM_API_FIGURES_H
#define TSM_API_FIGURES_H

#include "analyze/stats.h"
#include "api/request.h"

/* Refuses `what`, such as "--exact", for a subject that has a digest. */
TSM_MUST_USE tsm_status tsm_subject_refuse(const tsm_subject *subject, const char *what, tsm_error *err);
/* Refuses the options that no question can apply to a digest. */
TSM_MUST_USE tsm_status tsm_subject_check_recall(const tsm_subject *subject, tsm_error *err);

/* Fills a new fold, and counts its unfinished spans. For a trace this is the last pass. */
TSM_MUST_USE tsm_status tsm_subject_fold(tsm_subject *subject, tsm_stats_fold *fold, tsm_error *err);
/* The rest need the device work. `out` is empty. */
TSM_MUST_USE tsm_status tsm_subject_usage(tsm_subject *subject, unsigned by, tsm_usage_list *out, tsm_error *err);
/* As tsm_markers_add_rows, for the ranges of these kinds. */
TSM_MUST_USE tsm_status tsm_subject_add_markers(tsm_subject *subject, unsigned kinds, bool by_process, bool with_file,
                                                tsm_table *table, tsm_error *err);
/* How many workers there are, and their time in each class. This may run a pass, which is not the last. */
TSM_MUST_USE tsm_status tsm_subject_worker_time(tsm_subject *subject, uint64_t *workers,
                                                tsm_i128 time[TSM_WORKER_CLASSES], tsm_error *err);
/* As tsm_read_arrivals. */
TSM_MUST_USE tsm_status tsm_subject_arrivals(tsm_subject *subject, bool last, tsm_arrivals *out, tsm_error *err);
/* The frames or steps that reach into the window. */
uint64_t tsm_subject_periods(tsm_subject *subject);

#endif
