/* The operations are added in order, and a run is answered when its last one is in. Each moment belongs to the latest
 * operation that covers it, so the union of a run is the time that belongs to the positions from its first on. */
#include "analyze/run_sums.h"

#include "base/sort.h"

/* In place of an owner, which is a position plus 1. */
#define NO_OWNER 0
#define SEVERAL_OWNERS UINT32_MAX

typedef struct {
    tsm_i128 sum;
    int64_t ops, busy, first, last;
} totals;

typedef struct {
    totals *tails; /* A Fenwick tree over the positions, from 1, that sums from a position to the end. */
    size_t op_count;
    int64_t *edges; /* Every start and end, sorted. */
    size_t edge_count;
    uint32_t *owners; /* A binary tree over the stretches between the edges. Nodes below an owned one mean nothing. */
} sweep;

static const totals nothing = {.first = INT64_MAX, .last = INT64_MIN};

static inline bool time_goes_before(const int64_t *a, const int64_t *b)
{
    return *a < *b;
}

static inline bool ends_before(const tsm_run_sum *a, const tsm_run_sum *b)
{
    return a->run.to < b->run.to;
}

TSM_DEFINE_SORT(sort_times, int64_t, time_goes_before)
TSM_DEFINE_SORT(sort_sums, tsm_run_sum, ends_before)

static void combine(totals *into, const totals *more)
{
    into->sum += more->sum;
    into->ops += more->ops;
    into->busy += more->busy;
    into->first = TSM_MIN(into->first, more->first);
    into->last = TSM_MAX(into->last, more->last);
}

static void add_at(sweep *s, size_t position, totals change)
{
    for (size_t at = position + 1; at > 0; at -= at & -at)
        combine(&s->tails[at], &change);
}

static tsm_launched launched_from(const sweep *s, size_t position)
{
    totals all = nothing;
    for (size_t at = position + 1; at <= s->op_count; at += at & -at)
        combine(&all, &s->tails[at]);
    return (tsm_launched){(uint64_t)all.ops, (tsm_u128)all.sum, (uint64_t)all.busy,
                          all.ops > 0 ? (uint64_t)(all.last - all.first) : 0};
}

/* `node` stands for the time from edge `low` to edge `high`. */
static void take_over(sweep *s, size_t node, size_t low, size_t high, const tsm_listed_op *op, uint32_t owner)
{
    int64_t from = s->edges[low], to = s->edges[high];
    if (to <= op->start || from >= op->end)
        return;
    bool covered = op->start <= from && to <= op->end;
    uint32_t before = s->owners[node];
    s->owners[node] = covered ? owner : SEVERAL_OWNERS;
    if (before != SEVERAL_OWNERS && covered) {
        if (before != NO_OWNER)
            add_at(s, before - 1, (totals){.busy = from - to, .first = nothing.first, .last = nothing.last});
        return;
    }
    if (before != SEVERAL_OWNERS)
        s->owners[2 * node] = s->owners[2 * node + 1] = before;
    take_over(s, 2 * node, low, (low + high) / 2, op, owner);
    take_over(s, 2 * node + 1, (low + high) / 2, high, op, owner);
}

static void add_op(sweep *s, const tsm_listed_op *op, size_t position)
{
    int64_t length = op->end - op->start;
    if (length > 0)
        take_over(s, 1, 0, s->edge_count - 1, op, (uint32_t)position + 1);
    add_at(s, position, (totals){length, 1, length, op->start, op->end});
}

/* A part stops counting for the runs that hold both it and its outer operation. */
typedef struct {
    uint32_t earlier, later;
    int64_t length;
} part;

static inline bool part_goes_before(const part *a, const part *b)
{
    return a->later < b->later;
}

TSM_DEFINE_SORT(sort_parts, part, part_goes_before)

typedef TSM_VEC(part) part_list;

static bool prepare(sweep *s, const tsm_listed_op *ops, part_list *parts)
{
    s->tails = calloc(s->op_count + 1, sizeof *s->tails);
    s->edges = calloc(2 * s->op_count + 1, sizeof *s->edges);
    s->owners = calloc(8 * s->op_count + 1, sizeof *s->owners);
    if (!s->tails || !s->edges || !s->owners)
        return false;
    for (uint32_t at = 0; at < s->op_count; at++) {
        const tsm_listed_op *op = &ops[at];
        s->tails[at + 1] = nothing;
        if (!op->counts)
            continue;
        s->edges[s->edge_count++] = op->start;
        s->edges[s->edge_count++] = op->end;
        if (op->outer != TSM_NO_OP &&
            !tsm_vec_push(parts, (part){TSM_MIN(at, op->outer), TSM_MAX(at, op->outer), op->end - op->start}))
            return false;
    }
    return sort_times(s->edges, s->edge_count) && sort_parts(parts->items, parts->count);
}

bool tsm_sum_runs(const tsm_listed_op *ops, size_t op_count, tsm_run_sum *sums, size_t sum_count)
{
    sweep s = {.op_count = op_count};
    part_list parts = {0};
    bool done = prepare(&s, ops, &parts) && sort_sums(sums, sum_count);
    for (size_t i = 0, added = 0, parts_met = 0; done && i < sum_count; i++) {
        for (; added < sums[i].run.to; added++) {
            if (ops[added].counts)
                add_op(&s, &ops[added], added);
        }
        for (; parts_met < parts.count && parts.items[parts_met].later < added; parts_met++) {
            const part *inner = &parts.items[parts_met];
            add_at(&s, inner->earlier, (totals){-inner->length, -1, 0, nothing.first, nothing.last});
        }
        sums[i].launched = launched_from(&s, sums[i].run.from);
    }
    tsm_vec_free(&parts);
    free(s.tails);
    free(s.edges);
    free(s.owners);
    return done;
}
