/* framer.h: cuts a run of bytes into chunks of whole packets, and finds the next sound ones after damage. */
#ifndef TSM_READ_PERFETTO_FRAMER_H
#define TSM_READ_PERFETTO_FRAMER_H

#include "base/buf.h"
#include "read/perfetto/packet.h"

typedef struct {
    size_t from, to;
} tsm_pf_gap;

/* Whole packets, and the gaps between them. Zeroed is empty. */
typedef struct {
    tsm_buf bytes;
    uint64_t offset;
    TSM_VEC(tsm_pf_gap) gaps;
    tsm_pf_packets packets;
    bool failed; /* Sticky: memory ran out. */
} tsm_pf_chunk;

/* Set `read` and `source`, and free `carried` at the end. */
typedef struct {
    /* Gives less than `capacity` only at the end. */
    size_t (*read)(void *source, char *buffer, size_t capacity);
    void *source;
    tsm_buf carried; /* The start of the next chunk; at the end, a packet that is cut off. */
    uint64_t offset; /* Of that. */
    bool in_gap, ended;
} tsm_pf_framer;

/* False if there is no more. */
bool tsm_pf_fill_chunk(tsm_pf_framer *framer, tsm_pf_chunk *chunk);
/* Fills `packets`, on any thread. A gap becomes one damaged packet. */
void tsm_pf_decode_chunk(tsm_pf_chunk *chunk);
void tsm_pf_chunk_free(tsm_pf_chunk *chunk);

#endif
