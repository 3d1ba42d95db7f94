#include "regions/select/matrix.h"

_Static_assert(TSM_MOST_REGIONS < 1 << 28 && TSM_MOST_BLOCKS < 1 << 28,
               "the sums of rounded weights, and of rounded shares, must stay within their types");

enum { SMALLEST_SLAB = 1 << 12, LARGEST_SLAB = 1 << 22 };

static tsm_share *take_room(tsm_matrix *m, size_t count)
{
    if (count > m->slab_size - m->slab_used) {
        size_t size = TSM_MIN(TSM_MAX(4 * m->slab_size, SMALLEST_SLAB), LARGEST_SLAB);
        size = TSM_MAX(size, count);
        tsm_share *slab = malloc(size * sizeof *slab);
        if (!slab || !tsm_vec_push(&m->slabs, slab)) {
            free(slab);
            return NULL;
        }
        tsm_prefer_huge_pages(slab, size * sizeof *slab);
        m->slab_size = size;
        m->slab_used = 0;
    }
    m->slab_used += count;
    return *tsm_vec_last(&m->slabs) + m->slab_used - count;
}

static bool add_column(tsm_matrix *m, uint32_t block)
{
    if (!tsm_vec_extend(&m->column_of, (size_t)block + 1) || !tsm_vec_push(&m->columns, (tsm_matrix_column){block, 0}))
        return false;
    m->column_of.items[block] = (uint32_t)m->columns.count;
    return true;
}

static bool add_shares(tsm_matrix *m, const tsm_region *region, tsm_matrix_row *row)
{
    double scale = 2.0 * TSM_WHOLE_SHARE / (double)region->instructions;
    tsm_share *out = row->shares;
    uint32_t sum = 0;
    for (const tsm_block_use *use = region->uses, *end = use + region->use_count; use < end; use++) {
        bool is_new = use->block >= m->column_of.count || m->column_of.items[use->block] == 0;
        if (TSM_UNLIKELY(is_new) && !add_column(m, use->block))
            return false;
        uint32_t column = m->column_of.items[use->block] - 1;
        uint32_t halves = (uint32_t)((double)(int64_t)use->instructions * scale), share = (halves + 1) / 2;
        m->columns.items[column].instructions += use->instructions;
        *out++ = (tsm_share){column, share};
        sum += share;
    }
    row->sum = sum;
    return true;
}

tsm_status tsm_matrix_add(tsm_matrix *m, const tsm_region *region, tsm_error *err)
{
    if (region->instructions == 0)
        return TSM_OK;
    tsm_matrix_row row = {.shares = take_room(m, region->use_count),
                          .count = (uint32_t)region->use_count,
                          .region = region->number,
                          .start = region->start,
                          .instructions = region->instructions};
    m->instructions += region->instructions;
    bool held = row.shares && add_shares(m, region, &row) && tsm_vec_push(&m->rows, row);
    return held ? TSM_OK : tsm_fail_memory(err);
}

tsm_status tsm_matrix_read(tsm_matrix *m, tsm_profile *profile, tsm_error *err)
{
    const tsm_region *region;
    do {
        TSM_TRY(tsm_profile_next(profile, &region, err));
    } while (region && tsm_matrix_add(m, region, err) == TSM_OK);
    if (!region)
        return TSM_OK;
    tsm_error_wrap(err, "%s", profile->path);
    return err->status;
}

void tsm_matrix_free(tsm_matrix *m)
{
    for (size_t i = 0; i < m->slabs.count; i++)
        free(m->slabs.items[i]);
    free(m->slabs.items);
    free(m->rows.items);
    free(m->columns.items);
    free(m->column_of.items);
    *m = (tsm_matrix){0};
}
