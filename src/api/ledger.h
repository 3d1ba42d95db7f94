/* ledger.h: which traces an answer has counted, and with what options the summaries among them were made. */
#ifndef TSM_API_LEDGER_H
#define TSM_API_LEDGER_H

#include "api/request.h"

/* A trace that was counted. Texts are ids of the ledger's. */
typedef struct {
    uint32_t description;
    uint32_t options; /* Those behind the fingerprint. */
    uint32_t path;    /* Of a file that can be read again, until its fingerprint has been taken; otherwise 0. */
    bool in_summary, has_fingerprint;
    uint64_t fingerprint;
    uint64_t earlier; /* The place of the last one before it with the same identity, or TSM_ABSENT. */
} tsm_ledger_entry;

/* Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_ledger_entry) entries;
    tsm_map latest; /* From an identity to a place among the entries. */
    tsm_string_pool texts, options;
    uint64_t repeats;
} tsm_ledger;

/* The same for any name, compression and options, but for --time-unit. The trace has had a pass. */
tsm_u128 tsm_identity_of(const tsm_source *source);
/* Warns of new options. A trace that comes again is a warning too, or an error under --strict, if either time it
 * comes from a summary or goes into one. Files with the same identity are read again, to compare their figures. */
TSM_MUST_USE tsm_status tsm_ledger_enter(tsm_ledger *ledger, const tsm_subject *subject, bool summarizing,
                                         const tsm_options *options, tsm_error *err);
/* Says how many repeats went unnamed. */
void tsm_ledger_conclude(const tsm_ledger *ledger, const tsm_options *options);
void tsm_ledger_free(tsm_ledger *ledger);

#endif
