/* tracy_writer.c: encodes each thing that a test records, into the list that it belongs to. */
#include "support/tracy_parts.h"

enum { ISSUE_DELAY = 5 };

static tsm_buf *item(list *l)
{
    l->count++;
    return &l->bytes;
}

/* Gives the place of a count that starts at 0. */
static size_t put_count(tsm_buf *out, size_t size)
{
    put(out, 0, size);
    return out->size - size;
}

static void count_one(tsm_buf *out, size_t place)
{
    while (++((unsigned char *)out->data)[place] == 0)
        place++;
}

static uint32_t string(tsm_capture *c, const char *text)
{
    if (!text)
        return 0;
    put(&c->strings.bytes, HANDLE_BASE + c->strings.count + 1, 8);
    put_text(item(&c->strings), text);
    return (uint32_t)c->strings.count;
}

static uint64_t key(tsm_capture *c, const char *text)
{
    uint32_t index = string(c, text);
    if (index == 0)
        return 0;
    put(item(&c->keys), KEY_BASE + index, 8);
    put(&c->keys.bytes, HANDLE_BASE + index, 8);
    return KEY_BASE + index;
}

static void put_ref(tsm_capture *c, tsm_buf *out, const char *text, bool by_position)
{
    put(out, by_position ? string(c, text) - 1 : key(c, text), 8);
    put(out, text ? 2 | by_position : 0, 1);
}

tsm_capture *tsm_capture_new(uint32_t version, int64_t last_time)
{
    tsm_capture *c = calloc(1, sizeof *c);
    if (!c)
        abort();
    c->version = version;
    c->last_time = last_time;
    put(item(&c->thread_table), 0, 8);
    put(item(&c->extras), 0, 8);
    put(&c->extras.bytes, 0, 4);
    return c;
}

void tsm_capture_set_on_demand(tsm_capture *c)
{
    c->on_demand = true;
}

static void put_location(tsm_capture *c, list *l, const char *name, const char *file, uint32_t line)
{
    bool by_position = l == &c->run_time_locations;
    put_ref(c, item(l), name, by_position);
    put_ref(c, &l->bytes, "function", by_position);
    put_ref(c, &l->bytes, file, by_position);
    put(&l->bytes, line, 4);
    fill(&l->bytes, 4);
}

int16_t tsm_capture_location(tsm_capture *c, const char *name, const char *file, uint32_t line)
{
    put(&c->locations.bytes, KEY_BASE + c->locations.count + 1, 8);
    put_location(c, &c->locations, name, file, line);
    return (int16_t)c->locations.count;
}

int16_t tsm_capture_run_time_location(tsm_capture *c, const char *name, const char *file, uint32_t line)
{
    put_location(c, &c->run_time_locations, name, file, line);
    return (int16_t)(0 - c->run_time_locations.count);
}

static void end_thread(tsm_capture *c)
{
    if (c->threads.count == 0)
        return;
    assert_int_equal(c->cpu_counts.count--, 1);
    put_list(&c->threads.bytes, &c->thread_messages);
    fill_list(&c->threads.bytes, 11);
    fill_list(&c->threads.bytes, 11);
}

static void end_context(tsm_capture *c)
{
    if (c->contexts.count == 0)
        return;
    assert_int_equal(c->gpu_counts.count--, 1);
    if (since(c, 12, 4)) {
        begin_single(&c->contexts.bytes, 2);
        fill_list(&c->contexts.bytes, 16);
    }
}

static void end_pool(tsm_capture *c)
{
    fill(&c->pools.bytes, c->pools.count > 0 ? 32 : 0);
}

void tsm_capture_end_records(tsm_capture *c)
{
    end_thread(c);
    end_context(c);
    end_pool(c);
}

void tsm_capture_thread(tsm_capture *c, uint64_t id, const char *name)
{
    end_thread(c);
    if (name) {
        put(item(&c->thread_table), id, 8);
        put(item(&c->thread_names), id, 8);
        put(&c->thread_names.bytes, HANDLE_BASE + string(c, name), 8);
    }
    tsm_buf *out = item(&c->threads);
    put(out, id, 8);
    fill(out, 16);
    put(out, 0, 1);
    fill(out, since(c, 11, 1) ? 4 : 0);
    assert_true(tsm_vec_push(&c->cpu_counts, put_count(out, 4)));
    c->cpu_clock = 0;
}

void tsm_capture_open(tsm_capture *c, int16_t location, int64_t start, const char *text, const char *name)
{
    tsm_buf *out = &c->threads.bytes;
    count_one(out, *tsm_vec_last(&c->cpu_counts));
    put(out, (uint16_t)location, 2);
    put_time(out, &c->cpu_clock, start);
    put(out, text || name ? c->extras.count : 0, 4);
    assert_true(tsm_vec_push(&c->cpu_counts, put_count(out, 4)));
    if (text || name) {
        fill(item(&c->extras), 3);
        put(&c->extras.bytes, string(c, text), 3);
        put(&c->extras.bytes, string(c, name), 3);
        fill(&c->extras.bytes, 3);
    }
}

void tsm_capture_close(tsm_capture *c, int64_t end)
{
    c->cpu_counts.count--;
    put_time(&c->threads.bytes, &c->cpu_clock, end);
}

void tsm_capture_zone(tsm_capture *c, int16_t location, int64_t start, int64_t end)
{
    tsm_capture_open(c, location, start, NULL, NULL);
    tsm_capture_close(c, end);
}

void tsm_capture_message(tsm_capture *c, int64_t time, const char *text)
{
    message added = {HANDLE_BASE + c->messages.count, time, string(c, text)};
    put(item(&c->thread_messages), added.handle, 8);
    assert_true(tsm_vec_push(&c->messages, added));
}

void tsm_capture_gpu_context(tsm_capture *c, const char *name, uint64_t thread_id)
{
    end_context(c);
    tsm_buf *out = item(&c->contexts);
    put(out, 0, 8);
    fill(out, 13);
    put(out, 2, 1);
    put(out, string(c, name), 3);
    fill(out, 8);
    if (since(c, 12, 4))
        fill_list(out, 11);
    begin_single(out, 0);
    put(out, thread_id, 8);
    assert_true(tsm_vec_push(&c->gpu_counts, put_count(out, 8)));
    c->issue_clock = c->gpu_clock = 0;
}

static void put_gpu_times(tsm_capture *c, int64_t time)
{
    put_time(&c->contexts.bytes, &c->issue_clock, time - ISSUE_DELAY);
    put_time(&c->contexts.bytes, &c->gpu_clock, time);
}

void tsm_capture_gpu_open(tsm_capture *c, int16_t location, int64_t start)
{
    tsm_buf *out = &c->contexts.bytes;
    count_one(out, *tsm_vec_last(&c->gpu_counts));
    put_gpu_times(c, start);
    put(out, (uint16_t)location, 2);
    fill(out, 3);
    put(out, 0, 2);
    assert_true(tsm_vec_push(&c->gpu_counts, put_count(out, 8)));
}

void tsm_capture_gpu_close(tsm_capture *c, int64_t end)
{
    c->gpu_counts.count--;
    put_gpu_times(c, end);
    fill(&c->contexts.bytes, since(c, 12, 4) ? 2 : 0);
}

void tsm_capture_frames(tsm_capture *c, const char *name, bool continuous, const int64_t *times, size_t count)
{
    tsm_buf *out = item(&c->frames);
    put(out, key(c, name), 8);
    put(out, continuous, 1);
    put(out, continuous ? count : count / 2, 8);
    int64_t clock = 0;
    for (size_t i = 0; i < count; i++) {
        put_time(out, &clock, times[i]);
        fill(out, continuous || i % 2 == 1 ? 4 : 0);
    }
}

void tsm_capture_range(tsm_capture *c, const char *name, int64_t start, int64_t end)
{
    put(item(&c->ranges), (uint64_t)start, 6);
    put(&c->ranges.bytes, (uint64_t)end, 6);
    put(&c->ranges.bytes, string(c, name), 3);
}

void tsm_capture_plot(tsm_capture *c, const char *name)
{
    tsm_buf *out = item(&c->plots);
    put(out, name ? 0 : 2, 1);
    fill(out, since(c, 8, 3) ? 7 : 1);
    put(out, key(c, name), 8);
    fill(out, 24);
    c->point_count = put_count(out, 8);
    c->plot_clock = 0;
}

void tsm_capture_point(tsm_capture *c, int64_t time, double value)
{
    count_one(&c->plots.bytes, c->point_count);
    put_time(&c->plots.bytes, &c->plot_clock, time);
    tsm_buf_add(&c->plots.bytes, (tsm_str){(const char *)&value, sizeof value});
}

void tsm_capture_pool(tsm_capture *c, const char *name)
{
    end_pool(c);
    put(item(&c->pools), key(c, name), 8);
    c->allocation_count = put_count(&c->pools.bytes, 8);
    fill(&c->pools.bytes, 16);
    c->pool_clock = 0;
}

void tsm_capture_allocation(tsm_capture *c, int64_t time, int64_t lifetime, uint64_t size)
{
    tsm_buf *out = &c->pools.bytes;
    count_one(out, c->allocation_count);
    fill(out, 8);
    put(out, size, 8);
    fill(out, 6);
    put_time(out, &c->pool_clock, time);
    put(out, (uint64_t)lifetime, 8);
    fill(out, 4);
}
