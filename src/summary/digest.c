/* digest.c: the layout of a record, as docs/summary.md gives it. Any change here is a new version of the format. */
#include "summary/digest.h"

#include "summary/container.h"
#include "summary/tally_layout.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { LARGEST_TIME_SCALE = 9 };

typedef struct {
    tsm_coder coder;
    tsm_trace *trace;
    uint64_t fingerprint;
} layout;

/* It is a sum, so the order of the sites does not matter, nor how a name's spans are shared among them. */
uint64_t tsm_fingerprint_of(tsm_kind kind, tsm_str name, const tsm_tally *tally)
{
    const uint64_t figures[] = {tally->count, tally->unfinished, (uint64_t)tally->sum, (uint64_t)tally->squares};
    uint64_t sum = 0, weight = XXH3_64bits_withSeed(name.data, name.size, kind);
    for (size_t i = 0; i < TSM_COUNT(figures); i++, weight = XXH3_64bits(&weight, sizeof weight))
        sum += (weight | 1) * figures[i];
    return sum;
}

static uint32_t code_string(layout *l, uint32_t id)
{
    tsm_str text = tsm_code_text(&l->coder, tsm_trace_text(l->trace, id));
    return l->coder.out ? id : tsm_trace_string(l->trace, text);
}

static uint32_t renamed(layout *l, uint32_t id)
{
    return l->coder.out || !l->trace->rename ? id : tsm_trace_name(l->trace, tsm_trace_text(l->trace, id));
}

static void code_site(layout *l, tsm_digest_site *kept)
{
    tsm_coder *c = &l->coder;
    tsm_site site = l->trace->sites.items[kept->site];
    site.kind = (uint8_t)tsm_code_up_to(c, site.kind, TSM_KIND_COUNT - 1);
    kept->stored_name = code_string(l, site.name);
    site.name = renamed(l, kept->stored_name);
    if ((site.location_name = code_string(l, site.location_name)))
        site.location_name = renamed(l, site.location_name);
    site.file = code_string(l, site.file);
    site.line = (uint32_t)tsm_code_up_to(c, site.line, UINT32_MAX);
    if (!c->out)
        kept->site = tsm_trace_site(l->trace, site);
    tsm_code_tally(c, &kept->tally);
    if (!c->out)
        l->fingerprint += tsm_fingerprint_of(site.kind, tsm_trace_text(l->trace, kept->stored_name), &kept->tally);
}

static void code_counts(tsm_coder *c, uint64_t *const *counts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *counts[i] = tsm_code_count(c, *counts[i]);
}

static int64_t code_step(tsm_coder *c, int64_t step)
{
    step = (int64_t)tsm_code_signed(c, step == TSM_NO_STEP ? -1 : step, -1, INT64_MAX - 1);
    return step < 0 ? TSM_NO_STEP : step;
}

static void code_arrival(layout *l, tsm_arrival *a)
{
    a->name = code_string(l, a->name);
    if ((a->named_as_kernel = tsm_code_up_to(&l->coder, a->named_as_kernel, 1)))
        a->name = renamed(l, a->name);
    a->group = code_string(l, a->group);
    a->step = code_step(&l->coder, a->step);
    a->start = (int64_t)tsm_code_signed(&l->coder, a->start, -TSM_TIME_LIMIT, TSM_TIME_LIMIT);
    a->duration = tsm_code_amount(&l->coder, a->duration);
}

static void code_usage(layout *l, tsm_usage *u)
{
    uint64_t *const counts[] = {&u->ops, &u->linked_ops, &u->ops_before_launch};
    int64_t *const times[] = {&u->span,    &u->busy,      &u->compute,     &u->communication, &u->memory,
                              &u->overlap, &u->host_wait, &u->kernel_wait, &u->other_wait};
    u->device = code_string(l, u->device);
    u->stream = code_string(l, u->stream);
    u->step = code_step(&l->coder, u->step);
    code_counts(&l->coder, counts, TSM_COUNT(counts));
    for (size_t i = 0; i < TSM_COUNT(times); i++)
        *times[i] = tsm_code_amount(&l->coder, *times[i]);
    u->launch_delay = tsm_code_wide(&l->coder, u->launch_delay);
}

static void code_marker(layout *l, tsm_range_row *row)
{
    uint64_t *const counts[] = {&row->count, &row->unfinished, &row->launched.ops};
    tsm_u128 *const times[] = {&row->host, &row->launched.sum, &row->launched.busy, &row->launched.span};
    row->name = renamed(l, code_string(l, row->name));
    code_counts(&l->coder, counts, TSM_COUNT(counts));
    for (size_t i = 0; i < TSM_COUNT(times); i++)
        *times[i] = tsm_code_wide(&l->coder, *times[i]);
    row->other_threads_launch = tsm_code_up_to(&l->coder, row->other_threads_launch, 1);
}

static void code_problems(tsm_coder *c, tsm_problems *problems)
{
    tsm_buf words = {0};
    for (uint64_t i = 0, count = tsm_code_length(c, problems->list.count); i < count && tsm_coder_is_sound(c);
         i++, words.size = 0) {
        if (c->out)
            tsm_problem_describe(&problems->list.items[i], &words);
        uint64_t severity = tsm_code_up_to(c, c->out ? problems->list.items[i].severity : 0, TSM_REMARK);
        tsm_str text = tsm_code_text(c, tsm_buf_str(&words));
        if (!c->out)
            tsm_problems_restore(problems, (tsm_severity)severity, text);
    }
    c->out_of_memory |= words.failed || problems->failed;
    tsm_buf_free(&words);
}

static void code_origin(layout *l, tsm_digest *d)
{
    tsm_coder *c = &l->coder;
    tsm_trace *trace = l->trace;
    tsm_str path = tsm_code_text(c, tsm_str_of(trace->path));
    if (!c->out)
        trace->path = tsm_trace_text(trace, tsm_trace_string(trace, path)).data;
    d->identity = tsm_code_wide(c, d->identity);
    trace->rank = (int64_t)tsm_code_signed(c, TSM_MAX(trace->rank, -1), -1, INT64_MAX);
    trace->world_size = tsm_code_amount(c, TSM_MAX(trace->world_size, 0));
    d->options = tsm_code_text(c, d->options);
    d->time_scale = (int)tsm_code_signed(c, d->time_scale, -1, LARGEST_TIME_SCALE);
    d->has_self = tsm_code_up_to(c, d->has_self, 1);
    code_problems(c, c->out ? &d->problems : &trace->problems);
    code_problems(c, &d->nesting_problems);
}

static tsm_status code_digest(layout *l, tsm_digest *d, tsm_error *err)
{
    tsm_coder *c = &l->coder;
    uint64_t *const counts[] = {
        &d->periods, &d->ops, &d->unfinished_ops, &d->unlinked_ops, &d->ops_before_launch, &d->fruitless_launches,
        &d->workers};
    code_origin(l, d);
    d->has_steps = tsm_code_up_to(c, d->has_steps, 1);
    code_counts(c, counts, TSM_COUNT(counts));
    for (size_t i = 0; i < TSM_WORKER_CLASSES; i++)
        d->worker_time[i] = tsm_code_amount(c, (int64_t)d->worker_time[i]);
    TSM_CODE_LIST(c, &d->sites, code_site, l);
    d->fingerprint = l->fingerprint;
    for (size_t i = 0; i < TSM_USAGE_GROUPINGS; i++)
        TSM_CODE_LIST(c, &d->usage[i], code_usage, l);
    for (size_t i = 0; i < TSM_COUNT(d->markers); i++)
        TSM_CODE_LIST(c, &d->markers[i], code_marker, l);
    TSM_CODE_LIST(c, &d->arrivals, code_arrival, l);
    if (c->out_of_memory || (c->out && c->out->failed))
        return tsm_fail_memory(err);
    TSM_TRY(tsm_trace_check(l->trace, err));
    if (c->too_long)
        return tsm_fail(err, TSM_LIMIT, "a trace's summary passes the limit of %d rows of one kind", TSM_LONGEST_LIST);
    if (c->malformed || c->in.size > 0)
        return c->out ? tsm_fail_total(err) : tsm_fail_malformed_summary(err);
    return TSM_OK;
}

tsm_status tsm_digest_encode(tsm_digest *digest, tsm_trace *trace, tsm_buf *out, tsm_error *err)
{
    return code_digest(&(layout){.coder.out = out, .trace = trace}, digest, err);
}

tsm_status tsm_digest_decode(tsm_str record, tsm_digest *digest, tsm_trace *trace, tsm_error *err)
{
    digest->record = record;
    return code_digest(&(layout){.coder.in = record, .trace = trace}, digest, err);
}

void tsm_digest_free(tsm_digest *d)
{
    for (size_t i = 0; i < d->sites.count; i++)
        tsm_distribution_free(&d->sites.items[i].tally.durations);
    tsm_problems_free(&d->problems);
    tsm_problems_free(&d->nesting_problems);
    tsm_vec_free(&d->sites);
    tsm_vec_free(&d->arrivals);
    for (size_t i = 0; i < TSM_USAGE_GROUPINGS; i++)
        tsm_vec_free(&d->usage[i]);
    for (size_t i = 0; i < TSM_COUNT(d->markers); i++)
        tsm_vec_free(&d->markers[i]);
}
