#include "api/regions.h"

#include "analyze/overview.h"
#include "base/number.h"

#include <inttypes.h>

typedef struct {
    uint32_t name;
    uint64_t instructions;
} function_total;

typedef TSM_VEC(function_total) function_totals; /* By name, until they are sorted. */

tsm_status tsm_rename_functions(tsm_request *request, tsm_blocks *blocks, tsm_error *err)
{
    if (!tsm_criteria_change_names(&request->criteria))
        return TSM_OK;
    uint32_t before = 0, after = 0; /* A function's blocks are listed together. */
    for (size_t i = 0; i < blocks->list.count; i++) {
        tsm_block *block = &blocks->list.items[i];
        if (block->function != before) {
            before = block->function;
            tsm_str name = tsm_criteria_rename(&request->criteria, tsm_string_pool_get(&blocks->names, before));
            if (!name.data)
                return tsm_fail_memory(err);
            after = tsm_string_pool_intern(&blocks->names, name);
        }
        block->function = after;
    }
    return blocks->names.failed ? tsm_fail_memory(err) : tsm_criteria_check(&request->criteria, err);
}

static tsm_status sum_by_function(tsm_profile *profile, function_totals *totals, tsm_error *err)
{
    size_t names = tsm_string_pool_count(&profile->blocks.names);
    if (!tsm_vec_extend(totals, names) || !totals->items)
        return tsm_fail_memory(err);
    for (size_t name = 0; name < names; name++)
        totals->items[name].name = (uint32_t)name;
    for (;;) {
        const tsm_region *region;
        TSM_TRY(tsm_profile_next(profile, &region, err));
        if (!region)
            return TSM_OK;
        for (const tsm_block_use *use = region->uses; use < region->uses + region->use_count; use++)
            totals->items[profile->blocks.list.items[use->block].function].instructions += use->instructions;
    }
}

static void describe(const tsm_profile *profile, tsm_table *table)
{
    tsm_overview_say(table, "Profile", "file", "%s", profile->path);
    tsm_overview_say(table, "Profile", "format", "%s: instructions by basic block, not time",
                     tsm_describe_profile_format(profile->format));
    tsm_overview_say(table, "Profile", "regions", "%" PRIu64, profile->region_count);
    tsm_overview_say(table, "Profile", "instructions", "%" PRIu64 ", or %" PRIu64 " a region", profile->length,
                     profile->length / profile->region_count);
    tsm_overview_say(table, "Profile", "threads", "%u", profile->threads);
    if (profile->table_path)
        tsm_overview_say(table, "Profile", "blocks", "%zu, listed in %s", profile->blocks.list.count,
                         profile->table_path);
    else
        tsm_overview_say(table, "Profile", "blocks", "%zu that ran, with no table", profile->blocks.list.count);
}

static int by_instructions(const void *left, const void *right)
{
    const function_total *a = left, *b = right;
    return a->instructions != b->instructions ? TSM_COMPARE(b->instructions, a->instructions)
                                              : TSM_COMPARE(a->name, b->name);
}

static void add_functions(const tsm_profile *profile, function_totals *totals, size_t top, tsm_table *table)
{
    qsort(totals->items, totals->count, sizeof *totals->items, by_instructions);
    for (size_t i = 0; i < TSM_MIN(totals->count, top ? top : 8) && totals->items[i].instructions > 0; i++) {
        const function_total *function = &totals->items[i];
        char share[TSM_NUMBER_ROOM];
        *tsm_print_fixed(share, 100.0 * (double)function->instructions / (double)profile->instructions, 1) = '\0';
        tsm_overview_say(table, "Functions",
                         function->name ? tsm_string_pool_get(&profile->blocks.names, function->name).data
                                        : "(unnamed)",
                         "%s%% of the instructions", share);
    }
}

static void suggest(const tsm_profile *profile, const char *path, tsm_table *table)
{
    tsm_buf words = {0};
    tsm_add_shell_word(&words, path);
    if (!profile->table_path && profile->format != TSM_SIMPOINT_PROFILE)
        tsm_buf_add_text(&words, " --blocks TABLE");
    tsm_overview_say(table, "Next", "a few typical regions", "tracesum regions select%s", tsm_buf_text(&words));
    if (profile->format != TSM_SIMPOINT_PROFILE)
        tsm_overview_say(table, "Next", "their markers", "tracesum regions markers%s", tsm_buf_text(&words));
    table->failed |= words.failed;
    tsm_buf_free(&words);
}

static tsm_status open_met_profile(tsm_request *request, tsm_profile *profile, tsm_error *err)
{
    tsm_input *input = request->profile_input;
    request->profile_input = NULL;
    if (!input)
        return tsm_profile_open(profile, request->paths, &request->options, TSM_PROFILE_TABLE_OPTIONAL, err);
    return tsm_profile_adopt(profile, request->profile_path, input, &request->options, TSM_PROFILE_TABLE_OPTIONAL, err);
}

tsm_status tsm_overview_of_profile(tsm_request *request, tsm_error *err)
{
    tsm_profile profile;
    function_totals totals = {0};
    tsm_status status;
    if ((status = open_met_profile(request, &profile, err)) == TSM_OK &&
        (status = tsm_rename_functions(request, &profile.blocks, err)) == TSM_OK &&
        (status = sum_by_function(&profile, &totals, err)) == TSM_OK) {
        tsm_overview_add_columns(request->table);
        describe(&profile, request->table);
        if (profile.table_path)
            add_functions(&profile, &totals, request->options.top, request->table);
        suggest(&profile, request->paths.items[0], request->table);
        status = tsm_table_check(request->table, err);
    }
    tsm_vec_free(&totals);
    tsm_profile_close(&profile);
    return status;
}
