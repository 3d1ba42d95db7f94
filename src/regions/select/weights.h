/* weights.h: the mix error of chosen regions, and the weights that make it least. */
#ifndef TSM_REGIONS_SELECT_WEIGHTS_H
#define TSM_REGIONS_SELECT_WEIGHTS_H

#include "regions/select/phases.h"

/* Sets the mix error of phases whose weights are their shares. With `fit`, it first moves the weights, which stay at
 * least 0 and still sum to 1, and never for the worse. False when out of memory. */
bool tsm_phases_weigh(const tsm_matrix *matrix, bool fit, tsm_phases *phases);

#endif
