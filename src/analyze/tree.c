#include "analyze/tree.h"

enum { NAME_UNKNOWN, NAME_NOT_CHOSEN, FIRST_NAME };

enum { FETCH_AHEAD = 48 };

static uint64_t extend_hash(uint64_t path_hash, uint32_t name)
{
    uint64_t mixed = (path_hash + name + 1) * 0x9E3779B97F4A7C15u;
    return mixed ^ mixed >> 29;
}

static tsm_tree_slot *probe(const tsm_tree_nodes *tree, uint64_t path_hash, uint32_t parent, uint32_t name)
{
    for (size_t at = path_hash;; at++) {
        tsm_tree_slot *slot = &tree->slots[at & (tree->slot_count - 1)];
        if (slot->node == 0 || (slot->parent == parent && slot->name == name))
            return slot;
    }
}

static bool make_room(tsm_tree_nodes *tree)
{
    if (tree->nodes.count * 2 < tree->slot_count)
        return true;
    size_t count = TSM_MAX(tree->slot_count * 2, 64);
    tsm_tree_slot *slots = count <= UINT32_MAX && tsm_vec_extend(&tree->nodes, 1) ? calloc(count, sizeof *slots) : NULL;
    if (!slots)
        return false;
    tsm_prefer_huge_pages(slots, count * sizeof *slots);
    free(tree->slots);
    tree->slots = slots;
    tree->slot_count = count;
    for (uint32_t at = 1; at < tree->nodes.count; at++) {
        const tsm_tree_node *node = &tree->nodes.items[at];
        *probe(tree, node->path_hash, node->parent, node->name) = (tsm_tree_slot){node->parent, node->name, at};
    }
    return true;
}

static uint32_t child_with_hash(tsm_tree_nodes *tree, uint32_t parent, uint32_t name, uint64_t path_hash)
{
    if (!make_room(tree))
        return 0;
    tsm_tree_slot *slot = probe(tree, path_hash, parent, name);
    if (TSM_UNLIKELY(slot->node == 0) && !tree->names.failed &&
        tsm_vec_push(&tree->nodes, (tsm_tree_node){.parent = parent, .name = name, .path_hash = path_hash}))
        *slot = (tsm_tree_slot){parent, name, (uint32_t)tree->nodes.count - 1};
    return slot->node;
}

uint32_t tsm_tree_child(tsm_tree_nodes *tree, uint32_t parent, uint32_t name)
{
    return child_with_hash(tree, parent, name, extend_hash(parent ? tree->nodes.items[parent].path_hash : 0, name));
}

tsm_status tsm_tree_merge(tsm_tree_nodes *tree, tsm_tree_nodes *from, tsm_error *err)
{
    if (tree->nodes.count == 0) {
        tsm_tree_free(tree);
        *tree = *from;
        *from = (tsm_tree_nodes){0};
        return TSM_OK;
    }
    uint32_t *moved_to = calloc(from->nodes.count + 1, sizeof *moved_to);
    bool done = moved_to != NULL;
    for (size_t i = 1; done && i < from->nodes.count; i++) {
        const tsm_tree_node *source = &from->nodes.items[i];
        uint32_t name = tsm_string_pool_intern(&tree->names, tsm_string_pool_get(&from->names, source->name));
        moved_to[i] = tsm_tree_child(tree, moved_to[source->parent], name);
        if (!(done = moved_to[i] != 0))
            break;
        tsm_tree_node *node = &tree->nodes.items[moved_to[i]];
        node->count += source->count;
        node->total += source->total;
        node->self += source->self;
        node->gpu += source->gpu;
    }
    free(moved_to);
    return done && !tree->names.failed ? TSM_OK : tsm_fail_memory(err);
}

void tsm_tree_free(tsm_tree_nodes *tree)
{
    tsm_vec_free(&tree->nodes);
    free(tree->slots);
    tree->slots = NULL;
    tree->slot_count = 0;
    tsm_string_pool_free(&tree->names);
}

static unsigned kinds_in_tree(const tsm_criteria *criteria)
{
    return criteria->has_kinds ? criteria->kinds : TSM_STACK_KINDS | TSM_DEVICE_WORK_KINDS;
}

bool tsm_tree_name_of(tsm_tree_fold *f, uint32_t site, uint32_t *name)
{
    uint32_t *known = &f->site_names.items[site];
    if (TSM_UNLIKELY(*known == NAME_UNKNOWN)) {
        const tsm_trace *trace = f->selection->trace;
        const tsm_site *about = &trace->sites.items[site];
        bool chosen = (kinds_in_tree(f->selection->criteria) & TSM_KINDS(about->kind)) &&
                      about->role != TSM_ROLE_SUMMARY && tsm_selection_has_name(f->selection, site);
        *known = chosen ? FIRST_NAME + tsm_string_pool_intern(&f->tree.names, tsm_trace_text(trace, about->name))
                        : NAME_NOT_CHOSEN;
    }
    *name = *known - FIRST_NAME;
    return *known != NAME_NOT_CHOSEN;
}

static bool has_node(tsm_tree_fold *f, const tsm_span *span, uint32_t *name)
{
    return !(TSM_DEVICE_WORK_KINDS & TSM_KINDS(f->selection->trace->sites.items[span->site].kind)) &&
           tsm_tree_name_of(f, span->site, name) &&
           (!f->selection->criteria->track || tsm_selection_has_track(f->selection, span->track));
}

static bool hash_paths(tsm_tree_fold *f, const tsm_batch *batch)
{
    if (!tsm_vec_extend(&f->batch_hashes, batch->span_count + FETCH_AHEAD) ||
        !tsm_vec_extend(&f->open_hashes, f->stack.count + batch->span_count + 1))
        return false;
    uint64_t *top = &f->open_hashes.items[f->stack.count];
    for (size_t i = 0; i < batch->span_count; i++) {
        uint32_t name = 0;
        if (batch->spans[i].end == TSM_OPENS) {
            top[1] = has_node(f, &batch->spans[i], &name) ? extend_hash(*top, name) : *top;
            f->batch_hashes.items[i] = *++top;
        } else {
            f->batch_hashes.items[i] = *top--;
        }
    }
    return true;
}

/* A call's `link` is 1 if its `node` is its own, and 0 if it only hands its parent's down. */
static bool open_span(tsm_tree_fold *f, const tsm_span *span, uint64_t path_hash)
{
    uint32_t parent = f->stack.count > 0 ? tsm_vec_last(&f->stack)->node : 0, name = 0;
    tsm_call *call = tsm_call_open(&f->stack, span);
    if (!call)
        return false;
    call->link = has_node(f, span, &name);
    call->node = call->link ? child_with_hash(&f->tree, parent, name, path_hash) : parent;
    if (f->launches.index.count > 0)
        tsm_tree_launches_until(&f->launches, span->track, span->start, parent);
    return !call->link || call->node != 0;
}

static void close_span(tsm_tree_fold *f, const tsm_span *span)
{
    tsm_call call;
    int64_t self = tsm_call_close(&f->stack, f->selection, span, &call);
    if (f->launches.index.count > 0) {
        int64_t end = tsm_span_is_finished(span) ? span->end : f->stack.count > 0 ? call.covered_until : TSM_TIME_LIMIT;
        tsm_tree_launches_until(&f->launches, span->track, end, call.node);
        tsm_tree_launches_by(&f->launches, span, call.node);
    }
    int64_t inside = call.link ? tsm_length_inside(f->selection, span) : TSM_OUTSIDE;
    if (inside == TSM_OUTSIDE)
        return;
    tsm_tree_node *node = &f->tree.nodes.items[call.node];
    f->unfinished += !tsm_span_is_finished(span);
    node->count += tsm_span_is_finished(span);
    node->total += (uint64_t)inside;
    node->self += (uint64_t)self;
}

/* First the slot, and once that has come, its node. Unless it is inlined at once, GCC drops it as having no effect. */
TSM_INLINE void fetch_ahead(const tsm_tree_nodes *tree, const uint64_t *hashes)
{
    __builtin_prefetch(&tree->slots[hashes[FETCH_AHEAD] & (tree->slot_count - 1)]);
    const tsm_tree_node *node = &tree->nodes.items[tree->slots[hashes[FETCH_AHEAD / 2] & (tree->slot_count - 1)].node];
    __builtin_prefetch(&node->count, 1);
    __builtin_prefetch(&node->self, 1);
}

static tsm_status take(void *fold, const tsm_batch *batch, tsm_error *err)
{
    tsm_tree_fold *f = fold;
    bool done =
        tsm_vec_extend(&f->site_names, f->selection->trace->sites.count) && hash_paths(f, batch) && make_room(&f->tree);
    for (size_t i = 0; done && i < batch->span_count; i++) {
        fetch_ahead(&f->tree, &f->batch_hashes.items[i]);
        if (batch->spans[i].end == TSM_OPENS)
            done = open_span(f, &batch->spans[i], f->batch_hashes.items[i]);
        else
            close_span(f, &batch->spans[i]);
    }
    return done && !f->tree.names.failed ? TSM_OK : tsm_fail_memory(err);
}

tsm_sink tsm_tree_sink(tsm_tree_fold *fold)
{
    return (tsm_sink){.needs = TSM_NEED_NESTING,
                      .kinds = (kinds_in_tree(fold->selection->criteria) & ~TSM_DEVICE_WORK_KINDS) | TSM_STACK_KINDS,
                      .take = take,
                      .context = fold};
}

void tsm_tree_fold_free(tsm_tree_fold *fold)
{
    tsm_tree_free(&fold->tree);
    tsm_vec_free(&fold->stack);
    tsm_vec_free(&fold->site_names);
    tsm_vec_free(&fold->open_hashes);
    tsm_vec_free(&fold->batch_hashes);
    tsm_tree_launches_free(&fold->launches);
}
