/* stream.h: turns a file into decoded packets, in order, with those inside compressed packets in their place. */
#ifndef TSM_READ_PERFETTO_STREAM_H
#define TSM_READ_PERFETTO_STREAM_H

#include "read/perfetto/packet.h"
#include "read/reader.h"

/* Packets that follow one another. Whatever cannot be read comes as one packet that is flagged as damaged. */
typedef struct {
    tsm_pf_packet *forms;
    const tsm_pf_instance *instances;
    size_t count;
    uint64_t offset;  /* What the instances' places count from. */
    bool is_inflated; /* They have no places in the file, and `offset` is that of the compressed packet. */
} tsm_pf_run;

/* Called on the thread that runs the pass. */
typedef void (*tsm_pf_take_run)(void *context, const tsm_pf_run *run);

/* Tells the trace if the file is cut off. */
TSM_MUST_USE tsm_status tsm_pf_stream(const tsm_pass *pass, tsm_pf_take_run take, void *context, tsm_error *err);

#endif
