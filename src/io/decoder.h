/* decoder.h: takes one layer of compression or encoding off a stream of bytes: every member, and the padding between.
 * It keeps the contracts of input.h. */
#ifndef TSM_IO_DECODER_H
#define TSM_IO_DECODER_H

#include "base/error.h"
#include "io/codec.h"

/* As tsm_input_read. */
typedef tsm_status tsm_byte_reader(void *from, void *buffer, size_t capacity, size_t *got, tsm_error *err);

/* Zeroed may be closed. */
typedef struct {
    const tsm_codec *codec;
    void *state;
    tsm_byte_reader *read;
    void *from;
    uint8_t *packed;     /* Bytes on their way to the codec. */
    uint64_t taken;      /* How many were ever put there. */
    tsm_codec_flow flow; /* `in` points into `packed`, and `out` into the caller's buffer. */
    enum { TSM_BETWEEN_MEMBERS, TSM_IN_MEMBER, TSM_DECODED } stage;
    char damage[128]; /* Why it ended early, or "". */
} tsm_decoder;

/* The codec that `head` is the start of, or NULL. */
const tsm_codec *tsm_find_codec(tsm_str head);
/* Close it whether or not this succeeds. */
TSM_MUST_USE tsm_status tsm_decoder_open(tsm_decoder *decoder, const tsm_codec *codec, tsm_byte_reader *read,
                                         void *from, tsm_error *err);
/* Begins, or begins again. `head`, at most 64 KiB, is what has been taken from `read` already. */
void tsm_decoder_start(tsm_decoder *decoder, tsm_str head);
/* `decoder` is a tsm_decoder, so that one can read from another. */
TSM_MUST_USE tsm_status tsm_decoder_read(void *decoder, void *buffer, size_t capacity, size_t *got, tsm_error *err);
void tsm_decoder_close(tsm_decoder *decoder);

#endif
