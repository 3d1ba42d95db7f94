/* sqlite.h: reads the databases of rpd, rocprofv3, rocprof v1 and Nsight Systems. */
#ifndef TSM_READ_SQLITE_SQLITE_H
#define TSM_READ_SQLITE_SQLITE_H

#include "read/reader.h"

bool tsm_sqlite_sniff(tsm_str head);
TSM_MUST_USE tsm_status tsm_sqlite_read(const tsm_pass *pass, tsm_error *err);

/* Nsight Systems' own format is private: reading it fails, with the command that exports it. */
bool tsm_nsys_report_sniff(tsm_str head);
TSM_MUST_USE tsm_status tsm_nsys_report_read(const tsm_pass *pass, tsm_error *err);

#endif
