/* reading.h: what the readers of the three profile formats share. Errors name the line; profile.c adds the file. */
#ifndef TSM_REGIONS_READING_H
#define TSM_REGIONS_READING_H

#include "base/arena.h"
#include "model/problems.h"
#include "regions/lines.h"
#include "regions/profile.h"

#include <inttypes.h>

struct tsm_profile_reader {
    const tsm_options *options;
    const char *file; /* As it was opened. */
    tsm_arena paths;
    tsm_input *input;
    tsm_problems problems;
    unsigned passes; /* Finished so far. */
    bool in_pass, anything_ran;
    TSM_VEC(uint64_t) lengths; /* Sparse: from the last row, which is read first. */
    bool lengths_unfinished;
    uint64_t lengths_line;

    tsm_line_stream *lines;
    tsm_line_place place;   /* The next line to use, which is never an ignored one. */
    uint64_t width;         /* Dense: the blocks in each vector. */
    TSM_VEC(uint64_t) rows; /* Sparse: a thread's counts and then its stamps, until its ids come. */

    tsm_region region;
    uint64_t region_line, previous_length;
    unsigned threads_listed;
    TSM_VEC(tsm_block_use) uses;
    TSM_VEC(uint32_t) use_of; /* By block. Stale unless that use names the block, so it is never cleared. */
};

#define tsm_fail_line(err, status, line, ...) \
    (tsm_error_set(err, status, __VA_ARGS__), tsm_error_wrap(err, "line %" PRIu64, line), (tsm_status)(status))

/* Starts a pass from the input's first byte, and moves to its first line. */
TSM_MUST_USE tsm_status tsm_profile_begin_lines(tsm_profile *profile, tsm_line_parser *parse, tsm_error *err);
TSM_MUST_USE tsm_status tsm_profile_advance(tsm_profile *profile, tsm_error *err);

/* Each reads the region numbered `reader->region.number`: its uses, its threads and, if the format states one, its
 * length. `*found` is false at the end. */
typedef tsm_status tsm_region_reader(tsm_profile *profile, bool *found, tsm_error *err);
tsm_region_reader tsm_read_dense_region, tsm_read_sparse_region, tsm_read_simpoint_region;
/* A whole pass, for the lengths in a sparse profile's last row. */
TSM_MUST_USE tsm_status tsm_read_sparse_lengths(tsm_profile *profile, tsm_error *err);

/* Fails if there is a table that should have listed the block. Otherwise adds it, as the last. */
TSM_MUST_USE tsm_status tsm_profile_meet_block(tsm_profile *profile, uint64_t id, tsm_error *err);

/* Adds to the region. Until the region is finished, `executions` holds whatever the file counts. */
TSM_INLINE tsm_status tsm_profile_add_use(tsm_profile *profile, uint64_t id, uint64_t count, uint64_t stamp,
                                          tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    uint32_t block = tsm_blocks_find(&profile->blocks, id);
    if (TSM_UNLIKELY(block == TSM_NO_BLOCK)) {
        block = (uint32_t)profile->blocks.list.count;
        TSM_TRY(tsm_profile_meet_block(profile, id, err));
    }
    uint32_t at = r->use_of.items[block];
    if (at < r->uses.count && r->uses.items[at].block == block) {
        tsm_block_use *use = &r->uses.items[at];
        use->executions += count;
        use->stamp = TSM_MAX(use->stamp, stamp);
        return use->executions > INT64_MAX ? tsm_fail_line(err, TSM_LIMIT, r->place.number, "a count passes 2^63")
                                           : TSM_OK;
    }
    r->use_of.items[block] = (uint32_t)r->uses.count;
    return tsm_vec_push(&r->uses, (tsm_block_use){.block = block, .executions = count, .stamp = stamp})
               ? TSM_OK
               : tsm_fail_memory(err);
}

#endif
