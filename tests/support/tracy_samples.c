#include "support/tracy_samples.h"

static void add_threads(tsm_capture *c)
{
    int16_t step = tsm_capture_location(c, "Step", "game.cpp", 10), job = tsm_capture_location(c, NULL, "job.cpp", 20);
    int16_t script = tsm_capture_run_time_location(c, "a,\"b\"", "init.lua", 3);
    tsm_capture_thread(c, 11, "main");
    tsm_capture_open(c, step, 100, "level 1", NULL);
    tsm_capture_zone(c, script, 110, 140);
    tsm_capture_open(c, step, 150, NULL, NULL);
    tsm_capture_close(c, 170);
    tsm_capture_close(c, 200);
    tsm_capture_message(c, 105, "hello");
    tsm_capture_message(c, 400, "bye");
    tsm_capture_thread(c, 12, NULL);
    tsm_capture_open(c, job, 300, NULL, "load");
    tsm_capture_close(c, 350);
    tsm_capture_zone(c, job, 360, 360);
    tsm_capture_message(c, 310, "one, two");
}

tsm_capture *tsm_capture_tour(uint32_t version)
{
    tsm_capture *c = tsm_capture_new(version, 1000);
    add_threads(c);
    tsm_capture_frames(c, NULL, true, (int64_t[]){0, 5, 100, 300, 600}, 5);
    tsm_capture_frames(c, "audio", false, (int64_t[]){120, 130}, 2);
    tsm_capture_range(c, "intro", 90, 500);
    tsm_capture_gpu_context(c, NULL, 11);
    tsm_capture_gpu_open(c, tsm_capture_location(c, "pass", "gpu.cpp", 1), 500);
    tsm_capture_gpu_open(c, tsm_capture_location(c, "draw", "gpu.cpp", 2), 510);
    tsm_capture_gpu_close(c, 530);
    tsm_capture_gpu_close(c, 560);
    tsm_capture_plot(c, "queue");
    tsm_capture_point(c, 20, 1.9e-8);
    tsm_capture_point(c, 10, 2.5);
    tsm_capture_plot(c, NULL);
    tsm_capture_point(c, 30, 100);
    tsm_capture_pool(c, NULL);
    tsm_capture_allocation(c, 40, 20, 8);
    tsm_capture_allocation(c, 50, -1, 16);
    tsm_capture_allocation(c, 60, 5, 32);
    return c;
}

enum { DEEPEST = 6 };

typedef struct {
    tsm_capture *capture;
    uint64_t seed;
    tsm_drawn_zone *next, *end;
    int64_t clock;
    unsigned thread;
} drawing;

static int64_t draw_pause(drawing *d)
{
    return (int64_t)tsm_test_random_below(&d->seed, tsm_test_random_below(&d->seed, 500) == 0 ? 20000000000 : 20);
}

static int64_t draw_zone(drawing *d, int depth)
{
    tsm_drawn_zone *zone = d->next++;
    *zone = (tsm_drawn_zone){.start = d->clock += draw_pause(d), .thread = d->thread};
    zone->location = (unsigned)tsm_test_random_below(&d->seed, TSM_DRAWN_LOCATIONS);
    tsm_capture_open(d->capture, (int16_t)(zone->location + 1), zone->start, NULL, NULL);
    int64_t children = 0;
    while (depth < DEEPEST && d->next < d->end && tsm_test_random_below(&d->seed, 2) == 0)
        children += draw_zone(d, depth + 1);
    tsm_capture_close(d->capture, d->clock += draw_pause(d));
    zone->duration = d->clock - zone->start;
    zone->self = zone->duration - children;
    return zone->duration;
}

tsm_capture *tsm_capture_draw(uint64_t seed, tsm_drawn_zone *zones, size_t count)
{
    drawing d = {.capture = tsm_capture_new(TSM_CAPTURE_NEWEST, 1000000), .seed = seed, .next = zones};
    for (unsigned i = 0; i < TSM_DRAWN_LOCATIONS; i++)
        tsm_capture_location(d.capture, tsm_test_printf("z%u", i), "z.c", i);
    for (d.thread = 1; d.thread <= TSM_DRAWN_THREADS; d.thread++) {
        tsm_capture_thread(d.capture, 100 + d.thread, "worker");
        d.clock = 0;
        for (d.end = zones + count * d.thread / TSM_DRAWN_THREADS; d.next < d.end;)
            draw_zone(&d, 0);
    }
    return d.capture;
}
