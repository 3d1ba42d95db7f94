#include "analyze/tree.h"

enum { NAME_UNKNOWN, NAME_NOT_CHOSEN, FIRST_NAME };

uint32_t tsm_tree_child(tsm_tree_nodes *tree, uint32_t parent, uint32_t name)
{
    uint64_t child = tsm_map_get(&tree->child_of, parent, name);
    if (TSM_LIKELY(child != TSM_ABSENT))
        return (uint32_t)child;
    if (tree->names.failed || tree->nodes.count >= UINT32_MAX || !tsm_vec_extend(&tree->nodes, 1) ||
        !tsm_vec_push(&tree->nodes, (tsm_tree_node){.parent = parent, .name = name}) ||
        !tsm_map_put(&tree->child_of, parent, name, tree->nodes.count - 1))
        return 0;
    return (uint32_t)tree->nodes.count - 1;
}

tsm_status tsm_tree_merge(tsm_tree_nodes *tree, const tsm_tree_nodes *from, tsm_error *err)
{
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
    tsm_map_free(&tree->child_of);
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

/* A call's `link` is 1 if its `node` is its own, and 0 if it only hands its parent's down. */
static bool open_span(tsm_tree_fold *f, const tsm_span *span)
{
    uint32_t parent = f->stack.count > 0 ? tsm_vec_last(&f->stack)->node : 0, name = 0;
    tsm_call *call = tsm_call_open(&f->stack, span);
    if (!call)
        return false;
    bool is_device_work = TSM_DEVICE_WORK_KINDS & TSM_KINDS(f->selection->trace->sites.items[span->site].kind);
    call->link =
        !is_device_work && tsm_tree_name_of(f, span->site, &name) && tsm_selection_has_track(f->selection, span->track);
    call->node = call->link ? tsm_tree_child(&f->tree, parent, name) : parent;
    if (f->launches.index.count > 0) {
        tsm_tree_launches_until(&f->launches, span->track, span->start, parent);
        tsm_tree_launches_by(&f->launches, span, call->node);
    }
    return !call->link || call->node != 0;
}

static void close_span(tsm_tree_fold *f, const tsm_span *span)
{
    tsm_call call;
    int64_t self = tsm_call_close(&f->stack, f->selection, span, &call);
    if (f->launches.index.count > 0) {
        int64_t end = tsm_span_is_finished(span) ? span->end : f->stack.count > 0 ? call.covered_until : TSM_TIME_LIMIT;
        tsm_tree_launches_until(&f->launches, span->track, end, call.node);
    }
    int64_t inside = call.link ? tsm_selection_clip(f->selection, span) : TSM_OUTSIDE;
    if (inside == TSM_OUTSIDE)
        return;
    tsm_tree_node *node = &f->tree.nodes.items[call.node];
    f->unfinished += !tsm_span_is_finished(span);
    node->count += tsm_span_is_finished(span);
    node->total += (uint64_t)inside;
    node->self += (uint64_t)self;
}

static tsm_status take(void *fold, const tsm_batch *batch, tsm_error *err)
{
    tsm_tree_fold *f = fold;
    bool done = tsm_vec_extend(&f->site_names, f->selection->trace->sites.count);
    for (size_t i = 0; done && i < batch->span_count; i++) {
        if (batch->spans[i].end == TSM_OPENS)
            done = open_span(f, &batch->spans[i]);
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
    tsm_tree_launches_free(&fold->launches);
}
