/* rows.h: the text of pj_dump's lines. Any number of threads may call these at once. */
#ifndef TSM_CLI_COMPAT_PJDUMP_ROWS_H
#define TSM_CLI_COMPAT_PJDUMP_ROWS_H

#include "cli/compat/pjdump/gather.h"

void tsm_dump_add_container(const tsm_dump *dump, uint32_t container, tsm_buf *out);
/* Those of a lane's rows from `first` up to `stop` that -s and -e let through. */
void tsm_dump_add_rows(const tsm_dump *dump, uint32_t index, size_t first, size_t stop, tsm_buf *out);

#endif
