/* store.h: keeps a trace's spans, 32 bytes each and track by track, for the questions that need them in order. */
#ifndef TSM_MODEL_STORE_H
#define TSM_MODEL_STORE_H

#include "model/emitter.h"

typedef TSM_VEC(tsm_span) tsm_span_list;

/* Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_span_list) tracks; /* By track id; the last tracks may be missing. */
} tsm_store;

TSM_MUST_USE tsm_status tsm_store_add(tsm_store *store, const tsm_span *spans, size_t count, tsm_error *err);
/* Orders each track by start, and a span before those inside it. An unfinished span holds all that follow it. */
TSM_MUST_USE tsm_status tsm_store_sort(tsm_store *store, const tsm_trace *trace, tsm_error *err);
/* Emits a sorted store as TSM_NEED_NESTING describes. Only spans of TSM_STACK_KINDS nest, and device
 * work on a queue whose work nests. */
TSM_MUST_USE tsm_status tsm_store_emit_nested(const tsm_store *store, tsm_emitter *emitter, tsm_error *err);
void tsm_store_free(tsm_store *store); /* Leaves it empty. */

#endif
