/* target.h: what a format for whole traces must offer, and what it is given to work with. */
#ifndef TSM_WRITE_TRACE_TARGET_H
#define TSM_WRITE_TRACE_TARGET_H

#include "base/map.h"
#include "write/trace/ties.h"

/* The state of one file being written. Failure is sticky: targets append to `out` freely. */
typedef struct {
    tsm_buf out, scratch;
    tsm_trace *trace; /* The one being written; several follow each other. */
    size_t traces;    /* Including that. */
    int64_t zero;     /* Its time that is written as 0. No time is earlier. */
    tsm_map numbers;  /* What the target calls each track and lane of this trace. */
    tsm_map taken;    /* The process and thread numbers in use, over all traces. */
    uint64_t last_number;
    int64_t made_up;         /* The last made-up number; the search for a free one goes on from there. */
    tsm_string_pool strings; /* For a target that writes each once. */
    size_t strings_written;
    bool has_events, merges;
} tsm_canvas;

typedef struct {
    const tsm_span *span;
    uint32_t lane;
    tsm_str details;     /* As the target encoded them. */
    uint64_t launch;     /* Unique in the file written; 0 if none. */
    const tsm_tie *ties; /* Its arrows are among these. */
    size_t tie_count;
} tsm_placed_span;

typedef struct {
    bool arrows_only_forwards;
    unsigned kinds_without_lanes; /* It has a form for these in which they may overlap. */
    void (*begin_trace)(tsm_canvas *canvas);
    /* The spans are sorted before they are written, so their details wait, in the form in which they will be. */
    void (*encode_details)(tsm_canvas *canvas, const tsm_site *site, const tsm_detail *detail, tsm_buf *out);
    void (*sample)(tsm_canvas *canvas, const tsm_sample *sample);
    void (*open_span)(tsm_canvas *canvas, const tsm_placed_span *placed);
    /* The rest may be NULL. */
    void (*close_span)(tsm_canvas *canvas, const tsm_span *span, uint32_t lane);
    void (*loose_arrow)(tsm_canvas *canvas, const tsm_link *link, uint64_t id); /* It has an end in no span. */
    /* For a launch that is only a point on a thread. NULL if the format cannot hold one. */
    void (*lone_launch)(tsm_canvas *canvas, const tsm_span *point, uint64_t id);
    void (*finish)(tsm_canvas *canvas);
} tsm_trace_target;

extern const tsm_trace_target tsm_perfetto_target, tsm_chrome_target;

enum { TSM_OWNER_OF_DEVICES = -2 };

/* A number for a process (`owner` -1), a device, or a thread of the process numbered `owner`: the track's own id where
 * that is a free number of at least `least`, and otherwise a made-up one. */
int64_t tsm_canvas_claim_number(tsm_canvas *canvas, int64_t owner, tsm_str id, int64_t least);
/* What users see of one track alone, borrowed from the trace. */
tsm_str tsm_canvas_track_name(const tsm_canvas *canvas, uint32_t track);
/* The wall clock at the time written as 0, or 0 if that is unknown. */
int64_t tsm_canvas_wall_clock(const tsm_canvas *canvas);

#endif
