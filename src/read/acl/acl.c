#include "read/acl/acl.h"

#include "base/map.h"
#include "base/sort.h"
#include "read/acl/line.h"
#include "read/classify.h"

#include <stdio.h>

enum { WINDOW_SIZE = 64 * 1024 };

static const tsm_problem_type no_run = {TSM_LOST, "kernel has no usable start and end, and was left out",
                                        "kernels have no usable start and end, and were left out"};
static const tsm_problem_type no_wait = {TSM_LOST, "wait has a missing or contradictory stamp, and was left out",
                                         "waits have a missing or contradictory stamp, and were left out"};
static const tsm_problem_type unreadable = {TSM_LOST,
                                            "line of times is cut short, wrapped or too long, and was left out",
                                            "lines of times are cut short, wrapped or too long, and were left out"};
static const tsm_problem_type other_form = {
    TSM_LOST, "kernel is printed only in another form than the rest, and was left out",
    "kernels are printed only in another form than the rest, and were left out"};
static const tsm_problem_type only_mean = {TSM_REPAIRED,
                                           "kernel has only its mean over several iterations, and counts once",
                                           "kernels have only their means over several iterations, and count once"};
static const tsm_problem_type no_stamps = {
    TSM_REPAIRED, "kernel has a duration but no stamps, so it is placed at zero",
    "kernels have durations but no stamps, so they are laid end to end and idle time is unknown"};

typedef struct {
    int64_t stamps[TSM_ACL_STAGE_COUNT]; /* -1 where unusable. */
    int64_t number;
    uint64_t line, batch;
    uint32_t label, iteration;
    unsigned stages_seen;
    bool is_mean;
} kernel;

/* A kernel's stamps lie far apart, and which form to use is known only at the end, so all are kept. */
typedef struct {
    tsm_trace *trace;
    tsm_emitter *emitter;
    TSM_VEC(kernel) kernels[TSM_ACL_FORM_COUNT];
    tsm_map in_batch; /* By label, and iteration and form: an index. */
    tsm_string_pool labels;
    uint64_t line, batch;
    int64_t wall_clock, device_clock;
    bool ends_in_line;
    uint32_t queue;
} reading;

/* A carriage return ends a line too, or a progress bar would make one long line of all that it drew. */
static tsm_str first_line(tsm_str text)
{
    size_t size = 0;
    while (size < text.size && text.data[size] != '\n' && text.data[size] != '\r')
        size++;
    return (tsm_str){text.data, size};
}

bool tsm_acl_sniff(tsm_str head)
{
    char room[TSM_ACL_LONGEST_LINE];
    bool after_label = false;
    if (memchr(head.data, 0, TSM_MIN(head.size, sizeof room))) /* An archive may hold a log, but is none. */
        return false;
    if (!tsm_acl_may_hold_times(head))
        return false;
    for (tsm_str text; head.size > 0; head = tsm_str_skip(head, TSM_MIN(text.size + 1, head.size))) {
        if ((text = first_line(head)).size == 0)
            continue;
        tsm_acl_line line = tsm_acl_parse_line(text, room);
        if (line.type == TSM_ACL_TIME &&
            (line.form != TSM_ACL_PER_KERNEL || (after_label && line.stage == TSM_ACL_QUEUED)))
            return true;
        after_label = line.type == TSM_ACL_KERNEL;
    }
    return false;
}

static void begin_batch(reading *r)
{
    tsm_map_free(&r->in_batch);
    r->batch++;
}

/* NULL when out of memory. */
static kernel *add_kernel(reading *r, const tsm_acl_line *line)
{
    kernel k = {.stamps = {-1, -1, -1, -1},
                .number = tsm_acl_parse_label(line->label).number,
                .line = r->line,
                .batch = r->batch,
                .label = tsm_string_pool_intern(&r->labels, line->label),
                .iteration = line->iteration};
    size_t index = r->kernels[line->form].count;
    if (tsm_vec_push(&r->kernels[line->form], k) &&
        tsm_map_put(&r->in_batch, k.label, (uint64_t)k.iteration << 8 | line->form, index))
        return &r->kernels[line->form].items[index];
    r->trace->failed = true;
    return NULL;
}

static kernel *find_kernel(reading *r, const tsm_acl_line *line)
{
    if (line->form == TSM_ACL_PER_KERNEL) {
        kernel *last = r->kernels[line->form].count > 0 ? tsm_vec_last(&r->kernels[line->form]) : NULL;
        return last && !(last->stages_seen >> line->stage) ? last : NULL;
    }
    uint32_t label = tsm_string_pool_intern(&r->labels, line->label);
    uint64_t index = tsm_map_get(&r->in_batch, label, (uint64_t)line->iteration << 8 | line->form);
    if (index != TSM_ABSENT) {
        kernel *k = &r->kernels[line->form].items[index];
        if (!(k->stages_seen & 1u << line->stage))
            return k;
        begin_batch(r); /* Its heading was filtered out of the log. */
    }
    return add_kernel(r, line);
}

static void take_line(reading *r, tsm_str text)
{
    char room[TSM_ACL_LONGEST_LINE];
    tsm_acl_line line = tsm_acl_parse_line(text, room);
    kernel *k = NULL;
    if (line.type == TSM_ACL_HEADING)
        begin_batch(r);
    else if (line.type == TSM_ACL_UNREADABLE)
        tsm_problems_count(&r->trace->problems, &unreadable, 1, TSM_AT_LINE(r->line));
    else if (line.type == TSM_ACL_KERNEL)
        add_kernel(r, &line);
    else if (line.type == TSM_ACL_WALL_CLOCK)
        r->wall_clock = line.ns;
    else if (line.type == TSM_ACL_DEVICE_CLOCK)
        r->device_clock = line.ns;
    else if (line.type == TSM_ACL_TIME)
        k = find_kernel(r, &line);
    if (k) {
        /* A command that failed has stamps of 0. */
        k->stamps[line.stage] =
            line.ns == 0 && (line.form == TSM_ACL_RAW || line.form == TSM_ACL_STAMPS) ? -1 : line.ns;
        k->stages_seen |= 1u << line.stage;
        k->is_mean |= line.is_mean;
    }
}

static tsm_status read_lines(reading *r, tsm_input *input, char *window, tsm_error *err)
{
    for (size_t held = 0, got = 1; got > 0;) {
        TSM_TRY(tsm_input_read(input, window + held, WINDOW_SIZE - held, &got, err));
        tsm_str rest = {window, held + got};
        for (tsm_str text; (text = first_line(rest)).size < rest.size; rest = tsm_str_skip(rest, text.size + 1)) {
            take_line(r, text);
            r->line += rest.data[text.size] == '\n';
        }
        if ((r->ends_in_line = got == 0 && rest.size > 0))
            take_line(r, rest);
        held = TSM_MIN(rest.size, (size_t)TSM_ACL_LONGEST_LINE + 1); /* Enough to know that it is too long. */
        memmove(window, rest.data, held);
        r->trace->failed |= r->labels.failed;
        TSM_TRY(tsm_emitter_flush(r->emitter, err));
    }
    return TSM_OK;
}

static inline bool was_enqueued_before(const kernel *a, const kernel *b)
{
    if (a->batch != b->batch)
        return a->batch < b->batch;
    return a->iteration != b->iteration ? a->iteration < b->iteration : a->number < b->number;
}

TSM_DEFINE_SORT(sort_kernels, kernel, was_enqueued_before)

/* The span from one stage to the next. False if its stamps cannot be used. */
static bool emit_stage(reading *r, const kernel *k, tsm_acl_stage from)
{
    static const char *const waits[] = {[TSM_ACL_QUEUED] = "GPU::Queue", [TSM_ACL_FLUSHED] = "GPU::Flush"};
    tsm_span span = {.start = k->stamps[from], .end = k->stamps[from + 1], .track = r->queue};
    if (span.start < 0 || span.end < span.start)
        return false;
    tsm_acl_label label = tsm_acl_parse_label(tsm_string_pool_get(&r->labels, k->label));
    bool is_run = from == TSM_ACL_START;
    tsm_site site = {.name = tsm_trace_name(r->trace, is_run ? label.name : tsm_str_of(waits[from])),
                     .kind = is_run ? TSM_KIND_KERNEL : TSM_KIND_DEVICE};
    span.site = tsm_trace_site(r->trace, site);
    tsm_arg args[3];
    tsm_detail detail = {.text = is_run ? TSM_STR("") : label.name, .args = args};
    if (label.global.size > 0)
        args[detail.arg_count++] = (tsm_arg){TSM_STR("global"), TSM_ARG_TEXT, .text = label.global};
    if (label.local.size > 0)
        args[detail.arg_count++] = (tsm_arg){TSM_STR("local"), TSM_ARG_TEXT, .text = label.local};
    if (label.number >= 0)
        args[detail.arg_count++] = (tsm_arg){TSM_STR("number"), TSM_ARG_INT, .integer = label.number};
    tsm_trace_cover(r->trace, span.start, span.end);
    tsm_emit_detailed_span(r->emitter, span, detail);
    return true;
}

/* Makes up the stamps of a kernel that has only a duration. */
static void place_after(kernel *k, int64_t *clock)
{
    if (k->stamps[TSM_ACL_END] < 0 || *clock + k->stamps[TSM_ACL_END] >= TSM_TIME_LIMIT)
        return;
    k->stamps[TSM_ACL_START] = *clock;
    k->stamps[TSM_ACL_END] = *clock += k->stamps[TSM_ACL_END];
}

static void emit_kernels(reading *r, tsm_acl_form form)
{
    tsm_problems *problems = &r->trace->problems;
    int64_t clock = 0;
    r->trace->failed |= !sort_kernels(r->kernels[form].items, r->kernels[form].count);
    for (size_t i = 0; i < r->kernels[form].count; i++) {
        kernel *k = &r->kernels[form].items[i];
        if (form == TSM_ACL_DURATIONS)
            place_after(k, &clock);
        for (tsm_acl_stage from = TSM_ACL_QUEUED; form != TSM_ACL_DURATIONS && from < TSM_ACL_START; from++)
            tsm_problems_count(problems, &no_wait, !emit_stage(r, k, from), TSM_AT_LINE(k->line));
        tsm_problems_count(problems, &no_run, !emit_stage(r, k, TSM_ACL_START), TSM_AT_LINE(k->line));
        tsm_problems_count(problems, &no_stamps, form == TSM_ACL_DURATIONS, TSM_NOWHERE);
        tsm_problems_count(problems, &only_mean, k->is_mean, TSM_NOWHERE);
        r->trace->cut_off |=
            r->ends_in_line && form != TSM_ACL_DURATIONS && k->stages_seen != (1u << TSM_ACL_STAGE_COUNT) - 1;
    }
}

static size_t count_runs(const reading *r, tsm_acl_form form)
{
    size_t runs = 0;
    for (size_t i = 0; i < r->kernels[form].count; i++) {
        unsigned seen = r->kernels[form].items[i].stages_seen;
        runs += (seen & 1u << TSM_ACL_END) && (form == TSM_ACL_DURATIONS || (seen & 1u << TSM_ACL_START));
    }
    return runs;
}

/* The forms repeat one another, on different clocks, so only one is used. */
static tsm_status finish(reading *r, tsm_error *err)
{
    static const char *const forms[TSM_ACL_FORM_COUNT] = {"raw dump", "kernel list", "benchmark stamps",
                                                          "benchmark durations"};
    tsm_acl_form form = 0;
    while (form < TSM_ACL_FORM_COUNT && count_runs(r, form) == 0)
        form++;
    if (form == TSM_ACL_FORM_COUNT)
        return tsm_fail(err, TSM_TRUNCATED,
                        "no kernel in this output of Arm Compute Library has both a start and an end");
    size_t most = r->kernels[form].count;
    for (tsm_acl_form other = form; other < TSM_ACL_FORM_COUNT; other++)
        most = TSM_MAX(most, count_runs(r, other));
    tsm_problems_count(&r->trace->problems, &other_form, most - r->kernels[form].count, TSM_NOWHERE);
    snprintf(r->trace->description, sizeof r->trace->description, "Arm Compute Library %s", forms[form]);
    if (r->wall_clock > 0 && r->device_clock > 0 && (form == TSM_ACL_RAW || form == TSM_ACL_STAMPS))
        r->trace->base_time = r->wall_clock - r->device_clock;
    uint32_t device = tsm_trace_track(r->trace, 0, TSM_TRACK_DEVICE, TSM_STR("0"));
    r->queue = tsm_trace_track(r->trace, device, TSM_TRACK_QUEUE, TSM_STR("0"));
    tsm_name_device_tracks(r->trace);
    emit_kernels(r, form);
    return TSM_OK;
}

tsm_status tsm_acl_read(const tsm_pass *pass, tsm_error *err)
{
    reading r = {.trace = pass->trace, .emitter = pass->emitter, .line = 1};
    char *window = malloc(WINDOW_SIZE);
    if (pass->last_pass)
        tsm_input_forgo_rewind(pass->input);
    tsm_status status = window ? read_lines(&r, pass->input, window, err) : tsm_fail_memory(err);
    if (status == TSM_OK)
        status = finish(&r, err);
    free(window);
    for (size_t form = 0; form < TSM_ACL_FORM_COUNT; form++)
        tsm_vec_free(&r.kernels[form]);
    tsm_map_free(&r.in_batch);
    tsm_string_pool_free(&r.labels);
    return status;
}
