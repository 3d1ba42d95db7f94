/* sections.h: what the parts of the decoder share. Each function reads its sections at the cursor, and fails through
 * the cursor. */
#ifndef TSM_READ_TRACY_SECTIONS_H
#define TSM_READ_TRACY_SECTIONS_H

#include "base/map.h"
#include "io/spool.h"
#include "model/limits.h"
#include "read/tracy/capture.h"
#include "read/tracy/cursor.h"

enum { TSM_TRACY_EMPTY_LOCATION = INT16_MAX };
#define TSM_TRACY_UNKNOWN_STRING UINT32_MAX

/* The part of the `message_handles` spool that lists one thread's messages. */
typedef struct {
    uint64_t thread_id;
    uint64_t next, end;
} tsm_tracy_mailbox;

struct tsm_tracy_capture {
    tsm_tracy_cursor in;
    tsm_tracy_visitor visitor;
    tsm_problems *problems;
    tsm_tracy_facts facts;
    tsm_buf program;

    tsm_spool string_index, string_bytes;
    uint64_t string_count;
    tsm_map keys, thread_names; /* To tsm_tracy_string. */
    tsm_buf text;               /* The string last asked for. */
    tsm_string_pool kept_texts;
    uint64_t name_bytes; /* Of the names that tables refer to, counted at each use. */

    TSM_VEC(uint64_t) thread_table;
    tsm_map thread_positions;
    uint32_t thread_position_count;
    tsm_tracy_location *locations;                 /* By id. */
    uint32_t static_locations, run_time_locations; /* The ids of the first count up from 0, the others down from -1. */

    tsm_spool periods, extras, messages, message_handles;
    uint64_t extra_count;
    TSM_VEC(tsm_tracy_mailbox) mailboxes;
};

static inline bool tsm_tracy_since(const tsm_tracy_capture *c, unsigned major, unsigned minor, unsigned patch)
{
    return c->facts.version >= TSM_TRACY_VERSION(major, minor, patch);
}

TSM_INLINE bool tsm_tracy_is_location(const tsm_tracy_capture *c, uint16_t id)
{
    return TSM_LIKELY((uint16_t)(id + c->run_time_locations) < c->run_time_locations + c->static_locations) ||
           id == TSM_TRACY_EMPTY_LOCATION;
}

TSM_INLINE bool tsm_tracy_is_time(int64_t time)
{
    return time > -TSM_TIME_LIMIT && time < TSM_TIME_LIMIT;
}

/* Moves a running clock on. It wraps rather than overflows, and a time out of range fails the cursor. */
TSM_INLINE int64_t tsm_tracy_advance(tsm_tracy_cursor *in, int64_t clock, uint64_t delta)
{
    clock = (int64_t)((uint64_t)clock + delta);
    if (TSM_UNLIKELY(!tsm_tracy_is_time(clock)))
        tsm_tracy_contradiction(in, "a time is out of range");
    return clock;
}

TSM_INLINE int64_t tsm_tracy_read_time(tsm_tracy_cursor *in, int64_t clock)
{
    return tsm_tracy_advance(in, clock, tsm_tracy_uint(in, 8));
}

TSM_INLINE void tsm_tracy_cover(tsm_tracy_capture *c, int64_t from, int64_t to)
{
    c->facts.first = TSM_MIN(c->facts.first, from);
    c->facts.last = TSM_MAX(c->facts.last, to);
}

/* header.c */
void tsm_tracy_read_signature(tsm_tracy_capture *c);
void tsm_tracy_read_facts(tsm_tracy_capture *c);

/* periods.c: frames and ranges precede the strings that name them, so they wait in a spool. */
void tsm_tracy_read_periods(tsm_tracy_capture *c);
void tsm_tracy_visit_periods(tsm_tracy_capture *c);

/* strings.c */
void tsm_tracy_read_strings(tsm_tracy_capture *c);
tsm_tracy_string tsm_tracy_string_of_key(const tsm_tracy_capture *c, uint64_t key);
tsm_tracy_string tsm_tracy_read_string_ref(tsm_tracy_capture *c);
/* Like tsm_tracy_text, for an entry of a table. Any number of those can refer to one long string, so it is limited. */
tsm_str tsm_tracy_name(tsm_tracy_capture *c, tsm_tracy_string string);
/* The same, but it lasts until the capture is closed. */
tsm_str tsm_tracy_keep_text(tsm_tracy_capture *c, tsm_tracy_string string);

/* tables.c */
void tsm_tracy_read_thread_tables(tsm_tracy_capture *c);
uint32_t tsm_tracy_thread_position(tsm_tracy_capture *c, uint64_t thread_id);
void tsm_tracy_read_locations(tsm_tracy_capture *c);
void tsm_tracy_read_extras(tsm_tracy_capture *c);

/* messages.c: messages precede the threads that own them, so they wait in a spool. */
void tsm_tracy_read_messages(tsm_tracy_capture *c);
void tsm_tracy_read_thread_messages(tsm_tracy_capture *c, uint64_t thread_id);
void tsm_tracy_visit_messages(tsm_tracy_capture *c);

/* zones.c */
void tsm_tracy_read_threads(tsm_tracy_capture *c);
/* What to report for an `end` before its start, whether that is Tracy's mark of an open zone or a fault. */
int64_t tsm_tracy_missing_end(tsm_tracy_capture *c, int64_t end);

/* For a stack of open zones that is `depth` high. False, with the cursor failed, if it may not grow. */
bool tsm_tracy_may_nest(tsm_tracy_cursor *in, size_t depth);

/* gpu_zones.c */
void tsm_tracy_read_gpu_contexts(tsm_tracy_capture *c);

/* plots.c */
void tsm_tracy_read_plots(tsm_tracy_capture *c);
void tsm_tracy_read_memory_pools(tsm_tracy_capture *c);

/* unused.c: no section states its length, so even these must be walked, if only to know that the file is whole. */
void tsm_tracy_skip_locks(tsm_tracy_capture *c);
void tsm_tracy_skip_tail(tsm_tracy_capture *c);

#endif
