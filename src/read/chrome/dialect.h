/* dialect.h: who wrote the file, and what its categories and top-level keys mean. See also rocm.h. */
#ifndef TSM_READ_CHROME_DIALECT_H
#define TSM_READ_CHROME_DIALECT_H

#include "model/trace.h"
#include "read/json/parse.h"

/* Where a file shows signs of several, the later here wins. */
typedef enum {
    TSM_PRODUCER_UNKNOWN,
    TSM_PRODUCER_CHROME,
    TSM_PRODUCER_NODE,
    TSM_PRODUCER_BAZEL,
    TSM_PRODUCER_XLA,
    TSM_PRODUCER_CLANG,
    TSM_PRODUCER_VIZTRACER,
    TSM_PRODUCER_KINETO,
    TSM_PRODUCER_ONNX,
    TSM_PRODUCER_ROCPROF_V1,
    TSM_PRODUCER_ROCPROF_V2,
    TSM_PRODUCER_RPD,
    TSM_PRODUCER_TRACESUM, /* It writes Kineto's categories. */
} tsm_chrome_producer;

/* What one pass has learnt so far. Set `trace` and zero the rest. */
typedef struct {
    tsm_trace *trace;
    tsm_chrome_producer producer;
} tsm_chrome_dialect;

/* True if the value of this top-level key is worth reading. */
bool tsm_chrome_wants_member(tsm_str key);
void tsm_chrome_note_member(tsm_chrome_dialect *dialect, tsm_json *json, tsm_str key, tsm_json_value value);
/* `value` is the name that the metadata gives, if any. */
void tsm_chrome_note_metadata(tsm_chrome_dialect *dialect, tsm_str name, tsm_str value);

/* Sets the kind, class and role of a slice's site, as far as the slice itself tells them. True if its arguments may
 * hold a text. */
bool tsm_chrome_classify(tsm_chrome_dialect *dialect, tsm_str name, tsm_str category, tsm_site *site);
/* True for a site that is a call into a device's runtime, or will be if the file proves to be Kineto's. */
bool tsm_chrome_may_be_call(tsm_kind kind, tsm_str category);
/* The argument that says what a span was about, or a missing value. */
tsm_json_value tsm_chrome_pick_text(tsm_json *json, tsm_json_value args);
/* The bare id of the stream that a device's `tid` stands for. */
tsm_str tsm_chrome_queue_id(tsm_str tid);
/* True if a process's label is the name of the device with that `pid`. */
bool tsm_chrome_names_device(tsm_str label);

/* At the end of the file: describes the trace, and settles the sites whose meaning depends on the producer.
 * True if some that were of the kind `host` are now calls. */
bool tsm_chrome_settle(const tsm_chrome_dialect *dialect);

#endif
