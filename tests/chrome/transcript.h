/* transcript.h: runs the Chrome reader on a file and writes down everything that it gives, one thing a line. */
#ifndef TSM_TESTS_CHROME_TRANSCRIPT_H
#define TSM_TESTS_CHROME_TRANSCRIPT_H

#include "support/support.h"

#include "base/number.h"
#include "read/chrome/chrome.h"

#include <inttypes.h>

typedef struct {
    unsigned needs, threads;
    size_t chunk_size;
    unsigned passes;                                                             /* Only the last is written down. */
    tsm_status (*read)(const tsm_pass *pass, size_t chunk_size, tsm_error *err); /* If not Chrome's. */
    bool tracks; /* Whether to show each span's track. */
} reading_plan;

typedef struct {
    tsm_status status;
    const char *spans, *others, *problems; /* `others` are links and samples; `problems` is the error, if any. */
    const char *facts;                     /* The description, the rank, the base time and the range of times. */
    unsigned restarts;
} transcript;

typedef struct {
    tsm_trace *trace;
    const reading_plan *plan;
    TSM_VEC(tsm_span) spans;
    tsm_buf details; /* One for each span, each ended by `END_OF_DETAIL`. */
    tsm_buf links, samples;
    unsigned restarts;
} scribe;

enum { END_OF_DETAIL = 0x1E };

static inline void write_arg(tsm_buf *out, const tsm_arg *arg)
{
    static const char *const types[] = {"text", "int", "real", "bool", "json"};
    tsm_buf_printf(out, " %.*s=%s:", TSM_STR_ARG(arg->key), types[arg->type]);
    char digits[TSM_NUMBER_ROOM];
    if (arg->type == TSM_ARG_REAL)
        tsm_buf_add(out, (tsm_str){digits, (size_t)(tsm_print_real(digits, arg->real) - digits)});
    else if (arg->type == TSM_ARG_INT || arg->type == TSM_ARG_BOOL)
        tsm_buf_add_int(out, arg->integer);
    else
        tsm_buf_add(out, arg->text);
}

static inline const char *site_name(const tsm_trace *trace, uint32_t site)
{
    return tsm_trace_text(trace, trace->sites.items[site].name).data;
}

static inline const char *track_id(const tsm_trace *trace, uint32_t track)
{
    return tsm_trace_text(trace, trace->tracks.items[track].id).data;
}

static inline tsm_status take_down(void *context, const tsm_batch *batch, tsm_error *err __attribute__((unused)))
{
    scribe *s = context;
    for (size_t i = 0; i < batch->span_count; i++) {
        assert_true(tsm_vec_push(&s->spans, batch->spans[i]));
        if (batch->details && batch->details[i].text.size > 0)
            tsm_buf_printf(&s->details, " <%.*s>", TSM_STR_ARG(batch->details[i].text));
        for (size_t arg = 0; batch->details && arg < batch->details[i].arg_count; arg++)
            write_arg(&s->details, &batch->details[i].args[arg]);
        tsm_buf_add_char(&s->details, END_OF_DETAIL);
    }
    for (const tsm_link *link = batch->links; link < batch->links + batch->link_count; link++)
        tsm_buf_printf(&s->links, "%s %.*s: %s@%" PRId64 " -> %s@%" PRId64 "\n", site_name(s->trace, link->site),
                       TSM_STR_ARG(link->key), track_id(s->trace, link->from_track), link->from_time,
                       track_id(s->trace, link->to_track), link->to_time);
    for (const tsm_sample *sample = batch->samples; sample < batch->samples + batch->sample_count; sample++)
        tsm_buf_printf(&s->samples, "%s: %s@%" PRId64 " = %g\n", site_name(s->trace, sample->site),
                       track_id(s->trace, sample->track), sample->time, sample->value);
    return TSM_OK;
}

static inline void start_again(void *context)
{
    scribe *s = context;
    s->spans.count = s->details.size = s->links.size = s->samples.size = 0;
    s->restarts++;
}

static inline void write_span(const scribe *s, const tsm_span *span, tsm_buf *out)
{
    static const char *const classes[TSM_CLASS_COUNT] = {"", "/comm", "/memory", "/idle", "/fetch", "/overhead"};
    const tsm_site *site = &s->trace->sites.items[span->site];
    tsm_buf_printf(out, "%s%s%s", tsm_kind_names[site->kind], classes[site->work],
                   site->role == TSM_ROLE_SUMMARY ? "/summary" : "");
    if (site->role == TSM_ROLE_STEP)
        tsm_buf_printf(out, "/step%" PRIu32, site->step);
    tsm_buf_printf(out, " %s %" PRId64 "+", site_name(s->trace, span->site), span->start);
    if (tsm_span_is_finished(span))
        tsm_buf_add_int(out, span->end - span->start);
    if (s->plan->tracks) {
        static const char *const types[] = {" root", " process ", " thread ", " device ", " queue "};
        tsm_track_type type = s->trace->tracks.items[span->track].type;
        tsm_buf_add_text(out, type == TSM_TRACK_OTHER && span->track != 0 ? " on " : types[type]);
        tsm_trace_label_track(s->trace, span->track, out);
    }
}

static inline void write_up(scribe *s, transcript *result)
{
    const tsm_trace *trace = s->trace;
    tsm_buf out = {0};
    tsm_str details = tsm_buf_str(&s->details), detail;
    for (size_t i = 0; i < s->spans.count && tsm_str_split(&details, END_OF_DETAIL, &detail); i++) {
        write_span(s, &s->spans.items[i], &out);
        tsm_buf_printf(&out, "%.*s\n", TSM_STR_ARG(detail));
    }
    result->spans = tsm_test_keep(&out).data;
    result->others = tsm_test_printf("%s%s", tsm_buf_text(&s->links), tsm_buf_text(&s->samples));
    for (size_t i = 0; i < trace->problems.list.count; i++) {
        static const char *const severities[] = {"lost: ", "repaired: ", "remark: "};
        tsm_buf_add_text(&out, severities[trace->problems.list.items[i].severity]);
        tsm_problem_describe(&trace->problems.list.items[i], &out);
        tsm_buf_add_char(&out, '\n');
    }
    result->problems = tsm_test_keep(&out).data;
    result->facts = tsm_test_printf("%s, rank %" PRId64 ", base %" PRId64 ", %" PRId64 " to %" PRId64,
                                    trace->description, trace->rank, trace->base_time, trace->first, trace->last);
}

static inline transcript transcribe(const char *path, reading_plan plan)
{
    tsm_error err = {0};
    scribe s = {.plan = &plan};
    tsm_sink sink = {plan.needs, TSM_ALL_KINDS, take_down, start_again, &s};
    tsm_pass pass = {.threads = TSM_MAX(plan.threads, 1)};
    tsm_assert_ok(tsm_input_open(path, &pass.input, &err), &err);
    tsm_assert_ok(tsm_trace_new(path, &pass.trace, &err), &err);
    tsm_assert_ok(tsm_emitter_new(pass.trace, &sink, &pass.emitter, &err), &err);
    s.trace = pass.trace;
    transcript result = {0};
    for (unsigned i = 0; i < TSM_MAX(plan.passes, 1) && result.status == TSM_OK; i++) {
        tsm_emitter_restart(pass.emitter);
        s.restarts = 0;
        tsm_assert_ok(tsm_input_rewind(pass.input, &err), &err);
        result.status = plan.chunk_size
                            ? (plan.read ? plan.read : tsm_chrome_read_in_chunks)(&pass, plan.chunk_size, &err)
                            : tsm_chrome_read(&pass, &err);
        if (result.status == TSM_OK)
            result.status = tsm_emitter_flush(pass.emitter, &err);
    }
    write_up(&s, &result);
    result.restarts = s.restarts;
    if (result.status != TSM_OK)
        result.problems = tsm_test_printf("%s", err.message);
    tsm_vec_free(&s.spans);
    tsm_buf_free(&s.details);
    tsm_buf_free(&s.links);
    tsm_buf_free(&s.samples);
    tsm_emitter_free(pass.emitter);
    tsm_trace_free(pass.trace);
    tsm_input_close(pass.input);
    return result;
}

/* Reads JSON that is written with ' for ". */
#define read_json(text, ...) transcribe(tsm_test_json("trace.json", text), (reading_plan){__VA_ARGS__})

#endif
