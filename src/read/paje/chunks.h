/* chunks.h: cuts the input into batches of whole lines, and has them parsed in parallel. */
#ifndef TSM_READ_PAJE_CHUNKS_H
#define TSM_READ_PAJE_CHUNKS_H

#include "read/paje/records.h"
#include "read/reader.h"

/* With its records, a chunk stays in the cache of the core that parses it. */
enum { TSM_PAJE_CHUNK_SIZE = 64 * 1024 };

typedef struct {
    tsm_paje_filter filter;
    /* Called in the file's order, on the calling thread. False ends the reading early. */
    bool (*take)(void *context, tsm_paje_batch *batch, uint64_t lines_before);
    void *context;
} tsm_paje_chunk_plan;

/* Fills `header`, which the caller frees. Fails on one that cannot be used. */
TSM_MUST_USE tsm_status tsm_paje_read_chunks(const tsm_pass *pass, const tsm_paje_chunk_plan *plan,
                                             tsm_paje_header *header, tsm_error *err);

#endif
