#include <tracesum/tracesum.h>

#include "api/regions.h"
#include "base/number.h"
#include "base/suggest.h"
#include "regions/marker_files.h"
#include "regions/marker_rows.h"

#include <inttypes.h>

typedef struct {
    tsm_marker_plan plan;
    tsm_map chosen;
    tsm_profile profile;
    tsm_marker_list list, shown; /* Of every region, and of the chosen ones if there is a selection. */
} marker_question;

static tsm_status parse_whole(const char *option, const char *text, int least, uint64_t *value, tsm_error *err)
{
    int64_t number;
    if (!tsm_parse_int(tsm_str_of(text), &number) || number < least)
        return tsm_fail(err, TSM_USAGE, "%s takes a whole number of %d or more, not '%s'", option, least, text);
    *value = (uint64_t)number;
    return TSM_OK;
}

/* Without its sign, "0.05" could be a percentage or a fraction. */
static tsm_status parse_window(const char *text, uint64_t *window, tsm_error *err)
{
    tsm_str whole = tsm_str_of(text);
    int64_t billionths;
    if (!tsm_str_ends(whole, "%") || !tsm_parse_scaled((tsm_str){text, whole.size - 1}, 7, &billionths) ||
        billionths < 0 || billionths > TSM_WHOLE_WINDOW)
        return tsm_fail(err, TSM_USAGE, "--window takes a share from 0%% to 100%%, such as 5%%, not '%s'", text);
    *window = (uint64_t)billionths;
    return TSM_OK;
}

static tsm_status parse_plan(const tsm_options *options, tsm_marker_plan *plan, tsm_error *err)
{
    static const char *const rules[] = {"exact", "script", "nugget"};
    size_t rule = TSM_RULE_EXACT;
    if (options->rule)
        TSM_TRY(tsm_choose("rule", tsm_str_of(options->rule), rules, TSM_COUNT(rules), &rule, err));
    bool nugget = rule == TSM_RULE_NUGGET;
    *plan = (tsm_marker_plan){(tsm_marker_rule)rule, .warmup = 1};
    if (nugget != (options->length != NULL))
        return tsm_fail(err, TSM_USAGE, "%s",
                        nugget ? "--rule nugget needs --length N, the region length that the profile was made with"
                               : "--length is for --rule nugget; the other rules use each region's own length");
    if (options->length)
        TSM_TRY(parse_whole("--length", options->length, 1, &plan->length, err));
    if (options->warmup)
        TSM_TRY(parse_whole("--warmup", options->warmup, 0, &plan->warmup, err));
    if (rule == TSM_RULE_SCRIPT && plan->warmup != 1)
        return tsm_fail(err, TSM_USAGE, "--rule script always warms up for one region; drop --warmup");
    return parse_window(options->window ? options->window : nugget ? "2%" : "5%", &plan->window, err);
}

static tsm_status check_file_options(const tsm_options *options, tsm_error *err)
{
    enum { LONGEST_NAME = 200 };
    if (options->out_dir && !*options->out_dir)
        return tsm_fail(err, TSM_USAGE, "--out-dir needs the name of a folder");
    if (options->name && !options->out_dir)
        return tsm_fail(err, TSM_USAGE, "--name names a file in --out-dir, so give that too");
    if (options->name && (!*options->name || strpbrk(options->name, "/\n") || strlen(options->name) > LONGEST_NAME))
        return tsm_fail(err, TSM_USAGE, "--name takes the start of a file's name, such as bt_0");
    return TSM_OK;
}

static int by_region(const void *region, const void *row)
{
    return TSM_COMPARE(*(const uint64_t *)region, ((const tsm_marker_row *)row)->region);
}

static tsm_status check_chosen(const marker_question *q, const char *path, tsm_error *err)
{
    const tsm_map_entry *missing = NULL;
    for (size_t i = 0; i < q->chosen.capacity; i++) {
        const tsm_map_entry *entry = &q->chosen.entries[i];
        if (entry->value < (missing ? missing->value : TSM_ABSENT) &&
            !bsearch(&entry->a, q->list.items, q->list.count, sizeof *q->list.items, by_region))
            missing = entry;
    }
    if (!missing)
        return TSM_OK;
    return tsm_fail(err, TSM_NOT_APPLICABLE, "%s: line %" PRIu64 ": region %" PRIu64 " is %s in %s", path,
                    missing->value, missing->a, missing->a < q->profile.region_count ? "empty" : "not",
                    q->profile.path);
}

static bool list_chosen(marker_question *q)
{
    for (size_t i = 0; q->chosen.count > 0 && i < q->list.count; i++) {
        if (tsm_region_is_chosen(&q->chosen, q->list.items[i].region) && !tsm_vec_push(&q->shown, q->list.items[i]))
            return false;
    }
    return true;
}

static const tsm_marker_list *rows_of(const marker_question *q)
{
    return q->chosen.count > 0 ? &q->shown : &q->list;
}

static tsm_status warn(const marker_question *q, const tsm_options *options, tsm_error *err)
{
    const tsm_profile *profile = &q->profile;
    tsm_buf misfires = {0};
    tsm_describe_misfires(rows_of(q), &misfires);
    const char *text = tsm_buf_text(&misfires);
    tsm_status status = misfires.failed ? tsm_fail_memory(err) : TSM_OK;
    if (*text)
        tsm_warn(options, "%s: %s; --rule exact avoids that", profile->path, text);
    tsm_buf_free(&misfires);
    if (profile->threads > 1)
        tsm_warn(options, "%s: its %u threads interleave differently in each run, so no rule is exact", profile->path,
                 profile->threads);
    /* Else every marker falls back on the last block, or every block is a candidate, without a word. */
    uint64_t mean = profile->length / profile->region_count, nominal = q->plan.length;
    if (nominal > 0 && profile->region_count > 1 && (nominal / 2 > mean || nominal < mean - mean / 10))
        tsm_warn(options, "%s: --length is %" PRIu64 ", but its regions average %" PRIu64 " instructions",
                 profile->path, nominal, mean);
    return status;
}

static tsm_status find_markers(tsm_request *request, marker_question *q, tsm_error *err)
{
    const tsm_options *options = &request->options;
    TSM_TRY(tsm_profile_open(&q->profile, request->paths, options, 0, err));
    if (q->profile.format == TSM_SIMPOINT_PROFILE)
        return tsm_fail(err, TSM_NOT_APPLICABLE,
                        "%s: SimPoint vectors do not say when a block ran, so they give no markers; "
                        "'tracesum regions select' reads them",
                        q->profile.path);
    if (options->only)
        TSM_TRY(tsm_read_chosen_regions(options->only, &q->chosen, err));
    TSM_TRY(tsm_choose_markers(&q->profile, &q->plan, &q->list, err));
    TSM_TRY(check_chosen(q, options->only, err));
    return list_chosen(q) ? TSM_OK : tsm_fail_memory(err);
}

static tsm_status write_files(const marker_question *q, const tsm_options *options, tsm_error *err)
{
    size_t stale;
    TSM_TRY(tsm_write_marker_files(&q->profile, &q->list, &q->chosen, options, &stale, err));
    if (stale > 0)
        tsm_warn(options, "%s: %zu %s not chosen now and still %s an earlier run's markers, which differ",
                 options->out_dir, stale, stale == 1 ? "region is" : "regions are", stale == 1 ? "has" : "have");
    return TSM_OK;
}

static tsm_status fill_table(tsm_request *request, marker_question *q, tsm_error *err)
{
    const tsm_options *options = &request->options;
    TSM_TRY(parse_plan(options, &q->plan, err));
    TSM_TRY(check_file_options(options, err));
    tsm_marker_add_columns(request->table, &q->plan);
    TSM_TRY(tsm_request_choose_order(request, "region", err));
    request->order.descending &= options->sort != NULL;
    TSM_TRY(find_markers(request, q, err));
    TSM_TRY(tsm_rename_functions(request, &q->profile.blocks, err));
    tsm_marker_add_rows(request->table, &q->profile.blocks, rows_of(q));
    TSM_TRY(options->sort || options->top ? tsm_order_apply(&request->order, request->table, err)
                                          : tsm_table_check(request->table, err));
    TSM_TRY(warn(q, options, err));
    return options->out_dir ? write_files(q, options, err) : TSM_OK;
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    marker_question q = {0};
    tsm_status status = fill_table(request, &q, err);
    tsm_vec_free(&q.list);
    tsm_vec_free(&q.shown);
    tsm_profile_close(&q.profile);
    tsm_map_free(&q.chosen);
    return status;
}

tsm_status tsm_regions_markers(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
