#include "analyze/workers.h"

#include "base/suggest.h"

enum { STATES_NAMED = 4 };

const char *const tsm_worker_class_names[TSM_WORKER_CLASSES] = {"exec", "idle", "overhead", "fetch"};

static tsm_status parse_reclassing(const char *text, tsm_workers_plan *plan, tsm_error *err)
{
    const char *sign = strrchr(text, '=');
    size_t becomes;
    if (!sign)
        return tsm_fail(err, TSM_USAGE, "--class takes STATE=CLASS, such as 'MPI_Wait=idle', not '%s'", text);
    TSM_TRY(tsm_choose("class", tsm_str_of(sign + 1), tsm_worker_class_names, TSM_WORKER_CLASSES, &becomes, err));
    tsm_reclassing reclassing = {.state = {text, (size_t)(sign - text)}, .becomes = (tsm_worker_class)becomes};
    return tsm_vec_push(&plan->reclassings, reclassing) ? TSM_OK : tsm_fail_memory(err);
}

tsm_status tsm_workers_plan_parse(const tsm_options *options, tsm_workers_plan *out, tsm_error *err)
{
    static const char *const fields[TSM_WORKERS_BY_COUNT] = {"rank", "type", "worker", "state"};
    *out = (tsm_workers_plan){0};
    TSM_TRY(tsm_parse_set_option("--by field", options->by ? options->by : "worker", fields, TSM_COUNT(fields),
                                 &out->by, err));
    for (size_t i = 0; i < options->classes.count; i++)
        TSM_TRY(parse_reclassing(options->classes.items[i], out, err));
    if (options->sequential)
        TSM_TRY(tsm_parse_time_option("--sequential", options->sequential, &out->sequential, err));
    if (options->sequential && out->sequential <= 0)
        return tsm_fail(err, TSM_USAGE, "--sequential takes a time above 0, not '%s'", options->sequential);
    return TSM_OK;
}

/* False when out of memory. */
static bool find_activity(tsm_workers_fold *f, const tsm_span *span, uint32_t *index)
{
    uint64_t at = tsm_map_get(&f->activity_of, span->site, span->track);
    *index = (uint32_t)(at == TSM_ABSENT ? f->activities.count : at);
    return at != TSM_ABSENT ||
           (tsm_vec_push(&f->activities, (tsm_activity){.site = span->site, .track = span->track}) &&
            tsm_map_put(&f->activity_of, span->site, span->track, *index));
}

static tsm_activity *activity_of(tsm_workers_fold *f, const tsm_span *span)
{
    uint32_t *guess = &f->guesses[(span->site + span->track * 37) % TSM_ACTIVITY_GUESSES];
    bool is_right = *guess < f->activities.count && f->activities.items[*guess].site == span->site &&
                    f->activities.items[*guess].track == span->track;
    return TSM_LIKELY(is_right) || find_activity(f, span, guess) ? &f->activities.items[*guess] : NULL;
}

static tsm_status take(void *fold, const tsm_batch *batch, tsm_error *err)
{
    tsm_workers_fold *f = fold;
    const tsm_track *tracks = f->selection->trace->tracks.items;
    for (const tsm_span *span = batch->spans; span < batch->spans + batch->span_count; span++) {
        if (tracks[span->track].type != TSM_TRACK_WORKER || !tsm_span_is_finished(span))
            continue;
        tsm_activity *activity = activity_of(f, span);
        if (!activity)
            return tsm_fail_memory(err);
        activity->time += f->selection->limits_time ? tsm_selection_overlap(f->selection, span, span->start, span->end)
                                                    : span->end - span->start;
    }
    return TSM_OK;
}

static void restart(void *fold)
{
    tsm_workers_fold_free(fold);
}

tsm_sink tsm_workers_sink(tsm_workers_fold *fold)
{
    return (tsm_sink){TSM_NEED_ACTIVITY, TSM_KINDS(TSM_KIND_STATE), take, restart, fold};
}

void tsm_workers_fold_free(tsm_workers_fold *f)
{
    tsm_vec_free(&f->activities);
    tsm_map_free(&f->activity_of);
}

static size_t count_tracks(const tsm_trace *trace, tsm_track_type type)
{
    size_t count = 0;
    for (size_t i = 0; i < trace->tracks.count; i++)
        count += trace->tracks.items[i].type == type;
    return count;
}

bool tsm_has_workers(const tsm_trace *trace, const tsm_workers_plan *plan)
{
    return count_tracks(trace, TSM_TRACK_WORKER) > 0 && (!trace->classes_unknown || plan->reclassings.count > 0);
}

static void name_states(const tsm_trace *trace, tsm_buf *out)
{
    uint32_t named[STATES_NAMED];
    size_t count = 0;
    for (size_t i = 0; i < trace->sites.count && count < STATES_NAMED; i++) {
        const tsm_site *site = &trace->sites.items[i];
        bool is_new = site->kind == TSM_KIND_STATE && site->name != 0;
        for (size_t earlier = 0; earlier < count; earlier++)
            is_new &= named[earlier] != site->name;
        if (is_new) {
            tsm_buf_printf(out, "%s'%.60s'", count > 0 ? ", " : "", tsm_trace_text(trace, site->name).data);
            named[count++] = site->name;
        }
    }
}

tsm_status tsm_fail_no_workers(const tsm_trace *trace, tsm_error *err)
{
    size_t containers = count_tracks(trace, TSM_TRACK_WORKER);
    if (containers == 0)
        return tsm_fail(err, TSM_NOT_APPLICABLE,
                        "it has no workers: it is %s, with %zu threads and %zu devices; try %s", trace->description,
                        count_tracks(trace, TSM_TRACK_THREAD), count_tracks(trace, TSM_TRACK_DEVICE),
                        count_tracks(trace, TSM_TRACK_DEVICE) > 0 ? "gpu or stats" : "stats or counters");
    tsm_buf states = {0};
    name_states(trace, &states);
    tsm_error_set(
        err, TSM_NOT_APPLICABLE,
        "it has no StarPU workers, but %zu %s with states such as %s; --class 'STATE=idle' takes those for workers",
        containers, containers == 1 ? "container" : "containers", tsm_buf_text(&states));
    tsm_buf_free(&states);
    return TSM_NOT_APPLICABLE;
}

static tsm_worker_class class_of(const tsm_trace *trace, const tsm_site *site, tsm_workers_plan *plan)
{
    static const tsm_worker_class usual[TSM_CLASS_COUNT] = {[TSM_CLASS_IDLE] = TSM_WORKER_IDLE,
                                                            [TSM_CLASS_FETCH] = TSM_WORKER_FETCH,
                                                            [TSM_CLASS_OVERHEAD] = TSM_WORKER_OVERHEAD};
    tsm_worker_class found = usual[site->work];
    for (size_t i = 0; i < plan->reclassings.count; i++) {
        tsm_reclassing *reclassing = &plan->reclassings.items[i];
        if (tsm_str_equal(reclassing->state, tsm_trace_text(trace, site->name))) {
            found = reclassing->becomes;
            reclassing->used = true;
        }
    }
    return found == TSM_WORKER_EXEC && site->role == TSM_ROLE_DRIVER ? TSM_WORKER_OVERHEAD : found;
}

static tsm_worker_group *group_of(const tsm_trace *trace, const tsm_activity *activity, unsigned by, tsm_map *known,
                                  tsm_breakdown *breakdown)
{
    const tsm_track *worker = &trace->tracks.items[activity->track];
    tsm_worker_group key = {.worker = by >> TSM_WORKERS_BY_WORKER & 1 ? activity->track : 0,
                            .type = by >> TSM_WORKERS_BY_TYPE & 1 ? worker->group : 0,
                            .state = by >> TSM_WORKERS_BY_STATE & 1 ? trace->sites.items[activity->site].name : 0,
                            .rank = by >> TSM_WORKERS_BY_RANK & 1 ? worker->rank : 0};
    uint64_t a = (uint64_t)key.worker << 32 | key.type, b = (uint64_t)key.state << 32 | key.rank;
    uint64_t at = tsm_map_get(known, a, b);
    if (at != TSM_ABSENT)
        return &breakdown->groups.items[at];
    if (!tsm_vec_push(&breakdown->groups, key) || !tsm_map_put(known, a, b, breakdown->groups.count - 1))
        return NULL;
    return tsm_vec_last(&breakdown->groups);
}

static void add_time(tsm_worker_group *group, const tsm_site *site, tsm_worker_class found, int64_t time)
{
    group->by_class[found] += time;
    group->scheduling += found == TSM_WORKER_OVERHEAD && site->role == TSM_ROLE_SCHEDULING ? time : 0;
}

tsm_status tsm_break_down(const tsm_workers_fold *fold, tsm_workers_plan *plan, tsm_breakdown *out, tsm_error *err)
{
    const tsm_trace *trace = fold->selection->trace;
    tsm_map known = {0};
    bool done = true;
    for (size_t i = 0; done && i < fold->activities.count; i++) {
        const tsm_activity *activity = &fold->activities.items[i];
        const tsm_site *site = &trace->sites.items[activity->site];
        tsm_worker_class found = class_of(trace, site, plan);
        if (!tsm_selection_has_site(fold->selection, activity->site) ||
            !tsm_selection_has_track(fold->selection, activity->track) ||
            (activity->time == 0 && (plan->by >> TSM_WORKERS_BY_STATE & 1)))
            continue;
        tsm_worker_group *group = group_of(trace, activity, plan->by, &known, out);
        if ((done = group != NULL))
            add_time(group, site, found, activity->time);
        add_time(&out->all, site, found, activity->time);
    }
    tsm_map_free(&known);
    if (!done)
        return tsm_fail_memory(err);
    return tsm_worker_total(&out->all) > INT64_MAX ? tsm_fail_total(err) : TSM_OK;
}

tsm_i128 tsm_worker_total(const tsm_worker_group *group)
{
    tsm_i128 total = 0;
    for (size_t i = 0; i < TSM_WORKER_CLASSES; i++)
        total += group->by_class[i];
    return total;
}
