/* stream.h: walks a JSON file of any size from its start, holding only the value in hand.
 * After a failure, or text that is damaged or cut off, every call gives false. */
#ifndef TSM_READ_JSON_STREAM_H
#define TSM_READ_JSON_STREAM_H

#include "io/input.h"
#include "read/json/parse.h"

/* Set `input` and `chunk_size`, and zero the rest. */
typedef struct {
    tsm_input *input;
    size_t chunk_size;

    tsm_json json;            /* For looking into a value. */
    tsm_json_failure failure; /* TSM_JSON_SHORT if the file is cut off. */
    tsm_status status;
    tsm_error error;

    tsm_buf window;
    size_t at;
    uint64_t window_offset;
    bool drained;
} tsm_json_stream;

static inline uint64_t tsm_json_stream_offset(const tsm_json_stream *stream)
{
    return stream->window_offset + stream->at;
}

/* Goes into the value that comes next, if it begins with `opener`. Otherwise passes over it, and gives false. */
bool tsm_json_stream_enter(tsm_json_stream *stream, char opener);
/* True if the array has another item; otherwise leaves it. */
bool tsm_json_stream_item(tsm_json_stream *stream);
/* The same for an object. A key, like a value, is borrowed until the next call. */
bool tsm_json_stream_member(tsm_json_stream *stream, tsm_str *key);
bool tsm_json_stream_read(tsm_json_stream *stream, tsm_json_value *value);
/* Passes over a value without holding it whole. */
void tsm_json_stream_skip(tsm_json_stream *stream);
/* Passes over bytes that need not be JSON. */
void tsm_json_stream_drop(tsm_json_stream *stream, size_t count);
/* True if only blanks are left, or nothing more can be read. */
bool tsm_json_stream_ended(tsm_json_stream *stream);
void tsm_json_stream_free(tsm_json_stream *stream);

#endif
