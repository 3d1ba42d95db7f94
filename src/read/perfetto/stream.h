/* stream.h: turns a file into decoded packets, in order, with those inside compressed packets in their place. */
#ifndef TSM_READ_PERFETTO_STREAM_H
#define TSM_READ_PERFETTO_STREAM_H

#include "read/perfetto/packet.h"
#include "read/reader.h"

/* Called on the thread that runs the pass. Whatever cannot be read comes as one packet that is flagged as damaged. */
typedef void (*tsm_pf_take_packets)(void *context, const tsm_pf_packet *packets, size_t count);

/* Tells the trace if the file is cut off. */
TSM_MUST_USE tsm_status tsm_pf_stream(const tsm_pass *pass, tsm_pf_take_packets take, void *context, tsm_error *err);

#endif
