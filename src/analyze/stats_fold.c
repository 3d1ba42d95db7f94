/* stats_fold.c: tallies the spans of one trace as they stream past. */
#include "analyze/stats.h"

#define NOT_CHOSEN UINT32_MAX

enum { FETCHED_TOGETHER = 256 };

static tsm_stats_cell *cell_by_track(tsm_stats_fold *f, const tsm_span *span)
{
    uint64_t at = tsm_map_get(&f->cell_of, span->site, span->track);
    if (TSM_LIKELY(at != TSM_ABSENT))
        return &f->cells.items[at];
    if (!tsm_vec_push(&f->cells, (tsm_stats_cell){.site = span->site, .track = span->track}) ||
        !tsm_map_put(&f->cell_of, span->site, span->track, f->cells.count - 1))
        return NULL;
    return tsm_vec_last(&f->cells);
}

static bool make_site_cells(tsm_stats_fold *f)
{
    size_t known = f->cells.count;
    if (!tsm_vec_extend(&f->cells, f->selection->trace->sites.count))
        return false;
    for (; known < f->cells.count; known++)
        f->cells.items[known].site = (uint32_t)known;
    return true;
}

static tsm_stats_cell *cell_of(tsm_stats_fold *f, const tsm_span *span)
{
    return f->by_track ? cell_by_track(f, span) : &f->cells.items[span->site];
}

/* `inside` is the span's chosen length. */
static bool tally_span(const tsm_stats_plan *plan, tsm_tally *tally, const tsm_span *span, int64_t inside)
{
    if (inside == TSM_OUTSIDE)
        return true;
    if (!tsm_span_is_finished(span)) {
        tally->unfinished++;
        return true;
    }
    int64_t duration = span->end - span->start;
    tally->outside += (uint64_t)(duration - inside);
    tally->over_budget += duration > plan->budget;
    return tsm_tally_add(tally, (uint64_t)duration, plan->exact);
}

/* Tallies spans until one is unusual, and says how many. The histograms of a few hundred names outgrow the cache, so
 * their buckets are first all fetched, and only then counted. */
static size_t take_usual_spans(tsm_stats_cell *cells, const tsm_span *spans, size_t count)
{
    uint64_t *buckets[FETCHED_TOGETHER];
    size_t taken = 0;
    for (; taken < TSM_MIN(count, FETCHED_TOGETHER) && tsm_span_is_finished(&spans[taken]); taken++) {
        tsm_tally *tally = &cells[spans[taken].site].tally;
        uint64_t duration = (uint64_t)spans[taken].end - (uint64_t)spans[taken].start;
        if (!(buckets[taken] = tsm_distribution_bucket(&tally->durations, duration)))
            break;
        __builtin_prefetch(buckets[taken], 1);
        tsm_tally_count(tally, duration);
    }
    for (size_t i = 0; i < taken; i++)
        ++*buckets[i];
    return taken;
}

/* With no window, budget, nesting or tracks: this runs once for every span of the largest traces. */
static bool take_plainly(tsm_stats_fold *f, const tsm_span *spans, size_t count)
{
    for (size_t at = 0; (at += take_usual_spans(f->cells.items, spans + at, count - at)) < count; at++) {
        tsm_tally *tally = &f->cells.items[spans[at].site].tally;
        if (!tsm_span_is_finished(&spans[at]))
            tally->unfinished++;
        else if (!tsm_tally_add(tally, (uint64_t)(spans[at].end - spans[at].start), f->plan->exact))
            return false;
    }
    return true;
}

static bool is_chosen(tsm_stats_fold *f, uint32_t site)
{
    bool summary = f->selection->trace->sites.items[site].role == TSM_ROLE_SUMMARY;
    return !(summary && f->plan->without_summaries) && tsm_selection_has_site(f->selection, site);
}

/* Recursion is a span inside another of the same row, so each open span links to the next such one outwards. */
static bool open_span(tsm_stats_fold *f, tsm_stats_cell *cell, const tsm_span *span)
{
    if (cell->row == 0)
        cell->row = is_chosen(f, span->site)
                        ? tsm_stats_row_of(&f->own_rows, f->plan, f->selection, span->site, span->track)
                        : NOT_CHOSEN;
    tsm_call *call = tsm_call_open(&f->stack, span);
    if (!call || cell->row == NOT_CHOSEN)
        return call != NULL;
    if (!tsm_vec_extend(&f->innermost, (size_t)cell->row + 1))
        return false;
    call->link = f->innermost.items[cell->row];
    f->innermost.items[cell->row] = f->stack.count;
    return true;
}

static bool close_span(tsm_stats_fold *f, tsm_stats_cell *cell, const tsm_span *span)
{
    tsm_call call;
    int64_t self = tsm_call_close(&f->stack, f->selection, span, &call);
    if (cell->row == NOT_CHOSEN)
        return true;
    int64_t inside = tsm_length_inside(f->selection, span);
    cell->tally.self += (uint64_t)self;
    /* An inner span's time waits with the outer one, in case that never ends and is left out. */
    uint64_t outer = tsm_span_is_finished(span) ? (uint64_t)TSM_MAX(inside, 0) : call.credit;
    if (call.link > 0)
        f->stack.items[call.link - 1].credit += outer;
    else
        cell->tally.outer += outer;
    f->innermost.items[cell->row] = call.link;
    return tally_span(f->plan, &cell->tally, span, inside);
}

static bool take_span(tsm_stats_fold *f, const tsm_span *span)
{
    tsm_stats_cell *cell = cell_of(f, span);
    if (!cell)
        return false;
    if (!f->plan->self)
        return tally_span(f->plan, &cell->tally, span, tsm_length_inside(f->selection, span));
    return span->end == TSM_OPENS ? open_span(f, cell, span) : close_span(f, cell, span);
}

static tsm_status take(void *fold, const tsm_batch *batch, tsm_error *err)
{
    tsm_stats_fold *f = fold;
    bool done = f->by_track || make_site_cells(f);
    if (done && !f->by_track && !f->plan->self && !f->plan->has_budget && !f->selection->limits_time) {
        done = take_plainly(f, batch->spans, batch->span_count);
    } else {
        for (size_t i = 0; done && i < batch->span_count; i++)
            done = take_span(f, &batch->spans[i]);
    }
    return done ? TSM_OK : tsm_fail_memory(err);
}

static void restart(void *fold)
{
    tsm_stats_fold_free(fold);
}

tsm_sink tsm_stats_sink(tsm_stats_fold *f)
{
    f->own_rows.only_tell_apart = true;
    f->by_track = tsm_stats_groups_by(f->plan, TSM_BY_TRACK) || f->selection->criteria->track;
    /* A child that is not chosen still takes its time out of its parent's. */
    return (tsm_sink){.needs = f->plan->self ? TSM_NEED_NESTING : 0,
                      .kinds = f->selection->criteria->kinds | (f->plan->self ? TSM_STACK_KINDS : 0),
                      .take = take,
                      .restart = restart,
                      .context = f};
}

bool tsm_stats_cell_is_chosen(tsm_stats_fold *f, const tsm_stats_cell *cell)
{
    return (cell->tally.count > 0 || cell->tally.unfinished > 0) && is_chosen(f, cell->site) &&
           tsm_selection_has_track(f->selection, cell->track);
}

void tsm_stats_fold_count_unfinished(tsm_stats_fold *f)
{
    for (size_t i = 0; i < f->cells.count; i++) {
        const tsm_stats_cell *cell = &f->cells.items[i];
        if (cell->tally.unfinished > 0 && tsm_stats_cell_is_chosen(f, cell))
            tsm_problems_count(&f->selection->trace->problems, &tsm_unfinished_spans, cell->tally.unfinished,
                               TSM_NOWHERE);
    }
}

tsm_status tsm_stats_fold_pool(tsm_stats_fold *f, tsm_stats_rows *rows, tsm_error *err)
{
    for (size_t i = 0; i < f->cells.count; i++) {
        tsm_stats_cell *cell = &f->cells.items[i];
        if (!tsm_stats_cell_is_chosen(f, cell))
            continue;
        uint32_t row = tsm_stats_row_of(rows, f->plan, f->selection, cell->site, cell->track);
        if (row == 0 || !tsm_tally_absorb(&rows->tallies.items[row], &cell->tally, f->plan->exact))
            return tsm_fail_memory(err);
    }
    return tsm_trace_check(f->selection->trace, err);
}

void tsm_stats_fold_free(tsm_stats_fold *f)
{
    for (size_t i = 0; i < f->cells.count; i++)
        tsm_distribution_free(&f->cells.items[i].tally.durations);
    tsm_vec_free(&f->cells);
    tsm_map_free(&f->cell_of);
    tsm_vec_free(&f->stack);
    tsm_vec_free(&f->innermost);
    tsm_stats_rows_free(&f->own_rows);
}
