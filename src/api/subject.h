/* subject.h: opens one file of a request and does to it all that touches nothing shared, so that several files can be
 * prepared at once. */
#ifndef TSM_API_SUBJECT_H
#define TSM_API_SUBJECT_H

#include "api/request.h"

/* The zero that the files share under --align clock. Zeroed is none. */
typedef struct {
    bool known;
    tsm_i128 time;    /* On the clock that the files share. */
    tsm_source *held; /* By file: pipes stay open, since they cannot be opened twice. */
    size_t held_count;
} tsm_shared_zero;

/* Takes a pass over every file, if the request and the visitor need that. */
TSM_MUST_USE tsm_status tsm_shared_zero_find(tsm_shared_zero *zero, tsm_request *request, const tsm_visitor *visitor,
                                             tsm_error *err);
void tsm_shared_zero_free(tsm_shared_zero *zero);

/* What a thread has of its own while it reads: compiled expressions cannot be shared. */
typedef struct {
    tsm_options options;
    tsm_criteria criteria;
} tsm_workbench;

/* True if the file is a summary that the visitor reads, however sound it is. */
bool tsm_source_is_summary(const tsm_source *source, const tsm_visitor *visitor);
/* Opens the file, and settles it if need be. Close the subject even after a failure. */
TSM_MUST_USE tsm_status tsm_subject_open(tsm_subject *subject, const tsm_request *request, size_t file,
                                         const tsm_visitor *visitor, const tsm_shared_zero *zero, tsm_workbench *bench,
                                         tsm_error *err);
/* The next record of `file`, which is a summary. The subject lasts until the next one is opened; close it even after
 * a failure. */
TSM_MUST_USE tsm_status tsm_subject_open_record(tsm_subject *subject, tsm_subject *file, const tsm_visitor *visitor,
                                                tsm_workbench *bench, tsm_error *err);
void tsm_subject_close(tsm_subject *subject);

#endif
