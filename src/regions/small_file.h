/* small_file.h: reads the short files that go with a profile into memory. */
#ifndef TSM_REGIONS_SMALL_FILE_H
#define TSM_REGIONS_SMALL_FILE_H

#include "base/buf.h"

/* Appends the file, decompressed, to `text`. If `accepts` refuses its first bytes, the error says that it is not
 * `what`, and no more is read. The caller adds the path. */
TSM_MUST_USE tsm_status tsm_read_small_file(const char *path, bool (*accepts)(tsm_str head), const char *what,
                                            tsm_buf *text, tsm_error *err);

#endif
