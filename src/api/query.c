#include <tracesum/tracesum.h>

#include "api/query.h"
#include "sql/export.h"
#include "sql/result.h"

enum { STEPS_BETWEEN_REPORTS = 1 << 20 };

typedef struct {
    tsm_sql_source *source;
    tsm_export *export; /* NULL for a query. */
    unsigned needs;     /* A copy for the reading threads: planning each insert of an export writes the source's. */
} loading;

static bool has_workers(const tsm_trace *trace)
{
    for (size_t i = 0; i < trace->tracks.count; i++) {
        if (trace->tracks.items[i].type == TSM_TRACK_WORKER)
            return true;
    }
    return false;
}

static tsm_status read_trace(void *context, tsm_subject *subject, tsm_error *err)
{
    const loading *l = context;
    tsm_gathering *g = subject->state;
    *g = (tsm_gathering){.selection = &subject->selection,
                         .needs = l->needs,
                         .clips = l->export != NULL,
                         .settled = subject->source.passes > 0};
    bool wants_activity = g->needs & TSM_NEED_ACTIVITY;
    tsm_sink sink = tsm_gathering_sink(g), activity = tsm_gathering_activity_sink(g);
    TSM_TRY(tsm_source_scan(&subject->source, &sink, !wants_activity, err));
    if (!g->settled)
        subject->selection.zero = tsm_trace_zero(subject->source.trace);
    if (wants_activity && has_workers(subject->source.trace))
        TSM_TRY(tsm_source_scan(&subject->source, &activity, true, err));
    return tsm_subject_blame(subject, tsm_gathering_finish(g, err), err);
}

static tsm_status keep_trace(void *context, tsm_subject *subject, tsm_error *err)
{
    const loading *l = context;
    TSM_TRY(tsm_subject_blame(subject, tsm_dataset_add(&l->source->dataset, subject->state, err), err));
    return l->export ? tsm_export_drain(l->export, err) : TSM_OK;
}

static void release_trace(void *gathering)
{
    tsm_dataset_clear(&((tsm_gathering *)gathering)->rows);
}

static tsm_status load(tsm_request *request, loading l, tsm_error *err)
{
    l.needs = l.source->needs;
    return tsm_request_visit(request,
                             &(tsm_visitor){read_trace, keep_trace, release_trace, .context = &l,
                                            .state_size = sizeof(tsm_gathering), .writes_trace = l.export != NULL,
                                            .ignores_ranks = true, .settle_first = request->criteria.shared_clock},
                             err);
}

/* A statement can run for ever, so the caller must be able to stop it. */
static int should_stop(void *context)
{
    const tsm_options *options = context;
    return !options->on_progress(options->context, "SQL", 0, 0);
}

static void report_progress(sqlite3 *connection, tsm_request *request)
{
    if (request->options.on_progress)
        sqlite3_progress_handler(connection, STEPS_BETWEEN_REPORTS, should_stop, &request->options);
}

static tsm_status answer(tsm_request *request, tsm_statement *statement, tsm_error *err)
{
    const char *sort = request->options.sort;
    tsm_result_add_columns(statement, request->table);
    TSM_TRY(sort ? tsm_request_choose_order(request, "", err) : tsm_table_check(request->table, err));
    TSM_TRY(load(request, (loading){.source = &statement->source}, err));
    report_progress(statement->connection, request);
    TSM_TRY(tsm_result_add_rows(statement, sort ? 0 : request->options.top, request->table, err));
    if (!sort)
        return TSM_OK;
    TSM_TRY(tsm_request_choose_order(request, "", err)); /* Again, as the direction follows the column's type. */
    return tsm_order_apply(&request->order, request->table, err);
}

tsm_status tsm_query(const char *sql, tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    tsm_statement statement = {0};
    tsm_request request = {0};
    tsm_status status;
    if ((status = tsm_statement_prepare(&statement, sql, err)) == TSM_OK &&
        (status = tsm_request_open(&request, paths, options, err)) == TSM_OK &&
        (status = answer(&request, &statement, err)) == TSM_OK) {
        *out = request.table;
        request.table = NULL;
    }
    tsm_request_close(&request);
    tsm_statement_close(&statement);
    return status;
}

tsm_status tsm_write_database(tsm_request *request, tsm_packer *packer, tsm_error *err)
{
    tsm_export export;
    tsm_status status = tsm_export_open(&export, err);
    if (status == TSM_OK) {
        report_progress(export.connection, request);
        status = load(request, (loading){.source = &export.source, .export = &export}, err);
    }
    if (status == TSM_OK)
        status = tsm_export_finish(&export, packer, err);
    tsm_export_close(&export);
    return status;
}
