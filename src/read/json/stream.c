#include "read/json/stream.h"

static bool is_sound(const tsm_json_stream *stream)
{
    return stream->failure == TSM_JSON_SOUND && stream->status == TSM_OK;
}

/* Drops what has been passed. What is left at least doubles, which keeps the time for a long value linear. */
static bool refill(tsm_json_stream *stream)
{
    tsm_buf *window = &stream->window;
    if (stream->drained)
        return false;
    window->size -= stream->at;
    if (window->data)
        memmove(window->data, window->data + stream->at, window->size);
    stream->window_offset += stream->at;
    stream->at = 0;
    size_t wanted = TSM_MAX(stream->chunk_size, window->size), got = 0;
    char *room = tsm_buf_room(window, wanted + TSM_JSON_PADDING);
    stream->status =
        room ? tsm_input_read(stream->input, room, wanted, &got, &stream->error) : tsm_fail_memory(&stream->error);
    if (stream->status != TSM_OK)
        return false;
    window->size += got;
    memset(room + got, 0, TSM_JSON_PADDING);
    stream->drained = got < wanted;
    stream->json = (tsm_json){.end = room + got, .scan = tsm_json_best_scanner()};
    return true;
}

void tsm_json_stream_drop(tsm_json_stream *stream, size_t count)
{
    while (stream->window.size - stream->at < count && refill(stream))
        continue;
    stream->at = TSM_MIN(stream->at + count, stream->window.size);
}

bool tsm_json_stream_ended(tsm_json_stream *stream)
{
    while (is_sound(stream)) {
        if (stream->window.data)
            stream->at = (size_t)(tsm_json_skip_blanks(stream->window.data + stream->at) - stream->window.data);
        if (stream->at < stream->window.size)
            return false;
        if (!refill(stream))
            break;
    }
    return true;
}

/* The first byte of the next token, which must come; 0 on failure. */
static char peek(tsm_json_stream *stream)
{
    if (!tsm_json_stream_ended(stream))
        return stream->window.data[stream->at];
    if (is_sound(stream))
        stream->failure = TSM_JSON_SHORT;
    return '\0';
}

static bool read_token(tsm_json_stream *stream, bool is_key, tsm_json_value *value)
{
    tsm_json *json = &stream->json;
    for (peek(stream); is_sound(stream);) {
        const char *at = stream->window.data + stream->at;
        json->failure = TSM_JSON_SOUND;
        json->final = stream->drained;
        const char *end = is_key ? tsm_json_read_key(json, at, value) : tsm_json_read_item(json, at, ',', value);
        if (end && end > at && (end < json->end || stream->drained)) {
            stream->at = (size_t)(end - stream->window.data);
            json->final = true; /* The value is whole. */
            return true;
        }
        if (end ? end == at : json->failure != TSM_JSON_SHORT)
            stream->failure = end ? TSM_JSON_BAD : json->failure;
        else if (json->end - at >= TSM_JSON_LONGEST)
            stream->failure = TSM_JSON_TOO_LONG;
        else if (!refill(stream) && is_sound(stream))
            stream->failure = TSM_JSON_SHORT;
    }
    return false;
}

bool tsm_json_stream_read(tsm_json_stream *stream, tsm_json_value *value)
{
    return read_token(stream, false, value);
}

static bool take(tsm_json_stream *stream, char token)
{
    bool is_next = peek(stream) == token;
    stream->at += is_next;
    return is_next;
}

void tsm_json_stream_skip(tsm_json_stream *stream)
{
    uint64_t depth = 0;
    tsm_json_value value;
    do {
        char next = peek(stream);
        bool opens = next == '{' || next == '[', closes = depth > 0 && (next == '}' || next == ']');
        if (opens || closes || (depth > 0 && (next == ',' || next == ':')))
            stream->at++;
        else
            tsm_json_stream_read(stream, &value);
        depth = depth + opens - closes;
    } while (depth > 0 && is_sound(stream));
}

bool tsm_json_stream_enter(tsm_json_stream *stream, char opener)
{
    if (take(stream, opener))
        return true;
    tsm_json_stream_skip(stream);
    return false;
}

static bool has_more(tsm_json_stream *stream, char closer)
{
    take(stream, ',');
    return !take(stream, closer) && is_sound(stream);
}

bool tsm_json_stream_item(tsm_json_stream *stream)
{
    return has_more(stream, ']');
}

bool tsm_json_stream_member(tsm_json_stream *stream, tsm_str *key)
{
    tsm_json_value value;
    if (!has_more(stream, '}') || !read_token(stream, true, &value))
        return false;
    *key = value.text;
    return true;
}

void tsm_json_stream_free(tsm_json_stream *stream)
{
    tsm_buf_free(&stream->window);
}
