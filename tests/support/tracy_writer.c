#include "support/tracy_writer.h"

enum { HANDLE_BASE = 0x7000, KEY_BASE = 0x900000, FILLER = 0x5A, ISSUE_DELAY = 5 };

/* The items of a list, which is written once its count is known. */
typedef struct {
    tsm_buf bytes;
    uint64_t count;
} list;

typedef struct {
    uint64_t handle;
    int64_t time;
    uint32_t text;
} message;

struct tsm_capture {
    uint32_t version;
    int64_t last_time;
    bool on_demand;
    list frames, ranges, strings, keys, thread_names, thread_table, locations, run_time_locations, extras;
    list threads, thread_messages, contexts, plots, pools;
    TSM_VEC(message) messages;
    TSM_VEC(size_t) cpu_counts, gpu_counts; /* Where the counts of the open zones' children are. */
    size_t point_count, allocation_count;   /* Likewise. */
    int64_t cpu_clock, issue_clock, gpu_clock, plot_clock, pool_clock;
};

static bool since(const tsm_capture *c, unsigned minor, unsigned patch)
{
    return c->version >= TSM_TRACY_VERSION(0, minor, patch);
}

static void put(tsm_buf *out, uint64_t value, size_t size)
{
    tsm_buf_add(out, (tsm_str){(const char *)&value, size});
}

/* For fields that nobody reads. It is not zeros, which would pass for empty lists if a reader lost its place. */
static void fill(tsm_buf *out, size_t size)
{
    while (size-- > 0)
        tsm_buf_add_char(out, FILLER);
}

static void fill_counted(tsm_buf *out, size_t count_size, size_t item_size)
{
    put(out, 2, count_size);
    fill(out, 2 * item_size);
}

static void fill_list(tsm_buf *out, size_t item_size)
{
    fill_counted(out, 8, item_size);
}

/* Begins a list of one item, whose first bytes are filler. */
static void begin_single(tsm_buf *out, size_t size)
{
    put(out, 1, 8);
    fill(out, size);
}

static void put_text(tsm_buf *out, const char *text)
{
    put(out, strlen(text), 8);
    tsm_buf_add_text(out, text);
}

static void put_time(tsm_buf *out, int64_t *clock, int64_t time)
{
    put(out, (uint64_t)time - (uint64_t)*clock, 8);
    *clock = time;
}

static tsm_buf *item(list *l)
{
    l->count++;
    return &l->bytes;
}

static void put_list(tsm_buf *out, list *l)
{
    put(out, l->count, 8);
    tsm_buf_add(out, tsm_buf_str(&l->bytes));
    tsm_buf_free(&l->bytes);
    l->count = 0;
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

static void end_pool(tsm_capture *c)
{
    fill(&c->pools.bytes, c->pools.count > 0 ? 32 : 0);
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
    end_thread(c);
    end_context(c);
    end_pool(c);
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
