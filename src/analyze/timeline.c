#include "analyze/timeline.h"

/* In `site_names` and `track_places`; any other value is FIRST_ID more than a name or a position. */
enum { UNKNOWN, NOT_CHOSEN, NO_ROOM, FIRST_ID };

_Static_assert(TSM_TIMELINE_TRACKS *(TSM_TIMELINE_DEPTH + TSM_KIND_COUNT) < TSM_TIMELINE_ITEMS / 2,
               "one item a row must fit, or merging would never end");

static bool merge(tsm_timeline_item *last, const tsm_timeline_item *next, int64_t resolution)
{
    int64_t start = TSM_MIN(last->start, next->start), end = TSM_MAX(last->end, next->end);
    if (end - start >= resolution && resolution < INT64_MAX)
        return false;
    last->start = start;
    last->end = end;
    last->covered += TSM_MIN(next->covered, end - start - last->covered);
    last->count += next->count;
    if (next->longest > last->longest) {
        last->longest = next->longest;
        last->name = next->name;
    }
    return true;
}

static void coarsen(tsm_timeline *t)
{
    t->resolution = t->resolution > INT64_MAX / 2 ? INT64_MAX : TSM_MAX(t->resolution * 2, 2);
    t->item_count = 0;
    for (size_t track = 0; track < t->tracks.count; track++) {
        for (size_t r = 0; r < t->tracks.items[track].rows.count; r++) {
            tsm_timeline_row *row = &t->tracks.items[track].rows.items[r];
            size_t kept = 0;
            for (size_t i = 0; i < row->items.count; i++) {
                if (kept == 0 || !merge(&row->items.items[kept - 1], &row->items.items[i], t->resolution))
                    row->items.items[kept++] = row->items.items[i];
            }
            t->item_count += row->items.count = kept;
        }
    }
}

static const char *type_of(const tsm_trace *trace, const tsm_track *track)
{
    if (track->type == TSM_TRACK_WORKER || trace->tracks.items[track->parent].type == TSM_TRACK_WORKER)
        return "worker";
    return track->type == TSM_TRACK_THREAD ? "thread" : track->type == TSM_TRACK_QUEUE ? "queue" : "other";
}

static uint32_t place_track(tsm_timeline *t, uint32_t track)
{
    tsm_trace *trace = t->selection->trace;
    if (t->tracks.count == TSM_TIMELINE_TRACKS)
        return NO_ROOM;
    tsm_buf label = {0};
    tsm_buf_printf(&label, "%s%s", t->with_file ? trace->path : "", t->with_file ? ": " : "");
    tsm_buf_add(&label, tsm_selection_label(t->selection, track));
    tsm_timeline_track made = {tsm_string_pool_intern(&t->texts, tsm_buf_str(&label)),
                               .type = type_of(trace, &trace->tracks.items[track])};
    bool added = !label.failed && tsm_vec_push(&t->tracks, made);
    tsm_buf_free(&label);
    trace->failed |= !added;
    return added ? FIRST_ID + (uint32_t)t->tracks.count - 1 : NO_ROOM;
}

static uint32_t name_site(tsm_timeline *t, uint32_t site)
{
    const tsm_trace *trace = t->selection->trace;
    if (trace->sites.items[site].role == TSM_ROLE_SUMMARY || !tsm_selection_has_site(t->selection, site))
        return NOT_CHOSEN;
    return FIRST_ID + tsm_string_pool_intern(&t->texts, tsm_trace_text(trace, trace->sites.items[site].name));
}

static tsm_timeline_row *row_for(tsm_timeline *t, const tsm_span *span)
{
    uint32_t *place = &t->track_places.items[span->track], kind = t->selection->trace->sites.items[span->site].kind;
    if (TSM_UNLIKELY(*place == UNKNOWN))
        *place = place_track(t, span->track);
    if (*place == NO_ROOM || t->depth >= TSM_TIMELINE_DEPTH)
        return NULL;
    tsm_timeline_track *track = &t->tracks.items[*place - FIRST_ID];
    bool stacked = t->depth > 0 || (TSM_STACK_KINDS & TSM_KINDS(kind));
    uint8_t *position = &track->row_of[stacked ? t->depth : TSM_TIMELINE_DEPTH + kind];
    if (TSM_UNLIKELY(*position == 0)) {
        if (!tsm_vec_push(&track->rows, (tsm_timeline_row){.kind = kind, .depth = (uint32_t)t->depth})) {
            t->selection->trace->failed = true;
            return NULL;
        }
        *position = (uint8_t)track->rows.count;
    }
    return &track->rows.items[*position - 1];
}

static void draw(tsm_timeline *t, const tsm_span *span, uint32_t name)
{
    tsm_selection *s = t->selection;
    if (s->limits_time && tsm_selection_clip(s, span) == TSM_OUTSIDE)
        return;
    t->spans++;
    tsm_timeline_row *row = row_for(t, span);
    if (!row) {
        t->spans_left_out++;
        return;
    }
    int64_t start = TSM_MAX(span->start, s->from);
    int64_t end = TSM_MAX(TSM_MIN(tsm_span_is_finished(span) ? span->end : s->trace->last, s->to), start);
    tsm_timeline_item item = {start - s->zero, end - s->zero, end - start, end - start, 1, name};
    if (row->items.count > 0 && merge(tsm_vec_last(&row->items), &item, t->resolution))
        return;
    s->trace->failed |= !tsm_vec_push(&row->items, item);
    for (t->item_count++; t->item_count > TSM_TIMELINE_ITEMS;)
        coarsen(t);
}

static tsm_status take(void *timeline, const tsm_batch *batch, tsm_error *err)
{
    tsm_timeline *t = timeline;
    const tsm_trace *trace = t->selection->trace;
    if (!tsm_vec_extend(&t->site_names, trace->sites.count) || !tsm_vec_extend(&t->track_places, trace->tracks.count))
        return tsm_fail_memory(err);
    for (const tsm_span *span = batch->spans; span < batch->spans + batch->span_count; span++) {
        uint32_t *name = &t->site_names.items[span->site];
        if (TSM_UNLIKELY(*name == UNKNOWN))
            *name = name_site(t, span->site);
        if (*name == NOT_CHOSEN ||
            (t->selection->criteria->track && !tsm_selection_has_track(t->selection, span->track)))
            continue;
        if (span->end == TSM_OPENS) {
            t->depth++;
        } else {
            t->depth--;
            draw(t, span, *name - FIRST_ID);
        }
    }
    return t->texts.failed ? tsm_fail_memory(err) : TSM_OK;
}

tsm_sink tsm_timeline_sink(tsm_timeline *t, tsm_selection *selection, bool with_file)
{
    t->selection = selection;
    t->with_file = with_file;
    t->depth = t->site_names.count = t->track_places.count = 0;
    return (tsm_sink){TSM_NEED_NESTING, selection->criteria->kinds, take, NULL, t};
}

static int compare_items(const void *left, const void *right)
{
    const tsm_timeline_item *a = left, *b = right;
    return a->start != b->start ? TSM_COMPARE(a->start, b->start) : TSM_COMPARE(b->end, a->end);
}

/* A stack goes before the rows of other kinds; nested device work stays under its outermost row. */
static int compare_rows(const void *left, const void *right)
{
    const tsm_timeline_row *a = left, *b = right;
    uint32_t first = TSM_STACK_KINDS & TSM_KINDS(a->kind) ? 0 : a->kind,
             second = TSM_STACK_KINDS & TSM_KINDS(b->kind) ? 0 : b->kind;
    return first != second ? TSM_COMPARE(first, second) : TSM_COMPARE(a->depth, b->depth);
}

static int compare_tracks(const void *left, const void *right, void *texts)
{
    const tsm_timeline_track *a = left, *b = right;
    int order = TSM_COMPARE(strcmp(a->type, "queue") == 0, strcmp(b->type, "queue") == 0);
    return order ? order
                 : tsm_str_compare_natural(tsm_string_pool_get(texts, a->label), tsm_string_pool_get(texts, b->label));
}

void tsm_timeline_finish(tsm_timeline *t)
{
    t->from = t->item_count > 0 ? INT64_MAX : 0;
    for (size_t at = 0; at < t->tracks.count; at++) {
        tsm_timeline_track *track = &t->tracks.items[at];
        for (size_t r = 0; r < track->rows.count; r++) {
            tsm_timeline_row *row = &track->rows.items[r];
            qsort(row->items.items, row->items.count, sizeof *row->items.items, compare_items);
            t->from = TSM_MIN(t->from, row->items.items[0].start);
            for (size_t i = 0; i < row->items.count; i++)
                t->to = TSM_MAX(t->to, row->items.items[i].end);
        }
        if (track->rows.count > 1)
            qsort(track->rows.items, track->rows.count, sizeof *track->rows.items, compare_rows);
    }
    if (t->tracks.count > 1)
        qsort_r(t->tracks.items, t->tracks.count, sizeof *t->tracks.items, compare_tracks, &t->texts);
}

void tsm_timeline_free(tsm_timeline *t)
{
    for (size_t track = 0; track < t->tracks.count; track++) {
        for (size_t row = 0; row < t->tracks.items[track].rows.count; row++)
            tsm_vec_free(&t->tracks.items[track].rows.items[row].items);
        tsm_vec_free(&t->tracks.items[track].rows);
    }
    tsm_vec_free(&t->tracks);
    tsm_vec_free(&t->site_names);
    tsm_vec_free(&t->track_places);
    tsm_string_pool_free(&t->texts);
}
