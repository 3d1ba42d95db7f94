/* reading.c: takes a pass through a profile, and works out each region's instructions. */
#include "regions/reading.h"

#include "api/source.h"

static const tsm_problem_type unmapped_block = {TSM_REPAIRED, "block is not in the block map, and so has no name",
                                                "blocks are not in the block map, and so have no names"};
static const tsm_problem_type wrong_sum = {
    TSM_REPAIRED, "region's blocks do not add up to its length, so the table may be another build's",
    "regions' blocks do not add up to their lengths, so the table may be another build's"};

static const struct {
    tsm_line_parser *parse;
    tsm_region_reader *read;
} formats[] = {
    [TSM_DENSE_PROFILE] = {tsm_parse_dense_line, tsm_read_dense_region},
    [TSM_SPARSE_PROFILE] = {tsm_parse_sparse_line, tsm_read_sparse_region},
    [TSM_SIMPOINT_PROFILE] = {tsm_parse_simpoint_line, tsm_read_simpoint_region},
};

static bool report_progress(const tsm_profile *profile)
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
        if (r->place.new_chunk && !report_progress(profile))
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
    TSM_TRY(tsm_line_stream_open(r->input, parse, tsm_thread_count(r->options), &r->lines, err));
    return tsm_profile_advance(profile, err);
}

tsm_status tsm_profile_meet_block(tsm_profile *profile, uint64_t id, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    if (r->passes > 0)
        return tsm_fail_line(err, TSM_CORRUPT, r->place.number, "the file changed while it was read");
    /* A map that was only found beside the vectors adds names, and is no reason to fail. */
    if (profile->blocks.source == TSM_NUGGET_TABLE || r->options->blocks)
        return tsm_fail_line(err, TSM_CORRUPT, r->place.number, "block %" PRIu64 " is not in the table %s", id,
                             profile->table_path);
    if (profile->table_path)
        tsm_problems_count(&r->problems, &unmapped_block, 1, TSM_AT_LINE(r->place.number));
    return tsm_blocks_add(&profile->blocks, (tsm_block){.id = id}) &&
                   tsm_vec_extend(&r->use_of, profile->blocks.list.count)
               ? TSM_OK
               : tsm_fail_memory(err);
}

/* A thread can leave a stamp without a count when it races with the end of a region. */
static void drop_idle_uses(tsm_profile_reader *r)
{
    size_t kept = 0;
    while (kept < r->uses.count && r->uses.items[kept].executions > 0)
        kept++;
    for (size_t i = kept; i < r->uses.count; i++) {
        if (r->uses.items[i].executions > 0)
            r->uses.items[kept++] = r->uses.items[i];
    }
    r->uses.count = kept;
}

/* For ten weeks of 2024, Nugget's runtime for one thread stored executions times size. */
static bool holds_weighted_counts(const tsm_profile *profile)
{
    const tsm_profile_reader *r = profile->reader;
    tsm_u128 sum = 0;
    for (size_t i = 0; i < r->uses.count; i++)
        sum += r->uses.items[i].executions;
    if (sum != r->region.length)
        return false;
    bool differs = false;
    for (const tsm_block_use *use = r->uses.items; use < r->uses.items + r->uses.count; use++) {
        uint64_t size = profile->blocks.list.items[use->block].size;
        if (use->executions % size != 0)
            return false;
        differs |= size > 1;
    }
    return differs;
}

/* Anything past INT64_MAX stands for too much. */
static tsm_u128 weigh_by_table(tsm_profile *profile)
{
    tsm_profile_reader *r = profile->reader;
    bool weighted = r->threads_listed == 1 && r->uses.count > 0 && holds_weighted_counts(profile);
    profile->weighted |= weighted;
    tsm_u128 sum = 0;
    for (size_t i = 0; i < r->uses.count && sum <= INT64_MAX; i++) {
        tsm_block_use *use = &r->uses.items[i];
        uint64_t size = profile->blocks.list.items[use->block].size;
        if (weighted)
            use->executions /= size;
        use->instructions = use->executions * size;
        sum += (tsm_u128)use->executions * size;
    }
    /* One thread's sum is exact. Several race at the ends of regions, but never by half of one. */
    uint64_t slack = r->threads_listed > 1 ? TSM_MAX(r->region.length, r->previous_length) / 2 : 0;
    if (sum + slack < r->region.length || sum > (tsm_u128)r->region.length + slack)
        tsm_problems_count(&r->problems, &wrong_sum, 1, TSM_AT_LINE(r->region_line));
    return sum;
}

static tsm_u128 take_as_instructions(tsm_profile_reader *r)
{
    tsm_u128 sum = 0;
    for (size_t i = 0; i < r->uses.count; i++) {
        tsm_block_use *use = &r->uses.items[i];
        sum += use->instructions = use->executions;
        use->executions = 0;
    }
    r->region.length = (uint64_t)sum;
    return sum;
}

static tsm_status finish_region(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    drop_idle_uses(r);
    tsm_u128 sum = profile->format == TSM_SIMPOINT_PROFILE ? take_as_instructions(r)
                   : profile->table_path                   ? weigh_by_table(profile)
                                                           : 0;
    if (sum > INT64_MAX || r->region.start + r->region.length > INT64_MAX)
        return tsm_fail_line(err, TSM_LIMIT, r->region_line, "the instructions pass 2^63");
    r->region.instructions = (uint64_t)sum;
    r->region.uses = r->uses.items;
    r->region.use_count = r->uses.count;
    r->anything_ran |= r->uses.count > 0;
    if (r->passes == 0) {
        profile->region_count = r->region.number + 1;
        profile->length = r->region.start + r->region.length;
        profile->threads = TSM_MAX(profile->threads, r->threads_listed);
    }
    return TSM_OK;
}

static tsm_status give_warnings(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    if (profile->weighted)
        tsm_problems_say(&r->problems, TSM_REPAIRED,
                         "its counts are executions times block size, as one Nugget runtime of 2024 wrote them; they "
                         "were divided by size");
    tsm_status status = r->problems.failed ? tsm_fail_memory(err) : TSM_OK;
    for (size_t i = 0; i < r->problems.list.count && status == TSM_OK; i++) {
        tsm_buf text = {0};
        tsm_problem_describe(&r->problems.list.items[i], &text);
        if (r->options->strict && r->problems.list.items[i].severity == TSM_LOST)
            status = tsm_fail(err, TSM_CORRUPT, "%s; --strict makes that an error", tsm_buf_text(&text));
        else
            tsm_warn(r->options, "%s: %s", profile->path, tsm_buf_text(&text));
        tsm_buf_free(&text);
    }
    return status;
}

static tsm_status end_pass(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    if (r->passes++ > 0)
        return TSM_OK;
    if (r->anything_ran)
        return give_warnings(profile, err);
    return tsm_fail_line(err, TSM_NOT_APPLICABLE, r->place.number, "the profile ends with no regions%s",
                         profile->region_count > 0                 ? " in which anything ran"
                         : profile->format == TSM_SIMPOINT_PROFILE ? "; the thread ran for less than one interval"
                                                                   : "");
}

static tsm_status begin_pass(tsm_profile *profile, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    if (!tsm_vec_extend(&r->use_of, profile->blocks.list.count))
        return tsm_fail_memory(err);
    if (profile->format == TSM_SPARSE_PROFILE && r->passes == 0)
        TSM_TRY(tsm_read_sparse_lengths(profile, err));
    r->in_pass = true;
    r->region = (tsm_region){0};
    r->previous_length = 0;
    return tsm_profile_begin_lines(profile, formats[profile->format].parse, err);
}

static tsm_status read_region(tsm_profile *profile, const tsm_region **region, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    if (r->in_pass) {
        r->previous_length = r->region.length;
        r->region = (tsm_region){.number = r->region.number + 1, .start = r->region.start + r->region.length};
    } else {
        TSM_TRY(begin_pass(profile, err));
    }
    r->region_line = r->place.number;
    r->threads_listed = 0;
    r->uses.count = 0;
    bool found;
    TSM_TRY(formats[profile->format].read(profile, &found, err));
    if (r->passes > 0 && found != (r->region.number < profile->region_count))
        return tsm_fail_line(err, TSM_CORRUPT, r->place.number, "the file changed while it was read");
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

tsm_status tsm_profile_rewind(tsm_profile *profile, tsm_error *err)
{
    if (profile->reader->passes == 0)
        return tsm_fail(err, TSM_USAGE, "%s: the first pass is not finished", profile->path);
    profile->reader->in_pass = false;
    return TSM_OK;
}
