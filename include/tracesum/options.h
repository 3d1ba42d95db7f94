/* options.h: what to choose from a trace and how to answer. The fields mirror the command line's options and take
 * the same text; docs/commands.md describes each. Zero or NULL is always the default. */
#ifndef TRACESUM_OPTIONS_H
#define TRACESUM_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *const *items;
    size_t count;
} tsm_text_list;

/* Start from TSM_OPTIONS_INIT. Later releases add fields only at the end, and `size` tells them which ones the
 * caller knows. */
typedef struct {
    size_t size;

    /* Callbacks run on the calling thread. A warning is one line that names its file. */
    void (*on_warning)(void *context, const char *message);
    /* `total` is 0 when it is unknown. Return false to stop with TSM_STOPPED.
     * While SQL runs, for a query or an export, `path` is "SQL" and both numbers are 0. */
    bool (*on_progress)(void *context, const char *path, uint64_t bytes_done, uint64_t total);
    void *context;
    /* A file that the caller is about to replace. It is an error if it is one of the traces. */
    const char *output;
    size_t threads;
    bool strict;

    /* Which spans, and when. */
    const char *filter, *regex, *exclude, *kind, *track;
    const char *from, *to, *frames, *within;
    const char *align, *time_unit;
    /* Names change in this order, before any of the above sees them. `short_names` implies `demangle`. */
    bool demangle, short_names;
    tsm_text_list renames;

    /* Which rows, in what order. */
    const char *sort;
    size_t top;

    /* For some questions only; the others ignore them. */
    bool exact, self, links;
    const char *by, *percentiles, *truncated_mean, *budget, *scope;
    tsm_text_list classes;
    const char *sequential, *metric;
    tsm_text_list versus;
    bool changed, fail_on_new;
    const char *per, *min_change, *min_delta, *fail_above;
    bool stamps, fit_weights;
    const char *method;

    /* For the questions about regions. */
    const char *blocks, *warmup;
    const char *rule, *length, *window, *out_dir, *name, *only;
    const char *k, *max_k, *target_error, *simpoints, *weights;
} tsm_options;

#define TSM_OPTIONS_INIT \
    { \
        .size = sizeof(tsm_options) \
    }

#endif
