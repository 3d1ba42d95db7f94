/* reading.h: what the four kinds of database share in turning rows into events. */
#ifndef TSM_READ_SQLITE_READING_H
#define TSM_READ_SQLITE_READING_H

#include "base/map.h"
#include "read/sqlite/lookup.h"

/* What lasts from one pass to the next. */
typedef struct {
    tsm_db db;
    tsm_map scopes, wide_ids;    /* Number what does not fit in a launch id. */
    bool covered;                /* The trace has been told every time. */
    tsm_map track_ids, site_ids; /* From an export's to the trace's. */
    size_t roots;                /* Among an export's tracks. */
} tsm_db_source;

/* Of one worker's activity in an export, so far. Zeroed is none. */
typedef struct {
    int64_t first, last, total;
} tsm_db_extent;

/* One pass. Set the first four and zero the rest. */
typedef struct {
    tsm_db_source *source;
    tsm_db *db;
    tsm_trace *trace;
    tsm_emitter *emitter;
    const tsm_db_rows *row; /* The event at hand. */
    const char *place;
    uint64_t lost_rows;

    tsm_map sites_by_id, sites_by_text, tracks, host_names;
    tsm_string_pool site_names;
    TSM_VEC(tsm_span) calls; /* Kept only for links. */
    tsm_map calls_by_launch;
    uint32_t link_site;
    TSM_VEC(tsm_arg) args; /* Of the event at hand, like `text`. */
    tsm_str text;
    tsm_arena arg_texts;
    tsm_buf scratch;
    tsm_db_rows *export_args;       /* Read in step with an export's spans. */
    TSM_VEC(tsm_db_extent) extents; /* By track. */
} tsm_db_reading;

/* A table whose rows are events. Its cells are those of the four lists of columns in a row, the lists being as for
 * tsm_db_select; those that this pass has no use for are empty. */
typedef struct {
    const char *name;
    const char *times;   /* The start, the end, and whatever else `adjust` needs. */
    const char *columns; /* A row with something else in one of these number columns is lost. */
    const char *launch;  /* For launches and links. */
    const char *args;    /* They become the span's arguments. */
    /* It is read if the sink wants one of these kinds, or has one of these needs. */
    unsigned kinds, needs;
    /* Optional: may change the times, or give false for a row that is no event. It is called whatever the sink wants.
     * In a table of markers, it may leave the end TSM_UNFINISHED, which is also TSM_DB_NONE. */
    bool (*adjust)(tsm_db_reading *reading, const tsm_db_cell *cells, tsm_span *span);
    /* `span` has valid times. */
    void (*take)(void *context, const tsm_db_cell *cells, tsm_span span);
} tsm_db_events;

/* For `needs`: a table of calls, and one of device work. Read the calls first. */
enum { TSM_DB_CALLS = TSM_NEED_LAUNCHES | TSM_NEED_LINKS, TSM_DB_WORK = TSM_NEED_LINKS };
enum { TSM_DB_DEVICE_KINDS = TSM_DEVICE_WORK_KINDS | TSM_KINDS(TSM_KIND_DEVICE) };

void tsm_db_read_events(tsm_db_reading *reading, const tsm_db_events *table, void *context);
/* Call it for each row, counting from 1: progress is reported even if no row is wanted. */
void tsm_db_pace(tsm_db_reading *reading, uint64_t rows);
void tsm_db_reading_free(tsm_db_reading *reading);

static inline bool tsm_db_is_time(int64_t time)
{
    return time > -TSM_TIME_LIMIT && time < TSM_TIME_LIMIT;
}

/* False once anything has failed. */
static inline bool tsm_db_goes_on(const tsm_db_reading *reading)
{
    return reading->db->status == TSM_OK && reading->emitter->status == TSM_OK && !reading->trace->failed;
}

static inline bool tsm_db_wants_details(const tsm_db_reading *reading)
{
    return tsm_emitter_needs(reading->emitter, TSM_NEED_TEXT | TSM_NEED_ARGS);
}

/* What messages call a row of the table. It lasts as long as the trace. */
const char *tsm_db_place_in(tsm_trace *trace, const char *table);
/* Counts the row at hand as lost. */
void tsm_db_lose(tsm_db_reading *reading, const tsm_problem_type *why);
/* A copy that lasts as long as the details of the next span. */
tsm_str tsm_db_keep_text(tsm_db_reading *reading, tsm_str text);
/* Add to the details of the next span. They copy what they are given. */
void tsm_db_add_args(tsm_db_reading *reading, const tsm_db_rows *rows, size_t first_column);
void tsm_db_add_text_arg(tsm_db_reading *reading, tsm_str key, tsm_str text);
void tsm_db_set_text(tsm_db_reading *reading, tsm_str text);

/* Emits the row at hand; with site 0 it is lost for want of a name. On a thread, a span with a launch id is a launch.
 */
void tsm_db_emit(tsm_db_reading *reading, tsm_span span);
/* For a launch that is no span. */
void tsm_db_emit_launch(tsm_db_reading *reading, tsm_span call);
/* The launch id for `id`, which is unique among those with the same two numbers. 0 if `id` is TSM_DB_NONE. */
uint64_t tsm_db_launch_id(tsm_db_reading *reading, int64_t group, int64_t process, int64_t id);

/* A cache of sites or tracks by two ids of the caller's choice. It is of bounded size, and gives 0 for what it does not
 * hold. */
uint32_t tsm_db_cached(const tsm_map *cache, int64_t a, int64_t b);
uint32_t tsm_db_cache(tsm_db_reading *reading, tsm_map *cache, int64_t a, int64_t b, uint32_t site);
/* Also settles the class and the role. 0 if the name's `data` is NULL. */
uint32_t tsm_db_site(tsm_db_reading *reading, tsm_kind kind, tsm_str name, tsm_str category);
/* These two cache the site. The category must be a literal, and with ids, always come with the same `names`. */
uint32_t tsm_db_site_by_text(tsm_db_reading *reading, tsm_kind kind, tsm_str name, const char *category);
uint32_t tsm_db_site_by_id(tsm_db_reading *reading, tsm_kind kind, tsm_db_lookup *names, int64_t id,
                           const char *category);

/* Any id may be TSM_DB_NONE. `parent` is 0 unless the file must keep several machines apart. */
uint32_t tsm_db_thread(tsm_db_reading *reading, uint32_t parent, int64_t pid, int64_t tid);
uint32_t tsm_db_queue(tsm_db_reading *reading, uint32_t parent, int64_t device, int64_t queue);
/* Names a thread, or with TSM_DB_NONE its process, should it get a track later. */
void tsm_db_name_host(tsm_db_reading *reading, int64_t pid, int64_t tid, tsm_str name);

#endif
