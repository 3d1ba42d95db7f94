/* strings.c: the string pool, and the tables that name its entries by key and by thread.
 * The pool holds every zone text and message, so it lies in spools, and a tsm_tracy_string is its position plus 1. */
#include "read/tracy/sections.h"

enum { REF_IS_POSITION = 1, REF_IS_SET = 2 };

static const tsm_problem_type too_long = {TSM_LOST, "string is longer than 16 MiB, and the rest of it is left out",
                                          "strings are longer than 16 MiB, and the rest of each is left out"};

typedef struct {
    uint64_t handle;
    uint64_t offset, size; /* In `string_bytes`. */
} index_entry;

static void read_pool(tsm_tracy_capture *c)
{
    tsm_tracy_cursor *in = &c->in;
    TSM_TRACY_EACH (in, left) {
        index_entry entry = {.handle = tsm_tracy_uint(in, 8), .offset = c->string_bytes.size};
        uint64_t size = tsm_tracy_uint(in, 8), kept = TSM_MIN(size, TSM_LONGEST_STRING);
        while (entry.size < kept && tsm_tracy_ok(in)) {
            tsm_str piece = tsm_tracy_take_some(in, kept - entry.size);
            tsm_spool_append(&c->string_bytes, piece.data, piece.size);
            entry.size += piece.size;
        }
        tsm_tracy_skip(in, size - kept);
        tsm_problems_count(c->problems, &too_long, size > kept, TSM_NOWHERE);
        tsm_spool_append(&c->string_index, &entry, sizeof entry);
        if (++c->string_count == TSM_TRACY_UNKNOWN_STRING)
            tsm_tracy_contradiction(in, "there are more strings than Tracy can hold");
    }
}

static index_entry entry_of(tsm_tracy_capture *c, tsm_tracy_string string)
{
    index_entry entry;
    tsm_spool_read(&c->string_index, (uint64_t)(string - 1) * sizeof entry, &entry, sizeof entry);
    return entry;
}

/* Leaves handles in `table`, and enters each among the `wanted` ones. */
static void read_handles(tsm_tracy_cursor *in, tsm_map *table, tsm_map *wanted)
{
    TSM_TRACY_EACH_IN_TABLE (in, index) {
        uint64_t key = tsm_tracy_uint(in, 8), handle = tsm_tracy_uint(in, 8);
        if (handle != TSM_ABSENT)
            tsm_tracy_allocated(in, tsm_map_put(table, key, 0, handle) &&
                                        tsm_map_put(wanted, handle, 0, TSM_TRACY_UNKNOWN_STRING));
    }
}

static void find_handles(tsm_tracy_capture *c, tsm_map *wanted)
{
    for (tsm_tracy_string string = 1; wanted->count > 0 && string <= c->string_count; string++) {
        tsm_map_entry *entry = tsm_map_probe(wanted, entry_of(c, string).handle, 0);
        if (entry->value != TSM_ABSENT)
            entry->value = string;
    }
}

static void replace_handles(tsm_map *table, const tsm_map *found)
{
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->entries[i].value != TSM_ABSENT)
            table->entries[i].value = tsm_map_get(found, table->entries[i].value, 0);
    }
}

void tsm_tracy_read_strings(tsm_tracy_capture *c)
{
    tsm_tracy_enter(&c->in, "strings");
    tsm_map wanted = {0};
    read_pool(c);
    read_handles(&c->in, &c->keys, &wanted);
    read_handles(&c->in, &c->thread_names, &wanted);
    tsm_tracy_skip_list(&c->in, 3 * 8); /* The names of other processes' threads. */
    if (tsm_tracy_ok(&c->in)) {
        find_handles(c, &wanted);
        replace_handles(&c->keys, &wanted);
        replace_handles(&c->thread_names, &wanted);
    }
    tsm_map_free(&wanted);
}

tsm_tracy_string tsm_tracy_string_of_key(const tsm_tracy_capture *c, uint64_t key)
{
    uint64_t string = tsm_map_get(&c->keys, key, 0);
    return string == TSM_ABSENT ? TSM_TRACY_UNKNOWN_STRING : (tsm_tracy_string)string;
}

tsm_tracy_string tsm_tracy_read_string_ref(tsm_tracy_capture *c)
{
    uint64_t value = tsm_tracy_uint(&c->in, 8), flags = tsm_tracy_uint(&c->in, 1);
    if (!(flags & REF_IS_SET))
        return 0;
    if (!(flags & REF_IS_POSITION))
        return tsm_tracy_string_of_key(c, value);
    return value < c->string_count ? (tsm_tracy_string)value + 1 : TSM_TRACY_UNKNOWN_STRING;
}

tsm_str tsm_tracy_text(tsm_tracy_capture *c, tsm_tracy_string string)
{
    if (string == 0 || string > c->string_count)
        return TSM_STR("???");
    index_entry entry = entry_of(c, string);
    char *room = tsm_buf_room(&c->text, entry.size);
    if (!room)
        return TSM_STR("");
    tsm_spool_read(&c->string_bytes, entry.offset, room, entry.size);
    return (tsm_str){room, entry.size};
}

tsm_str tsm_tracy_name(tsm_tracy_capture *c, tsm_tracy_string string)
{
    tsm_str name = tsm_tracy_text(c, string);
    c->name_bytes += name.size;
    if (c->name_bytes > TSM_MOST_STRING_BYTES)
        tsm_tracy_refuse(&c->in, "the names of its locations, threads and plots pass 512 MiB");
    return name;
}

tsm_str tsm_tracy_keep_text(tsm_tracy_capture *c, tsm_tracy_string string)
{
    return tsm_string_pool_get(&c->kept_texts, tsm_string_pool_intern(&c->kept_texts, tsm_tracy_name(c, string)));
}

tsm_str tsm_tracy_thread_name(tsm_tracy_capture *c, uint64_t thread_id)
{
    uint64_t string = tsm_map_get(&c->thread_names, thread_id, 0);
    return string > c->string_count ? TSM_STR("") : tsm_tracy_name(c, (tsm_tracy_string)string);
}
