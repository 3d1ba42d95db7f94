/* tree_rows.c: lays a call tree out as a table. */
#include "analyze/tree.h"

#include "analyze/distribution.h"

/* Paths grow with the square of the depth. If all together pass this size, each keeps only its last names. */
#define MOST_PATH_BYTES ((size_t)1 << 30)
enum { SHORT_PATH_NAMES = 4 };

typedef struct {
    tsm_u128 weight; /* Its total, or its children's if that is more, as under a span that never ended. */
    tsm_u128 gpu;    /* Likewise. */
    size_t depth, path_size;
    size_t rank; /* Among all nodes, by the order asked for. */
    uint32_t first_child, next_sibling;
    bool shown;
} place;

typedef TSM_VEC(uint32_t) node_list;

void tsm_tree_add_columns(tsm_table *table)
{
    static const tsm_column columns[] = {{"path", TSM_COLUMN_TEXT, TSM_SHOW_NEVER},
                                         {"name", TSM_COLUMN_TEXT, TSM_SHOW_NAME | TSM_SHOW_INDENTED},
                                         {"depth", TSM_COLUMN_INT, TSM_SHOW_NEVER},
                                         {"count", TSM_COLUMN_INT, 0},
                                         {"total_ns", TSM_COLUMN_NS, 0},
                                         {"self_ns", TSM_COLUMN_NS, 0},
                                         {"gpu_ns", TSM_COLUMN_NS, 0}};
    tsm_table_add_columns(table, columns, TSM_COUNT(columns));
}

static void put_row(const tsm_tree_nodes *tree, const place *places, size_t at, tsm_str path, tsm_table *table)
{
    const tsm_tree_node *node = &tree->nodes.items[at];
    tsm_table_put_text(table, path);
    tsm_table_put_text(table, tsm_string_pool_get(&tree->names, node->name));
    tsm_table_put_int(table, (int64_t)places[at].depth - 1);
    tsm_table_put_int(table, (int64_t)node->count);
    tsm_table_put_int(table, (int64_t)node->total);
    tsm_table_put_int(table, (int64_t)node->self);
    tsm_table_put_int(table, (int64_t)node->gpu);
}

static tsm_status measure(const tsm_tree_nodes *tree, place *places, tsm_error *err)
{
    for (size_t at = 1; at < tree->nodes.count; at++) {
        const tsm_tree_node *node = &tree->nodes.items[at];
        if (node->total > INT64_MAX || node->gpu > INT64_MAX)
            return tsm_fail_total(err);
        places[at].depth = places[node->parent].depth + 1;
        places[at].path_size =
            places[node->parent].path_size + (node->parent != 0) + tsm_string_pool_get(&tree->names, node->name).size;
    }
    for (size_t at = tree->nodes.count; at-- > 1;) {
        const tsm_tree_node *node = &tree->nodes.items[at];
        places[at].weight = TSM_MAX(places[at].weight, node->total);
        places[at].gpu = TSM_MAX(places[at].gpu, node->gpu);
        places[at].shown |= node->count > 0 || node->gpu > 0;
        places[node->parent].gpu = TSM_MAX(places[node->parent].gpu, places[at].gpu);
        places[node->parent].weight += places[at].weight;
        places[node->parent].shown |= places[at].shown;
    }
    return TSM_OK;
}

/* Device work has no host time: it goes after its siblings that have, in order of device time. */
static int64_t rank_key(const place *p)
{
    return p->weight > 0 ? (int64_t)TSM_MIN(p->weight, INT64_MAX) : (int64_t)p->gpu - INT64_MAX;
}

static uint64_t heaviness(const place *p)
{
    return (uint64_t)TSM_MIN(TSM_MAX(p->weight, p->gpu), INT64_MAX);
}

/* Lists the nodes that are shown. With a `top`, only those that can make it: ranking all would take far longer. */
static bool list_candidates(const tsm_tree_nodes *tree, const place *places, size_t top, node_list *out, size_t *shown)
{
    tsm_distribution weights = {0};
    bool done = true;
    *shown = 0;
    for (size_t at = 1; done && at < tree->nodes.count; at++) {
        *shown += places[at].shown;
        done = !places[at].shown || tsm_distribution_add(&weights, heaviness(&places[at]), false);
    }
    tsm_distribution_finish(&weights);
    uint32_t least =
        done && top > 0 && top < *shown ? tsm_bucket_of(tsm_distribution_at_rank(&weights, *shown - top + 1)) : 0;
    for (uint32_t at = 1; done && at < tree->nodes.count; at++)
        done = !places[at].shown || tsm_bucket_of(heaviness(&places[at])) < least || tsm_vec_push(out, at);
    tsm_distribution_free(&weights);
    return done;
}

/* Sorts the nodes' rows, with each name standing in for its path. */
static tsm_status rank_nodes(const tsm_tree_nodes *tree, const tsm_order *order, const node_list *nodes, place *places,
                             tsm_error *err)
{
    tsm_table *flat;
    TSM_TRY(tsm_table_new(&flat, err));
    tsm_tree_add_columns(flat);
    for (size_t i = 0; i < nodes->count; i++) {
        uint32_t at = nodes->items[i];
        put_row(tree, places, at, tsm_string_pool_get(&tree->names, tree->nodes.items[at].name), flat);
        if (!flat->failed)
            flat->cells.items[i * flat->columns.count + order->total_column].integer = rank_key(&places[at]);
    }
    size_t *ranked = NULL;
    tsm_status status = tsm_order_rank(order, flat, &ranked, err);
    for (size_t i = 0; status == TSM_OK && i < nodes->count; i++)
        places[nodes->items[ranked[i]]].rank = i;
    tsm_table_free(flat);
    free(ranked);
    return status;
}

static int compare_ranks(const void *left, const void *right, void *places)
{
    return TSM_COMPARE(((place *)places)[*(const uint32_t *)left].rank,
                       ((place *)places)[*(const uint32_t *)right].rank);
}

static int compare_weights(const void *left, const void *right, void *places)
{
    const place *a = (place *)places + *(const uint32_t *)left, *b = (place *)places + *(const uint32_t *)right;
    if (heaviness(a) != heaviness(b))
        return TSM_COMPARE(heaviness(b), heaviness(a));
    return a->depth != b->depth ? TSM_COMPARE(a->depth, b->depth) : TSM_COMPARE(a->rank, b->rank);
}

/* No node outweighs its parent, so the heaviest ones always form a tree. */
static void link_heaviest(const tsm_tree_nodes *tree, place *places, node_list *nodes, size_t top)
{
    if (top > 0 && top < nodes->count) {
        qsort_r(nodes->items, nodes->count, sizeof *nodes->items, compare_weights, places);
        nodes->count = top;
    }
    qsort_r(nodes->items, nodes->count, sizeof *nodes->items, compare_ranks, places);
    for (size_t i = nodes->count; i-- > 0;) {
        place *parent = &places[tree->nodes.items[nodes->items[i]].parent];
        places[nodes->items[i]].next_sibling = parent->first_child;
        parent->first_child = nodes->items[i];
    }
}

static uint32_t next_in_preorder(const tsm_tree_nodes *tree, const place *places, uint32_t at)
{
    if (places[at].first_child != 0)
        return places[at].first_child;
    while (at != 0 && places[at].next_sibling == 0)
        at = tree->nodes.items[at].parent;
    return places[at].next_sibling;
}

static bool paths_fit(const tsm_tree_nodes *tree, const place *places)
{
    size_t bytes = 0;
    for (uint32_t at = places[0].first_child; at != 0 && bytes <= MOST_PATH_BYTES;
         at = next_in_preorder(tree, places, at))
        bytes += places[at].path_size;
    return bytes <= MOST_PATH_BYTES;
}

static tsm_str shorten_path(const tsm_tree_nodes *tree, const place *places, uint32_t at, tsm_str path, tsm_buf *into)
{
    for (size_t names = 0; names < SHORT_PATH_NAMES; names++)
        at = tree->nodes.items[at].parent;
    if (at == 0)
        return path;
    into->size = 0;
    tsm_buf_add_text(into, "...");
    tsm_buf_add(into, tsm_str_skip(path, places[at].path_size));
    return tsm_buf_str(into);
}

static tsm_status put_rows(const tsm_tree_nodes *tree, const place *places, tsm_table *table, tsm_error *err)
{
    bool whole = paths_fit(tree, places);
    if (!whole)
        tsm_table_add_note(table, "Whole paths would take over 1 GiB, so the column path keeps only the last %d names.",
                           SHORT_PATH_NAMES);
    tsm_buf path = {0}, shortened = {0};
    for (uint32_t at = places[0].first_child; at != 0 && !table->failed; at = next_in_preorder(tree, places, at)) {
        const tsm_tree_node *node = &tree->nodes.items[at];
        path.size = places[node->parent].path_size;
        tsm_buf_add_text(&path, node->parent != 0 ? ";" : "");
        tsm_buf_add(&path, tsm_string_pool_get(&tree->names, node->name));
        if (!path.failed)
            put_row(tree, places, at,
                    whole ? tsm_buf_str(&path) : shorten_path(tree, places, at, tsm_buf_str(&path), &shortened), table);
        table->failed |= path.failed || shortened.failed;
    }
    tsm_buf_free(&path);
    tsm_buf_free(&shortened);
    return tsm_table_check(table, err);
}

tsm_status tsm_tree_add_rows(const tsm_tree_nodes *tree, const tsm_order *order, tsm_table *table, tsm_error *err)
{
    if (tree->nodes.count < 2)
        return TSM_OK;
    place *places = calloc(tree->nodes.count, sizeof *places);
    if (!places)
        return tsm_fail_memory(err);
    node_list nodes = {0};
    size_t shown = 0;
    tsm_status status = measure(tree, places, err);
    if (status == TSM_OK && !list_candidates(tree, places, order->top, &nodes, &shown))
        status = tsm_fail_memory(err);
    if (status == TSM_OK && nodes.count > 0 && (status = rank_nodes(tree, order, &nodes, places, err)) == TSM_OK) {
        link_heaviest(tree, places, &nodes, order->top);
        table->rows_left_out = shown - nodes.count;
        status = put_rows(tree, places, table, err);
    }
    tsm_vec_free(&nodes);
    free(places);
    return status;
}
