/* tracy_layout.c: puts a capture's sections in order, as its version has them. */
#include "support/tracy_parts.h"

static void put_header(const tsm_capture *c, tsm_buf *out)
{
    tsm_buf_add_text(out, "tracy");
    for (int shift = 16; shift >= 0; shift -= 8)
        put(out, c->version >> shift, 1);
    fill(out, since(c, 12, 3) ? 16 : 24);
    put(out, (uint64_t)c->last_time, 8);
    put(out, c->on_demand ? 100 : 0, 8);
    put(out, TSM_CAPTURE_PID, 8);
    fill(out, 25);
    put(out, c->on_demand, since(c, 9, 2) ? 1 : 0);
    put_text(out, "demo @ noon");
    put_text(out, "demo");
    put(out, TSM_CAPTURE_UNIX_TIME, 8);
    fill(out, 8);
    put_text(out, "a host");
    for (int levels = since(c, 11, 2) ? 3 : 2; levels > 0; levels--)
        begin_single(out, 4);
    fill_list(out, 4);
    fill(out, 28);
}

static void put_ranges(tsm_capture *c, tsm_buf *out)
{
    if (since(c, 13, 5))
        begin_single(out, 2);
    if (since(c, 13, 4))
        put_list(out, &c->ranges);
    if (since(c, 13, 5))
        fill_list(out, 5);
    tsm_buf_free(&c->ranges.bytes);
}

static void put_tables(tsm_capture *c, tsm_buf *out)
{
    uint64_t location_count = c->locations.count;
    put_list(out, &c->strings);
    put_list(out, &c->keys);
    put_list(out, &c->thread_names);
    fill_list(out, 24);
    put_list(out, &c->thread_table);
    fill_list(out, 8);
    put_list(out, &c->locations);
    put(out, location_count + 1, 8);
    for (uint64_t id = 0; id <= location_count; id++)
        put(out, KEY_BASE + id, 8);
    put_list(out, &c->run_time_locations);
    fill_list(out, 10);
    fill_list(out, 10);
}

static int compare_messages(const void *left, const void *right)
{
    const message *a = left, *b = right;
    return a->time != b->time ? TSM_COMPARE(a->time, b->time) : TSM_COMPARE(a->handle, b->handle);
}

static void put_messages(tsm_capture *c, tsm_buf *out)
{
    if (c->messages.count > 1)
        qsort(c->messages.items, c->messages.count, sizeof(message), compare_messages);
    put(out, c->messages.count, 8);
    int64_t clock = 0;
    for (size_t i = 0; i < c->messages.count; i++) {
        put(out, c->messages.items[i].handle, 8);
        put_time(out, &clock, c->messages.items[i].time);
        put(out, c->messages.items[i].text - 1, 8);
        put(out, 3, 1);
        fill(out, since(c, 13, 2) ? 9 : 7);
    }
}

static void put_events(tsm_capture *c, tsm_buf *out)
{
    begin_single(out, 27); /* A lock. */
    fill_list(out, 8);
    fill_list(out, 12);
    put_messages(c, out);
    put_list(out, &c->extras);
    fill(out, 16);
    put_list(out, &c->threads);
    fill(out, 16);
    put_list(out, &c->contexts);
    put_list(out, &c->plots);
    put(out, c->pools.count, 8);
    put_list(out, &c->pools); /* Its count stands in for that of all allocations. */
}

static void put_stacks_and_images(tsm_buf *out)
{
    begin_single(out, 0);
    fill_counted(out, 2, 8);
    begin_single(out, 8);
    put(out, 2, 1);
    fill(out, 3 + 2 * 18);
    fill_list(out, 9);
    fill_counted(out, 4, 1);
    begin_single(out, 0);
    put(out, 8, 2);
    put(out, 4, 2);
    fill(out, 1 + 8 * 4 / 2);
}

static void put_scheduling(const tsm_capture *c, tsm_buf *out)
{
    begin_single(out, 8);
    fill_list(out, since(c, 11, 3) ? 36 : 35);
    fill(out, 8);
    fill_list(out, 18);
    for (int cpu = 1; cpu < 256; cpu++)
        put(out, 0, 8);
    fill_list(out, 16);
    fill_list(out, 24);
}

static void put_code(const tsm_capture *c, tsm_buf *out)
{
    fill(out, 16);
    fill_list(out, 32);
    begin_single(out, 8);
    fill_counted(out, 4, 1);
    if (!since(c, 8, 5)) {
        begin_single(out, 8);
        fill_counted(out, 2, 8);
    }
    fill_list(out, 16);
    begin_single(out, 8);
    for (int type = 0; type < 6; type++)
        fill_list(out, 8);
    begin_single(out, 0);
    fill_counted(out, 4, 1);
    fill_counted(out, 4, 1);
}

tsm_str tsm_capture_payload(tsm_capture *c)
{
    tsm_buf out = {0};
    tsm_capture_end_records(c);
    put_header(c, &out);
    put_list(&out, &c->frames);
    put_ranges(c, &out);
    put_tables(c, &out);
    put_events(c, &out);
    put_stacks_and_images(&out);
    put_scheduling(c, &out);
    put_code(c, &out);
    tsm_vec_free(&c->messages);
    tsm_vec_free(&c->cpu_counts);
    tsm_vec_free(&c->gpu_counts);
    free(c);
    return tsm_test_keep(&out);
}
