/* trace.h: all that is kept of one file apart from its events: names, sites, tracks and problems.
 *
 * A trace lasts through every pass over its file, and the same key always gives the same id. Some facts arrive last,
 * so a reader may change a site's or a track's description until its first pass ends; only then may an analysis
 * rely on it. Only the thread that runs the pass may touch the trace.
 * Running out of memory or passing a limit is sticky: the call gives id 0, which always exists, and the pass fails. */
#ifndef TSM_MODEL_TRACE_H
#define TSM_MODEL_TRACE_H

#include "base/key_pool.h"
#include "model/kind.h"
#include "model/limits.h"
#include "model/problems.h"

/* What many spans have in common. Texts are ids of the trace's strings, 0 where unknown. */
typedef struct {
    uint32_t name; /* From tsm_trace_name. */
    uint32_t category;
    uint32_t location_name; /* The name in the source, where `name` was given at run time. */
    uint32_t file, line;
    uint32_t step;
    uint32_t scope; /* The reader's own: keeps apart sites whose kinds it may later settle differently. */
    uint8_t kind;   /* tsm_kind */
    uint8_t work;   /* tsm_class */
    uint16_t role;  /* tsm_role */
} tsm_site;

typedef enum {
    TSM_TRACK_OTHER,
    TSM_TRACK_PROCESS,
    TSM_TRACK_THREAD,
    TSM_TRACK_DEVICE, /* Its id is the producer's bare number for the device. */
    TSM_TRACK_QUEUE,  /* A child of a device, with the stream's bare number. All device work is on one of these. */
    TSM_TRACK_WORKER, /* Of a task runtime. */
} tsm_track_type;

/* Where spans happen. Track 0 is the root, for what belongs to the whole trace. A parent's id is below its child's. */
typedef struct {
    uint32_t parent;
    uint32_t id;   /* The producer's own, as a string: "4711". */
    uint32_t name; /* A string; 0 if it has none. */
    tsm_track_type type;
    uint32_t group;      /* A string: a worker's type, such as "CUDA". */
    uint32_t full_id;    /* A string: a device's id after its file's name, in an export of several. Otherwise 0. */
    uint32_t rank;       /* A worker's MPI rank. */
    bool work_nests;     /* A queue on which device work inside other work is a part of that, and counts once. */
    bool emitted_at_end; /* Some of its spans are pairs of records, so those come after their children. */
} tsm_track;

/* One of the traces that an export was made of. Its fields are as in tsm_trace. */
typedef struct {
    uint32_t path, format; /* Strings. */
    int64_t rank, world_size;
    int64_t zero;        /* On its own clock. */
    int64_t first, last; /* From that zero. */
    int64_t base_time, boot_offset;
    bool has_boot_offset, classes_unknown, cut_off;
} tsm_origin;

/* Gives the name to use for `name`, borrowed until the next call; its `data` is NULL on failure. */
typedef tsm_str (*tsm_rename_hook)(void *context, tsm_str name);

typedef struct {
    const char *path;     /* For messages; borrowed. */
    char description[96]; /* The format, with its version or producer: "Tracy 0.11.1". */
    int64_t rank;         /* -1 if the trace states none. */
    int64_t world_size;   /* The ranks of its job; 0 if unknown. */
    int64_t first, last;  /* Of every valid time in the file, whatever was asked for; first > last if there is none. */
    int64_t origin;       /* The time shown as zero, if `has_origin`; otherwise `first` is. */
    int64_t base_time;    /* Added to a time, gives the clock that the files of one run share. */
    int64_t boot_offset;  /* Added to a time, gives the machine's CLOCK_BOOTTIME, if `has_boot_offset`. */
    bool has_origin, has_boot_offset;
    bool classes_unknown; /* Its workers' states are of a runtime that the reader does not know. */
    bool cut_off;         /* The file ends too early, and one of its problems says so. */

    tsm_string_pool strings;
    TSM_VEC(tsm_site) sites;
    TSM_VEC(tsm_track) tracks;
    tsm_problems problems;
    /* Empty unless the file is an export. With several, the root has one child for each, in order, and no events. */
    TSM_VEC(tsm_origin) origins;

    tsm_rename_hook rename;
    void *rename_context;
    /* What the reader learnt in one pass and needs in the next. */
    void *reader_state;
    void (*free_reader_state)(void *state);

    tsm_key_pool site_keys, track_keys;
    bool failed;
    tsm_excess excess; /* The first limit that was passed. `failed` is set too. */
} tsm_trace;

TSM_MUST_USE tsm_status tsm_trace_new(const char *path, tsm_trace **out, tsm_error *err);
/* Fails if memory ran out or a limit was passed in any call below. */
TSM_MUST_USE tsm_status tsm_trace_check(const tsm_trace *trace, tsm_error *err);
void tsm_trace_free(tsm_trace *trace); /* Accepts NULL. */

void tsm_trace_exceed(tsm_trace *trace, tsm_excess excess);
uint32_t tsm_trace_string(tsm_trace *trace, tsm_str text);
/* Like tsm_trace_string, after the user's renames: for the names of spans and counters. */
uint32_t tsm_trace_name(tsm_trace *trace, tsm_str name);
/* The key is every field of `site`, as given here. These two look their key up: cache the ids on a hot path. */
uint32_t tsm_trace_site(tsm_trace *trace, tsm_site site);
/* The key is all four arguments, as given here. */
uint32_t tsm_trace_track(tsm_trace *trace, uint32_t parent, tsm_track_type type, tsm_str id);

static inline tsm_str tsm_trace_text(const tsm_trace *trace, uint32_t string)
{
    return tsm_string_pool_get(&trace->strings, string);
}

/* Readers report every valid time here, even of events that the sink did not ask for. */
static inline void tsm_trace_cover(tsm_trace *trace, int64_t from, int64_t to)
{
    trace->first = TSM_MIN(trace->first, from);
    trace->last = TSM_MAX(trace->last, to);
}

/* The time shown as zero. */
int64_t tsm_trace_zero(const tsm_trace *trace);
/* The nearest process at or above `track`, or 0. */
uint32_t tsm_trace_process_of(const tsm_trace *trace, uint32_t track);
/* Appends what users see of a track: "python (4711)/main (4712)". */
void tsm_trace_label_track(const tsm_trace *trace, uint32_t track, tsm_buf *out);

#endif
