/* unused.c: the sections that are only walked over. */
#include "read/tracy/sections.h"

enum { CPU_SLOTS = 256, HARDWARE_SAMPLE_TYPES = 6 };

void tsm_tracy_skip_locks(tsm_tracy_capture *c)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_enter(in, "locks");
    TSM_TRACY_EACH (in, left) {
        tsm_tracy_skip(in, 4 + 3 + 2 + 1 + 1 + 8 + 8); /* Id, name, location, kind, validity and lifetime. */
        tsm_tracy_skip_list(in, 8);                    /* Threads. */
        tsm_tracy_skip_list(in, 12);                   /* Events. */
    }
}

/* A list whose entries are a key, a count of `count_size` bytes and that many items. */
static void skip_list_of_lists(tsm_tracy_cursor *in, size_t key_size, size_t count_size, size_t item_size)
{
    TSM_TRACY_EACH (in, left) {
        tsm_tracy_skip(in, key_size);
        tsm_tracy_skip_items(in, tsm_tracy_uint(in, count_size), item_size);
    }
}

static void skip_call_stacks(tsm_tracy_cursor *in)
{
    tsm_tracy_enter(in, "call stacks");
    skip_list_of_lists(in, 0, 2, 8);
    TSM_TRACY_EACH (in, frames) {
        tsm_tracy_skip(in, 8);
        uint64_t functions = tsm_tracy_uint(in, 1);
        tsm_tracy_skip(in, 3 + functions * (3 + 3 + 4 + 8));
    }
    tsm_tracy_skip_list(in, 9); /* Application notes. */
}

static void skip_frame_images(tsm_tracy_cursor *in)
{
    tsm_tracy_enter(in, "frame images");
    tsm_tracy_skip(in, tsm_tracy_uint(in, 4)); /* Dictionary. */
    TSM_TRACY_EACH (in, left) {
        uint64_t width = tsm_tracy_uint(in, 2), height = tsm_tracy_uint(in, 2);
        in->image_bytes += width * height / 2;
        tsm_tracy_skip(in, 1 + width * height / 2);
    }
}

static void skip_scheduling(tsm_tracy_capture *c)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_enter(in, "context switches");
    skip_list_of_lists(in, 8, 8, 3 * 8 + 3 + 8 + (tsm_tracy_since(c, 0, 11, 3) ? 1 : 0)); /* By thread. */
    tsm_tracy_skip(in, 8);
    for (int cpu = 0; cpu < CPU_SLOTS; cpu++)
        tsm_tracy_skip_list(in, 8 + 8 + 2);
    tsm_tracy_skip_list(in, 8 + 8);         /* Thread to process. */
    tsm_tracy_skip_list(in, 8 + 8 + 4 + 4); /* Totals. */
}

static void skip_symbols(tsm_tracy_capture *c)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_enter(in, "symbols");
    tsm_tracy_skip(in, 8 + 8);
    tsm_tracy_skip_list(in, 32);
    skip_list_of_lists(in, 8, 4, 1); /* Machine code. */
    if (!tsm_tracy_since(c, 0, 8, 5))
        skip_list_of_lists(in, 8, 2, 8); /* Source line to addresses. */
    tsm_tracy_skip_list(in, 8 + 8);      /* Address to symbol. */
}

static void skip_hardware_samples(tsm_tracy_cursor *in)
{
    tsm_tracy_enter(in, "hardware samples");
    TSM_TRACY_EACH (in, addresses) {
        tsm_tracy_skip(in, 8);
        for (int type = 0; type < HARDWARE_SAMPLE_TYPES; type++)
            tsm_tracy_skip_list(in, 8);
    }
}

static void skip_source_files(tsm_tracy_cursor *in)
{
    tsm_tracy_enter(in, "source files");
    TSM_TRACY_EACH (in, left) {
        tsm_tracy_skip(in, tsm_tracy_uint(in, 4)); /* Path. */
        tsm_tracy_skip(in, tsm_tracy_uint(in, 4)); /* Content. */
    }
}

void tsm_tracy_skip_tail(tsm_tracy_capture *c)
{
    skip_call_stacks(&c->in);
    skip_frame_images(&c->in);
    skip_scheduling(c);
    skip_symbols(c);
    skip_hardware_samples(&c->in);
    skip_source_files(&c->in);
}
