/* paje.h: reads Paje traces, from StarPU, SimGrid, EZTrace and others. docs/paje.md has the mapping. */
#ifndef TSM_READ_PAJE_PAJE_H
#define TSM_READ_PAJE_PAJE_H

#include "read/reader.h"

bool tsm_paje_sniff(tsm_str head);
bool tsm_paje_follows_text(tsm_str head);
TSM_MUST_USE tsm_status tsm_paje_read(const tsm_pass *pass, tsm_error *err);

#endif
