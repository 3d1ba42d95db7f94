/* naming.c: the sites and tracks of reading.h, cached so that a row costs no more than a few probes. */
#include "read/sqlite/reading.h"

#include "read/classify.h"

/* Names can be as many as rows, even where --rename folds them into a few. */
enum { MOST_CACHED = 1 << 16 };

uint32_t tsm_db_cached(const tsm_map *cache, int64_t a, int64_t b)
{
    uint64_t site = tsm_map_get(cache, (uint64_t)a, (uint64_t)b);
    return site == TSM_ABSENT ? 0 : (uint32_t)site;
}

uint32_t tsm_db_cache(tsm_db_reading *reading, tsm_map *cache, int64_t a, int64_t b, uint32_t site)
{
    if (cache->count >= MOST_CACHED)
        tsm_map_clear(cache);
    reading->trace->failed |= !tsm_map_put(cache, (uint64_t)a, (uint64_t)b, site);
    return site;
}

uint32_t tsm_db_site(tsm_db_reading *reading, tsm_kind kind, tsm_str name, tsm_str category)
{
    if (!name.data)
        return 0;
    tsm_site site = {.kind = (uint8_t)kind, .category = tsm_trace_string(reading->trace, category)};
    tsm_classify_by_name(name, &site);
    if (kind == TSM_KIND_DEVICE && tsm_str_is(category, "overhead"))
        site.work = TSM_CLASS_OVERHEAD;
    site.name = tsm_trace_name(reading->trace, name);
    return tsm_trace_site(reading->trace, site);
}

static int64_t sort_of(tsm_kind kind, const char *category)
{
    return (int64_t)((uint64_t)(uintptr_t)category * TSM_KIND_COUNT + kind);
}

uint32_t tsm_db_site_by_text(tsm_db_reading *reading, tsm_kind kind, tsm_str name, const char *category)
{
    if (!name.data)
        return 0;
    if (reading->sites_by_text.count >= MOST_CACHED) {
        tsm_map_clear(&reading->sites_by_text);
        tsm_string_pool_clear(&reading->site_names);
    }
    uint32_t id = tsm_string_pool_intern(&reading->site_names, name);
    reading->trace->failed |= reading->site_names.failed;
    uint32_t site = tsm_db_cached(&reading->sites_by_text, id, sort_of(kind, category));
    return site ? site
                : tsm_db_cache(reading, &reading->sites_by_text, id, sort_of(kind, category),
                               tsm_db_site(reading, kind, name, tsm_str_of(category)));
}

uint32_t tsm_db_site_by_id(tsm_db_reading *reading, tsm_kind kind, tsm_db_lookup *names, int64_t id,
                           const char *category)
{
    uint32_t site = tsm_db_cached(&reading->sites_by_id, id, sort_of(kind, category));
    return site ? site
                : tsm_db_cache(reading, &reading->sites_by_id, id, sort_of(kind, category),
                               tsm_db_site(reading, kind, tsm_db_find_text(names, id), tsm_str_of(category)));
}

void tsm_db_name_host(tsm_db_reading *reading, int64_t pid, int64_t tid, tsm_str name)
{
    if (name.size > 0)
        reading->trace->failed |=
            !tsm_map_put(&reading->host_names, (uint64_t)pid, (uint64_t)tid, tsm_trace_string(reading->trace, name));
}

static uint32_t host_name(const tsm_db_reading *reading, int64_t pid, int64_t tid)
{
    uint64_t name = tsm_map_get(&reading->host_names, (uint64_t)pid, (uint64_t)tid);
    return name == TSM_ABSENT ? 0 : (uint32_t)name;
}

static uint32_t numbered_name(tsm_trace *trace, const char *word, tsm_str id)
{
    tsm_buf name = {0};
    tsm_buf_printf(&name, "%s %.*s", word, TSM_STR_ARG(id));
    uint32_t string = tsm_trace_string(trace, tsm_buf_str(&name));
    trace->failed |= name.failed;
    tsm_buf_free(&name);
    return string;
}

static uint32_t make_track(tsm_db_reading *reading, uint32_t parent, tsm_track_type type, int64_t owner, int64_t id)
{
    tsm_trace *trace = reading->trace;
    tsm_buf text = {0};
    /* Devices with one id count as one, so those of several machines cannot keep their bare numbers. */
    if (type == TSM_TRACK_DEVICE && parent != 0)
        tsm_buf_printf(&text, "%s:", tsm_trace_text(trace, trace->tracks.items[parent].id).data);
    if (id == TSM_DB_NONE)
        tsm_buf_add_text(&text, "unknown");
    else
        tsm_buf_add_int(&text, id);
    uint32_t track = tsm_trace_track(trace, parent, type, tsm_buf_str(&text));
    uint32_t name = type == TSM_TRACK_PROCESS ? host_name(reading, id, TSM_DB_NONE)
                    : type == TSM_TRACK_THREAD
                        ? host_name(reading, owner, id)
                        : numbered_name(trace, type == TSM_TRACK_DEVICE ? "GPU" : "stream", tsm_buf_str(&text));
    if (track != 0)
        trace->tracks.items[track].name = name;
    trace->failed |= text.failed;
    tsm_buf_free(&text);
    return track;
}

static inline uint32_t track_of(tsm_db_reading *reading, uint32_t parent, tsm_track_type type, int64_t owner,
                                int64_t id)
{
    uint64_t place = (uint64_t)parent << 8 | type, track = tsm_map_get(&reading->tracks, place, (uint64_t)id);
    if (TSM_UNLIKELY(track == TSM_ABSENT)) {
        track = make_track(reading, parent, type, owner, id);
        reading->trace->failed |= !tsm_map_put(&reading->tracks, place, (uint64_t)id, track);
    }
    return (uint32_t)track;
}

uint32_t tsm_db_thread(tsm_db_reading *reading, uint32_t parent, int64_t pid, int64_t tid)
{
    return track_of(reading, track_of(reading, parent, TSM_TRACK_PROCESS, 0, pid), TSM_TRACK_THREAD, pid, tid);
}

uint32_t tsm_db_queue(tsm_db_reading *reading, uint32_t parent, int64_t device, int64_t queue)
{
    return track_of(reading, track_of(reading, parent, TSM_TRACK_DEVICE, 0, device), TSM_TRACK_QUEUE, device, queue);
}
