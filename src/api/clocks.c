#include <tracesum/tracesum.h>

#include "api/request.h"
#include "base/suggest.h"
#include "clock/anchor.h"
#include "read/recording/recording.h"
#include "read/recording/survey.h"

#include <math.h>

enum { QUEUED, SUBMIT, START, END, STAMP_COUNT };

static const tsm_column fit_columns[] = {
    {"device", TSM_COLUMN_INT, 0},
    {"pieces", TSM_COLUMN_INT, 0},
    {"offset_ns", TSM_COLUMN_NS, TSM_SHOW_PRECISE},
    {"drift_ppm", TSM_COLUMN_REAL, 0},
    {"uncertainty_ns", TSM_COLUMN_NS, 0},
    {"violations", TSM_COLUMN_INT, 0},
    {"commands", TSM_COLUMN_INT, 0},
    {"step_ns", TSM_COLUMN_NS, TSM_SHOW_IF_ROOM},
    {"pid", TSM_COLUMN_INT, TSM_SHOW_IF_ROOM},
    {"name", TSM_COLUMN_TEXT, TSM_SHOW_IF_ROOM},
};

static const tsm_column stamp_columns[] = {
    {"queued", TSM_COLUMN_INT, 0}, {"submit", TSM_COLUMN_INT, 0}, {"start", TSM_COLUMN_INT, 0},
    {"end", TSM_COLUMN_INT, 0},    {"device", TSM_COLUMN_INT, 0}, {"name", TSM_COLUMN_TEXT, TSM_SHOW_NAME},
};

typedef struct {
    tsm_anchors anchors;
    tsm_clock_pair first_anchor;
    int64_t commands, violations;
} device_tally;

typedef struct {
    tsm_request *request;
    bool anchored;
    const tsm_rec_survey *survey;
    device_tally *tallies;    /* One for each of the survey's devices. */
    tsm_waits *process_waits; /* By the process's track. */
} clocks_question;

/* The place of the device behind a queue, or TSM_ABSENT. */
static uint64_t device_behind(const tsm_rec_survey *survey, uint32_t queue_id)
{
    uint64_t queue = tsm_rec_meaning(survey, TSM_REC_QUEUE, queue_id);
    return queue == TSM_ABSENT ? queue : survey->queues.items[queue].device;
}

static uint64_t device_of_command(const tsm_rec_survey *survey, const tsm_rec_record *record)
{
    bool enqueued = record->head.type == TSM_REC_COMMAND && record->command.times.state != TSM_REC_REFUSED;
    return enqueued ? device_behind(survey, record->command.queue) : TSM_ABSENT;
}

static tsm_str text_of(const tsm_rec_survey *survey, uint32_t id)
{
    uint64_t string = tsm_rec_meaning(survey, TSM_REC_STRING, id);
    return tsm_trace_text(survey->trace, string == TSM_ABSENT ? 0 : (uint32_t)string);
}

static tsm_status take_wait(void *question, const tsm_rec_record *record, tsm_error *err)
{
    clocks_question *q = question;
    bool blocked = record->head.type == TSM_REC_COMMAND && (record->command.flags & TSM_REC_BLOCKING);
    tsm_str call = record->head.type == TSM_REC_CALL ? text_of(q->survey, record->span.name) : TSM_STR("");
    if (!blocked && !tsm_str_is(call, "clFinish") && !tsm_str_is(call, "clWaitForEvents"))
        return TSM_OK;
    uint64_t returned = blocked ? record->command.times.after : record->span.end;
    if (returned == 0 || !tsm_rec_is_time(returned))
        return TSM_OK;
    uint64_t device = device_behind(q->survey, blocked ? record->command.queue : record->span.queue);
    uint64_t thread =
        tsm_rec_meaning(q->survey, TSM_REC_THREAD, blocked ? record->command.thread : record->span.thread);
    /* A wait that names no queue may be for any device of its process. */
    uint32_t process = thread == TSM_ABSENT ? 0 : q->survey->trace->tracks.items[thread].parent;
    tsm_waits *waits = device == TSM_ABSENT ? &q->process_waits[process] : &q->tallies[device].anchors.own;
    return tsm_waits_add(waits, (int64_t)returned) ? TSM_OK : tsm_fail_memory(err);
}

/* A callback can come after the wait has returned, so in a recording the fit tells which wait was a command's. */
static bool find_completion(const clocks_question *q, size_t device, const tsm_stamps *stamps, int64_t *done)
{
    const tsm_clock *clock = &q->survey->devices.items[device].fit.clock;
    int64_t end;
    *done = stamps->seen;
    if (tsm_anchors_have_waits(&q->tallies[device].anchors) && clock->knots.count > 0 &&
        tsm_clock_to_host(clock, stamps->end, &end))
        *done = TSM_MIN(*done, end);
    return tsm_stamps_have_run(stamps) && *done != TSM_NEVER_SEEN;
}

static tsm_status take_anchor(void *question, const tsm_rec_record *record, tsm_error *err)
{
    clocks_question *q = question;
    uint64_t device = device_of_command(q->survey, record);
    if (device == TSM_ABSENT)
        return TSM_OK;
    tsm_stamps stamps = tsm_rec_stamps(&record->command.times);
    int64_t done;
    bool ok = !find_completion(q, device, &stamps, &done) ||
              tsm_anchors_add_command(&q->tallies[device].anchors, done, stamps.end);
    return ok ? TSM_OK : tsm_fail_memory(err);
}

/* The clock by which the chosen method places this command. `knots` is room for an anchor's. */
static tsm_clock clock_for(clocks_question *q, size_t device, const tsm_stamps *stamps, tsm_clock_pair knots[2])
{
    tsm_clock clock = q->survey->devices.items[device].fit.clock;
    device_tally *tally = &q->tallies[device];
    int64_t done;
    if (!q->anchored)
        return clock;
    if (!find_completion(q, device, stamps, &done))
        return (tsm_clock){0};
    knots[1] = tsm_anchor_of(&tally->anchors, done);
    knots[0] = (tsm_clock_pair){knots[1].device - 1, knots[1].host - 1};
    if (tally->first_anchor.device == 0)
        tally->first_anchor = knots[1];
    return (tsm_clock){.knots = {knots, 2, 2}, .step = clock.step};
}

static void put_file(const clocks_question *q)
{
    if (q->request->several)
        tsm_table_put_text(q->request->table, tsm_str_of(q->survey->trace->path));
}

static void put_if(tsm_table *table, bool known, int64_t value)
{
    tsm_table_put(table, (tsm_cell){.integer = known ? value : 0, .empty = !known});
}

static tsm_status take_command(void *question, const tsm_rec_record *record, tsm_error *err)
{
    clocks_question *q = question;
    uint64_t device = device_of_command(q->survey, record);
    if (device == TSM_ABSENT)
        return TSM_OK;
    tsm_table *table = q->request->table;
    tsm_stamps s = tsm_rec_stamps(&record->command.times);
    tsm_clock_pair knots[2];
    tsm_clock clock = clock_for(q, device, &s, knots);
    const uint64_t stamps[STAMP_COUNT] = {s.queued, s.submit, s.start, s.end};
    bool violates = s.start > s.end;
    for (size_t i = 0; i < STAMP_COUNT; i++) {
        int64_t host = 0;
        bool present = stamps[i] != 0 && clock.knots.count > 0;
        bool known = present && tsm_clock_to_host(&clock, stamps[i], &host);
        violates |= known ? tsm_clock_miss(&clock, host, s.before, i == QUEUED ? s.after : s.seen) > 0 : present;
        if (q->request->options.stamps)
            put_if(table, known, host);
    }
    q->tallies[device].commands++;
    q->tallies[device].violations += violates;
    if (q->request->options.stamps) {
        tsm_table_put_int(table, q->survey->devices.items[device].index);
        tsm_table_put_text(table, text_of(q->survey, record->command.name));
        put_file(q);
    }
    return tsm_table_check(table, err);
}

static void put_fit(const clocks_question *q, const tsm_rec_seen_device *device, const device_tally *tally)
{
    tsm_table *table = q->request->table;
    const tsm_clock *clock = &device->fit.clock;
    bool fitted = !q->anchored && clock->knots.count > 0;
    tsm_clock_pair first = fitted ? clock->knots.items[0] : tally->first_anchor;
    tsm_i128 offset = (tsm_i128)first.device - first.host;
    tsm_table_put_int(table, device->index);
    tsm_table_put_int(table, (int64_t)(fitted ? clock->knots.count - 1 : tally->anchors.last_ends.count));
    put_if(table, first.device != 0 && offset <= INT64_MAX, (int64_t)offset);
    /* To a thousandth, which is a nanosecond a second. */
    tsm_table_put(table, (tsm_cell){.real = fitted ? round(tsm_clock_drift_ppm(clock) * 1e3) / 1e3 + 0.0 : 0,
                                    .empty = first.device == 0});
    put_if(table, fitted && clock->uncertainty >= 0, clock->uncertainty);
    tsm_table_put_int(table, tally->violations);
    tsm_table_put_int(table, tally->commands);
    put_if(table, clock->step != 0 && clock->step <= INT64_MAX, (int64_t)clock->step);
    put_if(table, device->pid != 0, device->pid);
    tsm_table_put_text(table, tsm_trace_text(q->survey->trace, device->name));
    put_file(q);
    if (fitted && clock->queued_unusable)
        tsm_table_add_note(table,
                           "Device %u: its QUEUED stamps contradict the host's times, so the fit is without them.",
                           (unsigned)device->index);
}

static tsm_status read_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    clocks_question *q = question;
    const char *path = subject->source.trace->path;
    if (subject->source.reader->read != tsm_recording_read)
        return tsm_fail(err, TSM_NOT_APPLICABLE,
                        "%s: only a raw recording or a table of stamps holds the readings of both clocks", path);
    TSM_TRY(tsm_source_scan(&subject->source, NULL, false, err));
    q->survey = tsm_rec_survey_of(subject->source.trace);
    if (q->survey->queues.count == 0)
        return tsm_fail(err, TSM_NOT_APPLICABLE, "%s: it holds no commands, so there is no clock to fit", path);
    q->tallies = calloc(q->survey->devices.count, sizeof *q->tallies);
    q->process_waits = calloc(subject->source.trace->tracks.count, sizeof *q->process_waits);
    if (!q->tallies || !q->process_waits)
        return tsm_fail_memory(err);
    for (size_t i = 0; i < q->survey->devices.count; i++)
        q->tallies[i].anchors.shared = &q->process_waits[q->survey->devices.items[i].process];
    return TSM_OK;
}

static tsm_status add_rows(clocks_question *q, const tsm_source *source, tsm_error *err)
{
    if (q->anchored) {
        TSM_TRY(tsm_rec_walk_file(&(tsm_rec_walk){source->input, source->trace, NULL, take_wait, q}, err));
        TSM_TRY(tsm_rec_walk_file(&(tsm_rec_walk){source->input, source->trace, NULL, take_anchor, q}, err));
    }
    TSM_TRY(tsm_rec_walk_file(&(tsm_rec_walk){source->input, source->trace, NULL, take_command, q}, err));
    for (size_t i = 0; i < q->survey->devices.count && !q->request->options.stamps; i++)
        put_fit(q, &q->survey->devices.items[i], &q->tallies[i]);
    return tsm_table_check(q->request->table, err);
}

static tsm_status keep_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    return tsm_subject_blame(subject, add_rows(question, &subject->source, err), err);
}

static void release_trace(void *question)
{
    clocks_question *q = question;
    for (size_t i = 0; q->tallies && i < q->survey->devices.count; i++)
        tsm_anchors_free(&q->tallies[i].anchors);
    for (size_t i = 0; q->process_waits && i < q->survey->trace->tracks.count; i++)
        tsm_waits_free(&q->process_waits[i]);
    free(q->tallies);
    free(q->process_waits);
    q->tallies = NULL;
    q->process_waits = NULL;
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    static const char *const methods[] = {"bounds", "anchor"};
    const tsm_options *options = &request->options;
    size_t method = 0;
    if (options->method)
        TSM_TRY(tsm_choose("method", tsm_str_of(options->method), methods, TSM_COUNT(methods), &method, err));
    clocks_question q = {.request = request, .anchored = method == 1};
    if (options->stamps)
        tsm_table_add_columns(request->table, stamp_columns, TSM_COUNT(stamp_columns));
    else
        tsm_table_add_columns(request->table, fit_columns, TSM_COUNT(fit_columns));
    if (request->several)
        tsm_table_add_column(request->table, "file", TSM_COLUMN_TEXT, 0);
    TSM_TRY(tsm_request_choose_order(request, options->stamps ? "start" : "commands", err));
    TSM_TRY(tsm_request_visit(request, &(tsm_visitor){read_trace, keep_trace, release_trace, .context = &q}, err));
    if (options->sort || !options->stamps)
        return tsm_order_apply(&request->order, request->table, err);
    size_t rows = tsm_table_row_count(request->table);
    request->table->rows_left_out = options->top > 0 && rows > options->top ? rows - options->top : 0;
    request->table->cells.count -= request->table->rows_left_out * request->table->columns.count;
    return TSM_OK;
}

tsm_status tsm_clocks(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
