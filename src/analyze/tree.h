/* tree.h: the call tree, merged by path. */
#ifndef TSM_ANALYZE_TREE_H
#define TSM_ANALYZE_TREE_H

#include "analyze/call_stack.h"
#include "base/map.h"
#include "model/order.h"

typedef struct {
    uint32_t parent, name;
    uint64_t count;
    tsm_u128 total, self, gpu;
} tsm_tree_node;

/* Zeroed is empty. Node 0 is the root, which stands for no span. A parent's number is below its children's. */
typedef struct {
    TSM_VEC(tsm_tree_node) nodes;
    tsm_map child_of; /* From parent and name. */
    tsm_string_pool names;
} tsm_tree_nodes;

/* The child of `parent` with this name, made if need be; 0 when out of memory. */
uint32_t tsm_tree_child(tsm_tree_nodes *tree, uint32_t parent, uint32_t name);
TSM_MUST_USE tsm_status tsm_tree_merge(tsm_tree_nodes *tree, const tsm_tree_nodes *from, tsm_error *err);
void tsm_tree_free(tsm_tree_nodes *tree);

void tsm_tree_add_columns(tsm_table *table);
/* Each node comes before its children. `order` ranks siblings, and its top keeps the heaviest nodes. */
TSM_MUST_USE tsm_status tsm_tree_add_rows(const tsm_tree_nodes *tree, const tsm_order *order, tsm_table *table,
                                          tsm_error *err);

/* Builds the tree of one trace, whose tracks must be settled if some are chosen. Zeroed apart from `selection`.
 * A span that is not chosen has no node, and its children move up. */
typedef struct {
    tsm_selection *selection;
    tsm_tree_nodes tree;
    tsm_call_stack stack;
    TSM_VEC(uint32_t) site_names; /* By site: 0 until known, 1 if not chosen, otherwise 2 + its name in the tree. */
    uint64_t unfinished;
} tsm_tree_fold;

tsm_sink tsm_tree_sink(tsm_tree_fold *fold);
void tsm_tree_fold_free(tsm_tree_fold *fold);

#endif
