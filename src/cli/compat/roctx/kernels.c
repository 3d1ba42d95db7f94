#include "cli/compat/roctx.h"

#include "base/sort.h"
#include "cli/compat/roctx/run.h"

typedef struct {
    tsm_roctx_run run;
    tsm_request *request;
} kernels_question;

static inline bool is_longer(const tsm_span *a, const tsm_span *b)
{
    return tsm_roctx_length(a) > tsm_roctx_length(b);
}

TSM_DEFINE_SORT(sort_longest_first, tsm_span, is_longer)

static tsm_status keep_run(void *question, tsm_subject *subject, tsm_error *err)
{
    kernels_question *q = question;
    tsm_table *table = q->request->table;
    tsm_span_list *kernels = &q->run.kernels;
    if (!sort_longest_first(kernels->items, kernels->count))
        return tsm_fail_memory(err);
    size_t top = q->request->options.top, kept = top > 0 ? TSM_MIN(top, kernels->count) : kernels->count;
    for (size_t i = 0; i < kept; i++) {
        const tsm_span *kernel = &kernels->items[i];
        tsm_table_put_text(table, tsm_roctx_name(&q->run, kernel));
        tsm_roctx_put_us(table, tsm_roctx_length(kernel));
        tsm_roctx_put_us(table, kernel->start - tsm_trace_zero(q->run.trace));
        if (q->request->several)
            tsm_table_put_text(table, tsm_str_of(subject->source.trace->path));
    }
    table->rows_left_out += kernels->count - kept;
    return tsm_table_check(table, err);
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    static const tsm_column columns[] = {{"name", TSM_COLUMN_TEXT, TSM_SHOW_NAME},
                                         {"duration_us", TSM_COLUMN_REAL, 0},
                                         {"start_us", TSM_COLUMN_REAL, 0},
                                         {"file", TSM_COLUMN_TEXT, 0}};
    tsm_table_add_columns(request->table, columns, TSM_COUNT(columns) - !request->several);
    TSM_TRY(tsm_request_choose_order(request, "duration_us", err));
    request->order.top = 0;
    kernels_question q = {.request = request};
    tsm_visitor visitor = {.read = tsm_roctx_read, .keep = keep_run, .release = tsm_roctx_release, .context = &q};
    TSM_TRY(tsm_request_visit(request, &visitor, err));
    return request->options.sort ? tsm_order_apply(&request->order, request->table, err) : TSM_OK;
}

tsm_status tsm_roctx_kernels(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
