#include "read/paje/mapping.h"

#include "base/number.h"

static uint32_t string_of(tsm_paje_mapping *m, uint32_t word)
{
    return tsm_trace_string(m->trace, tsm_paje_text(&m->decoder->catalog, word));
}

/* Names need not be unique, so the key is a number, and the caller gives the track its id and type. */
static uint32_t track_under(tsm_trace *trace, uint32_t parent, tsm_track_type key_type, uint64_t number)
{
    char key[TSM_NUMBER_ROOM];
    return tsm_trace_track(trace, parent, key_type, (tsm_str){key, (size_t)(tsm_print_uint(key, number) - key)});
}

static void describe(tsm_paje_mapping *m, uint32_t container, const tsm_paje_place *place)
{
    const tsm_paje_catalog *catalog = &m->decoder->catalog;
    if (place->track == 0) /* The trace has failed. */
        return;
    tsm_track *track = &m->trace->tracks.items[place->track];
    track->name = string_of(m, catalog->containers.items[container].name);
    if (place->part == TSM_STARPU_PROGRAM)
        track->type = TSM_TRACK_PROCESS;
    if (place->part == TSM_STARPU_WORKER) {
        track->type = TSM_TRACK_WORKER;
        track->group = tsm_trace_string(m->trace, tsm_starpu_worker_type(tsm_paje_container_name(catalog, container)));
        track->rank = tsm_starpu_rank(catalog, place->program);
    }
}

static void add_place(tsm_paje_mapping *m, uint32_t id)
{
    const tsm_paje_catalog *catalog = &m->decoder->catalog;
    const tsm_paje_container *container = &catalog->containers.items[id];
    tsm_paje_place *place = &m->places.items[id];
    if (id != 0) {
        const tsm_paje_place *parent = &m->places.items[container->parent];
        place->part = m->is_starpu ? tsm_starpu_part_of(catalog, id) : TSM_STARPU_OTHER;
        place->program = place->part == TSM_STARPU_PROGRAM ? id : parent->program;
        place->track = track_under(m->trace, parent->track, TSM_TRACK_OTHER, id);
        describe(m, id, place);
    }
    place->windows = tsm_starpu_windows_of(m->profiling, place->program);
}

tsm_paje_place tsm_paje_place_of(tsm_paje_mapping *m, uint32_t container)
{
    const tsm_paje_catalog *catalog = &m->decoder->catalog;
    if (TSM_LIKELY(container < m->places.count && m->places.items[container].windows.items))
        return m->places.items[container];
    TSM_VEC(uint32_t) missing = {0};
    bool fine = tsm_vec_extend(&m->places, catalog->containers.count);
    for (uint32_t at = container; fine && at != TSM_PAJE_NONE && !m->places.items[at].windows.items;
         at = catalog->containers.items[at].parent)
        fine = tsm_vec_push(&missing, at);
    while (fine && missing.count > 0)
        add_place(m, missing.items[--missing.count]);
    tsm_vec_free(&missing);
    m->trace->failed |= !fine;
    return fine ? m->places.items[container] : (tsm_paje_place){0};
}

bool tsm_paje_shows_states(const tsm_paje_mapping *m, const tsm_paje_lane *lane)
{
    return lane->nature == TSM_PAJE_STATES &&
           !(m->is_starpu && tsm_starpu_repeats_tasks(tsm_paje_type_name(&m->decoder->catalog, lane->type)));
}

uint32_t tsm_paje_state_track(tsm_paje_mapping *m, const tsm_paje_lane *lane)
{
    const tsm_paje_catalog *catalog = &m->decoder->catalog;
    uint32_t parent = tsm_paje_place_of(m, lane->container).track;
    if (!m->is_starpu && parent != 0) {
        tsm_track *worker = &m->trace->tracks.items[parent];
        worker->type = TSM_TRACK_WORKER;
        worker->group = string_of(m, catalog->types.items[catalog->containers.items[lane->container].type].name);
    }
    uint32_t track = track_under(m->trace, parent, TSM_TRACK_THREAD, lane->type);
    if (track != 0) {
        m->trace->tracks.items[track].type = TSM_TRACK_THREAD;
        m->trace->tracks.items[track].emitted_at_end = true;
    }
    return track;
}

uint32_t tsm_paje_make_state_site(tsm_paje_mapping *m, uint32_t value_id, unsigned use)
{
    const tsm_paje_catalog *catalog = &m->decoder->catalog;
    const tsm_paje_value *value = &catalog->values.items[value_id];
    tsm_str name = tsm_paje_text(catalog, value->name);
    tsm_site site = {.name = tsm_trace_name(m->trace, name),
                     .category = string_of(m, catalog->types.items[value->type].name),
                     .kind = TSM_KIND_STATE};
    if (m->is_starpu) {
        site.work = tsm_starpu_class_of(name, use & TSM_PAJE_NESTED);
        if (use & TSM_PAJE_DRIVING)
            site.role = TSM_ROLE_DRIVER;
        if (tsm_str_is(name, "Scheduling"))
            site.role = TSM_ROLE_SCHEDULING;
    }
    size_t at = (size_t)value_id * TSM_PAJE_USES + use;
    if (tsm_vec_extend(&m->state_sites, at + 1))
        return m->state_sites.items[at] = tsm_trace_site(m->trace, site);
    m->trace->failed = true;
    return 0;
}

/* `uses` counts by word. */
static void identify_containers(tsm_paje_mapping *m, size_t *uses)
{
    const tsm_paje_catalog *catalog = &m->decoder->catalog;
    const tsm_paje_container *all = catalog->containers.items;
    for (uint32_t id = 1; id < catalog->containers.count; id++)
        uses[all[id].name] += all[id].is_attached;
    for (uint32_t id = 1; id < catalog->containers.count; id++) {
        uint32_t track = all[id].is_attached ? tsm_paje_place_of(m, id).track : 0;
        if (track != 0)
            m->trace->tracks.items[track].id = string_of(m, uses[all[id].name] == 1 ? all[id].name : all[id].alias);
    }
}

/* A container's only stack of states needs no name of its own. `stacks` counts by container. */
static void identify_stacks(tsm_paje_mapping *m, size_t *stacks)
{
    const tsm_paje_decoder *decoder = m->decoder;
    for (size_t i = 0; i < decoder->lanes.count; i++) {
        const tsm_paje_lane *lane = decoder->lanes.items[i];
        stacks[lane->container] += lane->is_met && tsm_paje_shows_states(m, lane);
    }
    for (size_t i = 0; i < decoder->lanes.count; i++) {
        const tsm_paje_lane *lane = decoder->lanes.items[i];
        if (!lane->is_met || !tsm_paje_shows_states(m, lane))
            continue;
        uint32_t track = tsm_paje_state_track(m, lane);
        bool is_alone = stacks[lane->container] == 1 && lane->container != 0;
        if (track != 0)
            m->trace->tracks.items[track].id =
                is_alone ? 0 : string_of(m, decoder->catalog.types.items[lane->type].name);
    }
}

void tsm_paje_settle_tracks(tsm_paje_mapping *m)
{
    const tsm_paje_catalog *catalog = &m->decoder->catalog;
    size_t words = catalog->meanings.count, *counts = calloc(words + catalog->containers.count, sizeof *counts);
    m->trace->failed |= !counts;
    if (counts) {
        identify_containers(m, counts);
        identify_stacks(m, counts + words);
    }
    free(counts);
}

void tsm_paje_mapping_free(tsm_paje_mapping *m)
{
    tsm_vec_free(&m->places);
    tsm_vec_free(&m->state_sites);
}
