/* pairs.h: joins beginnings to their ends, on numbered lanes or by a key, for the formats that write the two apart.
 *
 * They are paired as they come, in memory that grows only with what is open. If some prove to be out of order the
 * result is void, and the file must be read again; those are then kept, and sorted at its end. */
#ifndef TSM_READ_PAIRS_H
#define TSM_READ_PAIRS_H

#include "base/map.h"
#include "model/emitter.h"

#define TSM_ASYNC_LANE UINT32_MAX

/* A 128-bit hash of what identifies an async operation or a flow. */
typedef struct {
    uint64_t low, high;
} tsm_pair_key;

/* One end of a span. */
typedef struct {
    int64_t time;
    uint64_t offset;
    void *args;       /* The reader's own, owned and released with `free`; may be NULL. */
    tsm_pair_key key; /* On TSM_ASYNC_LANE. */
    /* Any numbers that stand for them. An end in which one is not 0 closes only a span that has the same. */
    uint64_t name;
    uint32_t category;
    uint32_t lane;
    uint32_t site, track; /* Of a beginning. */
    bool begins;
} tsm_edge;

/* What must be sorted, as learnt in an earlier reading. Zeroed is nothing. */
typedef struct {
    TSM_VEC(bool) lanes;
    bool async;
} tsm_disorder;

/* All of it is borrowed. */
typedef struct {
    tsm_emitter *emitter;
    tsm_disorder *disorder; /* What is found is added to it. */
    /* Emits a span of which either edge has `args`. */
    void (*emit)(void *context, tsm_span span, const void *begin_args, const void *end_args);
    void *context;
} tsm_pairs_plan;

typedef struct tsm_pairs tsm_pairs;

/* NULL when out of memory; later, that fails the trace. */
tsm_pairs *tsm_pairs_new(tsm_pairs_plan plan);
/* Edges come in file order. Takes over the edge's `args`. */
void tsm_pairs_add(tsm_pairs *pairs, const tsm_edge *edge);
/* Pairs what was kept and emits what never ended. False if the result is void. */
bool tsm_pairs_finish(tsm_pairs *pairs);
/* Once finished: how many beginnings were given another end than the one written straight after them. */
uint64_t tsm_pairs_swapped(const tsm_pairs *pairs);
void tsm_pairs_free(tsm_pairs *pairs); /* Accepts NULL. */

#endif
