/* raw_file.h: the recording that the recorder appends to, as `record` sees it. */
#ifndef TSM_CLI_RECORD_RAW_FILE_H
#define TSM_CLI_RECORD_RAW_FILE_H

#include "base/buf.h"
#include "read/recording/format.h"

#include <limits.h>

typedef struct {
    int fd;
    char name[PATH_MAX]; /* For the user. */
    char path[PATH_MAX]; /* Absolute, since the program may change folder. */
} tsm_raw_file;

typedef struct {
    tsm_rec_header header;
    bool has_opencl, has_ranges;
    bool in_use; /* A process that the program started is still recording. */
} tsm_raw_survey;

/* Makes an empty recording, named after `output` and never in the place of another file. */
TSM_MUST_USE tsm_status tsm_raw_file_create(const char *output, tsm_raw_file *raw, tsm_error *err);
TSM_MUST_USE tsm_status tsm_raw_file_survey(const tsm_raw_file *raw, tsm_raw_survey *survey, tsm_error *err);
/* Replaces `output`, or what it links to. */
TSM_MUST_USE tsm_status tsm_raw_file_move(tsm_raw_file *raw, const char *output, tsm_error *err);
void tsm_raw_file_close(tsm_raw_file *raw, bool keep);

#endif
