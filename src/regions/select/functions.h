/* functions.h: names what a region spent its instructions on. */
#ifndef TSM_REGIONS_SELECT_FUNCTIONS_H
#define TSM_REGIONS_SELECT_FUNCTIONS_H

#include "model/table.h"
#include "regions/select/matrix.h"

/* The three largest functions, each with its percentage. */
void tsm_main_functions_add_columns(tsm_table *table);
/* A block whose function has no name stands alone, as "block 7". */
void tsm_main_functions_put(tsm_table *table, const tsm_matrix *matrix, size_t row, const tsm_blocks *blocks);

#endif
