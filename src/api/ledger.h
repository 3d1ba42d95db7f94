/* ledger.h: which traces an answer has counted, and with what options the summaries among them were made. */
#ifndef TSM_API_LEDGER_H
#define TSM_API_LEDGER_H

#include "api/request.h"

/* Zeroed is empty. */
typedef struct {
    tsm_map seen; /* From an identity to twice its description's id, plus 1 if a summary is involved. */
    tsm_string_pool descriptions, options;
    uint64_t repeats;
} tsm_ledger;

/* The same for any name, compression and options, but for --time-unit. The trace has had a pass. */
tsm_u128 tsm_identity_of(const tsm_source *source);
/* Warns of new options. A trace that comes again is a warning too, or an error under --strict, if either time it
 * comes from a summary or goes into one. */
TSM_MUST_USE tsm_status tsm_ledger_enter(tsm_ledger *ledger, const tsm_subject *subject, bool summarizing,
                                         const tsm_options *options, tsm_error *err);
/* Says how many repeats went unnamed. */
void tsm_ledger_conclude(const tsm_ledger *ledger, const tsm_options *options);
void tsm_ledger_free(tsm_ledger *ledger);

#endif
