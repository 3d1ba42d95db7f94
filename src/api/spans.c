#include <tracesum/tracesum.h>

#include "analyze/listing.h"
#include "api/request.h"

enum { PAGE_ROWS = 1024 };

typedef struct {
    tsm_request *request;
    tsm_listing listing;
    tsm_page_callback on_page;
    void *context;
    tsm_selection *selection;
    tsm_table *page;   /* Its rows borrow from the trace. The request's table holds those that wait to be sorted. */
    size_t page_bytes; /* Of the texts that came since it was turned. */
    bool sorted, gave_a_page;
} spans_question;

/* With --top, the rows that can no longer make it are dropped as the reading goes. */
static tsm_status hold_for_sorting(spans_question *q, tsm_error *err)
{
    tsm_table *held = q->request->table;
    size_t top = q->request->order.top;
    for (size_t row = 0; row < tsm_table_row_count(q->page); row++)
        tsm_table_copy_row(held, q->page, row);
    if (top > 0 && tsm_table_row_count(held) / 2 > top)
        return tsm_order_apply(&q->request->order, held, err);
    return tsm_table_check(held, err);
}

static tsm_status turn_page(spans_question *q, tsm_error *err)
{
    TSM_TRY(tsm_table_check(q->page, err));
    q->page_bytes = 0;
    if (tsm_table_row_count(q->page) == 0)
        return TSM_OK;
    q->gave_a_page |= !q->sorted;
    tsm_status status = q->sorted ? hold_for_sorting(q, err) : q->on_page(q->context, q->page, err);
    tsm_table_clear_rows(q->page);
    return status;
}

static tsm_status take(void *question, const tsm_batch *batch, tsm_error *err)
{
    spans_question *q = question;
    tsm_listing_add_rows(q->listing, q->selection, batch, q->page);
    for (size_t i = 0; batch->details && i < batch->span_count; i++)
        q->page_bytes += batch->details[i].text.size;
    for (size_t i = 0; i < batch->link_count; i++)
        q->page_bytes += batch->links[i].key.size;
    return tsm_table_row_count(q->page) >= PAGE_ROWS || q->page_bytes > TSM_BATCH_BYTES ? turn_page(q, err) : TSM_OK;
}

/* Rows cannot be taken back, so they are given only after the settling pass has shown the file to be usable. */
static tsm_status list_trace(void *question, tsm_subject *subject, tsm_error *err)
{
    spans_question *q = question;
    q->selection = &subject->selection;
    tsm_sink sink = {.needs = q->listing.links ? TSM_NEED_LINKS : TSM_NEED_TEXT,
                     .kinds = q->listing.links ? 0 : q->request->criteria.kinds,
                     .take = take,
                     .context = q};
    TSM_TRY(tsm_source_scan(&subject->source, &sink, true, err));
    return turn_page(q, err);
}

static tsm_status answer(tsm_request *request, spans_question *q, tsm_error *err)
{
    q->listing = (tsm_listing){.links = request->options.links, .with_file = request->several};
    q->sorted = request->options.sort || request->options.top > 0;
    if (q->listing.links && request->criteria.has_kinds)
        return tsm_fail(err, TSM_USAGE, "--kind chooses spans, and links have no kind");
    TSM_TRY(tsm_table_new(&q->page, err));
    tsm_listing_add_columns(q->listing, q->page);
    tsm_listing_add_columns(q->listing, request->table);
    TSM_TRY(tsm_request_choose_order(request, "duration_ns", err));
    TSM_TRY(tsm_request_visit(
        request, &(tsm_visitor){.keep = list_trace, .context = q, .ignores_ranks = true, .settle_first = true}, err));
    if (q->gave_a_page)
        return TSM_OK;
    TSM_TRY(tsm_order_apply(&request->order, request->table, err));
    return q->on_page(q->context, request->table, err);
}

tsm_status tsm_spans(tsm_text_list paths, const tsm_options *options, tsm_page_callback on_page, void *context,
                     tsm_error *err)
{
    tsm_request request;
    spans_question question = {.request = &request, .on_page = on_page, .context = context};
    tsm_status status = tsm_request_open(&request, paths, options, err);
    if (status == TSM_OK)
        status = answer(&request, &question, err);
    tsm_table_free(question.page);
    tsm_request_close(&request);
    return status;
}
