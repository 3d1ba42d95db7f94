#include "api/subject.h"

#include "analyze/window.h"
#include "api/figures.h"

static void apply_renames(tsm_criteria *criteria, tsm_trace *trace)
{
    if (tsm_criteria_change_names(criteria)) {
        trace->rename = tsm_criteria_rename;
        trace->rename_context = criteria;
    }
}

/* Folders hold notes and logs too, and one that quotes a trace is no run. */
static bool is_doubtful(const tsm_listed_file *file, const tsm_source *source)
{
    return file->from_folder && !tsm_is_named_as_trace(file->path) && source->reader->follows_text &&
           source->reader->follows_text(tsm_input_head(source->input));
}

static tsm_status open_source(const tsm_options *options, tsm_criteria *criteria, const tsm_listed_file *file,
                              tsm_source *source, tsm_error *err)
{
    TSM_TRY(tsm_source_open(source, file->path, options, err));
    if (is_doubtful(file, source)) {
        source->reader = NULL;
        return tsm_fail(err, TSM_UNSUPPORTED, "%s: it does not begin as a trace", file->path);
    }
    apply_renames(criteria, source->trace);
    return TSM_OK;
}

bool tsm_source_is_summary(const tsm_source *source, const tsm_visitor *visitor)
{
    return visitor->summaries != TSM_REFUSES_SUMMARIES && source->reader && source->reader->sniff == tsm_summary_sniff;
}

static bool must_settle(const tsm_visitor *visitor, const tsm_criteria *criteria)
{
    return visitor->settle_first || visitor->needs_device_work || tsm_criteria_limit_time(criteria);
}

static bool is_pipe(const tsm_source *source, const char *path)
{
    return strcmp(path, "-") == 0 || !tsm_input_is_file(source->input, path);
}

/* A file that fails here fails again when its turn comes, and is dealt with then. A pipe has no second turn. */
static tsm_status see_zero_of(tsm_shared_zero *zero, tsm_request *request, const tsm_visitor *visitor, size_t file,
                              tsm_error *err)
{
    const char *path = request->files.files.items[file].path;
    tsm_source *source = &zero->held[file];
    tsm_status status =
        open_source(&request->options, &request->criteria, &request->files.files.items[file], source, err);
    if (status == TSM_OK && !tsm_source_is_summary(source, visitor))
        status = tsm_source_scan(source, NULL, false, err);
    if (status == TSM_OK && (source->trace->has_origin || source->trace->first <= source->trace->last)) {
        tsm_i128 time = (tsm_i128)source->trace->base_time + tsm_trace_zero(source->trace);
        zero->time = zero->known ? TSM_MIN(zero->time, time) : time;
        zero->known = true;
    }
    bool piped = source->input && is_pipe(source, path);
    if (status != TSM_OK || !piped)
        tsm_source_close(source);
    return piped || status == TSM_STOPPED ? status : TSM_OK;
}

tsm_status tsm_shared_zero_find(tsm_shared_zero *zero, tsm_request *request, const tsm_visitor *visitor, tsm_error *err)
{
    size_t count = request->files.files.count;
    if (!request->criteria.shared_clock || count < 2 || !must_settle(visitor, &request->criteria))
        return TSM_OK;
    if (!(zero->held = calloc(count, sizeof *zero->held)))
        return tsm_fail_memory(err);
    zero->held_count = count;
    for (size_t file = 0; file < count; file++)
        TSM_TRY(see_zero_of(zero, request, visitor, file, err));
    return TSM_OK;
}

void tsm_shared_zero_free(tsm_shared_zero *zero)
{
    for (size_t file = 0; file < zero->held_count; file++)
        tsm_source_close(&zero->held[file]);
    free(zero->held);
}

static tsm_status set_zero(const tsm_shared_zero *shared, tsm_selection *selection, tsm_error *err)
{
    const tsm_trace *trace = selection->trace;
    tsm_i128 zero = shared->known ? shared->time - trace->base_time : tsm_trace_zero(trace);
    if (zero <= -TSM_TIME_LIMIT || zero >= TSM_TIME_LIMIT)
        return tsm_fail(err, TSM_LIMIT, "its clock is too far from the other files' for --align clock");
    selection->zero = (int64_t)zero;
    return TSM_OK;
}

static tsm_status apply_findings(const tsm_shared_zero *zero, tsm_subject *subject, tsm_window_finder *finder,
                                 tsm_error *err)
{
    TSM_TRY(set_zero(zero, &subject->selection, err));
    TSM_TRY(tsm_window_apply(finder, err));
    TSM_TRY(tsm_device_work_join(&subject->work, err));
    return subject->selection.criteria->within ? tsm_device_work_narrow(&subject->work, &subject->selection, err)
                                               : TSM_OK;
}

static tsm_status settle(const tsm_visitor *visitor, const tsm_shared_zero *zero, tsm_subject *subject, tsm_error *err)
{
    tsm_window_finder finder = {.selection = &subject->selection};
    subject->work = (tsm_device_work){.trace = subject->source.trace, .range_kinds = visitor->range_kinds};
    tsm_sink_pair pair = {tsm_window_sink(&finder), tsm_device_work_sink(&subject->work)};
    tsm_sink sink =
        visitor->needs_device_work || subject->selection.criteria->within ? tsm_sink_both(&pair) : pair.first;
    tsm_sink_pair with_visitor = {.first = sink};
    if (visitor->settling_sink) {
        with_visitor.second = visitor->settling_sink(visitor->context, subject);
        sink = tsm_sink_both(&with_visitor);
    }
    tsm_status status = tsm_source_scan(&subject->source, &sink, visitor->reads_no_more, err);
    if (status == TSM_OK)
        status = tsm_subject_blame(subject, apply_findings(zero, subject, &finder, err), err);
    tsm_window_finder_free(&finder);
    return status;
}

static tsm_status equip(tsm_subject *subject, const tsm_visitor *visitor, tsm_workbench *bench, tsm_error *err)
{
    subject->selection = tsm_selection_of(subject->source.trace, &bench->criteria);
    return visitor->state_size > 0 && !(subject->state = calloc(1, visitor->state_size)) ? tsm_fail_memory(err)
                                                                                         : TSM_OK;
}

tsm_status tsm_subject_open(tsm_subject *subject, const tsm_request *request, size_t file, const tsm_visitor *visitor,
                            const tsm_shared_zero *zero, tsm_workbench *bench, tsm_error *err)
{
    if (zero->held && zero->held[file].input) {
        subject->source = zero->held[file];
        zero->held[file] = (tsm_source){0};
        subject->source.options = &bench->options;
        subject->source.trace->rename_context = &bench->criteria;
    } else {
        TSM_TRY(
            open_source(&bench->options, &bench->criteria, &request->files.files.items[file], &subject->source, err));
    }
    if (tsm_source_is_summary(&subject->source, visitor))
        return tsm_subject_blame(subject, tsm_summary_load(subject->source.input, &subject->summary, err), err);
    TSM_TRY(equip(subject, visitor, bench, err));
    return must_settle(visitor, &bench->criteria) ? settle(visitor, zero, subject, err) : TSM_OK;
}

static tsm_status decode_record(tsm_subject *subject, tsm_summary *summary, tsm_criteria *criteria, tsm_error *err)
{
    tsm_str record;
    TSM_TRY(tsm_summary_next(summary, &record, err));
    TSM_TRY(tsm_trace_new("", &subject->source.trace, err));
    if (!(subject->digest = calloc(1, sizeof *subject->digest)))
        return tsm_fail_memory(err);
    apply_renames(criteria, subject->source.trace);
    return tsm_digest_decode(record, subject->digest, subject->source.trace, err);
}

tsm_status tsm_subject_open_record(tsm_subject *subject, tsm_subject *file, const tsm_visitor *visitor,
                                   tsm_workbench *bench, tsm_error *err)
{
    *subject = (tsm_subject){.source.options = &bench->options, .summary_path = file->source.trace->path};
    if (!tsm_source_report_progress(&file->source))
        return tsm_fail(err, TSM_STOPPED, "stopped");
    TSM_TRY(tsm_subject_blame(file, decode_record(subject, file->summary, &bench->criteria, err), err));
    subject->work = (tsm_device_work){.trace = subject->source.trace,
                                      .unfinished = subject->digest->unfinished_ops,
                                      .unlinked = subject->digest->unlinked_ops,
                                      .before_launch = subject->digest->ops_before_launch,
                                      .fruitless_launches = subject->digest->fruitless_launches};
    TSM_TRY(equip(subject, visitor, bench, err));
    return visitor->summaries == TSM_COPIES_SUMMARIES ? TSM_OK : tsm_subject_check_recall(subject, err);
}

void tsm_subject_close(tsm_subject *subject)
{
    if (subject->digest)
        tsm_digest_free(subject->digest);
    free(subject->digest);
    tsm_summary_free(subject->summary);
    tsm_device_work_free(&subject->work);
    tsm_selection_free(&subject->selection);
    tsm_source_close(&subject->source);
    free(subject->state);
    *subject = (tsm_subject){0};
}
