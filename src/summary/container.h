/* container.h: the outside of a .tsum file: its version, its compressed records and its checksum.
 * docs/summary.md gives the layout. Reading errors give the cause; the caller adds the path. */
#ifndef TSM_SUMMARY_CONTAINER_H
#define TSM_SUMMARY_CONTAINER_H

#include "base/buf.h"
#include "read/reader.h"

/* A row for the table of readers. A summary has no events, so a pass fails, and says which commands read it. */
bool tsm_summary_sniff(tsm_str head);
TSM_MUST_USE tsm_status tsm_summary_refuse_pass(const tsm_pass *pass, tsm_error *err);

typedef struct tsm_summary_writer tsm_summary_writer;

/* As packer.h: the file appears whole, at the commit, or not at all. */
TSM_MUST_USE tsm_status tsm_summary_writer_open(const char *path, tsm_summary_writer **out, tsm_error *err);
TSM_MUST_USE tsm_status tsm_summary_writer_add(tsm_summary_writer *writer, tsm_str record, tsm_error *err);
TSM_MUST_USE tsm_status tsm_summary_writer_commit(tsm_summary_writer *writer, tsm_error *err);
void tsm_summary_writer_close(tsm_summary_writer *writer); /* Accepts NULL. */

typedef struct tsm_summary tsm_summary;

/* Takes in the whole file, still compressed, and checks it, so that no part of a damaged one is ever used. */
TSM_MUST_USE tsm_status tsm_summary_load(tsm_input *input, tsm_summary **out, tsm_error *err);
/* At least 1. */
uint64_t tsm_summary_record_count(const tsm_summary *summary);
/* Call it once for each record, which is borrowed until the next call. */
TSM_MUST_USE tsm_status tsm_summary_next(tsm_summary *summary, tsm_str *record, tsm_error *err);
void tsm_summary_free(tsm_summary *summary); /* Accepts NULL. */

#define tsm_fail_malformed_summary(err) \
    tsm_fail(err, TSM_CORRUPT, "the summary is damaged: its content contradicts its format")

#endif
