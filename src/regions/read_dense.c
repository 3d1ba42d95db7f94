/* read_dense.c: Nugget's all_output_N_threads.txt: three lines of heading for each region, then a line a thread. */
#include "regions/reading.h"

static const tsm_problem_type longer_table = {
    TSM_REPAIRED, "block of the table is not in the vectors, so the table may be another program's",
    "blocks of the table are not in the vectors, so the table may be another program's"};

static tsm_status expect(const tsm_profile_reader *r, tsm_line_kind kind, const char *what, tsm_error *err)
{
    const tsm_profile_line *line = r->place.line;
    if (!line)
        return tsm_fail_line(err, TSM_TRUNCATED, r->place.number, "the file is cut off in region %" PRIu64,
                             r->region.number);
    if (line->kind == TSM_LINE_TIME)
        return tsm_fail_line(err, TSM_NOT_APPLICABLE, r->place.number,
                             "this file holds timings and no vectors; give the one that the analysis run wrote");
    return line->kind == kind ? TSM_OK : tsm_fail_line(err, TSM_CORRUPT, r->place.number, "expected %s", what);
}

static tsm_status read_heading(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    TSM_TRY(expect(r, TSM_LINE_REGION, "'Region:'", err));
    if (r->place.line->label != r->region.number && !r->place.unfinished)
        return tsm_fail_line(err, TSM_CORRUPT, r->place.number, "expected region %" PRIu64 ", not %" PRIu64,
                             r->region.number, r->place.line->label);
    TSM_TRY(tsm_profile_advance(profile, err));
    TSM_TRY(expect(r, TSM_LINE_TOTAL, "'Total IR instructions:'", err));
    TSM_TRY(tsm_profile_advance(profile, err));
    TSM_TRY(expect(r, TSM_LINE_LENGTH, "'Total IR instructions in region:'", err));
    r->region.length = r->place.line->label;
    return tsm_profile_advance(profile, err);
}

/* A short table is the wrong one even if the blocks that it lacks never ran. */
static tsm_status match_table(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    size_t listed = profile->blocks.list.count;
    if (listed < r->width)
        return tsm_fail_line(err, TSM_CORRUPT, r->place.number,
                             "the vectors have %" PRIu64 " blocks, but the table %s has only %zu", r->width,
                             profile->table_path, listed);
    tsm_problems_count(&r->problems, &longer_table, listed - r->width, TSM_NOWHERE);
    return TSM_OK;
}

static tsm_status check_thread(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    TSM_TRY(expect(r, TSM_LINE_THREAD, "a thread's vector", err));
    const tsm_profile_line *line = r->place.line;
    if (line->thread != r->threads_listed)
        return tsm_fail_line(err, TSM_CORRUPT, r->place.number, "expected thread %u, not %" PRIu64, r->threads_listed,
                             line->thread);
    if (r->region.number == 0 && r->threads_listed == 0) {
        r->width = line->label;
        return profile->table_path ? match_table(profile, err) : TSM_OK;
    }
    if (line->label != r->width)
        return tsm_fail_line(err, TSM_CORRUPT, r->place.number,
                             "the vector has %" PRIu64 " blocks, but the first had %" PRIu64, line->label, r->width);
    return TSM_OK;
}

static tsm_status read_thread(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    TSM_TRY(check_thread(profile, err));
    for (const uint64_t *item = r->place.numbers, *end = item + r->place.line->count; item < end; item += 3)
        TSM_TRY(tsm_profile_add_use(profile, item[0], item[1], item[2], err));
    r->threads_listed++;
    return tsm_profile_advance(profile, err);
}

tsm_status tsm_read_dense_region(tsm_profile *profile, bool *found, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    *found = r->place.line != NULL;
    if (!*found)
        return TSM_OK;
    TSM_TRY(read_heading(profile, err));
    do {
        TSM_TRY(read_thread(profile, err));
    } while (r->place.line ? r->place.line->kind != TSM_LINE_REGION : r->threads_listed < profile->threads);
    tsm_profile_weigh_region(profile);
    return TSM_OK;
}
