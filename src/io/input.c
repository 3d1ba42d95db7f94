#include "io/input.h"

#include "base/macros.h"
#include "io/codec.h"
#include "io/stored.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { PACKED_CAPACITY = 256 * 1024, LARGEST_STEP = 1 << 30 };

static const tsm_codec *const codecs[] = {&tsm_gzip_codec, &tsm_zstd_codec, &tsm_xz_codec};

typedef enum { BETWEEN_MEMBERS, IN_MEMBER, ENDED } stage;

struct tsm_input {
    tsm_stored stored;
    char head[TSM_INPUT_HEAD_SIZE];
    size_t head_size, head_given;

    const tsm_codec *codec; /* NULL for plain bytes, which use nothing below. */
    void *codec_state;
    uint8_t *packed;     /* Stored bytes on their way to the codec. */
    tsm_codec_flow flow; /* `in` points into `packed`, and `out` into the caller's buffer. */
    stage stage;
    char damage[128];
};

/* Moves the packed bytes that are left to the front, and reads more behind them. */
static tsm_status refill(tsm_input *input, size_t *got, tsm_error *err)
{
    tsm_codec_flow *flow = &input->flow;
    flow->in = memmove(input->packed, flow->in, flow->in_size);
    TSM_TRY(tsm_stored_read(&input->stored, flow->in + flow->in_size, PACKED_CAPACITY - flow->in_size, got, err));
    flow->in_size += *got;
    return TSM_OK;
}

static tsm_status end_damaged(tsm_input *input, const char *what)
{
    snprintf(input->damage, sizeof input->damage, "the %s data %s byte %" PRIu64, input->codec->name, what,
             input->stored.position - input->flow.in_size);
    input->stage = ENDED;
    return TSM_OK;
}

/* Tapes, block devices and xz itself pad with zeros. Leaves enough bytes at hand to know a member by. */
static tsm_status skip_padding(tsm_input *input, tsm_error *err)
{
    tsm_codec_flow *flow = &input->flow;
    for (size_t got = 1; got > 0;) {
        while (flow->in_size > 0 && *flow->in == 0) {
            flow->in++;
            flow->in_size--;
        }
        if (flow->in_size >= TSM_CODEC_MAGIC_SIZE)
            break;
        TSM_TRY(refill(input, &got, err));
    }
    return TSM_OK;
}

static tsm_status begin_member(tsm_input *input, tsm_error *err)
{
    TSM_TRY(skip_padding(input, err));
    tsm_str rest = {(const char *)input->flow.in, input->flow.in_size};
    if (rest.size > 0 && !input->codec->starts_member(rest))
        return end_damaged(input, "is followed by something else at");
    if (rest.size > 0 && !input->codec->begin(input->codec_state))
        return tsm_fail_memory(err);
    input->stage = rest.size > 0 ? IN_MEMBER : ENDED;
    return TSM_OK;
}

static tsm_status continue_member(tsm_input *input, tsm_error *err)
{
    tsm_codec_flow before = input->flow;
    switch (input->codec->decode(input->codec_state, &input->flow)) {
    case TSM_CODEC_OK:
        break;
    case TSM_CODEC_MEMBER_END:
        input->stage = BETWEEN_MEMBERS;
        return TSM_OK;
    case TSM_CODEC_DAMAGED:
        return end_damaged(input, "is damaged near");
    case TSM_CODEC_BAD_CHECKSUM:
        return end_damaged(input, "fails its checksum, so it is damaged somewhere before");
    case TSM_CODEC_UNSUPPORTED:
        return end_damaged(input, "needs a dictionary or an unknown feature at");
    case TSM_CODEC_NO_MEMORY:
        return tsm_fail_memory(err);
    }
    if (input->flow.in != before.in || input->flow.out != before.out)
        return TSM_OK;
    size_t got;
    TSM_TRY(refill(input, &got, err));
    return got > 0 ? TSM_OK : end_damaged(input, "is cut off at");
}

static tsm_status decompress(tsm_input *input, uint8_t *buffer, size_t capacity, size_t *got, tsm_error *err)
{
    for (*got = 0; *got < capacity && input->stage != ENDED; *got = (size_t)(input->flow.out - buffer)) {
        input->flow.out = buffer + *got;
        input->flow.out_size = TSM_MIN(capacity - *got, LARGEST_STEP);
        TSM_TRY(input->stage == IN_MEMBER ? continue_member(input, err) : begin_member(input, err));
    }
    return TSM_OK;
}

static tsm_status read_stored_head(tsm_input *input, tsm_error *err)
{
    input->head_given = 0;
    return tsm_stored_read(&input->stored, input->head, sizeof input->head, &input->head_size, err);
}

static tsm_status pick_codec(tsm_input *input, tsm_error *err)
{
    for (size_t i = 0; i < TSM_COUNT(codecs) && !input->codec; i++)
        if (codecs[i]->starts_member(tsm_input_head(input)))
            input->codec = codecs[i];
    if (input->codec && (!(input->packed = malloc(PACKED_CAPACITY)) || !(input->codec_state = input->codec->create())))
        return tsm_fail_memory(err);
    return TSM_OK;
}

/* If the head is compressed, hands it to the codec and puts what comes out in its place. */
static tsm_status unpack_head(tsm_input *input, tsm_error *err)
{
    if (!input->codec)
        return TSM_OK;
    input->flow.in = memcpy(input->packed, input->head, input->head_size);
    input->flow.in_size = input->head_size;
    input->stage = BETWEEN_MEMBERS;
    return decompress(input, (uint8_t *)input->head, sizeof input->head, &input->head_size, err);
}

tsm_status tsm_input_open(const char *path, tsm_input **out, tsm_error *err)
{
    tsm_input *input = calloc(1, sizeof *input);
    if (!input)
        return tsm_fail_memory(err);
    tsm_status status;
    if ((status = tsm_stored_open(&input->stored, path, err)) != TSM_OK ||
        (status = read_stored_head(input, err)) != TSM_OK || (status = pick_codec(input, err)) != TSM_OK ||
        (status = unpack_head(input, err)) != TSM_OK) {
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
    TSM_TRY(input->codec ? decompress(input, rest, capacity - *got, &more, err)
                         : tsm_stored_read(&input->stored, rest, capacity - *got, &more, err));
    *got += more;
    return TSM_OK;
}

const char *tsm_input_damage(const tsm_input *input)
{
    return input->damage[0] ? input->damage : NULL;
}

bool tsm_input_is_plain_file(const tsm_input *input, uint64_t *size)
{
    if (input->codec || !input->stored.is_file)
        return false;
    *size = input->stored.size;
    return true;
}

tsm_status tsm_input_read_at(tsm_input *input, uint64_t offset, void *buffer, size_t capacity, size_t *got,
                             tsm_error *err)
{
    assert(!input->codec);
    return tsm_stored_read_at(&input->stored, offset, buffer, capacity, got, err);
}

tsm_status tsm_input_rewind(tsm_input *input, tsm_error *err)
{
    TSM_TRY(tsm_stored_rewind(&input->stored, err));
    /* The head is read again so that every pass asks the same of the codec, and so meets damage at the same byte. */
    TSM_TRY(read_stored_head(input, err));
    return unpack_head(input, err);
}

void tsm_input_forgo_rewind(tsm_input *input)
{
    tsm_stored_forgo_rewind(&input->stored);
}

const char *tsm_input_compression(const tsm_input *input)
{
    return input->codec ? input->codec->name : NULL;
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
    if (input->codec_state)
        input->codec->destroy(input->codec_state);
    free(input->packed);
    tsm_stored_close(&input->stored);
    free(input);
}
