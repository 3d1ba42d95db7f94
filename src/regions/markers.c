#include "regions/markers.h"

const char *const tsm_marker_stage_names[TSM_MARKER_STAGES] = {"warmup", "start", "end"};

typedef struct {
    TSM_VEC(tsm_block_use) uses;
    uint64_t length;
} past_region;

typedef struct {
    /* Executions up to the end of the warm-up marker's region, and from there to the end of the previous region. */
    uint64_t before_warmup, in_warmup;
    uint64_t rank; /* The lower wins a tie. */
} block_state;

typedef struct {
    const tsm_marker_plan *plan;
    block_state *blocks;
    uint64_t ranked;
    TSM_VEC(past_region) ring; /* The last warmup + 1 regions. */
    uint64_t seen;
} chooser;

/* One region's end, as a place for a marker. */
typedef struct {
    tsm_marker_stage stage;
    const tsm_block_use *uses;
    size_t use_count;
    uint64_t length;
} boundary;

tsm_marker_ids tsm_marker_ids_of(const tsm_blocks *blocks, const tsm_marker *marker)
{
    if (marker->count == 0)
        return (tsm_marker_ids){0};
    const tsm_block *block = &blocks->list.items[marker->block];
    return (tsm_marker_ids){block->function_id, block->id, marker->count};
}

static uint64_t window_start(const tsm_marker_plan *plan, uint64_t length)
{
    tsm_u128 kept = TSM_WHOLE_WINDOW - plan->window;
    if (plan->rule == TSM_RULE_NUGGET)
        return (uint64_t)((kept * plan->length + TSM_WHOLE_WINDOW - 1) / TSM_WHOLE_WINDOW);
    return (uint64_t)(kept * length / TSM_WHOLE_WINDOW);
}

/* The block's executions from the previous marker's boundary to this one. */
static uint64_t span_count(const chooser *c, tsm_marker_stage stage, const tsm_block_use *use)
{
    return stage == TSM_END_MARKER     ? use->executions
           : stage == TSM_START_MARKER ? c->blocks[use->block].in_warmup
                                       : c->blocks[use->block].before_warmup;
}

static bool wins_tie(const chooser *c, const tsm_block_use *use, const tsm_block_use *other)
{
    return c->blocks[use->block].rank < c->blocks[other->block].rank;
}

static const tsm_block_use *rarest_from(const chooser *c, const boundary *b, uint64_t least_stamp)
{
    const tsm_block_use *best = NULL;
    uint64_t least = 0;
    for (const tsm_block_use *use = b->uses; use < b->uses + b->use_count; use++) {
        if (use->stamp < least_stamp)
            continue;
        uint64_t count = c->plan->rule == TSM_RULE_NUGGET ? span_count(c, b->stage, use) : use->executions;
        if (!best || count < least || (count == least && wins_tie(c, use, best))) {
            best = use;
            least = count;
        }
    }
    return best;
}

static const tsm_block_use *latest(const chooser *c, const boundary *b)
{
    const tsm_block_use *best = b->uses;
    for (const tsm_block_use *use = best + 1; use < b->uses + b->use_count; use++) {
        if (use->stamp > best->stamp || (use->stamp == best->stamp && wins_tie(c, use, best)))
            best = use;
    }
    return best;
}

static uint64_t stamp_of(const boundary *b, uint32_t block)
{
    for (size_t i = 0; i < b->use_count; i++) {
        if (b->uses[i].block == block)
            return b->uses[i].stamp;
    }
    return 0;
}

/* The runtime starts to count the `next` marker's block when this one fires, not at the boundary. So this one must
 * come no earlier than that block's last execution before the boundary, or `next` fires early. */
static tsm_marker choose(const chooser *c, const boundary *b, tsm_marker *next)
{
    bool exact = c->plan->rule == TSM_RULE_EXACT;
    uint64_t next_stamp = next ? stamp_of(b, next->block) : 0;
    const tsm_block_use *use = rarest_from(c, b, TSM_MAX(window_start(c->plan, b->length), exact ? next_stamp : 0));
    if (!use)
        use = latest(c, b);
    if (next) {
        /* The hooks of one block run in the order start, end, warm-up: the end counts the start's own execution. */
        bool counted_twice = b->stage == TSM_START_MARKER && next->block == use->block;
        next->count += exact && counted_twice;
        next->misfires = !exact && (counted_twice || next_stamp > use->stamp);
    }
    return (tsm_marker){.block = use->block,
                        .count = span_count(c, b->stage, use),
                        .distance = b->length - TSM_MIN(use->stamp, b->length)};
}

/* `back` is 1 for the previous region. */
static past_region *past(const chooser *c, uint64_t back)
{
    return &c->ring.items[(c->seen - back) % (c->plan->warmup + 1)];
}

static boundary past_boundary(const chooser *c, tsm_marker_stage stage, uint64_t back)
{
    const past_region *region = past(c, back);
    return (boundary){stage, region->uses.items, region->uses.count, region->length};
}

static tsm_marker_row choose_all(const chooser *c, const tsm_region *region)
{
    tsm_marker_row row = {.region = region->number};
    boundary b = {TSM_END_MARKER, region->uses, region->use_count, region->length};
    row.at[TSM_END_MARKER] = choose(c, &b, NULL);
    if (c->seen > 0) {
        b = past_boundary(c, TSM_START_MARKER, 1);
        row.at[TSM_START_MARKER] = choose(c, &b, &row.at[TSM_END_MARKER]);
    }
    if (c->plan->warmup > 0 && c->seen > c->plan->warmup) {
        b = past_boundary(c, TSM_WARMUP_MARKER, c->plan->warmup + 1);
        row.at[TSM_WARMUP_MARKER] = choose(c, &b, &row.at[TSM_START_MARKER]);
    }
    return row;
}

static void rank_new_blocks(chooser *c, const tsm_region *region)
{
    for (size_t i = 0; i < region->use_count; i++) {
        block_state *block = &c->blocks[region->uses[i].block];
        if (block->rank == 0)
            block->rank = ++c->ranked;
    }
}

static bool remember(chooser *c, const tsm_region *region)
{
    if (!tsm_vec_extend(&c->ring, TSM_MIN(c->seen, c->plan->warmup) + 1))
        return false;
    past_region *kept = past(c, 0);
    if (!tsm_vec_reserve(&kept->uses, region->use_count))
        return false;
    memcpy(kept->uses.items, region->uses, region->use_count * sizeof *region->uses);
    kept->uses.count = region->use_count;
    kept->length = region->length;
    c->seen++;
    return true;
}

/* The region just remembered joins the warm-up, and the next warm-up marker's region leaves it. */
static void slide_warmup(chooser *c)
{
    const past_region *region = past(c, 1);
    for (size_t i = 0; i < region->uses.count; i++)
        c->blocks[region->uses.items[i].block].in_warmup += region->uses.items[i].executions;
    if (c->plan->warmup == 0 || c->seen <= c->plan->warmup)
        return;
    region = past(c, c->plan->warmup + 1);
    for (const tsm_block_use *use = region->uses.items; use < region->uses.items + region->uses.count; use++) {
        c->blocks[use->block].in_warmup -= use->executions;
        c->blocks[use->block].before_warmup += use->executions;
    }
}

static tsm_status choose_each(chooser *c, tsm_profile *profile, tsm_marker_list *list, tsm_error *err)
{
    for (;;) {
        const tsm_region *region;
        TSM_TRY(tsm_profile_next(profile, &region, err));
        if (!region)
            return TSM_OK;
        if (region->use_count == 0)
            continue;
        if (c->plan->rule == TSM_RULE_NUGGET)
            rank_new_blocks(c, region);
        if (!tsm_vec_push(list, choose_all(c, region)) || !remember(c, region))
            return tsm_fail_memory(err);
        slide_warmup(c);
    }
}

tsm_status tsm_choose_markers(tsm_profile *profile, const tsm_marker_plan *plan, tsm_marker_list *list, tsm_error *err)
{
    chooser c = {.plan = plan, .blocks = calloc(profile->blocks.list.count + 1, sizeof *c.blocks)};
    if (!c.blocks)
        return tsm_fail_memory(err);
    for (size_t i = 0; plan->rule != TSM_RULE_NUGGET && i < profile->blocks.list.count; i++)
        c.blocks[i].rank = profile->blocks.list.items[i].id;
    tsm_status status = choose_each(&c, profile, list, err);
    for (size_t i = 0; i < c.ring.count; i++)
        tsm_vec_free(&c.ring.items[i].uses);
    tsm_vec_free(&c.ring);
    free(c.blocks);
    return status;
}
