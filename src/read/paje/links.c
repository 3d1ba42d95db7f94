/* Pairs the two ends of links. Ends that wait under one key are served in the order in which they came. */
#include "read/paje/lanes.h"

/* Records are named by one more than their index in the lane. */
typedef struct {
    size_t oldest, newest;
} queue;

typedef struct {
    tsm_paje_player *player;
    const tsm_paje_lane *lane;
    tsm_string_pool keys;
    TSM_VEC(queue) queues; /* By key. */
    size_t *next;          /* By record. */
} pairing;

typedef struct {
    tsm_paje_change change;
    tsm_str key, value, container;
} link_end;

static link_end read_end(const pairing *p, size_t record)
{
    link_end end = {.change = tsm_paje_recall(p->player, &p->lane->held.items[record - 1])};
    const tsm_paje_layout *layout = end.change.line.layout;
    tsm_paje_fields fields;
    tsm_paje_split(end.change.line.text, &fields);
    end.key = tsm_paje_get(layout, &fields, TSM_PAJE_KEY);
    end.value = tsm_paje_get(layout, &fields, TSM_PAJE_VALUE);
    end.container = tsm_paje_get(layout, &fields, layout->action == TSM_PAJE_START_LINK ? TSM_PAJE_FROM : TSM_PAJE_TO);
    return end;
}

static uint32_t container_of(tsm_paje_decoder *decoder, const link_end *end, uint32_t declared_type)
{
    tsm_paje_catalog *catalog = &decoder->catalog;
    bool is_lasting;
    uint32_t id =
        tsm_paje_find_container(catalog, tsm_paje_word_id(catalog, end->container), end->change.when, &is_lasting);
    if (id == TSM_PAJE_NONE)
        tsm_paje_count_fault(&decoder->faults, TSM_PAJE_NO_CONTAINER, end->change.when.line);
    else if (declared_type != TSM_PAJE_NONE && catalog->containers.items[id].type != declared_type)
        tsm_paje_count_fault(&decoder->faults, TSM_PAJE_MISPLACED, end->change.when.line);
    return id;
}

static void give_link(const pairing *p, const link_end *first, const link_end *second)
{
    tsm_paje_decoder *decoder = p->player->decoder;
    const tsm_paje_type *type = &decoder->catalog.types.items[p->lane->type];
    bool in_order = first->change.action == TSM_PAJE_START_LINK;
    const link_end *start = in_order ? first : second, *end = in_order ? second : first;
    tsm_paje_link link = {.start = start->change.when.time,
                          .end = end->change.when.time,
                          .from = container_of(decoder, start, type->from_type),
                          .to = container_of(decoder, end, type->to_type),
                          .value = tsm_paje_value_name(&decoder->catalog, p->lane->type, start->value),
                          .key = start->key,
                          .first = first->change.line,
                          .second = second->change.line};
    if (link.from != TSM_PAJE_NONE && link.to != TSM_PAJE_NONE)
        p->player->observer->link(p->player->observer->context, p->lane, &link);
}

static bool take_end(pairing *p, size_t record)
{
    link_end end = read_end(p, record);
    uint32_t key = tsm_string_pool_intern(&p->keys, end.key);
    if (p->keys.failed || !tsm_vec_extend(&p->queues, (size_t)key + 1))
        return false;
    queue *waiting = &p->queues.items[key];
    if (waiting->oldest && p->lane->held.items[waiting->oldest - 1].action != end.change.action) {
        link_end other = read_end(p, waiting->oldest);
        waiting->oldest = p->next[waiting->oldest];
        give_link(p, &other, &end);
    } else {
        *(waiting->oldest ? &p->next[waiting->newest] : &waiting->oldest) = record;
        waiting->newest = record;
    }
    return true;
}

void tsm_paje_pair_links(tsm_paje_player *player, const tsm_paje_lane *lane)
{
    pairing p = {.player = player, .lane = lane, .next = calloc(lane->held.count + 1, sizeof *p.next)};
    bool fine = p.next != NULL;
    for (size_t record = 1; fine && record <= lane->held.count; record++)
        fine = take_end(&p, record);
    for (size_t key = 0; fine && key < p.queues.count; key++) {
        for (size_t record = p.queues.items[key].oldest; record; record = p.next[record])
            tsm_paje_count_fault(&player->decoder->faults, TSM_PAJE_UNPAIRED, read_end(&p, record).change.when.line);
    }
    player->failed |= !fine;
    free(p.next);
    tsm_vec_free(&p.queues);
    tsm_string_pool_free(&p.keys);
}
