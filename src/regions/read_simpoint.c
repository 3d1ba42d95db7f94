/* read_simpoint.c: the vectors that gem5 and valgrind write for SimPoint: a line for each region. */
#include "regions/reading.h"

static const tsm_problem_type stray_line = {
    TSM_LOST, "line is wrapped or damaged and was left out, so a region may be short or later ones misnumbered",
    "lines are wrapped or damaged and were left out, so regions may be short or misnumbered"};

/* Both producers end every line and write only whole regions. */
static void doubt_unfinished_line(tsm_profile_reader *r)
{
    if (r->region.length < r->previous_length - r->previous_length / 100)
        tsm_problems_say(&r->problems, TSM_LOST,
                         "line %" PRIu64 ": the last region is short and has no newline, so the file may be cut off",
                         r->place.number);
}

static tsm_status add_items(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    if (!tsm_vec_reserve(&r->uses, TSM_MIN(r->place.line->count / 2, TSM_MOST_BLOCKS)))
        return tsm_fail_memory(err);
    tsm_block_use *uses = r->uses.items;
    uint64_t earlier = r->earlier_uses, count = 0;
    tsm_u128 sum = 0;
    for (const uint64_t *item = r->place.numbers, *end = item + r->place.line->count; item < end; item += 2) {
        uint32_t block;
        TSM_TRY(tsm_profile_find_block(profile, item[0], &block, err));
        uint64_t *use = &r->use_of.items[block], instructions = item[1];
        sum += instructions;
        if (TSM_UNLIKELY(*use > earlier)) {
            uses[*use - earlier - 1].instructions += instructions;
        } else if (instructions > 0) {
            uses[count++] = (tsm_block_use){.block = block, .instructions = instructions};
            *use = earlier + count;
        }
    }
    r->uses.count = count;
    r->earlier_uses += count;
    r->region.length = r->region.instructions = (uint64_t)TSM_MIN(sum, UINT64_MAX);
    return TSM_OK;
}

tsm_status tsm_read_simpoint_region(tsm_profile *profile, bool *found, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    while (r->place.line && r->place.line->kind == TSM_LINE_STRAY) {
        tsm_problems_count(&r->problems, &stray_line, 1, TSM_AT_LINE(r->place.number));
        TSM_TRY(tsm_profile_advance(profile, err));
    }
    *found = r->place.line != NULL;
    if (!*found)
        return TSM_OK;
    r->region_line = r->place.number;
    r->threads_listed = 1;
    TSM_TRY(add_items(profile, err));
    if (r->place.unfinished)
        doubt_unfinished_line(r);
    return tsm_profile_advance(profile, err);
}
