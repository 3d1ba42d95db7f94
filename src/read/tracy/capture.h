/* capture.h: decodes a Tracy capture in one pass and in Tracy's own terms.
 * Times are nanoseconds since the program started, and within TSM_TIME_LIMIT. */
#ifndef TSM_READ_TRACY_CAPTURE_H
#define TSM_READ_TRACY_CAPTURE_H

#include "io/input.h"
#include "model/events.h"

typedef struct tsm_tracy_capture tsm_tracy_capture;

#define TSM_TRACY_VERSION(major, minor, patch) ((uint32_t)((major) << 16 | (minor) << 8 | (patch)))

enum { TSM_TRACY_LOCATION_IDS = 1 << 16 };

typedef struct {
    uint32_t version;
    char version_text[16];
    bool on_demand;
    uint64_t pid;
    uint64_t unix_time; /* Of the program's start, in seconds. */
    tsm_str program;
    int64_t start;       /* 0, or when an on-demand capture connected. */
    int64_t last_time;   /* As the header states it. */
    int64_t first, last; /* Of those two and of every event's time so far. */
} tsm_tracy_facts;

typedef struct {
    tsm_str label; /* The name if there is one, else the function. */
    tsm_str file;
    uint32_t line;
} tsm_tracy_location;

/* A string of the capture, for tsm_tracy_text. 0 is none. */
typedef uint32_t tsm_tracy_string;

typedef struct {
    tsm_tracy_string text, name;
} tsm_tracy_extra;

typedef struct {
    uint64_t id;
    tsm_str name;
    uint32_t position; /* In Tracy's thread table; threads that it lacks are numbered on from its end. */
    bool is_fiber;
} tsm_tracy_thread;

/* Every `end` here is as in tsm_span: not before the start, or TSM_UNFINISHED, or for zones TSM_OPENS. */
typedef struct {
    int64_t start, end;
    uint32_t extra; /* For tsm_tracy_extra_of; 0 if it has none. */
    uint16_t location;
} tsm_tracy_zone;

typedef struct {
    uint64_t context; /* Counted from 0. */
    tsm_str context_name;
    const char *api;    /* "Vulkan"; "GPU" if unknown. */
    uint64_t thread_id; /* 0 if unknown. */
} tsm_tracy_timeline;

typedef struct {
    int64_t start, end; /* On the GPU. */
    /* When and where the program issued it. The end is TSM_OPENS in an opening, and negative if it never came. */
    int64_t cpu_start, cpu_end;
    uint64_t thread_id;
    uint16_t location;
} tsm_tracy_gpu_zone;

typedef enum { TSM_TRACY_MAIN_FRAME, TSM_TRACY_NAMED_FRAME, TSM_TRACY_RANGE } tsm_tracy_period_type;

typedef struct {
    tsm_tracy_period_type type;
    tsm_tracy_string name; /* None for a main frame. */
    int64_t start, end;
} tsm_tracy_period;

typedef struct {
    int64_t time;
    tsm_tracy_string text;
    uint64_t thread_id; /* 0 if unknown. */
} tsm_tracy_message;

typedef struct {
    tsm_str name;
    bool is_memory; /* The bytes in use in a memory pool, rebuilt from its allocations. */
} tsm_tracy_plot;

/* Callbacks run on the calling thread, in this order. Those left NULL are not called, and cost less.
 * `thread`, `timeline` and `plot` announce whose zones or points follow. Arguments are borrowed for the call. */
typedef struct {
    void *context;
    bool openings;                  /* Zones come as TSM_NEED_NESTING describes; otherwise each after its children. */
    bool texts, names;              /* Which halves of the zones' extras to keep. */
    bool (*proceed)(void *context); /* Called every megabyte; false stops with TSM_STOPPED. */
    /* Main frames run from one of the program's marks to the next, so start-up and the tail are not among them. */
    void (*period)(void *context, const tsm_tracy_period *period);
    void (*thread)(void *context, const tsm_tracy_thread *thread);
    void (*zones)(void *context, const tsm_tracy_zone *zones, size_t count);
    void (*message)(void *context, const tsm_tracy_message *message);
    void (*timeline)(void *context, const tsm_tracy_timeline *timeline);
    void (*gpu_zones)(void *context, const tsm_tracy_gpu_zone *zones, size_t count);
    void (*plot)(void *context, const tsm_tracy_plot *plot);
    void (*point)(void *context, int64_t time, double value); /* Not always in order of time, nor finite. */
} tsm_tracy_visitor;

/* True for the failures after which what came before is still of use. */
static inline bool tsm_tracy_is_damage(tsm_status status)
{
    return status == TSM_TRUNCATED || status == TSM_CORRUPT;
}

/* Reads the tables that precede the events. The input is at its first byte; it and `problems` are borrowed.
 * Close the capture even after a failure. */
TSM_MUST_USE tsm_status tsm_tracy_open(tsm_input *input, unsigned threads, const tsm_tracy_visitor *visitor,
                                       tsm_problems *problems, tsm_tracy_capture **out, tsm_error *err);
/* Reads on to the last byte, once. After TSM_TRUNCATED or TSM_CORRUPT the visitor has had all that came before the
 * fault, with the zones open there as unfinished. A version that is only tried fails with TSM_NOT_APPLICABLE. */
TSM_MUST_USE tsm_status tsm_tracy_decode(tsm_tracy_capture *capture, tsm_error *err);
void tsm_tracy_close(tsm_tracy_capture *capture); /* Accepts NULL. */

/* These may be called once the capture is open, from callbacks too. What is unknown reads as "???". */
const tsm_tracy_facts *tsm_tracy_facts_of(const tsm_tracy_capture *capture);
/* `id` comes from a zone. Borrowed until the capture is closed. */
const tsm_tracy_location *tsm_tracy_location_of(const tsm_tracy_capture *capture, uint16_t id);
tsm_tracy_extra tsm_tracy_extra_of(tsm_tracy_capture *capture, uint32_t extra);
/* These two are borrowed until the next call of either. A thread with no name has an empty one. */
tsm_str tsm_tracy_text(tsm_tracy_capture *capture, tsm_tracy_string string);
tsm_str tsm_tracy_thread_name(tsm_tracy_capture *capture, uint64_t thread_id);

#endif
