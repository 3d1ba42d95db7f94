/* codec.h: what decoder.c needs of a decompressor. A codec decodes one member (a gzip member, a zstd frame, an xz
 * stream) at a time; whatever lies between and after the members is left to decoder.c. */
#ifndef TSM_IO_CODEC_H
#define TSM_IO_CODEC_H

#include "base/str.h"

#include <stdint.h>

/* No codec needs more bytes than this to know its own members. */
enum { TSM_CODEC_MAGIC_SIZE = 6 };

/* That of `zstd --long=31`; xz writes none above 1.5 GiB. */
#define TSM_CODEC_LARGEST_WINDOW ((uint64_t)1 << 31)

typedef enum {
    TSM_CODEC_OK,
    TSM_CODEC_MEMBER_END,
    TSM_CODEC_DAMAGED,
    TSM_CODEC_BAD_CHECKSUM,
    TSM_CODEC_UNSUPPORTED,
    TSM_CODEC_TOO_LARGE, /* Its window is past TSM_CODEC_LARGEST_WINDOW. */
    TSM_CODEC_NO_MEMORY,
} tsm_codec_result;

/* Both sizes are below 4 GiB. */
typedef struct {
    uint8_t *in, *out;
    size_t in_size, out_size;
} tsm_codec_flow;

static inline void tsm_codec_advance(tsm_codec_flow *flow, size_t taken, size_t made)
{
    flow->in += taken;
    flow->in_size -= taken;
    flow->out += made;
    flow->out_size -= made;
}

typedef struct {
    const char *name;
    bool (*starts_member)(tsm_str bytes);
    /* NULL when out of memory. */
    void *(*create)(void);
    /* Called before each member. False when out of memory. */
    bool (*begin)(void *state);
    /* Advances `flow`, which has room for output. OK with no advance means that it needs more input. */
    tsm_codec_result (*decode)(void *state, tsm_codec_flow *flow);
    void (*destroy)(void *state);
    bool is_text; /* Its one member has no trailer, and may end after any character. */
} tsm_codec;

extern const tsm_codec tsm_gzip_codec, tsm_zstd_codec, tsm_xz_codec, tsm_utf16_codec;
/* For streams inside a file. They have no magic number, so its `starts_member` is NULL. */
extern const tsm_codec tsm_zlib_codec;

#endif
