#include "analyze/ranks.h"

#include "analyze/rank_test.h"

#include <math.h>

/* A straggler computes over 5% and over three scaled median deviations longer than the median rank. */
#define LEAST_EXCESS 0.05L
#define DEVIATIONS (3 * 1.4826L)
enum { FEWEST_RANKS = 3 };

tsm_status tsm_ranks_add(tsm_rank_rows *ranks, const char *path, int64_t rank, const tsm_usage_list *usage,
                         bool by_step, tsm_error *err)
{
    uint32_t file = tsm_string_pool_intern(&ranks->files, tsm_str_of(path));
    tsm_map row_of = {0};
    bool done = !ranks->files.failed, fits = true;
    for (size_t i = 0; done && i < usage->count; i++) {
        const tsm_usage *device = &usage->items[i];
        if (by_step && device->step == TSM_NO_STEP)
            continue;
        uint64_t at = tsm_map_get(&row_of, (uint64_t)device->step, 0);
        if (at == TSM_ABSENT) {
            at = ranks->rows.count;
            done = tsm_vec_push(&ranks->rows, (tsm_rank_row){rank, device->step, .file = file}) &&
                   tsm_map_put(&row_of, (uint64_t)device->step, 0, at);
        }
        if (!done)
            break;
        tsm_rank_row *row = &ranks->rows.items[at];
        row->span += device->span;
        row->busy += device->busy;
        row->compute += device->compute;
        row->communication += device->communication;
        row->overlap += device->overlap;
        fits &= row->span <= INT64_MAX;
    }
    tsm_map_free(&row_of);
    return !done ? tsm_fail_memory(err) : fits ? TSM_OK : tsm_fail_total(err);
}

static int compare_rows(const void *left, const void *right)
{
    const tsm_rank_row *a = left, *b = right;
    if (a->step != b->step)
        return TSM_COMPARE(a->step, b->step);
    return a->compute != b->compute ? TSM_COMPARE(a->compute, b->compute) : TSM_COMPARE(b->rank, a->rank);
}

static int compare_by_rank(const void *left, const void *right)
{
    const tsm_rank_row *a = left, *b = right;
    return a->step == b->step && a->rank != b->rank ? TSM_COMPARE(a->rank, b->rank) : compare_rows(a, b);
}

/* A rank counts once, with the median of its files. `rows` are in order of rank, then of compute time. */
static tsm_runs list_compute_times(const tsm_rank_row *rows, size_t count, long double *times)
{
    size_t ranks = 0;
    for (size_t from = 0, to; from < count; from = to) {
        for (to = from + 1; to < count && rows[from].rank >= 0 && rows[to].rank == rows[from].rank;)
            to++;
        tsm_i128 middle_two = rows[(from + to - 1) / 2].compute + rows[(from + to) / 2].compute;
        times[ranks++] = (long double)middle_two / 2;
    }
    tsm_sort_values(times, ranks);
    return (tsm_runs){times, ranks};
}

/* Gives the median. */
static long double mark_stragglers(tsm_rank_row *rows, size_t count, long double *scratch)
{
    tsm_runs ranks = list_compute_times(rows, count, scratch);
    long double median = tsm_median(ranks);
    for (size_t i = 0; i < ranks.count; i++)
        scratch[i] = fabsl(scratch[i] - median);
    tsm_sort_values(scratch, ranks.count);
    long double limit = fmaxl(LEAST_EXCESS * median, DEVIATIONS * tsm_median(ranks));
    for (size_t i = 0; i < count; i++)
        rows[i].straggler = ranks.count >= FEWEST_RANKS && (long double)rows[i].compute - median > limit;
    return median;
}

tsm_status tsm_ranks_find_stragglers(tsm_rank_rows *ranks, tsm_error *err)
{
    if (ranks->rows.count == 0)
        return TSM_OK;
    tsm_rank_row *rows = ranks->rows.items;
    long double *scratch = calloc(ranks->rows.count, sizeof *scratch);
    if (!scratch)
        return tsm_fail_memory(err);
    qsort(rows, ranks->rows.count, sizeof *rows, compare_by_rank);
    for (size_t from = 0, to = 0; from < ranks->rows.count; from = to) {
        while (to < ranks->rows.count && rows[to].step == rows[from].step)
            to++;
        ranks->median_compute = (int64_t)mark_stragglers(rows + from, to - from, scratch);
    }
    qsort(rows, ranks->rows.count, sizeof *rows, compare_rows);
    free(scratch);
    return TSM_OK;
}

void tsm_ranks_free(tsm_rank_rows *ranks)
{
    tsm_vec_free(&ranks->rows);
    tsm_string_pool_free(&ranks->files);
}

void tsm_ranks_add_columns(bool by_step, tsm_table *table)
{
    static const tsm_column columns[] = {
        {"step", TSM_COLUMN_INT, 0},      {"rank", TSM_COLUMN_INT, 0},
        {"file", TSM_COLUMN_TEXT, 0},     {"span_ns", TSM_COLUMN_NS, TSM_SHOW_IF_ROOM},
        {"busy_ns", TSM_COLUMN_NS, 0},    {"compute_ns", TSM_COLUMN_NS, 0},
        {"comm_ns", TSM_COLUMN_NS, 0},    {"comm_overlap_ns", TSM_COLUMN_NS, TSM_SHOW_IF_ROOM},
        {"straggler", TSM_COLUMN_TEXT, 0}};
    tsm_table_add_columns(table, columns + !by_step, TSM_COUNT(columns) - !by_step);
}

void tsm_ranks_add_rows(const tsm_rank_rows *ranks, bool by_step, tsm_table *table)
{
    for (size_t at = 0; at < ranks->rows.count; at++) {
        const tsm_rank_row *row = &ranks->rows.items[at];
        const tsm_i128 figures[] = {row->span, row->busy, row->compute, row->communication, row->overlap};
        if (by_step)
            tsm_table_put_int(table, row->step);
        tsm_table_put_rank(table, row->rank);
        tsm_table_put_text(table, tsm_string_pool_get(&ranks->files, row->file));
        for (size_t i = 0; i < TSM_COUNT(figures); i++)
            tsm_table_put_int(table, (int64_t)figures[i]);
        tsm_table_put_borrowed(table, row->straggler ? TSM_STR("yes") : TSM_STR("no"));
    }
}
