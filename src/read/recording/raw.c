/* raw.c: cuts a raw recording into records. */
#include "read/recording/recording.h"
#include "read/recording/walk.h"

#include <inttypes.h>
#include <stdio.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are copied as they are");

static const tsm_problem_type unfinished = {TSM_LOST, "record was being written when its process ended",
                                            "records were being written when their processes ended"};
static const tsm_problem_type too_short = {TSM_LOST, "record is too short for its type",
                                           "records are too short for their types"};
static const tsm_problem_type unknown = {TSM_REMARK, "record is of a type that only a later tracesum reads",
                                         "records are of types that only a later tracesum reads"};

static const size_t sizes[] = {
    [TSM_REC_STRING] = sizeof(tsm_rec_string),   [TSM_REC_PROCESS] = sizeof(tsm_rec_process),
    [TSM_REC_THREAD] = sizeof(tsm_rec_thread),   [TSM_REC_DEVICE] = sizeof(tsm_rec_device),
    [TSM_REC_QUEUE] = sizeof(tsm_rec_queue),     [TSM_REC_CLOCKS] = sizeof(tsm_rec_clocks),
    [TSM_REC_COMMAND] = sizeof(tsm_rec_command), [TSM_REC_CALL] = sizeof(tsm_rec_span),
    [TSM_REC_RANGE] = sizeof(tsm_rec_span),      [TSM_REC_PROBE] = sizeof(tsm_rec_probe),
    [TSM_REC_TIMER] = sizeof(tsm_rec_timer),
};

bool tsm_recording_sniff(tsm_str head)
{
    return tsm_str_starts(head, TSM_REC_MAGIC);
}

static tsm_status read_header(tsm_rec_bytes *bytes, tsm_rec_header *header, tsm_error *err)
{
    tsm_trace *trace = bytes->walk->trace;
    memcpy(header, bytes->rest.data, TSM_MIN(sizeof *header, bytes->rest.size));
    if (header->version > TSM_REC_VERSION)
        return tsm_fail(err, TSM_UNSUPPORTED,
                        "the recording is of format version %" PRIu32 "; this tracesum reads up to version %d",
                        header->version, TSM_REC_VERSION);
    if (bytes->rest.size < sizeof *header)
        return tsm_fail(err, TSM_TRUNCATED, "the recording is cut off at byte %zu, in its header", bytes->rest.size);
    if (header->version == 0 || header->size < sizeof *header || header->size % TSM_REC_ALIGNMENT != 0 ||
        header->size > bytes->rest.size)
        return tsm_fail(err, TSM_CORRUPT, "the recording's header is damaged");
    snprintf(trace->description, sizeof trace->description, "OpenCL recording, version %" PRIu32, header->version);
    if (header->lost > 0) {
        tsm_error why;
        tsm_error_set_errno(&why, (int)header->lost_errno, "the recorder could not store %" PRIu64 " record%s",
                            header->lost, header->lost == 1 ? "" : "s");
        tsm_problems_say(&trace->problems, TSM_LOST, "%s", why.message);
    }
    tsm_rec_skip(bytes, header->size);
    return TSM_OK;
}

/* Gives why it cannot be used, or NULL. */
static const tsm_problem_type *decode(tsm_rec_head head, const char *data, tsm_rec_record *record)
{
    if (head.type == TSM_REC_UNFINISHED)
        return &unfinished;
    if (head.type >= TSM_COUNT(sizes))
        return &unknown;
    if (head.size < sizes[head.type])
        return &too_short;
    memcpy(record, data, sizes[head.type]);
    if (head.type != TSM_REC_STRING)
        return NULL;
    record->text = (tsm_str){data + sizeof record->string, record->string.length};
    return record->text.size > head.size - sizeof record->string ? &too_short : NULL;
}

tsm_status tsm_rec_walk_raw(tsm_rec_bytes *bytes, tsm_error *err)
{
    const tsm_rec_walk *walk = bytes->walk;
    tsm_rec_header header = {0};
    tsm_rec_record record = {0};
    TSM_TRY(read_header(bytes, &header, err));
    for (tsm_rec_head head;; tsm_rec_skip(bytes, TSM_MAX(head.size, sizeof head))) {
        TSM_TRY(tsm_rec_refill(bytes, err));
        if (bytes->rest.size < sizeof head)
            break;
        memcpy(&head, bytes->rest.data, sizeof head);
        if (head.size == 0 && head.type == 0)
            continue;
        if (head.size == 0 || head.size % TSM_REC_ALIGNMENT != 0 || head.size > TSM_REC_LARGEST) {
            tsm_problems_say(&walk->trace->problems, TSM_LOST,
                             "the record at byte %" PRIu64 " has an impossible size, so the rest is not read",
                             bytes->offset);
            return TSM_OK;
        }
        if (head.size > bytes->rest.size)
            break;
        const tsm_problem_type *problem = decode(head, bytes->rest.data, &record);
        record.place = TSM_AT_BYTE(bytes->offset);
        if (problem)
            tsm_problems_count(&walk->trace->problems, problem, 1, record.place);
        else
            TSM_TRY(walk->take(walk->context, &record, err));
    }
    walk->trace->cut_off = bytes->rest.size > 0 || bytes->offset < header.claimed;
    if (walk->trace->cut_off)
        tsm_problems_say(&walk->trace->problems, TSM_LOST, "the recording is cut off at byte %" PRIu64,
                         bytes->offset + bytes->rest.size);
    return TSM_OK;
}
