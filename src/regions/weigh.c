/* weigh.c: turns the counts of a Nugget region into instructions, and doubts a table that does not fit them. */
#include "regions/reading.h"

static const tsm_problem_type wrong_sum = {
    TSM_REPAIRED, "region's blocks do not add up to its length, so the table may be another build's",
    "regions' blocks do not add up to their lengths, so the table may be another build's"};

/* A thread can leave a stamp without a count when it races with the end of a region. */
static void drop_idle_uses(tsm_profile_reader *r)
{
    size_t kept = 0;
    while (kept < r->uses.count && r->uses.items[kept].executions > 0)
        kept++;
    for (size_t i = kept; i < r->uses.count; i++) {
        if (r->uses.items[i].executions > 0)
            r->uses.items[kept++] = r->uses.items[i];
    }
    r->uses.count = kept;
}

/* For ten weeks of 2024, Nugget's runtime for one thread stored executions times size. */
static bool holds_weighted_counts(const tsm_profile *profile)
{
    const tsm_profile_reader *r = profile->reader;
    tsm_u128 sum = 0;
    for (size_t i = 0; i < r->uses.count; i++)
        sum += r->uses.items[i].executions;
    if (sum != r->region.length)
        return false;
    bool differs = false;
    for (const tsm_block_use *use = r->uses.items; use < r->uses.items + r->uses.count; use++) {
        uint64_t size = profile->blocks.list.items[use->block].size;
        if (use->executions % size != 0)
            return false;
        differs |= size > 1;
    }
    return differs;
}

/* Anything past INT64_MAX stands for too much. */
static tsm_u128 weigh_by_table(tsm_profile *profile)
{
    tsm_profile_reader *r = profile->reader;
    bool weighted = r->threads_listed == 1 && r->uses.count > 0 && holds_weighted_counts(profile);
    profile->weighted |= weighted;
    tsm_u128 sum = 0;
    for (size_t i = 0; i < r->uses.count && sum <= INT64_MAX; i++) {
        tsm_block_use *use = &r->uses.items[i];
        uint64_t size = profile->blocks.list.items[use->block].size;
        if (weighted)
            use->executions /= size;
        use->instructions = use->executions * size;
        sum += (tsm_u128)use->executions * size;
    }
    /* One thread's sum is exact. Several race at the ends of regions, but never by half of one. */
    uint64_t slack = r->threads_listed > 1 ? TSM_MAX(r->region.length, r->previous_length) / 2 : 0;
    if (sum + slack < r->region.length || sum > (tsm_u128)r->region.length + slack)
        tsm_problems_count(&r->problems, &wrong_sum, 1, TSM_AT_LINE(r->region_line));
    return sum;
}

void tsm_profile_weigh_region(tsm_profile *profile)
{
    tsm_profile_reader *r = profile->reader;
    r->earlier_uses += r->uses.count;
    drop_idle_uses(r);
    tsm_u128 sum = profile->table_path ? weigh_by_table(profile) : 0;
    r->region.instructions = (uint64_t)TSM_MIN(sum, UINT64_MAX);
}
