#include "read/recording/survey.h"

#include "base/number.h"

#include <stdio.h>

/* Nanoseconds. A fit tighter than the first has no need of timers, and a resolution above the second is not believed.
 */
enum { TIGHT_FIT = 1000, COARSEST_RESOLUTION = 10 * 1000 * 1000 };

static void free_survey(void *state)
{
    tsm_rec_survey *s = state;
    for (size_t i = 0; i < s->devices.count; i++) {
        tsm_fitter_free(&s->devices.items[i].fit);
        tsm_fitter_free(&s->devices.items[i].timed_fit);
    }
    tsm_vec_free(&s->devices);
    tsm_vec_free(&s->queues);
    tsm_map_free(&s->meanings);
    tsm_map_free(&s->queue_counts);
    free(s);
}

const tsm_rec_survey *tsm_rec_survey_of(const tsm_trace *trace)
{
    return trace->free_reader_state == free_survey ? trace->reader_state : NULL;
}

tsm_stamps tsm_rec_stamps(const tsm_rec_times *t)
{
    if (t->state != TSM_REC_COMPLETE || !tsm_rec_is_time(t->before) || !tsm_rec_is_time(t->after) ||
        !tsm_rec_is_time(t->seen))
        return (tsm_stamps){0};
    int64_t seen = t->seen ? (int64_t)t->seen : TSM_NEVER_SEEN;
    int64_t after = t->after ? (int64_t)t->after : TSM_MIN(seen, TSM_HOST_LIMIT - 1);
    return (tsm_stamps){t->queued, t->submit, t->start, t->end, (int64_t)t->before, after, seen};
}

static uint32_t meaning_or_none(const tsm_rec_survey *s, tsm_rec_type type, uint32_t id)
{
    uint64_t meaning = tsm_rec_meaning(s, type, id);
    return meaning == TSM_ABSENT ? 0 : (uint32_t)meaning;
}

static void define(tsm_rec_survey *s, tsm_rec_type type, uint32_t id, uint64_t meaning)
{
    s->trace->failed |= !tsm_map_put(&s->meanings, type, id, meaning);
}

static uint32_t add_track(tsm_trace *trace, uint32_t parent, tsm_track_type type, uint64_t number, uint32_t name)
{
    char digits[TSM_NUMBER_ROOM];
    uint32_t track = tsm_trace_track(trace, parent, type, (tsm_str){digits, tsm_print_uint(digits, number) - digits});
    if (track != 0 && name != 0)
        trace->tracks.items[track].name = name;
    return track;
}

static void define_device(tsm_rec_survey *s, const tsm_rec_device *record)
{
    tsm_rec_seen_device device = {.index = record->index,
                                  .name = meaning_or_none(s, TSM_REC_STRING, record->name),
                                  .process = meaning_or_none(s, TSM_REC_PROCESS, record->process)};
    int64_t pid = 0;
    if (tsm_parse_int(tsm_trace_text(s->trace, s->trace->tracks.items[device.process].id), &pid))
        device.pid = (uint32_t)pid;
    device.track = add_track(s->trace, 0, TSM_TRACK_DEVICE, record->index, device.name);
    if (record->resolution_ns <= COARSEST_RESOLUTION)
        device.fit.least_step = record->resolution_ns;
    if (tsm_vec_push(&s->devices, device))
        define(s, TSM_REC_DEVICE, record->id, s->devices.count - 1);
    else
        s->trace->failed = true;
}

static void define_queue(tsm_rec_survey *s, const tsm_rec_queue *record)
{
    tsm_trace *trace = s->trace;
    uint64_t device = tsm_rec_meaning(s, TSM_REC_DEVICE, record->device);
    if (device == TSM_ABSENT)
        return;
    uint32_t parent = s->devices.items[device].track;
    uint64_t earlier = tsm_map_get(&s->queue_counts, parent, 0), number = earlier == TSM_ABSENT ? 0 : earlier;
    char name[TSM_NUMBER_ROOM];
    size_t size = (size_t)snprintf(name, sizeof name, "queue %u waits", (unsigned)number);
    tsm_rec_seen_queue queue = {.device = device};
    queue.track = add_track(trace, parent, TSM_TRACK_QUEUE, number,
                            tsm_trace_string(trace, (tsm_str){name, size - strlen(" waits")}));
    queue.waits_track = add_track(trace, parent, TSM_TRACK_OTHER, number, tsm_trace_string(trace, tsm_str_of(name)));
    if (tsm_map_put(&s->queue_counts, parent, 0, number + 1) && tsm_vec_push(&s->queues, queue))
        define(s, TSM_REC_QUEUE, record->id, s->queues.count - 1);
    else
        trace->failed = true;
}

static void see_clocks(tsm_rec_survey *s, const tsm_rec_clocks *clocks)
{
    uint64_t bracket = clocks->after - clocks->before;
    if (bracket >= s->clocks_bracket || clocks->after < clocks->before ||
        (clocks->after | clocks->realtime | clocks->boottime) >= TSM_TIME_LIMIT)
        return;
    int64_t middle = (int64_t)(clocks->before + bracket / 2);
    s->clocks_bracket = bracket;
    s->trace->base_time = (int64_t)clocks->realtime - middle;
    s->trace->boot_offset = (int64_t)clocks->boottime - middle;
    s->trace->has_boot_offset = true;
}

static void take_definition(tsm_rec_survey *s, const tsm_rec_record *r)
{
    static const tsm_problem_type repeated = {TSM_LOST, "record defines an id that already has a meaning",
                                              "records define an id that already has a meaning"};
    tsm_trace *trace = s->trace;
    /* Every record that defines an id has it in the same place. */
    if (r->head.type <= TSM_REC_QUEUE && tsm_rec_meaning(s, r->head.type, r->string.id) != TSM_ABSENT) {
        tsm_problems_count(&trace->problems, &repeated, 1, r->place);
        return;
    }
    switch (r->head.type) {
    case TSM_REC_STRING:
        define(s, TSM_REC_STRING, r->string.id, tsm_trace_string(trace, r->text));
        break;
    case TSM_REC_PROCESS:
        define(s, TSM_REC_PROCESS, r->process.id,
               add_track(trace, 0, TSM_TRACK_PROCESS, r->process.pid,
                         meaning_or_none(s, TSM_REC_STRING, r->process.name)));
        break;
    case TSM_REC_THREAD:
        define(s, TSM_REC_THREAD, r->thread.id,
               add_track(trace, meaning_or_none(s, TSM_REC_PROCESS, r->thread.process), TSM_TRACK_THREAD, r->thread.tid,
                         meaning_or_none(s, TSM_REC_STRING, r->thread.name)));
        break;
    case TSM_REC_DEVICE:
        define_device(s, &r->device);
        break;
    case TSM_REC_QUEUE:
        define_queue(s, &r->queue);
        break;
    case TSM_REC_CLOCKS:
        see_clocks(s, &r->clocks);
        break;
    default:
        break;
    }
}

/* Gives the place of the device whose clock the record bounds, or TSM_ABSENT. */
static uint64_t find_bounds(const tsm_rec_survey *s, const tsm_rec_record *r, tsm_stamps *stamps)
{
    if (r->head.type == TSM_REC_COMMAND) {
        uint64_t queue = tsm_rec_meaning(s, TSM_REC_QUEUE, r->command.queue);
        *stamps = tsm_rec_stamps(&r->command.times);
        return queue == TSM_ABSENT ? queue : s->queues.items[queue].device;
    }
    if (r->head.type == TSM_REC_PROBE) {
        *stamps = tsm_rec_stamps(&r->probe.times);
        return tsm_rec_meaning(s, TSM_REC_DEVICE, r->probe.device);
    }
    if (r->head.type != TSM_REC_TIMER)
        return TSM_ABSENT;
    const tsm_rec_timer *t = &r->timer;
    *stamps = tsm_rec_stamps(
        &(tsm_rec_times){t->before, t->after, t->after, .start = t->stamp, .end = t->stamp, .state = TSM_REC_COMPLETE});
    return tsm_rec_meaning(s, TSM_REC_DEVICE, t->device);
}

static tsm_fitter *fit_in_hand(const tsm_rec_survey *s, tsm_rec_seen_device *device)
{
    return s->trying_timers ? &device->timed_fit : &device->fit;
}

static tsm_status take_record(void *survey, const tsm_rec_record *record, tsm_error *err)
{
    tsm_rec_survey *s = survey;
    tsm_stamps stamps;
    uint64_t place = find_bounds(s, record, &stamps);
    if (place == TSM_ABSENT) {
        if (!s->defined)
            take_definition(s, record);
        return tsm_trace_check(s->trace, err);
    }
    tsm_rec_seen_device *device = &s->devices.items[place];
    if (record->head.type == TSM_REC_TIMER && !s->trying_timers)
        device->timers++;
    else
        tsm_fitter_add(fit_in_hand(s, device), &stamps);
    return TSM_OK;
}

static tsm_status fit_clocks(tsm_rec_survey *s, const tsm_pass *pass, tsm_error *err)
{
    for (bool done = false; !done;) {
        TSM_TRY(tsm_rec_walk_file(&(tsm_rec_walk){pass->input, pass->trace, pass->emitter, take_record, s}, err));
        done = s->defined = true;
        for (size_t i = 0; i < s->devices.count; i++) {
            tsm_fitter *fit = fit_in_hand(s, &s->devices.items[i]);
            TSM_TRY(tsm_fitter_end_round(fit, err));
            done &= fit->done;
        }
    }
    return TSM_OK;
}

/* An unknown uncertainty is the largest. */
static uint64_t doubt_of(const tsm_fitter *fit)
{
    return (uint64_t)fit->clock.uncertainty;
}

static bool timers_help(const tsm_fitter *timed, const tsm_fitter *plain)
{
    return timed->clock.knots.count > 0 && timed->clock.knots.count <= plain->clock.knots.count &&
           timed->contradicted == plain->contradicted &&
           timed->bad_queued <= plain->bad_queued + timed->commands - plain->commands &&
           timed->clock.queued_unusable == plain->clock.queued_unusable && doubt_of(timed) < doubt_of(plain);
}

/* Some drivers' timers are wrong, so they count only where they contradict nothing. */
static tsm_status try_timers(tsm_rec_survey *s, const tsm_pass *pass, tsm_error *err)
{
    for (size_t i = 0; i < s->devices.count; i++) {
        tsm_rec_seen_device *device = &s->devices.items[i];
        device->timed_fit.least_step = device->fit.clock.step;
        device->timed_fit.done = device->timers == 0 || doubt_of(&device->fit) <= TIGHT_FIT;
        s->trying_timers |= !device->timed_fit.done;
    }
    if (s->trying_timers)
        TSM_TRY(fit_clocks(s, pass, err));
    for (size_t i = 0; i < s->devices.count; i++) {
        tsm_rec_seen_device *device = &s->devices.items[i];
        if (timers_help(&device->timed_fit, &device->fit)) {
            tsm_fitter plain = device->fit;
            device->fit = device->timed_fit;
            device->timed_fit = plain;
        }
    }
    return TSM_OK;
}

tsm_status tsm_rec_survey_file(const tsm_pass *pass, const tsm_rec_survey **out, tsm_error *err)
{
    if ((*out = tsm_rec_survey_of(pass->trace)))
        return TSM_OK;
    tsm_rec_survey *s = malloc(sizeof *s);
    if (!s)
        return tsm_fail_memory(err);
    *s = (tsm_rec_survey){.trace = pass->trace, .clocks_bracket = UINT64_MAX};
    *out = pass->trace->reader_state = s;
    pass->trace->free_reader_state = free_survey;
    TSM_TRY(fit_clocks(s, pass, err));
    return try_timers(s, pass, err);
}
