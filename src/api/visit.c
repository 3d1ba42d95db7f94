/* visit.c: spreads a request's files over threads, and adds each to the answer in its turn, on the calling thread. */
#include "api/subject.h"

#include "analyze/roster.h"
#include "api/copies.h"
#include "api/ledger.h"
#include "base/pipeline.h"
#include "regions/profile.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct {
    tsm_workbench bench;
    tsm_subject subject;
    size_t file;
    tsm_status status;
    tsm_error error;
} slot;

typedef struct {
    tsm_request *request;
    const tsm_visitor *visitor;
    tsm_shared_zero zero;
    slot *slots;
    size_t slot_count, threads_a_file;
    pthread_t caller;
    atomic_bool stopping;
    tsm_roster roster;
    tsm_ledger ledger;
    tsm_copy_finder copies;
    const char *profile_path; /* The first that was met. */
    size_t visited, passed_over, left_out;
} walk;

/* The caller's callback runs only on the caller's thread, but its answer stops every file. */
static bool relay_progress(void *context, const char *path, uint64_t done, uint64_t total)
{
    walk *w = context;
    const tsm_options *options = &w->request->options;
    if (options->on_progress && pthread_equal(pthread_self(), w->caller) &&
        !options->on_progress(options->context, path, done, total))
        w->stopping = true;
    return !w->stopping;
}

static bool assign_file(void *context, size_t at, uint64_t file)
{
    walk *w = context;
    w->slots[at].file = (size_t)file;
    return file < w->request->files.files.count;
}

static tsm_status read_subject(const walk *w, slot *s)
{
    if (w->visitor->read)
        TSM_TRY(w->visitor->read(w->visitor->context, &s->subject, &s->error));
    return tsm_source_check(&s->subject.source, &s->error);
}

static void prepare_file(void *context, size_t at, uint64_t file)
{
    walk *w = context;
    slot *s = &w->slots[at];
    s->bench.options.threads = w->threads_a_file;
    s->status = tsm_subject_open(&s->subject, w->request, (size_t)file, w->visitor, &w->zero, &s->bench, &s->error);
    if (s->status == TSM_OK && w->visitor->state_size > 0 && !s->subject.summary)
        s->status = read_subject(w, s);
}

static void release_slot(const walk *w, slot *s)
{
    if (s->subject.state && w->visitor->release)
        w->visitor->release(s->subject.state);
    tsm_subject_close(&s->subject);
}

static bool is_output(const tsm_request *request, const tsm_source *source)
{
    return request->options.output && source->input && tsm_input_is_file(source->input, request->options.output);
}

/* A folder's other files are counted. One bad trace among several is named, and is an error under --strict. */
static tsm_status forgive(walk *w, bool passes_over, tsm_status status, const tsm_error *err)
{
    if (passes_over) {
        w->passed_over++;
        return TSM_OK;
    }
    if (!w->request->several || w->request->options.strict || status == TSM_USAGE || status == TSM_NO_MEMORY ||
        status == TSM_STOPPED)
        return status;
    tsm_warn(&w->request->options, "%s; the file is left out", err->message);
    w->left_out++;
    return TSM_OK;
}

static tsm_status keep_subject(walk *w, slot *s, tsm_error *err)
{
    const tsm_trace *trace = s->subject.source.trace;
    if (w->visitor->summaries != TSM_REFUSES_SUMMARIES)
        TSM_TRY(tsm_ledger_enter(&w->ledger, &s->subject, w->visitor->summaries == TSM_COPIES_SUMMARIES,
                                 &w->request->options, err));
    TSM_TRY(w->visitor->keep(w->visitor->context, &s->subject, err));
    TSM_TRY(tsm_source_check(&s->subject.source, err));
    TSM_TRY(tsm_criteria_check(&s->bench.criteria, err));
    s->subject.source.options = &w->request->options;
    tsm_source_warn(&s->subject.source);
    w->visited++;
    if (w->request->files.files.items[s->file].from_folder && !s->subject.digest &&
        !tsm_copies_note(&w->copies, &s->subject.source))
        return tsm_fail_memory(err);
    return tsm_roster_add(&w->roster, trace->rank, trace->world_size) ? TSM_OK : tsm_fail_memory(err);
}

/* A pipe cannot be opened again, so the request keeps the input for a question that can describe it. */
static void note_profile(walk *w, slot *s)
{
    tsm_request *request = w->request;
    tsm_source *source = &s->subject.source;
    if (w->profile_path || source->reader || !source->input ||
        tsm_sniff_profile(tsm_input_head(source->input)) == TSM_NOT_A_PROFILE)
        return;
    w->profile_path = request->files.files.items[s->file].path;
    if (!request->several) {
        request->profile_path = w->profile_path;
        request->profile_input = source->input;
        source->input = NULL;
    }
}

static void release_turn(const walk *w, slot *s)
{
    if (w->visitor->state_size == 0 && w->visitor->release)
        w->visitor->release(w->visitor->context);
    release_slot(w, s);
}

/* A record that cannot be opened ends the question, since the records before it are already in the answer. */
static tsm_status visit_record(walk *w, slot *s, tsm_subject *file, tsm_error *err)
{
    TSM_TRY(tsm_subject_open_record(&s->subject, file, w->visitor, &s->bench, err));
    tsm_status status = read_subject(w, s);
    if (status == TSM_OK)
        return keep_subject(w, s, err);
    *err = s->error;
    return forgive(w, false, status, err);
}

/* Each record takes the slot in turn, as the trace that it stands for would. */
static tsm_status visit_summary(walk *w, slot *s, tsm_error *err)
{
    tsm_subject file = s->subject;
    uint64_t count = tsm_summary_record_count(file.summary);
    w->request->several |= count > 1;
    tsm_status status = TSM_OK;
    for (uint64_t i = 0; status == TSM_OK && i < count; i++) {
        status = visit_record(w, s, &file, err);
        release_turn(w, s);
    }
    s->subject = file;
    return status;
}

static tsm_status finish_file(walk *w, slot *s, tsm_error *err)
{
    const tsm_source *source = &s->subject.source;
    bool from_folder = w->request->files.files.items[s->file].from_folder;
    s->bench.options.threads = w->request->options.threads;
    if (s->status == TSM_OK && w->visitor->state_size == 0 && !s->subject.summary)
        s->status = read_subject(w, s);
    /* An empty file with a trace's name is a rank that died, not some other file. */
    from_folder &= !(source->input && tsm_input_head(source->input).size == 0 &&
                     tsm_has_trace_suffix(w->request->files.files.items[s->file].path));
    bool foreign = s->status == TSM_UNSUPPORTED && (!source->reader || source->reader->guesses) &&
                   !tsm_source_is_summary(source, w->visitor);
    tsm_status status = s->status;
    if (status != TSM_OK)
        *err = s->error;
    if (!(foreign && from_folder) && is_output(w->request, source) && (!foreign || w->request->several))
        status = tsm_fail(err, TSM_IO, "%s: it is one of the traces, so it will not be overwritten",
                          w->request->options.output);
    else if (s->subject.summary)
        status = visit_summary(w, s, err);
    else
        status = status == TSM_OK ? keep_subject(w, s, err) : forgive(w, foreign && from_folder, status, err);
    note_profile(w, s);
    release_turn(w, s);
    return status;
}

static tsm_status warn_of_ranks(walk *w, tsm_error *err)
{
    tsm_buf text = {0};
    for (int missing = 0; missing < 2 && w->request->several && !w->visitor->ignores_ranks; missing++, text.size = 0) {
        (missing ? tsm_roster_describe_missing : tsm_roster_describe_repeats)(&w->roster, &text);
        if (text.size > 0 && !text.failed)
            tsm_warn(&w->request->options, "%s", tsm_buf_text(&text));
    }
    bool failed = text.failed;
    tsm_buf_free(&text);
    return failed ? tsm_fail_memory(err) : TSM_OK;
}

static tsm_status conclude(walk *w, tsm_error *err)
{
    const tsm_request *request = w->request;
    size_t others = w->passed_over + request->files.passed_over;
    if (w->visited == 0 && w->profile_path && request->paths.count == 1) {
        w->request->profile_path = w->profile_path;
        return tsm_fail(err, TSM_NOT_APPLICABLE,
                        "%s: the folder holds a basic-block profile and no trace; see 'tracesum regions --help'",
                        request->paths.items[0]);
    }
    if (w->visited == 0 && w->left_out > 0)
        return tsm_request_blame(request, tsm_fail(err, TSM_NOT_APPLICABLE, "every file was left out"), err);
    if (w->visited == 0)
        return tsm_fail(err, TSM_NOT_APPLICABLE, "%s: the folder holds no trace that tracesum reads",
                        request->paths.items[0]);
    if (others > 0)
        tsm_warn(&request->options, "%zu %s passed over", others,
                 others == 1 ? "file that is not a trace was" : "files that are not traces were");
    if (request->files.repeated > 0)
        tsm_warn(&request->options, "each file is read once, so %zu repeated %s passed over", request->files.repeated,
                 request->files.repeated == 1 ? "name was" : "names were");
    tsm_ledger_conclude(&w->ledger, &request->options);
    tsm_copies_warn(&w->copies, &request->options);
    return warn_of_ranks(w, err);
}

/* A slip in the last name is told before the first file is read, and before any of its rows are given. */
static tsm_status check_names(const tsm_file_list *list, tsm_error *err)
{
    for (size_t file = 0; file < list->files.count && list->files.count > 1; file++) {
        const tsm_listed_file *listed = &list->files.items[file];
        if (!listed->from_folder && strcmp(listed->path, "-") != 0 && access(listed->path, F_OK) != 0)
            return tsm_fail_errno(err, errno, "%s", listed->path);
    }
    return TSM_OK;
}

/* Two slots a thread let the others go on while the caller is busy reading a file of its own. */
static tsm_status make_slots(walk *w, size_t files_at_once, tsm_error *err)
{
    if (!(w->slots = calloc(2 * files_at_once, sizeof *w->slots)))
        return tsm_fail_memory(err);
    while (w->slot_count < 2 * files_at_once) {
        tsm_workbench *bench = &w->slots[w->slot_count++].bench;
        bench->options = w->request->options;
        bench->options.on_warning = NULL;
        bench->options.on_progress = relay_progress;
        bench->options.context = w;
        TSM_TRY(tsm_criteria_parse(&bench->options, &bench->criteria, err));
    }
    return TSM_OK;
}

static tsm_status visit_files(walk *w, tsm_error *err)
{
    size_t threads = tsm_thread_count(&w->request->options),
           at_once = TSM_MAX(TSM_MIN(threads, w->request->files.files.count), 1);
    w->threads_a_file = (threads + at_once - 1) / at_once;
    TSM_TRY(make_slots(w, at_once, err));
    tsm_pipeline_plan plan = {
        w, assign_file, prepare_file, w->slot_count, .threads = (unsigned)at_once, .chunks_are_long = true};
    tsm_pipeline *pipeline;
    TSM_TRY(tsm_pipeline_start(&plan, &pipeline, err));
    tsm_status status = TSM_OK;
    for (size_t at; status == TSM_OK && tsm_pipeline_next(pipeline, &at);)
        status = finish_file(w, &w->slots[at], err);
    w->stopping = true;
    tsm_pipeline_stop(pipeline);
    return status;
}

tsm_status tsm_request_visit(tsm_request *request, const tsm_visitor *visitor, tsm_error *err)
{
    walk w = {.request = request, .visitor = visitor, .caller = pthread_self()};
    tsm_status status;
    if ((visitor->writes_trace || (status = tsm_request_spare_traces(request, err)) == TSM_OK) &&
        (status = check_names(&request->files, err)) == TSM_OK &&
        (status = tsm_shared_zero_find(&w.zero, request, visitor, err)) == TSM_OK &&
        (status = visit_files(&w, err)) == TSM_OK)
        status = conclude(&w, err);
    for (size_t at = 0; at < w.slot_count; at++) {
        release_slot(&w, &w.slots[at]);
        tsm_criteria_free(&w.slots[at].bench.criteria);
    }
    free(w.slots);
    tsm_shared_zero_free(&w.zero);
    tsm_vec_free(&w.roster.ranks);
    tsm_ledger_free(&w.ledger);
    tsm_copies_free(&w.copies);
    return status;
}
