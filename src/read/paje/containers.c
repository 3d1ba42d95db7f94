/* The catalog's tree of containers, and their lifetimes. */
#include "read/paje/catalog.h"

#include "base/sort.h"

static const tsm_paje_moment never = {INT64_MAX, UINT64_MAX};

static inline bool starts_first(const tsm_paje_namesake *a, const tsm_paje_namesake *b)
{
    return tsm_paje_is_before(a->start, b->start);
}

TSM_DEFINE_SORT(sort_namesakes, tsm_paje_namesake, starts_first)

/* The latest that was created by then, or else the first; attached or not.
 * A creation that disturbs a list once it has been asked for tangles the catalog, whose answers then no longer matter
 * until it is untangled. So no list is sorted more than once in between. */
static uint32_t look_up(tsm_paje_catalog *catalog, uint32_t word, tsm_paje_moment when, bool *is_lasting)
{
    tsm_paje_word *meaning = &catalog->meanings.items[word];
    uint32_t number = meaning->containers_by_alias ? meaning->containers_by_alias : meaning->containers_by_name;
    meaning->asked_as_container = *is_lasting = true;
    if (number == 0)
        return TSM_PAJE_NONE;
    tsm_paje_namesakes *namesakes = &catalog->namesakes.items[number - 1];
    if (namesakes->is_unsorted && !catalog->is_tangled) {
        catalog->failed |= !sort_namesakes(namesakes->list.items, namesakes->list.count);
        namesakes->is_unsorted = false;
    }
    *is_lasting = namesakes->list.count == 1;
    size_t low = 0, high = namesakes->list.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(tsm_paje_is_before(namesakes->list.items[middle].start, when) ? &low : &high) = middle;
    }
    return namesakes->list.items[low].container;
}

uint32_t tsm_paje_find_container(tsm_paje_catalog *catalog, uint32_t word, tsm_paje_moment when, bool *is_lasting)
{
    uint32_t id = look_up(catalog, word, when, is_lasting);
    return id != TSM_PAJE_NONE && catalog->containers.items[id].is_attached ? id : TSM_PAJE_NONE;
}

/* The container after `at` in a walk, parents first, of the tree under `top`; TSM_PAJE_NONE at its end. */
static uint32_t walk(const tsm_paje_catalog *catalog, uint32_t top, uint32_t at, bool skip_children)
{
    const tsm_paje_container *all = catalog->containers.items;
    if (!skip_children && all[at].first_child != TSM_PAJE_NONE)
        return all[at].first_child;
    while (at != top && all[at].next_sibling == TSM_PAJE_NONE)
        at = all[at].parent;
    return at == top ? TSM_PAJE_NONE : all[at].next_sibling;
}

/* `*number` names the list, as in tsm_paje_word. */
static void list_container(tsm_paje_catalog *catalog, uint32_t *number, uint32_t id)
{
    size_t at = *number ? *number - 1 : catalog->namesakes.count;
    if ((catalog->failed |= !tsm_vec_extend(&catalog->namesakes, at + 1)))
        return;
    tsm_paje_namesakes *namesakes = &catalog->namesakes.items[at];
    tsm_paje_namesake new = {catalog->containers.items[id].start, id};
    namesakes->is_unsorted |= namesakes->list.count > 0 && starts_first(&new, tsm_vec_last(&namesakes->list));
    if (!(catalog->failed |= !tsm_vec_push(&namesakes->list, new)))
        *number = (uint32_t)at + 1;
}

static void detach(tsm_paje_container *container, bool is_root)
{
    container->parent = container->first_child = container->next_sibling = TSM_PAJE_NONE;
    container->end = never;
    container->is_attached = is_root;
}

static void join_parent(tsm_paje_catalog *catalog, uint32_t id)
{
    tsm_paje_container *child = &catalog->containers.items[id];
    bool is_lasting;
    uint32_t parent = look_up(catalog, child->parent_word, child->start, &is_lasting);
    child->type = tsm_paje_find_type(catalog, child->type_word, TSM_PAJE_CONTAINERS);
    if (parent == TSM_PAJE_NONE || child->type == TSM_PAJE_NONE)
        return;
    child->parent = parent;
    child->next_sibling = catalog->containers.items[parent].first_child;
    catalog->containers.items[parent].first_child = id;
}

static void inherit(tsm_paje_catalog *catalog, tsm_paje_container *child)
{
    if (child->parent == TSM_PAJE_NONE)
        return;
    const tsm_paje_container *parent = &catalog->containers.items[child->parent];
    child->is_attached = parent->is_attached;
    if (tsm_paje_is_before(parent->end, child->end))
        child->end = parent->end;
}

/* Containers that are each other's parents are never reached. */
static void inherit_all(tsm_paje_catalog *catalog)
{
    for (uint32_t at = 0; at != TSM_PAJE_NONE; at = walk(catalog, 0, at, false))
        inherit(catalog, &catalog->containers.items[at]);
}

static void judge(tsm_paje_catalog *catalog, const tsm_paje_container *container)
{
    tsm_paje_faults *faults = &catalog->container_faults;
    if (!container->is_attached)
        tsm_paje_count_fault(faults, container->type == TSM_PAJE_NONE ? TSM_PAJE_NO_TYPE : TSM_PAJE_NO_CONTAINER,
                             container->start.line);
    else if (catalog->types.items[container->type].parent != catalog->containers.items[container->parent].type)
        tsm_paje_count_fault(faults, TSM_PAJE_MISPLACED, container->start.line);
}

/* Files of one run that were joined each create the containers at the top. */
static bool is_repeated(const tsm_paje_catalog *catalog, const tsm_paje_container *new)
{
    uint64_t id = tsm_map_get(&catalog->latest_created, new->alias, (uint64_t) new->start.time);
    const tsm_paje_container *old = id != TSM_ABSENT ? &catalog->containers.items[id] : NULL;
    return old && old->name == new->name && old->type_word == new->type_word && old->parent_word == new->parent_word &&
           old->end.time != new->start.time;
}

void tsm_paje_create(tsm_paje_catalog *catalog, tsm_paje_container container)
{
    uint32_t id = (uint32_t)catalog->containers.count;
    detach(&container, id == 0);
    if (is_repeated(catalog, &container) || (catalog->failed |= !tsm_vec_push(&catalog->containers, container)))
        return;
    tsm_paje_word *alias = &catalog->meanings.items[container.alias], *name = &catalog->meanings.items[container.name];
    catalog->is_tangled |= alias->asked_as_container;
    catalog->is_tangled |= name->asked_as_container && !name->containers_by_alias;
    if (id > 0) {
        join_parent(catalog, id);
        inherit(catalog, tsm_vec_last(&catalog->containers));
        judge(catalog, tsm_vec_last(&catalog->containers));
    }
    catalog->failed |= !tsm_map_put(&catalog->latest_created, container.alias, (uint64_t)container.start.time, id);
    list_container(catalog, &alias->containers_by_alias, id);
    if (name != alias)
        list_container(catalog, &name->containers_by_name, id);
}

static uint32_t find_destroyed(tsm_paje_catalog *catalog, tsm_paje_destruction destruction)
{
    bool is_lasting;
    uint32_t id = tsm_paje_find_container(catalog, destruction.word, destruction.when, &is_lasting);
    if (id == TSM_PAJE_NONE)
        tsm_paje_count_fault(&catalog->container_faults, TSM_PAJE_NO_CONTAINER, destruction.when.line);
    return id;
}

void tsm_paje_destroy(tsm_paje_catalog *catalog, tsm_paje_destruction destruction)
{
    catalog->failed |= !tsm_vec_push(&catalog->destructions, destruction);
    for (uint32_t top = find_destroyed(catalog, destruction), at = top; at != TSM_PAJE_NONE;) {
        tsm_paje_container *container = &catalog->containers.items[at];
        bool ends_here = tsm_paje_is_before(destruction.when, container->end),
             had_end = container->end.time != never.time;
        if (ends_here)
            container->end = destruction.when;
        /* A tree that is ended ever earlier would be walked each time, so that is left to the untangling. */
        catalog->is_tangled |= ends_here && had_end && container->first_child != TSM_PAJE_NONE;
        at = walk(catalog, top, at, had_end);
    }
}

void tsm_paje_catalog_untangle(tsm_paje_catalog *catalog)
{
    tsm_paje_container *all = catalog->containers.items;
    catalog->container_faults = (tsm_paje_faults){0};
    catalog->is_tangled = false;
    for (uint32_t id = 0; id < catalog->containers.count; id++)
        detach(&all[id], id == 0);
    for (uint32_t id = 1; id < catalog->containers.count; id++)
        join_parent(catalog, id);
    inherit_all(catalog);
    for (uint32_t id = 1; id < catalog->containers.count; id++)
        judge(catalog, &all[id]);
    for (size_t i = 0; i < catalog->destructions.count; i++) {
        tsm_paje_destruction destruction = catalog->destructions.items[i];
        uint32_t id = find_destroyed(catalog, destruction);
        if (id != TSM_PAJE_NONE && tsm_paje_is_before(destruction.when, all[id].end))
            all[id].end = destruction.when;
    }
    inherit_all(catalog);
}
