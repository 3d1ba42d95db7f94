/* visit.c: takes a request's files in turn: opens each, finds its window, asks the question, gives its warnings. */
#include "api/request.h"

#include "analyze/window.h"

#include <sys/stat.h>

typedef struct {
    tsm_request *request;
    const tsm_visitor *visitor;
    bool has_shared_zero;
    tsm_i128 shared_zero; /* On the clock that the files share. */
    tsm_source *held;     /* By file, when a zero is shared: pipes stay open, since they cannot be opened twice. */
    size_t visited, passed_over, left_out;
} walk;

static tsm_status open_source(tsm_request *request, const char *path, tsm_source *source, tsm_error *err)
{
    TSM_TRY(tsm_source_open(source, path, &request->options, err));
    if (tsm_criteria_change_names(&request->criteria)) {
        source->trace->rename = tsm_criteria_rename;
        source->trace->rename_context = &request->criteria;
    }
    return TSM_OK;
}

static bool is_pipe(const tsm_source *source, const char *path)
{
    return strcmp(path, "-") == 0 || !tsm_input_is_file(source->input, path);
}

/* A file that fails here fails again when its turn comes, and is dealt with then. A pipe has no second turn. */
static tsm_status see_zero_of(walk *w, size_t file, tsm_error *err)
{
    const tsm_listed_file *listed = &w->request->files.files.items[file];
    tsm_source *source = &w->held[file];
    tsm_status status = open_source(w->request, listed->path, source, err);
    if (status == TSM_OK)
        status = tsm_source_scan(source, NULL, false, err);
    if (status == TSM_OK && (source->trace->has_origin || source->trace->first <= source->trace->last)) {
        tsm_i128 zero = (tsm_i128)source->trace->base_time + tsm_trace_zero(source->trace);
        w->shared_zero = w->has_shared_zero ? TSM_MIN(w->shared_zero, zero) : zero;
        w->has_shared_zero = true;
    }
    if (status != TSM_OK || !is_pipe(source, listed->path))
        tsm_source_close(source);
    return listed->from_folder && status != TSM_STOPPED ? TSM_OK : status;
}

static tsm_status find_shared_zero(walk *w, tsm_error *err)
{
    w->held = calloc(w->request->files.files.count, sizeof *w->held);
    if (!w->held)
        return tsm_fail_memory(err);
    for (size_t file = 0; file < w->request->files.files.count; file++)
        TSM_TRY(see_zero_of(w, file, err));
    return TSM_OK;
}

static tsm_status set_zero(const walk *w, tsm_selection *selection, tsm_error *err)
{
    const tsm_trace *trace = selection->trace;
    tsm_i128 zero = w->has_shared_zero ? w->shared_zero - trace->base_time : tsm_trace_zero(trace);
    if (zero <= -TSM_TIME_LIMIT || zero >= TSM_TIME_LIMIT)
        return tsm_fail(err, TSM_LIMIT, "its clock is too far from the other files' for --align clock");
    selection->zero = (int64_t)zero;
    return TSM_OK;
}

static tsm_status apply_findings(const walk *w, tsm_subject *subject, tsm_window_finder *finder, tsm_error *err)
{
    TSM_TRY(set_zero(w, &subject->selection, err));
    TSM_TRY(tsm_window_apply(finder, err));
    TSM_TRY(tsm_device_work_join(&subject->work, err));
    return w->request->criteria.within ? tsm_device_work_narrow(&subject->work, &subject->selection, err) : TSM_OK;
}

static tsm_status settle(const walk *w, tsm_subject *subject, tsm_error *err)
{
    tsm_window_finder finder = {.selection = &subject->selection};
    subject->work = (tsm_device_work){.trace = subject->source.trace, .range_kinds = w->visitor->range_kinds};
    tsm_sink_pair pair = {tsm_window_sink(&finder), tsm_device_work_sink(&subject->work)};
    tsm_sink sink = w->visitor->needs_device_work || w->request->criteria.within ? tsm_sink_both(&pair) : pair.first;
    tsm_status status = tsm_source_scan(&subject->source, &sink, w->visitor->reads_no_more, err);
    if (status == TSM_OK)
        status = tsm_subject_blame(subject, apply_findings(w, subject, &finder, err), err);
    tsm_window_finder_free(&finder);
    return status;
}

static bool must_settle(const walk *w)
{
    return w->visitor->settle_first || w->visitor->needs_device_work || tsm_criteria_limit_time(&w->request->criteria);
}

static tsm_status read_subject(walk *w, size_t file, tsm_subject *subject, tsm_error *err)
{
    if (w->held && w->held[file].input) {
        subject->source = w->held[file];
        w->held[file] = (tsm_source){0};
    } else {
        TSM_TRY(open_source(w->request, w->request->files.files.items[file].path, &subject->source, err));
    }
    subject->selection = tsm_selection_of(subject->source.trace, &w->request->criteria);
    if (must_settle(w))
        TSM_TRY(settle(w, subject, err));
    if (w->visitor->read)
        TSM_TRY(w->visitor->read(w->visitor->context, subject, err));
    return tsm_source_check(&subject->source, err);
}

static bool is_output(const tsm_request *request, const tsm_source *source)
{
    return request->options.output && source->input && tsm_input_is_file(source->input, request->options.output);
}

/* A folder's other files are counted. A trace in it that cannot be read is named, and is an error under --strict. */
static tsm_status forgive(walk *w, bool foreign, tsm_status status, const tsm_error *err)
{
    if (foreign) {
        w->passed_over++;
        return TSM_OK;
    }
    if (w->request->options.strict || status == TSM_USAGE || status == TSM_NO_MEMORY || status == TSM_STOPPED)
        return status;
    tsm_warn(&w->request->options, "%s; the file is left out", err->message);
    w->left_out++;
    return TSM_OK;
}

static tsm_status keep_subject(walk *w, tsm_subject *subject, tsm_error *err)
{
    TSM_TRY(w->visitor->keep(w->visitor->context, subject, err));
    TSM_TRY(tsm_source_check(&subject->source, err));
    TSM_TRY(tsm_criteria_check(&w->request->criteria, err));
    tsm_source_warn(&subject->source);
    w->visited++;
    return TSM_OK;
}

static tsm_status visit_file(walk *w, size_t file, tsm_error *err)
{
    tsm_subject subject = {0};
    tsm_status status = read_subject(w, file, &subject, err);
    bool foreign = status == TSM_UNSUPPORTED && (!subject.source.reader || subject.source.reader->guesses);
    if (!foreign && is_output(w->request, &subject.source))
        status = tsm_fail(err, TSM_IO, "%s: it is one of the traces, so it will not be overwritten",
                          w->request->options.output);
    else if (status == TSM_OK)
        status = keep_subject(w, &subject, err);
    else if (w->request->files.files.items[file].from_folder)
        status = forgive(w, foreign, status, err);
    if (w->visitor->release)
        w->visitor->release(w->visitor->context);
    tsm_device_work_free(&subject.work);
    tsm_selection_free(&subject.selection);
    tsm_source_close(&subject.source);
    return status;
}

static tsm_status conclude(const walk *w, tsm_error *err)
{
    size_t others = w->passed_over + w->request->files.passed_over;
    if (w->visited == 0)
        return tsm_fail(err, TSM_NOT_APPLICABLE, "%s: the folder holds no trace that %s", w->request->paths.items[0],
                        w->left_out > 0 ? "could answer" : "tracesum reads");
    if (others > 0)
        tsm_warn(&w->request->options, "%zu %s passed over", others,
                 others == 1 ? "file that is not a trace was" : "files that are not traces were");
    if (w->request->files.repeated > 0)
        tsm_warn(&w->request->options, "each file is read once, so %zu repeated %s passed over",
                 w->request->files.repeated, w->request->files.repeated == 1 ? "name was" : "names were");
    return TSM_OK;
}

/* A slip in the last name is told before the first file is read, and before any of its rows are given. */
static tsm_status check_named_files(tsm_request *request, tsm_error *err)
{
    for (size_t file = 1; file < request->files.files.count; file++) {
        const tsm_listed_file *listed = &request->files.files.items[file];
        struct stat about;
        if (listed->from_folder || strcmp(listed->path, "-") == 0 ||
            (stat(listed->path, &about) == 0 && !S_ISREG(about.st_mode)))
            continue;
        tsm_source source;
        tsm_status status = open_source(request, listed->path, &source, err);
        tsm_source_close(&source);
        TSM_TRY(status);
    }
    return TSM_OK;
}

tsm_status tsm_request_visit(tsm_request *request, const tsm_visitor *visitor, tsm_error *err)
{
    walk w = {.request = request, .visitor = visitor};
    size_t count = request->files.files.count;
    tsm_status status = check_named_files(request, err);
    if (status == TSM_OK && request->criteria.shared_clock && count > 1 && must_settle(&w))
        status = find_shared_zero(&w, err);
    for (size_t file = 0; status == TSM_OK && file < count; file++)
        status = visit_file(&w, file, err);
    for (size_t file = 0; w.held && file < count; file++)
        tsm_source_close(&w.held[file]);
    free(w.held);
    return status == TSM_OK ? conclude(&w, err) : status;
}
