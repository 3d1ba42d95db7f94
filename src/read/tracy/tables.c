/* tables.c: what zones refer to by number: threads, source locations and extras. */
#include "read/tracy/sections.h"

enum { RUN_TIME_LOCATION_IDS = -INT16_MIN, EXTRA_SIZE = 12 };

typedef struct {
    tsm_tracy_string label, file;
    uint32_t line;
} stored_location;

typedef struct {
    TSM_VEC(stored_location) list;
    tsm_map index_by_key;
} static_locations;

void tsm_tracy_read_thread_tables(tsm_tracy_capture *c)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_enter(in, "thread table");
    TSM_TRACY_EACH_IN_TABLE (in, index) {
        uint64_t id = tsm_tracy_uint(in, 8);
        tsm_tracy_allocated(in, tsm_vec_push(&c->thread_table, id) &&
                                    tsm_map_put(&c->thread_positions, id, 0, c->thread_position_count++));
    }
    tsm_tracy_skip_list(in, 8); /* Other processes' threads. */
}

uint32_t tsm_tracy_thread_position(tsm_tracy_capture *c, uint64_t thread_id)
{
    uint64_t position = tsm_map_get(&c->thread_positions, thread_id, 0);
    if (position == TSM_ABSENT) {
        position = c->thread_position_count++;
        tsm_tracy_allocated(&c->in, tsm_map_put(&c->thread_positions, thread_id, 0, position));
    }
    return (uint32_t)position;
}

static stored_location read_location(tsm_tracy_capture *c)
{
    tsm_tracy_string name = tsm_tracy_read_string_ref(c), function = tsm_tracy_read_string_ref(c);
    stored_location location = {.label = name ? name : function, .file = tsm_tracy_read_string_ref(c)};
    location.line = (uint32_t)tsm_tracy_uint(&c->in, 4);
    tsm_tracy_skip(&c->in, 4); /* Colour. */
    return location;
}

static void define_location(tsm_tracy_capture *c, uint16_t id, stored_location stored)
{
    c->locations[id].label = tsm_tracy_keep_text(c, stored.label);
    c->locations[id].file = tsm_tracy_keep_text(c, stored.file);
    c->locations[id].line = stored.line;
}

static void read_static_locations(tsm_tracy_capture *c)
{
    tsm_tracy_cursor *in = &c->in;
    static_locations all = {0};
    TSM_TRACY_EACH_IN_TABLE (in, index) {
        uint64_t key = tsm_tracy_uint(in, 8);
        stored_location location = read_location(c);
        tsm_tracy_allocated(in, tsm_vec_push(&all.list, location) && tsm_map_put(&all.index_by_key, key, 0, index));
    }
    TSM_TRACY_EACH (in, left) {
        uint64_t index = tsm_map_get(&all.index_by_key, tsm_tracy_uint(in, 8), 0);
        if (c->static_locations < TSM_TRACY_EMPTY_LOCATION)
            define_location(c, (uint16_t)c->static_locations++,
                            index < all.list.count ? all.list.items[index] : (stored_location){0});
    }
    tsm_vec_free(&all.list);
    tsm_map_free(&all.index_by_key);
}

void tsm_tracy_read_locations(tsm_tracy_capture *c)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_enter(in, "source locations");
    c->locations = calloc(TSM_TRACY_LOCATION_IDS, sizeof *c->locations);
    if (!c->locations) {
        tsm_tracy_allocated(in, false);
        return;
    }
    define_location(c, TSM_TRACY_EMPTY_LOCATION, (stored_location){0});
    read_static_locations(c);
    TSM_TRACY_EACH (in, left) {
        stored_location location = read_location(c);
        if (c->run_time_locations < RUN_TIME_LOCATION_IDS)
            define_location(c, (uint16_t)(TSM_TRACY_LOCATION_IDS - ++c->run_time_locations), location);
    }
    /* The zone counts for the CPU and the GPU, which some versions leave empty. */
    tsm_tracy_skip_list(in, 2 + 8);
    tsm_tracy_skip_list(in, 2 + 8);
}

const tsm_tracy_location *tsm_tracy_location_of(const tsm_tracy_capture *c, uint16_t id)
{
    return &c->locations[id];
}

/* Most extras hold only what the visitor has no use for, and those leave a hole in the spool. */
void tsm_tracy_read_extras(tsm_tracy_capture *c)
{
    tsm_tracy_enter(&c->in, "zone texts");
    TSM_TRACY_EACH (&c->in, left) {
        const uint8_t *p = tsm_tracy_take(&c->in, EXTRA_SIZE);
        tsm_tracy_extra extra = {.text = c->visitor.texts ? (tsm_tracy_string)tsm_tracy_load(p + 3, 3) : 0,
                                 .name = c->visitor.names ? (tsm_tracy_string)tsm_tracy_load(p + 6, 3) : 0};
        if (extra.text || extra.name)
            tsm_spool_write(&c->extras, c->extra_count * sizeof extra, &extra, sizeof extra);
        c->extra_count++;
    }
    c->extra_count = TSM_MAX(c->extra_count, 1); /* So that "none" is always in range. */
}

tsm_tracy_extra tsm_tracy_extra_of(tsm_tracy_capture *c, uint32_t index)
{
    tsm_tracy_extra extra = {0};
    if (index != 0 && index * sizeof extra < c->extras.size)
        tsm_spool_read(&c->extras, index * sizeof extra, &extra, sizeof extra);
    return extra;
}
