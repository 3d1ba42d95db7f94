/* recording.h: reads raw recordings of OpenCL programs and tables of stamps, with device time on the host's clock. */
#ifndef TSM_READ_RECORDING_RECORDING_H
#define TSM_READ_RECORDING_RECORDING_H

#include "read/reader.h"

bool tsm_recording_sniff(tsm_str head);
bool tsm_stamp_table_sniff(tsm_str head);
bool tsm_stamp_table_follows_text(tsm_str head);
/* Reads either. */
tsm_status tsm_recording_read(const tsm_pass *pass, tsm_error *err);

#endif
