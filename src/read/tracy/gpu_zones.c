/* gpu_zones.c: GPU contexts, their timelines and their zones. */
#include "read/tracy/sections.h"

enum { ZONE_BATCH = 256 };

static const tsm_problem_type timeless = {TSM_LOST, "GPU zone never got its time from the GPU and is left out",
                                          "GPU zones never got their times from the GPU and are left out"};

typedef struct {
    tsm_tracy_gpu_zone zone;
    uint64_t siblings_left;
} open_zone;

typedef struct {
    tsm_tracy_timeline timeline;
    int64_t cpu_clock, gpu_clock;
    TSM_VEC(open_zone) stack;
    size_t count;
    tsm_tracy_gpu_zone batch[ZONE_BATCH];
} walk;

static const char *api_name(uint64_t api)
{
    static const char *const names[] = {"GPU",   "OpenGL", "Vulkan", "OpenCL",  "Direct3D 12", "Direct3D 11",
                                        "Metal", "GPU",    "CUDA",   "rocprof", "WebGPU"};
    return names[api < TSM_COUNT(names) ? api : 0];
}

static void send(tsm_tracy_capture *c, walk *w)
{
    if (c->visitor.gpu_zones && w->count > 0)
        c->visitor.gpu_zones(c->visitor.context, w->batch, w->count);
    w->count = 0;
}

static void put(tsm_tracy_capture *c, walk *w, const tsm_tracy_gpu_zone *zone)
{
    w->batch[w->count++] = *zone;
    if (w->count == ZONE_BATCH)
        send(c, w);
}

/* Gives how many zones are left at the new level. */
static uint64_t open_next(tsm_tracy_capture *c, walk *w, uint64_t siblings_left)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_gpu_zone zone = {.end = TSM_OPENS, .cpu_end = TSM_OPENS};
    zone.cpu_start = w->cpu_clock = tsm_tracy_read_time(in, w->cpu_clock);
    zone.start = w->gpu_clock = tsm_tracy_read_time(in, w->gpu_clock);
    zone.location = (uint16_t)tsm_tracy_uint(in, 2);
    tsm_tracy_skip(in, 3); /* Call stack. */
    uint64_t thread = tsm_tracy_uint(in, 2), children = tsm_tracy_uint(in, 8);
    bool states_thread = thread > 0 && thread < c->thread_table.count;
    zone.thread_id = states_thread ? c->thread_table.items[thread] : w->timeline.thread_id;
    if (!tsm_tracy_is_location(c, zone.location))
        tsm_tracy_contradiction(in, "a zone has a location that does not exist");
    if (!tsm_tracy_may_nest(in, w->stack.count) ||
        !tsm_tracy_allocated(in, tsm_vec_push(&w->stack, (open_zone){zone, siblings_left})))
        return 0;
    if (c->visitor.openings && zone.start >= 0)
        put(c, w, &zone);
    return children;
}

/* Gives how many zones are left at the level above. */
static uint64_t close_innermost(tsm_tracy_capture *c, walk *w)
{
    tsm_tracy_cursor *in = &c->in;
    open_zone *open = &w->stack.items[--w->stack.count];
    tsm_tracy_gpu_zone *zone = &open->zone;
    zone->cpu_end = w->cpu_clock = tsm_tracy_read_time(in, w->cpu_clock);
    zone->end = w->gpu_clock = tsm_tracy_read_time(in, w->gpu_clock);
    tsm_tracy_skip(in, tsm_tracy_since(c, 0, 12, 4) ? 2 : 0); /* Query id. */
    if (!tsm_tracy_ok(in))
        zone->end = zone->cpu_end = -1;
    if (zone->start < 0) {
        tsm_problems_count(c->problems, &timeless, c->visitor.gpu_zones != NULL, TSM_NOWHERE);
        return open->siblings_left;
    }
    if (zone->end < zone->start)
        zone->end = tsm_tracy_missing_end(c, zone->end);
    tsm_tracy_cover(c, zone->start, TSM_MAX(zone->start, zone->end));
    put(c, w, zone);
    return open->siblings_left;
}

static void read_timeline(tsm_tracy_capture *c, walk *w, uint64_t owner)
{
    uint64_t thread_id = tsm_tracy_uint(&c->in, 8), left = tsm_tracy_uint(&c->in, 8);
    w->timeline.thread_id = thread_id ? thread_id : owner;
    w->cpu_clock = w->gpu_clock = 0;
    if (c->visitor.timeline && tsm_tracy_ok(&c->in))
        c->visitor.timeline(c->visitor.context, &w->timeline);
    while (left > 0 || w->stack.count > 0)
        left = left > 0 ? open_next(c, w, left - 1) : close_innermost(c, w);
    send(c, w);
}

static void read_context(tsm_tracy_capture *c, walk *w)
{
    tsm_tracy_cursor *in = &c->in;
    bool has_counters = tsm_tracy_since(c, 0, 12, 4);
    uint64_t owner = tsm_tracy_uint(in, 8);
    tsm_tracy_skip(in, 1 + 8 + 4); /* Calibrated, zone count, nanoseconds per tick. */
    w->timeline.api = api_name(tsm_tracy_uint(in, 1));
    tsm_tracy_string name = (tsm_tracy_string)tsm_tracy_uint(in, 3);
    w->timeline.context_name = name ? tsm_tracy_keep_text(c, name) : TSM_STR("");
    tsm_tracy_skip(in, 8); /* Timer overflow. */
    if (has_counters)
        tsm_tracy_skip_list(in, 8 + 3);
    TSM_TRACY_EACH (in, timelines)
        read_timeline(c, w, owner);
    if (!has_counters)
        return;
    TSM_TRACY_EACH (in, queries) {
        tsm_tracy_skip(in, 2);
        tsm_tracy_skip_list(in, 8 + 8);
    }
}

void tsm_tracy_read_gpu_contexts(tsm_tracy_capture *c)
{
    tsm_tracy_enter(&c->in, "GPU zones");
    walk w = {0};
    tsm_tracy_skip(&c->in, 8 + 8); /* The counts of zones and of parents. */
    TSM_TRACY_EACH_IN_TABLE (&c->in, index) {
        w.timeline.context = index;
        read_context(c, &w);
    }
    tsm_vec_free(&w.stack);
}
