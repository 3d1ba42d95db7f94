/* dataset.h: the chosen events of any number of traces, in memory, as the SQL tables show them.
 * Texts are ids of `strings`. Sites, tracks, files and spans are referred to by their place in their list. */
#ifndef TSM_SQL_DATASET_H
#define TSM_SQL_DATASET_H

#include "analyze/selection.h"
#include "model/store.h"

/* A place in no list. */
#define TSM_SQL_NONE UINT32_MAX

/* What a column or a table costs to load: the TSM_NEED bits of a sink, and this one. */
enum { TSM_SQL_NEED_SPANS = 1 << 16 };

typedef struct {
    union {
        int64_t integer;
        double real;
        uint32_t text;
    };
    uint32_t span;
    uint32_t key : 29, type : 3; /* tsm_arg_type */
} tsm_sql_arg;

typedef struct {
    int64_t from_time, to_time;
    uint32_t from_track, to_track, site, key;
} tsm_sql_link;

typedef struct {
    uint32_t parent, depth;
} tsm_sql_nesting;

typedef struct {
    tsm_track about;
    uint32_t label, file;
} tsm_sql_track;

typedef struct {
    uint32_t file, text;
    tsm_severity severity;
} tsm_sql_problem;

/* Zeroed is empty. */
typedef struct {
    tsm_string_pool strings;
    tsm_span_list spans, launches, activity;
    TSM_VEC(uint32_t) texts;          /* One for each span, if they are needed. */
    TSM_VEC(tsm_sql_nesting) nesting; /* Likewise. */
    TSM_VEC(tsm_sql_arg) args;
    TSM_VEC(tsm_sql_link) links;
    TSM_VEC(tsm_sample) samples;
    TSM_VEC(tsm_site) sites;
    TSM_VEC(tsm_sql_track) tracks;
    TSM_VEC(tsm_origin) files;
    TSM_VEC(tsm_sql_problem) problems;
    /* How many ids were given to rows that have since been cleared. */
    struct {
        int64_t spans, sites, tracks, files;
    } cleared;
    uint64_t launch_ids;
} tsm_dataset;

/* Drops the rows, so that the ids of the next ones follow theirs. Nothing is left to free. */
void tsm_dataset_clear(tsm_dataset *dataset);

/* One trace's events, still with its own times and ids. Zeroed apart from the first three fields. */
typedef struct {
    tsm_selection *selection;
    unsigned needs;
    bool clips;   /* Spans are cut at the edges of the window. */
    bool settled; /* The trace is, so that what is not chosen need not be held. */
    tsm_dataset rows;
} tsm_gathering;

tsm_sink tsm_gathering_sink(tsm_gathering *gathering);
/* For a pass of its own over a settled trace. */
tsm_sink tsm_gathering_activity_sink(tsm_gathering *gathering);
/* After the passes: drops what is not chosen, and finds each span's parent. */
TSM_MUST_USE tsm_status tsm_gathering_finish(tsm_gathering *gathering, tsm_error *err);

/* Moves a finished gathering's rows to the dataset, with times that count from the selection's zero. */
TSM_MUST_USE tsm_status tsm_dataset_add(tsm_dataset *dataset, tsm_gathering *gathering, tsm_error *err);

#endif
