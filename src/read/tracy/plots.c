/* plots.c: stored plots, and the usage of each memory pool, which is rebuilt from its allocations. */
#include "read/tracy/sections.h"

enum { PLOT_OF_CPU_LOAD = 2, ALLOCATION_SIZE = 42 };

typedef struct {
    int64_t time;
    uint64_t size;
    uint64_t order; /* Of allocation; it settles equal times. */
} release;

typedef struct {
    TSM_VEC(release) pending; /* A heap with the earliest on top. It holds only allocations that are live. */
    uint64_t in_use;
} pool_usage;

static void announce(tsm_tracy_capture *c, uint64_t key, const char *own_name, bool is_memory)
{
    if (!c->visitor.plot || !tsm_tracy_ok(&c->in))
        return;
    tsm_str name = own_name ? tsm_str_of(own_name) : tsm_tracy_name(c, tsm_tracy_string_of_key(c, key));
    c->visitor.plot(c->visitor.context, &(tsm_tracy_plot){name, is_memory});
}

static void read_points(tsm_tracy_capture *c)
{
    int64_t time = 0;
    TSM_TRACY_EACH (&c->in, left) {
        double value;
        time = tsm_tracy_read_time(&c->in, time);
        memcpy(&value, tsm_tracy_take(&c->in, sizeof value), sizeof value);
        if (!tsm_tracy_ok(&c->in))
            return;
        tsm_tracy_cover(c, time, time);
        if (c->visitor.point)
            c->visitor.point(c->visitor.context, time, value);
    }
}

void tsm_tracy_read_plots(tsm_tracy_capture *c)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_enter(in, "plots");
    TSM_TRACY_EACH_IN_TABLE (in, index) {
        uint64_t kind = tsm_tracy_uint(in, 1);
        tsm_tracy_skip(in, 1 + (tsm_tracy_since(c, 0, 8, 3) ? 1 + 1 + 4 : 0)); /* Format; stepped, filled, colour. */
        uint64_t key = tsm_tracy_uint(in, 8);
        tsm_tracy_skip(in, 3 * 8); /* Minimum, maximum and sum. */
        announce(c, key, kind == PLOT_OF_CPU_LOAD ? "CPU usage" : NULL, false);
        read_points(c);
    }
}

static bool is_earlier(const release *a, const release *b)
{
    return a->time != b->time ? a->time < b->time : a->order < b->order;
}

static bool push_release(pool_usage *usage, release added)
{
    if (!tsm_vec_push(&usage->pending, added))
        return false;
    release *heap = usage->pending.items;
    size_t at = usage->pending.count - 1;
    for (; at > 0 && is_earlier(&added, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
    return true;
}

static release pop_release(pool_usage *usage)
{
    release *heap = usage->pending.items;
    size_t count = --usage->pending.count, at = 0;
    release earliest = heap[0], moving = heap[count];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && is_earlier(&heap[child + 1], &heap[child]);
        if (!is_earlier(&heap[child], &moving))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moving;
    return earliest;
}

static void release_until(tsm_tracy_capture *c, pool_usage *usage, int64_t time)
{
    while (usage->pending.count > 0 && usage->pending.items[0].time <= time) {
        release next = pop_release(usage);
        usage->in_use -= next.size;
        c->visitor.point(c->visitor.context, next.time, (double)usage->in_use);
    }
}

static void read_allocations(tsm_tracy_capture *c, uint64_t count)
{
    tsm_tracy_cursor *in = &c->in;
    pool_usage usage = {0};
    int64_t time = 0;
    for (uint64_t i = 0; i < count; i++) {
        const uint8_t *p = tsm_tracy_take(in, ALLOCATION_SIZE);
        uint64_t size = tsm_tracy_load(p + 8, 8), lifetime = tsm_tracy_load(p + 30, 8);
        bool is_freed = (int64_t)lifetime >= 0;
        time = tsm_tracy_advance(in, time, tsm_tracy_load(p + 22, 8));
        int64_t end = is_freed ? tsm_tracy_advance(in, time, lifetime) : time;
        if (!tsm_tracy_ok(in))
            break;
        tsm_tracy_cover(c, time, end);
        if (!c->visitor.point)
            continue;
        release_until(c, &usage, time);
        usage.in_use += size;
        c->visitor.point(c->visitor.context, time, (double)usage.in_use);
        if (is_freed)
            tsm_tracy_allocated(in, push_release(&usage, (release){end, size, i}));
    }
    if (tsm_tracy_ok(in)) /* Otherwise the total from here on would lack the allocations that are lost. */
        release_until(c, &usage, INT64_MAX);
    tsm_vec_free(&usage.pending);
}

void tsm_tracy_read_memory_pools(tsm_tracy_capture *c)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_enter(in, "memory events");
    uint64_t pools = tsm_tracy_uint(in, 8);
    tsm_tracy_skip(in, 8); /* The count of all allocations. */
    for (uint64_t index = 0; tsm_tracy_more_in_table(in, pools, index); index++) {
        uint64_t key = tsm_tracy_uint(in, 8), count = tsm_tracy_uint(in, 8);
        tsm_tracy_skip(in, 8 + 8); /* The counts of live and of freed allocations. */
        if (count > 0)
            announce(c, key, key == 0 ? "Memory usage" : NULL, true);
        read_allocations(c, count);
        tsm_tracy_skip(in, 4 * 8); /* Highest and lowest address, bytes in use, the name again. */
    }
}
