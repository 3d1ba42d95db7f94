/* reading.c: takes a pass through a profile, region by region. */
#include "regions/reading.h"

static const tsm_problem_type unmapped_block = {TSM_REPAIRED, "block is not in the block map, and so has no name",
                                                "blocks are not in the block map, and so have no names"};

static const struct {
    tsm_line_parser *parse;
    tsm_region_reader *read;
} formats[] = {
    [TSM_DENSE_PROFILE] = {tsm_parse_dense_line, tsm_read_dense_region},
    [TSM_SPARSE_PROFILE] = {tsm_parse_sparse_line, tsm_read_sparse_region},
    [TSM_SIMPOINT_PROFILE] = {tsm_parse_simpoint_line, tsm_read_simpoint_region},
};

bool tsm_profile_report_progress(const tsm_profile *profile)
{
    const tsm_options *options = profile->reader->options;
    uint64_t done, total;
    tsm_input_progress(profile->reader->input, &done, &total);
    return !options->on_progress || options->on_progress(options->context, profile->path, done, total);
}

tsm_status tsm_profile_advance(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    do {
        TSM_TRY(tsm_line_stream_next(r->lines, &r->place, err));
        if (r->place.new_chunk && !tsm_profile_report_progress(profile))
            return tsm_fail(err, TSM_STOPPED, "stopped");
    } while (r->place.line && r->place.line->kind == TSM_LINE_IGNORED);
    return TSM_OK;
}

tsm_status tsm_profile_begin_lines(tsm_profile *profile, tsm_line_parser *parse, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    if (r->lines) {
        tsm_line_stream_close(r->lines);
        r->lines = NULL;
        TSM_TRY(tsm_input_rewind(r->input, err));
    }
    r->place = (tsm_line_place){0};
    TSM_TRY(tsm_line_stream_open(r->input, parse, r->log_lines, r->options->threads, &r->lines, err));
    return tsm_profile_advance(profile, err);
}

tsm_status tsm_profile_meet_block(tsm_profile *profile, uint64_t id, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    /* A map that was only found beside the vectors adds names, and is no reason to fail. */
    if (profile->blocks.source == TSM_NUGGET_TABLE || r->options->blocks)
        return tsm_fail_line(err, TSM_CORRUPT, r->place.number, "block %" PRIu64 " is not in the table %s", id,
                             profile->table_path);
    if (profile->table_path)
        tsm_problems_count(&r->problems, &unmapped_block, 1, TSM_AT_LINE(r->place.number));
    if (tsm_blocks_add(&profile->blocks, (tsm_block){.id = id}, err) != TSM_OK) {
        tsm_error_wrap(err, "line %" PRIu64, r->place.number);
        return err->status;
    }
    return tsm_vec_extend(&r->use_of, profile->blocks.list.count) ? TSM_OK : tsm_fail_memory(err);
}

static tsm_status finish_region(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    if (r->region.number == TSM_MOST_REGIONS)
        return tsm_fail_line(err, TSM_LIMIT, r->region_line, "there are more than %d regions", TSM_MOST_REGIONS);
    if (r->region.instructions > INT64_MAX - profile->instructions || r->region.length > INT64_MAX - r->region.start)
        return tsm_fail_line(err, TSM_LIMIT, r->region_line, "the instructions pass 2^63");
    r->region.uses = r->uses.items;
    r->region.use_count = r->uses.count;
    r->anything_ran |= r->uses.count > 0;
    profile->region_count = r->region.number + 1;
    profile->length = r->region.start + r->region.length;
    profile->instructions += r->region.instructions;
    profile->threads = TSM_MAX(profile->threads, r->threads_listed);
    return TSM_OK;
}

static tsm_status tell(const tsm_profile *profile, const tsm_problem *problem, tsm_error *err)
{
    const tsm_options *options = profile->reader->options;
    bool is_error = options->strict && problem->severity == TSM_LOST;
    tsm_buf line = {0};
    if (!is_error)
        tsm_buf_printf(&line, "%s: ", profile->path);
    tsm_problem_describe(problem, &line);
    const char *text = tsm_buf_text(&line);
    tsm_status status = line.failed ? tsm_fail_memory(err)
                        : is_error  ? tsm_fail(err, TSM_CORRUPT, "%s; --strict makes that an error", text)
                                    : TSM_OK;
    if (status == TSM_OK && options->on_warning)
        options->on_warning(options->context, text);
    tsm_buf_free(&line);
    return status;
}

static tsm_status end_pass(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    if (!r->anything_ran)
        return tsm_fail_line(err, TSM_NOT_APPLICABLE, r->place.number, "the profile ends with no regions%s",
                             profile->region_count > 0                 ? " in which anything ran"
                             : profile->format == TSM_SIMPOINT_PROFILE ? "; the thread ran for less than one interval"
                                                                       : "");
    if (profile->weighted)
        tsm_problems_say(&r->problems, TSM_REPAIRED,
                         "its counts are executions times block size, as one Nugget runtime of 2024 wrote them; they "
                         "were divided by size");
    for (size_t i = 0; i < r->problems.list.count; i++)
        TSM_TRY(tell(profile, &r->problems.list.items[i], err));
    return r->problems.failed ? tsm_fail_memory(err) : TSM_OK;
}

static tsm_status begin_pass(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    r->begun = true;
    TSM_TRY(tsm_check_line_ends(tsm_input_head(r->input), err));
    if (!tsm_vec_extend(&r->use_of, profile->blocks.list.count) || !tsm_vec_reserve(&r->uses, 1))
        return tsm_fail_memory(err);
    if (profile->format == TSM_SPARSE_PROFILE)
        TSM_TRY(tsm_read_sparse_lengths(profile, err));
    return tsm_profile_begin_lines(profile, formats[profile->format].parse, err);
}

static tsm_status read_region(tsm_profile *profile, const tsm_region **region, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    if (!r->begun)
        TSM_TRY(begin_pass(profile, err));
    r->previous_length = r->region.length;
    r->region = (tsm_region){.number = profile->region_count, .start = profile->length};
    r->region_line = r->place.number;
    r->threads_listed = 0;
    r->uses.count = 0;
    bool found;
    TSM_TRY(formats[profile->format].read(profile, &found, err));
    *region = found ? &r->region : NULL;
    return found ? finish_region(profile, err) : end_pass(profile, err);
}

tsm_status tsm_profile_next(tsm_profile *profile, const tsm_region **region, tsm_error *err)
{
    tsm_status status = read_region(profile, region, err);
    if (status != TSM_OK)
        tsm_error_wrap(err, "%s", profile->path);
    return status;
}
