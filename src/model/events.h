/* events.h: what readers hand to analyses, in batches. */
#ifndef TSM_MODEL_EVENTS_H
#define TSM_MODEL_EVENTS_H

#include "model/trace.h"

/* Times are nanoseconds on the file's own clock. A reader leaves out, as lost, any time that is not strictly within
 * this limit either side of zero, so that the difference of two times always fits. It is 146 years. */
#define TSM_TIME_LIMIT ((int64_t)1 << 62)

/* Values of a span's `end` that are not times. */
#define TSM_UNFINISHED INT64_MIN
#define TSM_OPENS (INT64_MIN + 1) /* See TSM_NEED_NESTING. */

typedef struct {
    int64_t start;
    int64_t end;     /* Not before `start`, or one of the values above. */
    uint64_t launch; /* See TSM_NEED_LAUNCHES; 0 if unknown. */
    uint32_t site, track;
} tsm_span;

static inline bool tsm_span_is_finished(const tsm_span *span)
{
    return span->end >= span->start;
}

/* Where a span ends; an unfinished one holds all that follow it. */
static inline int64_t tsm_span_reach(const tsm_span *span)
{
    return tsm_span_is_finished(span) ? span->end : INT64_MAX;
}

typedef enum { TSM_ARG_TEXT, TSM_ARG_INT, TSM_ARG_REAL, TSM_ARG_BOOL, TSM_ARG_JSON } tsm_arg_type;

typedef struct {
    tsm_str key;
    tsm_arg_type type;
    union {
        tsm_str text; /* TEXT, or JSON: a valid array, object or number too wide for the others. */
        int64_t integer;
        double real;
    };
} tsm_arg;

/* Replaces `text` with "key=value key=value", for arguments that are integers or text. */
tsm_str tsm_args_as_text(const tsm_arg *args, size_t count, tsm_buf *text);

/* What one span has of its own. */
typedef struct {
    tsm_str text;
    const tsm_arg *args;
    size_t arg_count;
} tsm_detail;

/* An arrow from one place and time to another. */
typedef struct {
    int64_t from_time, to_time;
    uint32_t from_track, to_track;
    uint32_t site;
    tsm_str key;
} tsm_link;

/* One value of the counter that its site and track name together. */
typedef struct {
    int64_t time;
    double value; /* Finite. */
    uint32_t site, track;
} tsm_sample;

/* Borrowed, with all that it points to, for one call of `take`. */
typedef struct {
    const tsm_span *spans;
    const tsm_detail *details; /* One for each span, if the sink needs text or arguments. */
    const tsm_link *links;
    const tsm_sample *samples;
    const tsm_span *launches;
    size_t span_count, link_count, sample_count, launch_count;
} tsm_batch;

enum {
    TSM_NEED_TEXT = 1 << 0,
    TSM_NEED_ARGS = 1 << 1,
    TSM_NEED_LINKS = 1 << 2,
    TSM_NEED_SAMPLES = 1 << 3,
    /* Spans come as balanced brackets: first a copy whose end is TSM_OPENS, then the span's children, in order of
     * time, then the span itself. One that belongs to no stack comes while nothing is open. */
    TSM_NEED_NESTING = 1 << 4,
    /* Device work has a launch id where it is known, unique within the file. Each call with such an id is also given
     * among the launches, whatever kinds the sink wants, and whether or not it turns out to own any work. Where a
     * format has no call, a launch is a point on a thread, with site 0. */
    TSM_NEED_LAUNCHES = 1 << 5,
    /* In place of the usual spans, each worker's track gets states that do not overlap and cover its time exactly, in
     * any order. A site's class says what the worker was doing. A format with no workers ignores this. */
    TSM_NEED_ACTIVITY = 1 << 6,
};

/* A consumer of events. It is called on the thread that runs the pass, in an order that depends only on the file. */
typedef struct {
    unsigned needs;
    /* The kinds of span that it has a use for. A reader may save time by leaving others out, but need not. The sink
     * may drop others as they come, so a reader that changes a kind must restart if this is not every kind, or if the
     * sink needs launches. */
    unsigned kinds;
    tsm_status (*take)(void *context, const tsm_batch *batch, tsm_error *err);
    /* Forget all that was taken: the reader begins again. This happens only in the first pass over a file. */
    void (*restart)(void *context);
    void *context;
} tsm_sink;

/* Two sinks, of which neither needs nesting, and both can restart. */
typedef struct {
    tsm_sink first, second;
} tsm_sink_pair;

/* A sink that feeds both. It borrows `pair`. */
tsm_sink tsm_sink_both(tsm_sink_pair *pair);

#endif
