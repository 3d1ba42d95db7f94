#include "api/report_parts.h"

/* At most this many bins, of equal ratio. */
enum { MOST_BINS = 24 };

static void add_row(tsm_page *page, const tsm_timeline *timeline, const tsm_timeline_row *row)
{
    tsm_page_open(page, NULL, '{');
    tsm_page_text(page, "kind", tsm_str_of(tsm_kind_names[row->kind]));
    tsm_page_int(page, "depth", row->depth);
    tsm_page_open(page, "items", '[');
    for (size_t i = 0; i < row->items.count; i++) {
        const tsm_timeline_item *item = &row->items.items[i];
        int64_t length = item->end - item->start;
        tsm_page_int(page, NULL, item->start - (i > 0 ? item[-1].start : 0));
        tsm_page_int(page, NULL, length);
        tsm_page_string_id(page, NULL, tsm_string_pool_get(&timeline->texts, item->name));
        tsm_page_int(page, NULL, (int64_t)item->count);
        tsm_page_int(page, NULL, length > 0 ? (int64_t)(100 * (double)item->covered / (double)length + 0.5) : 100);
    }
    tsm_page_close(page, ']');
    tsm_page_close(page, '}');
}

void tsm_page_timeline(tsm_page *page, const tsm_timeline *timeline)
{
    tsm_page_open(page, "timeline", '{');
    tsm_page_int(page, "from", timeline->from);
    tsm_page_int(page, "to", timeline->to);
    tsm_page_int(page, "resolution", timeline->resolution);
    tsm_page_int(page, "spans", (int64_t)timeline->spans);
    tsm_page_int(page, "spansLeftOut", (int64_t)timeline->spans_left_out);
    tsm_page_open(page, "tracks", '[');
    for (size_t at = 0; at < timeline->tracks.count; at++) {
        const tsm_timeline_track *track = &timeline->tracks.items[at];
        tsm_page_open(page, NULL, '{');
        tsm_page_string_id(page, "label", tsm_string_pool_get(&timeline->texts, track->label));
        tsm_page_text(page, "type", tsm_str_of(track->type));
        tsm_page_open(page, "rows", '[');
        for (size_t row = 0; row < track->rows.count; row++)
            add_row(page, timeline, &track->rows.items[row]);
        tsm_page_close(page, ']');
        tsm_page_close(page, '}');
    }
    tsm_page_close(page, ']');
    tsm_page_close(page, '}');
}

static void add_plots(tsm_page *page, const char *key, const tsm_plot_list *list, const tsm_string_pool *texts)
{
    tsm_page_open(page, key, '[');
    for (size_t at = 0; at < list->count; at++) {
        const tsm_plot *plot = &list->items[at];
        tsm_page_open(page, NULL, '{');
        tsm_page_string_id(page, "name", tsm_string_pool_get(texts, plot->name));
        tsm_page_string_id(page, "track", tsm_string_pool_get(texts, plot->track));
        tsm_page_open(page, "points", '[');
        for (size_t i = 0; i < TSM_PLOT_POINTS; i++) {
            const tsm_plot_point *point = tsm_plot_point_at(plot, i);
            if (point->count == 0)
                continue;
            tsm_page_open(page, NULL, '[');
            tsm_page_int(page, NULL, point->time);
            tsm_page_real(page, NULL, point->min);
            tsm_page_real(page, NULL, point->max);
            tsm_page_int(page, NULL, (int64_t)point->count);
            tsm_page_real(page, NULL, point->last);
            tsm_page_close(page, ']');
        }
        tsm_page_close(page, ']');
        tsm_page_close(page, '}');
    }
    tsm_page_close(page, ']');
}

void tsm_page_plots(tsm_page *page, const tsm_plots *plots)
{
    add_plots(page, "frames", &plots->frames, &plots->texts);
    add_plots(page, "counterSeries", &plots->counters, &plots->texts);
}

static void add_histogram(tsm_page *page, const tsm_tally *tally)
{
    uint32_t first = tsm_bucket_of((uint64_t)tsm_tally_min(tally)), last = tsm_bucket_of(tally->max);
    uint32_t width = (last - first) / MOST_BINS + 1;
    for (uint32_t bucket = first; bucket <= last; bucket += width) {
        uint64_t count = tsm_distribution_count(&tally->durations, bucket, bucket + width);
        if (count == 0)
            continue;
        tsm_page_open(page, NULL, '[');
        tsm_page_int(page, NULL, (int64_t)tsm_bucket_start(bucket));
        tsm_page_int(page, NULL, (int64_t)TSM_MIN(tsm_bucket_start(TSM_MIN(bucket + width, last + 1)), INT64_MAX));
        tsm_page_int(page, NULL, (int64_t)count);
        tsm_page_close(page, ']');
    }
}

static const tsm_tally *tally_of(const tsm_stats_rows *rows, const tsm_cell *cells)
{
    tsm_stats_key key = {.name = tsm_string_pool_find(&rows->texts, tsm_cell_text(&cells[TSM_BY_NAME]))};
    while (!tsm_str_is(tsm_cell_text(&cells[TSM_BY_KIND]), tsm_kind_names[key.kind]))
        key.kind++;
    return &rows->tallies.items[tsm_stats_find_row(rows, key)];
}

void tsm_page_histograms(tsm_page *page, const tsm_stats_rows *rows, const tsm_table *table)
{
    tsm_page_open(page, "histograms", '[');
    for (size_t row = 0; row < tsm_table_row_count(table); row++) {
        tsm_page_open(page, NULL, '[');
        add_histogram(page, tally_of(rows, tsm_table_row(table, row)));
        tsm_page_close(page, ']');
    }
    tsm_page_close(page, ']');
}

tsm_status tsm_page_phases(tsm_page *page, const tsm_request *request, tsm_error *err)
{
    tsm_request selecting;
    tsm_cluster_strip strip;
    tsm_status status = tsm_request_open(&selecting, request->paths, &request->options, err);
    if (status == TSM_OK && (status = tsm_select_regions(&selecting, &strip, err)) == TSM_OK) {
        tsm_page_open(page, "phases", '{');
        tsm_page_table(page, "chosen", selecting.table);
        tsm_page_int(page, "regionsPerCell", (int64_t)strip.regions_per_cell);
        tsm_page_open(page, "clusters", '[');
        for (size_t i = 0; i < strip.count; i++)
            tsm_page_int(page, NULL, strip.clusters[i]);
        tsm_page_close(page, ']');
        tsm_page_close(page, '}');
    }
    tsm_request_close(&selecting);
    return status;
}
