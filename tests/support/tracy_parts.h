/* tracy_parts.h: a capture while it is being built. tracy_writer.c adds to its lists, and tracy_layout.c lays them out.
 */
#ifndef TSM_TESTS_TRACY_PARTS_H
#define TSM_TESTS_TRACY_PARTS_H

#include "support/tracy_writer.h"

enum { HANDLE_BASE = 0x7000, KEY_BASE = 0x900000, FILLER = 0x5A };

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

static inline bool since(const tsm_capture *c, unsigned minor, unsigned patch)
{
    return c->version >= TSM_TRACY_VERSION(0, minor, patch);
}

static inline void put(tsm_buf *out, uint64_t value, size_t size)
{
    tsm_buf_add(out, (tsm_str){(const char *)&value, size});
}

/* For fields that nobody reads. It is not zeros, which would pass for empty lists if a reader lost its place. */
static inline void fill(tsm_buf *out, size_t size)
{
    while (size-- > 0)
        tsm_buf_add_char(out, FILLER);
}

static inline void fill_counted(tsm_buf *out, size_t count_size, size_t item_size)
{
    put(out, 2, count_size);
    fill(out, 2 * item_size);
}

static inline void fill_list(tsm_buf *out, size_t item_size)
{
    fill_counted(out, 8, item_size);
}

/* Begins a list of one item, whose first bytes are filler. */
static inline void begin_single(tsm_buf *out, size_t size)
{
    put(out, 1, 8);
    fill(out, size);
}

static inline void put_text(tsm_buf *out, const char *text)
{
    put(out, strlen(text), 8);
    tsm_buf_add_text(out, text);
}

static inline void put_time(tsm_buf *out, int64_t *clock, int64_t time)
{
    put(out, (uint64_t)time - (uint64_t)*clock, 8);
    *clock = time;
}

static inline void put_list(tsm_buf *out, list *l)
{
    put(out, l->count, 8);
    tsm_buf_add(out, tsm_buf_str(&l->bytes));
    tsm_buf_free(&l->bytes);
    l->count = 0;
}

/* Completes the thread, the GPU context and the pool that were last begun. */
void tsm_capture_end_records(tsm_capture *c);

#endif
