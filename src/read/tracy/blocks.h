/* blocks.h: the container of a Tracy capture: blocks dealt in turn to compression streams, which decode in parallel. */
#ifndef TSM_READ_TRACY_BLOCKS_H
#define TSM_READ_TRACY_BLOCKS_H

#include "io/input.h"
#include "model/problems.h"

typedef struct tsm_tracy_blocks tsm_tracy_blocks;

/* Reads the container's header. `input` is borrowed, and is read on other threads until the blocks are closed. */
TSM_MUST_USE tsm_status tsm_tracy_blocks_open(tsm_input *input, unsigned threads, tsm_problems *problems,
                                              tsm_tracy_blocks **out, tsm_error *err);
/* The next piece of the payload, borrowed until the next call; empty at the end. Do not call it after a failure. */
TSM_MUST_USE tsm_status tsm_tracy_blocks_next(tsm_tracy_blocks *blocks, tsm_str *payload, tsm_error *err);
/* Where in the file the block last given begins, and where it ends. */
uint64_t tsm_tracy_block_begin(const tsm_tracy_blocks *blocks);
uint64_t tsm_tracy_block_end(const tsm_tracy_blocks *blocks);
void tsm_tracy_blocks_close(tsm_tracy_blocks *blocks); /* Accepts NULL. */

#endif
