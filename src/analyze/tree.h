/* tree.h: the call tree, merged by path. */
#ifndef TSM_ANALYZE_TREE_H
#define TSM_ANALYZE_TREE_H

#include "analyze/call_stack.h"
#include "analyze/launch_index.h"
#include "model/order.h"

typedef struct {
    uint32_t parent, name;
    uint64_t path_hash;
    uint64_t count;
    tsm_u128 total, self, gpu;
} tsm_tree_node;

/* A slot is found by the hash of the whole path and not by the parent's number, so that the slots which a batch will
 * need can be fetched from memory ahead of time. */
typedef struct {
    uint32_t parent, name;
    uint32_t node; /* 0 in a free slot. */
} tsm_tree_slot;

/* Zeroed is empty. Node 0 is the root, which stands for no span. A parent's number is below its children's. */
typedef struct {
    TSM_VEC(tsm_tree_node) nodes;
    tsm_tree_slot *slots;
    size_t slot_count;
    tsm_string_pool names;
} tsm_tree_nodes;

/* The child of `parent` with this name, made if need be; 0 when out of memory. */
uint32_t tsm_tree_child(tsm_tree_nodes *tree, uint32_t parent, uint32_t name);
/* May leave `from` empty. */
TSM_MUST_USE tsm_status tsm_tree_merge(tsm_tree_nodes *tree, tsm_tree_nodes *from, tsm_error *err);
void tsm_tree_free(tsm_tree_nodes *tree);

void tsm_tree_add_columns(tsm_table *table);
/* Each node comes before its children. `order` ranks siblings, and its top keeps the heaviest nodes. */
TSM_MUST_USE tsm_status tsm_tree_add_rows(const tsm_tree_nodes *tree, const tsm_order *order, tsm_table *table,
                                          tsm_error *err);

typedef TSM_VEC(tsm_u128) tsm_tree_sums;

/* Notes which node was open at each launch, as a thread's brackets go past. Zeroed is empty. */
typedef struct {
    const tsm_device_work *work;
    tsm_launch_index index;
    TSM_VEC(size_t) next;      /* By track: the first point of the index that the brackets have not passed. */
    TSM_VEC(uint32_t) parents; /* By operation; TSM_NO_OP until known. */
    TSM_VEC(bool) claimed;     /* By point: its own call has closed. */
    TSM_VEC(bool) site_launches;
} tsm_tree_launches;

TSM_MUST_USE tsm_status tsm_tree_launches_prepare(tsm_tree_launches *launches, const tsm_device_work *work,
                                                  tsm_error *err);
/* `node` has been the innermost on `track` up to `time`. */
void tsm_tree_launches_until(tsm_tree_launches *launches, uint32_t track, int64_t time, uint32_t node);
/* `call` has just closed as `node`. If it is a launch itself, it owns its work even if it has no length. */
void tsm_tree_launches_by(tsm_tree_launches *launches, const tsm_span *call, uint32_t node);
void tsm_tree_launches_free(tsm_tree_launches *launches);

/* Builds the tree of one trace, which is settled. Zeroed apart from `selection`; then prepare `launches`.
 * A span that is not chosen has no node, and its children move up. */
typedef struct {
    tsm_selection *selection;
    tsm_tree_nodes tree;
    tsm_call_stack stack;
    TSM_VEC(uint32_t) site_names; /* By site: 0 until known, 1 if not chosen, otherwise 2 + its name in the tree. */
    TSM_VEC(uint64_t) open_hashes, batch_hashes; /* Of paths: by depth, and by position in the batch. */
    tsm_tree_launches launches;
    uint64_t unfinished;
} tsm_tree_fold;

tsm_sink tsm_tree_sink(tsm_tree_fold *fold);
/* False if the site's spans have no node. */
bool tsm_tree_name_of(tsm_tree_fold *fold, uint32_t site, uint32_t *name);
/* After the pass. */
TSM_MUST_USE tsm_status tsm_tree_hang_device_work(tsm_tree_fold *fold, tsm_error *err);
void tsm_tree_fold_free(tsm_tree_fold *fold);

#endif
