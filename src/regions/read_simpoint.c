/* read_simpoint.c: the vectors that gem5 and valgrind write for SimPoint: a line for each region. */
#include "regions/reading.h"

/* Both producers end every line and write only whole regions. */
static void doubt_unfinished_line(tsm_profile_reader *r)
{
    tsm_u128 sum = 0;
    for (size_t i = 0; i < r->uses.count; i++)
        sum += r->uses.items[i].executions;
    if (sum < r->previous_length - r->previous_length / 100)
        tsm_problems_say(&r->problems, TSM_LOST,
                         "line %" PRIu64 ": the last region is short and has no newline, so the file may be cut off",
                         r->place.number);
}

tsm_status tsm_read_simpoint_region(tsm_profile *profile, bool *found, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    *found = r->place.line != NULL;
    if (!*found)
        return TSM_OK;
    for (const uint64_t *item = r->place.numbers, *end = item + r->place.line->count; item < end; item += 2)
        TSM_TRY(tsm_profile_add_use(profile, item[0], item[1], 0, err));
    r->threads_listed = 1;
    r->region.threads = r->uses.count > 0;
    if (r->place.unfinished)
        doubt_unfinished_line(r);
    return tsm_profile_advance(profile, err);
}
