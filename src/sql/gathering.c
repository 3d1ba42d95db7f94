/* gathering.c: takes one trace's events, in a single pass where it can, and chooses among them. */
#include "sql/dataset.h"

enum { MOST_KEYS = 1 << 29 };

static bool add_arg(tsm_dataset *rows, const tsm_arg *arg)
{
    uint32_t key = tsm_string_pool_intern(&rows->strings, arg->key);
    tsm_sql_arg row = {.span = (uint32_t)rows->spans.count, .key = key, .type = arg->type};
    if (arg->type == TSM_ARG_TEXT || arg->type == TSM_ARG_JSON)
        row.text = tsm_string_pool_intern(&rows->strings, arg->text);
    else if (arg->type == TSM_ARG_REAL)
        row.real = arg->real;
    else
        row.integer = arg->integer;
    return key < MOST_KEYS && tsm_vec_push(&rows->args, row);
}

static bool add_span(tsm_gathering *g, const tsm_batch *batch, size_t at)
{
    tsm_dataset *rows = &g->rows;
    if (g->settled && !tsm_selection_has_span(g->selection, &batch->spans[at]))
        return true;
    if ((g->needs & TSM_NEED_TEXT) &&
        !tsm_vec_push(&rows->texts, tsm_string_pool_intern(&rows->strings, batch->details[at].text)))
        return false;
    for (size_t i = 0; (g->needs & TSM_NEED_ARGS) && i < batch->details[at].arg_count; i++) {
        if (!add_arg(rows, &batch->details[at].args[i]))
            return false;
    }
    return tsm_vec_push(&rows->spans, batch->spans[at]);
}

static bool add_link(tsm_dataset *rows, const tsm_link *link)
{
    return tsm_vec_push(&rows->links, (tsm_sql_link){link->from_time, link->to_time, link->from_track, link->to_track,
                                                     link->site, tsm_string_pool_intern(&rows->strings, link->key)});
}

static tsm_status take(void *gathering, const tsm_batch *batch, tsm_error *err)
{
    tsm_gathering *g = gathering;
    bool ok = true;
    for (size_t i = 0; ok && (g->needs & TSM_SQL_NEED_SPANS) && i < batch->span_count; i++)
        ok = add_span(g, batch, i);
    for (size_t i = 0; ok && i < batch->link_count; i++)
        ok = add_link(&g->rows, &batch->links[i]);
    for (size_t i = 0; ok && i < batch->sample_count; i++)
        ok = tsm_vec_push(&g->rows.samples, batch->samples[i]);
    for (size_t i = 0; ok && i < batch->launch_count; i++)
        ok = tsm_vec_push(&g->rows.launches, batch->launches[i]);
    return ok && !g->rows.strings.failed ? TSM_OK : tsm_fail_memory(err);
}

static void restart(void *gathering)
{
    tsm_dataset *rows = &((tsm_gathering *)gathering)->rows;
    tsm_dataset_clear(rows);
    *rows = (tsm_dataset){0};
}

tsm_sink tsm_gathering_sink(tsm_gathering *g)
{
    unsigned passed_on = TSM_NEED_TEXT | TSM_NEED_ARGS | TSM_NEED_LINKS | TSM_NEED_SAMPLES | TSM_NEED_LAUNCHES;
    unsigned kinds = g->needs & TSM_SQL_NEED_SPANS ? g->selection->criteria->kinds : 0;
    return (tsm_sink){g->needs & passed_on, kinds, take, restart, g};
}

static tsm_status take_activity(void *gathering, const tsm_batch *batch, tsm_error *err)
{
    tsm_gathering *g = gathering;
    for (const tsm_span *span = batch->spans; span < batch->spans + batch->span_count; span++) {
        if (g->selection->trace->tracks.items[span->track].type == TSM_TRACK_WORKER &&
            tsm_selection_has_span(g->selection, span) && !tsm_vec_push(&g->rows.activity, *span))
            return tsm_fail_memory(err);
    }
    return TSM_OK;
}

tsm_sink tsm_gathering_activity_sink(tsm_gathering *g)
{
    return (tsm_sink){TSM_NEED_ACTIVITY, TSM_ALL_KINDS, take_activity, NULL, g};
}

static void choose_spans(tsm_selection *selection, tsm_dataset *rows)
{
    size_t kept = 0, next_arg = 0, kept_args = 0;
    for (size_t at = 0; at < rows->spans.count; at++) {
        bool chosen = tsm_selection_has_span(selection, &rows->spans.items[at]);
        for (; next_arg < rows->args.count && rows->args.items[next_arg].span == at; next_arg++) {
            rows->args.items[kept_args] = rows->args.items[next_arg];
            rows->args.items[kept_args].span = (uint32_t)kept;
            kept_args += chosen;
        }
        if (rows->texts.count > 0)
            rows->texts.items[kept] = rows->texts.items[at];
        rows->spans.items[kept] = rows->spans.items[at];
        kept += chosen;
    }
    rows->spans.count = kept;
    rows->texts.count = TSM_MIN(rows->texts.count, kept);
    rows->args.count = kept_args;
}

static void choose_links_and_samples(tsm_selection *selection, tsm_dataset *rows)
{
    size_t links = 0, samples = 0;
    for (size_t i = 0; i < rows->links.count; i++) {
        tsm_sql_link row = rows->links.items[i];
        tsm_link link = {row.from_time, row.to_time, row.from_track, row.to_track, row.site, TSM_STR("")};
        if (tsm_selection_has_link(selection, &link))
            rows->links.items[links++] = row;
    }
    for (size_t i = 0; i < rows->samples.count; i++) {
        if (tsm_selection_has_sample(selection, &rows->samples.items[i]))
            rows->samples.items[samples++] = rows->samples.items[i];
    }
    rows->links.count = links;
    rows->samples.count = samples;
}

static void clip(const tsm_selection *selection, tsm_span_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        list->items[i] = tsm_selection_cut(selection, list->items[i]);
}

typedef struct {
    tsm_sql_nesting *nesting;
    uint32_t open; /* The innermost open span. */
} nester;

static tsm_status take_brackets(void *context, const tsm_batch *batch, tsm_error *err)
{
    (void)err;
    nester *n = context;
    for (const tsm_span *span = batch->spans; span < batch->spans + batch->span_count; span++) {
        tsm_sql_nesting *own = &n->nesting[span->launch];
        if (span->end == TSM_OPENS)
            *own = (tsm_sql_nesting){n->open, n->open == TSM_SQL_NONE ? 0 : n->nesting[n->open].depth + 1};
        n->open = span->end == TSM_OPENS ? (uint32_t)span->launch : own->parent;
    }
    return TSM_OK;
}

/* The store's copies carry their row in place of a launch id. */
static tsm_status nest(tsm_trace *trace, tsm_dataset *rows, tsm_error *err)
{
    if (!tsm_vec_extend(&rows->nesting, rows->spans.count))
        return tsm_fail_memory(err);
    tsm_store store = {0};
    tsm_emitter *emitter = NULL;
    nester n = {rows->nesting.items, TSM_SQL_NONE};
    tsm_sink sink = {TSM_NEED_NESTING, TSM_ALL_KINDS, take_brackets, NULL, &n};
    tsm_status status = TSM_OK;
    for (size_t i = 0; status == TSM_OK && i < rows->spans.count; i++) {
        tsm_span span = rows->spans.items[i];
        span.launch = i;
        status = tsm_store_add(&store, &span, 1, err);
    }
    if (status == TSM_OK && (status = tsm_store_sort(&store, trace, err)) == TSM_OK &&
        (status = tsm_emitter_new(trace, &sink, &emitter, err)) == TSM_OK)
        status = tsm_store_emit_nested(&store, emitter, err);
    tsm_emitter_free(emitter);
    tsm_store_free(&store);
    return status;
}

tsm_status tsm_gathering_finish(tsm_gathering *g, tsm_error *err)
{
    if (!g->settled)
        choose_spans(g->selection, &g->rows);
    choose_links_and_samples(g->selection, &g->rows);
    if (g->needs & TSM_NEED_NESTING)
        TSM_TRY(nest(g->selection->trace, &g->rows, err));
    if (g->clips) {
        clip(g->selection, &g->rows.spans);
        clip(g->selection, &g->rows.activity);
    }
    return TSM_OK;
}
