#include "read/chrome/pairs.h"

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
    tsm_chrome_args *args;
    size_t below; /* On its stack; or the next free one. */
    bool in_use;
} open_span;

typedef struct {
    int64_t latest; /* Less the earliest possible time, so that zeroed means none yet. */
    size_t top;
} lane_stack;

struct tsm_chrome_pairs {
    tsm_chrome_details *details;
    tsm_trace *trace;
    tsm_chrome_disorder *disorder;
    bool is_void;
    TSM_VEC(open_span) open;
    size_t first_free;
    TSM_VEC(lane_stack) lanes;
    tsm_map async_tops;
    TSM_VEC(tsm_chrome_edge) kept;
    uint64_t strays, first_stray;
    int64_t async_latest[ASYNC_GROUPS];
};

tsm_chrome_pairs *tsm_chrome_pairs_new(tsm_chrome_details *details, tsm_chrome_disorder *disorder)
{
    tsm_chrome_pairs *pairs = calloc(1, sizeof *pairs);
    if (!pairs || !tsm_vec_extend(&pairs->open, 1)) {
        tsm_chrome_pairs_free(pairs);
        return NULL;
    }
    pairs->details = details;
    pairs->trace = details->emitter->trace;
    pairs->disorder = disorder;
    pairs->first_stray = UINT64_MAX;
    return pairs;
}

static void begin_span(tsm_chrome_pairs *pairs, size_t *top, const tsm_chrome_edge *edge)
{
    size_t index = pairs->first_free ? pairs->first_free : pairs->open.count;
    if (!tsm_vec_extend(&pairs->open, index + 1)) {
        pairs->trace->failed = true;
        free(edge->args);
        return;
    }
    pairs->first_free = pairs->open.items[index].below;
    tsm_span span = {.start = edge->time, .end = TSM_UNFINISHED, .site = edge->site, .track = edge->track};
    pairs->open.items[index] = (open_span){span, edge->name, edge->args, *top, true};
    *top = index;
    tsm_trace_cover(pairs->trace, edge->time, edge->time);
}

/* The link to the innermost open span that `edge` can end, or NULL. */
static size_t *find_beginning(tsm_chrome_pairs *pairs, size_t *link, const tsm_chrome_edge *edge)
{
    for (size_t depth = 0; *link != 0 && depth < DEEPEST_NAME_SEARCH; depth++) {
        open_span *open = &pairs->open.items[*link];
        if (edge->name == 0 || edge->name == open->name)
            return link;
        link = &open->below;
    }
    return NULL;
}

static void end_span(tsm_chrome_pairs *pairs, size_t *top, const tsm_chrome_edge *edge)
{
    size_t *link = find_beginning(pairs, top, edge);
    if (link) {
        size_t index = *link;
        open_span *open = &pairs->open.items[index];
        open->span.end = edge->time;
        tsm_trace_cover(pairs->trace, edge->time, edge->time);
        pairs->trace->tracks.items[open->span.track].emitted_at_end = true;
        tsm_chrome_emit(pairs->details, open->span, open->args, edge->args);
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

static void pair(tsm_chrome_pairs *pairs, const tsm_chrome_edge *edge)
{
    size_t async_top = 0, *top = &async_top;
    if (edge->lane != TSM_CHROME_ASYNC) {
        top = &pairs->lanes.items[edge->lane].top;
    } else {
        uint64_t found = tsm_map_take(&pairs->async_tops, edge->key.low, edge->key.high);
        async_top = found == TSM_ABSENT ? 0 : (size_t)found;
    }
    if (edge->begins)
        begin_span(pairs, top, edge);
    else
        end_span(pairs, top, edge);
    if (async_top != 0 && !tsm_map_put(&pairs->async_tops, edge->key.low, edge->key.high, async_top))
        pairs->trace->failed = true;
}

/* Notes whether the edge comes too early, and gives true if its kind must be sorted. */
static bool must_sort(tsm_chrome_pairs *pairs, const tsm_chrome_edge *edge)
{
    bool async = edge->lane == TSM_CHROME_ASYNC;
    bool *unsorted = async ? &pairs->disorder->async : &pairs->disorder->lanes.items[edge->lane];
    int64_t *latest =
        async ? &pairs->async_latest[edge->key.low % ASYNC_GROUPS] : &pairs->lanes.items[edge->lane].latest;
    if (!*unsorted && edge->time + TSM_TIME_LIMIT < *latest)
        *unsorted = pairs->is_void = true;
    *latest = edge->time + TSM_TIME_LIMIT;
    return *unsorted;
}

void tsm_chrome_pairs_add(tsm_chrome_pairs *pairs, const tsm_chrome_edge *edge)
{
    size_t lanes = edge->lane == TSM_CHROME_ASYNC ? 0 : (size_t)edge->lane + 1;
    if (tsm_vec_extend(&pairs->lanes, lanes) && tsm_vec_extend(&pairs->disorder->lanes, lanes)) {
        bool keep = must_sort(pairs, edge);
        if (pairs->is_void) { /* All that matters now is to find everything that needs sorting. */
            free(edge->args);
            return;
        }
        if (!keep) {
            pair(pairs, edge);
            return;
        }
        if (tsm_vec_push(&pairs->kept, *edge))
            return;
    }
    pairs->trace->failed = true;
    free(edge->args);
}

static int compare_edges(const void *left, const void *right)
{
    const tsm_chrome_edge *a = left, *b = right;
    return a->time != b->time ? TSM_COMPARE(a->time, b->time) : TSM_COMPARE(a->offset, b->offset);
}

bool tsm_chrome_pairs_finish(tsm_chrome_pairs *pairs)
{
    if (pairs->is_void)
        return false;
    if (pairs->kept.count > 0)
        qsort(pairs->kept.items, pairs->kept.count, sizeof *pairs->kept.items, compare_edges);
    for (size_t i = 0; i < pairs->kept.count; i++)
        pair(pairs, &pairs->kept.items[i]);
    pairs->kept.count = 0;
    for (size_t i = 1; i < pairs->open.count; i++) {
        if (pairs->open.items[i].in_use)
            tsm_chrome_emit(pairs->details, pairs->open.items[i].span, pairs->open.items[i].args, NULL);
    }
    tsm_problems_count(&pairs->trace->problems, &stray_end, pairs->strays, TSM_AT_BYTE(pairs->first_stray));
    return true;
}

void tsm_chrome_pairs_free(tsm_chrome_pairs *pairs)
{
    if (!pairs)
        return;
    for (size_t i = 0; i < pairs->open.count; i++)
        free(pairs->open.items[i].args);
    for (size_t i = 0; i < pairs->kept.count; i++)
        free(pairs->kept.items[i].args);
    tsm_vec_free(&pairs->open);
    tsm_vec_free(&pairs->lanes);
    tsm_vec_free(&pairs->kept);
    tsm_map_free(&pairs->async_tops);
    free(pairs);
}
