#include "model/store.h"

#include "base/sort.h"

static const tsm_problem_type overhanging = {
    TSM_REPAIRED, "span crosses the end of another on its thread; it counts as a child if most of it lies inside",
    "spans cross the end of another on their thread; each counts as a child if most of it lies inside"};

tsm_status tsm_store_add(tsm_store *store, const tsm_span *spans, size_t count, tsm_error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (!tsm_vec_extend(&store->tracks, (size_t)spans[i].track + 1))
            return tsm_fail_memory(err);
        tsm_span_list *list = &store->tracks.items[spans[i].track];
        if (!tsm_vec_push(list, spans[i]))
            return tsm_fail_memory(err);
    }
    return TSM_OK;
}

static inline bool goes_before(const tsm_span *a, const tsm_span *b)
{
    return a->start != b->start ? a->start < b->start : tsm_span_reach(a) > tsm_span_reach(b);
}

TSM_DEFINE_SORT(sort_spans, tsm_span, goes_before)

static bool holds(const tsm_span *outer, const tsm_span *inner)
{
    return outer->start <= inner->start && tsm_span_reach(inner) <= tsm_span_reach(outer) &&
           inner->start < tsm_span_reach(outer) && tsm_span_reach(inner) > outer->start && goes_before(outer, inner);
}

/* Of two spans with the same times, only the producer's habit tells which is the parent: some write a span when it
 * begins, others when it ends. The neighbours that do differ show the habit. */
static bool children_come_first(const tsm_span_list *list, const tsm_track *track)
{
    ptrdiff_t votes = track->emitted_at_end;
    for (size_t i = 1; i < list->count; i++)
        votes += holds(&list->items[i], &list->items[i - 1]) - holds(&list->items[i - 1], &list->items[i]);
    return votes > 0;
}

/* Spans of no length hold nothing, so their order stays. */
static void reverse_ties(tsm_span_list *list)
{
    for (size_t from = 0, to; from < list->count; from = to) {
        for (to = from + 1; to < list->count && !goes_before(&list->items[from], &list->items[to]);)
            to++;
        if (list->items[from].end <= list->items[from].start)
            continue;
        for (size_t a = from, b = to - 1; a < b; a++, b--) {
            tsm_span swapped = list->items[a];
            list->items[a] = list->items[b];
            list->items[b] = swapped;
        }
    }
}

tsm_status tsm_store_sort(tsm_store *store, const tsm_trace *trace, tsm_error *err)
{
    for (size_t track = 0; track < store->tracks.count; track++) {
        tsm_span_list *list = &store->tracks.items[track];
        bool reverse = children_come_first(list, &trace->tracks.items[track]);
        if (!sort_spans(list->items, list->count))
            return tsm_fail_memory(err);
        if (reverse)
            reverse_ties(list);
    }
    return TSM_OK;
}

/* Rounded times make a child end just after its parent, and a sibling begin just before the last one ends. */
static bool is_child(const tsm_span *parent, const tsm_span *span, uint64_t *crossings)
{
    if (span->start >= tsm_span_reach(parent))
        return false;
    if (tsm_span_reach(span) <= tsm_span_reach(parent) || !tsm_span_is_finished(span))
        return true;
    ++*crossings;
    return parent->end - span->start > span->end - parent->end;
}

static bool nests(const tsm_trace *trace, const tsm_span *span)
{
    unsigned kinds = TSM_STACK_KINDS | (trace->tracks.items[span->track].work_nests ? TSM_DEVICE_WORK_KINDS : 0);
    return (kinds & TSM_KINDS(trace->sites.items[span->site].kind)) != 0;
}

static void emit_stack(const tsm_span_list *list, tsm_emitter *emitter)
{
    TSM_VEC(const tsm_span *) open = {0};
    uint64_t crossers = 0;
    for (size_t i = 0; i < list->count && emitter->status == TSM_OK; i++) {
        const tsm_span *span = &list->items[i];
        if (!nests(emitter->trace, span))
            continue;
        uint64_t crossings = 0;
        /* An unfinished or overhanging span holds nothing that begins after its parent's end. */
        while (open.count > 0 && (!is_child(open.items[open.count - 1], span, &crossings) ||
                                  (open.count > 1 && span->start >= tsm_span_reach(open.items[open.count - 2]))))
            tsm_emit_span(emitter, *open.items[--open.count]);
        crossers += crossings > 0;
        tsm_emit_opening(emitter, *span);
        emitter->trace->failed |= !tsm_vec_push(&open, span);
    }
    while (open.count > 0)
        tsm_emit_span(emitter, *open.items[--open.count]);
    tsm_vec_free(&open);
    tsm_problems_count(&emitter->trace->problems, &overhanging, crossers, TSM_NOWHERE);
}

tsm_status tsm_store_emit_nested(const tsm_store *store, tsm_emitter *emitter, tsm_error *err)
{
    for (size_t track = 0; track < store->tracks.count; track++) {
        const tsm_span_list *list = &store->tracks.items[track];
        emit_stack(list, emitter);
        for (size_t i = 0; i < list->count; i++) {
            if (!nests(emitter->trace, &list->items[i])) {
                tsm_emit_opening(emitter, list->items[i]);
                tsm_emit_span(emitter, list->items[i]);
            }
        }
    }
    return tsm_emitter_flush(emitter, err);
}

void tsm_store_free(tsm_store *store)
{
    for (size_t track = 0; track < store->tracks.count; track++)
        tsm_vec_free(&store->tracks.items[track]);
    tsm_vec_free(&store->tracks);
}
