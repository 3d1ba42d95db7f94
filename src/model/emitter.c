#include "model/emitter.h"

static void empty(tsm_emitter *emitter)
{
    emitter->span_count = emitter->link_count = emitter->sample_count = emitter->launch_count = 0;
    emitter->details_set = emitter->copied_bytes = 0;
    tsm_arena_clear(&emitter->copies);
}

tsm_status tsm_emitter_new(tsm_trace *trace, const tsm_sink *sink, tsm_emitter **out, tsm_error *err)
{
    /* Not calloc: the arrays that this sink does not need are never touched. */
    tsm_emitter *emitter = malloc(sizeof *emitter);
    if (!emitter)
        return tsm_fail_memory(err);
    memset(emitter, 0, offsetof(tsm_emitter, spans));
    emitter->sink = *sink;
    emitter->trace = trace;
    *out = emitter;
    return TSM_OK;
}

static void blank_details_to_end(tsm_emitter *emitter)
{
    for (; emitter->details_set < emitter->span_count; emitter->details_set++)
        emitter->details[emitter->details_set] = (tsm_detail){.text = TSM_STR("")};
}

static void follow_depth(tsm_emitter *emitter)
{
    size_t depth = emitter->depth, deepest = 0;
    for (size_t i = 0; i < emitter->span_count; i++) {
        depth += 2 * (size_t)(emitter->spans[i].end == TSM_OPENS) - 1;
        deepest = TSM_MAX(deepest, depth);
    }
    emitter->depth = depth;
    if (deepest > TSM_MOST_DEPTH)
        tsm_trace_exceed(emitter->trace, TSM_PAST_DEPTH);
}

void tsm_emitter_send(tsm_emitter *emitter)
{
    tsm_batch batch = {.spans = emitter->spans,
                       .links = emitter->links,
                       .samples = emitter->samples,
                       .launches = emitter->launches,
                       .span_count = emitter->span_count,
                       .link_count = emitter->link_count,
                       .sample_count = emitter->sample_count,
                       .launch_count = emitter->launch_count};
    if (tsm_emitter_needs(emitter, TSM_NEED_TEXT | TSM_NEED_ARGS)) {
        blank_details_to_end(emitter);
        batch.details = emitter->details;
    }
    if (tsm_emitter_needs(emitter, TSM_NEED_NESTING))
        follow_depth(emitter);
    if (emitter->status == TSM_OK)
        emitter->status = tsm_trace_check(emitter->trace, &emitter->error);
    if (emitter->status == TSM_OK)
        emitter->status = emitter->sink.take(emitter->sink.context, &batch, &emitter->error);
    empty(emitter);
}

tsm_status tsm_emitter_flush(tsm_emitter *emitter, tsm_error *err)
{
    tsm_emitter_send(emitter);
    if (emitter->status != TSM_OK)
        *err = emitter->error;
    return emitter->status;
}

void tsm_emitter_restart(tsm_emitter *emitter)
{
    empty(emitter);
    emitter->depth = 0;
    tsm_problems_begin_pass(&emitter->trace->problems);
    if (emitter->sink.restart)
        emitter->sink.restart(emitter->sink.context);
    else if (emitter->status == TSM_OK)
        emitter->status = tsm_fail(&emitter->error, TSM_IO, "the file changed while it was being read");
}

void tsm_emitter_free(tsm_emitter *emitter)
{
    if (emitter)
        tsm_arena_free(&emitter->copies);
    free(emitter);
}

static tsm_str keep_text(tsm_emitter *emitter, tsm_str text)
{
    if (text.size == 0)
        return TSM_STR("");
    emitter->copied_bytes += text.size;
    text = tsm_arena_copy(&emitter->copies, text);
    emitter->trace->failed |= !text.data;
    return text;
}

static const tsm_arg *keep_args(tsm_emitter *emitter, const tsm_arg *args, size_t count)
{
    tsm_arg *copy = tsm_arena_alloc(&emitter->copies, count * sizeof *copy);
    emitter->trace->failed |= !copy;
    emitter->copied_bytes += count * sizeof *copy;
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] = args[i];
        copy[i].key = keep_text(emitter, args[i].key);
        if (args[i].type == TSM_ARG_TEXT || args[i].type == TSM_ARG_JSON)
            copy[i].text = keep_text(emitter, args[i].text);
    }
    return copy;
}

void tsm_emit_detailed_span(tsm_emitter *emitter, tsm_span span, tsm_detail detail)
{
    if (tsm_emitter_needs(emitter, TSM_NEED_TEXT | TSM_NEED_ARGS)) {
        tsm_detail kept = {.text = tsm_emitter_needs(emitter, TSM_NEED_TEXT) ? keep_text(emitter, detail.text)
                                                                             : TSM_STR("")};
        if (tsm_emitter_needs(emitter, TSM_NEED_ARGS) && detail.arg_count > 0) {
            kept.args = keep_args(emitter, detail.args, detail.arg_count);
            kept.arg_count = detail.arg_count;
        }
        blank_details_to_end(emitter);
        emitter->details[emitter->details_set++] = kept;
    }
    tsm_emit_span(emitter, span);
    if (emitter->copied_bytes > TSM_BATCH_BYTES)
        tsm_emitter_send(emitter);
}

void tsm_emit_link(tsm_emitter *emitter, tsm_link link)
{
    if (!tsm_emitter_needs(emitter, TSM_NEED_LINKS))
        return;
    link.key = keep_text(emitter, link.key);
    emitter->links[emitter->link_count] = link;
    if (++emitter->link_count == TSM_BATCH_SIZE || emitter->copied_bytes > TSM_BATCH_BYTES)
        tsm_emitter_send(emitter);
}

void tsm_emit_sample(tsm_emitter *emitter, tsm_sample sample)
{
    if (!tsm_emitter_needs(emitter, TSM_NEED_SAMPLES))
        return;
    emitter->samples[emitter->sample_count] = sample;
    if (++emitter->sample_count == TSM_BATCH_SIZE)
        tsm_emitter_send(emitter);
}

void tsm_emit_launch(tsm_emitter *emitter, tsm_span call)
{
    if (!tsm_emitter_needs(emitter, TSM_NEED_LAUNCHES))
        return;
    emitter->launches[emitter->launch_count] = call;
    if (++emitter->launch_count == TSM_BATCH_SIZE)
        tsm_emitter_send(emitter);
}
