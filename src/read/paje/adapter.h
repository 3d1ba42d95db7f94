/* adapter.h: turns one reading of the decoder into the model's events. */
#ifndef TSM_READ_PAJE_ADAPTER_H
#define TSM_READ_PAJE_ADAPTER_H

#include "read/paje/decoder.h"
#include "read/paje/starpu.h"

/* What a reading must assume at its start, but can know only at its end. */
typedef struct {
    bool is_starpu;
    tsm_starpu_profiling profiling;
} tsm_paje_premises;

/* Corrects the premises. If they or the decoder's own were wrong, what was emitted does not stand. */
TSM_MUST_USE tsm_status tsm_paje_adapt(tsm_paje_decoder *decoder, const tsm_pass *pass, tsm_paje_premises *premises,
                                       bool *stands, tsm_error *err);

#endif
