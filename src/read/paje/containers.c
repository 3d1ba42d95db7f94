/* The catalog's tree of containers, and their lifetimes. */
#include "read/paje/catalog.h"

static const tsm_paje_moment never = {INT64_MAX, UINT64_MAX};

/* How many of `ids` were created before `when`. */
static size_t count_before(const tsm_paje_catalog *catalog, const tsm_paje_ids *ids, tsm_paje_moment when)
{
    size_t low = 0, high = ids->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tsm_paje_is_before(catalog->containers.items[ids->items[middle]].start, when))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The latest that was created by then, or else the first; attached or not. */
static uint32_t look_up(tsm_paje_catalog *catalog, uint32_t word, tsm_paje_moment when, bool *is_lasting)
{
    tsm_paje_word *meaning = &catalog->meanings.items[word];
    const tsm_paje_ids *ids =
        meaning->containers_by_alias.count > 0 ? &meaning->containers_by_alias : &meaning->containers_by_name;
    meaning->asked_as_container = true;
    if ((*is_lasting = ids->count <= 1))
        return ids->count > 0 ? ids->items[0] : TSM_PAJE_NONE;
    size_t before = count_before(catalog, ids, when);
    return ids->items[before > 0 ? before - 1 : 0];
}

uint32_t tsm_paje_find_container(tsm_paje_catalog *catalog, uint32_t word, tsm_paje_moment when, bool *is_lasting)
{
    uint32_t id = look_up(catalog, word, when, is_lasting);
    return id != TSM_PAJE_NONE && catalog->containers.items[id].is_attached ? id : TSM_PAJE_NONE;
}

uint32_t tsm_paje_walk(const tsm_paje_catalog *catalog, uint32_t top, uint32_t at, bool skip_children)
{
    const tsm_paje_container *all = catalog->containers.items;
    if (!skip_children && all[at].first_child != TSM_PAJE_NONE)
        return all[at].first_child;
    while (at != top && all[at].next_sibling == TSM_PAJE_NONE)
        at = all[at].parent;
    return at == top ? TSM_PAJE_NONE : all[at].next_sibling;
}

static void list_container(tsm_paje_catalog *catalog, tsm_paje_ids *ids, uint32_t id)
{
    size_t at = count_before(catalog, ids, catalog->containers.items[id].start);
    if (!tsm_vec_push(ids, id)) {
        catalog->failed = true;
        return;
    }
    memmove(ids->items + at + 1, ids->items + at, (ids->count - at - 1) * sizeof *ids->items);
    ids->items[at] = id;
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
    if (child->parent != TSM_PAJE_NONE) {
        child->is_attached = catalog->containers.items[child->parent].is_attached;
        child->end = catalog->containers.items[child->parent].end;
    }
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
    const tsm_paje_ids *ids = &catalog->meanings.items[new->alias].containers_by_alias;
    size_t before = count_before(catalog, ids, new->start);
    const tsm_paje_container *old = before > 0 ? &catalog->containers.items[ids->items[before - 1]] : NULL;
    return old && old->start.time == new->start.time && old->name == new->name && old->type_word == new->type_word &&
           old->parent_word == new->parent_word && old->end.time != new->start.time;
}

void tsm_paje_create(tsm_paje_catalog *catalog, tsm_paje_container container)
{
    uint32_t id = (uint32_t)catalog->containers.count;
    detach(&container, id == 0);
    if (is_repeated(catalog, &container) || (catalog->failed |= !tsm_vec_push(&catalog->containers, container)))
        return;
    tsm_paje_word *alias = &catalog->meanings.items[container.alias], *name = &catalog->meanings.items[container.name];
    catalog->is_tangled |= alias->asked_as_container;
    catalog->is_tangled |= name->asked_as_container && name->containers_by_alias.count == 0;
    if (id > 0) {
        join_parent(catalog, id);
        inherit(catalog, tsm_vec_last(&catalog->containers));
        judge(catalog, tsm_vec_last(&catalog->containers));
    }
    list_container(catalog, &alias->containers_by_alias, id);
    if (name != alias)
        list_container(catalog, &name->containers_by_name, id);
}

static void end_tree(tsm_paje_catalog *catalog, tsm_paje_destruction destruction)
{
    bool is_lasting;
    uint32_t top = tsm_paje_find_container(catalog, destruction.word, destruction.when, &is_lasting);
    if (top == TSM_PAJE_NONE)
        tsm_paje_count_fault(&catalog->container_faults, TSM_PAJE_NO_CONTAINER, destruction.when.line);
    for (uint32_t at = top; at != TSM_PAJE_NONE;) {
        tsm_paje_container *container = &catalog->containers.items[at];
        bool ends_here = tsm_paje_is_before(destruction.when, container->end);
        if (ends_here)
            container->end = destruction.when;
        at = tsm_paje_walk(catalog, top, at, !ends_here);
    }
}

void tsm_paje_destroy(tsm_paje_catalog *catalog, tsm_paje_destruction destruction)
{
    catalog->failed |= !tsm_vec_push(&catalog->destructions, destruction);
    end_tree(catalog, destruction);
}

void tsm_paje_catalog_untangle(tsm_paje_catalog *catalog)
{
    tsm_paje_container *all = catalog->containers.items;
    catalog->container_faults = (tsm_paje_faults){0};
    for (uint32_t id = 0; id < catalog->containers.count; id++)
        detach(&all[id], id == 0);
    for (uint32_t id = 1; id < catalog->containers.count; id++)
        join_parent(catalog, id);
    /* Containers that are each other's parents are never reached. */
    for (uint32_t at = 0; at != TSM_PAJE_NONE; at = tsm_paje_walk(catalog, 0, at, false))
        inherit(catalog, &all[at]);
    for (uint32_t id = 1; id < catalog->containers.count; id++)
        judge(catalog, &all[id]);
    for (size_t i = 0; i < catalog->destructions.count; i++)
        end_tree(catalog, catalog->destructions.items[i]);
    catalog->is_tangled = false;
}
