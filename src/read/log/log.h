/* log.h: finds a trace that lies too far into a log to be sniffed, and hands the file to that format's reader. */
#ifndef TSM_READ_LOG_LOG_H
#define TSM_READ_LOG_LOG_H

#include "read/reader.h"

/* True for any text that goes on past its head, so it must be asked last, and proves nothing. */
bool tsm_log_sniff(tsm_str head);
TSM_MUST_USE tsm_status tsm_log_read(const tsm_pass *pass, tsm_error *err);

#endif
