/* reading.h: the state of one reading of a Perfetto file, and the parts that work on it.
 * Running out of memory in any of them fails the trace. */
#ifndef TSM_READ_PERFETTO_READING_H
#define TSM_READ_PERFETTO_READING_H

#include "model/limits.h"
#include "read/pairs.h"
#include "read/perfetto/clocks.h"
#include "read/perfetto/places.h"
#include "read/perfetto/stream.h"

/* What one writer's packets leave for its later ones. */
typedef struct {
    uint32_t id, machine;
    uint32_t thread; /* The place that an older descriptor gave it, or 0. */
    bool has_begun;
    /* The rest is forgotten when its state is cleared. */
    bool is_valid, has_legacy_time;
    int64_t legacy_us;
    uint32_t clock_id, clock;                     /* The default, and its number once that is known. */
    uint32_t place;                               /* The default, or 0. */
    tsm_wire_numbers integer_tracks, real_tracks; /* The default uuids for extra counter values. */
    tsm_map interned;       /* By table and id: one of the reading's strings, or one of `values`. */
    tsm_string_pool values; /* These can be as many as the events, so they do not outlast the state. */
    tsm_map counter_sums;   /* By place. */
} tsm_pf_sequence;

/* The event in hand. */
typedef struct {
    const tsm_pf_packet *packet;
    tsm_pf_sequence *sequence;
    int64_t time;
    /* The reading's strings. Side by side, name and category would be loaded as one, which stalls on their stores. */
    uint32_t name, location, category;
    uint32_t place;
} tsm_pf_event;

/* Where an event went, for the arrows that it carries. */
typedef struct {
    uint32_t site, track;
} tsm_pf_spot;

typedef enum { TSM_PF_ANYONE, TSM_PF_ROCPROF, TSM_PF_ACL } tsm_pf_producer;
typedef enum { TSM_PF_SLICE, TSM_PF_ASYNC, TSM_PF_POINT } tsm_pf_use;

/* A site and what the hot path needs to know of it, as the value of a map. */
typedef union {
    struct {
        uint32_t id;
        uint8_t producer; /* tsm_pf_producer */
        bool on_device, is_work;
        bool is_lone_launch; /* It stands for a launch that has no call, and is no span. Its id is 0. */
    };
    uint64_t packed;
} tsm_pf_site;

typedef enum {
    TSM_PF_FLOW_STEP,  /* It goes on from the last point, if there is one. */
    TSM_PF_FLOW_START, /* It takes no arrow. */
    TSM_PF_FLOW_END,   /* It frees the id. */
    TSM_PF_FLOW_IN,    /* It takes an arrow, and leaves the last point for others. */
} tsm_pf_flow_part;

typedef struct {
    int64_t time;
    uint64_t id, scope;
    uint32_t track, site;
    tsm_pf_flow_part part;
} tsm_pf_flow_point;

/* The edge that a packet added, where that was all it did. Within one era, so does any packet of the same form. */
typedef struct {
    uint64_t era;
    uint32_t clock;
    tsm_edge edge;
} tsm_pf_shortcut;

/* Marks a string of the reading as one of its `passing_names`. */
#define TSM_PF_PASSING_NAME 0x80000000u

typedef struct {
    tsm_trace *trace;
    tsm_emitter *emitter;
    tsm_pairs *pairs;
    tsm_pf_places *places;
    tsm_pf_clocks clocks;
    tsm_pf_clocks *all_clocks;  /* Those of the whole file, if it has been read before; else NULL. */
    uint64_t snapshots_at_miss; /* One more than how many there were when a clock first had no way to the trace's. */
    uint32_t stretch;           /* From 1; damage begins the next. */
    bool after_damage, has_packets;
    uint64_t era; /* Moves on with each run, and with whatever may change the meaning of a packet. */
    tsm_pf_shortcut *shortcuts;
    uint64_t problems_counted;
    uint64_t typed_args; /* Events that have some. */
    tsm_pf_producer producer;
    TSM_VEC(tsm_pf_sequence) sequences;
    tsm_pf_sequence *last_sequence;
    tsm_map sequence_numbers, sites;
    tsm_string_pool strings;
    tsm_string_pool passing_names; /* Those that events spell out can be as many as the events, so they do not stay. */
    tsm_wire_numbers own_tracks;
    TSM_VEC(tsm_pf_flow_point) flow_points;
    TSM_VEC(tsm_arg) args;
    tsm_arena texts; /* Of `args`. */
    tsm_buf scratch, json;
} tsm_pf_reading;

static inline void tsm_pf_count(tsm_pf_reading *r, const tsm_problem_type *type, const tsm_pf_packet *packet)
{
    r->problems_counted++;
    tsm_problems_count(&r->trace->problems, type, 1, TSM_AT_BYTE(packet->offset));
}

static inline tsm_str tsm_pf_text(const tsm_pf_reading *r, uint32_t string)
{
    return tsm_string_pool_get(string & TSM_PF_PASSING_NAME ? &r->passing_names : &r->strings,
                               string & ~TSM_PF_PASSING_NAME);
}

static inline bool tsm_pf_has_text(const tsm_arg *arg)
{
    return arg->type == TSM_ARG_TEXT || arg->type == TSM_ARG_JSON;
}

/* intake.c */

/* A tsm_pf_take_run. */
void tsm_pf_take(void *reading, const tsm_pf_run *run);
void tsm_pf_forget_time_problems(tsm_trace *trace);

/* sequences.c */

/* Borrowed until the next call. NULL when out of memory. */
tsm_pf_sequence *tsm_pf_find_sequence(tsm_pf_reading *r, const tsm_pf_packet *packet);
/* What a packet changes for itself too: flags, defaults, interned texts and clocks. */
void tsm_pf_take_state(tsm_pf_reading *r, tsm_pf_sequence *s, const tsm_pf_packet *packet);
/* Descriptors, and data of other kinds. */
void tsm_pf_take_messages(tsm_pf_reading *r, tsm_pf_sequence *s, const tsm_pf_packet *packet);
/* One string that holds a source location: the line's four bytes, then the file. */
uint32_t tsm_pf_location(tsm_pf_reading *r, tsm_str message);
void tsm_pf_sequences_free(tsm_pf_reading *r);

/* unread.c: counts a field of a packet that holds data of another kind. */
void tsm_pf_count_unread(tsm_pf_reading *r, const tsm_pf_packet *packet, const tsm_wire *field);

/* events.c */

/* The string that `id` stands for in a table such as INTERNED_NAMES. An unknown one is counted, and gives 0. */
uint32_t tsm_pf_look_up(tsm_pf_reading *r, const tsm_pf_event *event, uint64_t table, uint64_t id);
/* Equal for equal names, however they were written; 0 for none. */
uint64_t tsm_pf_name_key(const tsm_pf_reading *r, const tsm_pf_event *event);
/* True if it did nothing but add `*edge` to the pairs, and perhaps count problems. */
bool tsm_pf_take_event(tsm_pf_reading *r, const tsm_pf_packet *packet, tsm_pf_sequence *sequence, int64_t time,
                       tsm_edge *edge);
/* Each gives the event's site and track. `key` is for an async edge, and otherwise NULL. */
tsm_pf_spot tsm_pf_take_edge(tsm_pf_reading *r, const tsm_pf_event *event, bool begins, const tsm_pair_key *key);
tsm_pf_spot tsm_pf_take_whole(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_use use, int64_t end);

/* legacy.c: completes the event from its legacy part. True if that has a phase, and so the event has been taken. */
bool tsm_pf_take_legacy(tsm_pf_reading *r, tsm_pf_event *event);

/* dialect.c: what is known of the producers. */

tsm_pf_site tsm_pf_learn_site(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_use use);
/* The track for a span that belongs on a device but whose place is no queue. */
uint32_t tsm_pf_queue_of(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_site site);
/* The keys of the arguments that hold a span's launch id and its text. */
const char *tsm_pf_launch_key(tsm_pf_site site);
const char *tsm_pf_text_key(tsm_pf_site site);

/* annotations.c: fills `args` with the event's annotations, or only the one named `only`. They last until the next
 * call, and no longer than the packet. */
void tsm_pf_read_annotations(tsm_pf_reading *r, const tsm_pf_event *event, const char *only);

/* details.c */

/* What the sink needs of the event's annotations, to be released with `free`; NULL if that is nothing. */
void *tsm_pf_keep_details(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_site site);
/* Emits a span with what was kept at its beginning and at its end. Either may be NULL. */
void tsm_pf_emit(void *reading, tsm_span span, const void *begin, const void *end);
/* Emits only the launch that such a span is, if it is one. */
void tsm_pf_emit_launch(tsm_pf_reading *r, tsm_span span, const void *begin);

/* counters.c */

void tsm_pf_take_counter(tsm_pf_reading *r, const tsm_pf_event *event);
void tsm_pf_take_extra_counters(tsm_pf_reading *r, const tsm_pf_event *event);
/* Each annotation is a counter, of the track's process. */
void tsm_pf_take_legacy_counter(tsm_pf_reading *r, const tsm_pf_event *event, uint32_t track);

/* flows.c */

void tsm_pf_add_flow_point(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_spot at, tsm_pair_key id,
                           tsm_pf_flow_part part);
void tsm_pf_add_flows(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_spot at);
void tsm_pf_emit_flows(tsm_pf_reading *r);

TSM_INLINE void tsm_pf_take_flows(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_spot at)
{
    if ((event->packet->flags & TSM_PF_HAS_FLOWS) && tsm_emitter_needs(r->emitter, TSM_NEED_LINKS))
        tsm_pf_add_flows(r, event, at);
}

#endif
