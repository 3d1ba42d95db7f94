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
    size_t log_lines;
    bool begun, anything_ran;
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
    /* By block: its last use, counted from 1 through all regions, so that it never has to be cleared. */
    TSM_VEC(uint64_t) use_of;
    uint64_t earlier_uses;
};

#define tsm_fail_line(err, status, line, ...) \
    (tsm_error_set(err, status, __VA_ARGS__), tsm_error_wrap(err, "line %" PRIu64, line), (tsm_status)(status))

/* Starts a pass from the input's first byte, and moves to its first line. */
TSM_MUST_USE tsm_status tsm_profile_begin_lines(tsm_profile *profile, tsm_line_parser *parse, tsm_error *err);
TSM_MUST_USE tsm_status tsm_profile_advance(tsm_profile *profile, tsm_error *err);

/* Each reads the region numbered `reader->region.number`: its uses, threads, length and instructions,
 * which are past INT64_MAX if there are too many. `*found` is false at the end. */
typedef tsm_status tsm_region_reader(tsm_profile *profile, bool *found, tsm_error *err);
tsm_region_reader tsm_read_dense_region, tsm_read_sparse_region, tsm_read_simpoint_region;
/* A whole pass, for the lengths in a sparse profile's last row. */
TSM_MUST_USE tsm_status tsm_read_sparse_lengths(tsm_profile *profile, tsm_error *err);

/* Fails if there is a table that should have listed the block. Otherwise adds it, as the last. */
TSM_MUST_USE tsm_status tsm_profile_meet_block(tsm_profile *profile, uint64_t id, tsm_error *err);

TSM_INLINE tsm_status tsm_profile_find_block(tsm_profile *profile, uint64_t id, uint32_t *block, tsm_error *err)
{
    *block = tsm_blocks_find(&profile->blocks, id);
    if (TSM_LIKELY(*block != TSM_NO_BLOCK))
        return TSM_OK;
    *block = (uint32_t)profile->blocks.list.count;
    return tsm_profile_meet_block(profile, id, err);
}

/* Adds one thread's figures to a region of Nugget's. Until it is weighed, `executions` holds whatever the file counts.
 */
TSM_INLINE tsm_status tsm_profile_add_use(tsm_profile *profile, uint64_t id, uint64_t count, uint64_t stamp,
                                          tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    uint32_t block;
    TSM_TRY(tsm_profile_find_block(profile, id, &block, err));
    if (r->use_of.items[block] > r->earlier_uses) {
        tsm_block_use *use = &r->uses.items[r->use_of.items[block] - r->earlier_uses - 1];
        use->executions += count;
        use->stamp = TSM_MAX(use->stamp, stamp);
        return use->executions > INT64_MAX ? tsm_fail_line(err, TSM_LIMIT, r->place.number, "a count passes 2^63")
                                           : TSM_OK;
    }
    r->use_of.items[block] = r->earlier_uses + r->uses.count + 1;
    return tsm_vec_push(&r->uses, (tsm_block_use){.block = block, .executions = count, .stamp = stamp})
               ? TSM_OK
               : tsm_fail_memory(err);
}

/* Works out the instructions of a region of Nugget's, once all its threads are added. */
void tsm_profile_weigh_region(tsm_profile *profile);

#endif
