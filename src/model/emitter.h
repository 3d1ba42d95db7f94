/* emitter.h: gathers a reader's events into batches for a sink.
 * Failure is sticky: emit freely, look at `status` now and then so as to stop early, and end with a flush. */
#ifndef TSM_MODEL_EMITTER_H
#define TSM_MODEL_EMITTER_H

#include "model/events.h"

/* A batch also ends once its texts pass TSM_BATCH_BYTES: a small file can give every span the same huge text. */
enum { TSM_BATCH_SIZE = 2048, TSM_BATCH_BYTES = 4 << 20 };

typedef struct {
    tsm_sink sink;
    tsm_trace *trace;
    tsm_status status;
    size_t span_count, link_count, sample_count, launch_count;
    size_t depth;       /* The brackets that earlier batches left open. */
    size_t details_set; /* Spans from here on have no detail yet. */
    tsm_arena copies;
    size_t copied_bytes;
    tsm_error error;
    tsm_span spans[TSM_BATCH_SIZE];
    tsm_detail details[TSM_BATCH_SIZE];
    tsm_link links[TSM_BATCH_SIZE];
    tsm_sample samples[TSM_BATCH_SIZE];
    tsm_span launches[TSM_BATCH_SIZE];
} tsm_emitter;

TSM_MUST_USE tsm_status tsm_emitter_new(tsm_trace *trace, const tsm_sink *sink, tsm_emitter **out, tsm_error *err);
/* Hands over what has gathered; a failure shows in `status`. With nothing gathered it still reports progress, so a
 * reader calls it every megabyte or so even while it emits nothing. */
void tsm_emitter_send(tsm_emitter *emitter);
/* Sends, then gives the first failure if there was one. */
TSM_MUST_USE tsm_status tsm_emitter_flush(tsm_emitter *emitter, tsm_error *err);
/* Takes back every event of this pass, from the sink too, and begins a new pass for the trace's problems. */
void tsm_emitter_restart(tsm_emitter *emitter);
void tsm_emitter_free(tsm_emitter *emitter); /* Accepts NULL. */

static inline bool tsm_emitter_needs(const tsm_emitter *emitter, unsigned any_of)
{
    return (emitter->sink.needs & any_of) != 0;
}

static inline void tsm_emit_span(tsm_emitter *emitter, tsm_span span)
{
    /* Field by field: GCC copies a whole span through the stack, and the wide load then stalls on the narrow stores. */
    tsm_span *place = &emitter->spans[emitter->span_count];
    place->start = span.start;
    place->end = span.end;
    place->launch = span.launch;
    place->site = span.site;
    place->track = span.track;
    if (TSM_UNLIKELY(++emitter->span_count == TSM_BATCH_SIZE))
        tsm_emitter_send(emitter);
}

/* These copy what they point to, and drop what the sink does not need. */
void tsm_emit_detailed_span(tsm_emitter *emitter, tsm_span span, tsm_detail detail);
void tsm_emit_link(tsm_emitter *emitter, tsm_link link);
void tsm_emit_sample(tsm_emitter *emitter, tsm_sample sample);
void tsm_emit_launch(tsm_emitter *emitter, tsm_span call);

/* The opening bracket of `span`, for a sink that needs nesting. */
static inline void tsm_emit_opening(tsm_emitter *emitter, tsm_span span)
{
    span.end = TSM_OPENS;
    tsm_emit_span(emitter, span);
}

#endif
