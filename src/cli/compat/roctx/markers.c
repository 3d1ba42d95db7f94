#include "cli/compat/roctx.h"

#include "base/number.h"
#include "cli/compat/roctx/run.h"

enum { NS_PER_US = 1000 };

typedef struct {
    tsm_roctx_row figures; /* The first run's counts, and the times of all the runs added up. */
    size_t runs;
} pooled_row;

typedef struct {
    tsm_roctx_run run;
    tsm_request *request;
    tsm_string_pool names;
    TSM_VEC(pooled_row) rows; /* By id in `names`. */
    tsm_buf longest_kernels;  /* A sentence for each run, each with its NUL. */
    tsm_u128 total, unframed;
    size_t runs, runs_from_frames;
    bool has_fractions, nests;
} markers_question;

typedef struct {
    char text[TSM_NUMBER_ROOM + 1];
} microseconds;

static microseconds in_us(tsm_u128 ns)
{
    microseconds out;
    *tsm_print_real(out.text, (double)ns / NS_PER_US) = '\0';
    return out;
}

static bool pool_row(markers_question *q, tsm_str name, const tsm_roctx_row *row)
{
    uint32_t id = tsm_string_pool_intern(&q->names, name);
    if (q->names.failed || !tsm_vec_extend(&q->rows, (size_t)id + 1))
        return false;
    pooled_row *pooled = &q->rows.items[id];
    if (pooled->runs++ == 0) {
        pooled->figures = *row;
    } else {
        pooled->figures.sum += row->sum;
        pooled->figures.min += row->min;
        pooled->figures.max += row->max;
    }
    q->total += row->sum;
    q->has_fractions |= row->sum % NS_PER_US != 0 || row->min % NS_PER_US != 0 || row->max % NS_PER_US != 0;
    return true;
}

static void describe_longest_kernel(markers_question *q)
{
    const tsm_span *longest = NULL;
    for (size_t i = 0; i < q->run.kernels.count; i++) {
        if (!longest || tsm_roctx_length(&q->run.kernels.items[i]) > tsm_roctx_length(longest))
            longest = &q->run.kernels.items[i];
    }
    tsm_buf *out = &q->longest_kernels;
    tsm_buf_printf(out, "LONGEST KERNEL%s%s: ", q->request->several ? " in " : "",
                   q->request->several ? q->run.trace->path : "");
    if (longest)
        tsm_buf_printf(out, "%s, %s us", tsm_roctx_name(&q->run, longest).data, in_us(tsm_roctx_length(longest)).text);
    else
        tsm_buf_add_text(out, "none");
    tsm_buf_add_char(out, '\0');
}

static tsm_status keep_run(void *question, tsm_subject *subject, tsm_error *err)
{
    markers_question *q = question;
    for (uint32_t name = 0; name < q->run.rows.count; name++) {
        const tsm_roctx_row *row = &q->run.rows.items[name];
        if (row->is_marker && !pool_row(q, tsm_trace_text(q->run.trace, name), row))
            return tsm_fail_memory(err);
    }
    if (q->total > INT64_MAX)
        return tsm_subject_blame(subject, tsm_fail_total(err), err);
    q->runs++;
    q->runs_from_frames += q->run.from_frames;
    q->unframed += q->run.unframed;
    q->nests |= q->run.nests;
    describe_longest_kernel(q);
    return q->longest_kernels.failed ? tsm_fail_memory(err) : TSM_OK;
}

/* Runs in whole microseconds get the script's truncated mean; finer ones keep their nanoseconds. */
static void put_mean(const markers_question *q, tsm_u128 sum, size_t runs)
{
    tsm_u128 mean = sum / runs;
    tsm_roctx_put_us(q->request->table, (tsm_i128)(q->has_fractions ? mean : mean - mean % NS_PER_US));
}

static void put_rows(const markers_question *q)
{
    tsm_table *table = q->request->table;
    for (uint32_t id = 1; id < q->rows.count; id++) {
        const pooled_row *row = &q->rows.items[id];
        tsm_table_put_text(table, tsm_string_pool_get(&q->names, id));
        put_mean(q, row->figures.sum, row->runs);
        put_mean(q, row->figures.min, row->runs);
        put_mean(q, row->figures.max, row->runs);
        tsm_table_put_int(table, (int64_t)row->figures.count);
        if (!q->request->several) {
            tsm_table_put_int(table, (int64_t)row->figures.max_index);
            tsm_table_put_int(table, (int64_t)row->figures.max_occur);
        }
    }
}

static void warn_of_unlike_runs(const markers_question *q)
{
    size_t partial = 0;
    for (uint32_t id = 1; id < q->rows.count; id++)
        partial += q->rows.items[id].runs < q->runs;
    if (partial > 0)
        tsm_warn(&q->request->options, "%zu %s missing from some runs, and averaged over the others", partial,
                 partial == 1 ? "marker is" : "markers are");
    if (q->runs_from_frames > 0 && q->runs_from_frames < q->runs)
        tsm_warn(&q->request->options,
                 "the averages mix runs measured by frames (%zu) with runs measured by launches (%zu)",
                 q->runs_from_frames, q->runs - q->runs_from_frames);
}

static void add_notes(const markers_question *q)
{
    tsm_table *table = q->request->table;
    if (q->unframed > 0)
        tsm_table_add_note(table, "A gpu:: marker with no frame reads 0, as in roctx.py. The .rpd file has its time.");
    if (q->nests)
        tsm_table_add_note(table, "Some markers lie inside others, so the total counts their time more than once.");
    tsm_table_add_note(table, "%sTOTAL TIME: %s us", q->request->several ? "AVG " : "",
                       in_us(q->total / TSM_MAX(q->runs, 1)).text);
    for (size_t at = 0; at < q->longest_kernels.size; at += strlen(q->longest_kernels.data + at) + 1)
        tsm_table_add_note(table, "%s", q->longest_kernels.data + at);
}

static tsm_status add_columns(tsm_request *request, tsm_error *err)
{
    static const char *const times[2][3] = {{"SUM", "MIN", "MAX"}, {"SUM_avg", "MIN_avg", "MAX_avg"}};
    static const tsm_column counts[] = {{"COUNT", TSM_COLUMN_INT, 0},
                                        {"MAX_INDEX", TSM_COLUMN_INT, TSM_SHOW_IF_ROOM},
                                        {"MAX_OCCUR", TSM_COLUMN_INT, TSM_SHOW_IF_ROOM}};
    tsm_table_add_column(request->table, "name", TSM_COLUMN_TEXT, TSM_SHOW_NAME);
    for (size_t i = 0; i < TSM_COUNT(times[0]); i++)
        tsm_table_add_column(request->table, times[request->several][i], TSM_COLUMN_REAL, 0);
    tsm_table_add_columns(request->table, counts, request->several ? 1 : TSM_COUNT(counts));
    return tsm_request_choose_order(request, times[request->several][0], err);
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    TSM_TRY(add_columns(request, err));
    markers_question q = {.request = request};
    tsm_visitor visitor = {.read = tsm_roctx_read, .keep = keep_run, .release = tsm_roctx_release, .context = &q};
    tsm_status status = tsm_request_visit(request, &visitor, err);
    if (status == TSM_OK) {
        put_rows(&q);
        add_notes(&q);
        warn_of_unlike_runs(&q);
        status = tsm_order_apply(&request->order, request->table, err);
    }
    tsm_string_pool_free(&q.names);
    tsm_vec_free(&q.rows);
    tsm_buf_free(&q.longest_kernels);
    return status;
}

tsm_status tsm_roctx_markers(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
