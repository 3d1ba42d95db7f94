/* rocprofv3.h: the reader of rocprofv3's own JSON, which is not Chrome's. */
#ifndef TSM_READ_ROCPROFV3_ROCPROFV3_H
#define TSM_READ_ROCPROFV3_ROCPROFV3_H

#include "read/reader.h"

bool tsm_rocprofv3_sniff(tsm_str head);
bool tsm_rocprofv3_follows_text(tsm_str head);
TSM_MUST_USE tsm_status tsm_rocprofv3_read(const tsm_pass *pass, tsm_error *err);
/* The same, so that a test can put the edge of a chunk anywhere. */
TSM_MUST_USE tsm_status tsm_rocprofv3_read_in_chunks(const tsm_pass *pass, size_t chunk_size, tsm_error *err);

#endif
