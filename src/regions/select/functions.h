/* functions.h: names what a region spent its instructions on. */
#ifndef TSM_REGIONS_SELECT_FUNCTIONS_H
#define TSM_REGIONS_SELECT_FUNCTIONS_H

#include "base/buf.h"
#include "regions/select/matrix.h"

/* Appends the largest few, as "parse 61%, hash 20%, block 7 9%": a block stands alone if its function has no name.
 * C++ names lose their signatures and template arguments, which would bury the figures. */
void tsm_add_main_functions(tsm_buf *out, const tsm_matrix *matrix, size_t row, const tsm_blocks *blocks);

#endif
