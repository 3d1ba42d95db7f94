/* table.c: a CSV table of stamps, one row a command, as the records of one thread with one queue on each device. */
#include "base/map.h"
#include "base/number.h"
#include "read/recording/recording.h"
#include "read/recording/walk.h"

#include <inttypes.h>
#include <stdio.h>

/* The first five must be there. */
enum { BEFORE, AFTER, QUEUED, START, END, SUBMIT, SEEN, DEVICE, NAME, COLUMNS, REQUIRED = SUBMIT };
enum { PROCESS_ID = 1, THREAD_ID, CALL_ID, FIRST_FREE_ID };

static const char *const column_names[COLUMNS] = {"host_before",      "host_after", "dev_queued",
                                                  "dev_start",        "dev_end",    "dev_submit",
                                                  "host_wait_return", "device",     "name"};

static const tsm_problem_type bad_row = {TSM_LOST, "row lacks a field or has a stamp that is not a whole number",
                                         "rows lack a field or have a stamp that is not a whole number"};

typedef struct {
    size_t places[COLUMNS], count; /* SIZE_MAX for one that is not there. */
} layout;

typedef struct {
    const tsm_rec_walk *walk;
    layout layout;
    uint64_t line;
    uint32_t next_id;
    tsm_string_pool names;
    tsm_map ids; /* By (NAME, id in `names`) and (DEVICE, number). */
    tsm_buf name;
} table;

/* Takes text up to a `separator` that is outside quotes. False if there was none, and all was taken. */
static bool take_until(tsm_str *rest, char separator, tsm_str *taken)
{
    size_t size = 0;
    for (bool quoted = false; size < rest->size && (quoted || rest->data[size] != separator); size++)
        quoted ^= rest->data[size] == '"' && separator != '\n';
    bool found = size < rest->size;
    *taken = tsm_str_trim((tsm_str){rest->data, size});
    *rest = tsm_str_skip(*rest, size + found);
    return found;
}

static tsm_str unquoted(tsm_str field)
{
    bool quoted = field.size > 1 && field.data[0] == '"' && field.data[field.size - 1] == '"';
    return quoted ? (tsm_str){field.data + 1, field.size - 2} : field;
}

static bool find_layout(tsm_str head, layout *out)
{
    tsm_str line, field;
    take_until(&head, '\n', &line);
    line = tsm_str_skip(line, tsm_str_starts(line, "\xEF\xBB\xBF") ? 3 : 0);
    memset(out->places, 0xFF, sizeof out->places);
    out->count = 0;
    for (bool more = true; more; out->count++) {
        more = take_until(&line, ',', &field);
        for (size_t column = 0; column < COLUMNS; column++) {
            if (tsm_str_is(unquoted(field), column_names[column]))
                out->places[column] = out->count;
        }
    }
    for (size_t column = 0; column < REQUIRED; column++) {
        if (out->places[column] == SIZE_MAX)
            return false;
    }
    return true;
}

bool tsm_stamp_table_sniff(tsm_str head)
{
    layout found;
    return find_layout(head, &found);
}

/* Stamps fill 64 bits, and host times may be negative. An empty field is a missing stamp. */
static bool parse_stamp(tsm_str text, bool on_host, uint64_t *value)
{
    *value = 0;
    if (on_host && tsm_str_starts(text, "-"))
        return tsm_parse_int(text, (int64_t *)value);
    for (size_t i = 0; i < text.size; i++) {
        unsigned digit = (unsigned)(text.data[i] - '0');
        if (digit > 9 || __builtin_mul_overflow(*value, 10, value) || __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return true;
}

static bool parse_row(const layout *columns, tsm_str line, uint64_t numbers[NAME], tsm_str *name)
{
    size_t count = 0;
    tsm_str field;
    for (bool more = true; more; count++) {
        more = take_until(&line, ',', &field);
        field = unquoted(field);
        if (count == columns->places[NAME] && field.size > 0)
            *name = field;
        for (size_t column = 0; column < NAME; column++) {
            bool on_host = column == BEFORE || column == AFTER || column == SEEN;
            if (count == columns->places[column] &&
                (!parse_stamp(field, on_host, &numbers[column]) || (column == BEFORE && field.size == 0)))
                return false;
        }
    }
    return count == columns->count && numbers[DEVICE] <= UINT32_MAX;
}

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
    uint64_t n[NAME] = {0}, name_id, queue;
    tsm_str name = TSM_STR("command");
    if (!parse_row(&t->layout, line, n, &name)) {
        tsm_problems_count(&t->walk->trace->problems, &bad_row, 1, TSM_AT_LINE(t->line));
        return TSM_OK;
    }
    TSM_TRY(find_name(t, name, &name_id, err));
    TSM_TRY(find_queue(t, (uint32_t)n[DEVICE], &queue, err));
    tsm_rec_command command = {
        .thread = THREAD_ID,
        .queue = (uint32_t)queue,
        .call = CALL_ID,
        .name = (uint32_t)name_id,
        .times = {n[BEFORE], n[AFTER], n[SEEN], n[QUEUED], n[SUBMIT], n[START], n[END], .state = TSM_REC_COMPLETE},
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
        tsm_str line, rest = {bytes->rest.data, TSM_MIN(bytes->rest.size, (size_t)TSM_REC_LARGEST)};
        if (!take_until(&rest, '\n', &line) && bytes->rest.size >= TSM_REC_LARGEST)
            return tsm_fail(err, TSM_CORRUPT, "line %" PRIu64 " is too long for a table of stamps", t->line);
        if (t->line > 1 && line.size > 0)
            TSM_TRY(take_row(t, line, err));
        tsm_rec_skip(bytes, (size_t)(rest.data - bytes->rest.data));
        TSM_TRY(tsm_rec_refill(bytes, err));
    }
    return TSM_OK;
}

tsm_status tsm_rec_walk_table(tsm_rec_bytes *bytes, tsm_error *err)
{
    table t = {.walk = bytes->walk, .next_id = FIRST_FREE_ID};
    if (!find_layout(bytes->rest, &t.layout))
        return tsm_fail(err, TSM_CORRUPT, "the file changed while it was being read");
    snprintf(t.walk->trace->description, sizeof t.walk->trace->description, "Table of OpenCL stamps");
    tsm_status status = take_rows(&t, bytes, err);
    tsm_string_pool_free(&t.names);
    tsm_map_free(&t.ids);
    tsm_buf_free(&t.name);
    return status;
}
