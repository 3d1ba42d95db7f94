/* recording.c: turns records into spans. */
#include "read/recording/recording.h"

#include "base/number.h"
#include "read/classify.h"
#include "read/recording/survey.h"

/* A run that misses its bounds by more nanoseconds than this has stamps that are no times at all. */
enum { WILD = 1000 * 1000 * 1000, MOST_ARGS = 4, SIZES_ROOM = 3 * TSM_NUMBER_ROOM };

static const tsm_problem_type unknown_id = {TSM_LOST, "record refers to a name, thread or queue that the file lacks",
                                            "records refer to a name, thread or queue that the file lacks"};
static const tsm_problem_type bad_time = {TSM_LOST, "call has no valid time", "calls have no valid time"};
static const tsm_problem_type pending = {TSM_LOST, "command was never seen to complete",
                                         "commands were never seen to complete"};
static const tsm_problem_type failed = {TSM_LOST, "command failed on its device", "commands failed on their devices"};
static const tsm_problem_type no_run = {TSM_LOST, "command has a START or END stamp that is zero or impossible",
                                        "commands have a START or END stamp that is zero or impossible"};
static const tsm_problem_type misplaced = {
    TSM_REPAIRED, "command has stamps that contradict the host's times, and was kept out of the clock fit",
    "commands have stamps that contradict the host's times, and were kept out of the clock fit"};
static const tsm_problem_type bad_wait = {TSM_REPAIRED, "command has a QUEUED or SUBMIT stamp that cannot be used",
                                          "commands have a QUEUED or SUBMIT stamp that cannot be used"};

typedef struct {
    const tsm_rec_survey *survey;
    tsm_trace *trace;
    tsm_emitter *emitter;
    tsm_place place;
    uint64_t launches, events;
    tsm_map sites; /* By a string of the trace, and kind. */
    uint32_t queue_name, flush_name, link_name;
    tsm_arg args[MOST_ARGS];
    size_t arg_count;
    char sizes[2][SIZES_ROOM];
    tsm_buf text;
} reading;

static void count(reading *r, const tsm_problem_type *problem)
{
    tsm_problems_count(&r->trace->problems, problem, 1, r->place);
}

static uint32_t site_of(reading *r, uint64_t string, tsm_kind kind)
{
    uint64_t id = tsm_map_get(&r->sites, string, kind);
    if (id == TSM_ABSENT) {
        tsm_str name = tsm_trace_text(r->trace, (uint32_t)string);
        tsm_site site = {.name = tsm_trace_name(r->trace, name), .kind = (uint8_t)kind};
        tsm_classify_by_name(name, &site);
        r->trace->failed |= !tsm_map_put(&r->sites, string, kind, id = tsm_trace_site(r->trace, site));
    }
    return (uint32_t)id;
}

static bool wants_details(const reading *r)
{
    return tsm_emitter_needs(r->emitter, TSM_NEED_TEXT | TSM_NEED_ARGS);
}

static void add_number(reading *r, const char *key, int64_t value)
{
    if (value != 0 && wants_details(r))
        r->args[r->arg_count++] = (tsm_arg){tsm_str_of(key), TSM_ARG_INT, .integer = value};
}

static void add_text(reading *r, const char *key, tsm_str text)
{
    if (wants_details(r))
        r->args[r->arg_count++] = (tsm_arg){tsm_str_of(key), TSM_ARG_TEXT, .text = text};
}

static void add_sizes(reading *r, const char *key, const uint64_t sizes[3], uint32_t dimensions, char *room)
{
    if (dimensions == 0 || sizes[0] == 0 || !wants_details(r))
        return;
    char *end = room;
    for (size_t i = 0; i < TSM_MIN(dimensions, 3u); i++) {
        end = tsm_print_uint(end, sizes[i]);
        *end++ = 'x';
    }
    add_text(r, key, (tsm_str){room, (size_t)(end - 1 - room)});
}

/* With the arguments added since the last. */
static void emit(reading *r, tsm_span span)
{
    tsm_trace_cover(r->trace, span.start, TSM_MAX(span.start, span.end));
    r->events++;
    if (r->arg_count == 0) {
        tsm_emit_span(r->emitter, span);
        return;
    }
    tsm_detail detail = {.args = r->args, .arg_count = r->arg_count};
    if (tsm_emitter_needs(r->emitter, TSM_NEED_TEXT))
        detail.text = tsm_args_as_text(r->args, r->arg_count, &r->text);
    r->trace->failed |= r->text.failed;
    tsm_emit_detailed_span(r->emitter, span, detail);
    r->arg_count = 0;
}

static bool make_host_span(reading *r, const tsm_rec_span *call, tsm_kind kind, tsm_span *span)
{
    uint64_t track = tsm_rec_meaning(r->survey, TSM_REC_THREAD, call->thread);
    uint64_t name = tsm_rec_meaning(r->survey, TSM_REC_STRING, call->name);
    bool known = track != TSM_ABSENT && name != TSM_ABSENT;
    if (!known || !tsm_rec_is_time(call->begin) || !tsm_rec_is_time(call->end) ||
        (call->end != 0 && (int64_t)call->end < (int64_t)call->begin)) {
        count(r, known ? &bad_time : &unknown_id);
        return false;
    }
    *span = (tsm_span){.start = (int64_t)call->begin,
                       .end = call->end ? (int64_t)call->end : TSM_UNFINISHED,
                       .site = site_of(r, name, kind),
                       .track = (uint32_t)track};
    add_number(r, "error", call->error);
    return true;
}

static tsm_kind kind_of(const tsm_rec_command *command)
{
    if (command->kind == TSM_REC_SYNC)
        return TSM_KIND_DEVICE;
    return command->kind >= TSM_REC_READ && command->kind <= TSM_REC_MIGRATE ? TSM_KIND_COPY : TSM_KIND_KERNEL;
}

/* Gives what is wrong with the command, or NULL. */
static const tsm_problem_type *place_run(const tsm_rec_times *times, const tsm_clock *clock, tsm_span *run)
{
    if (times->state != TSM_REC_COMPLETE)
        return times->state == TSM_REC_FAILED ? &failed : &pending;
    tsm_stamps stamps = tsm_rec_stamps(times);
    if (!tsm_stamps_have_run(&stamps) || clock->knots.count == 0 ||
        !tsm_clock_to_host(clock, stamps.start, &run->start) || !tsm_clock_to_host(clock, stamps.end, &run->end))
        return &no_run;
    int64_t miss = tsm_clock_miss(clock, run->start, stamps.before, TSM_NEVER_SEEN);
    miss = TSM_MAX(miss, tsm_clock_miss(clock, run->end, stamps.before, stamps.seen));
    return miss > WILD ? &no_run : miss > 0 ? &misplaced : NULL;
}

static void emit_wait(reading *r, tsm_span wait, uint32_t wait_name, uint64_t command_name)
{
    wait.site = site_of(r, wait_name, TSM_KIND_DEVICE);
    add_text(r, "command", tsm_trace_text(r->trace, (uint32_t)command_name));
    emit(r, wait);
}

static void emit_waits(reading *r, const tsm_rec_times *times, const tsm_clock *clock, tsm_span flush, uint64_t name)
{
    tsm_stamps s = tsm_rec_stamps(times);
    tsm_span queue = flush;
    bool has_submit = s.submit != 0 && s.submit <= s.start && tsm_clock_to_host(clock, s.submit, &flush.start) &&
                      tsm_clock_miss(clock, flush.start, s.before, TSM_NEVER_SEEN) == 0;
    bool has_queued = s.queued != 0 && s.queued <= s.submit && tsm_clock_to_host(clock, s.queued, &queue.start) &&
                      tsm_clock_miss(clock, queue.start, s.before, s.after) == 0;
    queue.end = flush.start;
    if (has_submit && has_queued)
        emit_wait(r, queue, r->queue_name, name);
    else
        count(r, &bad_wait);
    if (has_submit)
        emit_wait(r, flush, r->flush_name, name);
}

static void emit_run(reading *r, const tsm_rec_command *command, const tsm_span *call, tsm_span run)
{
    uint64_t local[3] = {command->local[0], command->local[1], command->local[2]};
    add_sizes(r, "global", command->global, command->dimensions, r->sizes[0]);
    add_sizes(r, "local", local, command->dimensions, r->sizes[1]);
    add_number(r, "bytes", (int64_t)TSM_MIN(command->bytes, (uint64_t)INT64_MAX));
    emit(r, run);
    if (!tsm_emitter_needs(r->emitter, TSM_NEED_LINKS))
        return;
    char digits[TSM_NUMBER_ROOM];
    tsm_str key = {digits, tsm_print_uint(digits, call->launch) - digits};
    tsm_emit_link(r->emitter, (tsm_link){call->start, run.start, call->track, run.track,
                                         site_of(r, r->link_name, TSM_KIND_INSTANT), key});
}

static void take_device_side(reading *r, const tsm_rec_command *command, const tsm_span *call)
{
    uint64_t place = tsm_rec_meaning(r->survey, TSM_REC_QUEUE, command->queue);
    uint64_t name = tsm_rec_meaning(r->survey, TSM_REC_STRING, command->name);
    if (place == TSM_ABSENT || name == TSM_ABSENT) {
        count(r, &unknown_id);
        return;
    }
    const tsm_rec_seen_queue *queue = &r->survey->queues.items[place];
    const tsm_clock *clock = &r->survey->devices.items[queue->device].fit.clock;
    tsm_kind kind = kind_of(command);
    tsm_span run = {.launch = kind == TSM_KIND_DEVICE ? 0 : call->launch, .track = queue->track};
    const tsm_problem_type *problem = place_run(&command->times, clock, &run);
    /* Several drivers give markers no stamps, and no work is lost with them. */
    if (problem && !(problem == &no_run && kind == TSM_KIND_DEVICE))
        count(r, problem);
    if (problem && problem != &misplaced)
        return;
    run.site = site_of(r, name, kind);
    if (!problem && kind != TSM_KIND_DEVICE)
        emit_waits(r, &command->times, clock, (tsm_span){.end = run.start, .track = queue->waits_track}, name);
    emit_run(r, command, call, run);
}

static void take_command(reading *r, const tsm_rec_command *command)
{
    const tsm_rec_times *times = &command->times;
    tsm_rec_span host_side = {.thread = command->thread,
                              .name = command->call,
                              .begin = times->before,
                              .end = times->after,
                              .error = times->error};
    tsm_span call;
    if (!make_host_span(r, &host_side, TSM_KIND_API, &call))
        return;
    call.launch = times->state == TSM_REC_REFUSED ? 0 : ++r->launches;
    emit(r, call);
    if (call.launch == 0)
        return;
    tsm_span launch = call;
    launch.end = TSM_MAX(call.start, call.end);
    tsm_emit_launch(r->emitter, launch);
    take_device_side(r, command, &call);
}

static tsm_status take_record(void *context, const tsm_rec_record *record, tsm_error *err)
{
    (void)err;
    reading *r = context;
    tsm_span span;
    uint32_t type = record->head.type;
    r->place = record->place;
    if (type == TSM_REC_COMMAND)
        take_command(r, &record->command);
    else if ((type == TSM_REC_CALL || type == TSM_REC_RANGE) &&
             make_host_span(r, &record->span, type == TSM_REC_CALL ? TSM_KIND_API : TSM_KIND_MARKER, &span))
        emit(r, span);
    return TSM_OK;
}

tsm_status tsm_recording_read(const tsm_pass *pass, tsm_error *err)
{
    tsm_trace *trace = pass->trace;
    reading r = {.trace = trace, .emitter = pass->emitter};
    r.queue_name = tsm_trace_string(trace, TSM_STR("GPU::Queue"));
    r.flush_name = tsm_trace_string(trace, TSM_STR("GPU::Flush"));
    r.link_name = tsm_trace_string(trace, TSM_STR("launch"));
    TSM_TRY(tsm_rec_survey_file(pass, &r.survey, err));
    tsm_name_device_tracks(trace);
    tsm_status status = tsm_rec_walk_file(&(tsm_rec_walk){pass->input, trace, pass->emitter, take_record, &r}, err);
    tsm_map_free(&r.sites);
    tsm_buf_free(&r.text);
    if (status == TSM_OK && r.events == 0 && trace->cut_off)
        return tsm_fail(err, TSM_TRUNCATED, "the recording is cut off before its first call");
    return status;
}
