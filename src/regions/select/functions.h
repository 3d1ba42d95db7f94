/* functions.h: names what a region spent its instructions on. */
#ifndef TSM_REGIONS_SELECT_FUNCTIONS_H
#define TSM_REGIONS_SELECT_FUNCTIONS_H

#include "base/demangle.h"
#include "regions/select/matrix.h"

/* Appends the largest few, as "parse 61%, hash 20%, block 7 9%": a block stands alone if its function has no name.
 * With a demangler, C++ names are demangled and lose their signatures and template arguments. */
void tsm_add_main_functions(tsm_buf *out, const tsm_matrix *matrix, size_t row, const tsm_blocks *blocks,
                            tsm_demangler *demangler);

#endif
