#include "read/sqlite/sqlite.h"

#include "read/sqlite/formats.h"

#include <inttypes.h>
#include <stdio.h>

static const tsm_db_format *const formats[] = {&tsm_export_format, &tsm_rpd_format, &tsm_rocpd_format, &tsm_nsys_format,
                                               &tsm_rocprof_format};

bool tsm_sqlite_sniff(tsm_str head)
{
    static const char magic[] = "SQLite format 3";
    return head.size >= sizeof magic && memcmp(head.data, magic, sizeof magic) == 0;
}

void tsm_db_read_version(tsm_db *db, const char *table, const char *columns, const char *name, char version[32])
{
    tsm_db_rows rows;
    version[0] = '\0';
    tsm_db_select(db, table, tsm_str_of(columns), &rows);
    while (tsm_db_next(&rows)) {
        const char *value = rows.cells[1].text.data;
        if (tsm_str_is(rows.cells[0].text, name))
            snprintf(version, 32, "%.*s", (int)strspn(value, "0123456789."), value);
    }
    tsm_db_end(&rows);
}

static void free_source(void *state)
{
    tsm_db_source *source = state;
    tsm_db_close(&source->db);
    tsm_map_free(&source->scopes);
    tsm_map_free(&source->wide_ids);
    tsm_map_free(&source->track_ids);
    tsm_map_free(&source->site_ids);
    free(source);
}

static tsm_status open_source(const tsm_pass *pass, tsm_error *err)
{
    tsm_db_source *source = calloc(1, sizeof *source);
    if (!source)
        return tsm_fail_memory(err);
    tsm_status status = tsm_db_open(&source->db, pass, err);
    if (status != TSM_OK) {
        free_source(source);
        return status;
    }
    pass->trace->reader_state = source;
    pass->trace->free_reader_state = free_source;
    return TSM_OK;
}

static const tsm_db_format *find_format(tsm_db *db)
{
    for (size_t i = 0; i < TSM_COUNT(formats); i++) {
        if (formats[i]->matches(db))
            return formats[i];
    }
    return NULL;
}

static tsm_status judge(const tsm_db_reading *reading, bool known, tsm_error *err)
{
    const tsm_db *db = reading->db;
    bool empty = reading->trace->first > reading->trace->last;
    if (tsm_db_file_changed(db->file))
        return tsm_fail(err, TSM_IO, "the database was written to while it was being read; let its profiler finish");
    TSM_TRY(tsm_trace_check(reading->trace, err));
    if (db->status != TSM_OK) {
        *err = db->error;
        return db->status;
    }
    if (!known)
        return tsm_fail(err, TSM_UNSUPPORTED,
                        "a SQLite database, but without the tables of rpd, rocprofv3, rocprof or Nsight Systems");
    if (empty && reading->trace->cut_off)
        return tsm_fail(err, TSM_TRUNCATED, "the database is cut off at byte %" PRIu64 ", before its first event",
                        tsm_db_file_size(db->file));
    if (empty && reading->lost_rows > 0)
        return tsm_fail(err, TSM_CORRUPT, "%s, but none of its rows has a valid start and end",
                        reading->trace->description);
    return TSM_OK;
}

tsm_status tsm_sqlite_read(const tsm_pass *pass, tsm_error *err)
{
    if (!pass->trace->reader_state)
        TSM_TRY(open_source(pass, err));
    tsm_db_source *source = pass->trace->reader_state;
    tsm_db_reading reading = {.source = source, .db = &source->db, .trace = pass->trace, .emitter = pass->emitter};
    const tsm_db_format *format = find_format(&source->db);
    if (format)
        format->read(&reading);
    tsm_status status = judge(&reading, format != NULL, err);
    source->covered = status == TSM_OK && pass->emitter->status == TSM_OK;
    tsm_db_reading_free(&reading);
    return status;
}
