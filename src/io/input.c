#include "io/input.h"

#include "base/macros.h"
#include "io/decoder.h"
#include "io/stored.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Compressed UTF-16, or a download that a server compressed again. More would let a tiny file unpack without end. */
enum { MOST_LAYERS = 2 };

struct tsm_input {
    tsm_stored stored;
    tsm_decoder layers[MOST_LAYERS]; /* The outermost first. */
    size_t layer_count;
    char head[TSM_INPUT_HEAD_SIZE];
    size_t head_size, head_given;
};

static tsm_status read_stored(void *stored, void *buffer, size_t capacity, size_t *got, tsm_error *err)
{
    return tsm_stored_read(stored, buffer, capacity, got, err);
}

static tsm_status read_stored_head(tsm_input *input, tsm_error *err)
{
    input->head_given = 0;
    return tsm_stored_read(&input->stored, input->head, sizeof input->head, &input->head_size, err);
}

/* Hands the head to the layer, and puts what comes out in its place. */
static tsm_status decode_head(tsm_input *input, tsm_decoder *layer, tsm_error *err)
{
    tsm_decoder_start(layer, tsm_input_head(input));
    return tsm_decoder_read(layer, input->head, sizeof input->head, &input->head_size, err);
}

static tsm_status add_layers(tsm_input *input, tsm_error *err)
{
    const tsm_codec *codec;
    while (input->layer_count < MOST_LAYERS && (codec = tsm_find_codec(tsm_input_head(input)))) {
        tsm_decoder *layer = &input->layers[input->layer_count++];
        TSM_TRY(layer == input->layers ? tsm_decoder_open(layer, codec, read_stored, &input->stored, err)
                                       : tsm_decoder_open(layer, codec, tsm_decoder_read, layer - 1, err));
        TSM_TRY(decode_head(input, layer, err));
    }
    return TSM_OK;
}

tsm_status tsm_input_open(const char *path, tsm_input **out, tsm_error *err)
{
    tsm_input *input = calloc(1, sizeof *input);
    if (!input)
        return tsm_fail_memory(err);
    tsm_status status;
    if ((status = tsm_stored_open(&input->stored, path, err)) != TSM_OK ||
        (status = read_stored_head(input, err)) != TSM_OK || (status = add_layers(input, err)) != TSM_OK) {
        tsm_input_close(input);
        return status;
    }
    *out = input;
    return TSM_OK;
}

tsm_str tsm_input_head(const tsm_input *input)
{
    return (tsm_str){input->head, input->head_size};
}

tsm_status tsm_input_read(tsm_input *input, void *buffer, size_t capacity, size_t *got, tsm_error *err)
{
    *got = TSM_MIN(capacity, input->head_size - input->head_given);
    if (*got > 0)
        memcpy(buffer, input->head + input->head_given, *got);
    input->head_given += *got;
    if (*got == capacity)
        return TSM_OK;
    uint8_t *rest = (uint8_t *)buffer + *got;
    size_t more;
    TSM_TRY(input->layer_count > 0
                ? tsm_decoder_read(&input->layers[input->layer_count - 1], rest, capacity - *got, &more, err)
                : tsm_stored_read(&input->stored, rest, capacity - *got, &more, err));
    *got += more;
    return TSM_OK;
}

const char *tsm_input_damage(const tsm_input *input)
{
    for (size_t i = 0; i < input->layer_count; i++) {
        if (input->layers[i].damage[0])
            return input->layers[i].damage;
    }
    return NULL;
}

tsm_status tsm_input_check_unchanged(const tsm_input *input, tsm_error *err)
{
    return tsm_stored_check_unchanged(&input->stored, err);
}

bool tsm_input_is_plain_file(const tsm_input *input, uint64_t *size)
{
    if (input->layer_count > 0 || !input->stored.is_file)
        return false;
    *size = input->stored.size;
    return true;
}

tsm_status tsm_input_read_at(tsm_input *input, uint64_t offset, void *buffer, size_t capacity, size_t *got,
                             tsm_error *err)
{
    assert(input->layer_count == 0);
    return tsm_stored_read_at(&input->stored, offset, buffer, capacity, got, err);
}

tsm_status tsm_input_rewind(tsm_input *input, tsm_error *err)
{
    TSM_TRY(tsm_stored_rewind(&input->stored, err));
    /* The head is read again so that every pass asks the same of the codec, and so meets damage at the same byte. */
    TSM_TRY(read_stored_head(input, err));
    for (size_t i = 0; i < input->layer_count; i++)
        TSM_TRY(decode_head(input, &input->layers[i], err));
    return TSM_OK;
}

void tsm_input_forgo_rewind(tsm_input *input)
{
    tsm_stored_forgo_rewind(&input->stored);
}

const char *tsm_input_compression(const tsm_input *input)
{
    return input->layer_count > 0 ? input->layers[0].codec->name : NULL;
}

bool tsm_input_is_utf16(const tsm_input *input)
{
    return input->layer_count > 0 &&
           (input->layers[0].codec->is_text || input->layers[input->layer_count - 1].codec->is_text);
}

void tsm_input_progress(const tsm_input *input, uint64_t *done, uint64_t *total)
{
    *done = input->stored.reached;
    *total = input->stored.size;
}

bool tsm_input_is_file(const tsm_input *input, const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_dev == input->stored.device &&
           info.st_ino == input->stored.inode;
}

void tsm_input_close(tsm_input *input)
{
    if (!input)
        return;
    for (size_t i = 0; i < input->layer_count; i++)
        tsm_decoder_close(&input->layers[i]);
    tsm_stored_close(&input->stored);
    free(input);
}
