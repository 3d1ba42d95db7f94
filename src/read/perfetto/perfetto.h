/* perfetto.h: reads the track events of a Perfetto trace. */
#ifndef TSM_READ_PERFETTO_PERFETTO_H
#define TSM_READ_PERFETTO_PERFETTO_H

#include "read/reader.h"

bool tsm_perfetto_sniff(tsm_str head);
/* A trace that follows log lines, or that was saved as text. */
bool tsm_perfetto_sniff_mishandled(tsm_str head);
/* Gives the place of the first packet, and refuses a trace that was saved as text. */
TSM_MUST_USE tsm_status tsm_perfetto_find_start(tsm_str head, size_t *start, tsm_error *err);
TSM_MUST_USE tsm_status tsm_perfetto_read(const tsm_pass *pass, tsm_error *err);

#endif
