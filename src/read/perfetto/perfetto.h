/* perfetto.h: reads the track events of a Perfetto trace. */
#ifndef TSM_READ_PERFETTO_PERFETTO_H
#define TSM_READ_PERFETTO_PERFETTO_H

#include "read/reader.h"

bool tsm_perfetto_sniff(tsm_str head);
TSM_MUST_USE tsm_status tsm_perfetto_read(const tsm_pass *pass, tsm_error *err);

#endif
