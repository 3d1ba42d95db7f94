/* zones.c: threads and their CPU zones. This is where nearly all of a capture's bytes are. */
#include "read/tracy/sections.h"

enum {
    ZONE_BATCH = 512,
    HEAD_SIZE = 18, /* Location (2), start (8), extra (4) and child count (4). The end follows the children. */
    PREFETCH_DISTANCE = 1024, /* Another core decoded the block, so it is not in this one's cache. */
    SAMPLE_SIZE = 8 + 3,
};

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

static void send(tsm_tracy_capture *c, const tsm_tracy_zone *zones, size_t count)
{
    int64_t first = INT64_MAX, last = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        first = TSM_MIN(first, zones[i].start);
        last = TSM_MAX(last, TSM_MAX(zones[i].start, zones[i].end));
    }
    tsm_tracy_cover(c, first, last);
    if (c->visitor.zones && count > 0)
        c->visitor.zones(c->visitor.context, zones, count);
}

/* Gives where the zone after it goes. */
TSM_INLINE tsm_tracy_zone *put(tsm_tracy_capture *c, walk *w, tsm_tracy_zone *at, tsm_tracy_zone zone, int64_t end)
{
    *at = zone;
    at->end = end;
    if (TSM_LIKELY(++at < w->batch + ZONE_BATCH))
        return at;
    send(c, w->batch, ZONE_BATCH);
    return w->batch;
}

/* Gives the number of its children. */
TSM_INLINE uint32_t read_head(tsm_tracy_capture *c, int64_t clock, tsm_tracy_zone *zone)
{
    const uint8_t *p = tsm_tracy_take(&c->in, HEAD_SIZE);
    __builtin_prefetch(p + PREFETCH_DISTANCE);
    zone->location = (uint16_t)tsm_tracy_load(p, 2);
    zone->start = tsm_tracy_advance(&c->in, clock, tsm_tracy_load(p + 2, 8));
    zone->extra = (uint32_t)tsm_tracy_load(p + 10, 4);
    if (TSM_UNLIKELY(!c->locations[zone->location].label.data || zone->extra >= c->extra_count))
        tsm_tracy_contradiction(&c->in, "a zone has a location or a text that does not exist");
    return (uint32_t)tsm_tracy_load(p + 14, 4);
}

/* Tracy marks a zone that never ended with a negative end, and the clock really goes there. */
TSM_INLINE int64_t end_of(tsm_tracy_capture *c, int64_t start, int64_t clock)
{
    if (TSM_LIKELY(clock >= start && clock >= 0 && tsm_tracy_ok(&c->in)))
        return clock;
    return tsm_tracy_missing_end(c, tsm_tracy_ok(&c->in) ? clock : -1);
}

/* Inlined once for each value of `openings`. A zone with no children never touches the stack. */
TSM_INLINE void walk_zones(tsm_tracy_capture *c, walk *w, bool openings)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_zone *at = w->batch;
    int64_t clock = 0;
    for (uint32_t left = (uint32_t)tsm_tracy_uint(in, 4);;) {
        tsm_tracy_zone zone;
        if (left > 0) {
            left--;
            uint32_t children = read_head(c, clock, &zone);
            if (!tsm_tracy_ok(in)) {
                left = 0;
                continue;
            }
            clock = zone.start;
            if (openings)
                at = put(c, w, at, zone, TSM_OPENS);
            if (children > 0) {
                if (TSM_LIKELY(tsm_vec_push(&w->stack, (open_zone){zone, left}))) {
                    left = children;
                    continue;
                }
                tsm_tracy_allocated(in, false);
            }
        } else if (w->stack.count > 0) {
            const open_zone *parent = &w->stack.items[--w->stack.count];
            zone = parent->zone;
            left = parent->siblings_left;
        } else {
            break;
        }
        clock = tsm_tracy_read_time(in, clock);
        at = put(c, w, at, zone, end_of(c, zone.start, clock));
    }
    send(c, w->batch, (size_t)(at - w->batch));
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
    if (c->visitor.openings)
        walk_zones(c, w, true);
    else
        walk_zones(c, w, false);
    tsm_tracy_read_thread_messages(c, thread.id);
    tsm_tracy_skip_list(in, SAMPLE_SIZE); /* At context switches. */
    tsm_tracy_skip_list(in, SAMPLE_SIZE);
}

void tsm_tracy_read_threads(tsm_tracy_capture *c)
{
    tsm_tracy_enter(&c->in, "CPU zones");
    walk w = {0};
    tsm_tracy_skip(&c->in, 8 + 8); /* The counts of zones and of parents. */
    TSM_TRACY_EACH (&c->in, left)
        read_thread(c, &w);
    tsm_vec_free(&w.stack);
}
