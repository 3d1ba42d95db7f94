/* print.h: writes the gathered rows in pj_dump's order, formatting them in parallel. */
#ifndef TSM_CLI_COMPAT_PJDUMP_PRINT_H
#define TSM_CLI_COMPAT_PJDUMP_PRINT_H

#include "cli/compat/pjdump/gather.h"
#include "io/output.h"

TSM_MUST_USE tsm_status tsm_dump_print(const tsm_dump *dump, unsigned threads, tsm_output *output, tsm_error *err);

#endif
