#include "cli/compat/pjdump/print.h"

#include "base/pipeline.h"
#include "base/sort.h"
#include "cli/compat/pjdump/rows.h"
#include "model/limits.h"

/* Rows are formatted in pieces of a bounded size, however long their names. */
enum { BYTES_AT_ONCE = 256 * 1024, USUAL_ROW = 64, MOST_THREADS = 8, SLOTS = 2 * MOST_THREADS };

/* A container, or one of its lanes. */
typedef struct {
    uint32_t container, lane; /* TSM_PAJE_NONE for no lane. */
    uint32_t owner;           /* The container that it is listed under. */
    tsm_str alias, type_alias;
    size_t depth;
} item;

typedef TSM_VEC(item) item_list;

/* A row of an item. */
typedef struct {
    size_t item, row;
} position;

typedef struct {
    const tsm_dump *dump;
    item_list order;
    size_t longest_value;
    position next;
    struct {
        position from, to;
        tsm_buf text;
    } slots[SLOTS];
} printer;

static int compare_aliases(const item *a, const item *b)
{
    int order = tsm_str_compare(a->type_alias, b->type_alias);
    return order != 0 ? order : tsm_str_compare(a->alias, b->alias);
}

/* Under each container: its lanes, then its children, last alias first. */
static inline bool goes_before(const item *a, const item *b)
{
    bool a_is_lane = a->lane != TSM_PAJE_NONE, b_is_lane = b->lane != TSM_PAJE_NONE;
    if (a->owner != b->owner || a_is_lane != b_is_lane)
        return a->owner != b->owner ? a->owner < b->owner : a_is_lane;
    int order = compare_aliases(a, b);
    return a_is_lane ? order < 0 : order > 0;
}

/* The tree that -c prints has the first alias first. */
static inline bool goes_before_in_tree(const item *a, const item *b)
{
    return a->owner != b->owner ? a->owner < b->owner : compare_aliases(a, b) < 0;
}

TSM_DEFINE_SORT(sort_items, item, goes_before)
TSM_DEFINE_SORT(sort_tree, item, goes_before_in_tree)

static tsm_str alias_of_type(const tsm_paje_catalog *catalog, uint32_t type)
{
    return tsm_paje_text(catalog, catalog->types.items[type].alias);
}

static bool list_items(const tsm_dump *dump, item_list *items)
{
    const tsm_paje_catalog *catalog = &dump->decoder->catalog;
    bool fine = true;
    for (uint32_t id = 1; fine && id < catalog->containers.count; id++) {
        const tsm_paje_container *container = &catalog->containers.items[id];
        if (container->is_attached)
            fine = tsm_vec_push(items,
                                (item){id, TSM_PAJE_NONE, container->parent, tsm_paje_text(catalog, container->alias),
                                       alias_of_type(catalog, container->type), 0});
    }
    if (dump->arguments->tree)
        return fine && sort_tree(items->items, items->count);
    for (uint32_t id = 0; fine && id < dump->lanes.count; id++) {
        const tsm_paje_lane *lane = dump->decoder->lanes.items[id];
        if (dump->lanes.items[id].rows.count > 0)
            fine = tsm_vec_push(items, (item){lane->container, id, lane->container, TSM_STR(""),
                                              alias_of_type(catalog, lane->type), 0});
    }
    return fine && sort_items(items->items, items->count);
}

/* Depth first. `next` has a place for each container. */
static bool arrange(const tsm_paje_catalog *catalog, const item_list *items, size_t *next, item_list *order)
{
    for (size_t i = items->count; i-- > 0;)
        next[items->items[i].owner] = i;
    bool fine = tsm_vec_push(order, (item){.lane = TSM_PAJE_NONE});
    size_t depth = 0;
    for (uint32_t at = 0; fine && at != TSM_PAJE_NONE;) {
        if (next[at] < items->count && items->items[next[at]].owner == at) {
            item found = items->items[next[at]++];
            depth += found.container != at;
            found.depth = depth;
            fine = tsm_vec_push(order, found);
            at = found.container;
        } else {
            at = catalog->containers.items[at].parent;
            depth--;
        }
    }
    return fine;
}

static bool find_order(printer *p)
{
    const tsm_paje_catalog *catalog = &p->dump->decoder->catalog;
    item_list items = {0};
    size_t *next = calloc(catalog->containers.count, sizeof *next);
    bool fine = next && list_items(p->dump, &items) && arrange(catalog, &items, next, &p->order);
    free(next);
    tsm_vec_free(&items);
    return fine;
}

static size_t row_count(const printer *p, size_t index)
{
    uint32_t lane = p->order.items[index].lane;
    return lane == TSM_PAJE_NONE ? 1 : p->dump->lanes.items[lane].rows.count;
}

/* Counts the names that an alias stands for. Any other text is as long in the file. */
static size_t row_size(const printer *p, const item *it)
{
    const tsm_paje_decoder *decoder = p->dump->decoder;
    const tsm_paje_catalog *catalog = &decoder->catalog;
    uint32_t type = it->lane == TSM_PAJE_NONE ? catalog->containers.items[it->container].type
                                              : decoder->lanes.items[it->lane]->type;
    return USUAL_ROW + tsm_paje_container_name(catalog, it->owner).size + tsm_paje_type_name(catalog, type).size +
           p->longest_value;
}

static bool claim_rows(void *context, size_t slot, uint64_t number)
{
    (void)number;
    printer *p = context;
    p->slots[slot].from = p->next;
    size_t used = 0;
    while (used < BYTES_AT_ONCE && p->next.item < p->order.count) {
        size_t count = row_count(p, p->next.item), size = row_size(p, &p->order.items[p->next.item]);
        size_t taken = TSM_MIN((BYTES_AT_ONCE - used) / size + 1, count - p->next.row);
        used += taken * size;
        if ((p->next.row += taken) == count)
            p->next = (position){p->next.item + 1, 0};
    }
    p->slots[slot].to = p->next;
    return used > 0;
}

static void add_tree_line(const tsm_paje_catalog *catalog, uint32_t id, int depth, tsm_buf *out)
{
    tsm_buf_printf(out, "reportContainer |%*.*s", depth, depth, "| ");
    tsm_buf_add(out, tsm_paje_container_name(catalog, id));
    tsm_buf_add_text(out, " (");
    tsm_buf_add(out, tsm_paje_container_name(catalog, id));
    tsm_buf_add_text(out, ")\n");
}

static void format_rows(void *context, size_t slot, uint64_t number)
{
    (void)number;
    printer *p = context;
    position at = p->slots[slot].from, to = p->slots[slot].to;
    tsm_buf text = p->slots[slot].text; /* A copy, since slots share cache lines. */
    text.size = 0;
    for (; at.item < to.item || at.row < to.row; at = (position){at.item + 1, 0}) {
        const item *it = &p->order.items[at.item];
        if (it->lane != TSM_PAJE_NONE)
            tsm_dump_add_rows(p->dump, it->lane, at.row, at.item < to.item ? row_count(p, at.item) : to.row, &text);
        else if (p->dump->arguments->tree)
            add_tree_line(&p->dump->decoder->catalog, it->container, (int)it->depth, &text);
        else
            tsm_dump_add_container(p->dump, it->container, &text);
        if (at.item == to.item)
            break;
    }
    p->slots[slot].text = text;
}

/* A line for each kind of row that there is, in order of first appearance. */
static tsm_status print_header(const printer *p, tsm_output *output, tsm_error *err)
{
    static const char *const headers[] = {
        [TSM_PAJE_CONTAINERS] = "Container, Parent, Type, Start, End, Duration, Name\n",
        [TSM_PAJE_STATES] = "State, Container, Type, Start, End, Duration, Imbrication, Value\n",
        [TSM_PAJE_EVENTS] = "Event, Container, Type, Time, Value\n",
        [TSM_PAJE_VARIABLES] = "Variable, Container, Type, Start, End, Duration, Value\n",
        [TSM_PAJE_LINKS] = "Link, Container, Type, Start, End, Duration, Value, StartContainer, EndContainer, Key\n"};
    unsigned named = 0;
    for (size_t i = 0; i < p->order.count; i++) {
        uint32_t lane = p->order.items[i].lane;
        tsm_paje_nature nature =
            lane == TSM_PAJE_NONE ? TSM_PAJE_CONTAINERS : p->dump->decoder->lanes.items[lane]->nature;
        if (!(named & TSM_PAJE_NATURE(nature)))
            TSM_TRY(tsm_output_write(output, tsm_str_of(headers[nature]), err));
        named |= TSM_PAJE_NATURE(nature);
    }
    return TSM_OK;
}

static tsm_status print_rows(printer *p, unsigned threads, tsm_output *output, tsm_error *err)
{
    for (size_t i = 0; p->dump->arguments->tree && i < p->order.count; i++) {
        if (p->order.items[i].depth > TSM_MOST_TRACK_LEVELS) /* The indents would grow as the square of the file. */
            return tsm_fail(err, TSM_LIMIT, "%s: its containers nest more than %d deep, which is too deep for -c",
                            p->dump->path, TSM_MOST_TRACK_LEVELS);
    }
    if (p->dump->arguments->header && !p->dump->arguments->tree)
        TSM_TRY(print_header(p, output, err));
    tsm_pipeline_plan plan = {.context = p, .fill = claim_rows, .work = format_rows};
    plan.threads = TSM_MIN(threads, MOST_THREADS);
    plan.slot_count = TSM_MIN(plan.threads + 4, SLOTS);
    tsm_pipeline *pipeline = NULL;
    tsm_status status = tsm_pipeline_start(&plan, &pipeline, err);
    for (size_t slot; status == TSM_OK && tsm_pipeline_next(pipeline, &slot);) {
        const tsm_buf *text = &p->slots[slot].text;
        status = text->failed ? tsm_fail_memory(err) : tsm_output_write(output, tsm_buf_str(text), err);
    }
    tsm_pipeline_stop(pipeline);
    return status;
}

static size_t longest_value(const tsm_paje_catalog *catalog)
{
    size_t longest = 0;
    for (size_t i = 0; i < catalog->values.count; i++) {
        if (catalog->values.items[i].is_defined)
            longest = TSM_MAX(longest, tsm_paje_text(catalog, catalog->values.items[i].name).size);
    }
    return longest;
}

tsm_status tsm_dump_print(const tsm_dump *dump, unsigned threads, tsm_output *output, tsm_error *err)
{
    if (dump->arguments->quiet && !dump->arguments->tree)
        return TSM_OK;
    printer p = {.dump = dump, .longest_value = longest_value(&dump->decoder->catalog)};
    tsm_status status = find_order(&p) ? print_rows(&p, threads, output, err) : tsm_fail_memory(err);
    for (size_t i = 0; i < SLOTS; i++)
        tsm_buf_free(&p.slots[i].text);
    tsm_vec_free(&p.order);
    return status;
}
