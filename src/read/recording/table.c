/* table.c: a CSV table of stamps, one row a command, as the records of one thread with one queue on each device. */
#include "base/map.h"
#include "read/recording/stamp_row.h"
#include "read/recording/walk.h"

#include <inttypes.h>
#include <stdio.h>

enum { PROCESS_ID = 1, THREAD_ID, CALL_ID, FIRST_FREE_ID };
enum { NAME, DEVICE };

typedef struct {
    const tsm_rec_walk *walk;
    tsm_stamp_layout layout;
    uint64_t line, commands;
    const tsm_problem_type *first_problem;
    uint64_t first_bad_line;
    uint32_t next_id;
    tsm_string_pool names;
    tsm_map ids; /* By (NAME, id in `names`) and (DEVICE, number). */
    tsm_buf name;
} table;

static tsm_status give(const table *t, tsm_rec_type type, tsm_rec_record record, tsm_error *err)
{
    record.head.type = type;
    record.place = TSM_AT_LINE(t->line);
    return t->walk->take(t->walk->context, &record, err);
}

static tsm_status find_name(table *t, tsm_str name, uint64_t *id, tsm_error *err)
{
    uint32_t key = tsm_string_pool_intern(&t->names, name);
    if ((*id = tsm_map_get(&t->ids, NAME, key)) != TSM_ABSENT)
        return TSM_OK;
    t->name.size = 0;
    for (size_t i = 0; i < name.size; i += tsm_str_starts(tsm_str_skip(name, i), "\"\"") ? 2 : 1)
        tsm_buf_add_char(&t->name, name.data[i]);
    if (t->names.failed || t->name.failed || !tsm_map_put(&t->ids, NAME, key, *id = t->next_id++))
        return tsm_fail_memory(err);
    return give(t, TSM_REC_STRING, (tsm_rec_record){.string.id = (uint32_t)*id, .text = tsm_buf_str(&t->name)}, err);
}

static tsm_status find_queue(table *t, uint32_t number, uint64_t *id, tsm_error *err)
{
    if ((*id = tsm_map_get(&t->ids, DEVICE, number)) != TSM_ABSENT)
        return TSM_OK;
    tsm_rec_device device = {.id = t->next_id++, .process = PROCESS_ID, .index = number};
    if (!tsm_map_put(&t->ids, DEVICE, number, *id = t->next_id++))
        return tsm_fail_memory(err);
    TSM_TRY(give(t, TSM_REC_DEVICE, (tsm_rec_record){.device = device}, err));
    return give(t, TSM_REC_QUEUE, (tsm_rec_record){.queue = {.id = (uint32_t)*id, .device = device.id}}, err);
}

static tsm_status take_row(table *t, tsm_str line, tsm_error *err)
{
    tsm_stamp_row row;
    const tsm_problem_type *problem = tsm_parse_stamp_row(&t->layout, line, &row);
    if (problem) {
        if (!t->first_problem) {
            t->first_problem = problem;
            t->first_bad_line = t->line;
        }
        tsm_problems_count(&t->walk->trace->problems, problem, 1, TSM_AT_LINE(t->line));
        return TSM_OK;
    }
    const uint64_t *n = row.numbers;
    uint64_t name_id, queue;
    t->commands++;
    TSM_TRY(find_name(t, row.name.size > 0 ? row.name : TSM_STR("command"), &name_id, err));
    TSM_TRY(find_queue(t, (uint32_t)n[TSM_STAMP_DEVICE], &queue, err));
    tsm_rec_command command = {
        .thread = THREAD_ID,
        .queue = (uint32_t)queue,
        .call = CALL_ID,
        .name = (uint32_t)name_id,
        .times = {n[TSM_STAMP_BEFORE], n[TSM_STAMP_AFTER], n[TSM_STAMP_SEEN], n[TSM_STAMP_QUEUED], n[TSM_STAMP_SUBMIT],
                  n[TSM_STAMP_START], n[TSM_STAMP_END], .state = TSM_REC_COMPLETE},
        .kind = TSM_REC_KERNEL,
    };
    return give(t, TSM_REC_COMMAND, (tsm_rec_record){.command = command}, err);
}

static tsm_status take_rows(table *t, tsm_rec_bytes *bytes, tsm_error *err)
{
    TSM_TRY(give(t, TSM_REC_PROCESS, (tsm_rec_record){.process.id = PROCESS_ID}, err));
    TSM_TRY(give(t, TSM_REC_THREAD, (tsm_rec_record){.thread = {.id = THREAD_ID, .process = PROCESS_ID}}, err));
    TSM_TRY(give(t, TSM_REC_STRING, (tsm_rec_record){.string.id = CALL_ID, .text = TSM_STR("enqueue")}, err));
    for (t->line = 1; bytes->rest.size > 0; t->line++) {
        const char *end = memchr(bytes->rest.data, t->layout.line_end, TSM_MIN(bytes->rest.size, TSM_REC_LARGEST));
        if (!end && bytes->rest.size >= TSM_REC_LARGEST)
            return tsm_fail(err, TSM_LIMIT, "line %" PRIu64 " passes the limit of %d KiB for a table of stamps",
                            t->line, TSM_REC_LARGEST >> 10);
        tsm_str line = {bytes->rest.data, end ? (size_t)(end - bytes->rest.data) : bytes->rest.size};
        if (t->line > t->layout.header_line && !tsm_stamp_line_is_blank(&t->layout, line))
            TSM_TRY(take_row(t, line, err));
        tsm_rec_skip(bytes, line.size + (end != NULL));
        TSM_TRY(tsm_rec_refill(bytes, err));
    }
    if (t->commands == 0 && t->first_problem)
        return tsm_fail(err, TSM_CORRUPT, "no row of the table of stamps can be used; at line %" PRIu64 ", the %s",
                        t->first_bad_line, t->first_problem->one);
    return TSM_OK;
}

tsm_status tsm_rec_walk_table(tsm_rec_bytes *bytes, tsm_error *err)
{
    table t = {.walk = bytes->walk, .next_id = FIRST_FREE_ID};
    /* Only as much as was sniffed, so that the same header is found. */
    if (!tsm_find_stamp_layout((tsm_str){bytes->rest.data, TSM_MIN(bytes->rest.size, TSM_INPUT_HEAD_SIZE)}, &t.layout))
        return tsm_fail(err, TSM_CORRUPT, "the file changed while it was being read");
    if (t.layout.missing || t.layout.repeated)
        return tsm_fail(err, TSM_CORRUPT, "line %" PRIu64 ": the table of stamps has %s column %s",
                        t.layout.header_line, t.layout.missing ? "no" : "more than one",
                        t.layout.missing ? t.layout.missing : t.layout.repeated);
    snprintf(t.walk->trace->description, sizeof t.walk->trace->description, "Table of OpenCL stamps");
    tsm_status status = take_rows(&t, bytes, err);
    tsm_string_pool_free(&t.names);
    tsm_map_free(&t.ids);
    tsm_buf_free(&t.name);
    return status;
}
