#include "write/trace/trace_writer.h"

#include "model/lanes.h"

enum { DRAIN_SIZE = 256 * 1024 };

static const tsm_problem_type loose = {TSM_LOST, "arrow has no span at one end, which this format cannot hold",
                                       "arrows have no span at one end, which this format cannot hold"};
static const tsm_problem_type backwards = {TSM_LOST,
                                           "arrow does not lead to a later span, which this format cannot hold",
                                           "arrows do not lead to a later span, which this format cannot hold"};
static const tsm_problem_type callless = {
    TSM_LOST, "launch has no call to stand on, so its device work is written without one",
    "launches have no call to stand on, so their device work is written without one"};

/* The encoded details follow it. */
typedef struct {
    uint64_t launch, size;
} record_head;

void tsm_trace_writer_begin(tsm_trace_writer *w, tsm_trace *trace, int64_t zero)
{
    w->canvas.trace = trace;
    w->canvas.traces++;
    w->canvas.zero = zero;
    w->target->begin_trace(&w->canvas);
}

static uint64_t launch_id(tsm_trace_writer *w, uint64_t own)
{
    uint64_t id = own == 0 ? 0 : tsm_map_get(&w->launch_ids, own, 0);
    if (id == TSM_ABSENT)
        w->canvas.trace->failed |= !tsm_map_put(&w->launch_ids, own, 0, id = ++w->last_id);
    return id;
}

void tsm_trace_writer_span(tsm_trace_writer *w, tsm_span span, const tsm_detail *detail)
{
    const tsm_site *site = &w->canvas.trace->sites.items[span.site];
    if (span.start < w->canvas.zero) { /* A lost record, whose time is 0. */
        span.end = tsm_span_is_finished(&span) ? TSM_MAX(span.end, w->canvas.zero) : span.end;
        span.start = w->canvas.zero;
    }
    w->record.size = 0;
    if (detail->text.size > 0 || detail->arg_count > 0)
        w->target->encode_details(&w->canvas, site, detail, &w->record);
    record_head head = {TSM_DEVICE_WORK_KINDS & TSM_KINDS(site->kind) ? launch_id(w, span.launch) : 0, w->record.size};
    span.launch = head.launch != 0 || head.size > 0 ? w->records.size + 1 : 0;
    if (span.launch != 0) {
        tsm_spool_append(&w->records, &head, sizeof head);
        tsm_spool_append(&w->records, tsm_buf_str(&w->record).data, head.size);
    }
    tsm_error ignored; /* It can only be memory. */
    w->canvas.trace->failed |= tsm_store_add(&w->store, &span, 1, &ignored) != TSM_OK;
}

void tsm_trace_writer_link(tsm_trace_writer *w, tsm_link link)
{
    link.key = TSM_STR("");
    w->canvas.trace->failed |= !tsm_vec_push(&w->links, link);
}

void tsm_trace_writer_launch(tsm_trace_writer *w, tsm_span call)
{
    w->canvas.trace->failed |= !tsm_vec_push(&w->launches, call);
}

void tsm_trace_writer_sample(tsm_trace_writer *w, const tsm_sample *sample)
{
    w->target->sample(&w->canvas, sample);
}

tsm_status tsm_trace_writer_drain(tsm_trace_writer *w, tsm_error *err)
{
    w->canvas.out.failed |= w->canvas.scratch.failed || w->canvas.strings.failed || w->record.failed;
    if (w->canvas.out.size < DRAIN_SIZE && !w->canvas.out.failed)
        return TSM_OK;
    return tsm_packer_drain(w->packer, &w->canvas.out, err);
}

static tsm_status tie_arrows(tsm_trace_writer *w, tsm_ties *ties, bool whole, tsm_error *err)
{
    for (size_t i = 0; i < w->links.count; i++) {
        const tsm_link *link = &w->links.items[i];
        tsm_arrow_fate fate = tsm_tie_arrow(ties, link, ++w->last_id, whole, w->target->arrows_only_forwards);
        if (fate == TSM_ARROW_BACKWARDS)
            tsm_problems_count(&ties->trace->problems, &backwards, 1, TSM_NOWHERE);
        else if (fate == TSM_ARROW_LOOSE && whole && w->target->loose_arrow)
            w->target->loose_arrow(&w->canvas, link, w->last_id);
        else if (fate == TSM_ARROW_LOOSE && whole)
            tsm_problems_count(&ties->trace->problems, &loose, 1, TSM_NOWHERE);
        TSM_TRY(tsm_trace_writer_drain(w, err));
    }
    return TSM_OK;
}

/* Device work got its ids as it came, so a call whose id is above `last_work_id` owns none. */
static void tie_launches(tsm_trace_writer *w, tsm_ties *ties)
{
    uint64_t last_work_id = w->last_id;
    for (size_t i = 0; i < w->launches.count; i++)
        w->launches.items[i].launch = launch_id(w, w->launches.items[i].launch);
    tsm_tie_launches(ties, &w->launches);
    for (size_t i = 0; i < w->launches.count; i++) {
        const tsm_span *call = &w->launches.items[i];
        if (call->launch == 0 || call->launch > last_work_id)
            continue;
        if (call->site == 0 && call->start >= w->canvas.zero && w->target->lone_launch)
            w->target->lone_launch(&w->canvas, call, call->launch);
        else
            tsm_problems_count(&ties->trace->problems, &callless, 1, TSM_NOWHERE);
    }
}

static void read_record(tsm_trace_writer *w, tsm_placed_span *placed)
{
    placed->details = TSM_STR("");
    if (placed->span->launch == 0)
        return;
    record_head head;
    uint64_t at = placed->span->launch - 1;
    tsm_spool_read(&w->records, at, &head, sizeof head);
    w->record.size = 0;
    char *room = tsm_buf_room(&w->record, head.size);
    if (room) {
        tsm_spool_read(&w->records, at + sizeof head, room, head.size);
        placed->details = (tsm_str){room, head.size};
    }
    placed->launch = head.launch;
}

static void close_span(void *writer, const tsm_span *span, uint32_t lane)
{
    tsm_trace_writer *w = writer;
    if (w->target->close_span)
        w->target->close_span(&w->canvas, span, lane);
}

/* Takes the span's ties off the front of the list, at `*next`. */
static void take_ties(const tsm_ties *ties, size_t *next, size_t position, tsm_placed_span *placed)
{
    for (; *next < ties->list.count; ++*next) {
        const tsm_tie *tie = &ties->list.items[*next];
        if (tie->track != placed->span->track || tie->span != position)
            break;
        if (placed->tie_count++ == 0)
            placed->ties = tie;
        if (tie->role == TSM_TIE_LAUNCH)
            placed->launch = tie->id;
    }
}

static tsm_status write_track(tsm_trace_writer *w, const tsm_span_list *spans, const tsm_ties *ties, size_t *next_tie,
                              tsm_error *err)
{
    static const tsm_tie no_ties[1];
    tsm_lanes lanes = {.close = close_span, .context = w};
    tsm_status status = TSM_OK;
    for (size_t i = 0; status == TSM_OK && i < spans->count; i++) {
        tsm_placed_span placed = {.span = &spans->items[i], .ties = no_ties};
        if (!(w->target->kinds_without_lanes & TSM_KINDS(w->canvas.trace->sites.items[placed.span->site].kind)))
            placed.lane = tsm_lanes_place(&lanes, placed.span);
        read_record(w, &placed);
        take_ties(ties, next_tie, i, &placed);
        w->target->open_span(&w->canvas, &placed);
        status = tsm_trace_writer_drain(w, err);
    }
    tsm_lanes_finish(&lanes);
    w->canvas.trace->failed |= lanes.failed;
    return status;
}

static tsm_status write_spans(tsm_trace_writer *w, tsm_ties *ties, bool whole, tsm_error *err)
{
    TSM_TRY(tsm_store_sort(&w->store, w->canvas.trace, err));
    TSM_TRY(tie_arrows(w, ties, whole, err));
    tie_launches(w, ties);
    tsm_ties_sort(ties);
    size_t next_tie = 0;
    for (size_t track = 0; track < w->store.tracks.count; track++)
        TSM_TRY(write_track(w, &w->store.tracks.items[track], ties, &next_tie, err));
    TSM_TRY(tsm_spool_check(&w->records, err));
    return tsm_trace_check(w->canvas.trace, err);
}

static void forget_trace(tsm_trace_writer *w)
{
    tsm_store_free(&w->store);
    tsm_spool_free(&w->records);
    tsm_vec_free(&w->links);
    tsm_vec_free(&w->launches);
    tsm_map_free(&w->launch_ids);
    tsm_map_free(&w->canvas.numbers);
    w->canvas.trace = NULL;
}

tsm_status tsm_trace_writer_end(tsm_trace_writer *w, bool whole, tsm_error *err)
{
    tsm_ties ties = {.trace = w->canvas.trace, .store = &w->store};
    tsm_status status = write_spans(w, &ties, whole, err);
    tsm_ties_free(&ties);
    forget_trace(w);
    return status;
}

tsm_status tsm_trace_writer_finish(tsm_trace_writer *w, tsm_error *err)
{
    TSM_TRY(tsm_trace_writer_drain(w, err));
    if (w->target->finish)
        w->target->finish(&w->canvas);
    return tsm_packer_drain(w->packer, &w->canvas.out, err);
}

void tsm_trace_writer_free(tsm_trace_writer *w)
{
    forget_trace(w);
    tsm_buf_free(&w->record);
    tsm_buf_free(&w->canvas.out);
    tsm_buf_free(&w->canvas.scratch);
    tsm_map_free(&w->canvas.taken);
    tsm_string_pool_free(&w->canvas.strings);
}
