/* criteria.h: the options that choose spans and times, checked and compiled. */
#ifndef TSM_ANALYZE_CRITERIA_H
#define TSM_ANALYZE_CRITERIA_H

#include "base/demangle.h"
#include "base/regex.h"
#include "base/vec.h"

#include <tracesum/options.h>

typedef struct {
    tsm_regex *pattern;
    tsm_str replacement;
} tsm_rename;

typedef struct {
    tsm_regex *filter, *track, *regex, *exclude, *within; /* NULL for all. */
    unsigned kinds;
    bool has_kinds, has_from, has_to, has_frames;
    int64_t from, to;                /* After the trace's zero. */
    int64_t first_frame, last_frame; /* Both included. */
    bool shared_clock;               /* Several files have one zero. */
    bool demangles, shortens;
    tsm_demangler demangler;
    TSM_VEC(tsm_rename) renames;
    tsm_buf shortened, renamed[2];
} tsm_criteria;

/* Borrows the options' texts. Free the criteria even after a failure. */
TSM_MUST_USE tsm_status tsm_criteria_parse(const tsm_options *options, tsm_criteria *out, tsm_error *err);
/* True if only some of the time is chosen, which takes a first pass to work out. */
bool tsm_criteria_limit_time(const tsm_criteria *criteria);
/* True if device work may be left out for another reason than the time at which it runs. */
bool tsm_criteria_pick_work(const tsm_criteria *criteria);
bool tsm_criteria_change_names(const tsm_criteria *criteria);
/* A tsm_rename_hook over the criteria: demangles, shortens, then renames. */
tsm_str tsm_criteria_rename(void *criteria, tsm_str name);
/* Fails if an expression gave up on some name, which would make the answer wrong. */
TSM_MUST_USE tsm_status tsm_criteria_check(const tsm_criteria *criteria, tsm_error *err);
void tsm_criteria_free(tsm_criteria *criteria);

/* Appends the options that choose spans and time, as words for a shell. Summaries store this text and compare it. */
void tsm_describe_choice(const tsm_options *options, tsm_buf *out);

/* Reads an option's time, such as "200ms". */
TSM_MUST_USE tsm_status tsm_parse_time_option(const char *option, const char *text, int64_t *ns, tsm_error *err);
/* Reads --scope: true if launches count from every thread of the process. */
TSM_MUST_USE tsm_status tsm_parse_scope(const tsm_options *options, bool *by_process, tsm_error *err);
/* Reads "a,b" as a set: bit i stands for `choices[i]`. */
TSM_MUST_USE tsm_status tsm_parse_set_option(const char *what, const char *text, const char *const *choices,
                                             size_t count, unsigned *set, tsm_error *err);

#endif
