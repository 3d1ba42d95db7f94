/* event.h: parses events into raw records. It knows nothing of the trace, so any thread can do it. */
#ifndef TSM_READ_CHROME_EVENT_H
#define TSM_READ_CHROME_EVENT_H

#include "base/map.h"
#include "base/string_pool.h"
#include "read/chrome/details.h"
#include "read/chrome/phrases.h"
#include "read/json/parse.h"

/* Values of `ts` and `dur` that are not times. */
#define TSM_CHROME_NO_TIME INT64_MIN
#define TSM_CHROME_BAD_TIME (INT64_MIN + 1)

enum {
    TSM_CHROME_EMPTY = 1 << 0,        /* The entry is {}. */
    TSM_CHROME_STRAY_QUOTES = 1 << 1, /* It could only be parsed with tsm_json's option of that name. */
    TSM_CHROME_LOCAL_ID = 1 << 2,     /* Its id means something only within its process. */
    TSM_CHROME_BOUND = 1 << 3,        /* Its id is a `bind_id`. */
    TSM_CHROME_FLOW_IN = 1 << 4,
    TSM_CHROME_FLOW_OUT = 1 << 5,
    TSM_CHROME_CORRELATED = 1 << 6, /* Its `correlation` is set. */
};

typedef struct {
    int64_t ts, dur;
    uint64_t offset;  /* In the file. */
    tsm_str args, id; /* As written: views of the window. `args` is an object or empty. */
    union {
        struct {
            uint32_t phase;              /* A byte; 0 if it has none. */
            uint32_t category, pid, tid; /* The batch's strings, as are the name and the scope. */
        };
        tsm_chrome_labels labels;
    };
    uint64_t correlation;
    uint32_t name, scope;
    char reach; /* Of an instant: 'g', 'p' or 't'. */
    uint8_t flags;
    uint8_t repairs; /* As in tsm_json. */
} tsm_chrome_event;

/* A text of under 16 bytes, with its size in the last. */
typedef struct {
    uint64_t words[2];
    uint32_t id;
} tsm_chrome_short_text;

/* The events of one window. Its strings outlive them, up to a bound, so that what each stands for in the trace is
 * worked out once and not once a window. Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_chrome_event) events;
    tsm_string_pool strings;
    tsm_map sites, lanes; /* For whoever takes the events: keyed by the ids of strings, and forgotten with them. */
    tsm_buf scratch;
    bool failed;
    /* A bit for each category, by its id modulo 64, whose correlations the taker wants. Finding them while the text
     * is still in this processor's cache is several times faster. */
    uint64_t correlated;
    tsm_chrome_phrases phrases;
    tsm_chrome_short_text recent[512];
} tsm_chrome_batch;

/* Part of a file. */
typedef struct {
    tsm_json json;
    const char *start;
    uint64_t offset; /* Of `start`. */
} tsm_chrome_window;

static inline uint64_t tsm_chrome_offset(const tsm_chrome_window *window, const char *at)
{
    return window->offset + (uint64_t)(at - window->start);
}

/* Commas between events may be missing, as when each is on a line of its own, or doubled. */
static inline const char *tsm_chrome_skip_separators(const char *at)
{
    while (*(at = tsm_json_skip_blanks(at)) == ',')
        at++;
    return at;
}

/* Adds events to `batch` until one begins at or after `limit`, or something else comes. Gives the end of the last;
 * the window's `failure` says whether an object after it could not be read. */
const char *tsm_chrome_parse_events(tsm_chrome_window *window, const char *at, const char *limit,
                                    tsm_chrome_batch *batch);
/* True if an object with a phase begins at `at`. If not, the window's `failed_at` says how far it was read, and its
 * `failure` may say that it is too short to tell. It adds no event to `batch`. */
bool tsm_chrome_is_event(tsm_chrome_window *window, const char *at, tsm_chrome_batch *batch);
/* True if the 8 bytes at `at` begin with a quoted key that events often have. */
bool tsm_chrome_is_event_key(const char *at);

/* An event's `args`, from the window that it was parsed in. */
static inline tsm_chrome_args tsm_chrome_args_of(const tsm_json *json, const tsm_chrome_event *event)
{
    /* It ends with them, so that a guess at the end of a string cannot leave them. */
    tsm_json within = {.end = event->args.data + event->args.size,
                       .scan = json->scan,
                       .final = true,
                       .stray_quotes = (event->flags & TSM_CHROME_STRAY_QUOTES) != 0};
    return (tsm_chrome_args){
        within, {event->args, event->args.size > 0 ? TSM_JSON_OBJECT : TSM_JSON_MISSING}, event->offset};
}

/* Drops the events, and the strings too if they have grown many. */
void tsm_chrome_batch_reset(tsm_chrome_batch *batch);
bool tsm_chrome_batch_failed(const tsm_chrome_batch *batch);
void tsm_chrome_batch_free(tsm_chrome_batch *batch);

#endif
