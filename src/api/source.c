#include "api/source.h"

#include "base/pipeline.h"
#include "base/suggest.h"
#include "model/store.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_THREADS = 64, WARNING_ROOM = 4096 };

/* Stands between the reader and the caller's sink, to report progress and to store what must be sorted first. */
typedef struct {
    const tsm_source *source;
    const tsm_sink *sink;
    tsm_store *store;
    bool sink_failed;
} relay;

void tsm_warn(const tsm_options *options, const char *format, ...)
{
    if (!options->on_warning)
        return;
    char message[WARNING_ROOM];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    options->on_warning(options->context, message);
}

tsm_status tsm_time_scale(const tsm_options *options, int *scale, tsm_error *err)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    if (options->time_unit)
        TSM_TRY(tsm_choose("time unit", tsm_str_of(options->time_unit), units, TSM_COUNT(units), &unit, err));
    *scale = options->time_unit ? 3 * (int)unit : -1;
    return TSM_OK;
}

unsigned tsm_thread_count(const tsm_options *options)
{
    size_t wanted = options->threads ? options->threads : tsm_available_cpus();
    return (unsigned)TSM_MIN(wanted, MOST_THREADS);
}

/* Damaged compression explains whatever the reader made of the bytes that came out. */
static tsm_status blame(const tsm_source *source, const char *path, tsm_status status, tsm_error *err)
{
    const char *damage = source->input ? tsm_input_damage(source->input) : NULL;
    if (damage && (status == TSM_UNSUPPORTED || status == TSM_TRUNCATED || status == TSM_CORRUPT))
        status = tsm_fail(err, TSM_CORRUPT, "%s", damage);
    else if (source->input && tsm_input_is_utf16(source->input) &&
             (status == TSM_UNSUPPORTED || status == TSM_CORRUPT || status == TSM_TRUNCATED))
        tsm_error_wrap(err, "it is text in UTF-16 (PowerShell's > makes that even of a binary trace, which ruins it)");
    tsm_error_wrap(err, "%s", path);
    return status;
}

tsm_status tsm_source_open(tsm_source *source, const char *path, const tsm_options *options, tsm_error *err)
{
    const char *shown = strcmp(path, "-") == 0 ? "standard input" : path;
    *source = (tsm_source){.options = options};
    tsm_status status;
    if ((status = tsm_input_open(path, &source->input, err)) != TSM_OK ||
        (status = tsm_pick_reader(tsm_input_head(source->input), &source->reader, err)) != TSM_OK ||
        (status = tsm_trace_new(shown, &source->trace, err)) != TSM_OK)
        return blame(source, shown, status, err);
    return TSM_OK;
}

bool tsm_source_report_progress(const tsm_source *source)
{
    const tsm_options *options = source->options;
    uint64_t done, total;
    tsm_input_progress(source->input, &done, &total);
    return !options->on_progress || options->on_progress(options->context, source->trace->path, done, total);
}

static tsm_status relay_batch(void *context, const tsm_batch *batch, tsm_error *err)
{
    relay *r = context;
    if (!tsm_source_report_progress(r->source))
        return tsm_fail(err, TSM_STOPPED, "stopped");
    tsm_batch passed_on = *batch;
    if (r->store) {
        TSM_TRY(tsm_store_add(r->store, batch->spans, batch->span_count, err));
        passed_on.span_count = 0;
    }
    tsm_status status = r->sink ? r->sink->take(r->sink->context, &passed_on, err) : TSM_OK;
    r->sink_failed = status == TSM_IO || status == TSM_STOPPED;
    return status;
}

static void relay_restart(void *context)
{
    relay *r = context;
    if (r->store)
        tsm_store_free(r->store);
    if (r->sink && r->sink->restart)
        r->sink->restart(r->sink->context);
}

static tsm_status run_reader(tsm_source *source, relay *r, bool last, tsm_error *err)
{
    tsm_sink sink = {.take = relay_batch, .context = r};
    if (r->sink) {
        sink.needs = r->sink->needs & (r->store ? TSM_NEED_LINKS | TSM_NEED_SAMPLES : ~0u);
        sink.kinds = r->sink->kinds | (r->store ? TSM_STACK_KINDS : 0);
    }
    if (r->store || !r->sink || r->sink->restart)
        sink.restart = relay_restart;
    tsm_pass pass = {.input = source->input,
                     .trace = source->trace,
                     .threads = tsm_thread_count(source->options),
                     .last_pass = last};
    TSM_TRY(tsm_time_scale(source->options, &pass.time_scale, err));
    if (source->passes > 0)
        TSM_TRY(tsm_input_rewind(source->input, err));
    TSM_TRY(tsm_emitter_new(source->trace, &sink, &pass.emitter, err));
    tsm_problems_begin_pass(&source->trace->problems);
    tsm_status status = source->reader->read(&pass, err);
    if (status == TSM_OK || pass.emitter->status != TSM_OK)
        status = tsm_emitter_flush(pass.emitter, err);
    tsm_emitter_free(pass.emitter);
    if (status == TSM_NO_MEMORY && source->trace->excess) /* A reader cannot tell a limit from that. */
        status = tsm_trace_check(source->trace, err);
    /* A change explains whatever the reader made of the bytes. */
    if (status == TSM_OK || status == TSM_TRUNCATED || status == TSM_CORRUPT)
        TSM_TRY(tsm_input_check_unchanged(source->input, err));
    return status;
}

static tsm_status replay_nested(tsm_trace *trace, tsm_store *store, const tsm_sink *sink, tsm_error *err)
{
    tsm_emitter *emitter;
    TSM_TRY(tsm_store_sort(store, trace, err));
    TSM_TRY(tsm_emitter_new(trace, sink, &emitter, err));
    tsm_status status = tsm_store_emit_nested(store, emitter, err);
    tsm_emitter_free(emitter);
    return status;
}

tsm_status tsm_source_scan(tsm_source *source, const tsm_sink *sink, bool last, tsm_error *err)
{
    tsm_store store = {0};
    bool must_sort = sink && (sink->needs & TSM_NEED_NESTING) && !source->reader->nests;
    relay r = {.source = source, .sink = sink, .store = must_sort ? &store : NULL};
    tsm_status status = run_reader(source, &r, last, err);
    if (status == TSM_OK && must_sort)
        status = replay_nested(source->trace, &store, sink, err);
    tsm_store_free(&store);
    if (status != TSM_OK) /* A sink that cannot write has named its own file. */
        return r.sink_failed ? status : blame(source, source->trace->path, status, err);
    source->passes++;
    if (tsm_input_damage(source->input))
        tsm_problems_say(&source->trace->problems, TSM_LOST, "%s", tsm_input_damage(source->input));
    return tsm_source_check(source, err);
}

static const char *describe(const tsm_problem *problem, tsm_buf room)
{
    if (!problem->type)
        return problem->text;
    tsm_problem_describe(problem, &room);
    return tsm_buf_text(&room);
}

tsm_status tsm_source_check(const tsm_source *source, tsm_error *err)
{
    TSM_TRY(tsm_trace_check(source->trace, err));
    const tsm_problems *problems = &source->trace->problems;
    char room[WARNING_ROOM];
    for (size_t i = 0; source->options->strict && i < problems->list.count; i++) {
        if (problems->list.items[i].severity == TSM_LOST)
            return tsm_fail(err, TSM_CORRUPT, "%s: %s; --strict makes that an error", source->trace->path,
                            describe(&problems->list.items[i], TSM_FIXED_BUF(room)));
    }
    return TSM_OK;
}

void tsm_source_warn(const tsm_source *source)
{
    const tsm_problems *problems = &source->trace->problems;
    char room[WARNING_ROOM];
    for (size_t i = 0; i < problems->list.count; i++) {
        if (problems->list.items[i].severity != TSM_REMARK)
            tsm_warn(source->options, "%s: %s", source->trace->path,
                     describe(&problems->list.items[i], TSM_FIXED_BUF(room)));
    }
}

void tsm_source_close(tsm_source *source)
{
    tsm_trace_free(source->trace);
    tsm_input_close(source->input);
    *source = (tsm_source){0};
}
