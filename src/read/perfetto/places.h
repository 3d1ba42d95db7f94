/* places.h: Perfetto's tracks, called places here to tell them from the model's, to which they lead.
 * They last through every reading of the file, so that a second one knows the descriptors that came late. */
#ifndef TSM_READ_PERFETTO_PLACES_H
#define TSM_READ_PERFETTO_PLACES_H

#include "base/map.h"
#include "model/trace.h"

typedef enum {
    TSM_PF_PLAIN,
    TSM_PF_PROCESS,
    TSM_PF_THREAD,
    TSM_PF_COUNTER,
    TSM_PF_DEVICE,
    TSM_PF_QUEUE,
    TSM_PF_NESTING_QUEUE,
    TSM_PF_LANE, /* Its spans belong to its parent. */
} tsm_pf_place_type;

typedef struct {
    uint64_t uuid;
    int64_t pid, tid;
    int64_t multiplier; /* Of a counter. */
    tsm_pf_place_type type;
    uint32_t machine;
    uint32_t parent;   /* A place, or 0. */
    uint32_t name, id; /* Strings of the trace; `id` is a device's or a queue's. */
    bool is_incremental;

    /* These hold for one reading. */
    bool is_used;
    uint32_t track;         /* For a counter, its owner's. */
    uint32_t counter_site;  /* 0 until it is needed. */
    uint32_t lane, stretch; /* Its lane for pairing, and the stretch of the file in which that holds. */
} tsm_pf_place;

/* Set `trace` and zero the rest. Places are numbered from 1. Running out of memory fails the trace, and gives place 0,
 * which exists once a reading has begun. */
typedef struct {
    tsm_trace *trace;
    TSM_VEC(tsm_pf_place) list;
    tsm_map by_uuid, by_ids, lanes;
    bool misplaced; /* A descriptor changed a place that this reading had already used. */
} tsm_pf_places;

/* False when out of memory. */
bool tsm_pf_places_begin(tsm_pf_places *p);
uint32_t tsm_pf_place_of_uuid(tsm_pf_places *p, uint32_t machine, uint64_t uuid);
uint32_t tsm_pf_place_of_process(tsm_pf_places *p, uint32_t machine, int64_t pid);
uint32_t tsm_pf_place_of_thread(tsm_pf_places *p, uint32_t machine, int64_t pid, int64_t tid);

/* Of repeated descriptors, the first gives the type and the parent, and the last the name. */
void tsm_pf_describe_track(tsm_pf_places *p, uint32_t machine, tsm_str descriptor);
/* The older descriptors, which have no uuid. Each gives its place. */
uint32_t tsm_pf_describe_process(tsm_pf_places *p, uint32_t machine, tsm_str descriptor);
uint32_t tsm_pf_describe_thread(tsm_pf_places *p, uint32_t machine, tsm_str descriptor);
void tsm_pf_name_place(tsm_pf_places *p, uint32_t place, tsm_str name);

void tsm_pf_make_track(tsm_pf_places *p, uint32_t place);
void tsm_pf_make_lane(tsm_pf_places *p, uint32_t place, uint32_t stretch);
/* Gives the model's tracks their names. */
void tsm_pf_places_finish(tsm_pf_places *p);
void tsm_pf_places_free(tsm_pf_places *p);

/* The place with its track made; borrowed until the next call here. */
static inline tsm_pf_place *tsm_pf_use_place(tsm_pf_places *p, uint32_t place)
{
    if (TSM_UNLIKELY(!p->list.items[place].is_used))
        tsm_pf_make_track(p, place);
    return &p->list.items[place];
}

/* A place has another lane in each stretch, so that no span is paired across damage. Stretches count from 1. */
static inline uint32_t tsm_pf_lane_of(tsm_pf_places *p, uint32_t place, uint32_t stretch)
{
    if (TSM_UNLIKELY(p->list.items[place].stretch != stretch))
        tsm_pf_make_lane(p, place, stretch);
    return p->list.items[place].lane;
}

#endif
