#include "api/figures.h"

#include "api/job.h"
#include "api/workers.h"

tsm_status tsm_subject_refuse(const tsm_subject *subject, const char *what, tsm_error *err)
{
    return tsm_fail(err, TSM_USAGE, "%s: a summary does not hold what %s needs; ask the traces", subject->summary_path,
                    what);
}

tsm_status tsm_subject_check_recall(const tsm_subject *subject, tsm_error *err)
{
    const tsm_criteria *c = subject->selection.criteria;
    if (c->within || c->track)
        return tsm_subject_refuse(subject, c->within ? "--within" : "--track", err);
    if (tsm_criteria_limit_time(c))
        return tsm_subject_refuse(subject, "a window", err);
    int time_scale;
    TSM_TRY(tsm_time_scale(subject->source.options, &time_scale, err));
    if (time_scale >= 0 && time_scale != subject->digest->time_scale)
        return tsm_subject_refuse(subject, "another --time-unit", err);
    return TSM_OK;
}

static tsm_status check_plan(const tsm_subject *subject, const tsm_stats_plan *plan, tsm_error *err)
{
    if (plan->exact)
        return tsm_subject_refuse(subject, plan->truncated_mean ? "--truncated-mean" : "--exact", err);
    if (plan->has_budget || tsm_stats_groups_by(plan, TSM_BY_TRACK))
        return tsm_subject_refuse(subject, plan->has_budget ? "--budget" : "--by track", err);
    if (plan->self && !subject->digest->has_self)
        return tsm_fail(err, TSM_USAGE, "%s: it holds no self time for %s; make it with summarize --self",
                        subject->summary_path, subject->source.trace->path);
    return TSM_OK;
}

/* True if the key is new or already has this value. */
static bool pairs_with(tsm_map *map, uint64_t side, uint64_t key, uint64_t value, tsm_trace *trace)
{
    uint64_t known = tsm_map_get(map, side, key);
    trace->failed |= !tsm_map_put(map, side, key, value);
    return known == TSM_ABSENT || known == value;
}

/* Outer time leaves out the spans inside others of their row, so it holds only for the rows it was measured for. */
static bool rows_are_as_stored(tsm_subject *subject, tsm_stats_fold *fold)
{
    tsm_trace *trace = subject->source.trace;
    tsm_map partners = {0};
    bool same = true;
    for (size_t i = 0; same && i < subject->digest->sites.count; i++) {
        const tsm_digest_site *kept = &subject->digest->sites.items[i];
        if (!tsm_selection_has_site(fold->selection, kept->site))
            continue;
        uint64_t stored = (uint64_t)kept->stored_name * TSM_KIND_COUNT + trace->sites.items[kept->site].kind;
        uint64_t asked = tsm_stats_row_of(&fold->own_rows, fold->plan, fold->selection, kept->site, 0);
        same = pairs_with(&partners, 0, stored, asked, trace) && pairs_with(&partners, 1, asked, stored, trace);
    }
    tsm_map_free(&partners);
    return same;
}

static tsm_status recall_fold(tsm_subject *subject, tsm_stats_fold *fold, tsm_error *err)
{
    TSM_TRY(check_plan(subject, fold->plan, err));
    bool outer_holds = !fold->plan->self || fold->plan->without_outer || rows_are_as_stored(subject, fold);
    TSM_TRY(tsm_trace_check(subject->source.trace, err));
    if (!outer_holds)
        return tsm_subject_refuse(subject, "--self with rows joined or split by --by or by changed names", err);
    if (fold->plan->self)
        tsm_problems_copy(&subject->source.trace->problems, &subject->digest->nesting_problems, 0);
    for (size_t i = 0; i < subject->digest->sites.count; i++) {
        tsm_digest_site *kept = &subject->digest->sites.items[i];
        if (!tsm_vec_push(&fold->cells, (tsm_stats_cell){.tally = kept->tally, .site = kept->site}))
            return tsm_fail_memory(err);
        kept->tally = (tsm_tally){0};
    }
    return TSM_OK;
}

tsm_status tsm_subject_fold(tsm_subject *subject, tsm_stats_fold *fold, tsm_error *err)
{
    tsm_sink sink = tsm_stats_sink(fold);
    TSM_TRY(subject->digest ? recall_fold(subject, fold, err) : tsm_source_scan(&subject->source, &sink, true, err));
    tsm_stats_fold_count_unfinished(fold);
    return TSM_OK;
}

tsm_status tsm_subject_usage(tsm_subject *subject, unsigned by, tsm_usage_list *out, tsm_error *err)
{
    /* A digest comes with no work and no steps, so measuring fails just as it did for a trace without steps. */
    if (!subject->digest || ((by & TSM_USAGE_BY_STEP) && !subject->digest->has_steps))
        return tsm_subject_blame(subject, tsm_measure_usage(&subject->work, &subject->selection, by, out, err), err);
    const tsm_criteria *criteria = subject->selection.criteria;
    const tsm_usage_list *kept = &subject->digest->usage[tsm_usage_grouping(by)];
    if (kept->count == 0 || !(criteria->kinds & TSM_DEVICE_WORK_KINDS))
        return TSM_OK;
    if (tsm_criteria_pick_work(criteria))
        return tsm_subject_refuse(subject, "the busy time of only some names or kinds", err);
    if (!tsm_vec_extend(out, kept->count))
        return tsm_fail_memory(err);
    memcpy(out->items, kept->items, kept->count * sizeof *kept->items);
    return TSM_OK;
}

/* Every figure of a row is a sum over its ranges, so renames join rows exactly. */
static tsm_status recall_markers(tsm_subject *subject, bool by_process, tsm_range_rows *rows, tsm_error *err)
{
    const tsm_range_rows *kept = &subject->digest->markers[by_process];
    for (size_t i = 0; i < kept->count; i++) {
        const tsm_range_row *row = &kept->items[i];
        uint32_t site = tsm_trace_site(subject->source.trace, (tsm_site){.name = row->name, .kind = TSM_KIND_MARKER});
        if (!tsm_selection_has_site(&subject->selection, site))
            continue;
        if (!tsm_vec_extend(rows, (size_t)row->name + 1))
            return tsm_fail_memory(err);
        tsm_range_row_add(&rows->items[row->name], row);
    }
    return TSM_OK;
}

tsm_status tsm_subject_add_markers(tsm_subject *subject, unsigned kinds, bool by_process, bool with_file,
                                   tsm_table *table, tsm_error *err)
{
    if (subject->digest && kinds != TSM_KINDS(TSM_KIND_MARKER))
        return tsm_subject_refuse(subject, "the device time of any --kind but marker", err);
    subject->work.range_kinds = kinds;
    tsm_range_rows rows = {0};
    tsm_status status = subject->digest
                            ? recall_markers(subject, by_process, &rows, err)
                            : tsm_markers_tally(&subject->work, &subject->selection, by_process, &rows, err);
    if (status == TSM_OK)
        status = tsm_markers_put_rows(&subject->work, &rows, with_file, table, err);
    tsm_vec_free(&rows);
    return tsm_subject_blame(subject, status, err);
}

tsm_status tsm_subject_worker_time(tsm_subject *subject, uint64_t *workers, tsm_i128 time[TSM_WORKER_CLASSES],
                                   tsm_error *err)
{
    const tsm_digest *digest = subject->digest;
    if (digest && digest->workers > 0 && !(subject->selection.criteria->kinds & TSM_KINDS(TSM_KIND_STATE)))
        return tsm_subject_refuse(subject, "the workers' time with this --kind", err);
    tsm_breakdown breakdown = {0};
    tsm_status status = digest ? TSM_OK : tsm_read_workers(subject, &breakdown, err);
    *workers = digest ? digest->workers : breakdown.groups.count;
    memcpy(time, digest ? digest->worker_time : breakdown.all.by_class, sizeof breakdown.all.by_class);
    tsm_vec_free(&breakdown.groups);
    return status;
}

tsm_status tsm_subject_arrivals(tsm_subject *subject, bool last, tsm_arrivals *out, tsm_error *err)
{
    if (!subject->digest)
        return tsm_read_arrivals(subject, last, out, err);
    if (tsm_criteria_pick_work(subject->selection.criteria))
        return tsm_subject_refuse(subject, "--by collective of only some names or kinds", err);
    *out = (tsm_arrivals){.work = &subject->work, .list = subject->digest->arrivals};
    subject->digest->arrivals = (tsm_arrival_list){0};
    return TSM_OK;
}

uint64_t tsm_subject_periods(tsm_subject *subject)
{
    uint64_t periods = subject->digest ? subject->digest->periods : 0;
    for (size_t i = 0; i < subject->work.ranges.count; i++) {
        const tsm_span *span = &subject->work.ranges.items[i];
        tsm_role role = subject->source.trace->sites.items[span->site].role;
        periods +=
            (role == TSM_ROLE_FRAME || role == TSM_ROLE_STEP) && tsm_selection_clip(&subject->selection, span) > 0;
    }
    return periods;
}
