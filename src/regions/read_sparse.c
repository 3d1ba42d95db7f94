/* read_sparse.c: Nugget's analysis-output.csv: three rows for each region and thread, then a row of lengths. */
#include "regions/reading.h"

tsm_status tsm_read_sparse_lengths(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    TSM_TRY(tsm_profile_begin_lines(profile, tsm_skim_sparse_line, err));
    if (!r->place.line && r->place.number == r->log_lines + 1)
        return tsm_fail_line(err, TSM_NOT_APPLICABLE, r->place.number, "the profile has a header and no regions");
    if (!r->place.line)
        return tsm_fail_line(err, TSM_TRUNCATED, r->place.number,
                             "the file is cut off: it ends without the row region_inst");
    if (r->place.line->count > TSM_MOST_REGIONS)
        return tsm_fail_line(err, TSM_LIMIT, r->place.number, "there are more than %d regions", TSM_MOST_REGIONS);
    if (!tsm_vec_extend(&r->lengths, r->place.line->count + 1))
        return tsm_fail_memory(err);
    r->lengths.count = r->place.line->count;
    memcpy(r->lengths.items, r->place.numbers, r->lengths.count * sizeof *r->lengths.items);
    r->lengths_line = r->place.number;
    r->lengths_unfinished = r->place.unfinished;
    TSM_TRY(tsm_profile_advance(profile, err));
    if (r->place.line)
        return tsm_fail_line(err, TSM_CORRUPT, r->place.number, "a second row region_inst: two runs are in one file");
    return TSM_OK;
}

static tsm_status expect_row(const tsm_profile_reader *r, tsm_line_kind kind, const char *type,
                             const tsm_profile_line *counts, tsm_error *err)
{
    const tsm_profile_line *line = r->place.line;
    if (!line || line->kind != kind || line->label != counts->label || line->thread != counts->thread)
        return tsm_fail_line(err, TSM_CORRUPT, r->place.number, "expected the row %s,%" PRIu64 ",%" PRIu64, type,
                             counts->label, counts->thread);
    if (line->count != counts->count)
        return tsm_fail_line(err, TSM_CORRUPT, r->place.number, "the row has %zu values, but its row bbv has %zu",
                             line->count, counts->count);
    return TSM_OK;
}

/* The rows may lie in different chunks, so the first two are copied. */
static tsm_status read_thread(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    tsm_profile_line first = *r->place.line;
    if (first.count > TSM_MOST_BLOCKS)
        return tsm_fail_line(err, TSM_LIMIT, r->place.number, "there are more than %d blocks", TSM_MOST_BLOCKS);
    if (!tsm_vec_reserve(&r->rows, 2 * first.count + 1))
        return tsm_fail_memory(err);
    uint64_t *counts = r->rows.items, *stamps = counts + first.count;
    TSM_TRY(expect_row(r, TSM_LINE_COUNTS, "bbv", &first, err));
    memcpy(counts, r->place.numbers, first.count * sizeof *counts);
    TSM_TRY(tsm_profile_advance(profile, err));
    TSM_TRY(expect_row(r, TSM_LINE_STAMPS, "csv", &first, err));
    memcpy(stamps, r->place.numbers, first.count * sizeof *stamps);
    TSM_TRY(tsm_profile_advance(profile, err));
    TSM_TRY(expect_row(r, TSM_LINE_IDS, "bb_id", &first, err));
    for (size_t i = 0; i < first.count; i++)
        TSM_TRY(tsm_profile_add_use(profile, r->place.numbers[i], counts[i], stamps[i], err));
    r->threads_listed++;
    return tsm_profile_advance(profile, err);
}

/* With no newline after it, the last length may have lost digits. No stamp can then be far past it. */
static tsm_status check_last_length(const tsm_profile_reader *r, tsm_error *err)
{
    for (size_t i = 0; i < r->uses.count; i++) {
        if (r->uses.items[i].stamp / 2 > r->region.length)
            return tsm_fail_line(err, TSM_TRUNCATED, r->lengths_line, "the file is cut off in this line");
    }
    return TSM_OK;
}

tsm_status tsm_read_sparse_region(tsm_profile *profile, bool *found, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    uint64_t number = r->region.number;
    *found = number < r->lengths.count;
    if (r->place.line && r->place.line->label < number)
        return tsm_fail_line(err, TSM_CORRUPT, r->place.number, "region %" PRIu64 " comes after a later one",
                             r->place.line->label);
    if (r->place.line && !*found)
        return tsm_fail_line(err, TSM_TRUNCATED, r->lengths_line,
                             "the row is cut off: it has no length for region %" PRIu64, r->place.line->label);
    if (!*found)
        return TSM_OK;
    r->region.length = r->lengths.items[number];
    while (r->place.line && r->place.line->label == number)
        TSM_TRY(read_thread(profile, err));
    tsm_profile_weigh_region(profile);
    return r->lengths_unfinished && number + 1 == r->lengths.count ? check_last_length(r, err) : TSM_OK;
}
