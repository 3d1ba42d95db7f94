#include "read/pairs.h"

#include "base/sort.h"

enum {
    /* An async id is forgotten once it closes, so order is checked for groups of ids. A false alarm costs a reading. */
    ASYNC_GROUPS = 4096,
    DEEPEST_NAME_SEARCH = 1024,
};

static const tsm_problem_type stray_end = {TSM_LOST, "end event has no beginning and was left out",
                                           "end events have no beginning and were left out"};

/* A beginning that waits for its end. Index 0 is never used, and stands for none. */
typedef struct {
    tsm_span span;
    uint64_t name;
    void *args;
    int64_t own_end;
    size_t below; /* On its stack; or the next free one. */
    uint32_t category;
    bool in_use;
} open_span;

typedef struct {
    tsm_edge edge;
    int64_t own_end; /* The time of the end that follows this beginning in the file, or TSM_UNFINISHED. */
} kept_edge;

typedef struct {
    int64_t latest; /* Less the earliest possible time, so that zeroed means none yet. */
    size_t top;
    size_t last_kept; /* One more than the index of its last edge, if that is a beginning. */
} lane_stack;

struct tsm_pairs {
    tsm_pairs_plan plan;
    tsm_trace *trace;
    bool is_void;
    TSM_VEC(open_span) open;
    size_t first_free;
    TSM_VEC(lane_stack) lanes;
    tsm_map async_tops;
    TSM_VEC(kept_edge) kept;
    uint64_t strays, first_stray, swapped;
    int64_t async_latest[ASYNC_GROUPS];
};

tsm_pairs *tsm_pairs_new(tsm_pairs_plan plan)
{
    tsm_pairs *pairs = calloc(1, sizeof *pairs);
    if (!pairs || !tsm_vec_extend(&pairs->open, 1)) {
        tsm_pairs_free(pairs);
        return NULL;
    }
    pairs->plan = plan;
    pairs->trace = plan.emitter->trace;
    pairs->first_stray = UINT64_MAX;
    return pairs;
}

TSM_INLINE void emit(tsm_pairs *pairs, const open_span *open, int64_t end, void *end_args)
{
    tsm_span span = {.start = open->span.start, .end = end, .site = open->span.site, .track = open->span.track};
    if (open->args || end_args)
        pairs->plan.emit(pairs->plan.context, span, open->args, end_args);
    else
        tsm_emit_span(pairs->plan.emitter, span);
}

TSM_INLINE void begin_span(tsm_pairs *pairs, size_t *top, const tsm_edge *edge, int64_t own_end)
{
    size_t index = pairs->first_free ? pairs->first_free : pairs->open.count;
    if (!tsm_vec_extend(&pairs->open, index + 1)) {
        pairs->trace->failed = true;
        free(edge->args);
        return;
    }
    pairs->first_free = pairs->open.items[index].below;
    tsm_span span = {.start = edge->time, .end = TSM_UNFINISHED, .site = edge->site, .track = edge->track};
    pairs->open.items[index] = (open_span){span, edge->name, edge->args, own_end, *top, edge->category, true};
    *top = index;
    tsm_trace_cover(pairs->trace, edge->time, edge->time);
}

/* The link to the innermost open span that `edge` can end, or NULL. */
static size_t *find_beginning(tsm_pairs *pairs, size_t *link, const tsm_edge *edge)
{
    for (size_t depth = 0; *link != 0 && depth < DEEPEST_NAME_SEARCH; depth++) {
        open_span *open = &pairs->open.items[*link];
        if ((edge->name == 0 || edge->name == open->name) && (edge->category == 0 || edge->category == open->category))
            return link;
        link = &open->below;
    }
    return NULL;
}

static void end_span(tsm_pairs *pairs, size_t *top, const tsm_edge *edge)
{
    size_t *link = find_beginning(pairs, top, edge);
    if (link) {
        size_t index = *link;
        open_span *open = &pairs->open.items[index];
        pairs->swapped += open->own_end != TSM_UNFINISHED && open->own_end != edge->time;
        tsm_trace_cover(pairs->trace, edge->time, edge->time);
        pairs->trace->tracks.items[open->span.track].emitted_at_end = true;
        emit(pairs, open, edge->time, edge->args);
        free(open->args);
        *link = open->below;
        *open = (open_span){.below = pairs->first_free};
        pairs->first_free = index;
    } else {
        pairs->strays++;
        pairs->first_stray = TSM_MIN(pairs->first_stray, edge->offset);
    }
    free(edge->args);
}

TSM_INLINE void pair(tsm_pairs *pairs, const tsm_edge *edge, int64_t own_end)
{
    size_t async_top = 0, *top = &async_top;
    if (edge->lane != TSM_ASYNC_LANE) {
        top = &pairs->lanes.items[edge->lane].top;
    } else {
        uint64_t found = tsm_map_take(&pairs->async_tops, edge->key.low, edge->key.high);
        async_top = found == TSM_ABSENT ? 0 : (size_t)found;
    }
    if (edge->begins)
        begin_span(pairs, top, edge, own_end);
    else
        end_span(pairs, top, edge);
    if (async_top != 0 && !tsm_map_put(&pairs->async_tops, edge->key.low, edge->key.high, async_top))
        pairs->trace->failed = true;
}

/* Notes whether the edge comes too early, and gives true if its kind must be sorted. */
static bool must_sort(tsm_pairs *pairs, const tsm_edge *edge)
{
    bool async = edge->lane == TSM_ASYNC_LANE;
    bool *unsorted = async ? &pairs->plan.disorder->async : &pairs->plan.disorder->lanes.items[edge->lane];
    int64_t *latest =
        async ? &pairs->async_latest[edge->key.low % ASYNC_GROUPS] : &pairs->lanes.items[edge->lane].latest;
    if (!*unsorted && edge->time + TSM_TIME_LIMIT < *latest)
        *unsorted = pairs->is_void = true;
    *latest = edge->time + TSM_TIME_LIMIT;
    return *unsorted;
}

static bool keep(tsm_pairs *pairs, const tsm_edge *edge)
{
    if (!tsm_vec_push(&pairs->kept, (kept_edge){*edge, TSM_UNFINISHED}))
        return false;
    if (edge->lane != TSM_ASYNC_LANE) {
        size_t *last = &pairs->lanes.items[edge->lane].last_kept;
        if (!edge->begins && *last != 0 && pairs->kept.items[*last - 1].edge.time <= edge->time)
            pairs->kept.items[*last - 1].own_end = edge->time;
        *last = edge->begins ? pairs->kept.count : 0;
    }
    return true;
}

void tsm_pairs_add(tsm_pairs *pairs, const tsm_edge *edge)
{
    size_t lanes = edge->lane == TSM_ASYNC_LANE ? 0 : (size_t)edge->lane + 1;
    if (tsm_vec_extend(&pairs->lanes, lanes) && tsm_vec_extend(&pairs->plan.disorder->lanes, lanes)) {
        bool unsorted = must_sort(pairs, edge);
        if (pairs->is_void) { /* All that matters now is to find everything that needs sorting. */
            free(edge->args);
            return;
        }
        if (!unsorted) {
            pair(pairs, edge, TSM_UNFINISHED);
            return;
        }
        if (keep(pairs, edge))
            return;
    }
    pairs->trace->failed = true;
    free(edge->args);
}

static inline bool is_earlier(const kept_edge *a, const kept_edge *b)
{
    return a->edge.time < b->edge.time;
}

TSM_DEFINE_SORT(sort_edges, kept_edge, is_earlier)

bool tsm_pairs_finish(tsm_pairs *pairs)
{
    if (pairs->is_void)
        return false;
    pairs->trace->failed |= !sort_edges(pairs->kept.items, pairs->kept.count);
    for (size_t i = 0; i < pairs->kept.count; i++)
        pair(pairs, &pairs->kept.items[i].edge, pairs->kept.items[i].own_end);
    pairs->kept.count = 0;
    for (size_t i = 1; i < pairs->open.count; i++) {
        if (pairs->open.items[i].in_use)
            emit(pairs, &pairs->open.items[i], TSM_UNFINISHED, NULL);
    }
    tsm_problems_count(&pairs->trace->problems, &stray_end, pairs->strays, TSM_AT_BYTE(pairs->first_stray));
    return true;
}

uint64_t tsm_pairs_swapped(const tsm_pairs *pairs)
{
    return pairs->swapped;
}

void tsm_pairs_free(tsm_pairs *pairs)
{
    if (!pairs)
        return;
    for (size_t i = 0; i < pairs->open.count; i++)
        free(pairs->open.items[i].args);
    for (size_t i = 0; i < pairs->kept.count; i++)
        free(pairs->kept.items[i].edge.args);
    tsm_vec_free(&pairs->open);
    tsm_vec_free(&pairs->lanes);
    tsm_vec_free(&pairs->kept);
    tsm_map_free(&pairs->async_tops);
    free(pairs);
}
