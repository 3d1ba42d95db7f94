/* tree_launches.c: hangs device work under the node that was open when it was launched. */
#include "analyze/tree.h"

tsm_status tsm_tree_launches_prepare(tsm_tree_launches *l, const tsm_device_work *work, tsm_error *err)
{
    l->work = work;
    if (!tsm_vec_extend(&l->parents, work->ops.count) || !tsm_vec_extend(&l->next, work->trace->tracks.count))
        return tsm_fail_memory(err);
    TSM_TRY(tsm_launch_index_build(work, false, &l->index, err));
    if (!tsm_vec_extend(&l->claimed, l->index.count) || !tsm_vec_extend(&l->site_launches, work->trace->sites.count))
        return tsm_fail_memory(err);
    for (size_t at = 0; at < l->index.count; at++)
        l->site_launches.items[l->index.items[at].launch->site] = true;
    for (size_t op = 0; op < work->ops.count; op++)
        l->parents.items[op] = TSM_NO_OP;
    for (size_t track = 0; track < l->next.count; track++)
        l->next.items[track] = tsm_launch_index_find(&l->index, (uint32_t)track, INT64_MIN);
    return TSM_OK;
}

static bool is_pending(const tsm_tree_launches *l, size_t at, uint32_t track)
{
    return at < l->index.count && l->index.items[at].place == track;
}

void tsm_tree_launches_until(tsm_tree_launches *l, uint32_t track, int64_t time, uint32_t node)
{
    if (track >= l->next.count)
        return;
    for (size_t *at = &l->next.items[track]; is_pending(l, *at, track) && l->index.items[*at].time < time; ++*at) {
        uint32_t *parent = &l->parents.items[l->index.items[*at].op];
        *parent = *parent == TSM_NO_OP ? node : *parent;
    }
}

void tsm_tree_launches_by(tsm_tree_launches *l, const tsm_span *call, uint32_t node)
{
    if (call->site >= l->site_launches.count || !l->site_launches.items[call->site] || call->track >= l->next.count)
        return;
    tsm_span without_id = *call; /* The ids of a pass that does not need launches mean nothing. */
    without_id.launch = 0;
    without_id.end = TSM_MAX(call->start, call->end); /* A launch that never ends is kept with no length. */
    tsm_launch_run own = tsm_launches_of(&l->index, call->track, &without_id, l->next.items[call->track]);
    /* Of calls that cannot be told apart, the first to close takes all their work. */
    for (size_t at = own.from; at < own.to && !l->claimed.items[at]; at++) {
        l->claimed.items[at] = true;
        l->parents.items[l->index.items[at].op] = node;
    }
}

static uint32_t parent_of(tsm_tree_fold *f, const tsm_op *op, uint32_t open_node)
{
    if (op->outer != TSM_NO_OP)
        return f->launches.parents.items[op->outer];
    if (op->launch)
        return open_node == TSM_NO_OP ? 0 : open_node;
    return tsm_tree_child(&f->tree, 0, tsm_string_pool_intern(&f->tree.names, TSM_STR("(no launch)")));
}

static bool is_chosen(tsm_tree_fold *f, const tsm_op *op, tsm_interval *inside)
{
    return tsm_op_clip(f->selection, op, inside) &&
           (tsm_selection_has_track(f->selection, op->track) ||
            (op->launch && tsm_selection_has_track(f->selection, op->launch->track)));
}

/* `*node` comes in as the node open at the launch, and leaves as the one under which the operation's parts go.
 * What a whole operation takes is noted in `launched`, by parent. */
static bool hang(tsm_tree_fold *f, const tsm_op *op, uint32_t *node, tsm_tree_sums *launched)
{
    tsm_interval inside;
    uint32_t parent = *node = parent_of(f, op, *node), name;
    bool has_row = tsm_tree_name_of(f, op->site, &name);
    /* "(no launch)" is no span, so it stands only for work that is shown. */
    if (!is_chosen(f, op, &inside) || (!has_row && !op->launch))
        return true;
    if ((parent == 0 && !op->launch && op->outer == TSM_NO_OP) || !tsm_vec_extend(launched, (size_t)parent + 1))
        return false;
    uint64_t length = (uint64_t)(inside.end - inside.start);
    launched->items[parent] += op->outer == TSM_NO_OP ? length : 0;
    if (!has_row)
        return true;
    if ((*node = tsm_tree_child(&f->tree, parent, name)) == 0)
        return false;
    f->tree.nodes.items[*node].count++;
    f->tree.nodes.items[*node].gpu += length;
    return true;
}

tsm_status tsm_tree_hang_device_work(tsm_tree_fold *f, tsm_error *err)
{
    const tsm_device_work *work = f->launches.work;
    tsm_tree_sums launched = {0};
    bool done = tsm_vec_extend(&f->site_names, work->trace->sites.count);
    for (size_t op = 0; done && op < work->ops.count; op++)
        done = hang(f, &work->ops.items[op], &f->launches.parents.items[op], &launched);
    for (size_t node = launched.count; done && node-- > 1;) {
        f->tree.nodes.items[node].gpu += launched.items[node];
        launched.items[f->tree.nodes.items[node].parent] += launched.items[node];
    }
    tsm_vec_free(&launched);
    return done && !f->tree.names.failed ? TSM_OK : tsm_fail_memory(err);
}

void tsm_tree_launches_free(tsm_tree_launches *l)
{
    tsm_vec_free(&l->index);
    tsm_vec_free(&l->next);
    tsm_vec_free(&l->claimed);
    tsm_vec_free(&l->site_launches);
    tsm_vec_free(&l->parents);
}
