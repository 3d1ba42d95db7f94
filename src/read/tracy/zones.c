/* zones.c: threads and their CPU zones. This is where nearly all of a capture's bytes are. */
#include "read/tracy/sections.h"

enum {
    ZONE_BATCH = 512,
    HEAD_SIZE = 18, /* Location (2), start (8), extra (4) and child count (4). The end follows the children. */
    PREFETCH_DISTANCE = 1024, /* Another core decoded the block, so it is not in this one's cache. */
    END_SIZE = 8,
    SAMPLE_SIZE = 8 + 3,
};

/* A batch of such deltas, from such a time, stays in range. */
#define LARGEST_PLAIN_DELTA ((uint64_t)TSM_TIME_LIMIT / 2 / ZONE_BATCH)
#define LATEST_PLAIN_TIME (TSM_TIME_LIMIT / 2)

static const tsm_problem_type backwards = {TSM_LOST, "zone or frame ends before it starts, so its end is not used",
                                           "zones or frames end before they start, so their ends are not used"};

typedef struct {
    tsm_tracy_zone zone;
    uint32_t siblings_left;
} open_zone;

typedef struct {
    TSM_VEC(open_zone) stack;
    tsm_tracy_zone batch[ZONE_BATCH];
} walk;

int64_t tsm_tracy_missing_end(tsm_tracy_capture *c, int64_t end)
{
    if (end >= 0)
        tsm_problems_count(c->problems, &backwards, 1, TSM_AT_BYTE(tsm_tracy_block_begin(c->in.blocks)));
    return TSM_UNFINISHED;
}

bool tsm_tracy_may_nest(tsm_tracy_cursor *in, size_t depth)
{
    if (TSM_UNLIKELY(depth >= TSM_MOST_DEPTH))
        tsm_tracy_refuse(in, "zones nest more than 4,000,000 deep");
    return tsm_tracy_ok(in);
}

static void send(tsm_tracy_capture *c, const tsm_tracy_zone *zones, size_t count)
{
    if (c->visitor.zones && count > 0)
        c->visitor.zones(c->visitor.context, zones, count);
}

/* Gives where the zone after it goes. */
static tsm_tracy_zone *put(tsm_tracy_capture *c, walk *w, tsm_tracy_zone *at, tsm_tracy_zone zone, int64_t end)
{
    *at = zone;
    at->end = end;
    if (TSM_LIKELY(++at < w->batch + ZONE_BATCH))
        return at;
    send(c, w->batch, ZONE_BATCH);
    return w->batch;
}

TSM_INLINE bool exists(const tsm_tracy_capture *c, const tsm_tracy_zone *zone)
{
    return tsm_tracy_is_location(c, zone->location) && zone->extra < c->extra_count;
}

/* Gives the number of its children. */
static uint32_t read_head(tsm_tracy_capture *c, int64_t clock, tsm_tracy_zone *zone)
{
    const uint8_t *p = tsm_tracy_take(&c->in, HEAD_SIZE);
    zone->location = (uint16_t)tsm_tracy_load(p, 2);
    zone->start = tsm_tracy_advance(&c->in, clock, tsm_tracy_load(p + 2, 8));
    zone->extra = (uint32_t)tsm_tracy_load(p + 10, 4);
    if (!exists(c, zone))
        tsm_tracy_contradiction(&c->in, "a zone has a location or a text that does not exist");
    return (uint32_t)tsm_tracy_load(p + 14, 4);
}

/* Tracy marks a zone that never ended with a negative end, and the clock really goes there. */
static int64_t end_of(tsm_tracy_capture *c, int64_t start, int64_t clock)
{
    if (TSM_LIKELY(clock >= start && clock >= 0 && tsm_tracy_ok(&c->in)))
        return clock;
    return tsm_tracy_missing_end(c, tsm_tracy_ok(&c->in) ? clock : -1);
}

/* Where a thread's walk stands. */
typedef struct {
    tsm_tracy_zone *at; /* In the batch. */
    int64_t clock;
    uint32_t left; /* The zones still to come under the innermost open one. */
} position;

/* Takes the next start or end, whatever is odd about it. A zone with no children never touches the stack. */
static position step_with_care(tsm_tracy_capture *c, walk *w, position now)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_zone zone;
    if (now.left > 0) {
        now.left--;
        uint32_t children = read_head(c, now.clock, &zone);
        if (!tsm_tracy_may_nest(in, w->stack.count))
            return (position){now.at, now.clock, 0};
        now.clock = zone.start;
        tsm_tracy_cover(c, zone.start, zone.start);
        if (c->visitor.openings)
            now.at = put(c, w, now.at, zone, TSM_OPENS);
        if (children > 0 && tsm_tracy_allocated(in, tsm_vec_push(&w->stack, (open_zone){zone, now.left})))
            return (position){now.at, now.clock, children};
    } else {
        const open_zone *parent = &w->stack.items[--w->stack.count];
        zone = parent->zone;
        now.left = parent->siblings_left;
    }
    now.clock = tsm_tracy_read_time(in, now.clock);
    int64_t end = end_of(c, zone.start, now.clock);
    tsm_tracy_cover(c, zone.start, TSM_MAX(zone.start, end));
    now.at = put(c, w, now.at, zone, end);
    return now;
}

/* How many steps are sure to stay within the block, the batch and the stack. */
static size_t safe_steps(const tsm_tracy_cursor *in, const walk *w, position now)
{
    size_t in_block = (size_t)(in->end - in->pos) / (HEAD_SIZE + END_SIZE);
    size_t in_batch = (size_t)(w->batch + ZONE_BATCH - 1 - now.at) / 2;
    size_t in_stack = TSM_MIN(w->stack.capacity, TSM_MOST_DEPTH) - w->stack.count;
    return TSM_MIN(TSM_MIN(in_block, in_batch), in_stack);
}

/* Takes steps for as long as nothing is odd, with all of its state in registers. Time only moves forward here, and in
 * deltas so small that it stays in range. Inlined once for each value of `openings`. */
TSM_INLINE position run_ahead(tsm_tracy_capture *c, walk *w, position now, bool openings)
{
    const uint8_t *p = c->in.pos;
    open_zone *top = w->stack.items + w->stack.count;
    for (size_t steps = safe_steps(&c->in, w, now); steps > 0; steps--) {
        if (now.left == 0) {
            uint64_t delta = tsm_tracy_load(p, END_SIZE);
            if (TSM_UNLIKELY(top == w->stack.items || delta >= LARGEST_PLAIN_DELTA || now.clock < top[-1].zone.start))
                break;
            p += END_SIZE;
            now.left = (--top)->siblings_left;
            *now.at = top->zone;
            now.at++->end = now.clock += (int64_t)delta;
            continue;
        }
        __builtin_prefetch(p + PREFETCH_DISTANCE);
        uint64_t delta = tsm_tracy_load(p + 2, 8), length = tsm_tracy_load(p + HEAD_SIZE, END_SIZE);
        uint32_t children = (uint32_t)tsm_tracy_load(p + 14, 4);
        tsm_tracy_zone zone = {
            .end = TSM_OPENS, .extra = (uint32_t)tsm_tracy_load(p + 10, 4), .location = (uint16_t)tsm_tracy_load(p, 2)};
        if (TSM_UNLIKELY(delta >= LARGEST_PLAIN_DELTA || !exists(c, &zone)))
            break;
        zone.start = now.clock + (int64_t)delta;
        if (children > 0) {
            if (openings)
                *now.at++ = zone;
            *top++ = (open_zone){zone, now.left - 1};
            now = (position){now.at, zone.start, children};
            p += HEAD_SIZE;
            continue;
        }
        if (TSM_UNLIKELY(length >= LARGEST_PLAIN_DELTA))
            break;
        if (openings)
            *now.at++ = zone;
        zone.end = zone.start + (int64_t)length;
        *now.at = zone;
        now = (position){now.at + 1, zone.end, now.left - 1};
        p += HEAD_SIZE + END_SIZE;
    }
    c->in.pos = p;
    w->stack.count = (size_t)(top - w->stack.items);
    return now;
}

static void walk_zones(tsm_tracy_capture *c, walk *w)
{
    position now = {w->batch, 0, (uint32_t)tsm_tracy_uint(&c->in, 4)};
    while (now.left > 0 || w->stack.count > 0) {
        now = step_with_care(c, w, now);
        /* From a time that is covered already, the last one reached covers all between. */
        if (!tsm_tracy_ok(&c->in) || now.clock < TSM_MAX(c->facts.first, 0) || now.clock >= LATEST_PLAIN_TIME)
            continue;
        int64_t from = now.clock;
        now = c->visitor.openings ? run_ahead(c, w, now, true) : run_ahead(c, w, now, false);
        if (now.clock != from)
            tsm_tracy_cover(c, now.clock, now.clock);
    }
    send(c, w->batch, (size_t)(now.at - w->batch));
}

static void read_thread(tsm_tracy_capture *c, walk *w)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_thread thread = {.id = tsm_tracy_uint(in, 8)};
    tsm_tracy_skip(in, 8 + 8); /* The counts of zones and of kernel samples. */
    thread.is_fiber = tsm_tracy_uint(in, 1) != 0;
    tsm_tracy_skip(in, tsm_tracy_since(c, 0, 11, 1) ? 4 : 0); /* Group hint. */
    if (!tsm_tracy_ok(in))
        return;
    thread.position = tsm_tracy_thread_position(c, thread.id);
    thread.name = tsm_tracy_thread_name(c, thread.id);
    if (c->visitor.thread)
        c->visitor.thread(c->visitor.context, &thread);
    walk_zones(c, w);
    tsm_tracy_read_thread_messages(c, thread.id);
    tsm_tracy_skip_list(in, SAMPLE_SIZE); /* At context switches. */
    tsm_tracy_skip_list(in, SAMPLE_SIZE);
}

void tsm_tracy_read_threads(tsm_tracy_capture *c)
{
    tsm_tracy_enter(&c->in, "CPU zones");
    walk w = {0};
    tsm_tracy_allocated(&c->in, tsm_vec_reserve(&w.stack, ZONE_BATCH));
    tsm_tracy_skip(&c->in, 8 + 8); /* The counts of zones and of parents. */
    TSM_TRACY_EACH_IN_TABLE (&c->in, index)
        read_thread(c, &w);
    tsm_vec_free(&w.stack);
}
