/* launches.h: gives device work its launch ids where the end of the file must be seen first: where flows stand in for
 * ids, and where several processes each count their own. The work and the calls are held until then. */
#ifndef TSM_READ_CHROME_LAUNCHES_H
#define TSM_READ_CHROME_LAUNCHES_H

#include "model/arrows.h"
#include "read/chrome/details.h"

/* Set `details` and zero the rest. Running out of memory fails the trace. */
typedef struct {
    tsm_chrome_details *details;
    tsm_arrows held;
} tsm_chrome_launches;

/* The id in Kineto's arguments, plus 1; or 0. */
uint64_t tsm_chrome_correlation(const tsm_chrome_args *args);

void tsm_chrome_hold_call(tsm_chrome_launches *launches, tsm_arrow_target call);
/* `args` may be NULL. */
void tsm_chrome_hold_work(tsm_chrome_launches *launches, tsm_arrow_target op, const tsm_chrome_args *args);
/* Emits the work, and the calls that have an id by now. */
void tsm_chrome_launches_emit(tsm_chrome_launches *launches);
void tsm_chrome_launches_free(tsm_chrome_launches *launches);

#endif
