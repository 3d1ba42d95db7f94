/* signature.h: how a Tracy capture begins, and what becomes of that when it is handled as text. */
#ifndef TSM_READ_TRACY_SIGNATURE_H
#define TSM_READ_TRACY_SIGNATURE_H

#include "base/error.h"
#include "base/str.h"

enum {
    TSM_TRACY_BLOCK_SIZE = 65536,
    TSM_TRACY_LARGEST_PACKED = TSM_TRACY_BLOCK_SIZE + 1024, /* Above what either codec makes of random bytes. */
};

typedef enum { TSM_TRACY_LZ4, TSM_TRACY_ZSTD } tsm_tracy_codec;

typedef struct {
    size_t log_size; /* Of the text before it. */
    size_t size;
    tsm_tracy_codec codec;
    size_t stream_count;
} tsm_tracy_signature;

bool tsm_tracy_sniff(tsm_str head);
/* A capture that follows log lines, or whose magic number was spoilt by saving it as text. */
bool tsm_tracy_sniff_mishandled(tsm_str head);
/* For a head that either of those took. */
TSM_MUST_USE tsm_status tsm_tracy_parse_signature(tsm_str head, tsm_tracy_signature *out, tsm_error *err);

#endif
