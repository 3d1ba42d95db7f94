/* mapping.h: gives the model's tracks and sites for the decoder's containers and values, during one reading.
 * Running out of memory fails the trace. */
#ifndef TSM_READ_PAJE_MAPPING_H
#define TSM_READ_PAJE_MAPPING_H

#include "read/paje/decoder.h"
#include "read/paje/starpu.h"

typedef struct {
    uint32_t track;
    uint32_t program; /* The nearest StarPU Program at or above the container, or 0. */
    tsm_starpu_part part;
    tsm_starpu_windows windows; /* With no items until the rest is known. */
} tsm_paje_place;

/* How a state is used; a set of these. */
enum { TSM_PAJE_NESTED = 1, TSM_PAJE_DRIVING = 2, TSM_PAJE_USES = 4 };

/* Set the first five, and zero the rest. */
typedef struct {
    tsm_trace *trace;
    tsm_emitter *emitter;
    const tsm_paje_decoder *decoder;
    const tsm_starpu_profiling *profiling;
    bool is_starpu;
    TSM_VEC(tsm_paje_place) places;
    TSM_VEC(uint32_t) state_sites; /* By value and use. */
} tsm_paje_mapping;

/* Of a container that is attached. */
tsm_paje_place tsm_paje_place_of(tsm_paje_mapping *mapping, uint32_t container);
/* False for the lanes of states that the model leaves out. */
bool tsm_paje_shows_states(const tsm_paje_mapping *mapping, const tsm_paje_lane *lane);
uint32_t tsm_paje_state_track(tsm_paje_mapping *mapping, const tsm_paje_lane *lane);
uint32_t tsm_paje_make_state_site(tsm_paje_mapping *mapping, uint32_t value, unsigned use);
/* Makes and describes the tracks of all containers, once every line has been read. */
void tsm_paje_settle_tracks(tsm_paje_mapping *mapping);
void tsm_paje_mapping_free(tsm_paje_mapping *mapping);

static inline uint32_t tsm_paje_state_site(tsm_paje_mapping *mapping, uint32_t value, unsigned use)
{
    size_t at = (size_t)value * TSM_PAJE_USES + use;
    if (TSM_LIKELY(at < mapping->state_sites.count && mapping->state_sites.items[at] != 0))
        return mapping->state_sites.items[at];
    return tsm_paje_make_state_site(mapping, value, use);
}

#endif
