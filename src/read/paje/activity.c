/* A worker's own state decides at once. Where it has none, or is Idle, its thread's does, and the file may give the
 * two at any distance from each other: so the worker's gaps and the thread's states each wait for the other. */
#include "read/paje/activity.h"

/* A window in which a worker has no record costs time and memory that no line of the file accounts for. */
enum { MOST_QUIET_WINDOWS = 20000000 };

static const tsm_problem_type other_stacks = {
    TSM_REPAIRED, "container has states of several types; only the type defined first counts as its activity",
    "containers have states of several types; only the type defined first counts as their activity"};

typedef struct {
    int64_t from, to;
    uint32_t value; /* 0 for no state. */
    bool is_nested;
} piece;

/* A worker or a thread. */
struct tsm_paje_actor {
    bool is_known, has_emitted, has_other_stacks;
    tsm_paje_place place;
    uint32_t type;            /* Of the states that count; 0 until there are some. */
    uint32_t partner;         /* A thread's only worker, or that worker's thread; otherwise 0. */
    uint32_t workers;         /* See count_workers. */
    int64_t reached;          /* Its stretches have come up to here. */
    tsm_starpu_window window; /* The latest that it has met, cut to its life. */
    TSM_VEC(piece) waiting;
    size_t served; /* Of those. */
};

static const tsm_paje_catalog *catalog_of(const tsm_paje_activity *a)
{
    return &a->mapping->decoder->catalog;
}

/* NULL when out of memory. Any actor that was got earlier may have moved, unless the catalog has not grown since. */
static tsm_paje_actor *actor_of(tsm_paje_activity *a, uint32_t container)
{
    if (!tsm_vec_extend(&a->actors, catalog_of(a)->containers.count)) {
        a->mapping->trace->failed = true;
        return NULL;
    }
    tsm_paje_actor *actor = &a->actors.items[container];
    if (!actor->is_known) {
        actor->is_known = true;
        actor->place = tsm_paje_place_of(a->mapping, container);
        actor->reached = actor->window.to = INT64_MIN;
    }
    return actor;
}

/* Among a container's children, as far as the catalog has got. */
static uint32_t count_workers(tsm_paje_activity *a, uint32_t container)
{
    const tsm_paje_catalog *catalog = catalog_of(a);
    for (; a->containers_seen < a->actors.count; a->containers_seen++) {
        const tsm_paje_container *child = &catalog->containers.items[a->containers_seen];
        if (child->is_attached && tsm_starpu_part_of(catalog, a->containers_seen) == TSM_STARPU_WORKER)
            a->actors.items[child->parent].workers++;
    }
    return a->actors.items[container].workers;
}

/* The thread that drives this worker and, as far as is known, no other; or 0. */
static uint32_t own_thread(tsm_paje_activity *a, uint32_t worker)
{
    const tsm_paje_catalog *catalog = catalog_of(a);
    uint32_t parent = catalog->containers.items[worker].parent;
    bool is_thread = tsm_starpu_part_of(catalog, parent) == TSM_STARPU_THREAD;
    return is_thread && count_workers(a, parent) == 1 ? parent : 0;
}

static void join_thread(tsm_paje_activity *a, uint32_t worker)
{
    uint32_t thread = own_thread(a, worker);
    if (thread != 0 && actor_of(a, thread)) {
        a->actors.items[thread].partner = worker;
        a->actors.items[worker].partner = thread;
    }
}

static bool starpu_wants(tsm_paje_activity *a, tsm_paje_actor *actor, const tsm_paje_lane *lane)
{
    if (actor->type != 0 || !tsm_starpu_shows_activity(tsm_paje_type_name(catalog_of(a), lane->type)))
        return false;
    actor->type = lane->type;
    if (actor->place.part != TSM_STARPU_WORKER)
        return actor->place.part == TSM_STARPU_THREAD && count_workers(a, lane->container) < 2;
    a->workers_have_states = true;
    join_thread(a, lane->container);
    return true;
}

/* Takes in the lanes that earlier readings found too, so that a second one chooses rightly from the start. */
static void choose_types(tsm_paje_activity *a)
{
    const tsm_paje_decoder *decoder = a->mapping->decoder;
    while (a->lanes_seen < decoder->lanes.count) {
        const tsm_paje_lane *lane = decoder->lanes.items[a->lanes_seen++];
        bool counts = lane->nature == TSM_PAJE_STATES && decoder->catalog.containers.items[lane->container].is_attached;
        tsm_paje_actor *actor = counts ? actor_of(a, lane->container) : NULL;
        if (!actor)
            continue;
        actor->has_other_stacks = actor->type != 0;
        a->misled |= lane->type < actor->type && actor->reached != INT64_MIN;
        if (actor->type == 0 || lane->type < actor->type)
            actor->type = lane->type;
    }
}

bool tsm_paje_activity_wants(tsm_paje_activity *a, const tsm_paje_lane *lane)
{
    tsm_paje_actor *actor = actor_of(a, lane->container);
    if (!actor || lane->container == 0)
        return false;
    if (a->mapping->is_starpu)
        return starpu_wants(a, actor, lane);
    choose_types(a);
    tsm_paje_state_track(a->mapping, lane);
    if (lane->type != actor->type)
        return false;
    actor->reached = catalog_of(a)->containers.items[lane->container].start.time;
    return true;
}

TSM_INLINE uint32_t site_of(tsm_paje_activity *a, const piece *p, unsigned use)
{
    if (p->value != 0)
        return tsm_paje_state_site(a->mapping, p->value, use | (p->is_nested ? TSM_PAJE_NESTED : 0));
    return tsm_trace_site(a->mapping->trace, (tsm_site){.kind = TSM_KIND_STATE, .work = TSM_CLASS_IDLE});
}

TSM_INLINE void emit(tsm_paje_activity *a, tsm_paje_actor *worker, int64_t from, int64_t to, uint32_t site)
{
    worker->has_emitted = true;
    tsm_emit_span(a->mapping->emitter,
                  (tsm_span){.start = from, .end = to, .site = site, .track = worker->place.track});
}

static piece *oldest(tsm_paje_actor *actor)
{
    return actor->served < actor->waiting.count ? &actor->waiting.items[actor->served] : NULL;
}

static void add_waiting(tsm_paje_activity *a, tsm_paje_actor *actor, piece p)
{
    if (actor->served > actor->waiting.count / 2) {
        actor->waiting.count -= actor->served;
        memmove(actor->waiting.items, actor->waiting.items + actor->served, actor->waiting.count * sizeof p);
        actor->served = 0;
    }
    a->mapping->trace->failed |= !tsm_vec_push(&actor->waiting, p);
}

static const piece *first_after(tsm_paje_actor *thread, int64_t time)
{
    while (oldest(thread) && oldest(thread)->to <= time)
        thread->served++;
    return oldest(thread);
}

/* Fills the worker's gaps as far as the thread's states are known. */
static __attribute__((noinline)) void fill_gaps(tsm_paje_activity *a, tsm_paje_actor *worker, tsm_paje_actor *thread)
{
    unsigned use = a->workers_have_states ? TSM_PAJE_DRIVING : 0;
    for (piece *gap; (gap = oldest(worker));) {
        const piece *state = first_after(thread, gap->from);
        if (!state && thread->reached < gap->to)
            return;
        bool covers = state && state->from <= gap->from;
        int64_t to = state ? TSM_MIN(covers ? state->to : state->from, gap->to) : gap->to;
        emit(a, worker, gap->from, to, covers ? site_of(a, state, use) : site_of(a, gap, 0));
        gap->from = to;
        worker->served += to == gap->to;
    }
    first_after(thread, worker->reached);
}

static bool is_gap(const tsm_paje_catalog *catalog, uint32_t value)
{
    return value == 0 || tsm_str_is(tsm_paje_text(catalog, catalog->values.items[value].name), "Idle");
}

TSM_INLINE void take_piece(tsm_paje_activity *a, tsm_paje_actor *actor, piece p)
{
    if (actor->place.part == TSM_STARPU_THREAD) {
        if (p.value != 0)
            add_waiting(a, actor, p);
        return;
    }
    uint32_t site = site_of(a, &p, 0);
    if (a->mapping->trace->sites.items[site].work == TSM_CLASS_IDLE && actor->partner != 0 &&
        is_gap(catalog_of(a), p.value))
        add_waiting(a, actor, p);
    else
        emit(a, actor, p.from, p.to, site);
}

/* Cuts a stretch to the container's life and to the windows. In one that opened after it `began`, a state is stale. */
static __attribute__((noinline)) void take_stretch(tsm_paje_activity *a, uint32_t container, piece whole, int64_t began)
{
    tsm_paje_actor *actor = &a->actors.items[container];
    tsm_starpu_windows windows = actor->place.windows;
    int64_t born = catalog_of(a)->containers.items[container].start.time;
    whole.from = TSM_MAX(whole.from, born);
    for (size_t i = tsm_starpu_window_after(windows, whole.from); i < windows.count; i++) {
        const tsm_starpu_window *window = &windows.items[i];
        if (whole.from < window->from && window->to < whole.to && ++a->quiet_windows > MOST_QUIET_WINDOWS)
            return;
        piece p = {TSM_MAX(whole.from, window->from), TSM_MIN(whole.to, window->to),
                   began >= window->from ? whole.value : 0, whole.is_nested};
        actor->window = (tsm_starpu_window){TSM_MAX(window->from, born), window->to};
        if (p.from < p.to)
            take_piece(a, actor, p);
        if (window->to >= whole.to)
            break;
    }
}

void tsm_paje_activity_stretch(tsm_paje_activity *a, const tsm_paje_lane *lane, int64_t from, int64_t to)
{
    const tsm_paje_entry *top = lane->depth > 0 ? &lane->stack.items[lane->depth - 1] : NULL;
    piece whole = {from, to, top ? top->value : 0, lane->depth > 1};
    tsm_paje_actor *actor = &a->actors.items[lane->container], *partner = &a->actors.items[actor->partner];
    if (TSM_LIKELY(top && top->start >= actor->window.from && to <= actor->window.to))
        take_piece(a, actor, whole);
    else
        take_stretch(a, lane->container, whole, top ? top->start : 0);
    actor->reached = to;
    if (actor->partner == 0)
        return;
    if (actor->place.part == TSM_STARPU_THREAD)
        fill_gaps(a, partner, actor);
    else if (partner->type != 0)
        fill_gaps(a, actor, partner);
}

static void finish_worker(tsm_paje_activity *a, tsm_paje_actor *worker, uint32_t container)
{
    const tsm_paje_decoder *decoder = a->mapping->decoder;
    if (worker->type == 0) {
        join_thread(a, container);
        take_stretch(a, container, (piece){.from = INT64_MIN, .to = tsm_paje_end_of(decoder, container)}, 0);
    }
    if (worker->partner != 0) {
        tsm_paje_actor *thread = &a->actors.items[worker->partner];
        a->misled |= thread->type != 0 && own_thread(a, container) == 0;
        thread->reached = INT64_MAX;
        fill_gaps(a, worker, thread);
    }
    int64_t start = decoder->catalog.containers.items[container].start.time;
    if (!worker->has_emitted)
        emit(a, worker, start, start, site_of(a, &(piece){0}, 0));
}

bool tsm_paje_activity_finish(tsm_paje_activity *a)
{
    const tsm_paje_catalog *catalog = catalog_of(a);
    uint64_t with_other_stacks = 0;
    for (uint32_t id = 1; id < catalog->containers.count; id++) {
        tsm_paje_actor *actor = catalog->containers.items[id].is_attached ? actor_of(a, id) : NULL;
        if (actor && (a->mapping->is_starpu ? actor->place.part == TSM_STARPU_WORKER : actor->reached != INT64_MIN))
            finish_worker(a, actor, id);
        with_other_stacks += actor && actor->has_other_stacks;
    }
    if (!a->misled)
        tsm_problems_count(&a->mapping->trace->problems, &other_stacks, with_other_stacks, TSM_NOWHERE);
    return !a->misled;
}

tsm_status tsm_paje_activity_check(const tsm_paje_activity *a, tsm_error *err)
{
    if (a->quiet_windows > MOST_QUIET_WINDOWS)
        return tsm_fail(err, TSM_LIMIT, "the workers have no record in more than %d of their profiling windows",
                        MOST_QUIET_WINDOWS);
    return TSM_OK;
}

void tsm_paje_activity_free(tsm_paje_activity *a)
{
    for (size_t i = 0; i < a->actors.count; i++)
        tsm_vec_free(&a->actors.items[i].waiting);
    tsm_vec_free(&a->actors);
}
