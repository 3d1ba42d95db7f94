/* details.h: decodes an event's `args` into the text and typed arguments of its span, if the sink needs them. */
#ifndef TSM_READ_CHROME_DETAILS_H
#define TSM_READ_CHROME_DETAILS_H

#include "model/emitter.h"
#include "read/json/parse.h"

/* An event's `args`, as written. */
typedef struct {
    tsm_json json; /* The window that they lie in. */
    tsm_json_value object;
    uint64_t offset; /* Of the event. */
} tsm_chrome_args;

/* Set `emitter` and zero the rest. Running out of memory fails the trace. */
typedef struct {
    tsm_emitter *emitter;
    TSM_VEC(tsm_arg) args;
    tsm_arena texts;
    tsm_buf scratch;
} tsm_chrome_details;

extern const tsm_problem_type tsm_chrome_bad_args;

/* A copy that outlives the window, to be released with `free`; NULL when out of memory. */
tsm_chrome_args *tsm_chrome_keep_args(const tsm_chrome_args *args);
/* Emits a span with the arguments of its beginning and of its end, which win. Either may be NULL. */
void tsm_chrome_emit(tsm_chrome_details *details, tsm_span span, const tsm_chrome_args *begin,
                     const tsm_chrome_args *end);
void tsm_chrome_details_free(tsm_chrome_details *details);

#endif
