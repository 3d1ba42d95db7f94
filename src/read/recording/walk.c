#include "read/recording/walk.h"

#include "read/recording/recording.h"

enum { BUFFER_SIZE = 8 * TSM_REC_LARGEST };

tsm_status tsm_rec_refill(tsm_rec_bytes *bytes, tsm_error *err)
{
    if (bytes->at_end || bytes->rest.size >= TSM_REC_LARGEST)
        return TSM_OK;
    size_t kept = bytes->rest.size, got = 0;
    memmove(bytes->buffer, bytes->rest.data, kept);
    TSM_TRY(tsm_input_read(bytes->walk->input, bytes->buffer + kept, BUFFER_SIZE - kept, &got, err));
    bytes->rest = (tsm_str){bytes->buffer, kept + got};
    bytes->at_end = bytes->rest.size < BUFFER_SIZE;
    return bytes->walk->emitter ? tsm_emitter_flush(bytes->walk->emitter, err) : TSM_OK;
}

tsm_status tsm_rec_walk_file(const tsm_rec_walk *walk, tsm_error *err)
{
    TSM_TRY(tsm_input_rewind(walk->input, err));
    tsm_problems_begin_pass(&walk->trace->problems);
    tsm_rec_bytes bytes = {.walk = walk, .buffer = malloc(BUFFER_SIZE), .rest = TSM_STR("")};
    tsm_status status = bytes.buffer ? tsm_rec_refill(&bytes, err) : tsm_fail_memory(err);
    if (status == TSM_OK)
        status = tsm_recording_sniff(bytes.rest) ? tsm_rec_walk_raw(&bytes, err) : tsm_rec_walk_table(&bytes, err);
    free(bytes.buffer);
    return status;
}
