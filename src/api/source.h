/* source.h: one open trace file, with its reader, over which passes are run. Errors name the file. */
#ifndef TSM_API_SOURCE_H
#define TSM_API_SOURCE_H

#include "api/formats.h"

#include <tracesum/options.h>

typedef struct {
    tsm_input *input;
    const tsm_reader *reader;
    tsm_trace *trace;
    const tsm_options *options; /* Borrowed: threads, strictness, the time unit and the callbacks. */
    unsigned passes;            /* Finished so far. After the first, the trace's descriptions are settled. */
} tsm_source;

/* `path` is borrowed. Close the source even after a failure. */
TSM_MUST_USE tsm_status tsm_source_open(tsm_source *source, const char *path, const tsm_options *options,
                                        tsm_error *err);
/* Runs one pass. It meets TSM_NEED_NESTING for every format, but then perhaps without text and arguments.
 * A NULL `sink` only settles the trace. No pass may follow one that is `last`. */
TSM_MUST_USE tsm_status tsm_source_scan(tsm_source *source, const tsm_sink *sink, bool last, tsm_error *err);
/* For a caller that reads the input itself; a pass does this on its own. False if the callback asks to stop. */
bool tsm_source_report_progress(const tsm_source *source);
/* Fails if the options are strict and a record has been lost. Every pass ends with this. */
TSM_MUST_USE tsm_status tsm_source_check(const tsm_source *source, tsm_error *err);
/* Gives one warning for each kind of problem. Call it once, after the last pass. */
void tsm_source_warn(const tsm_source *source);
void tsm_source_close(tsm_source *source);

/* A warning about no file in particular. */
void tsm_warn(const tsm_options *options, const char *format, ...) TSM_PRINTF(2, 3);
/* The power of ten of nanoseconds for `options->time_unit`, or -1 if none is given. */
TSM_MUST_USE tsm_status tsm_time_scale(const tsm_options *options, int *scale, tsm_error *err);
unsigned tsm_thread_count(const tsm_options *options);

#endif
