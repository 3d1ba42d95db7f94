#include "analyze/listing.h"

void tsm_listing_add_columns(tsm_listing listing, tsm_table *table)
{
    static const tsm_column spans[] = {{"kind", TSM_COLUMN_TEXT, 0},      {"name", TSM_COLUMN_TEXT, TSM_SHOW_NAME},
                                       {"track", TSM_COLUMN_TEXT, 0},     {"start_ns", TSM_COLUMN_NS, TSM_SHOW_PRECISE},
                                       {"duration_ns", TSM_COLUMN_NS, 0}, {"text", TSM_COLUMN_TEXT, 0}};
    static const tsm_column links[] = {
        {"name", TSM_COLUMN_TEXT, TSM_SHOW_NAME}, {"from_track", TSM_COLUMN_TEXT, 0},
        {"to_track", TSM_COLUMN_TEXT, 0},         {"start_ns", TSM_COLUMN_NS, TSM_SHOW_PRECISE},
        {"duration_ns", TSM_COLUMN_NS, 0},        {"key", TSM_COLUMN_TEXT, 0}};
    if (listing.links)
        tsm_table_add_columns(table, links, TSM_COUNT(links));
    else
        tsm_table_add_columns(table, spans, TSM_COUNT(spans));
    if (listing.with_file)
        tsm_table_add_column(table, "file", TSM_COLUMN_TEXT, 0);
}

static void put_span(tsm_selection *s, const tsm_span *span, tsm_str text, tsm_table *table)
{
    const tsm_site *site = &s->trace->sites.items[span->site];
    tsm_table_put_borrowed(table, tsm_str_of(tsm_kind_names[site->kind]));
    tsm_table_put_borrowed(table, tsm_trace_text(s->trace, site->name));
    tsm_table_put_borrowed(table, tsm_selection_label(s, span->track));
    tsm_table_put_int(table, span->start - s->zero);
    if (tsm_span_is_finished(span))
        tsm_table_put_int(table, span->end - span->start);
    else
        tsm_table_put_empty(table);
    tsm_table_put_text(table, text);
}

static void put_link(tsm_selection *s, const tsm_link *link, tsm_table *table)
{
    tsm_table_put_borrowed(table, tsm_trace_text(s->trace, s->trace->sites.items[link->site].name));
    tsm_table_put_borrowed(table, tsm_selection_label(s, link->from_track));
    tsm_table_put_borrowed(table, tsm_selection_label(s, link->to_track));
    tsm_table_put_int(table, link->from_time - s->zero);
    tsm_table_put_int(table, link->to_time - link->from_time);
    tsm_table_put_text(table, link->key);
}

void tsm_listing_add_rows(tsm_listing listing, tsm_selection *s, const tsm_batch *batch, tsm_table *table)
{
    tsm_str path = tsm_str_of(s->trace->path);
    for (size_t i = 0; i < (listing.links ? batch->link_count : batch->span_count); i++) {
        if (listing.links ? !tsm_selection_has_link(s, &batch->links[i]) : !tsm_selection_has_span(s, &batch->spans[i]))
            continue;
        if (listing.links)
            put_link(s, &batch->links[i], table);
        else
            put_span(s, &batch->spans[i], batch->details[i].text, table);
        if (listing.with_file)
            tsm_table_put_borrowed(table, path);
    }
}
