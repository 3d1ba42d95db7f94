/* matrix.h: the regions' block vectors, each scaled to sum 1, in 8 bytes an item. Zeroed is empty.
 * Shares are fixed-point numbers, so that sums of them are the same in any order and on any processor. */
#ifndef TSM_REGIONS_SELECT_MATRIX_H
#define TSM_REGIONS_SELECT_MATRIX_H

#include "regions/profile.h"

enum { TSM_WHOLE_SHARE = 1 << 30 };

typedef struct {
    uint32_t column, share;
} tsm_share;

typedef struct {
    tsm_share *shares;
    uint32_t count, sum; /* The sum of its shares is whole, but for rounding. */
    uint64_t region, start, instructions;
} tsm_matrix_row;

typedef struct {
    uint32_t block;
    uint64_t instructions;
} tsm_matrix_column;

typedef struct {
    TSM_VEC(tsm_share *) slabs;
    size_t slab_size, slab_used;        /* Of the last, in shares. */
    TSM_VEC(tsm_matrix_row) rows;       /* A region in which nothing ran has none. */
    TSM_VEC(tsm_matrix_column) columns; /* Only the blocks that ran, in order of first appearance. */
    TSM_VEC(uint32_t) column_of;        /* By block: its column plus 1, or 0. */
    uint64_t instructions;
} tsm_matrix;

TSM_MUST_USE tsm_status tsm_matrix_add(tsm_matrix *matrix, const tsm_region *region, tsm_error *err);
/* Adds every region of a profile that was just opened, with its table if it is Nugget's. On success there is a row. */
TSM_MUST_USE tsm_status tsm_matrix_read(tsm_matrix *matrix, tsm_profile *profile, tsm_error *err);
void tsm_matrix_free(tsm_matrix *matrix);

typedef struct {
    const tsm_share *at, *end;
} tsm_shares;

static inline tsm_shares tsm_matrix_shares(const tsm_matrix *matrix, size_t row)
{
    const tsm_matrix_row *r = &matrix->rows.items[row];
    return (tsm_shares){r->shares, r->shares + r->count};
}

/* Of all instructions, from 0 to 1. */
static inline double tsm_matrix_part(const tsm_matrix *matrix, uint64_t instructions)
{
    return (double)instructions / (double)matrix->instructions;
}

#endif
